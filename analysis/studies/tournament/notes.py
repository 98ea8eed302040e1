"""What a run of `tournament` keeps, from which its result is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from analysis.stats.deal_means import DealMeans
from analysis.stats.sides import first_sides_wins, games_cut_short
from sim.play.jobs import Purpose, Tag
from sim.play.rows import Rows


@dataclass(frozen=True)
class TournamentArguments:
    strategies: list[str]
    """The field, also where none was named."""


@dataclass(frozen=True)
class RoundRobin(Purpose[DealMeans]):
    mark: ClassVar[Tag] = {"summary": "pairings"}

    def summarise(self, chunk: Sequence[Rows]) -> DealMeans:
        """Strategy 0's share of the wins in each batch."""
        shares = [first_sides_wins(rows) / rows.setup.games_per_deal for rows in chunk]
        return DealMeans.of(np.stack(shares), games_cut_short(chunk))
