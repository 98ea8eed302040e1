"""Wording that several studies share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from meeplesim._src.analysis.conduct.run import Run
from meeplesim._src.analysis.findings import sentences
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.results.setup import Setup


def settings_text(settings: Mapping[str, Any]) -> list[str]:
    return [f"{name}={format_value(value)}" for name, value in settings.items()]


def changed_rules(run: Run) -> list[str]:
    """The variants, the rules file and the options that were asked for."""
    arguments = run.common
    return list(filter(None, [*arguments.variants, arguments.rules, *settings_text(arguments.set)]))


def with_players(counts: Iterable[int]) -> str:
    return f"with {sentences.players_text(counts)}"


def players_heading(setups: Sequence[Setup]) -> str:
    return sentences.players_text(setup.players for setup in setups)


def subtitle(run: Run, setups: Sequence[Setup], each: str, lineup: str = "") -> str:
    """How much was played, by whom, and under which rules."""
    setup, arguments = setups[-1], run.common
    if not lineup and len(setups) > 1 and len(setup.strategies) > 1:
        lineup = f"{sentences.joined(setup.labels)}, the last in all other seats"
    games = sentences.counted(sum(outcome.games for outcome in run.outcomes), "game")
    parts = (
        f"{games} in {run.seconds:.1f} s ({each})",
        lineup or sentences.lineup(setup),
        ", ".join(changed_rules(run)),
        f"seed {arguments.seed}.",
    )
    return "; ".join(filter(None, parts))


def confounding_warnings(setups: Sequence[Setup]) -> list[str]:
    warning = "Seats were fixed, so a seat's effect cannot be told from its strategy's."
    return [warning] if any(map(sentences.seats_are_confounded, setups)) else []
