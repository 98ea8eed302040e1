"""What a run of `skill` keeps, from which its result is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from meeplesim._src.analysis.stats.deal_means import DealMeans
from meeplesim._src.analysis.stats.sides import games_cut_short, win_rates_of_two
from meeplesim._src.analysis.stats.summary import Summaries, summarise
from meeplesim._src.analysis.stats.variance import variance_terms
from meeplesim._src.sim.play.jobs import Purpose, Tag
from meeplesim._src.sim.results.rows import Rows


@dataclass(frozen=True)
class SkillArguments:
    search: bool
    replicates: int
    master: bool = False


@dataclass(frozen=True)
class Rung(Purpose[DealMeans]):
    mark: ClassVar[Tag] = {"summary": "rung"}
    repeats: int

    def summarise(self, chunk: Sequence[Rows]) -> DealMeans:
        """The terms of the scores' variance, and last the win rates of strategies 1 and 0."""
        (rows,) = chunk
        scores, held = rows.side_means(rows["score"]), rows.of_sides(rows["strategy"])
        terms = variance_terms(scores, held, self.repeats)
        return DealMeans.of(
            np.vstack([terms, win_rates_of_two(rows)[::-1]]), games_cut_short(chunk)
        )


@dataclass(frozen=True)
class Dial(Purpose[Summaries]):
    """One strategy in every seat, making its next-best move at this share of its choices."""

    mark: ClassVar[Tag] = {"summary": "dial"}
    mistakes: float

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk, with_histograms=False)
