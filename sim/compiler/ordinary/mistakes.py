"""Refuses comparisons that compile, as they run in Python, but can never be true."""

import operator
from typing import Any

from numba import types
from numba.core.errors import TypingError

from sim.compiler.diagnosis import OUR_WORDS
from sim.compiler.ordinary.kinds import Constant, Named
from sim.compiler.ordinary.operations import TEXT, bare


def _problem(function: Any, kinds: tuple[Any, Any]) -> str | None:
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


def refuse_senseless_comparisons(dispatcher: Any) -> None:
    for result in dispatcher.overloads.values():
        for step, signature in (result.fndesc.calltypes or {}).items():
            is_comparison = getattr(step, "op", "") == "binop" and signature
            if is_comparison and (problem := _problem(step.fn, signature.args)):
                raise TypingError(OUR_WORDS + problem, loc=step.loc)
