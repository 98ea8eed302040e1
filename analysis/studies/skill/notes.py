"""What a run of `skill` keeps, from which its result is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from analysis.stats.deal_means import DealMeans
from analysis.stats.sides import first_sides_seats, first_sides_wins, games_cut_short
from analysis.stats.variance import variance_terms
from sim.play.jobs import Purpose, Tag
from sim.play.rows import Rows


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
        """The terms of the scores' variance, and last the win rate of strategy 0."""
        (rows,) = chunk
        terms = variance_terms(rows["score"], rows["strategy"], self.repeats)
        win_rate = first_sides_wins(rows) / first_sides_seats(rows)
        return DealMeans.of(np.vstack([terms, win_rate]), games_cut_short(chunk))
