"""What a run of `explain` keeps, from which its result is made."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeAlias

import numpy as np

from meeplesim._src.analysis.stats.moments import Moments, PerDeal
from meeplesim._src.analysis.stats.sides import games_cut_short
from meeplesim._src.analysis.stats.summary import Summaries, summarise
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.jobs import Purpose, Tag
from meeplesim._src.sim.results.rows import Rows

Use: TypeAlias = Literal["never", "prefer"]


@dataclass(frozen=True)
class ExplainArguments:
    strategy: str
    versus: str
    tips: int
    budget: int | None


@dataclass(frozen=True)
class Tip:
    use: Use
    rule: str
    sentence: str


@dataclass(frozen=True)
class ExplainNotes:
    opponents: list[str]
    tips: list[Tip] = field(default_factory=list)


@dataclass(frozen=True)
class Usage:
    """By kind of move."""

    pick_rate: Moments
    per_game: Moments
    cut_short: int

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.pick_rate + other.pick_rate,
            self.per_game + other.per_game,
            self.cut_short + other.cut_short,
        )


@dataclass(frozen=True)
class Counting(Purpose[Usage]):
    """How often the batch's first strategy makes each kind of move."""

    mark: ClassVar[Tag] = {"summary": "usage"}
    is_incidental: ClassVar[bool] = True
    kinds: list[str]

    def summarise(self, chunk: Sequence[Rows]) -> Usage:
        (rows,) = chunk
        is_studied = rows["strategy"] == 0

        def total(tally: str) -> Array:
            by_deal: Array = np.einsum("ksrd,srd->kd", rows.tally(tally), is_studied, dtype=float)
            return by_deal

        offered, taken, forced = map(total, ("kind_offered", "kind_taken", "kind_no_choice"))
        return Usage(
            Moments.of(PerDeal(taken - forced, offered - forced, "rate")),
            Moments.of(PerDeal(taken, is_studied.sum((0, 1)), "count")),
            games_cut_short(chunk),
        )


@dataclass(frozen=True)
class Pairing(Purpose[Summaries]):
    """Several players, each in the same seat of the same deals. The first is the baseline."""

    mark: ClassVar[Tag] = {"summary": "pairing"}
    step: Literal["players", "trial", "tips"]
    """The two players that were named, the trial of one tip, or the final measure of all tips."""

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk, with_histograms=False)
