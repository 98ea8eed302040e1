"""The compiled forms of the primitives with which the kit reaches its memory."""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
)

from meeplesim._src.sim.compiler.intrinsics import WORD
from meeplesim._src.sim.compiler.intrinsics import _of_words as of_words
from meeplesim._src.sim.kit import piles, sampling
from meeplesim._src.sim.kit.memory import AT_ONCE, HEADER, ROW

WHOLE_TYPES = (types.Integer, types.Boolean, types.IntEnumMember)


@intrinsic
def numbers_at(typing: Any, address: Any, kind: Any) -> Any:
    pointer = types.CPointer(kind.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(pointer))

    return pointer(types.int64, kind), generate


@intrinsic
def whole(typing: Any, number: Any) -> Any:
    if not isinstance(number, WHOLE_TYPES):
        return None
    return types.int64(types.int64), lambda context, builder, signature, arguments: arguments[0]


@intrinsic
def matches(typing: Any, address: Any, mask: Any, wanted: Any) -> Any:
    vector = ir.VectorType(WORD, AT_ONCE)

    def build(builder: Any, address: Any, *numbers: Any) -> Any:
        alone = (builder.insert_element(vector(None), each, WORD(0)) for each in numbers)
        first = ir.VectorType(ir.IntType(32), AT_ONCE)(None)
        mask, wanted = (builder.shuffle_vector(each, each, first) for each in alone)
        found = builder.load(builder.inttoptr(address, vector.as_pointer()), align=1)
        bits = builder.icmp_unsigned("==", builder.and_(found, mask), wanted)
        return builder.ctpop(builder.zext(builder.bitcast(bits, ir.IntType(AT_ONCE)), WORD))

    return of_words(3, build)


def _in_plan(builder: Any, plan: Any, entry: Any) -> Any:
    numbers = builder.inttoptr(plan, ir.IntType(32).as_pointer())
    number = builder.load(builder.gep(numbers, [entry]))
    number.set_metadata("invariant.load", builder.module.add_metadata([]))
    return builder.sext(number, WORD)


@intrinsic
def header(typing: Any, plan: Any, entry: Any) -> Any:
    return of_words(2, _in_plan)


@intrinsic
def row(typing: Any, plan: Any, pile: Any, entry: Any) -> Any:
    def build(builder: Any, plan: Any, pile: Any, entry: Any) -> Any:
        start = builder.add(builder.mul(pile, WORD(ROW)), WORD(HEADER))
        return _in_plan(builder, plan, builder.add(start, entry))

    return of_words(3, build)


@cache
def _shared(function: Any) -> Any:
    def typer(typing: Any, *numbers: Any) -> Any:
        symbol, words = function.provide(), (types.int64,) * len(numbers)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            convention, given = context.call_conv, cgutils.unpack_tuple(builder, arguments[0])
            kind = convention.get_function_type(types.int64, words)
            callee = cgutils.get_or_insert_function(builder.module, kind, symbol)
            pairs = zip(given, numbers, strict=True)
            values = [context.cast(builder, *pair, types.int64) for pair in pairs]
            status, result = convention.call_function(builder, callee, types.int64, words, values)
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return result

        return types.int64(types.StarArgTuple(numbers)), generate

    return intrinsic(typer)


def __getattr__(name: str) -> Any:
    """The functions that are marked `shared`."""
    for module in (piles, sampling):
        if hasattr(found := getattr(module, name, None), "provide"):
            return _shared(found)
    raise AttributeError(name)
