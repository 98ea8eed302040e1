"""Light summaries, for jobs that need only to know who won. A job's tag says which it wants.

A study that plays such jobs summarises with `summarise_by_tag`. A job without the key `summary`
in its tag gets the standard summary.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.stats.histogram import Histogram
from analysis.stats.moments import Moments, PerDeal
from analysis.stats.summary import summarise
from sim.jobs import Tag
from sim.rows import Rows

_SEATS_AND_REPLICATES = (0, 1)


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


_SUMMARISERS: dict[str, Callable[[Sequence[Rows]], Any]] = {"challenge": _challenge}


def summarise_by_tag(tag: Tag, chunk: Sequence[Rows]) -> Any:
    return _SUMMARISERS[tag["summary"]](chunk) if "summary" in tag else summarise(tag, chunk)
