"""Holds a user's game to the ranges that its fields declare, and to whole scores.

The ranges are tested after the set-up and after each move, so a rule may overshoot and come back.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.diagnosis import place
from meeplesim._src.sim.compiler.identity import identify
from meeplesim._src.sim.compiler.reach import Bindings, is_users_module
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.fields import Count, Field, ListOf, OneOf, SetOf
from meeplesim._src.sim.parts.ranges import Run, all_within
from meeplesim._src.sim.parts.records import Layout, Record, bytes_of
from meeplesim._src.sim.parts.state import Leaf

OUT_OF_RANGE = "a field left the range that it declares"
Leaves = Mapping[str, Sequence[Leaf]]
"""Those of `table`, `private` and `hidden`."""


@dataclass(frozen=True)
class LimitedNumber:
    """One number of the state that has a range."""

    name: str
    offset: int
    dtype: np.dtype[Any]
    low: int
    high: int

    def problem_in(self, state: Record) -> str:
        value = int(np.frombuffer(bytes_of(state), self.dtype, 1, self.offset)[0])
        if value < self.low:
            return f"{self.name} falls to {value:,}, but is declared to be at least {self.low:,}"
        if value > self.high:
            return f"{self.name} rises to {value:,}, but is declared to be at most {self.high:,}"
        return ""


def _range_of(field: Field[Any], players: int) -> tuple[int | None, int | None]:
    if isinstance(field, OneOf | ListOf):
        return -1, field.axis.size(players) - 1
    if isinstance(field, SetOf):
        return 0, 2 ** field.axis.size(players) - 1
    return (field.low, field.high) if isinstance(field, Count) else (None, None)


def limited_numbers(layout: Layout, leaves: Leaves, players: int) -> Iterator[LimitedNumber]:
    """Those of empty seats are left out."""
    places: Any = layout.fields
    for part, leaf in ((part, leaf) for part, each in leaves.items() for leaf in each):
        low, high = _range_of(leaf.field, players)
        if leaf.field.is_trusted or leaf.dtype.kind not in "iu" or (low, high) == (None, None):
            continue
        room = np.iinfo(leaf.dtype)
        low = room.min if low is None else max(low, room.min)
        high = room.max if high is None else min(high, room.max)
        axes, shape, strides = [*leaf.axes], [*leaf.shape], [*leaf.strides]
        if part == "private":
            axes, shape = [SEAT, *axes], [players, *shape]
            strides = [layout[part].base.itemsize, *strides]
        shape = [players if axes[n : n + 1] == [SEAT] else size for n, size in enumerate(shape)]
        for index in product(*map(range, shape)):
            labels = ", ".join(axis.labels[at] for axis, at in zip(axes, index, strict=False))
            offset = places[part][1] + leaf.offset + int(np.dot(index, strides))
            name = f"{part}.{leaf.name}" + (f" ({labels})" if labels else "")
            yield LimitedNumber(name, offset, leaf.dtype, low, high)


def _runs(numbers: Iterator[LimitedNumber]) -> list[Run]:
    runs: list[Run] = []
    for each in sorted(numbers, key=lambda each: each.offset):
        run = Run(each.offset, 1, each.dtype.name, each.low, each.high)
        if runs and runs[-1][2:] == run[2:]:
            last = runs[-1]
            if last.offset + last.length * each.dtype.itemsize == run.offset:
                run = runs.pop()._replace(length=last.length + 1)
        runs.append(run)
    return runs


def _keeping_ranges(
    own_start: Callable[..., None], own_apply: Callable[..., None], runs: str
) -> Bindings:
    def start(state: Record, rules: Record) -> None:
        own_start(state, rules)
        if not all_within(state, rules.players, runs):
            raise OverflowError(OUT_OF_RANGE)

    def apply(state: Record, rules: Record, move: int) -> None:
        own_apply(state, rules, move)
        if not all_within(state, rules.players, runs):
            raise OverflowError(OUT_OF_RANGE)

    return {"start": start, "apply": apply}


def _whole_standing(own: Callable[..., Any]) -> Bindings:
    def standing(state: Record, rules: Record, seat: int) -> int:
        score = own(state, rules, seat)
        if score != int(score):
            raise OverflowError(FRACTIONAL_SCORE)
        return int(score)

    return {"standing": standing}


FRACTIONAL_SCORE = (
    "standing gave a fraction, but scores are whole numbers; count in smaller units, or round it "
    "and settle ties with tie_break"
)


def users_definition(function: Callable[..., Any]) -> str:
    """Where the first function of the user's that this one is, or calls, begins."""
    reached = (
        each for each in identify(function, {}).functions if is_users_module(each.__module__)
    )
    return next((place(f.__code__.co_filename, f.__code__.co_firstlineno) for f in reached), "")


def limit_bindings(
    functions: Bindings, layout: Layout, leaves: Leaves, counts: Sequence[int]
) -> Bindings:
    """The game's `start`, `apply` and `standing`, each followed by its test."""
    runs = {players: _runs(limited_numbers(layout, leaves, players)) for players in counts}
    bindings = dict(_whole_standing(functions["standing"]))
    if any(runs.values()):
        bindings |= _keeping_ranges(functions["start"], functions["apply"], json.dumps(runs))
    return bindings
