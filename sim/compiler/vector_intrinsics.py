"""The compiled forms of `sim.compiler.vectors`, and of arrays and words read by address."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import RequireLiteralValue
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from meeplesim._src.sim.compiler.lowering import array_over, data_of
from meeplesim._src.sim.compiler.vectors import ALIGNMENT, LANES

WORD, INDEX, FLOAT = ir.IntType(64), ir.IntType(32), ir.FloatType()
BYTE, SHORT = ir.IntType(8), ir.IntType(16)
_ELEMENTS = {types.float32: FLOAT, types.int32: INDEX, types.int16: SHORT}


class _VectorType(types.Type):
    def __init__(self, number: Any) -> None:
        super().__init__(f"vector of {number}")
        self.number = number


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _in_llvm(kind))


FLOATS, INTS, SHORTS = map(_VectorType, _ELEMENTS)


def _in_llvm(kind: Any) -> Any:
    return ir.VectorType(_ELEMENTS[kind.number], LANES)


def _built(signature: Any, build: Callable[..., Any]) -> tuple[Any, Callable[..., Any]]:
    return signature, lambda context, builder, signature, values: build(builder, *values)


def _lanes(builder: Any, vector: Any, lanes: Sequence[int], second: Any = None) -> Any:
    """A vector of these lanes. Those of a second vector are numbered on from the first's."""
    order = ir.VectorType(INDEX, len(lanes))(list(lanes))
    return builder.shuffle_vector(vector, vector if second is None else second, order)


def _repeated(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, LANES)(None), number, INDEX(0))
    return _lanes(builder, first, [0] * LANES)


def _type_operator(operation: Any, for_floats: str, for_whole_numbers: str | None) -> None:
    @type_callable(operation)
    def typer(context: Any) -> Any:
        def result(left: Any, right: Any) -> Any:
            if left == FLOATS and (right == FLOATS or right in types.real_domain):
                return FLOATS
            return left if for_whole_numbers and left in (INTS, SHORTS) and left == right else None

        return result

    @lower_builtin(operation, _VectorType, types.Any)
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = values
        if signature.args[0] != signature.args[1]:
            number = context.cast(builder, right, signature.args[1], types.float32)
            right = _repeated(builder, number)
        instruction = for_floats if signature.args[0] == FLOATS else for_whole_numbers
        return getattr(builder, str(instruction))(left, right)


_type_operator(operator.add, "fadd", "add")
_type_operator(operator.iadd, "fadd", "add")
_type_operator(operator.sub, "fsub", "sub")
_type_operator(operator.mul, "fmul", None)


def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """A pointer to the row that an intrinsic's first two arguments name."""
    pointer = _in_llvm(_VectorType(signature.args[0].dtype)).as_pointer()
    data = data_of(builder, values[0])
    return builder.gep(builder.bitcast(data, pointer), [values[1]])


@intrinsic(prefer_literal=True)
def stack_rows(typing: Any, count: Any, number: Any) -> Any:
    if not isinstance(count, types.IntegerLiteral):
        raise RequireLiteralValue("the count must be a constant")
    kind = types.Array(number.dtype, 1, "C")
    length = count.literal_value * LANES

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # numba zeroes one element of what it allocates, so the element must not be the whole array.
        data = cgutils.alloca_once(builder, _ELEMENTS[number.dtype], size=length)
        data.align = ALIGNMENT
        return array_over(context, builder, kind, data, [WORD(length)])

    return kind(count, number), generate


@intrinsic
def vector_at(typing: Any, rows: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row(context, builder, signature, values), align=2)

    return _VectorType(rows.dtype)(rows, types.int64), generate


@intrinsic
def put_vector(typing: Any, rows: Any, row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _row(context, builder, signature, values), align=2)
        return context.get_dummy_value()

    return types.void(rows, types.int64, _VectorType(rows.dtype)), generate


@intrinsic
def zero_vector(typing: Any, number: Any) -> Any:
    kind = _VectorType(number.dtype)
    return _built(kind(number), lambda builder, number: _in_llvm(kind)(None))


@intrinsic
def converted(typing: Any, vector: Any, number: Any) -> Any:
    kind = _VectorType(number.dtype)
    instruction = "sitofp" if kind == FLOATS else "fptosi" if vector == FLOATS else "sext"

    def build(builder: Any, vector: Any, number: Any) -> Any:
        return getattr(builder, instruction)(vector, _in_llvm(kind))

    return _built(kind(vector, number), build)


@intrinsic
def narrowed(typing: Any, vector: Any, bits: Any) -> Any:
    def build(builder: Any, vector: Any, bits: Any) -> Any:
        half = builder.lshr(builder.shl(INDEX(1), bits), INDEX(1))
        vector = builder.add(vector, _repeated(builder, half))
        vector = builder.ashr(vector, _repeated(builder, bits))
        for comparison, end in (("<", -(1 << 15)), (">", (1 << 15) - 1)):
            ends = _repeated(builder, INDEX(end))
            vector = builder.select(builder.icmp_signed(comparison, vector, ends), ends, vector)
        return builder.trunc(vector, _in_llvm(SHORTS))

    return _built(SHORTS(INTS, types.int32), build)


