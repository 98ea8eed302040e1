"""Jobs that are played once for each independent tuning or training, and read as one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from meeplesim._src.analysis.stats.summary import Measuring, Summaries
from meeplesim._src.sim.play.jobs import Outcome


@dataclass(frozen=True, kw_only=True)
class Repeated(Measuring):
    """The purpose of a repeated job. Each repeat has its own deals and its own adapted players."""

    repeat: int = 0
    repeats: int = 1

    def labels(self, place: int) -> dict[str, Any]:
        return {"repeat": self.repeat + 1}


Repeating = TypeVar("Repeating", bound=Repeated)


def _as_one(repeats: list[Outcome[Repeating]], unadapted: int) -> Outcome[Repeating]:
    first, *others = repeats
    if first.purpose.repeats == 1:
        return first
    totals = sum((each.summary for each in others), first.summary)
    batches = (
        replace(total, repeats=tuple(each.summary[place] for each in repeats))
        if place >= unadapted
        else total
        for place, total in enumerate(totals)
    )
    whole = Outcome(first.purpose, first.setups)
    whole.add(sum(each.deals for each in repeats), Summaries(tuple(batches)))
    return whole


def pooled(outcomes: Iterable[Outcome[Repeating]], unadapted: int = 0) -> list[Outcome[Repeating]]:
    """Merge the repeats of each job into one outcome.

    The intervals include the spread between repeats, except in the first `unadapted` batches, whose
    players are the same in every repeat.
    """
    alike: dict[tuple[int, str], list[Outcome[Repeating]]] = {}
    for outcome in outcomes:
        key = (outcome.setups[0].players, repr(replace(outcome.purpose, repeat=0)))
        alike.setdefault(key, []).append(outcome)
    return [_as_one(repeats, unadapted) for repeats in alike.values()]
