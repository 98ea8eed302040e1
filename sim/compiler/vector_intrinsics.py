"""The compiled forms of `sim.compiler.vectors`, and of arrays and words read by address."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import RequireLiteralValue
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from meeplesim._src.sim.compiler.vectors import ALIGNMENT, LANES

WORD, INDEX, FLOAT = ir.IntType(64), ir.IntType(32), ir.FloatType()
FLOATS = ir.VectorType(FLOAT, LANES)
ZEROS = ir.Constant(FLOATS, None)


class _VectorType(types.Type):
    pass


VECTOR = _VectorType("vector of floats")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, FLOATS)


def _built(signature: Any, build: Callable[..., Any]) -> tuple[Any, Callable[..., Any]]:
    return signature, lambda context, builder, signature, values: build(builder, *values)


def _lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(INDEX, len(lanes))(lanes))


def _type_operator(operation: Any, instruction: str) -> None:
    @type_callable(operation)
    def typer(context: Any) -> Any:
        return lambda left, right: (
            VECTOR if left == VECTOR and (right == VECTOR or right in types.real_domain) else None
        )

    @lower_builtin(operation, _VectorType, types.Any)
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = values
        if signature.args[1] != VECTOR:
            number = context.cast(builder, right, signature.args[1], types.float32)
            right = _lanes(builder, builder.insert_element(ZEROS, number, INDEX(0)), [0] * LANES)
        return getattr(builder, instruction)(left, right)


_type_operator(operator.add, "fadd")
_type_operator(operator.iadd, "fadd")
_type_operator(operator.mul, "fmul")


def _array(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    array = context.make_array(kind)(context, builder)
    size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
    strides = [WORD(size)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.bitcast(data, array.data.type)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
    )
    return array._getvalue()


def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(data, FLOATS.as_pointer()), [values[1]])


@intrinsic(prefer_literal=True)
def stack_rows(typing: Any, count: Any) -> Any:
    if not isinstance(count, types.IntegerLiteral):
        raise RequireLiteralValue("the count must be a constant")
    kind, length = types.Array(types.float32, 1, "C"), count.literal_value * LANES

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = cgutils.alloca_once(builder, FLOAT, size=length)
        data.align = ALIGNMENT
        return _array(context, builder, kind, data, [WORD(length)])

    return kind(count), generate


@intrinsic
def vector_at(typing: Any, rows: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row(context, builder, signature, values), align=4)

    return VECTOR(rows, types.int64), generate


@intrinsic
def put_vector(typing: Any, rows: Any, row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _row(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return types.void(rows, types.int64, VECTOR), generate


@intrinsic
def zero_vector(typing: Any) -> Any:
    return _built(VECTOR(), lambda builder: ZEROS)


@intrinsic
def where_positive(typing: Any, gate: Any, vector: Any) -> Any:
    def build(builder: Any, gate: Any, vector: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", gate, ZEROS), vector, ZEROS)

    return _built(VECTOR(VECTOR, VECTOR), build)


@intrinsic
def positive_lanes(typing: Any, vector: Any) -> Any:
    def build(builder: Any, vector: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered(">", vector, ZEROS), WORD)

    return _built(types.int64(VECTOR), build)


@intrinsic
def dot(typing: Any, first: Any, second: Any) -> Any:
    def build(builder: Any, first: Any, second: Any) -> Any:
        terms = builder.fmul(first, second)
        while (count := terms.type.count) > 1:
            halves = (range(count // 2), range(count // 2, count))
            terms = builder.fadd(*(_lanes(builder, terms, list(half)) for half in halves))
        return builder.extract_element(terms, INDEX(0))

    return _built(types.float32(VECTOR, VECTOR), build)


@intrinsic
def word_in(typing: Any, block: Any, offset: Any) -> Any:
    def build(builder: Any, block: Any, offset: Any) -> Any:
        place = builder.gep(builder.bitcast(block, ir.IntType(8).as_pointer()), [offset])
        return builder.load(builder.bitcast(place, WORD.as_pointer()), align=1)

    return _built(types.int64(block, types.int64), build)


@intrinsic
def array_in(typing: Any, parameter: Any) -> Any:
    fields = list(getattr(parameter, "fields", ()))
    if fields[:2] != ["address", "sizes"]:
        return None
    (dimensions,) = parameter.typeof("sizes").shape
    is_constant = fields[2] == "constant"
    kind = types.Array(parameter.typeof(fields[2]), dimensions, "C", readonly=is_constant)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = builder.bitcast(values[0], WORD.as_pointer())
        address, *shape = (
            builder.load(builder.gep(words, [WORD(place)])) for place in range(1 + dimensions)
        )
        return _array(context, builder, kind, builder.inttoptr(address, FLOAT.as_pointer()), shape)

    return kind(parameter), generate
