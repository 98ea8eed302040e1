"""Teaches numba the joined state and view, and the records whose piles a strategy reads."""

import hashlib
import inspect
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel.models import RecordModel
from numba.core.typing import templates
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    register_model,
)
from numba.np.arrayobj import record_getattr
from numba.np.numpy_support import as_dtype

from meeplesim._src.sim.compiler.intrinsics import BYTES, WORD
from meeplesim._src.sim.compiler.ordinary.kinds import if_mentioned
from meeplesim._src.sim.compiler.ordinary.tables import Operation, refusal
from meeplesim._src.sim.kit.agenda import MOST_NUMBERS, Agenda
from meeplesim._src.sim.kit.compiled_handles import (
    Method,
    as_whole,
    call_twin,
    handle_type,
    lay_out_as_struct,
    plan_method,
)
from meeplesim._src.sim.kit.components import Kit
from meeplesim._src.sim.kit.locating import Located, cards_in, locate, locate_piles
from meeplesim._src.sim.kit.schema import SCHEMAS, Place, Schema

_RECORDS = ("table", "me", "rules")


@cache
def _layout_of(kind: Any) -> np.dtype[Any]:
    """The numpy type of a record, or of one of its fields."""
    if isinstance(kind, types.NestedArray):
        return np.dtype((_layout_of(kind.dtype), kind.shape))
    if not isinstance(kind, types.Record):
        return np.dtype(as_dtype(kind))
    names = list(kind.fields)
    formats = [_layout_of(each.type) for each in kind.fields.values()]
    offsets = [each.offset for each in kind.fields.values()]
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": kind.size})


def _handle(builder: Any, located: Located, name: str, home: Any, table: Any) -> Any:
    """The directory is a constant, which all the functions that are linked together share."""
    numbers = located.directory.numbers
    symbol = f"kit.{hashlib.sha256(repr(numbers).encode()).hexdigest()[:16]}"
    if symbol not in builder.module.globals:
        kind = ir.ArrayType(ir.IntType(8), 4 * len(numbers))
        constant = ir.GlobalVariable(builder.module, kind, symbol)
        constant.initializer = kind(bytearray(np.array(numbers, np.int32).tobytes()))
        constant.global_constant = True
        constant.linkage = "linkonce_odr"
        constant.align = 4
    offset = WORD(4 * located.handles[name][1].place)
    entry = builder.gep(builder.module.globals[symbol], [WORD(0), offset])
    addresses = [builder.bitcast(each, BYTES) for each in (home, table, entry)]
    return cgutils.make_anonymous_struct(builder, addresses)


class JoinedType(types.Type):
    refuses_fractions = True

    def __init__(self, records: tuple[Any, ...], digest: str) -> None:
        self.records = dict(zip(_RECORDS, records, strict=True))
        self.digest = digest
        labels = [each.labels for readings in self.schema.readings.values() for each in readings]
        labels += [stock.labels for stock in self.schema.stocks]
        self.mentioned = tuple(sorted(set(filter(None, map(if_mentioned, labels)))))
        """The sets of labels of which users' code mentions any."""
        super().__init__(f"{'state' if self.schema.is_live else 'view'}_{digest}")

    @property
    def key(self) -> Any:
        return self.digest, self.mentioned, *self.records.values()

    @property
    def members(self) -> list[tuple[str, Any]]:
        return list(self.records.items())

    @property
    def schema(self) -> Schema:
        return SCHEMAS[self.digest]

    @property
    def located(self) -> Located:
        return locate(self.schema, *map(_layout_of, self.records.values()))

    def method(self, name: str) -> Any:
        return vars(Kit).get(name)

    def place_of(self, name: str) -> Place | None:
        return self.schema.place_of(name, self.records["rules"].fields)

    def _field(self, place: Place) -> Any:
        if place.record == "private":
            kind = self.records["me"].typeof("private").dtype.typeof(place.name)
            return types.Array(types.int32, 1 + getattr(kind, "ndim", 0), "A")
        kind = self.records[place.record].typeof(place.name)
        if not isinstance(kind, types.NestedArray):
            return kind
        is_fixed = place.record == "rules" or not self.schema.is_live
        return types.Array(kind.dtype, kind.ndim, "C", readonly=is_fixed)

    def attribute(self, name: str) -> Any:
        if name in self.located.handles:
            labels = self.located.labels.get(name, ())
            entry = self.located.handles[name][1]
            return handle_type(entry.kind, labels if labels in self.mentioned else ())
        if place := self.place_of(name):
            return self._field(place)
        if name in _DEFERRING and self.schema.is_live:
            return Method(self, name, _plan_deferring)
        if inspect.isfunction(self.method(name)) and name not in _DEFERRING:
            return Method(self, name, plan_method)
        raise self.refusal(name, to_write=False)

    def refusal(self, name: str, *, to_write: bool) -> Exception:
        names = (*self.schema.fields, *self.records["rules"].fields, *self.located.handles)
        known = [each for each in names if not each.startswith("_")]
        return refusal(self.schema.why_not(name, known, to_write=to_write))


