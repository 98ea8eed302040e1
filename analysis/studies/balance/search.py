"""Searches a grid of option values for the smallest change that meets some noisy targets.

A small grid is raced whole. In a large one, each step tries a few values of one option at a time,
adds their effects up to predict every combination nearby, and moves to the best; the most promising
combinations are then raced. The search knows nothing of games: it only calls `measure`.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

import numpy as np

from meeplesim._src.sim.parts.records import Array

Point: TypeAlias = tuple[int, ...]
"""The index of a value in each dimension."""

_MOST_CELLS_RACED = 24
_STEPS = ((0.5, 0.08), (0.25, 0.1), (0.125, 0.12), (0.125, 0.15))
"""For each step, its reach as a share of each range, and its share of the budget."""
_FEW_VALUES = 5
_MOST_PREDICTIONS = 200_000
_SWEEPS = 4
_FINALISTS = 8
_IN_THE_FINAL = 4
_HEAT_SHARE = 0.35
_SAFETY = 3.5
"""The search aims this many of the confirmation's standard errors inside the tolerance."""
_MOST_PADDING = 0.6
"""It never gives up more than this share of the tolerance."""


@dataclass(frozen=True)
class SearchRange:
    """One option's values as rising numbers. Values without an order are numbered."""

    places: Array
    present: int
    is_ordered: bool = True

    @property
    def changes(self) -> Array:
        """How large a change each value is, with the whole range as 1."""
        distances = np.abs(self.places - self.places[self.present])
        return distances / (np.ptp(self.places) or 1) if self.is_ordered else np.sign(distances)

    def probes(self, at: int, reach: float, *, with_ends: bool) -> set[int]:
        last = len(self.places) - 1
        if last < _FEW_VALUES or not self.is_ordered:
            return set(range(last + 1))
        step = math.ceil(reach * last)
        near = {max(at - step, 0), at, min(at + step, last)}
        return near | {0, last} if with_ends else near


Measure: TypeAlias = Callable[[Sequence[Point], float], tuple[Array, Array]]
"""Plays so many games at each point, all on the same new deals. It gives `[point, target]` twice:
the distance from the target, and its standard error. Both are in tolerances, or NaN if undefined.
"""


