"""What a run of `sweep` keeps, from which its result is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from meeplesim._src.analysis.adapt.arguments import AdaptingArguments
from meeplesim._src.analysis.stats.repeats import Repeated
from meeplesim._src.analysis.stats.summary import Summaries, summarise
from meeplesim._src.sim.play.jobs import Tag
from meeplesim._src.sim.results.rows import Rows


@dataclass(frozen=True)
class SweepArguments(AdaptingArguments):
    vary: list[str]
    metrics: list[str]
    second_level: str | None = None


@dataclass(frozen=True)
class SweepNotes:
    axes: list[str]
    labels: list[str]
    """Names for the strategies that are the same in every cell."""
    can_adapt: bool = True


@dataclass(frozen=True)
class Cell(Repeated):
    mark: ClassVar[Tag] = {"summary": "moments"}
    setting: str
    at: list[int | float | str]
    """Its place on each axis."""
    is_second_level: bool = False

    def labels(self, place: int) -> Tag:
        return {"setting": self.setting} | super().labels(place)

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk, with_histograms=False)
