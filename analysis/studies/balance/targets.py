"""The targets of `balance`, and whether a batch meets them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any, Literal, TypeAlias

from meeplesim._src.analysis.findings import metrics
from meeplesim._src.analysis.findings.metrics import MetricEntry
from meeplesim._src.analysis.findings.sentences import counted
from meeplesim._src.analysis.request.arguments import first_duplicate, listed, number_or_percentage
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.summary import Summary, summarise
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import ascii_punctuation, folded, format_value, match_name
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.results.user_metrics import metric

Targets: TypeAlias = str | Iterable[str] | Mapping[Any, Any]
Verdict: TypeAlias = Literal["met", "unclear", "missed"]

EQUAL_SHARES = ("seats", "teams", "roles", "strategies")


@dataclass(frozen=True)
class Goal:
    """One number, and what it should be. A target such as `seats` has several."""

    target: str
    entry: MetricEntry
    value: float | None
    """The wanted value. It is None for a fair share that has to be measured."""
    tolerance: float
    is_share: bool

    def text(self, number: float) -> str:
        return (percent(number) if self.is_share else f"{number:,.6g}").replace("-", "−")

    @property
    def aim(self) -> str:
        near = f"{100 * self.tolerance:g} pp" if self.is_share else f"{self.tolerance:.3g}"
        return (
            f"within {near} of {'their average' if self.value is None else self.text(self.value)}"
        )

    def wanted(self, summary: Summary) -> float:
        return summary.fair_share(self.entry.measure) if self.value is None else self.value

    def distance(self, summary: Summary) -> tuple[float, float]:
        """Return the distance from the goal and its standard error, in units of the tolerance."""
        found = self.entry.estimate(summary)
        return (found.value - self.wanted(summary)) / self.tolerance, found.error / self.tolerance

    def verdict(self, found: Estimate, summary: Summary) -> Verdict:
        low, high = self.wanted(summary) - self.tolerance, self.wanted(summary) + self.tolerance
        if not found.defined or found.high < low or found.low > high:
            return "missed"
        return "met" if low <= found.low and found.high <= high else "unclear"


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=["met", "unclear", "missed"].index)


def target_texts(targets: Targets | None) -> list[str]:
    """Return the targets as the command line writes them."""
    if isinstance(targets, Mapping):
        names = (metric(key) if isinstance(key, FunctionType) else key for key in targets)
        values = map(format_value, targets.values())
        texts = [f"{name}={value}" for name, value in zip(names, values, strict=True)]
    else:
        texts = [ascii_punctuation(str(target)).strip() for target in listed(targets)]
    if not texts:
        raise InputError(
            "say what to aim for with --target: seats, roles, strategies, or METRIC=VALUE"
        )
    return texts


def _unit(setup: Setup, entry: MetricEntry) -> str:
    (summary,) = summarise([Rows.made_up(setup)], with_histograms=False)
    return entry.estimate(summary).unit


def _value(text: str, name: str, unit: str) -> float:
    is_share, is_percent = unit.startswith("rate"), text.endswith("%")
    value = number_or_percentage(text)
    if not math.isfinite(value) or (is_percent and not is_share):
        raise InputError(f"the target for {name} must be a number, not {text!r}")
    if is_share and not (0 if unit == "rate" else -1) <= value <= 1:
        raise InputError(f"{name} is a share, so give its target as 15% or 0.15, not {text!r}")
    return value


def _equal_shares(setup: Setup, target: str) -> list[MetricEntry]:
    is_mixed = len(setup.strategies) > 1
    if is_mixed and setup.games_per_deal == 1 and target != "roles":
        raise InputError(f"with --fixed-seats, the target {target} mixes up seats and strategies")
    if target == "strategies" and not is_mixed:
        raise InputError("the target strategies needs at least two different ones, each with -s")
    if target == "roles" and not setup.roles:
        raise InputError(f"{setup.game.name} has no roles")
    # Where a game has teams at some counts only, each of those two targets stands for the other.
    entries = [*metrics.seat_metrics(setup), *metrics.team_metrics(setup)]
    if target == "roles":
        entries = metrics.win_rates(metrics.role_metrics(setup))
    elif target == "strategies":
        entries = metrics.win_rates(metrics.strategy_metrics(setup))
    if entries:
        return entries
    example = "win_chance=50%" if setup.has_wins else "mean_score=20"
    raise InputError(
        f"with {counted(setup.players, 'player')}, all {target} in {setup.game.name} win or lose "
        f"together; try a target such as {example}"
    )


def _goals_of(setup: Setup, text: str, tolerance: float) -> list[Goal]:
    # A strategy's label, in the brackets after a metric, may hold `=` too.
    name, equals, value = (part.strip() for part in text.rpartition("="))
    if not equals or value.endswith("]"):
        if folded(text) in {entry.metric for entry in metrics.all_metrics(setup)} or "[" in text:
            raise InputError(f"give the target {text} a value, as in {text}=VALUE")
        target = match_name(text, [*EQUAL_SHARES, "METRIC=VALUE"], "target")
        return [Goal(target, e, e.fair, tolerance, True) for e in _equal_shares(setup, target)]
    goals = []
    for entry in metrics.find_metrics(setup, name):
        unit = _unit(setup, entry)
        number = _value(value, name, unit)
        is_share = unit.startswith("rate")
        near = tolerance if is_share else tolerance * max(abs(number), 1)
        goals.append(Goal(text, entry, number, near, is_share))
    return goals


def read_goals(setup: Setup, texts: Sequence[str], tolerance: float) -> list[Goal]:
    goals = [goal for text in texts for goal in _goals_of(setup, text, tolerance)]
    if entry := first_duplicate(goal.entry for goal in goals):
        raise InputError(f"{entry.name} has two targets")
    return goals
