"""Sums over deals, from which a measure's estimate and variance follow.

The deal, with all its rotations, is the unit of observation. Each measure is a function of the
means of two numbers per deal, nearly always their ratio, and its variance comes from theirs by the
delta method. Sums merge by adding, so memory does not grow with the number of games.
"""

import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from meeplesim._src.analysis.stats.estimates import Estimate, Unit, interval, undefined
from meeplesim._src.sim.parts.records import Array

Index = tuple[int, ...]

_total = np.add.reduce
# Not `vecdot`, whose BLAS would start threads of its own.
_inner = partial(np.einsum, "...d,...d->...")


@dataclass(frozen=True)
class PerDeal:
    """A measure in one chunk. The deal is the last axis; the axes before it index its entries."""

    numerator: Array
    denominator: Array | float
    unit: Unit
    is_deviation: bool = False
    """If set, the parts are a mean square and a mean, and the measure is the standard deviation."""
    is_ranked: bool = False
    """Whether its entries are compared with each other. They must then share their denominator."""

    @cached_property
    def parts(self) -> tuple[Array, Array | float]:
        """The two parts as floats. A denominator that all the entries share is kept once."""
        numerator, denominator = (
            np.asarray(self.numerator, float),
            np.asarray(self.denominator, float),
        )
        return numerator, denominator if denominator.ndim else float(denominator)

    @cached_property
    def sums(self) -> Array:
        """The sums over deals of the two parts, as `[..., part]`."""
        numerator, denominator = self.parts
        sums = np.empty((*numerator.shape[:-1], 2))
        sums[..., 0] = _total(numerator, -1)
        sums[..., 1] = (
            denominator * numerator.shape[-1]
            if isinstance(denominator, float)
            else _total(denominator, -1)
        )
        return sums

    def squares(self) -> Array:
        """Return `products(self)`, with few numpy calls, since every chunk needs it."""
        (numerator, denominator), sums = self.parts, self.sums
        squares = np.empty((*sums.shape, 2))
        squares[..., 0, 0] = _inner(numerator, numerator)
        if isinstance(denominator, float):
            squares[..., 1] = sums * denominator
        else:
            squares[..., 0, 1], squares[..., 1, 1] = (
                _inner(numerator, denominator),
                _inner(denominator, denominator),
            )
        squares[..., 1, 0] = squares[..., 0, 1]
        return squares

    def products(self, other: "PerDeal") -> Array:
        """Return sums of products over the shared entries: `[..., own part, other's part]`."""
        shape = tuple(map(min, self.sums.shape[:-1], other.sums.shape[:-1]))
        shared = tuple(map(slice, shape))
        products = np.empty((*shape, 2, 2))
        for i, own in enumerate(self.parts):
            for j, theirs in enumerate(other.parts):
                if isinstance(own, float):
                    products[..., i, j] = own * other.sums[shared][..., j]
                elif isinstance(theirs, float):
                    products[..., i, j] = theirs * self.sums[shared][..., i]
                else:
                    # A shared denominator has fewer axes, so it takes only the last slices.
                    pair = (each[shared[len(shared) + 1 - each.ndim :]] for each in (own, theirs))
                    products[..., i, j] = _inner(*pair)
        return products

    def products_among(self, other: "PerDeal") -> Array | None:
        """If the entries are ranked, return the numerators' products: `[own, other's]`."""
        if not self.is_ranked:
            return None
        products: Array = np.einsum("ad,bd->ab", self.parts[0], other.parts[0])
        return products


def _added(one: Array | None, other: Array | None) -> Array | None:
    return None if one is None else one + other


def _of_contrast(products: Array, among: Array, a: int, b: int) -> Array:
    """Return the sums of products for entry a minus entry b, which share a denominator."""
    contrast: Array = products[a] - products[b]
    contrast[0, 0] = among[a, a] + among[b, b] - among[a, b] - among[b, a]
    contrast[1, 1] = products[a, 1, 1]
    return contrast


