"""Gauges: numbers that describe a move at a decision, found by name.

A gauge is one of the move's arguments or their parts, a field of the view, or a user's function.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from types import FunctionType
from typing import Any, TypeAlias

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, match_name, shielded
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.option_parts import card_names
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant, strategy
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.fields import ListOf, OneOf, SetOf, YesNo
from meeplesim._src.sim.parts.move_kinds import NamedMove
from meeplesim._src.sim.parts.moves import View
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.parts.state import Leaf

MoveFunction: TypeAlias = Callable[[View, int], Any]

_INDEXED = re.compile(r"([^\[]*)(?:\[(.*)\])?\s*", re.DOTALL)
_PREFIXES = {"table": "table", "private": "me"}


@dataclass(frozen=True)
class OfMove:
    """An argument, or a part of one, such as a card's colour."""

    name: str
    axis: Axis
    values: Mapping[int, int]
    """By move, for those moves that have it."""

    @property
    def labels(self) -> tuple[str, ...]:
        return self.axis.labels

    @property
    def is_card(self) -> bool:
        return "card" in (self.name, self.axis.name)

    def by_move(self, game: Game) -> Array:
        """-1 for the moves that lack it."""
        return np.array([self.values.get(move, -1) for move in range(game.moves)])


@dataclass(frozen=True)
class OfView:
    """One entry of a field. Places are counted in bits from the start of the state."""

    name: str
    labels: tuple[str, ...]
    """Empty for a plain number."""
    places: Mapping[int, int]
    """By move, for seat 1."""
    per_seat: int
    bits: int
    dtype: np.dtype[Any]
    shift: int = 0
    """Users count rounds from 1."""


@dataclass(frozen=True)
class OfFunction:
    name: str
    entrant: Entrant = field(compare=False)
    """Answers for the move that its stream's position is set to."""
    labels: tuple[str, ...] = ()
    shift: int = 0


Gauge: TypeAlias = OfMove | OfView | OfFunction


def is_move_function(value: Any) -> bool:
    function = getattr(value, "py_func", value) if callable(value) else None
    code = function.__code__ if isinstance(function, FunctionType) else None
    return code is not None and code.co_varnames[: code.co_argcount] == ("view", "move")


def of_function(name: str, function: MoveFunction, plain: bool) -> OfFunction:
    """Seated as a strategy, it is checked, cached, kept apart and sent to workers like one."""

    def answer(view: View) -> int:
        whole_number: int = function(view, view.rng.position) + 0
        return whole_number

    answer.__module__ = function.__module__
    return OfFunction(name, Entrant(strategy(name="function")(answer), plain=plain))


def kind_gauge(game: Game) -> OfMove:
    names = {move.number: move.kind.name for move in game.named_moves.values()}
    places = {name: place for place, name in enumerate(dict.fromkeys(names.values()))}
    return OfMove("kind", Axis("kind", places), {move: places[n] for move, n in names.items()})


def move_gauges(moves: Sequence[NamedMove], options: Mapping[str, Any]) -> dict[str, OfMove]:
    """The arguments of these moves, and then their parts under the options' values."""
    found: dict[str, tuple[Axis, dict[int, int]]] = {}

    def note(name: str, axis: Axis, move: NamedMove, value: int | None) -> None:
        if found.get(name, (axis,))[0] != axis:  # kinds that use one name for different things
            name = f"{move.kind.name}.{name}"
        values = found.setdefault(name, (axis, {}))[1]
        if value is not None:
            values[move.number] = value

    for move in moves:
        for name, axis in move.kind.arguments.items():
            note(name, axis, move, move.arguments[name])
    axes = {id(axis): axis for move in moves for axis in move.kind.arguments.values()}
    parts_of = {key: axis.parts_under(options) for key, axis in axes.items()}
    for move in moves:
        arguments = move.kind.arguments
        parts = [(name, *part) for name, axis in arguments.items() for part in parts_of[id(axis)]]
        names = [*arguments, *(part.name for _, part, _ in parts)]
        for name, part, places in parts:
            called = part.name if names.count(part.name) == 1 else f"{name}.{part.name}"
            note(called, part, move, places[move.arguments[name]])
    return {name: OfMove(name, axis, values) for name, (axis, values) in found.items()}


def _fields(game: Game) -> dict[str, tuple[str, Leaf]]:
    """Each under its full name, such as `me.hand`, and under its short one if that is free."""
    leaves = [(part, leaf) for part in _PREFIXES for leaf in game.leaves(part)]
    short = {leaf.name: (part, leaf) for part, leaf in reversed(leaves)}
    return short | {f"{_PREFIXES[part]}.{leaf.name}": (part, leaf) for part, leaf in leaves}


def names_taken(game: Game) -> set[str]:
    """Those of the game's kinds, arguments and fields."""
    moves = list(game.named_moves.values())
    return {*(move.kind.name for move in moves), *move_gauges(moves, {}), *_fields(game)}


