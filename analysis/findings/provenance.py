"""What a result rests on: the rules used, and which of them are assumed."""

from collections.abc import Sequence
from typing import Any

from meeplesim._src.analysis.findings.sentences import players_text, spaced
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.tables import ResultTable, side_by_side
from meeplesim._src.analysis.request.arguments import skipped_text
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.results.setup import Setup

_MOST_SKIPS_NAMED = 12


def _status(setup: Setup, name: str) -> str:
    facts = setup.game.options[name]
    if name in setup.given:
        return "set"
    return "assumed" if facts.assumed else "derived" if facts.derived else "default"


def rules_section(setups: Sequence[Setup]) -> Section:
    rows: list[dict[str, Any]] = [
        {"players": setup.players, "option": name, "value": value, "status": _status(setup, name)}
        for setup in setups
        for name, value in setup.rules.items()
    ]
    readable = [
        row
        | {
            "players": players_text(row["players"]),
            "value": spaced(format_value(row["value"])),
        }
        for row in rows
    ]
    heading = "{}" if len(setups) > 1 else "value"
    table = ResultTable(
        "rules",
        rows,
        shown_as=side_by_side(readable, "players", "value", heading),
        in_terminal=False,
    )
    return Section("Rules used", [table])


def _assumed_options(setups: Sequence[Setup]) -> list[str]:
    options = setups[0].game.options
    return [name for name in options if any(_status(setup, name) == "assumed" for setup in setups)]


def assumed_rules(setups: Sequence[Setup]) -> list[str]:
    game = setups[0].game
    options = [f"{name}: {game.options[name].assumed}" for name in _assumed_options(setups)]
    return [*options, *game.assumptions]


def assumed_line(setups: Sequence[Setup]) -> list[str]:
    """Return a line for the terminal that lists the assumed rules, if there are any."""
    game = setups[0].game
    named = _assumed_options(setups)
    if game.assumptions:
        named.append(f"{len(game.assumptions)} without an option")
    if not named:
        return []
    return [f"Assumed rules: {', '.join(named)} (see: meeplesim rules {game.name})"]


def skipped_warnings(skipped: Sequence[dict[str, Any]]) -> list[str]:
    warnings = [f"{skipped_text(entry)}." for entry in skipped[:_MOST_SKIPS_NAMED]]
    more = len(skipped) - len(warnings)
    return warnings + ([f"So are {more:,} more; --json lists them all."] if more > 0 else [])