class Search:
    def __init__(
        self,
        dimensions: Sequence[SearchRange],
        measure: Measure,
        is_possible: Callable[[Point], bool],
        confirming_games: int,
        seed: int,
    ) -> None:
        self._dimensions, self._measure, self._is_possible = dimensions, measure, is_possible
        self._confirming_games = confirming_games
        self._rng = np.random.default_rng(seed)
        self._origin = tuple(dimension.present for dimension in dimensions)
        self._padding: Array | float = _MOST_PADDING
        self._noise = 0.0

    def _distances(self, points: Sequence[Point], games: float) -> Array:
        """Measure each point's distance from each target.

        Shared deals give the differences between points cheaply, but not their common level. So a
        third of the games go to the first point alone.
        """
        each = 2 / 3 * games / len(points)
        distances, errors = self._measure(points, each)
        (level,), _ = self._measure(points[:1], games / 3)
        errors = np.nan_to_num(errors).mean(axis=0)
        expected_errors = errors * math.sqrt(each / self._confirming_games)
        self._padding = np.minimum(_SAFETY * expected_errors, _MOST_PADDING)
        self._noise = float(errors.max())
        return distances + np.nan_to_num(level - distances[0]) * games / (games + 3 * each)

    def _ranked(self, points: Array, distances: Array, doubt: float = 0.0) -> Array:
        """Order the points, best first. Of those that miss by the least, a smaller change wins."""
        misses = np.abs(distances) + self._padding
        loss = np.nan_to_num(np.linalg.norm(np.maximum(misses - 1, 0), axis=1), nan=math.inf)
        size = sum(each.changes[points[:, i]] for i, each in enumerate(self._dimensions))
        # Where none meets the targets, a larger change must gain more than noise could.
        good_enough = loss.min() + min(loss.min(), 2 * self._noise) + doubt
        return np.lexsort((misses.max(axis=1), np.round(size, 9), np.maximum(loss, good_enough)))

    def _effects(self, at: Point, reach: float, games: float) -> tuple[Array, list[Array]]:
        """Measure the distances at a point, and how each value of each dimension shifts them."""
        tried = {
            (i, value): (*at[:i], value, *at[i + 1 :])
            for i, each in enumerate(self._dimensions)
            for value in sorted(each.probes(at[i], reach, with_ends=reach == _STEPS[0][0]))
        }
        points = list(filter(self._is_possible, dict.fromkeys([at, *tried.values()])))
        found = dict(zip(points, self._distances(points, games), strict=True))
        found = {point: row for point, row in found.items() if np.isfinite(row).all()}
        if not found:
            return np.full(1, np.nan), [np.zeros((len(d.places), 1)) for d in self._dimensions]
        level = found[at] if at in found else np.mean(list(found.values()), axis=0)
        effects = []
        for i, each in enumerate(self._dimensions):
            known = [value for (j, value), point in tried.items() if j == i and point in found]
            effect = np.full((len(each.places), len(level)), np.nan)
            for value in known:
                effect[value] = found[tried[i, value]] - level
            if each.is_ordered and known:
                for column in effect.T:
                    between = (each.places[known], column[known], np.nan, np.nan)
                    column[:] = np.interp(each.places, *between)
            effects.append(effect if known else np.where(np.isnan(effect), 0, effect))
        return level, effects

    def _blocks(self, choices: Sequence[Array]) -> Iterator[list[int]]:
        """Groups of dimensions with few enough combinations to predict them all."""
        for _ in range(_SWEEPS):
            block: list[int] = []
            for i in self._rng.permutation(len(choices)):
                if block and math.prod(len(choices[j]) for j in [*block, i]) > _MOST_PREDICTIONS:
                    yield block
                    block = []
                block.append(i)
            yield block
            if len(block) == len(choices):
                return

    def _promising(self, at: Point, level: Array, effects: Sequence[Array]) -> list[Point]:
        """Predict every combination by adding up the effects, and return the best, in order."""
        choices = [np.flatnonzero(np.isfinite(effect).all(axis=1)) for effect in effects]
        best = [at]
        for block in self._blocks(choices):
            values = [each if i in block else [best[0][i]] for i, each in enumerate(choices)]
            counts = [len(each) for each in values]
            cells = np.arange(math.prod(counts))
            columns = [
                np.asarray(each)[cells // math.prod(counts[i + 1 :]) % counts[i]]
                for i, each in enumerate(values)
            ]
            predicted = level + sum(
                each[column] for each, column in zip(effects, columns, strict=True)
            )
            points = np.stack(columns, axis=1)
            leaders = points[self._ranked(points, predicted)[: 10 * _FINALISTS]].tolist()
            best = list(filter(self._is_possible, map(tuple, leaders))) or best
        return best[:_FINALISTS]

    def _finalists(self, budget: int) -> list[Point]:
        promising = [self._origin]
        for reach, share in _STEPS:
            at = promising[0]
            promising = self._promising(at, *self._effects(at, reach, share * budget))
        at = promising[0]
        origin = self._origin
        undone = [(*at[:i], origin[i], *at[i + 1 :]) for i in range(len(at))]
        return list(filter(self._is_possible, dict.fromkeys([*promising, *undone, origin])))

    def best(self, budget: int) -> Point:
        sizes = [len(each.places) for each in self._dimensions]
        games = float(budget)
        if math.prod(sizes) <= _MOST_CELLS_RACED:
            cells = dict.fromkeys([self._origin, *product(*map(range, sizes))])
            field = list(filter(self._is_possible, cells))
        else:
            field = self._finalists(budget)
            games *= 1 - sum(share for _, share in _STEPS)
        points = np.array(field)
        distances = self._distances(field, _HEAT_SHARE * games)
        # Both the nearest so far, and the smaller changes that may yet prove near enough.
        sure, hopeful = (self._ranked(points, distances, doubt) for doubt in (0, self._noise))
        kept = dict.fromkeys([*sure[:_IN_THE_FINAL], *hopeful[: _IN_THE_FINAL // 2]])
        field = [field[place] for place in kept]
        distances = self._distances(field, (1 - _HEAT_SHARE) * games)
        return field[int(self._ranked(np.array(field), distances)[0])]
