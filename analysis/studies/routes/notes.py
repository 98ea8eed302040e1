"""What a run of `routes` keeps, from which its result is made."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from meeplesim._src.analysis.panel.inquiry import Inquiry
from meeplesim._src.analysis.stats.repeats import Repeated
from meeplesim._src.analysis.stats.summary import Measuring, Summaries, summarise
from meeplesim._src.sim.play.jobs import Tag
from meeplesim._src.sim.results.rows import Rows

BALANCED = "balanced"
_USUAL_LEANING_GAMES = 2000


@dataclass(frozen=True)
class RoutesArguments:
    sources: list[str]
    lean: float
    budget: int | None
    repeats: int

    @property
    def leaning_games(self) -> int:
        return self.budget or _USUAL_LEANING_GAMES


@dataclass(frozen=True)
class RoutesNotes:
    inquiries: list[Inquiry] = field(default_factory=list)
    """One for each player count. A run from before there were panels has none."""


@dataclass(frozen=True)
class Surveying(Measuring):
    """Only in runs from before there were panels."""

    mark: ClassVar[Tag] = {"stage": "survey"}
    is_incidental: ClassVar[bool] = True


@dataclass(frozen=True)
class Leaning(Repeated):
    """A voter of the panel alone, and then one seat among it for each source."""

    mark: ClassVar[Tag] = {"stage": "leaning"}
    sources: list[str]

    def labels(self, place: int) -> Tag:
        return {"route": [BALANCED, *self.sources][place]} | super().labels(place)

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk, with_histograms=False)
