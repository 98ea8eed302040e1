"""Tells the reader who played the games, and warns if a player does not suit the rules."""

from collections.abc import Iterable, Sequence

from meeplesim._src.analysis.findings.sentences import abridged, counted, joined, players_text
from meeplesim._src.sim.define.attachments import UNNAMED
from meeplesim._src.sim.results.setup import Setup

PANEL = "the panel"
"""The label of a panel's voters, when their games are summarised as those of one strategy."""
_MOST_NAMED = 4
_HOW_THEY_PLAY = {
    "random": "random moves",
    "search": "looks ahead in imagined games",
    "master": "self-taught at this game",
    "learned": "self-taught at this game",
}
_MOST_OPTIONS_NAMED = 6


def _names(setups: Iterable[Setup]) -> list[str]:
    """The strategies' names, without their parameters."""
    return list(dict.fromkeys(each.name for setup in setups for each in setup.strategies))


def about_players(setups: Sequence[Setup]) -> str:
    """A sentence that introduces the computer players of these games.

    For example: `The players are computer programs: master (self-taught at this game); expert
    (rules of thumb).`
    """
    built_in = {each.name for setup in setups for each in setup.strategies if each.built_in}
    by_manner: dict[str, list[str]] = {}
    for name in _names(setups):
        manner = _HOW_THEY_PLAY.get(name, "rules of thumb" if name in built_in else "")
        by_manner.setdefault(manner, []).append(name)
    described = [
        f"{joined(names)} ({manner})" if manner else joined(names)
        for manner, names in by_manner.items()
    ]
    return f"The players are computer programs: {'; '.join(described)}."


def figure_source(setups: Sequence[Setup], games: int, changed: Sequence[str] = ()) -> str:
    """The line under a figure that names the game, the players and the number of games.

    `changed` names the variants and options in which the rules differ from the standard ones.
    For example: `Garden, 4 players. 100,000 games by computer players (expert).`
    """
    title = setups[0].game.title
    if changed:
        title += f" ({', '.join(changed)})"
    names = _names(setups)
    who = ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} strategies"
    if setups[0].labels == [PANEL]:
        who = PANEL
    counts = players_text(sorted(setup.players for setup in setups))
    return f"{title}, {counts}. {counted(games, 'game')} by computer players ({who})."


def unsuited_warnings(setups: Iterable[Setup]) -> list[str]:
    """Warn of learned players who play under rules that they were not trained for."""
    differences: dict[str, dict[str, None]] = {}
    for strategy in (each for setup in setups for each in setup.strategies if each.unsuited):
        if any(name.startswith(UNNAMED) for name in strategy.attachments):
            continue  # the study trained it, and knows what it asks of it
        differences.setdefault(strategy.label, {}).update(dict.fromkeys(strategy.unsuited))
    return [
        f"{label} was trained for other rules, which differ in "
        f"{abridged(list(names), _MOST_OPTIONS_NAMED)}. It has not adapted, and may play badly; "
        "`train` and --retrain adapt a player."
        for label, names in differences.items()
    ]
