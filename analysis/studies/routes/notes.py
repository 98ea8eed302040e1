"""What a run of `routes` keeps, from which its result is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from meeplesim._src.analysis.stats.repeats import Repeated
from meeplesim._src.analysis.stats.summary import Measuring, Summaries, summarise
from meeplesim._src.sim.play.jobs import Tag
from meeplesim._src.sim.results.rows import Rows

BALANCED = "balanced"


@dataclass(frozen=True)
class RoutesArguments:
    sources: list[str]
    lean: float
    budget: int
    repeats: int


@dataclass(frozen=True)
class RoutesNotes:
    start: str
    """The player that all the trainings go on from."""


@dataclass(frozen=True)
class Surveying(Measuring):
    """Shows which sources give points at all."""

    mark: ClassVar[Tag] = {"stage": "survey"}
    is_incidental: ClassVar[bool] = True


@dataclass(frozen=True)
class Leaning(Repeated):
    """The balanced player alone, and then one seat among it for each source."""

    mark: ClassVar[Tag] = {"stage": "leaning"}
    sources: list[str]

    def labels(self, place: int) -> Tag:
        return {"route": [BALANCED, *self.sources][place]} | super().labels(place)

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk, with_histograms=False)