def _dimensions(leaf: Leaf) -> list[tuple[Axis, int]]:
    """Each axis with its stride in bits. A set's members, or a list's places, come last."""
    axes, strides = [*leaf.axes], [8 * stride for stride in leaf.strides]
    if isinstance(leaf.field, ListOf):
        axes.append(Axis("place", range(1, leaf.field.longest + 1)))
    elif isinstance(leaf.field, SetOf):
        axes, strides = [*axes, leaf.field.axis], [*strides, 1]
    return list(zip(axes, strides, strict=True))


class Gauges:
    """Finds the gauges of some of a game's moves."""

    def __init__(
        self, rules: Rules, moves: Sequence[NamedMove], functions: Mapping[str, OfFunction]
    ) -> None:
        game = rules.game
        self._game, self._numbers = game, [move.number for move in moves]
        self.of_moves = move_gauges(moves, rules.values)
        self._functions, self._fields = functions, _fields(game)

    def one(self, text: str) -> Gauge:
        """Along an axis that is not indexed, it reads the mover's entry, or the move's."""
        return next(self._found(text, every_entry=False))

    def all(self, text: str) -> list[Gauge]:
        """Along an axis that is not indexed, the mover's entry, or else one gauge for each."""
        return list(self._found(text, every_entry=True))

    def _found(self, text: str, every_entry: bool) -> Iterator[Gauge]:
        spelled = _INDEXED.fullmatch(shielded(text, card_names(self._game.options)))
        known = [*self._functions, *self.of_moves, *self._fields]
        name = match_name(spelled[1].strip() if spelled else text, known, "argument or field")
        indexes = [each.strip() for each in spelled[2].split(",")] if spelled and spelled[2] else []
        if name in self._fields and (indexes or name not in {*self._functions, *self.of_moves}):
            yield from self._entries(name, indexes, every_entry)
        elif indexes:
            raise InputError(f"{name} is one number, so it takes no [index]")
        else:
            yield self._functions.get(name) or self.of_moves[name]

    def _index(self, axis: Axis, text: str) -> tuple[str, int | OfMove] | None:
        """What the text picks on the axis, if anything: a label, or an argument of the move."""
        for place, label in enumerate(axis.labels[: axis.size(max(self._game.players))]):
            if folded(text) == folded(label):
                return label, place
        for name, gauge in self.of_moves.items():
            if folded(text) == folded(name) and gauge.axis == axis:
                return name, gauge
        return None

    def _picks(
        self, name: str, leaf: Leaf, indexes: list[str], every_entry: bool
    ) -> Iterator[list[tuple[str, int | OfMove | None]]]:
        """For each axis, the entries to read, each with its word. None is the mover's."""
        has_mover = False
        for axis, _ in _dimensions(leaf):
            alike = [gauge for gauge in self.of_moves.values() if gauge.axis == axis]
            if indexes and (picked := self._index(axis, indexes[0])):
                del indexes[0]
                yield [picked]
            elif axis == SEAT and not has_mover:
                has_mover = True
                yield [("", None)]
            elif every_entry:
                labels = axis.labels[: axis.size(max(self._game.players))]
                yield [(label, place) for place, label in enumerate(labels)]
            elif alike:
                yield [("", alike[0])]
            elif not indexes:
                raise InputError(
                    f"{name} has an entry for each {axis.name}, and the move has no {axis.name}; "
                    f"pick one, as in {name}[{axis.labels[0]}]"
                )
        if indexes:
            raise InputError(f"{name} has no entry {indexes[0]!r}")

    def _entries(self, name: str, indexes: list[str], every_entry: bool) -> Iterator[OfView]:
        part, leaf = self._fields[name]
        fields: Any = self._game.state_layout.fields
        layout, start = fields[part][:2]
        is_flag = isinstance(leaf.field, YesNo | SetOf)
        labels = leaf.field.axis.labels if isinstance(leaf.field, OneOf | ListOf) else ()
        for picks in product(*self._picks(name, leaf, indexes, every_entry)):
            places = dict.fromkeys(self._numbers, 8 * (start + leaf.offset))
            per_seat = 8 * layout.base.itemsize * (part == "private")
            for (_, pick), (_, stride) in zip(picks, _dimensions(leaf), strict=True):
                if pick is None:
                    per_seat += stride
                    continue
                at = dict.fromkeys(places, pick) if isinstance(pick, int) else pick.values
                places = {move: places[move] + stride * at[move] for move in places.keys() & at}
            words = ", ".join(word for word, _ in picks if word)
            yield OfView(
                name=f"{name}[{words}]" if words else name,
                labels=("no", "yes") if is_flag else labels,
                places=places,
                per_seat=per_seat,
                bits=1 if is_flag else 8 * leaf.dtype.itemsize,
                dtype=np.dtype(bool) if is_flag else leaf.dtype,
                shift=int(leaf.path == ("round",) and part == "table"),
            )
