"""Exact counts of whole numbers, which merge by adding."""

from dataclasses import dataclass

import numpy as np

from meeplesim._src.sim.parts.records import Array

_WIDEST_DENSE_RANGE = 100_000


@dataclass(frozen=True)
class Histogram:
    values: Array
    """The values that occurred, in rising order."""
    counts: Array

    @classmethod
    def of(cls, numbers: Array) -> "Histogram":
        numbers = numbers.reshape(-1)
        least = int(numbers.min()) if numbers.size else 0
        if not numbers.size or int(numbers.max()) - least > _WIDEST_DENSE_RANGE:
            return cls(*np.unique(numbers, return_counts=True))
        # `bincount` would widen them too, but under the interpreter's lock.
        counts = np.bincount(np.subtract(numbers, least, dtype=np.intp))
        occurred = np.flatnonzero(counts)
        return cls(occurred + least, counts[occurred])

    def __add__(self, other: "Histogram") -> "Histogram":
        values = np.union1d(self.values, other.values)
        counts = np.zeros(len(values), np.int64)
        for part in (self, other):
            counts[np.searchsorted(values, part.values)] += part.counts
        return Histogram(values, counts)

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    def quantile(self, share: float) -> int:
        """The smallest value that at least this share of the numbers do not exceed."""
        return int(self.values[np.searchsorted(self.counts.cumsum(), share * self.total)])
