"""Refuses what compiles, and runs in Python too, but cannot be what was meant."""

import operator
from typing import Any

from numba import types
from numba.core import ir

from meeplesim._src.sim.compiler.ordinary.kinds import Constant, Named
from meeplesim._src.sim.compiler.ordinary.operations import TEXT, bare
from meeplesim._src.sim.compiler.ordinary.words import misused_words

_MAY_BE_CUT = (
    "this can be a fraction, and would be cut to a whole number; use round(), int() or //, "
    "count in smaller units such as half points, or keep it in a Real()"
)


def _never_true(function: Any, kinds: tuple[Any, Any]) -> str | None:
    first, second = map(bare, kinds)
    if function in (operator.is_, operator.is_not):
        is_ours = any(isinstance(each, Constant | Named) for each in (first, second))
        is_alike = any(all(isinstance(each, k) for each in kinds) for k in (Constant, Named))
        has_number = any(isinstance(each, types.Number) for each in (first, second))
        is_sound = is_alike or types.none in kinds or not (is_ours or has_number)
        return None if is_sound else "compare with ==, not is"
    if function is operator.contains:
        first = getattr(first, "dtype", None)
    elif function not in (operator.eq, operator.ne):
        return None
    for number, text in ((first, second), (second, first)):
        is_bare = isinstance(number, types.Number) and not isinstance(number, Named)
        if is_bare and isinstance(text, TEXT):
            return (
                "a number is compared with a text, which it never equals; only a Choice, a card "
                "and a OneOf equal their names, so check the spelling, or compare with a number"
            )
    return None


def _is_a_fraction(inst: Any, description: Any) -> bool:
    """Only the kit's rules are refused for what may be a fraction. Others fail once it is one."""
    if not any(getattr(each, "refuses_fractions", False) for each in description.argtypes):
        return False
    field = description.calltypes[inst].args[-1 if isinstance(inst, ir.SetAttr) else 0]
    is_whole = isinstance(getattr(field, "dtype", field), types.Integer)
    return is_whole and isinstance(description.typemap[inst.value.name], types.Float)


def _in_expression(expression: Any, typemap: Any) -> str | None:
    if expression.op == "binop":
        return _never_true(
            expression.fn, (typemap[expression.lhs.name], typemap[expression.rhs.name])
        )
    if expression.op == "unary" and expression.fn is operator.invert:
        is_truth = isinstance(typemap[expression.value.name], types.Boolean)
        return "~True is -2 in Python; write `not`" if is_truth else None
    if expression.op == "unary" and expression.fn is operator.not_:
        return getattr(typemap[expression.value.name], "why_no_truth", None)
    if expression.op == "call" and expression.args:
        function = getattr(typemap[expression.func.name], "typing_key", None)
        if function is bool:
            return getattr(typemap[expression.args[0].name], "why_no_truth", None)
        if function is sum or function is enumerate:
            return getattr(typemap[expression.args[0].name], "why_not_counts", None)
    return None


def mistake_in(inst: Any, description: Any) -> str | None:
    """What is wrong with one typed instruction of a user's function, if anything is."""
    if words := misused_words(inst, description.typemap):
        return words.misuse
    if isinstance(inst, ir.SetItem | ir.StaticSetItem | ir.SetAttr):
        return _MAY_BE_CUT if _is_a_fraction(inst, description) else None
    if isinstance(inst, ir.Assign) and isinstance(inst.value, ir.Expr):
        return _in_expression(inst.value, description.typemap)
    return None
