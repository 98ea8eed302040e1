"""Calls a constant: a method of one of several objects, or a function out of a table."""

import enum
import inspect
from collections.abc import Mapping, Sequence
from functools import cache, partial
from types import BuiltinMethodType, MethodType
from typing import Any, NamedTuple

from numba import types
from numba.core import cgutils

from meeplesim._src.sim.compiler.ordinary.kinds import (
    Constant,
    call_signature,
    column,
    linking,
    looked_up,
)
from meeplesim._src.sim.compiler.ordinary.operations import UNCHANGING, lowering
from meeplesim._src.sim.compiler.ordinary.tables import OTHER, Operation, refusal, tabulated
from meeplesim._src.sim.compiler.reach import is_followed, unwrapped


def _get(mapping: Any, key: Any, default: Any = None) -> Any:
    if key in mapping:
        return mapping[key]
    return default


def _index(items: Any, wanted: Any) -> int:
    for place, item in enumerate(items):
        if item == wanted:
            return place
    raise ValueError("it is not in the list")


def _count(items: Any, wanted: Any) -> int:
    count = 0
    for item in items:
        count += item == wanted
    return count


def _copy(items: Any) -> Any:
    return list(items)


_STAND_INS: dict[Any, dict[str, Any]] = {
    Mapping: {"get": _get},
    list | tuple | range: {"index": _index, "count": _count, "copy": _copy},
}
_VIEWS = ("keys", "values", "items")


class _Target(NamedTuple):
    function: Any
    first: tuple[Any, ...] = ()
    named: Mapping[str, Any] = {}


def _target(thing: Any) -> _Target | None:
    """The function that a call runs, with the arguments that come with it."""
    thing = unwrapped(thing)
    if isinstance(thing, MethodType):
        thing = partial(thing.__func__, thing.__self__)
    if isinstance(thing, partial):
        if (inner := _target(thing.func)) is None:
            return None
        return _Target(inner.function, inner.first + thing.args, {**inner.named, **thing.keywords})
    if isinstance(thing, BuiltinMethodType):
        for kind, methods in _STAND_INS.items():
            if isinstance(thing.__self__, kind) and thing.__name__ in methods:
                return _Target(methods[thing.__name__], (thing.__self__,))
    if is_followed(call := inspect.getattr_static(type(thing), "__call__", None)):
        return _Target(call, (thing,))
    return _Target(thing) if is_followed(thing) else None


def _worked_out(thing: Any, *arguments: Any) -> Any:
    """A call that can change nothing, made when compiling."""
    if OTHER in arguments:
        raise ValueError(f"no member of {thing.__name__} has this value")
    return list(thing()) if thing.__name__ in _VIEWS else thing(*arguments)


def _as_text(kind: Constant) -> Operation:
    def generate(context: Any, builder: Any, values: Sequence[Any]) -> Any:
        texts = [context.get_constant_generic(builder, types.string, f()) for f in kind.things]
        for place, text in enumerate(texts):
            is_it = builder.icmp_signed("==", values[0], values[0].type(place))
            texts[0] = builder.select(is_it, text, texts[0])
        return texts[0]

    return Operation(types.string, generate)


def _of_pythons_own(kind: Constant, given: Sequence[Any]) -> Operation:
    values: list[Any] = []
    for thing in kind.things:
        owner, name = getattr(thing, "__self__", None), getattr(thing, "__name__", str(kind))
        if isinstance(thing, enum.EnumMeta):
            values += [member.value for member in list[enum.Enum](thing)]
        elif not (isinstance(owner, str) or (isinstance(owner, Mapping) and name in _VIEWS)):
            if isinstance(owner, list | dict | set):
                raise refusal(f"{name} cannot be used here: {UNCHANGING}")
            advice = "; use a tuple, or a frozen dataclass of just fields" * isinstance(thing, type)
            raise refusal(f"{name} cannot be called in compiled code{advice}")
    return tabulated(_worked_out, [kind, *given], values or None)