lay_out_as_struct(JoinedType, lambda joined: joined.members)


@templates.infer_getattr
class _JoinedAttributes(templates.AttributeTemplate):
    key = JoinedType

    def generic_resolve(self, joined: JoinedType, name: str) -> Any:
        return joined.attribute(name)


def _array(context: Any, builder: Any, joined: JoinedType, value: Any, name: str) -> Any:
    """An array field. A secret has its row for each seat in that seat's private record."""
    place: Any = joined.place_of(name)
    home = "me" if place.record == "private" else place.record
    blank = np.zeros((), _layout_of(joined.records[home]))
    numbers = (blank["private"] if place.record == "private" else blank)[place.name]
    shape = list(map(WORD, numbers.shape))
    if place.is_by_seat:
        shape[0] = read_attribute(context, builder, joined, value, "players")
    record = builder.bitcast(builder.extract_value(value, _RECORDS.index(home)), BYTES)
    data = builder.gep(record, [WORD(numbers.ctypes.data - blank.ctypes.data)])
    array = context.make_array(joined.attribute(name))(context, builder)
    context.populate_array(
        array,
        data=builder.bitcast(data, array.data.type),
        shape=shape,
        strides=list(map(WORD, numbers.strides)),
        itemsize=numbers.itemsize,
        meminfo=None,
    )
    return array._getvalue()


def read_attribute(context: Any, builder: Any, joined: JoinedType, value: Any, name: str) -> Any:
    def record(which: str) -> Any:
        return builder.extract_value(value, _RECORDS.index(which))

    if name in joined.located.handles:
        home = joined.located.handles[name][0]
        return _handle(builder, joined.located, name, record(home), record("table"))
    if (place := joined.place_of(name)) is None:
        return value  # of a method
    if isinstance(joined.attribute(name), types.Array):
        return _array(context, builder, joined, value, name)
    kind = joined.records[place.record]
    return context.get_getattr(kind, name)(context, builder, kind, record(place.record), place.name)


lower_getattr_generic(JoinedType)(read_attribute)