def _is_positive(builder: Any, vector: Any) -> Any:
    compare = builder.fcmp_ordered if vector.type.element == FLOAT else builder.icmp_signed
    return compare(">", vector, vector.type(None))


def _where_positive(builder: Any, gate: Any, vector: Any) -> Any:
    return builder.select(_is_positive(builder, gate), vector, vector.type(None))


@intrinsic
def where_positive(typing: Any, gate: Any, vector: Any) -> Any:
    return _built(vector(gate, vector), _where_positive)


@intrinsic
def relu(typing: Any, vector: Any) -> Any:
    return _built(vector(vector), lambda builder, vector: _where_positive(builder, vector, vector))


@intrinsic
def positive_lanes(typing: Any, vector: Any) -> Any:
    def build(builder: Any, vector: Any) -> Any:
        return builder.bitcast(_is_positive(builder, vector), WORD)

    return _built(types.int64(vector), build)


@intrinsic
def nonzero_pairs(typing: Any, vector: Any) -> Any:
    def build(builder: Any, vector: Any) -> Any:
        pairs = builder.bitcast(vector, ir.VectorType(INDEX, LANES // 2))
        flags = builder.icmp_signed("!=", pairs, pairs.type(None))
        return builder.zext(builder.bitcast(flags, INDEX), WORD)

    return _built(types.int64(SHORTS), build)


def _multiply_pairs(context: Any, builder: Any, first: Any, second: Any) -> Any:
    """Multiply 16-bit lanes, and add each two neighbouring products in 32 bits."""
    count = first.type.count
    *_, features = context.codegen().magic_tuple()
    if "+avx2" not in features.split(","):
        wide = ir.VectorType(INDEX, count)
        products = builder.mul(builder.sext(first, wide), builder.sext(second, wide))
        return builder.add(*(_lanes(builder, products, range(odd, count, 2)) for odd in (0, 1)))

    # LLVM does not reliably find this instruction in the code above.
    kind = ir.FunctionType(ir.VectorType(INDEX, 8), [ir.VectorType(SHORT, 16)] * 2)
    multiply = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.pmadd.wd")
    parts = [
        builder.call(multiply, [_lanes(builder, v, range(at, at + 16)) for v in (first, second)])
        for at in range(0, count, 16)
    ]
    while len(parts) > 1:
        both = range(2 * parts[0].type.count)
        halves = zip(parts[::2], parts[1::2], strict=True)
        parts = [_lanes(builder, low, both, high) for low, high in halves]
    return parts[0]


@intrinsic
def pair_products(typing: Any, weights: Any, row: Any, numbers: Any, pair: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        two_rows = ir.VectorType(SHORT, 2 * LANES)
        start = builder.bitcast(_row(context, builder, signature, values), two_rows.as_pointer())
        pairs = builder.bitcast(data_of(builder, values[2]), INDEX.as_pointer())
        both = builder.load(builder.gep(pairs, [values[3]]), align=2)
        repeated = builder.bitcast(_repeated(builder, both), two_rows)
        return _multiply_pairs(context, builder, builder.load(start, align=2), repeated)

    return INTS(weights, types.int64, numbers, types.int64), generate


@intrinsic
def dot(typing: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if first == FLOATS:
            terms = builder.fmul(*values)
            add = builder.fadd
        else:
            terms = _multiply_pairs(context, builder, *values)
            add = builder.add
        while (count := terms.type.count) > 1:
            halves = (range(count // 2), range(count // 2, count))
            terms = add(*(_lanes(builder, terms, half) for half in halves))
        return builder.extract_element(terms, INDEX(0))

    result = types.float32 if first == FLOATS else types.int32
    return result(first, first), generate


@intrinsic
def address_of(typing: Any, block: Any) -> Any:
    return _built(types.int64(block), lambda builder, block: builder.ptrtoint(block, WORD))


@intrinsic
def copy_changes(typing: Any, target: Any, source: Any) -> Any:
    def build(builder: Any, target: Any, source: Any) -> Any:
        pointer = ir.VectorType(BYTE, WORD.width).as_pointer()
        old = builder.load(builder.inttoptr(target, pointer), align=1)
        new = builder.load(builder.inttoptr(source, pointer), align=1)
        builder.store(new, builder.inttoptr(target, pointer), align=1)
        return builder.bitcast(builder.icmp_unsigned("!=", old, new), WORD)

    return _built(types.int64(types.int64, types.int64), build)


@intrinsic
def word_in(typing: Any, block: Any, offset: Any) -> Any:
    def build(builder: Any, block: Any, offset: Any) -> Any:
        place = builder.gep(builder.bitcast(block, BYTE.as_pointer()), [offset])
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
        data = builder.inttoptr(address, FLOAT.as_pointer())
        return array_over(context, builder, kind, data, shape)

    return kind(parameter), generate
