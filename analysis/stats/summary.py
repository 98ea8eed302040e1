"""The standard summary of a job: every measure of every batch, each paired with the first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from meeplesim._src.analysis.stats.estimates import Estimate, exactly, interval, undefined
from meeplesim._src.analysis.stats.gaps import change_in_gap, widest_gap
from meeplesim._src.analysis.stats.histogram import Histogram
from meeplesim._src.analysis.stats.measures import (
    game_metrics_by_strategy,
    measures,
    winning_margins,
)
from meeplesim._src.analysis.stats.moments import Moments, PerDeal
from meeplesim._src.analysis.stats.ranking import Ranking, pair_count
from meeplesim._src.analysis.stats.spread import with_spread
from meeplesim._src.sim.play.jobs import Purpose
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.setup import Setup

GAPS = {f"{group}_gap": f"{group}_win_rate" for group in ("seat", "team", "role")}
"""Maps each gap to the measure whose highest entry minus its lowest it is."""


@dataclass(frozen=True)
class Summary:
    """The measures of one batch. A measure by seat, strategy, source or round is indexed from 0."""

    setup: Setup
    moments: dict[str, Moments]
    histograms: dict[tuple[str, int], Histogram]
    """By ("seat", n) and ("strategy", n) for scores, ("winning_margin", 0) and ("turns", 0)."""
    repeats: tuple["Summary", ...] = ()
    """If the players were adapted several times, the summaries that this one is the sum of."""

    def __add__(self, other: "Summary") -> "Summary":
        return Summary(
            self.setup,
            {name: moments + other.moments[name] for name, moments in self.moments.items()},
            {key: counts + other.histograms[key] for key, counts in self.histograms.items()},
        )

    @property
    def deals(self) -> int:
        return self.moments["decisions"].deals

    @property
    def games(self) -> int:
        return self.deals * self.setup.games_per_deal

    def total(self, measure: str) -> int:
        """The sum over all games of a count, such as `decisions` or `cut_short`."""
        return round(float(self.moments[measure].sums[0]))

    def fair_share(self, measure: str = "seat_win_rate") -> float:
        """What each seat, strategy or role, or else each team, would win if none were favoured.

        Where it is measured, judging a win rate against it as if it were known errs on the safe
        side: the two rise and fall together.
        """
        if not (self.setup.teams or self.setup.says_who_won):
            return self.setup.fair_share
        wins = self.moments[measure if measure == "team_win_rate" else "seat_win_rate"]
        return round(float(wins.sums[:, 0].mean()) / wins.deals, 12)

    def _entries(self, measure: str) -> int:
        return self.moments[measure].shape[0]

    def _over_repeats(self, read: Callable[["Summary"], Estimate], comparisons: int) -> Estimate:
        whole = read(self)
        if not (self.repeats and whole.defined):
            return whole
        return with_spread(whole, list(map(read, self.repeats)), comparisons)

    def _paired_over_repeats(
        self, base: "Summary", read: Callable[["Summary", "Summary"], Estimate], comparisons: int
    ) -> Estimate:
        whole = read(self, base)
        if whole.defined and self.plays_like(base):
            return exactly(0, whole.unit)
        if not (self.repeats and whole.defined):
            return whole
        return with_spread(whole, list(map(read, self.repeats, base.repeats)), comparisons)

    def estimate(self, measure: str, *index: int, comparisons: int = 1) -> Estimate:
        if (ranked := GAPS.get(measure, "")) in self.moments:
            return widest_gap(self._entries(ranked), partial(self.contrast, ranked), comparisons)
        if measure not in self.moments:
            return undefined()
        return self._over_repeats(
            lambda part: part.moments[measure].estimate(index, comparisons), comparisons
        )

    def _unpaired_difference(self, one: Estimate, other: Estimate, comparisons: int) -> Estimate:
        """Subtract two estimates. Adding their errors is safe however they are correlated."""
        value = one.value - other.value
        variance = (one.error + other.error) ** 2
        return interval(value, variance, self.deals, one.minus(0).unit, comparisons)

    def contrast(self, measure: str, a: int, b: int, comparisons: int = 1) -> Estimate:
        """One entry of a measure minus another."""

        def read(part: Summary) -> Estimate:
            moments = part.moments[measure]
            if moments.among is None:
                return part._unpaired_difference(
                    moments.estimate((a,)), moments.estimate((b,)), comparisons
                )
            return moments.contrast(a, b).estimate((), comparisons)

        return self._over_repeats(read, comparisons)

    def ranking(self, measure: str, comparisons: int = 1) -> Ranking:
        """Rank a measure's entries. `comparisons` counts the rankings that must hold at once."""
        entries = self._entries(measure)
        values = [self.moments[measure].estimate((entry,)).value for entry in range(entries)]
        comparisons *= pair_count(entries)
        return Ranking.of(values, lambda a, b: self.contrast(measure, a, b, comparisons).low > 0)

    def _change_in_gap(self, base: "Summary", ranked: str, comparisons: int) -> Estimate:
        def change(a: int, b: int, count: int) -> Estimate:
            def read(own: Summary, theirs: Summary) -> Estimate:
                new, old = own.moments[ranked], theirs.moments[ranked]
                if new.among is None:
                    return own._unpaired_difference(
                        new.difference(old, (a,)), new.difference(old, (b,)), count
                    )
                return new.contrast(a, b).difference(old.contrast(a, b), (), count)

            return self._paired_over_repeats(base, read, count)

        if self._entries(ranked) != base._entries(ranked):
            return undefined("rate_difference")
        before, after = partial(base.contrast, ranked), partial(self.contrast, ranked)
        return change_in_gap(self._entries(ranked), before, after, change, comparisons)

    def difference(
        self, base: "Summary", measure: str, *index: int, comparisons: int = 1
    ) -> Estimate:
        """This batch's measure minus that of its job's first batch, paired deal by deal."""
        if (ranked := GAPS.get(measure, "")) in self.moments and ranked in base.moments:
            return self._change_in_gap(base, ranked, comparisons)
        if measure not in self.moments or measure not in base.moments:
            return undefined()

        def read(own: Summary, theirs: Summary) -> Estimate:
            return own.moments[measure].difference(theirs.moments[measure], index, comparisons)

        return self._paired_over_repeats(base, read, comparisons)

    def plays_like(self, other: "Summary") -> bool:
        """Whether the two play the very same games, whatever the number of deals."""
        own, theirs = (
            [_what_decides_play(p.setup) for p in s.repeats or [s]] for s in (self, other)
        )
        return own == theirs


