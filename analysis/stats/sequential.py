"""A test that stays valid however often one looks: a confidence sequence by betting.

To test that the mean of some shares is at most m, stake a part of one's wealth on each deal, at
odds that are fair if the mean is m. If it is no more, then by Ville's inequality the chance that
the wealth ever grows by the factor 1/alpha is at most alpha. That needs only independent deals and
shares from 0 to 1, and is exact at any sample size.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from meeplesim._src.analysis.stats.histogram import Histogram

Verdict: TypeAlias = Literal["stronger", "weaker", "within_margin", "undecided"]

EVEN = 0.5
_STAKES = np.geomspace(0.001, 0.95, 14)[:, None]
"""The wealth is split among these, since the best stake depends on the unknown difference."""
_TINY = 1e-12


@dataclass(frozen=True)
class Shares:
    """One side's share of the wins in each deal, counted in `parts` of a `whole`."""

    parts: Histogram
    whole: int

    def __add__(self, other: "Shares") -> "Shares":
        return Shares(self.parts + other.parts, self.whole)

    @property
    def deals(self) -> int:
        return self.parts.total

    @property
    def mean(self) -> float:
        return float(np.average(self.parts.values, weights=self.parts.counts)) / self.whole

    @property
    def opponents(self) -> "Shares":
        parts = Histogram(self.whole - self.parts.values[::-1], self.parts.counts[::-1])
        return Shares(parts, self.whole)

    def _evidence_above(self, mean: float, alpha: float) -> float:
        """Return a number that is positive once the true mean is shown to be above `mean`.

        Each of the two directions gets half of `alpha`.
        """
        returns = _STAKES * (self.parts.values / (self.whole * max(mean, _TINY)) - 1)
        log_wealths = (np.log1p(returns) * self.parts.counts).sum(axis=1)
        return float(np.logaddexp.reduce(log_wealths) - np.log(len(_STAKES) * 2 / alpha))

    def _lower_bound(self, alpha: float) -> float:
        from scipy.optimize import brentq

        if self._evidence_above(0, alpha) <= 0:
            return 0.0
        return float(brentq(self._evidence_above, 0, self.mean, args=(alpha,)))

    def bounds(self, alpha: float) -> tuple[float, float]:
        """Return bounds that contain the true mean at every look, with probability 1 - alpha."""
        return self._lower_bound(alpha), 1 - self.opponents._lower_bound(alpha)

    def verdict(self, margin: float, alpha: float) -> Verdict:
        """Return the verdict so far. It can be wrong only if `bounds` misses the true mean."""
        sides = (self, self.opponents)
        if sides[0]._evidence_above(EVEN, alpha) > 0:
            return "stronger"
        if sides[1]._evidence_above(EVEN, alpha) > 0:
            return "weaker"
        if all(side._evidence_above(EVEN - margin, alpha) > 0 for side in sides):
            return "within_margin"
        return "undecided"
