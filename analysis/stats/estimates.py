"""An estimate with its interval, and the one way in which intervals are made."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

Unit: TypeAlias = Literal["rate", "rate_difference", "points", "count"]

CONFIDENCE = 0.95
NEGLIGIBLE_RATE = 0.005
"""Half a percentage point. A smaller difference between rates is called negligible."""
_INVISIBLE_MARGIN = 0.5


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. What is undefined is NaN."""

    value: float
    low: float
    high: float
    unit: Unit = "count"
    error: float = math.nan
    """The standard error."""

    @property
    def defined(self) -> bool:
        return not math.isnan(self.value)

    @property
    def is_always_zero(self) -> bool:
        """Whether every deal gave 0."""
        return self.value == 0 and not self.error > 0

    @property
    def is_share(self) -> bool:
        return self.unit in ("rate", "rate_difference")

    @property
    def suffix(self) -> str:
        return {"rate": "%", "rate_difference": " pp"}.get(self.unit, "")

    @property
    def margin(self) -> float:
        """The distance to the further end of the interval."""
        return max(self.high - self.value, self.value - self.low)

    @property
    def is_bounded(self) -> bool:
        return math.isfinite(self.high - self.low)

    @property
    def least(self) -> float:
        """The smallest absolute value in the interval."""
        return max(0.0, self.low, -self.high)

    @property
    def most(self) -> float:
        """The largest absolute value in the interval."""
        return max(-self.low, self.high)

    def negated(self) -> "Estimate":
        return replace(self, value=0.0 - self.value, low=-self.high, high=-self.low)

    def complement(self) -> "Estimate":
        """Return one minus this rate."""
        return replace(self, value=1 - self.value, low=1 - self.high, high=1 - self.low)

    def excludes(self, value: float) -> bool:
        return value < self.low or value > self.high

    def minus(self, value: float) -> "Estimate":
        """Subtract a known value, such as the fair share."""
        unit: Unit = "rate_difference" if self.is_share else self.unit
        return replace(
            self, value=self.value - value, low=self.low - value, high=self.high - value, unit=unit
        )

    def _digits(self) -> int:
        """Return enough decimals to show the margin's first significant figure."""
        margin = self.margin * (100 if self.is_share else 1)
        if not 0 < margin < math.inf:
            return 0 if float(self.value * (100 if self.is_share else 1)).is_integer() else 2
        return min(4, max(0 if margin >= 10 else 1, -math.floor(math.log10(margin / 0.95))))

    def number(self, value: float, *, signed: bool = False) -> str:
        """A number in this estimate's scale and precision, without the unit."""
        shown = round(value * (100 if self.is_share else 1), self._digits()) + 0.0
        return f"{shown:{'+' if signed and shown else ''},.{self._digits()}f}".replace("-", "−")

    def _never_or_always(self) -> str:
        """Format a share that was 0 or 100% in every deal, with a bound on the true value."""
        reach = max(100 * self.margin, 0.01)
        digits = max(0, -math.floor(math.log10(reach)))
        reach = math.ceil(round(reach * 10**digits, 6)) / 10**digits
        if self.unit == "rate_difference":
            return f"0 pp ± {reach:g}"
        return f"100% (at least {100 - reach:g}%)" if self.value else f"0% (at most {reach:g}%)"

    def text(self, *, signed: bool = False) -> str:
        """Format it as `27.2% ± 0.1`, or as `0.4% (0.2 to 0.7)` if the interval is lopsided."""
        if not self.defined:
            return "n/a"
        signed = signed or self.unit == "rate_difference"
        value = self.number(self.value, signed=signed) + self.suffix
        if not math.isfinite(self.margin):
            return f"roughly {value}"  # one deal gives no margin
        if self.low == self.high:
            return value
        if self.error == 0 and not self.is_share:  # the deals all agree, and on few decimals
            value = value.rstrip("0").rstrip(".") if "." in value else value
            # The margin only leaves room for a rare deal, which is too little to show here.
            if self.margin < _INVISIBLE_MARGIN:
                return value
        elif self.error == 0 and (self.value == 0 or (self.value == 1 and self.unit == "rate")):
            return self._never_or_always()
        if min(self.high - self.value, self.value - self.low) < 0.7 * self.margin:
            return f"{value} ({self.number(self.low)} to {self.number(self.high)})"
        return f"{value} ± {self.number(self.margin)}"

    def __str__(self) -> str:
        return self.text()


def undefined(unit: Unit = "count") -> Estimate:
    return Estimate(math.nan, math.nan, math.nan, unit)


def exactly(value: float, unit: Unit = "count") -> Estimate:
    return Estimate(value, value, value, unit, 0.0)


def percent(share: float) -> str:
    """Format a known share, such as a fair one: `25%`, `33.3%`."""
    return f"{100 * share:.3g}%"


def critical_value(deals: float, comparisons: int = 1) -> float:
    """Student's t, with Bonferroni's correction for intervals that must hold all at once."""
    from scipy.special import stdtrit

    tail = (1 - CONFIDENCE) / (2 * max(comparisons, 1))
    return float(stdtrit(deals - 1 if deals >= 2 else math.inf, 1 - tail))


def _wilson(rate: float, reach: float, unseen: float) -> tuple[float, float]:
    """Wilson's interval, with the spread between deals in place of the binomial one."""
    centre = rate + unseen / 2
    margin = math.hypot(reach, unseen / 2)
    return (centre - margin) / (1 + unseen), (centre + margin) / (1 + unseen)


def interval(
    value: float, variance: float, deals: float, unit: Unit, comparisons: int = 1, rare: float = 0
) -> Estimate:
    """Return the 95% interval around a value whose variance was estimated from `deals` deals.

    For points and counts, it leaves room for an unseen kind of deal that is off by `rare`.
    """
    if math.isnan(value):
        return undefined(unit)
    critical = critical_value(deals, comparisons)
    error = math.sqrt(max(variance, 0.0)) if deals >= 2 else math.nan
    # The rate at which something could happen and yet not be seen in so many deals. It keeps an
    # interval open where the deals all agree.
    unseen = critical**2 / deals
    if unit == "rate":
        binomial = max(value * (1 - value), 0.0)
        reach = critical * (error if deals >= 2 else math.sqrt(binomial))
        # A deal of many games can vary less than one coin would, and so counts as several.
        rarest = min(unseen, reach**2 / binomial) if binomial else unseen
        ends = (*_wilson(value, reach, unseen), *_wilson(value, reach, rarest), value)
        return Estimate(value, max(min(ends), 0.0), min(max(ends), 1.0), unit, error)
    margin = critical * error
    if unit != "rate_difference" or math.isnan(margin):
        margin = max(margin, unseen * rare)
        return Estimate(value, value - margin, value + margin, unit, error)
    margin = max(math.hypot(margin, unseen / 2), unseen)
    most = max(abs(value), 1)
    return Estimate(value, max(value - margin, -most), min(value + margin, most), unit, error)