def _what_decides_play(setup: Setup) -> tuple[object, ...]:
    strategies = [(strategy.code_hash, strategy.params) for strategy in setup.strategies]
    game = (setup.game.code_hash, setup.rules, setup.teams, setup.roles)
    return game, strategies, setup.seatings, setup.seed


@dataclass(frozen=True)
class Summaries:
    """One `Summary` for each batch of a job."""

    batches: tuple[Summary, ...]

    def __add__(self, other: "Summaries") -> "Summaries":
        return Summaries(tuple(map(Summary.__add__, self.batches, other.batches)))

    @property
    def cut_short(self) -> int:
        return sum(summary.total("cut_short") for summary in self.batches)

    def __getitem__(self, index: int) -> Summary:
        return self.batches[index]

    def __iter__(self) -> Iterator[Summary]:
        return iter(self.batches)

    def __len__(self) -> int:
        return len(self.batches)


def _histograms(rows: Rows) -> dict[tuple[str, int], Histogram]:
    score = rows["score"]
    strategies = len(rows.setup.strategies)
    found = {("seat", seat): Histogram.of(scores) for seat, scores in enumerate(score)}
    for index in range(strategies):
        scores = score if strategies == 1 else score[rows["strategy"] == index]
        found["strategy", index] = Histogram.of(scores)
    margins = winning_margins(rows)
    found["winning_margin", 0] = Histogram.of(margins.round().astype(np.int64, copy=False))
    found["turns", 0] = Histogram.of(rows["turns"][0])
    return found


def summarise(chunk: Sequence[Rows], *, with_histograms: bool = True) -> Summaries:
    def summary(
        rows: Rows, own: Iterable[tuple[str, PerDeal]], base: dict[str, PerDeal]
    ) -> Summary:
        moments = {name: Moments.of(each, base.get(name)) for name, each in own}
        return Summary(rows.setup, moments, _histograms(rows) if with_histograms else {})

    first, *others = chunk
    if not others:  # nothing is paired with its measures, so they need not be kept
        own = chain(measures(first), game_metrics_by_strategy(first))
        return Summaries((summary(first, own, {}),))
    base = dict(measures(first))
    paired = (summary(rows, measures(rows), base) for rows in others)
    return Summaries((summary(first, base.items(), {}), *paired))


@dataclass(frozen=True)
class Measuring(Purpose[Summaries]):
    """The purpose of a job that wants every measure."""

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk)
