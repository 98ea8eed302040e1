"""Typed fields: each says what its numbers mean, and lays them out in a record.

A class of fields is never instantiated. Compiled code gets the record, and type checkers see the
class.
"""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, overload

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.parts.axes import Axis
from meeplesim._src.sim.parts.bits import WORD_BITS
from meeplesim._src.sim.parts.records import Layout, record

Value = TypeVar("Value")


class Row(Protocol[Value]):
    """An array along one axis, as type checkers see it."""

    @overload
    def __getitem__(self, index: int, /) -> Value: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Row[Value]": ...
    @overload
    def __setitem__(self, index: int, value: Value, /) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Value | Iterable[Value], /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Value]: ...
    def __array__(self) -> np.ndarray[Any, Any]: ...
    def sum(self) -> int: ...
    def min(self) -> Value: ...
    def max(self) -> Value: ...
    def argmin(self) -> int: ...
    def argmax(self) -> int: ...


class Grid(Protocol[Value]):
    """An array along two axes, as type checkers see it."""

    @overload
    def __getitem__(self, index: tuple[int, int], /) -> Value: ...
    @overload
    def __getitem__(self, index: int | tuple[int, slice] | tuple[slice, int], /) -> Row[Value]: ...
    def __setitem__(self, index: tuple[int, int], value: Value, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Row[Value]]: ...
    def sum(self) -> int: ...


@dataclass(frozen=True)
class Field(Generic[Value]):
    """What all kinds of field share."""

    _: KW_ONLY
    stored_as: Any = np.int64
    """A narrower numpy type makes a state smaller, and quicker to copy."""
    bookkeeping: bool = False
    """It tells a player nothing that other fields do not, so learners and pictures skip it."""
    is_trusted: bool = False
    """Only meeplesim's own code writes it, so its range is not tested after each move."""
    axes: tuple[Axis, ...] = ()

    @overload
    def per(self, axis: Axis, /) -> "Field[Row[Value]]": ...
    @overload
    def per(self, first: Axis, second: Axis, /) -> "Field[Grid[Value]]": ...
    @overload
    def per(self, first: Axis, second: Axis, third: Axis, /, *more: Axis) -> "Field[Any]": ...
    def per(self, *axes: Axis) -> "Field[Any]":
        """An array of this field, with an entry for each thing on the axes."""
        for axis in axes:
            if not isinstance(axis, Axis):
                raise InputError(f'per takes axes, such as SEAT or Axis("row", 4), not {axis!r}')
        return replace(self, axes=(*axes, *self.axes))

    def element(self, seats: int) -> Any:
        """The type of one entry."""
        return self.stored_as

    def shape(self, seats: int) -> tuple[int, ...]:
        return tuple(axis.size(seats) for axis in self.axes)

    if TYPE_CHECKING:

        def __get__(self, record: object, owner: object = None) -> Value: ...
        def __set__(self, record: object, value: Value) -> None: ...


@dataclass(frozen=True)
class Count(Field[int]):
    """A whole number. It is an error if a move leaves it below `low` or above `high`."""

    low: int | None = None
    high: int | None = None


@dataclass(frozen=True)
class Known(Count):
    """A count of what a seat has learnt about things that it does not hold."""


@dataclass(frozen=True)
class Real(Field[float]):
    """Any number, such as an estimate in a strategy's memory."""

    _: KW_ONLY
    stored_as: Any = np.float64


@dataclass(frozen=True)
class YesNo(Field[bool]):
    """True or false."""

    _: KW_ONLY
    stored_as: Any = np.bool_

    def element(self, seats: int) -> Any:
        # numba cannot lay out an array of booleans inside a record.
        return np.int8 if self.axes and self.stored_as is np.bool_ else self.stored_as


@dataclass(frozen=True)
class OneOf(Field[int]):
    """One thing on an axis, such as a phase, a colour or a seat; or -1 for none."""

    axis: Axis


@dataclass(frozen=True)
class SetOf(Field[int]):
    """Some of the things on an axis, as a bit set."""

    axis: Axis

    def __post_init__(self) -> None:
        room = min(8 * np.dtype(self.stored_as).itemsize, WORD_BITS) - 1
        if len(self.axis.labels) > room:
            raise InputError(
                f"a set holds {room} things, but there are {len(self.axis.labels)} of "
                f"{self.axis.name}; use YesNo().per(...)"
            )


@dataclass(frozen=True)
class ListOf(Field[Row[int]]):
    """Things on an axis in order, such as a discard pile from the bottom up.

    It has room for `longest`. `length` names the field beside it that says how many are in use.
    """

    axis: Axis
    longest: int
    length: str = ""

    def shape(self, seats: int) -> tuple[int, ...]:
        return (*super().shape(seats), self.longest)

    if TYPE_CHECKING:

        @overload  # type: ignore[override]
        def per(self, axis: Axis, /) -> Field[Grid[int]]: ...
        @overload
        def per(self, first: Axis, second: Axis, /, *more: Axis) -> Field[Any]: ...
        def per(self, *axes: Axis) -> Field[Any]: ...


@dataclass(frozen=True)
class Group(Field[Value]):
    """A class of fields inside another."""

    declared: type[Value]

    def element(self, seats: int) -> Layout:
        return lay_out(fields_of(self.declared), seats)


def attributes_of(declared: type, kind: type) -> dict[str, Any]:
    """A class's attributes of one kind, in the order declared, those of its bases first."""
    found = {name: each for base in declared.__mro__[::-1] for name, each in vars(base).items()}
    return {name: each for name, each in found.items() if isinstance(each, kind)}


def fields_of(declared: type) -> dict[str, Field[Any]]:
    if not isinstance(declared, type):
        raise InputError(f"fields are declared in a class, not in {declared!r}")
    for name, value in vars(declared).items():
        is_kind = isinstance(value, type) and issubclass(value, Field)
        if not name.startswith("_") and (is_kind or isinstance(value, int | float | list | tuple)):
            raise InputError(f"{declared.__name__}.{name} must be a field, as in {name} = Count()")
    fields = attributes_of(declared, Field)
    for name in inspect.get_annotations(declared).keys() - fields.keys():
        raise InputError(f"{declared.__name__}.{name} must be a field, as in {name} = Count()")
    for name, field in fields.items():
        if isinstance(field, ListOf) and field.length and field.length not in fields:
            raise InputError(f"{declared.__name__}.{name}: there is no field {field.length!r}")
    return fields


def lay_out(fields: Mapping[str, Field[Any]], seats: int) -> Layout:
    return record(**{name: (f.element(seats), *f.shape(seats)) for name, f in fields.items()})
