"""What a change does to a metric: the paired difference, and a verdict on its size."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from meeplesim._src.analysis.findings import metrics
from meeplesim._src.analysis.findings.metrics import MetricEntry
from meeplesim._src.analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate, interval
from meeplesim._src.analysis.stats.repeats import Repeated
from meeplesim._src.analysis.stats.summary import GAPS, Summary
from meeplesim._src.sim.play.jobs import Outcome
from meeplesim._src.sim.results.setup import Setup

Item = TypeVar("Item")

NEGLIGIBLE_PART = 0.01
"""A change in points or in a count is negligible if it is under this share of the base."""

_HEADLINES = {
    "win_chance": "the chance of winning",
    "team_gap": "the gap between the best and the worst team",
    "role_gap": "the gap between the best and the worst role",
    "seat_gap": "the gap between the best and the worst seat",
    "seat_advantage": "the first seat's lead over the last",
    "winning_margin": "the winning margin",
    "comeback_rate": "the comeback rate",
    "mean_score": "the average score",
    "turns": "the number of turns",
    "leader_wins": "the halfway leader's win rate",
    "tie_rate": "the tie rate",
    "tension": "the share of the game for which it stays open",
}
BETWEEN_WINNERS = (*GAPS, "seat_advantage")
ON_WINNING = ("win_rate", "win_chance", *BETWEEN_WINNERS)


def main_win_rates(setup: Setup) -> list[MetricEntry]:
    """Return the win rates of the strategies, teams and roles. Of a pair, keep only the first."""
    groups = (metrics.strategy_metrics, metrics.team_metrics, metrics.role_metrics)
    each = (metrics.win_rates(group(setup)) for group in groups)
    return [e for wins in each for e in (wins[:1] if len(wins) == 2 and wins[0].fair else wins)]


def headline_metrics(setup: Setup) -> list[MetricEntry]:
    """Return the metrics that designers ask about first."""
    general = {entry.metric: entry for entry in metrics.general_metrics(setup)}
    wins = [*main_win_rates(setup), *metrics.seat_metrics(setup)]
    return [*wins, *(general[name] for name in _HEADLINES if name in general)]


def is_gap_between(entry: MetricEntry, others: Iterable[MetricEntry]) -> bool:
    """Return whether the entry is a gap between win rates that are themselves among `others`."""
    between = (GAPS | {"seat_advantage": "seat_win_rate"}).get(entry.metric)
    return any(other.measure == between for other in others)


def in_words(entry: MetricEntry) -> str:
    if entry.metric == "win_rate":
        return f"{entry.of}'s win rate"
    return _HEADLINES.get(entry.name, entry.label)


def as_title(label: str) -> str:
    """Capitalise a label for a figure's title. A first word such as `pH` is left alone."""
    return label[0].upper() + label[1:] if label.partition(" ")[0].islower() else label


def relabelled(setup: Setup, labels: Sequence[str]) -> Setup:
    """Give the strategies names that stay the same while their parameters change."""
    if not labels:
        return setup
    named = zip(setup.strategies, labels, strict=True)
    return replace(setup, strategies=tuple(replace(each, label=label) for each, label in named))


def unit_text(estimate: Estimate) -> str:
    """Return the unit to write after a difference."""
    return " pp" if estimate.is_share else " points" if estimate.unit == "points" else ""


def negligible_size(base: Estimate) -> float:
    """The size below which a change in this estimate is negligible."""
    return NEGLIGIBLE_RATE if base.is_share else NEGLIGIBLE_PART * abs(base.value)


def at_most(differences: Sequence[Estimate]) -> str:
    """Word a bound on all the differences, rounded up: `at most ± 0.42 pp`."""
    if not all(each.is_bounded for each in differences):
        return "too few games to bound it"
    if all(each.value == 0 and each.error == 0 for each in differences):
        return "the same in every deal played"
    reach = max(each.most for each in differences) * (100 if differences[0].is_share else 1)
    digits = max(0, 1 - math.floor(math.log10(reach)))
    rounded = math.ceil(reach * 10**digits) / 10**digits
    return f"at most ± {rounded:,.{digits}f}{unit_text(differences[0])}"


def rare_events(deals: int) -> str:
    """Say how rare an event must be to go unseen in so many deals, by the rule of three."""
    rate = f", in up to 1 deal in {deals // 3:,}," if deals >= 6 else ""
    return f"A rare event{rate} could have gone unseen."


