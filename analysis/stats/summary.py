"""The standard summary of a job: every measure of every batch, each paired with the first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from analysis.stats.estimates import Estimate, exactly, undefined
from analysis.stats.histogram import Histogram
from analysis.stats.measures import measures, winning_margins
from analysis.stats.moments import Moments, PerDeal
from sim.play.jobs import Purpose
from sim.play.rows import Rows
from sim.play.setup import Setup


@dataclass(frozen=True)
class Summary:
    """One batch. A measure by seat, strategy, source or round is indexed from 0."""

    setup: Setup
    moments: dict[str, Moments]
    histograms: dict[tuple[str, int], Histogram]
    """By ("seat", n) and ("strategy", n) for scores, ("winning_margin", 0) and ("turns", 0)."""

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

    def estimate(self, measure: str, *index: int, comparisons: int = 1) -> Estimate:
        if measure not in self.moments:
            return undefined()
        return self.moments[measure].estimate(index, comparisons)

    def difference(
        self, base: "Summary", measure: str, *index: int, comparisons: int = 1
    ) -> Estimate:
        """This batch's measure minus that of its job's first batch, paired deal by deal."""
        if measure not in self.moments or measure not in base.moments:
            return undefined()
        found = self.moments[measure].difference(base.moments[measure], index, comparisons)
        return exactly(0, found.unit) if found.defined and self.plays_like(base) else found

    def plays_like(self, other: "Summary") -> bool:
        """Whether the two play the very same games, whatever the number of deals."""
        return _essentials(self.setup) == _essentials(other.setup)


def _essentials(setup: Setup) -> tuple[object, ...]:
    strategies = [(strategy.code_hash, strategy.params) for strategy in setup.strategies]
    return setup.game.code_hash, setup.rules, strategies, setup.seatings, setup.seed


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
    score, strategies = rows["score"], len(rows.setup.strategies)
    found = {("seat", seat): Histogram.of(scores) for seat, scores in enumerate(score)}
    for index in range(strategies):
        scores = score if strategies == 1 else score[rows["strategy"] == index]
        found["strategy", index] = Histogram.of(scores)
    found["winning_margin", 0] = Histogram.of(winning_margins(rows))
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
        return Summaries((summary(first, measures(first), {}),))
    base = dict(measures(first))
    paired = (summary(rows, measures(rows), base) for rows in others)
    return Summaries((summary(first, base.items(), {}), *paired))


@dataclass(frozen=True)
class Measuring(Purpose[Summaries]):
    """The purpose of a job that wants every measure."""

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk)
