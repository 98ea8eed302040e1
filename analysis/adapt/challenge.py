"""What is kept of a candidate's games while a strategy is tuned."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from meeplesim._src.analysis.stats.histogram import Histogram
from meeplesim._src.analysis.stats.moments import Moments, PerDeal
from meeplesim._src.analysis.stats.sides import first_sides_seats, first_sides_wins, games_cut_short
from meeplesim._src.sim.play.jobs import Purpose, Tag
from meeplesim._src.sim.results.rows import Rows


@dataclass(frozen=True)
class Challenge:
    """How the first strategy of a batch fared."""

    win_rate: Moments
    margins: Histogram
    """Its score minus the best other side's, if there is one, game by game."""
    cut_short: int

    def __add__(self, other: "Challenge") -> "Challenge":
        return Challenge(
            self.win_rate + other.win_rate,
            self.margins + other.margins,
            self.cut_short + other.cut_short,
        )


@dataclass(frozen=True)
class Candidate(Purpose[Challenge]):
    """A study that tunes lists this among its purposes."""

    mark: ClassVar[Tag] = {"summary": "challenge"}
    is_incidental: ClassVar[bool] = True
    generation: int
    """0 is the play-off."""

    def summarise(self, chunk: Sequence[Rows]) -> Challenge:
        (rows,) = chunk
        wins = PerDeal(first_sides_wins(rows), first_sides_seats(rows), "rate")
        score = rows.side_means(rows["score"])
        if len(ranked := np.sort(score, axis=0)) > 1:
            score = score - np.where(score == ranked[-1], ranked[-2], ranked[-1])
        margins = Histogram.of(score[rows.of_sides(rows["strategy"]) == 0].round().astype(np.int64))
        return Challenge(Moments.of(wins), margins, games_cut_short(chunk))