@dataclass(frozen=True)
class Effect:
    players: int
    change: str
    entry: MetricEntry
    base: Estimate
    value: Estimate
    difference: Estimate

    @property
    def threshold(self) -> float:
        return negligible_size(self.base)

    @property
    def verdict(self) -> str:
        difference = self.difference
        if not difference.defined:
            return "n/a"
        if difference.value == 0 and difference.error == 0:
            return "unchanged"
        if not difference.excludes(0):
            return "not detected"
        if difference.most < self.threshold:
            return "negligible"
        return "higher" if difference.value > 0 else "lower"

    @property
    def matters(self) -> bool:
        return self.verdict in ("higher", "lower")

    @property
    def size(self) -> str:
        difference = self.difference
        return difference.text(signed=True) + ("" if difference.is_share else unit_text(difference))

    def in_thresholds(self, size: float) -> float:
        """Express a size in multiples of what is negligible, so that any units can be compared."""
        return size / max(self.threshold if self.base.defined else 0, NEGLIGIBLE_RATE)

    @property
    def weight(self) -> float:
        """The smallest size in the interval, in multiples of what is negligible."""
        return self.in_thresholds(self.difference.least) if self.matters else 0.0

    @property
    def pairing_gain(self) -> float:
        """How many times as many games the same precision would take on separate deals."""
        if not self.difference.error > 0 or self.entry.metric in GAPS:
            return math.nan
        return (self.base.error**2 + self.value.error**2) / self.difference.error**2

    def row(self) -> dict[str, Any]:
        return {
            "players": self.players,
            "change": self.change,
            "metric": self.entry.metric,
            "of": self.entry.of,
            "base": self.base,
            "value": self.value,
            "difference": self.difference,
            "verdict": self.verdict,
        }


def prominence(effect: Effect) -> tuple[int, float, bool]:
    """Return a sort key that ranks win rates highest, then their gaps, then the other metrics."""
    metric = effect.entry.metric
    kind = 1 if metric in BETWEEN_WINNERS else 2 if metric in ON_WINNING else 0
    least = effect.in_thresholds(effect.difference.least)
    return kind, round(least, 6), effect.difference.value > 0


def _difference(
    own: MetricEntry, summary: Summary, theirs: MetricEntry, base: Summary, comparisons: int
) -> Estimate:
    if own.index == theirs.index:
        return own.difference(summary, base, comparisons)
    # A copy of the game keeps this entry in another place, so the two were not paired. Their
    # errors added give an interval that holds however they are correlated.
    value, start = own.estimate(summary), theirs.estimate(base)
    variance = (value.error + start.error) ** 2
    samples = len(base.repeats) or min(base.deals, summary.deals)
    unit = value.minus(0).unit
    return interval(value.value - start.value, variance, samples, unit, comparisons, rare=1)


@dataclass(frozen=True)
class Comparing(Repeated):
    """A job whose first batch is a base, and whose others are changes to it."""

    changes: list[str]
    strategies: list[str]
    """The base's labels before any retuning. It is empty if each batch keeps its own."""

    def labels(self, place: int) -> dict[str, Any]:
        return {"change": ["(base)", *self.changes][place]} | super().labels(place)


def effects_of(
    outcomes: Iterable[Outcome[Comparing]], chosen: Callable[[Setup], list[MetricEntry]]
) -> list[Effect]:
    """Return each change's effects on the chosen metrics, with simultaneous intervals."""
    pairs = []
    for outcome in outcomes:
        base, *others = outcome.summary
        labels = outcome.purpose.strategies
        known = {(e.measure, e.name): e for e in chosen(relabelled(base.setup, labels))}
        for change, summary in zip(outcome.purpose.changes, others, strict=True):
            for own in chosen(relabelled(summary.setup, labels)):
                theirs = known.get((own.measure, own.name))
                if theirs and (own.estimate(summary).defined or theirs.estimate(base).defined):
                    pairs.append((change, own, summary, theirs, base))
    return [
        Effect(
            base.setup.players,
            change,
            own,
            theirs.estimate(base),
            own.estimate(summary),
            _difference(own, summary, theirs, base, len(pairs)),
        )
        for change, own, summary, theirs, base in pairs
    ]


def grouped(items: Iterable[Item], key: Callable[[Item], Any]) -> dict[Any, list[Item]]:
    groups: dict[Any, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
