"""Teaches numba the operators, attributes and loops of constants."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache, partial
from numbers import Real
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import (
    box,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    overload,
)
from numba.np import npyimpl

from meeplesim._src.sim.compiler.ordinary.kinds import (
    WORD,
    Constant,
    Container,
    Labelled,
    Named,
    Walk,
    items_of,
    looked_up,
    sameness,
)
from meeplesim._src.sim.compiler.ordinary.tables import OTHER, Operation, refusal, tabulated
from meeplesim._src.sim.parts.plain import Chosen, misspelt, place_of

TEXT = (types.StringLiteral, types.UnicodeType)
UNCHANGING = (
    "global values are constants in compiled code; keep what changes in the state or in "
    "view.memory, or change a copy made with list(...)"
)


def bare(kind: Any) -> Any:
    return kind.type if isinstance(kind, types.Optional) else kind


def without_constant_numbers(kinds: Iterable[Any]) -> tuple[Any, ...]:
    """Only texts stay constant. A variable that starts at a literal number may go on to others."""
    return tuple(kind if isinstance(kind, TEXT) else types.unliteral(kind) for kind in kinds)


def lowering(plan: Operation) -> Callable[..., Any]:
    """A key under which numba finds the plan's code."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return plan.generate(context, builder, values)

    lower_builtin(generate, types.VarArg(types.Any))(generate)
    return generate


def _teach(function: Any, planner: Callable[..., Operation | None]) -> None:
    @cache
    def planned(*kinds: Any) -> tuple[Any, Any]:
        plan = planner(*kinds)
        return (plan.kind(*kinds), lowering(plan)) if plan else (None, None)

    class Template(templates.AbstractTemplate):
        key, prefer_literal = function, True

        def generic(self, kinds: Any, keywords: Any) -> Any:
            if keywords or not any(isinstance(bare(each), Constant | Named) for each in kinds):
                return None
            return planned(*without_constant_numbers(kinds))[0]

        def get_impl_key(self, signature: Any) -> Any:
            return planned(*signature.args)[1]

    templates.infer_global(function, types.Function(Template))


def _refuse_misspelt(named: Any, texts: Sequence[Any]) -> None:
    things = named.things if isinstance(named, Named) else ()
    names = [each.name for each in things if isinstance(each, Chosen)]
    for text in texts if names else ():
        if isinstance(text, str) and text not in names:
            raise refusal(misspelt(text, names))


def _comparison(compare: Callable[[Any, Any], Any], *kinds: Any) -> Operation | None:
    known, other = sorted(
        map(bare, kinds), key=lambda k: (not isinstance(k, Constant), not isinstance(k, Named))
    )
    if not any(isinstance(each, (Constant, *TEXT)) for each in (known, other)):
        return None
    _refuse_misspelt(known, [getattr(other, "literal_value", None)])
    things = known.things
    if isinstance(other, types.UnicodeType):
        things = [each.name if isinstance(each, Chosen) else each for each in things]
    is_a_word = isinstance(other, Named) and isinstance(things[0], str)
    is_a_number = isinstance(other, types.Number) and not is_a_word
    if is_a_number and not any(isinstance(each, Real) for each in things):
        advice = "; use its .value, or make it an IntEnum" * hasattr(things[0], "value")
        raise refusal(f"a number never equals a {known}{advice}")
    return tabulated(compare, kinds, things if compare in (operator.eq, operator.ne) else None)


def _item(container: Any, key: Any) -> Any:
    if isinstance(key, Chosen):
        key = key.name if isinstance(container, Mapping) and key.name in container else int(key)
    if isinstance(container, Mapping) and key not in container:
        if hasattr(container, "__missing__"):
            return copy(container)[key]
        raise KeyError("the dictionary has no such key")
    if key is OTHER:
        raise IndexError("index out of range")
    return container[key]


def _keys(container: Any) -> Sequence[Any]:
    if isinstance(container, Sequence | np.ndarray):
        return range(-len(container), len(container))
    return list(getattr(container, "__members__", container))


def _indexing(container: Any, key: Any) -> Operation | None:
    if not isinstance(container, Constant) or isinstance(key, types.SliceType):
        return None
    keys = [key for each in container.things for key in _keys(each)]
    return tabulated(_item, (container, key), keys)


def _membership(container: Any, item: Any) -> Operation | None:
    if not isinstance(container, Container):
        return None
    items = [each for thing in container.things for each in items_of(thing)]
    _refuse_misspelt(item, items)
    return tabulated(lambda things, one: one in list(things), (container, item), items)


def _of_constants(function: Callable[..., Any], *kinds: Any) -> Operation | None:
    is_known = all(isinstance(bare(each), Constant) for each in kinds)
    return tabulated(function, kinds) if is_known else None


def _unchanging(container: Any, *rest: Any) -> None:
    if isinstance(container, Constant):
        raise refusal(UNCHANGING)


_each: Any
for _each in (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge):
    _teach(_each, partial(_comparison, _each))
for _each in (len, bool, operator.not_, operator.add, sum, min, max, sorted, np.array):
    _teach(_each, partial(_of_constants, _each))
_teach(operator.getitem, _indexing)
_teach(operator.contains, _membership)
_teach(operator.setitem, _unchanging)
_teach(operator.delitem, _unchanging)


@overload(operator.getitem)
def _sliced(container: Any, part: Any) -> Any:
    def as_a_list(container: Any, part: Any) -> Any:
        return list(container)[part]

    is_a_slice = isinstance(container, Container) and isinstance(part, types.SliceType)
    return as_a_list if is_a_slice else None


