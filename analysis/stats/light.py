"""Light summaries, for jobs that need only a few numbers. A job's tag says which it wants.

A job without the key `summary` in its tag gets the standard summary.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from analysis.stats.deal_means import DealMeans
from analysis.stats.histogram import Histogram
from analysis.stats.moments import Moments, PerDeal
from analysis.stats.sequential import Shares
from analysis.stats.summary import summarise
from analysis.stats.variance import variance_terms
from sim.define.faults import MOST_SEATS
from sim.parts.records import Array
from sim.play.jobs import Summariser, Tag
from sim.play.rows import Rows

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
    cut_short: int

    def __add__(self, other: "Challenge") -> "Challenge":
        return Challenge(
            self.win_rate + other.win_rate,
            self.margins + other.margins,
            self.cut_short + other.cut_short,
        )


def _challenge(tag: Tag, chunk: Sequence[Rows]) -> Challenge:
    (rows,) = chunk
    holds, score = rows["strategy"] == 0, rows["score"]
    wins = PerDeal(
        (rows.win * holds).sum(_SEATS_AND_REPLICATES), holds.sum(_SEATS_AND_REPLICATES), "rate"
    )
    ranked = np.sort(score, axis=0)
    best_other = np.where(score == ranked[-1], ranked[-2], ranked[-1])
    return Challenge(Moments.of(wins), Histogram.of((score - best_other)[holds]), _cut_short(chunk))


def _first_sides_wins(rows: Rows) -> Array:
    """The games of each deal that strategy 0 won, in any of its seats."""
    return (rows.win * (rows["strategy"] == 0)).sum(_SEATS_AND_REPLICATES)


def _cut_short(chunk: Sequence[Rows]) -> int:
    return sum(int(rows["cut_short"][0].sum()) for rows in chunk)


def _pairings(tag: Tag, chunk: Sequence[Rows]) -> DealMeans:
    """Strategy 0's share of the wins in each batch."""
    shares = [_first_sides_wins(rows) / rows.setup.games_per_deal for rows in chunk]
    return DealMeans.of(np.stack(shares), _cut_short(chunk))


def _rung(tag: Tag, chunk: Sequence[Rows]) -> DealMeans:
    """The terms of the scores' variance, and last the win rate of strategy 0."""
    (rows,) = chunk
    terms = variance_terms(rows["score"], rows["strategy"], tag["repeats"])
    win_rate = _first_sides_wins(rows) / (rows["strategy"] == 0).sum(_SEATS_AND_REPLICATES)
    return DealMeans.of(np.vstack([terms, win_rate]), _cut_short(chunk))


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


def _contest(tag: Tag, chunk: Sequence[Rows]) -> Contest:
    (rows,) = chunk
    parts = np.rint(_first_sides_wins(rows) * _PARTS_OF_A_WIN).astype(np.int64)
    whole = _PARTS_OF_A_WIN * rows.setup.games_per_deal
    return Contest(Shares(Histogram.of(parts), whole), _cut_short(chunk))


_SUMMARISERS: dict[str, Summariser] = {
    "challenge": _challenge,
    "pairings": _pairings,
    "contest": _contest,
    "rung": _rung,
    "moments": partial(summarise, with_histograms=False),
}


def summarise_by_tag(tag: Tag, chunk: Sequence[Rows]) -> Any:
    return _SUMMARISERS.get(tag.get("summary", ""), summarise)(tag, chunk)
