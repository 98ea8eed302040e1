"""What a run of `tournament` keeps, from which its result is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from meeplesim._src.analysis.stats.deal_means import DealMeans
from meeplesim._src.analysis.stats.sides import first_sides_share, games_cut_short, win_rates_of_two
from meeplesim._src.sim.play.jobs import Purpose, Tag
from meeplesim._src.sim.results.rows import Rows


@dataclass(frozen=True)
class TournamentArguments:
    strategies: list[str]
    """The field, also where none was named."""


@dataclass(frozen=True)
class RoundRobin(Purpose[DealMeans]):
    mark: ClassVar[Tag] = {"summary": "pairings"}

    def summarise(self, chunk: Sequence[Rows]) -> DealMeans:
        """Strategy 0's share of the wins in each batch. In a cooperative game, each entrant's own
        chance of winning follows: the first batches set the first entrant against each other."""
        numbers, setup = list(map(first_sides_share, chunk)), chunk[0].setup
        if setup.is_cooperative and setup.has_wins:
            firsts = [win_rates_of_two(r) for r in chunk if r.setup.labels[0] == setup.labels[0]]
            numbers += [firsts[0][0], *(other for _, other in firsts)]
        return DealMeans.of(np.stack(numbers), games_cut_short(chunk))