@dataclass(frozen=True)
class Moments:
    """A measure, summed over deals."""

    unit: Unit
    is_deviation: bool
    deals: int
    sums: Array
    squares: Array
    with_base: Array | None = None
    """The products with the same measure of another batch, played on the same deals."""
    among: Array | None = None
    among_with_base: Array | None = None

    @classmethod
    def of(cls, measure: PerDeal, base: PerDeal | None = None) -> "Moments":
        return cls(
            measure.unit,
            measure.is_deviation,
            measure.parts[0].shape[-1],
            measure.sums,
            measure.squares(),
            None if base is None else measure.products(base),
            measure.products_among(measure),
            None if base is None else measure.products_among(base),
        )

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            self.unit,
            self.is_deviation,
            self.deals + other.deals,
            self.sums + other.sums,
            self.squares + other.squares,
            _added(self.with_base, other.with_base),
            _added(self.among, other.among),
            _added(self.among_with_base, other.among_with_base),
        )

    @property
    def _unit_of_differences(self) -> Unit:
        return "rate_difference" if self.unit == "rate" else self.unit

    def contrast(self, a: int, b: int) -> "Moments":
        """One entry of a ranked measure minus another, as a measure of its own."""
        assert self.among is not None
        sums = np.array([self.sums[a, 0] - self.sums[b, 0], self.sums[a, 1]])
        crossed = None
        squares = _of_contrast(self.squares, self.among, a, b)
        is_shared = self.with_base is not None and max(a, b) < len(self.with_base)
        if is_shared and self.with_base is not None and self.among_with_base is not None:
            crossed = _of_contrast(self.with_base, self.among_with_base, a, b)
        return Moments(self._unit_of_differences, False, self.deals, sums, squares, crossed)

    @property
    def shape(self) -> Index:
        return tuple(self.sums.shape[:-1])

    def has(self, index: Index) -> bool:
        return len(index) == len(self.shape) and all(map(int.__lt__, index, self.shape))

    def _linearised(self, index: Index) -> tuple[float, Array]:
        """The value, and its gradient in the two means."""
        numerator, denominator = self.sums[index] / self.deals
        if self.is_deviation:
            deviation = math.sqrt(max(numerator - denominator**2, 0.0))
            return deviation, np.array([0.5, -denominator]) / deviation if deviation else np.zeros(
                2
            )
        if denominator == 0:
            return math.nan, np.zeros(2)
        return float(numerator / denominator), np.array([1, -numerator / denominator]) / denominator

    def _covariance(self, other: "Moments", products: Array, index: Index) -> float:
        own, theirs = self._linearised(index)[1], other._linearised(index)[1]
        centred = products[index] - np.outer(self.sums[index], other.sums[index]) / self.deals
        covariance = float(own @ centred @ theirs)
        # Where every deal agrees, all that is left is the rounding of large sums.
        rounding = 1e-13 * float(np.abs(own) @ np.abs(products[index]) @ np.abs(theirs))
        if abs(covariance) < rounding:
            return 0.0
        return covariance / (self.deals * max(self.deals - 1, 1))

    def variance(self, index: Index) -> float:
        return self._covariance(self, self.squares, index)

    def _effective_deals(self, index: Index) -> float:
        """Return the effective number of deals, which is smaller if the denominator is often 0."""
        squares = self.squares[index][1, 1]
        if self.is_deviation or not squares:
            return self.deals
        return round(float(self.sums[index][1] ** 2 / squares), 6)

    def estimate(self, index: Index = (), comparisons: int = 1) -> Estimate:
        if not self.has(index):
            return undefined(self.unit)
        value = self._linearised(index)[0]
        deals = self._effective_deals(index)
        return interval(value, self.variance(index), deals, self.unit, comparisons)

    def difference(self, base: "Moments", index: Index = (), comparisons: int = 1) -> Estimate:
        """Estimate this measure minus the base's. It is paired if the two share their deals."""
        unit = self._unit_of_differences
        if not (self.has(index) and base.has(index)):
            return undefined(unit)
        value = self._linearised(index)[0] - base._linearised(index)[0]
        apart = self.variance(index) + base.variance(index)
        shared = 0 if self.with_base is None else self._covariance(base, self.with_base, index)
        variance = apart - 2 * shared if apart - 2 * shared > 1e-9 * apart else 0.0
        deals = min(self._effective_deals(index), base._effective_deals(index))
        # Nothing bounds a rare event's size. It is taken to be the usual spread between deals.
        rare = max(math.sqrt(max(base.variance(index), 0.0) * deals), 1.0)
        return interval(value, variance, deals, unit, comparisons, rare)
