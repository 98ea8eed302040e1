"""Refuses what compiles, and runs in Python too, but cannot be what was meant."""

import operator
from typing import Any

from numba import types
from numba.core import ir
from numba.core.errors import TypingError

from meeplesim._src.sim.compiler.diagnosis import OUR_WORDS
from meeplesim._src.sim.compiler.ordinary.kinds import Constant, Named
from meeplesim._src.sim.compiler.ordinary.operations import TEXT, bare


def _never_true(function: Any, kinds: tuple[Any, Any]) -> str | None:
    first, second = map(bare, kinds)
    if function in (operator.is_, operator.is_not):
        is_ours = any(isinstance(each, Constant | Named) for each in (first, second))
        is_alike = any(all(isinstance(each, k) for each in kinds) for k in (Constant, Named))
        is_sound = is_alike or types.none in kinds or not is_ours
        return None if is_sound else "compare with ==, not is"
    if function is operator.contains:
        first = getattr(first, "dtype", None)
    elif function not in (operator.eq, operator.ne):
        return None
    for number, text in ((first, second), (second, first)):
        is_bare = isinstance(number, types.Number) and not isinstance(number, Named)
        if is_bare and isinstance(text, TEXT):
            return (
                "a number is compared with a text, which it never equals; only a Choice "
                "equals its own names, so check the spelling, or compare with a number"
            )
    return None


def _cut_fraction(field: Any, value: Any) -> str | None:
    if isinstance(getattr(field, "dtype", field), types.Integer) and isinstance(value, types.Float):
        return (
            "this can be a fraction, and would be cut to a whole number; use round(), int() or //, "
            "count in smaller units such as half points, or keep it in a Real()"
        )
    return None


def refuse_silent_mistakes(dispatcher: Any) -> None:
    for kinds, result in dispatcher.overloads.items():
        # Other games have always been allowed to cut fractions, and `check` warns them.
        is_strict = any(getattr(each, "refuses_fractions", False) for each in kinds)
        for step, signature in (result.fndesc.calltypes or {}).items():
            problem = None
            if signature and getattr(step, "op", "") == "binop":
                problem = _never_true(step.fn, signature.args)
            elif is_strict and isinstance(step, ir.SetItem | ir.StaticSetItem | ir.SetAttr):
                field = signature.args[-1 if isinstance(step, ir.SetAttr) else 0]
                problem = _cut_fraction(field, result.fndesc.typemap[step.value.name])
            if problem:
                raise TypingError(OUR_WORDS + problem, loc=step.loc)
