"""Gauges: numbers that describe a move at a decision, found by name.

A gauge is one of the move's arguments or their parts, a field of the view, a count of cards, one of
the game's own terms, or a user's function. Rules such as `claim(cards_played<3)` compare them.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from types import FunctionType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.strategy import Entrant, strategy
from meeplesim._src.sim.parts.axes import Axis
from meeplesim._src.sim.parts.move_kinds import NamedMove
from meeplesim._src.sim.parts.moves import View
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.parts.state import Leaf

MoveFunction: TypeAlias = Callable[[View, int], Any]

ANY = "any"
"""Stands for every kind of move."""
HELD = "held"
OWNED = "owned"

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


class Cell(NamedTuple):
    """Where one number lies in a view."""

    is_private: bool
    """Whether it is in `view.me`. Otherwise it is in `view.table`."""
    first_bit: int
    """Counted from the start of that record, when the first seat is to move."""
    bits_per_seat: int
    bits: int
    mask: int
    """-1 keeps the number's sign."""


@dataclass(frozen=True)
class OfView:
    """One entry of a field, or the sum of several."""

    name: str
    labels: tuple[str, ...]
    """Empty for a plain number."""
    cells: Mapping[int, tuple[Cell, ...]]
    """What to add up, for each move that it can be read for."""
    bits: int
    dtype: np.dtype[Any]
    shift: int = 0
    """Added to the stored value to give the one that users see. They count rounds from 1."""


@dataclass(frozen=True)
class OfFunction:
    """A function of the view and the move: a user's, or one of the game's terms."""

    name: str
    entrant: Entrant = field(compare=False)
    """Answers for the move that its stream's position is set to, with twice the value."""
    labels: tuple[str, ...] = ()
    shift: int = 0
    moves: frozenset[int] | None = None
    """The moves that it can be asked about. None stands for all."""
    words: str = ""
    """The first line of its docstring."""
    is_flag: bool = False
    """Whether it is annotated to return true or false."""


Gauge: TypeAlias = OfMove | OfView | OfFunction


def is_move_function(value: Any) -> bool:
    function = getattr(value, "py_func", value) if callable(value) else None
    code = function.__code__ if isinstance(function, FunctionType) else None
    return code is not None and code.co_varnames[: code.co_argcount] == ("view", "move")


def of_function(name: str, function: MoveFunction, plain: bool) -> OfFunction:
    """Seated as a strategy, it is checked, cached, kept apart and sent to workers like one."""

    def answer(view: View) -> int:
        # Plain Python that fails answers -1. Doubling tells that from a function that returns -1.
        doubled: int = 2 * function(view, view.rng.position)
        return doubled

    answer.__module__ = function.__module__
    declared = strategy(name=f"function {name}")(answer)
    entrant = Entrant(declared, plain=plain and not declared.built_in)
    words = (inspect.getdoc(function) or "").partition("\n")[0]
    is_flag = function.__annotations__.get("return") in (bool, "bool")
    return OfFunction(name, entrant, words=words, is_flag=is_flag)


@lru_cache(32)
def terms_of(game: Game, plain: bool = False) -> dict[str, OfFunction]:
    """The functions that the game itself offers to rules, by name."""
    terms = {}
    for kinds, functions in game.terms.items():
        names = kinds.split("|")
        named = game.named_moves.values()
        moves = frozenset(move.number for move in named if kinds == ANY or move.kind.name in names)
        for function in functions:
            term = of_function(function.__name__, function, plain)
            terms[term.name] = replace(term, moves=moves)
    return terms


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


@lru_cache(32)
def fields_of_view(game: Game) -> dict[str, tuple[str, Leaf]]:
    """Each under its full name, such as `me.hand`, and under its short one if that is free."""
    leaves = [(part, leaf) for part in _PREFIXES for leaf in game.leaves(part)]
    short = {leaf.name: (part, leaf) for part, leaf in reversed(leaves)}
    return short | {f"{_PREFIXES[part]}.{leaf.name}": (part, leaf) for part, leaf in leaves}


def names_taken(game: Game) -> set[str]:
    """Those of the game's kinds, arguments and fields."""
    moves = list(game.named_moves.values())
    return {*(move.kind.name for move in moves), *move_gauges(moves, {}), *fields_of_view(game)}


def readable_moves(gauge: Gauge) -> frozenset[int] | None:
    """The moves that a gauge has a value for, or None for all."""
    if isinstance(gauge, OfFunction):
        return gauge.moves
    return frozenset(gauge.values if isinstance(gauge, OfMove) else gauge.cells)
