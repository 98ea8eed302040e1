"""The typed state of a game, and the list of its numbers that generic code reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Generic

import numpy as np
from typing_extensions import TypeVar

from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.fields import Count, Field, Group, OneOf, Row, YesNo, fields_of
from meeplesim._src.sim.parts.records import Array, Layout, field_names


class Table:
    """What everyone can see. A game's own table adds its fields to these."""

    seat = OneOf(SEAT, stored_as=np.int32, is_trusted=True)
    """Whose move it is."""
    round = Count(stored_as=np.int32)
    """The rounds that are finished."""
    turns = Count(stored_as=np.int32)
    over = YesNo()
    cut_short = YesNo()
    """A guard, not a rule, ended a round."""
    if TYPE_CHECKING:
        role: Any
        """In a game with `roles`: each seat's, by its number."""


Public = TypeVar("Public", default=Any)
Private = TypeVar("Private", default=Any)
Hidden = TypeVar("Hidden", default=Any)
Points = TypeVar("Points", default=Any)
Tally = TypeVar("Tally", default=Any)


class State(Generic[Public, Private, Hidden, Points, Tally]):
    """A game's state, as `State[Table, Private, Hidden, Points, Tally]`, each a class of fields.

    Those at the end may be left out, and `None` stands for one that the game does not need.
    """

    table: Public
    """What everyone can see."""
    private: Row[Private]
    """What only one seat knows."""
    hidden: Hidden
    """What nobody knows."""
    points: Row[Points]
    """Each seat's points by their source. They add up to its final score."""
    tally: Row[Tally]
    """Each seat's counters for the game's own metrics."""
    key: int
    """The game derives its shuffles from it."""


class Snapshot(Generic[Public, Private]):
    """A position as an onlooker may see it, as `Snapshot[Table, Private]`."""

    table: Public
    private: Sequence[Private | None]
    """None for each seat whose secrets are kept."""


@dataclass(frozen=True)
class Leaf:
    """One field of numbers, however deep in a record."""

    path: tuple[str, ...]
    field: Field[Any]
    axes: tuple[Axis, ...]
    """Those of the groups around it, then its own. A list's places come after them."""
    offset: int
    """Of its first number, in bytes."""
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: np.dtype[Any]

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def of(self, records: Array, beside: str = "") -> Array:
        """Its numbers in a record or an array of them, or those of another field beside it."""
        for name in (*self.path[:-1], beside or self.path[-1]):
            records = np.asarray(records)[name]
        return records


def _guessed(layout: Layout, seats: int) -> Field[Any]:
    """For a bare record: an array whose first side is as long as the table is taken as by seat."""
    axes = [
        SEAT if (place, size) == (0, seats) else Axis(f"one of {size}", size)
        for place, size in enumerate(layout.shape)
    ]
    kind = YesNo if layout.base.kind == "b" else Count
    return kind(stored_as=layout.base, axes=tuple(axes))


def leaves(
    layout: Layout, fields: Mapping[str, Field[Any]], seats: int, around: Leaf | None = None
) -> Iterator[Leaf]:
    """Every field of numbers in a record. What `fields` does not declare is guessed."""
    around = around or Leaf((), Field(), (), 0, (), (), layout)
    places: Any = layout.fields
    for name in field_names(layout):
        kind, offset = layout[name], places[name][1]
        field = fields.get(name) or _guessed(kind, seats)
        if around.field.bookkeeping:
            field = replace(field, bookkeeping=True)
        if around.field.is_trusted:
            field = replace(field, is_trusted=True)
        leaf = Leaf(
            (*around.path, name),
            field,
            around.axes + field.axes,
            around.offset + offset,
            around.shape + kind.shape,
            around.strides + np.empty(kind.shape, kind.base).strides,
            kind.base,
        )
        if kind.base.names is None:
            yield leaf
        else:
            inner = fields_of(field.declared) if isinstance(field, Group) else {}
            yield from leaves(kind.base, inner, seats, leaf)