@lower_setattr_generic(JoinedType)
def _write(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    joined, given = signature.args
    if not joined.schema.may_write(name):
        raise joined.refusal(name, to_write=True)
    table = builder.extract_value(values[0], 0)
    for field, fixed in joined.schema.writes_of(name):
        kind, value = (given, values[1]) if fixed is None else (types.int64, WORD(fixed))
        store = context.get_setattr(field, types.void(joined.records["table"], kind))
        store(builder, (table, value))


# The methods that take functions or words


_DEFERRING = ("ask", "then", "say")
Number = tuple[int | None, int]
"""The place of a given argument, or else None and a constant."""


def _name_of(kind: Any) -> str:
    kind = getattr(kind, "dispatcher_type", kind)  # of a function that names itself
    return str(kind.dispatcher.py_func.__name__) if isinstance(kind, types.Dispatcher) else ""


def _question(schema: Schema, given: Sequence[Any], names: Sequence[str]) -> list[Number]:
    unnamed = len(given) - len(names)
    places = {name: place for place, name in enumerate(names, unnamed)}
    for name in places.keys() - {"times", "up_to", "about"}:
        raise TypeError(f"state.ask takes times=, up_to= and about=, but not {name}=")
    moves = schema.question(list(map(_name_of, given[2:unnamed])), names)
    count = places.get("times", places.get("up_to")), 1
    return [(None, moves), (1, 0), count, (None, "up_to" in places), (places.get("about"), 0)]


def _call(schema: Schema, given: Sequence[Any], names: Sequence[str]) -> list[Number]:
    if names or len(given) < 2:
        raise TypeError("state.then takes a function and its numbers, without their names")
    function = schema.call(_name_of(given[1]), len(given) - 2)
    places = range(2, 2 + MOST_NUMBERS)
    return [(None, function), *((place if place < len(given) else None, 0) for place in places)]


@cache
def _plan_deferring(
    typing: Any, name: str, given: tuple[Any, ...], names: tuple[str, ...]
) -> Operation:
    if name == "say":
        return Operation(types.none, lambda context, builder, values: context.get_dummy_value())
    joined = given[0]
    try:
        numbers = (_question if name == "ask" else _call)(joined.schema, given, names)
    except TypeError as error:
        raise refusal(str(error)) from None
    for place, _ in numbers:
        if place is not None:
            as_whole(f"each number for state.{name}", given[place])

    def generate(context: Any, builder: Any, values: Sequence[Any]) -> Any:
        arguments = [read_attribute(context, builder, joined, values[0], "_agenda")]
        for place, constant in numbers:
            if place is None:
                arguments.append(WORD(int(constant)))
            else:
                arguments.append(context.cast(builder, values[place], given[place], types.int64))
        kinds = [handle_type("Agenda"), *[types.int64] * len(numbers)]
        method = Agenda.add_question if name == "ask" else Agenda.add_call
        return call_twin(context, builder, method, kinds, arguments)

    return Operation(types.none, generate)


# A card table in the rules, whose length and items are those of its cards


def _card_count(kind: Any) -> int:
    counts = kind.fields.get("count") if isinstance(kind, types.Record) else None
    return counts.type.shape[0] if counts and isinstance(counts.type, types.NestedArray) else 0


@templates.infer_global(len)
class _LengthOfTable(templates.AbstractTemplate):
    def generic(self, given: Any, keywords: Any) -> Any:
        return types.int64(*given) if _card_count(given[0]) else None


@lower_builtin(len, types.Record)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return WORD(_card_count(signature.args[0]))


@templates.infer
class _LoopOverTable(templates.AbstractTemplate):
    key = "getiter"

    def generic(self, given: Any, keywords: Any) -> Any:
        return types.range_iter64_type(*given) if _card_count(given[0]) else None


@lower_builtin("getiter", types.Record)
def _begin_loop(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    numbers = types.range_state64_type
    cards = cgutils.make_anonymous_struct(
        builder, [WORD(0), WORD(_card_count(signature.args[0])), WORD(1)]
    )
    return context.get_function("getiter", signature.return_type(numbers))(builder, [cards])


# The records that a strategy gets


class RecordWithPiles(types.Record):
    """A record whose counts of cards are read as piles."""

    def __init__(self, fields: Any, size: int, aligned: bool, layout: np.dtype[Any]) -> None:
        super().__init__(fields, size, aligned)
        self.cards = cards_in(layout)
        self.mentioned = tuple(name for name, labels in self.cards if if_mentioned(labels))

    @property
    def key(self) -> Any:
        return self.name, self.cards, self.mentioned

    @property
    def located(self) -> Located:
        return locate_piles(_layout_of(self), self.cards)

    def typeof(self, name: str) -> Any:
        labels = dict(self.cards).get(name)
        if labels is None:
            return super().typeof(name)
        entry = self.located.handles[name][1]
        return handle_type(entry.kind, labels if name in self.mentioned else ())


register_model(RecordWithPiles)(RecordModel)
record_type = RecordWithPiles


@lower_getattr_generic(RecordWithPiles)
def _read(context: Any, builder: Any, record: RecordWithPiles, value: Any, name: str) -> Any:
    if name in dict(record.cards):
        return _handle(builder, record.located, name, value, value)
    return record_getattr(context, builder, record, value, name)