@cache
def _fixed_item(container: Constant, key: int | str) -> Operation:
    return tabulated(lambda each: _item(each, key), [container])


@templates.infer
class _FixedItem(templates.AbstractTemplate):
    """An index that is written out can pick from items of mixed kinds."""

    key = "static_getitem"

    def generic(self, arguments: Any, keywords: Any) -> Any:
        container, key = arguments
        if isinstance(container, Constant) and type(key) in (int, str):
            return templates.signature(_fixed_item(container, key).kind, *arguments)
        return None


@lower_builtin("static_getitem", Constant, types.Any)
def _get_fixed_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if type(values[1]) not in (int, str):
        raise NotImplementedError  # numba then takes it as a run-time index
    return _fixed_item(signature.args[0], values[1]).generate(context, builder, values[:1])


@cache
def _attribute(kind: Any, name: str) -> Operation:
    return tabulated(operator.attrgetter(name), [kind])


def _get_attribute(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    return _attribute(kind, name).generate(context, builder, [value])


for _kind in (Constant, Named):

    @templates.infer_getattr
    class _Attributes(templates.AttributeTemplate):
        key = _kind

        def generic_resolve(self, kind: Any, name: str) -> Any:
            is_told = not name.startswith("__") or (name, type(kind)) == ("__str__", Constant)
            return _attribute(kind, name).kind if is_told else None

    lower_getattr_generic(_kind)(_get_attribute)


@lower_setattr_generic(Constant)
def _set_attribute(*anything: Any) -> None:
    raise refusal(UNCHANGING)


@lower_builtin(operator.is_, Constant, Constant)
@lower_builtin(operator.is_, Named, Named)
def _are_the_same(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return tabulated(operator.is_, signature.args).generate(context, builder, values)


def _lower_as_numbers(comparison: Any, sign: str) -> None:
    """`min` and `max` ask for the comparison of their own type, without a cast."""

    @lower_builtin(comparison, Named, Named)
    def compare(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.icmp_signed(sign, *values)


_lower_as_numbers(operator.lt, "<")
_lower_as_numbers(operator.gt, ">")


def _as_numbers(kind: Any) -> Any:
    """For a tuple such as `(card, 5)`, which is of mixed kinds only because a card has a label."""
    is_mixed = isinstance(kind, types.Tuple) and any(isinstance(each, Labelled) for each in kind)
    if is_mixed and all(isinstance(each, types.Integer) for each in kind):
        return types.UniTuple(types.int64, len(kind))
    return None


@templates.infer
class _LoopOverNumbers(templates.AbstractTemplate):
    key = "getiter"

    def generic(self, arguments: Any, keywords: Any) -> Any:
        numbers = _as_numbers(arguments[0])
        return numbers and numbers.iterator_type(numbers)


@templates.infer_global(operator.getitem)
class _OneOfNumbers(templates.AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        numbers = isinstance(arguments[1], types.Integer) and _as_numbers(arguments[0])
        return types.int64(numbers, types.intp) if numbers else None


@lower_cast(Constant, Constant)
def _among_more(context: Any, builder: Any, some: Any, more: Any, value: Any) -> Any:
    return looked_up(builder, [more.places[sameness(each)] for each in some.things], value)


@lower_cast(types.StringLiteral, Labelled)
@lower_cast(types.UnicodeType, Labelled)
def _from_its_label(context: Any, builder: Any, text: Any, kind: Labelled, value: Any) -> Any:
    def place(label: Any) -> int:
        return place_of("this text" if label is OTHER else label, kind.labels)

    _refuse_misspelt(kind, [getattr(text, "literal_value", None)])
    labels = [each.name for each in kind.things]
    return tabulated(place, [text], labels).generate(context, builder, [value])


@lower_builtin("getiter", Container)
def _begin_walk(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    bounds, walk = signature.return_type.bounds, context.make_helper(builder, signature.return_type)
    walk.place = cgutils.alloca_once_value(builder, looked_up(builder, bounds[:-1], values[0]))
    walk.end = looked_up(builder, bounds[1:], values[0])
    return walk._getvalue()


@lower_builtin("iternext", Walk)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _walk_on(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    walk = context.make_helper(builder, signature.args[0], values[0])
    place = builder.load(walk.place)
    result.set_valid(has_more := builder.icmp_signed("<", place, walk.end))
    with builder.if_then(has_more):
        result.yield_(signature.args[0].items.at(context, builder, place))
        builder.store(builder.add(place, WORD(1)), walk.place)


@contextmanager
def named_numbers_in_ufuncs() -> Iterator[None]:
    """Let ufuncs take a `Named`, which is not on numba's fixed list of number types.

    Hold numba's compiler lock around this, so that no other code is compiled meanwhile.
    """
    original = npyimpl._prepare_argument

    def prepare(context: Any, builder: Any, value: Any, kind: Any, **where: Any) -> Any:
        known = types.int64 if isinstance(kind, Named) else kind
        return original(context, builder, value, known, **where)

    npyimpl._prepare_argument = prepare
    try:
        yield
    finally:
        npyimpl._prepare_argument = original


@box(Constant)
@box(Container)
def _printed(kind: Any, value: Any, boxing: Any) -> Any:
    python = boxing.pyapi
    texts = python.unserialize(python.serialize_object(list(map(str, kind.things))))
    text = python.list_getitem(texts, value)
    python.incref(text)
    python.decref(texts)
    return text
