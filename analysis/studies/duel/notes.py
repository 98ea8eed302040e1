"""What a run of `duel` keeps, from which its result is made."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from meeplesim._src.analysis.stats.histogram import Histogram
from meeplesim._src.analysis.stats.sequential import Shares
from meeplesim._src.analysis.stats.sides import (
    first_sides_share,
    games_cut_short,
    rate_per_share,
    win_rates_of_two,
)
from meeplesim._src.sim.define.faults import MOST_SEATS
from meeplesim._src.sim.play.jobs import Purpose, Tag
from meeplesim._src.sim.results.rows import Rows

_PARTS_OF_A_WIN = math.lcm(*range(1, MOST_SEATS + 1))
"""However many share a win, each gets a whole number of these."""
_BETWEEN_LOOKS = 1.25
"""A contest remembers how it stood each time that it has grown by this factor."""


@dataclass(frozen=True)
class DuelArguments:
    first: str
    second: str
    margin: float
    alpha: float


@dataclass(frozen=True)
class DuelNotes:
    alpha_each: float
    """Each player count's part of `alpha`, which is for all of them together."""


@dataclass(frozen=True)
class Contest:
    """Strategy 0's share of each deal's wins, as it stands and as it stood at earlier looks."""

    now: Shares
    cut_short: int
    outright: tuple[Shares, ...] = ()
    """Where a game can be won by neither: the share that each strategy won."""
    earlier: tuple[Shares, ...] = ()

    def __add__(self, other: "Contest") -> "Contest":
        is_due = not self.earlier or self.now.deals >= _BETWEEN_LOOKS * self.earlier[-1].deals
        earlier = self.earlier + (self.now,) * is_due
        outright = tuple(map(Shares.__add__, self.outright, other.outright))
        return Contest(self.now + other.now, self.cut_short + other.cut_short, outright, earlier)


@dataclass(frozen=True)
class Duelling(Purpose[Contest]):
    mark: ClassVar[Tag] = {"summary": "contest"}

    def summarise(self, chunk: Sequence[Rows]) -> Contest:
        (rows,) = chunk
        whole, shares = _PARTS_OF_A_WIN * rows.setup.games_per_deal, [first_sides_share(rows)]
        if rows.setup.says_who_won:
            shares += [*win_rates_of_two(rows) / rate_per_share(rows.setup)]
        now, *outright = (
            Shares(Histogram.of(np.rint(each * whole).astype(np.int64)), whole) for each in shares
        )
        return Contest(now, games_cut_short(chunk), tuple(outright))
