"""The means of several numbers per deal, with the covariances that sharing those deals gives."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from meeplesim._src.analysis.stats.estimates import Estimate, interval
from meeplesim._src.sim.parts.records import Array


@dataclass(frozen=True)
class DealMeans:
    deals: int
    sums: Array
    products: Array
    cut_short: int = 0
    """The games in which a guard ended a round."""

    @classmethod
    def of(cls, numbers: Array, cut_short: int = 0) -> "DealMeans":
        """Summarise an array `numbers[entry, deal]`."""
        products = np.einsum("ad,bd->ab", numbers, numbers)
        return cls(numbers.shape[1], numbers.sum(1), products, cut_short)

    def __add__(self, other: "DealMeans") -> "DealMeans":
        return DealMeans(
            self.deals + other.deals,
            self.sums + other.sums,
            self.products + other.products,
            self.cut_short + other.cut_short,
        )

    def first(self, entries: int) -> "DealMeans":
        return replace(self, sums=self.sums[:entries], products=self.products[:entries, :entries])

    @property
    def means(self) -> Array:
        return self.sums / self.deals

    @cached_property
    def covariance(self) -> Array:
        """The covariance matrix of `means`."""
        centred = self.products - np.outer(self.sums, self.means)
        return centred / (self.deals * max(self.deals - 1, 1))

    def contrast(self, weights: Array, comparisons: int = 1) -> Estimate:
        """Estimate a difference of rates, as the weighted sum of the entries."""
        value = weights @ self.means
        variance = weights @ self.covariance @ weights
        return interval(float(value), float(variance), self.deals, "rate_difference", comparisons)

    def rate(self, entry: int, comparisons: int = 1) -> Estimate:
        """Estimate the mean of an entry that lies between 0 and 1."""
        mean = self.means[entry]
        variance = self.covariance[entry, entry]
        return interval(float(mean), float(variance), self.deals, "rate", comparisons)