class _Branch:
    """The call for those of a constant's things that share a function."""

    def __init__(
        self, context: Any, targets: list[_Target], given: Sequence[Any], names: Sequence[str]
    ) -> None:
        function, first, named = targets[0]
        # Each argument is the place of a given one, or the values that the things bring along.
        own = [[each.first[place] for each in targets] for place in range(len(first))]
        unnamed = len(given) - len(names)
        keywords: dict[str, Any] = {name: [each.named[name] for each in targets] for name in named}
        keywords |= {name: place for place, name in enumerate(names, unnamed)}
        try:
            bound = inspect.signature(function).bind(*own, *range(unnamed), **keywords)
        except TypeError as error:
            raise refusal(f"{function.__name__}(): {error}") from None
        self._sources = [
            source if isinstance(source, int) else column(source)
            for name, each in bound.signature.parameters.items()
            for source in [bound.arguments.get(name, [each.default] * len(targets))]
        ]
        self._kinds = [given[s] if isinstance(s, int) else s.kind for s in self._sources]
        self._twin = types.Dispatcher(linking.twin(function))
        self.signature = self._twin.get_call_type(context, tuple(self._kinds), {})

    def generate(self, context: Any, builder: Any, place: Any, given: Sequence[Any]) -> Any:
        values = [
            given[each] if isinstance(each, int) else each.at(context, builder, place)
            for each in self._sources
        ]
        cast = map(partial(context.cast, builder), values, self._kinds, self.signature.args)
        return context.get_function(self._twin, self.signature)(builder, list(cast))


def _branching(
    context: Any, targets: list[_Target], given: Sequence[Any], names: Sequence[str]
) -> Operation:
    shapes = [(each.function, len(each.first), *each.named) for each in targets]
    groups = {shape: [n for n, each in enumerate(shapes) if each == shape] for shape in shapes}
    branches = [_Branch(context, [targets[n] for n in g], given, names) for g in groups.values()]
    kind = context.unify_types(*(each.signature.return_type for each in branches))
    if kind is None:
        raise refusal("the functions that this may call must return the same kind of value")

    def generate(context: Any, builder: Any, values: Sequence[Any]) -> Any:
        result = cgutils.alloca_once(builder, context.get_value_type(kind), zfill=True)
        which = looked_up(builder, [list(groups).index(shape) for shape in shapes], values[0])
        place = looked_up(builder, [groups[s].index(n) for n, s in enumerate(shapes)], values[0])
        end = builder.append_basic_block("called")
        switch = builder.switch(which, end)
        for number, branch in enumerate(branches):
            block = builder.append_basic_block("callee")
            switch.add_case(which.type(number), block)
            builder.position_at_end(block)
            found = branch.generate(context, builder, place, values[1:])
            builder.store(context.cast(builder, found, branch.signature.return_type, kind), result)
            builder.branch(end)
        builder.position_at_end(end)
        return builder.load(result)

    return Operation(kind, generate)


@cache
def _planned(context: Any, kind: Constant, given: tuple[Any, ...], *names: str) -> tuple[Any, Any]:
    targets = [target for thing in kind.things if (target := _target(thing))]
    if all(getattr(each, "__name__", "") == "__str__" for each in kind.things):
        plan = _as_text(kind)
    elif len(targets) == len(kind.things):
        plan = _branching(context, targets, given, names)
    else:
        plan = _of_pythons_own(kind, given)
    return call_signature(plan.kind, given, names), lowering(plan)


def call_plan(kind: Constant, context: Any, unnamed: tuple[Any, ...], named: dict[str, Any]) -> Any:
    """The call's signature, and the key of its code."""
    given = (*unnamed, *named.values())
    given = tuple(k if isinstance(k, types.StringLiteral) else types.unliteral(k) for k in given)
    return _planned(context, kind, given, *named)
