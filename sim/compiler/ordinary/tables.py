"""Compiles an operation on constants: runs it now for every operand, and generates a look-up."""

import operator
from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from numbers import Integral, Real
from typing import Any, NamedTuple

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError

from meeplesim._src.sim.compiler.diagnosis import OUR_WORDS
from meeplesim._src.sim.compiler.ordinary.kinds import (
    WORD,
    Constant,
    Generate,
    Named,
    column,
    looked_up,
)

OTHER = object()
"""Stands for each value of a run-time number or text that equals none of the candidates."""
_MOST_ENTRIES = 1_000_000


def refusal(problem: str) -> TypingError:
    return TypingError(f"{OUR_WORDS}{problem}")


class Operation(NamedTuple):
    """An operation in compiled code: the numba type of its result, and what generates it."""

    kind: Any
    generate: Generate
    """Of the context, the builder and the operands' values."""


class _Operand(NamedTuple):
    things: Sequence[Any]
    place: Generate


def _could_equal(kind: Any, thing: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        is_as_long = isinstance(thing, tuple) and len(thing) == len(kind)
        return is_as_long and all(map(_could_equal, kind, thing))
    if isinstance(kind, Constant | Named | types.Literal):
        return any(each == thing for each in _operand(kind, ()).things)
    return isinstance(thing, str if isinstance(kind, types.UnicodeType) else Real)


def _equals(context: Any, builder: Any, kind: Any, value: Any, thing: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        found = cgutils.true_bit
        for parts in zip(kind, cgutils.unpack_tuple(builder, value), thing, strict=True):
            found = builder.and_(found, _equals(context, builder, *parts))
        return found
    if isinstance(kind, Constant | Named | types.Literal):
        return tabulated(lambda each: each == thing, [kind]).generate(context, builder, [value])
    if isinstance(kind, types.UnicodeType):
        text = context.get_constant_generic(builder, kind, str(thing))
        return context.generic_compare(builder, operator.eq, (kind, kind), (value, text))
    if isinstance(kind, types.Integer) and isinstance(thing, Integral):
        # As fractions, numbers above 2**53 would equal their neighbours.
        if not kind.minval <= int(thing) <= kind.maxval:
            return cgutils.false_bit
        return builder.icmp_signed(
            "==", context.cast(builder, value, kind, types.int64), WORD(int(thing))
        )
    number = context.cast(builder, value, kind, types.float64)
    return builder.fcmp_ordered("==", number, number.type(float(thing)))


def _searched(kind: Any, candidates: Sequence[Any]) -> Generate:
    """The place of a run-time value among the candidates; else the place after them."""
    is_whole = isinstance(kind, types.Integer) and all(isinstance(c, Integral) for c in candidates)

    def place(context: Any, builder: Any, value: Any) -> Any:
        found = WORD(len(candidates))
        if is_whole and candidates and max(candidates) - min(candidates) < 4 * len(candidates) + 99:
            places = {int(thing): number for number, thing in enumerate(candidates)}
            span = range(min(places), max(places) + 1)
            offset = builder.sub(context.cast(builder, value, kind, types.int64), WORD(span[0]))
            is_inside = builder.icmp_unsigned("<", offset, WORD(len(span)))
            table = [places.get(each, len(candidates)) for each in (*span, span.stop)]
            return looked_up(builder, table, builder.select(is_inside, offset, WORD(len(span))))
        for number, thing in enumerate(candidates):
            is_it = _equals(context, builder, kind, value, thing)
            found = builder.select(is_it, WORD(number), found)
        return found

    return place


def _operand(kind: Any, candidates: Sequence[Any] | None) -> _Operand:
    if isinstance(kind, Constant):
        return _Operand(kind.things, lambda context, builder, value: value)
    if isinstance(kind, Named):
        # A number that equals none of the others is taken for the last thing.
        return _Operand(kind.things, _searched(kind, kind.things[:-1]))
    if isinstance(kind, types.Literal | types.NoneType):
        return _Operand([getattr(kind, "literal_value", None)], lambda *_: WORD(0))
    if isinstance(kind, types.Optional):
        inner = _operand(kind.type, candidates)

        def place(context: Any, builder: Any, value: Any) -> Any:
            optional = context.make_helper(builder, kind, value)
            found = inner.place(context, builder, optional.data)
            is_there = cgutils.as_bool_bit(builder, optional.valid)
            return builder.select(is_there, found, WORD(len(inner.things)))

        return _Operand([*inner.things, None], place)
    searchable = types.Number | types.Boolean | types.UnicodeType | types.BaseTuple
    if candidates is None or not isinstance(kind, searchable):
        raise TypingError(f"{kind} is not known when compiling")
    fitting = list(dict.fromkeys(each for each in candidates if _could_equal(kind, each)))
    return _Operand([*fitting, OTHER], _searched(kind, fitting))


def _attempted(operation: Callable[..., Any], things: Sequence[Any]) -> Any:
    try:
        return operation(*things)
    except Exception as error:
        return error


def tabulated(
    operation: Callable[..., Any], kinds: Sequence[Any], candidates: Sequence[Any] | None = None
) -> Operation:
    """Return the type and the code of a look-up that gives the operation's result.

    An operand that is an ordinary number, text or tuple is looked for among `candidates`.
    """
    operands = [_operand(kind, candidates) for kind in kinds]
    if prod(len(each.things) for each in operands) > _MOST_ENTRIES:
        raise refusal("this constant is too large; keep its numbers in a numpy array")
    results = [_attempted(operation, each) for each in product(*(o.things for o in operands))]
    errors = [each for each in results if isinstance(each, Exception)]
    if len(errors) == len(results):
        raise refusal(f"{type(errors[0]).__name__}: {errors[0]}")
    some = next(each for each in results if not isinstance(each, Exception))
    found = column([some if isinstance(each, Exception) else each for each in results])

    def generate(context: Any, builder: Any, values: Sequence[Any]) -> Any:
        place = WORD(0)
        for operand, value in zip(operands, values, strict=True):
            before = builder.mul(place, WORD(len(operand.things)))
            place = builder.add(before, operand.place(context, builder, value))
        for exception, error in {type(each): each for each in errors}.items():
            raises = column([type(each) is exception for each in results])
            with cgutils.if_unlikely(builder, raises.at(context, builder, place)):
                context.call_conv.return_user_exc(builder, exception, tuple(map(str, error.args)))
        return found.at(context, builder, place)

    return Operation(found.kind, generate)
