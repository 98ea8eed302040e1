"""Joins the table, the rules and `me` into the one object that a kit's functions get.

`me` is a seat's private record in a view, and else the whole state. A `Schema` says what the object
offers. Code names a schema by its digest, which is a constant to the compiler.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from meeplesim._src.sim.kit.agenda import MOST_NUMBERS
from meeplesim._src.sim.kit.components import Kit
from meeplesim._src.sim.kit.directory import kit_primitive, whole
from meeplesim._src.sim.kit.handles import PlacedCard, as_card
from meeplesim._src.sim.kit.locating import locate, locate_recorded
from meeplesim._src.sim.kit.schema import SCHEMAS, Schema
from meeplesim._src.sim.kit.stocks import SAID, report
from meeplesim._src.sim.parts.plain import Label, PlainRecord, plain
from meeplesim._src.sim.parts.records import Array, Record, bytes_of, field_names

_UNSET: Any = object()


def _refuse_secret_cards(numbers: Sequence[Any]) -> None:
    for card in numbers:
        if isinstance(card, PlacedCard) and card.is_secret():
            raise ValueError(
                "state.ask or state.then is given a card that not everyone has seen, and everyone "
                "sees their numbers; leave the card in a pile, and look at it there afterwards"
            )


class _CardTable(PlainRecord):
    """The cells of a card table. Its length and its items are those of the cards."""

    __slots__ = ()

    def __len__(self) -> int:
        return len(self.count)

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))


class Joined:
    """The state or a view, as plain Python has it."""

    _schema: Schema
    _records: dict[str, Record]

    def __init__(self, schema: Schema, **records: Record) -> None:
        layouts = [each._raw.dtype for each in records.values()]
        vars(self).update(_schema=schema, _records=records, _located=locate(schema, *layouts))

    def _field(self, name: str) -> Any:
        place = self._schema.place_of(name, field_names(self._records["rules"]._raw.dtype))
        if place is None:
            return _UNSET
        if place.record == "private":
            value = plain(self._records["me"]._raw["private"][place.name])
        else:
            value = getattr(self._records[place.record], place.name)
        if place.record == "rules" and isinstance(value, PlainRecord):
            return _CardTable(value._raw)
        return value[: self.players] if place.is_by_seat else value

    def __getattr__(self, name: str) -> Any:
        if name in self._located.handles:
            home, entry = self._located.handles[name]
            handle = self._located.handle(entry, self._records[home], self._records["table"])
            vars(self)[name] = handle
            return handle
        if (value := self._field(name)) is not _UNSET:
            return value
        if name in ("ask", "then", "say") and self._schema.is_live:
            return getattr(self, f"_{name}")
        if inspect.isfunction(method := vars(Kit).get(name)):
            return partial(method, self)
        raise AttributeError(self._schema.why_not(name, self._names(), to_write=False))

    def __setattr__(self, name: str, value: Any) -> None:
        if not self._schema.may_write(name):
            raise AttributeError(self._schema.why_not(name, self._names(), to_write=True))
        table = self._records["table"]
        for field, fixed in self._schema.writes_of(name):
            setattr(table, field, value if fixed is None else fixed)

    def _ask(
        self, seat: int, *moves: Any, times: int = _UNSET, up_to: int = _UNSET, about: int = 0
    ) -> None:
        given = [name for name, n in (("times", times), ("up_to", up_to)) if n is not _UNSET]
        names = [getattr(move, "__name__", None) or getattr(move, "name", "") for move in moves]
        asked = self._schema.question(names, given)
        count = next((each for each in (times, up_to) if each is not _UNSET), 1)
        _refuse_secret_cards([about])
        numbers = whole(seat), whole(count), up_to is not _UNSET, whole(about)
        self._agenda.add_question(asked, *numbers)

    def _then(self, function: Callable[..., None], *numbers: int) -> None:
        call = self._schema.call(getattr(function, "__name__", ""), len(numbers))
        _refuse_secret_cards(numbers)
        self._agenda.add_call(call, *map(whole, numbers), *[0] * (MOST_NUMBERS - len(numbers)))

    def _say(self, words: str, to: int | None = None) -> None:
        report((SAID, str(words), to))

    def _names(self) -> list[str]:
        of_rules = field_names(self._records["rules"]._raw.dtype)
        names = (*self._schema.fields, *of_rules, *self._located.handles)
        return [name for name in names if not name.startswith("_")]

    def __dir__(self) -> list[str]:
        return self._names()

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {getattr(self, name)!r}" for name in self._names())


@kit_primitive
def join(table: Record, me: Record, rules: Record, digest: str) -> Any:
    return Joined(SCHEMAS[digest], table=table, me=me, rules=rules)


@kit_primitive
def attribute(joined: Any, name: str) -> Any:
    """`getattr`, for a name that is a constant."""
    return getattr(joined, name)


@kit_primitive
def arguments_of(joined: Any, key: str, numbers: tuple[int, ...]) -> tuple[Any, ...]:
    """A function's arguments, out of the numbers that hold them. The schema has the key."""
    arguments = []
    for reading in joined._schema.readings[key]:
        value = whole(numbers[reading.number])
        if reading.size:
            value = value // reading.step % reading.size
        if reading.hand and joined._schema.is_live:
            arguments.append(as_card(getattr(joined, reading.hand)[joined.seat], value))
        else:
            arguments.append(Label(value, reading.labels) if reading.labels else value)
    return tuple(arguments)


@kit_primitive
def call_nth(functions: list[Callable[..., Any]], place: int, arguments: tuple[Any, ...]) -> Any:
    """Call one of a constant list of functions. The place is not checked."""
    return functions[place](*arguments)


@kit_primitive
def call_each(functions: list[Callable[..., Any]], places: int, arguments: tuple[Any, ...]) -> None:
    """Call those of a constant list of functions whose places are in a bit set, or all for -1."""
    for place, function in enumerate(functions):
        if places >> min(place, 63) & 1:
            function(*arguments)


@kit_primitive
def numbers_in(record: Record) -> Array:
    """A record's memory, as numbers of 32 bits."""
    return plain(bytes_of(record).view(np.int32))


@kit_primitive
def blank_like(record: Record) -> Record:
    """A record of zeros, which lives until the calling function returns."""
    return plain(np.zeros(1, record._raw.dtype)[0])


def read(record: np.void, name: str) -> Any:
    """A pile of a table or a private record, as a strategy gets it in plain Python."""
    located = locate_recorded(record.dtype)
    return located.handle(located.handles[name][1], record, record)
