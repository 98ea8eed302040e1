"""Light summaries, for jobs that need only to know who won. A job's tag says which it wants.

A study that plays such jobs summarises with `summarise_by_tag`. A job without the key `summary`
in its tag gets the standard summary.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.stats.estimates import Estimate, interval
from analysis.stats.histogram import Histogram
from analysis.stats.moments import Moments, PerDeal
from analysis.stats.sequential import Shares
from analysis.stats.summary import summarise
from sim.declaration import MOST_SEATS
from sim.jobs import Tag
from sim.records import Array
from sim.rows import Rows

_SEATS_AND_REPLICATES = (0, 1)
_PARTS_OF_A_WIN = math.lcm(*range(1, MOST_SEATS + 1))
"""However many share a win, each gets a whole number of these."""
_BETWEEN_LOOKS = 1.25
"""A contest remembers how it stood each time that it has grown by this factor."""


@dataclass(frozen=True)
class Challenge:
    """How the first strategy of a batch fared."""

    win_rate: Moments
    margins: Histogram
    """Its score minus the best other score, game by game."""

    def __add__(self, other: "Challenge") -> "Challenge":
        return Challenge(self.win_rate + other.win_rate, self.margins + other.margins)


def _challenge(chunk: Sequence[Rows]) -> Challenge:
    (rows,) = chunk
    holds, score = rows["strategy"] == 0, rows["score"]
    wins = PerDeal(
        (rows.win * holds).sum(_SEATS_AND_REPLICATES), holds.sum(_SEATS_AND_REPLICATES), "rate"
    )
    ranked = np.sort(score, axis=0)
    best_other = np.where(score == ranked[-1], ranked[-2], ranked[-1])
    return Challenge(Moments.of(wins), Histogram.of((score - best_other)[holds]))


def _first_sides_wins(rows: Rows) -> Array:
    """The games of each deal that strategy 0 won, in any of its seats."""
    return (rows.win * (rows["strategy"] == 0)).sum(_SEATS_AND_REPLICATES)


def _cut_short(chunk: Sequence[Rows]) -> int:
    return sum(int(rows["cut_short"][0].sum()) for rows in chunk)


@dataclass(frozen=True)
class Pairings:
    """Strategy 0's share of the wins in each batch, with the covariances that shared deals give."""

    deals: int
    sums: Array
    products: Array
    cut_short: int = 0

    @classmethod
    def of(cls, shares: Array, cut_short: int = 0) -> "Pairings":
        """From `shares[pairing, deal]`."""
        products = np.einsum("ad,bd->ab", shares, shares)
        return cls(shares.shape[1], shares.sum(1), products, cut_short)

    def __add__(self, other: "Pairings") -> "Pairings":
        return Pairings(
            self.deals + other.deals,
            self.sums + other.sums,
            self.products + other.products,
            self.cut_short + other.cut_short,
        )

    @property
    def shares(self) -> Array:
        return self.sums / self.deals

    @cached_property
    def covariance(self) -> Array:
        """Of `shares`."""
        centred = self.products - np.outer(self.sums, self.shares)
        return centred / (self.deals * max(self.deals - 1, 1))

    def estimate(self, pairing: int, comparisons: int = 1) -> Estimate:
        share, variance = self.shares[pairing], self.covariance[pairing, pairing]
        return interval(float(share), float(variance), self.deals, "rate", comparisons)


def _pairings(chunk: Sequence[Rows]) -> Pairings:
    shares = [_first_sides_wins(rows) / rows.setup.games_per_deal for rows in chunk]
    return Pairings.of(np.stack(shares), _cut_short(chunk))


@dataclass(frozen=True)
class Contest:
    """Strategy 0's share of each deal's wins, as it stands and as it stood at earlier looks."""

    now: Shares
    cut_short: int
    earlier: tuple[Shares, ...] = ()

    def __add__(self, other: "Contest") -> "Contest":
        is_due = not self.earlier or self.now.deals >= _BETWEEN_LOOKS * self.earlier[-1].deals
        earlier = self.earlier + (self.now,) * is_due
        return Contest(self.now + other.now, self.cut_short + other.cut_short, earlier)


def _contest(chunk: Sequence[Rows]) -> Contest:
    (rows,) = chunk
    parts = np.rint(_first_sides_wins(rows) * _PARTS_OF_A_WIN).astype(np.int64)
    whole = _PARTS_OF_A_WIN * rows.setup.games_per_deal
    return Contest(Shares(Histogram.of(parts), whole), _cut_short(chunk))


_SUMMARISERS: dict[str, Callable[[Sequence[Rows]], Any]] = {
    "challenge": _challenge,
    "pairings": _pairings,
    "contest": _contest,
}


def summarise_by_tag(tag: Tag, chunk: Sequence[Rows]) -> Any:
    return _SUMMARISERS[tag["summary"]](chunk) if "summary" in tag else summarise(tag, chunk)
