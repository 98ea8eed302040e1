"""The compiled forms of the kit's primitives, which say what each one does."""

from functools import cache
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.errors import RequireLiteralValue
from numba.extending import intrinsic

from meeplesim._src.sim.compiler.intrinsics import BYTES, WORD, as_numbers
from meeplesim._src.sim.compiler.lowering import array_over
from meeplesim._src.sim.compiler.ordinary.kinds import Labelled, linking
from meeplesim._src.sim.kit import agenda, piles, sampling
from meeplesim._src.sim.kit.compiled_handles import (
    ENTRY,
    HOME,
    WHOLE_TYPES,
    HandleType,
    handle_type,
)
from meeplesim._src.sim.kit.compiled_state import JoinedType, read_attribute
from meeplesim._src.sim.kit.directory import SHARED_ARGUMENTS

numbers_in = as_numbers


def _text(kind: Any) -> str:
    if not isinstance(kind, types.StringLiteral):
        raise RequireLiteralValue("the text must be a constant")
    return str(kind.literal_value)


def _last_argument(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return values[-1]


def _nothing(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.get_dummy_value()


@intrinsic
def whole(typing: Any, number: Any) -> Any:
    return (types.int64(types.int64), _last_argument) if isinstance(number, WHOLE_TYPES) else None


@intrinsic
def as_card(typing: Any, pile: Any, card: Any) -> Any:
    return types.int64(pile, types.int64), _last_argument


card_number = as_card


@intrinsic
def follow(typing: Any, card: Any, to: Any) -> Any:
    return types.void(card, to), _nothing


@intrinsic
def report(typing: Any, event: Any) -> Any:
    return types.void(event), _nothing


@intrinsic
def card_or_hand(typing: Any, hand: Any, card: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.pack_array(builder, values[1:])

    return types.UniTuple(types.int64, 2)(hand, types.int64, types.int64), generate


@intrinsic
def first_of(typing: Any, numbers: Any, length: Any) -> Any:
    kind = types.Array(numbers.dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data, length = values
        return array_over(context, builder, kind, data, [length])

    return kind(numbers, types.int64), generate


@intrinsic
def blank_like(typing: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        memory = cgutils.alloca_once(builder, WORD, size=-(-record.size // 8))
        cgutils.memset(builder, builder.bitcast(memory, BYTES), WORD(record.size), 0)
        return builder.bitcast(memory, values[0].type)

    return record(record), generate


@intrinsic(prefer_literal=True)
def join(typing: Any, table: Any, me: Any, rules: Any, digest: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, values[:3])

    return JoinedType((table, me, rules), _text(digest))(table, me, rules, digest), generate


@intrinsic(prefer_literal=True)
def attribute(typing: Any, joined: Any, name: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return read_attribute(context, builder, joined, values[0], _text(name))

    return joined.attribute(_text(name))(joined, name), generate


@intrinsic(prefer_literal=True)
def arguments_of(typing: Any, joined: Any, key: Any, numbers: Any) -> Any:
    readings = joined.schema.readings[_text(key)]
    kinds = [Labelled(r.labels) if r.labels in joined.mentioned else types.int64 for r in readings]
    result = types.Tuple(kinds)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = []
        for reading in readings:
            value = builder.extract_value(values[2], reading.number)
            if reading.size:
                value = builder.udiv(value, WORD(reading.step))
            if reading.size and not reading.is_first:
                value = builder.urem(value, WORD(reading.size))
            arguments.append(value)
        return context.make_tuple(builder, result, arguments)

    return result(joined, key, types.UniTuple(types.int64, len(numbers))), generate


@intrinsic(prefer_literal=True)
def unpacked(typing: Any, numbers: Any, names: Any) -> Any:
    kinds = [types.int64 if name == "int" else handle_type(name) for name in _text(names).split()]
    result = types.Tuple(kinds)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        state, *given = cgutils.unpack_tuple(builder, values[0])
        arguments = []
        for kind, number in zip(kinds, given, strict=False):
            if isinstance(kind, HandleType):
                addresses = [builder.inttoptr(each, BYTES) for each in (state, state, number)]
                number = cgutils.make_anonymous_struct(builder, addresses)
            arguments.append(number)
        return context.make_tuple(builder, result, arguments)

    return result(numbers, names), generate


def _calls(typing: Any, functions: Any, arguments: Any) -> tuple[Any, list[Any]]:
    """What a constant list of functions returns, and how to generate the call of each."""
    kinds = tuple(types.unliteral(each) for each in arguments)
    twins = [types.Dispatcher(linking.twin(each)) for each in functions.things[0]]
    signatures = [twin.get_call_type(typing, kinds, {}) for twin in twins]
    return types.unliteral(signatures[0].return_type), list(zip(twins, signatures, strict=True))


def _call(context: Any, builder: Any, call: Any, arguments: Any, values: Any) -> Any:
    twin, signature = call
    given = zip(cgutils.unpack_tuple(builder, values), arguments, signature.args, strict=True)
    return context.get_function(twin, signature)(
        builder, [context.cast(builder, *e) for e in given]
    )


@intrinsic
def call_nth(typing: Any, functions: Any, place: Any, arguments: Any) -> Any:
    kind, calls = _calls(typing, functions, arguments)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = cgutils.alloca_once(builder, context.get_value_type(kind))
        blocks = [builder.append_basic_block("callee") for _ in calls]
        end = builder.append_basic_block("called")
        switch = builder.switch(values[1], blocks[-1])
        for number, (call, block) in enumerate(zip(calls, blocks, strict=True)):
            switch.add_case(WORD(number), block)
            builder.position_at_end(block)
            found = _call(context, builder, call, arguments, values[2])
            builder.store(context.cast(builder, found, call[1].return_type, kind), result)
            builder.branch(end)
        builder.position_at_end(end)
        return builder.load(result)

    return kind(functions, types.int64, arguments), generate


@intrinsic
def call_each(typing: Any, functions: Any, places: Any, arguments: Any) -> Any:
    _, calls = _calls(typing, functions, arguments)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for place, call in enumerate(calls):
            bit = builder.lshr(values[1], WORD(min(place, 63)))
            with builder.if_then(builder.trunc(bit, cgutils.bool_t)):
                _call(context, builder, call, arguments, values[2])
        return context.get_dummy_value()

    return types.void(functions, types.int64, arguments), generate


@cache
def _shared(function: Any) -> Any:
    words = (types.int64,) * SHARED_ARGUMENTS

    def typer(typing: Any, *kinds: Any) -> Any:
        symbol = function.provide()

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = cgutils.unpack_tuple(builder, values[0])
            numbers = [builder.ptrtoint(builder.extract_value(given[0], HOME), WORD)]
            for kind, value in zip(kinds, given, strict=True):
                if isinstance(kind, HandleType):
                    numbers.append(builder.ptrtoint(builder.extract_value(value, ENTRY), WORD))
                else:
                    numbers.append(context.cast(builder, value, kind, types.int64))
            numbers += [WORD(0)] * (SHARED_ARGUMENTS - len(numbers))
            convention = context.call_conv
            declared = convention.get_function_type(types.int64, words)
            callee = cgutils.get_or_insert_function(builder.module, declared, symbol)
            status, result = convention.call_function(builder, callee, types.int64, words, numbers)
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return result

        return types.int64(types.StarArgTuple(kinds)), generate

    return intrinsic(typer)


def __getattr__(name: str) -> Any:
    """The functions that are marked `compiled_once`."""
    for module in (agenda, piles, sampling):
        found = getattr(module, name, None)
        if hasattr(found, "provide"):
            return _shared(found)
    raise AttributeError(name)
