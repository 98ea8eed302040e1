"""What a run of `sweep` keeps, from which its result is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from analysis.stats.summary import Summaries, summarise
from sim.play.jobs import Purpose, Tag
from sim.play.rows import Rows


@dataclass(frozen=True)
class SweepArguments:
    vary: list[str]
    metrics: list[str]


@dataclass(frozen=True)
class SweepNotes:
    axes: list[str]
    labels: list[str]
    """Names for the strategies that are the same in every cell."""


@dataclass(frozen=True)
class Cell(Purpose[Summaries]):
    mark: ClassVar[Tag] = {"summary": "moments"}
    setting: str
    at: list[int | float | str]
    """Its place on each axis."""

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk, with_histograms=False)
