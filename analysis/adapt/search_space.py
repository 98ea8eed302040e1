"""A strategy's parameters as a point in a cube, which is what the optimiser searches."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from meeplesim._src.sim.define.options import Choice, Flag, Integer, Number, Option
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.parts.records import Array

TUNABLE = (Number, Integer, Flag, Choice)

_FIRST_STEP = 0.15
"""The spread of the first candidates, as a share of each range."""
_HEAD_START = 0.2
"""How far the present word starts ahead of the others, which leaves each a fair chance."""


@dataclass(frozen=True)
class _Range:
    """A numeric parameter, mapped to one axis from 0 to 1."""

    low: float
    high: float
    is_whole: bool

    @property
    def _width(self) -> float:
        return self.high - self.low + self.is_whole

    def start(self, value: float) -> list[float]:
        place = (value - self.low + self.is_whole / 2) / (self._width or 1)
        return [min(max(place, 0), 1)]

    def steps(self) -> list[float]:
        # In a short range of whole numbers, a small step would never reach the next one.
        return [max(_FIRST_STEP, 0.6 / self._width) if self.is_whole else _FIRST_STEP]

    def value(self, point: Array) -> float:
        mirrored = 1 - abs(float(point[0]) % 2 - 1)
        value = self.low + mirrored * self._width
        if self.is_whole:
            return int(min(math.floor(value), self.high))
        decimals = 2 - math.floor(math.log10(self._width / 2 or 1))
        return float(min(max(round(value, decimals), self.low), self.high)) + 0.0


@dataclass(frozen=True)
class _Words:
    """A parameter whose values have no order. Each value has an axis, and the highest wins."""

    words: tuple[Any, ...]

    def start(self, value: Any) -> list[float]:
        return [_HEAD_START * (word == value) for word in self.words]

    def steps(self) -> list[float]:
        return [_FIRST_STEP] * len(self.words)

    def value(self, point: Array) -> Any:
        return self.words[int(point.argmax())]


def _axes(option: Option) -> _Range | _Words:
    if isinstance(option, Integer | Number):
        return _Range(option.low, option.high, isinstance(option, Integer))
    return _Words(tuple(option.choices) if isinstance(option, Choice) else (False, True))


def _sets_effort(entrant: Entrant, name: str, option: Option) -> bool:
    if not isinstance(option, Integer | Number):
        return False
    effort = entrant.strategy.effort
    values = entrant.values
    return effort(values | {name: option.low}) != effort(values | {name: option.high})


def tunable(entrant: Entrant) -> dict[str, Option]:
    """Return the parameters to tune. Those that buy thinking time always help, so are left out."""
    return {
        name: option
        for name, option in entrant.strategy.params.items()
        if isinstance(option, TUNABLE)
        and not option.is_handicap
        and not _sets_effort(entrant, name, option)
    }


class SearchSpace:
    """Converts points to entrants. `params` declares what varies, and within what range."""

    def __init__(self, entrant: Entrant, params: Mapping[str, Option]) -> None:
        self._entrant = entrant
        self._axes = {name: _axes(option) for name, option in params.items()}
        starts = [axes.start(entrant.values[name]) for name, axes in self._axes.items()]
        self._ends = np.cumsum([len(start) for start in starts])
        self.start = np.concatenate(starts, dtype=float)
        self.steps = np.concatenate([axes.steps() for axes in self._axes.values()])

    def entrant_at(self, point: Array) -> Entrant:
        before = self._entrant.values
        parts = np.split(point, self._ends[:-1])
        values = {
            name: axes.value(part)
            for (name, axes), part in zip(self._axes.items(), parts, strict=True)
        }
        changed = {name: value for name, value in values.items() if value != before[name]}
        # The values are valid by construction, and `Entrant.changed` is slow to check them.
        return replace(self._entrant, given={**self._entrant.given, **changed})
