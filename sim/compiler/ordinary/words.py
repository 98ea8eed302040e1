"""Keeps the words of a card table from being used as the numbers under which they are stored."""

import operator
from collections.abc import Iterator, Mapping
from typing import Any

from numba import types
from numba.core import ir
from numba.core.typeconv import Conversion
from numba.extending import models, register_model

from meeplesim._src.sim.compiler.ordinary.kinds import Constant, Labelled, Named
from meeplesim._src.sim.compiler.ordinary.operations import TEXT, bare
from meeplesim._src.sim.compiler.ordinary.tables import Operation, tabulated
from meeplesim._src.sim.parts.plain import Chosen, Words

_EQUALITIES = (operator.eq, operator.ne)
_OF_NUMBERS = (bool, abs, round, float, range, sum, min, max, sorted, any, all, pow, divmod)
_OF_ANYTHING = (len, list, enumerate, zip, str, print, iter, next)
_HANDING_ON = {"build_tuple", "build_list", "getiter", "iternext", "pair_first", "pair_second"}
_HANDING_ON |= {"exhaust_iter", "cast", "phi"}


class Word(Named):
    """A cell in a column of words."""

    def __init__(self, words: Words) -> None:
        self.words = words
        super().__init__(Chosen(place, words.names) for place in range(len(words.names)))

    @property
    def key(self) -> Any:
        return tuple(self.words)

    def _is_like(self, other: Any) -> bool:
        return isinstance(other, Word) and other.words.names == self.words.names

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if self._is_like(other) else super().can_convert_to(context, other)

    def unify(self, context: Any, other: Any) -> Any:
        if self._is_like(other):
            return min(self, other, key=lambda each: each.words.column)
        return super().unify(context, other)


@register_model(Word)
class _WordModel(models.IntegerModel): ...


def _is_named(kind: Any) -> bool:
    is_choice = isinstance(kind, Named) and isinstance(kind.things[0], Chosen)
    return is_choice and not isinstance(kind, Labelled)


def comparison_by_word(operation: Any, kinds: tuple[Any, Any]) -> Operation | None:
    """For `==` and `!=` between words that are numbered in different ways."""
    first, second = map(bare, kinds)
    if operation not in _EQUALITIES or not (_is_named(first) and _is_named(second)):
        return None
    if first.things[0].names == second.things[0].names:
        return None
    if not (isinstance(first, Word) or isinstance(second, Word)):
        return None

    def compare(one: Chosen | None, other: Chosen | None) -> bool:
        return bool(operation(getattr(one, "name", None), getattr(other, "name", None)))

    return tabulated(compare, kinds)


def _words_in(kind: Any) -> Iterator[Words]:
    """Of a word, or of the words in an array, a list or a tuple."""
    kind = bare(kind)
    if isinstance(kind, Word):
        yield kind.words
    elif isinstance(kind, types.BaseTuple):
        for each in kind:
            yield from _words_in(each)
    elif isinstance(kind, types.Array | types.List | types.Set):
        yield from _words_in(kind.dtype)


def _has_words(kind: Any) -> bool:
    return any(True for _ in _words_in(kind))


def _is_keyed_by_text(kind: Any) -> bool:
    things = getattr(kind, "things", ()) if isinstance(kind, Constant) else ()
    return (
        bool(things)
        and all(isinstance(each, Mapping) for each in things)
        and all(isinstance(key, str) for each in things for key in each)
    )


def _in_comparison(operation: Any, kinds: list[Any]) -> tuple[list[Any], list[Any]]:
    first, second = map(bare, kinds)
    if operation is operator.contains:
        first = getattr(first, "dtype", first)
        if isinstance(first, Word) and isinstance(second, Word) and not first._is_like(second):
            return kinds, []
    is_by_word = all(
        isinstance(each, (Constant, types.NoneType, *TEXT)) or _is_named(each) or _has_words(each)
        for each in (first, second)
    )
    return [], [] if is_by_word else kinds


def _in_call(call: Any, kind_of: Any, result: Any) -> tuple[list[Any], list[Any]]:
    function = kind_of(call.func)
    given = [kind_of(each) for each in (*call.args, *dict(call.kws).values())]
    plain = getattr(function, "typing_key", None)
    if any(plain is each for each in _OF_NUMBERS):
        return given, []
    is_users = isinstance(function, types.Dispatcher) and getattr(
        function.dispatcher, "is_users", True
    )
    keeps_words = _has_words(result) or _has_words(getattr(function, "this", None))
    if (
        is_users
        or keeps_words
        or isinstance(function, Constant)
        or any(plain is f for f in _OF_ANYTHING)
    ):
        return [], []
    return [], given


def _in_expression(value: Any, kind_of: Any, result: Any) -> tuple[list[Any], list[Any]]:
    operands = [kind_of(each) for each in value.list_vars()]
    if value.op == "binop" and value.fn in (
        *_EQUALITIES,
        operator.contains,
        operator.is_,
        operator.is_not,
    ):
        return _in_comparison(value.fn, [kind_of(value.lhs), kind_of(value.rhs)])
    if value.op == "binop" and value.fn is operator.lshift:  # as for a member of a bit set
        return [kind_of(value.lhs)], [kind_of(value.rhs)]
    if value.op in ("getitem", "static_getitem"):
        index = value.index if value.op == "getitem" else value.index_var
        is_by_place = index is not None and not _is_keyed_by_text(kind_of(value.value))
        return [], [kind_of(index)] if is_by_place else []
    if value.op == "call":
        return _in_call(value, kind_of, result)
    if value.op == "getattr":
        is_of_numbers = value.attr in (
            "sum",
            "mean",
            "min",
            "max",
            "argmin",
            "argmax",
            "any",
            "all",
        )
        return operands if is_of_numbers else [], []
    if value.op == "arrayexpr" and value.expr[0] in _EQUALITIES:
        return [], operands if len(set(map(frozenset, map(_words_in, operands)))) > 1 else []
    if value.op in _HANDING_ON:
        is_lost = value.op in ("cast", "build_list") and not _has_words(result)
        return [], operands if is_lost else []
    return operands, []


def misused_words(inst: Any, typemap: Mapping[str, Any]) -> Words | None:
    """The column of a word that an instruction uses as a number, if there is one.

    A word may stand for its place only along an axis that was made of its column.
    """

    def kind_of(variable: ir.Var) -> Any:
        return typemap[variable.name]

    if not any(_has_words(kind_of(each)) for each in inst.list_vars()):
        return None
    as_numbers: list[Any] = []
    as_places: list[Any] = []
    if isinstance(inst, ir.Assign) and isinstance(inst.value, ir.Expr):
        as_numbers, as_places = _in_expression(inst.value, kind_of, kind_of(inst.target))
    elif isinstance(inst, ir.Assign | ir.SetAttr | ir.SetItem | ir.StaticSetItem):
        if isinstance(inst.value, ir.Var) and not _has_words(kind_of(inst.target)):
            as_places.append(kind_of(inst.value))
        if isinstance(inst, ir.SetItem):
            as_places.append(kind_of(inst.index))
    elif isinstance(inst, ir.Branch):
        as_numbers.append(kind_of(inst.cond))
    misused = [words for kind in as_numbers for words in _words_in(kind)]
    misused += [words for kind in as_places for words in _words_in(kind) if not words.has_axis]
    return next(iter(misused), None)
