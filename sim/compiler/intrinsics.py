"""The compiled forms of the functions marked `primitive`, which say what each one does."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.errors import RequireLiteralValue, TypingError
from numba.extending import intrinsic, lower_builtin, models, register_model

from meeplesim._src.sim.compiler.lowering import array_over, set_alias_label
from meeplesim._src.sim.compiler.vector_intrinsics import *  # noqa: F403
from meeplesim._src.sim.parts.chance import GOLDEN_GAMMA, LAST_SHIFT, MIX_STEPS
from meeplesim._src.sim.parts.ranges import Run, read_runs

WORD = ir.IntType(64)
BYTES = ir.IntType(8).as_pointer()
_MOST_ONE_BY_ONE = 12
"""To read a vector just after a write to one of its numbers stalls the processor."""


def _of_words(count: int, build: Callable[..., Any]) -> tuple[Any, Callable[..., Any]]:
    """The signature and code of a function from 64-bit integers to one."""
    signature = types.int64(*[types.int64] * count)
    return signature, lambda context, builder, signature, words: build(builder, *words)


def _llvm(builder: Any, name: str, *arguments: Any) -> Any:
    kind = ir.FunctionType(WORD, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _lowest(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.false_bit)


def _without_lowest(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, WORD(1)))


@intrinsic
def size_of(typing: Any, bits: Any) -> Any:
    return _of_words(1, lambda builder, bits: builder.ctpop(bits))


@intrinsic
def lowest(typing: Any, bits: Any) -> Any:
    return _of_words(1, _lowest)


@intrinsic
def highest(typing: Any, bits: Any) -> Any:
    return _of_words(
        1, lambda builder, bits: builder.sub(WORD(63), builder.ctlz(bits, cgutils.false_bit))
    )


def _can_deposit_bits() -> bool:
    overridden = numba.config.CPU_NAME or numba.config.CPU_FEATURES or not numba.config.ENABLE_AVX
    return not overridden and bool(binding.get_host_cpu_features().get("bmi2"))


@intrinsic
def nth_member(typing: Any, bits: Any, place: Any) -> Any:
    def build(builder: Any, bits: Any, place: Any) -> Any:
        within = builder.icmp_unsigned("<", place, WORD(64))
        bits = builder.select(within, bits, WORD(0))
        place = builder.and_(place, WORD(63))
        if _can_deposit_bits():
            marker = builder.shl(WORD(1), place)
            return _lowest(builder, _llvm(builder, "llvm.x86.bmi.pdep.64", marker, bits))
        left = cgutils.alloca_once_value(builder, bits)
        with cgutils.for_range(builder, place):
            builder.store(_without_lowest(builder, builder.load(left)), left)
        return _lowest(builder, builder.load(left))

    return _of_words(2, build)


class Members(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("members of a bit set", types.int64)


@register_model(Members)
class MembersModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("left", types.EphemeralPointer(types.int64))])


@intrinsic
def members(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        iterator = context.make_helper(builder, signature.return_type)
        iterator.left = cgutils.alloca_once_value(builder, arguments[0])
        return iterator._getvalue()

    return Members()(types.int64), generate


@lower_builtin("iternext", Members)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    left = context.make_helper(builder, signature.args[0], arguments[0]).left
    bits = builder.load(left)
    result.set_valid(builder.icmp_unsigned("!=", bits, WORD(0)))
    result.yield_(_lowest(builder, bits))
    builder.store(_without_lowest(builder, bits), left)


def _mixed(builder: Any, word: Any) -> Any:
    for shift, multiplier in MIX_STEPS:
        word = builder.mul(builder.xor(word, builder.lshr(word, WORD(shift))), WORD(multiplier))
    return builder.xor(word, builder.lshr(word, WORD(LAST_SHIFT)))


@intrinsic
def derive(typing: Any, key: Any, label: Any) -> Any:
    def build(builder: Any, key: Any, label: Any) -> Any:
        distance = builder.mul(builder.add(label, WORD(1)), WORD(GOLDEN_GAMMA))
        return _mixed(builder, builder.add(key, distance))

    return _of_words(2, build)


@intrinsic
def next_key(typing: Any, rng: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        field = builder.bitcast(arguments[0], WORD.as_pointer())
        before = builder.load(field)
        position = builder.add(before, WORD(GOLDEN_GAMMA))
        for access in (before, builder.store(position, field)):
            set_alias_label(access, "position")
        return _mixed(builder, position)

    is_stream = isinstance(rng, types.Record) and list(rng.fields) == ["position"]
    return (types.int64(rng), generate) if is_stream else None


@intrinsic(prefer_literal=True)
def stack_array(typing: Any, length: Any) -> Any:
    if not isinstance(length, types.IntegerLiteral):
        raise RequireLiteralValue("the length must be a constant")
    kind = types.Array(types.int64, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = cgutils.alloca_once(builder, WORD, size=length.literal_value)
        return array_over(context, builder, kind, data, [WORD(length.literal_value)])

    return kind(length), generate


def _is_block(kind: Any) -> bool:
    return isinstance(kind, types.Record) or (isinstance(kind, types.Array) and kind.layout == "C")


def _block(context: Any, builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """Where a record or a contiguous array lies, and its size in bytes."""
    if isinstance(kind, types.Record):
        return builder.bitcast(value, BYTES), WORD(kind.size)
    array = context.make_array(kind)(context, builder, value)
    return builder.bitcast(array.data, BYTES), builder.mul(array.nitems, array.itemsize)


@intrinsic
def clear(typing: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.memset(builder, *_block(context, builder, target, arguments[0]), 0)
        return context.get_dummy_value()

    return (types.void(target), generate) if _is_block(target) else None


@intrinsic
def copy_into(typing: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        to, size = _block(context, builder, target, arguments[0])
        origin, source_size = _block(context, builder, source, arguments[1])
        with cgutils.if_unlikely(builder, builder.icmp_unsigned("!=", size, source_size)):
            context.call_conv.return_user_exc(builder, ValueError, ("the sizes differ",))
        cgutils.raw_memcpy(builder, to, origin, size, 1)
        return context.get_dummy_value()

    return (
        (types.void(target, source), generate) if _is_block(target) and _is_block(source) else None
    )


@intrinsic
def copy_bytes(typing: Any, target: Any, source: Any, size: Any) -> Any:
    def build(builder: Any, target: Any, source: Any, size: Any) -> Any:
        to = builder.inttoptr(target, BYTES)
        origin = builder.inttoptr(source, BYTES)
        cgutils.raw_memcpy(builder, to, origin, size, 1)
        return size

    return _of_words(3, build)


@intrinsic
def as_move(typing: Any, answer: Any) -> Any:
    kind = answer.type if isinstance(answer, types.Optional) else answer
    if not isinstance(kind, types.Integer):
        raise TypingError(f"a strategy must return a move, which is a whole number, not {kind}")
    return _of_words(1, lambda builder, move: move)


@intrinsic
def as_numbers(typing: Any, counters: Any) -> Any:
    kind = types.Array(types.int32, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        length = 0 if "_unused" in counters.fields else counters.size // 4
        return array_over(context, builder, kind, arguments[0], [WORD(length)])

    return kind(counters), generate


@intrinsic
def array_at(typing: Any, address: Any, length: Any, item: Any) -> Any:
    kind = types.Array(item.dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = builder.inttoptr(arguments[0], BYTES)
        return array_over(context, builder, kind, data, [arguments[1]])

    return kind(types.int64, types.int64, item), generate


@intrinsic
def call_compiled(typing: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(types.int64, arguments.types)
        function = builder.inttoptr(values[0], kind.as_pointer())
        status, result = convention.call_function(
            builder,
            function,
            types.int64,
            arguments.types,
            cgutils.unpack_tuple(builder, values[1]),
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, arguments), generate


@intrinsic
def call_python(typing: Any, address: Any) -> Any:
    def build(builder: Any, address: Any) -> Any:
        return builder.call(builder.inttoptr(address, ir.FunctionType(WORD, []).as_pointer()), [])

    return _of_words(1, build)


@intrinsic(prefer_literal=True)
def all_within(typing: Any, state: Any, players: Any, text: Any) -> Any:
    if not isinstance(text, types.StringLiteral):
        raise RequireLiteralValue("the runs must be a constant")

    def is_outside(builder: Any, memory: Any, run: Run) -> Any:
        number = ir.IntType(8 * np.dtype(run.dtype).itemsize)
        first = builder.bitcast(builder.gep(memory, [WORD(run.offset)]), number.as_pointer())
        low = number(run.low)
        span = number(run.high - run.low)
        if run.length > _MOST_ONE_BY_ONE:
            vector = ir.VectorType(number, run.length)
            values = builder.load(builder.bitcast(first, vector.as_pointer()), align=1)
            above_low = builder.sub(values, vector([low] * run.length))
            outside = builder.icmp_unsigned(">", above_low, vector([span] * run.length))
            return cgutils.is_true(builder, builder.bitcast(outside, ir.IntType(run.length)))
        # If the span is all ones in binary, the numbers' bits together show whether one exceeds it.
        is_all_ones = (run.high - run.low + 1).bit_count() == 1
        highest = number(0)
        for place in range(run.length):
            above_low = builder.sub(builder.load(builder.gep(first, [WORD(place)])), low)
            if is_all_ones:
                highest = builder.or_(highest, above_low)
            else:
                is_higher = builder.icmp_unsigned(">", above_low, highest)
                highest = builder.select(is_higher, above_low, highest)
        return builder.icmp_unsigned(">", highest, span)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        memory = builder.bitcast(arguments[0], BYTES)
        is_within = cgutils.alloca_once_value(builder, cgutils.true_bit)
        for count, runs in read_runs(text.literal_value).items():
            with builder.if_then(builder.icmp_signed("==", arguments[1], WORD(count))):
                outside = cgutils.false_bit
                for run in runs:
                    outside = builder.or_(outside, is_outside(builder, memory, run))
                builder.store(builder.not_(outside), is_within)
        return builder.load(is_within)

    return types.boolean(state, types.int64, text), generate
