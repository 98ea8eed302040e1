"""Warns of learned players who play under rules that they were not trained for."""

from collections.abc import Iterable

from meeplesim._src.analysis.findings.sentences import joined
from meeplesim._src.sim.define.attachments import UNNAMED
from meeplesim._src.sim.results.setup import Setup

_MOST_NAMED = 6


def unsuited_warnings(setups: Iterable[Setup]) -> list[str]:
    differences: dict[str, dict[str, None]] = {}
    for strategy in (each for setup in setups for each in setup.strategies if each.unsuited):
        if any(name.startswith(UNNAMED) for name in strategy.attachments):
            continue  # the study trained it, and knows what it asks of it
        differences.setdefault(strategy.label, {}).update(dict.fromkeys(strategy.unsuited))
    warnings = []
    for label, (*names,) in differences.items():
        more = [f"{len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else []
        warnings.append(
            f"{label} was trained for other rules, which differ in "
            f"{joined([*names[:_MOST_NAMED], *more])}. It has not adapted, and may play badly; "
            "`train` and --retrain adapt a player."
        )
    return warnings
