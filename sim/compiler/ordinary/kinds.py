"""numba types whose value is one of some Python objects, all known when compiling.

At run time such a value is just a number. Whatever is asked of it is worked out in Python for
each of the objects beforehand, and becomes a look-up in a table.
"""

import enum
import inspect
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from numbers import Integral, Real
from types import MethodType
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import models, register_model
from numba.np.numpy_support import from_dtype

from meeplesim._src.sim.parts.plain import NO_LABEL, Chosen, Label

WORD = ir.IntType(64)
Generate = Callable[..., Any]


@dataclass
class Linking:
    """What the types need to know of the compilation that is going on."""

    twin: Callable[[Any], Any] = lambda function: function
    names: set[str] = field(default_factory=set)
    """The attributes that users' code mentions."""
    texts: set[str] = field(default_factory=set)
    """The strings that it mentions."""
    number: int = 0
    """Objects may change from one compilation to the next, so each has types of its own."""


linking = Linking()
_compilations = count(1)


@contextmanager
def linked_by(twin: Callable[[Any], Any], names: set[str], texts: set[str]) -> Iterator[None]:
    before = vars(linking).copy()  # one compilation can begin another
    vars(linking).update(twin=twin, names=names, texts=texts, number=next(_compilations))
    try:
        yield
    finally:
        vars(linking).update(before)


def sameness(thing: Any) -> Any:
    if type(thing) in (str, int, float, bool, type(None)):
        return type(thing), thing
    return (id(thing.__self__), thing.__func__) if isinstance(thing, MethodType) else id(thing)


def _distinct(things: Iterable[Any]) -> list[Any]:
    return list({sameness(thing): thing for thing in things}.values())


def call_signature(result: Any, given: Sequence[Any], names: Sequence[str]) -> Any:
    """For a call of a value, whose last arguments are given by these names."""
    unnamed = [f"_{place}" for place in range(len(given) - len(names))]
    usual = inspect.Parameter.POSITIONAL_OR_KEYWORD
    order = inspect.Signature([inspect.Parameter(name, usual) for name in (*unnamed, *names)])
    # numba finds a call's code by its types alone, and `f(a=1)` must not get that of `f(b=1)`.
    return result(*given).replace(recvr=types.StringLiteral(" ".join(names)), pysig=order)


class Constant(types.Callable):
    """One of `things`, held as its place among them."""

    call_plan: Callable[..., Any]

    def __init__(self, things: Sequence[Any]) -> None:
        self.things = tuple(things)
        self.places = {sameness(thing): place for place, thing in enumerate(things)}
        self._key = (linking.number, tuple(self.places))
        self._hash, self._calls = hash(self._key), dict[Any, Generate]()
        kinds = dict.fromkeys(type(thing).__name__ for thing in things)
        super().__init__(f"constant {' or '.join(list(kinds)[:3])}")

    @property
    def key(self) -> Hashable:
        return self._key

    def __hash__(self) -> int:
        return self._hash

    def can_convert_to(self, context: Any, other: Any) -> Any:
        is_among = isinstance(other, Constant) and self.places.keys() <= other.places.keys()
        return Conversion.safe if is_among else None

    def unify(self, context: Any, other: Any) -> Any:
        if not isinstance(other, Constant):
            return None
        for whole, part in ((self, other), (other, self)):
            if part.places.keys() <= whole.places.keys():
                return whole
        return constant([*self.things, *other.things])

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        signature, generate = self.call_plan(context, tuple(arguments), dict(keywords))
        self._calls[signature.as_function().args] = generate
        return signature

    def get_impl_key(self, signature: Any) -> Generate:
        return self._calls[signature.args]

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True


class Walk(types.SimpleIteratorType):
    """Goes through a stretch of `items`, which are those of several containers end to end."""

    def __init__(self, container: "Container") -> None:
        self.container = container
        lists = [items_of(thing) for thing in container.things]
        self.bounds = np.cumsum([0, *map(len, lists)]).tolist()
        self.items = column([item for items in lists for item in items] or [0])
        super().__init__(f"walk through a {container}", self.items.kind)

    @property
    def key(self) -> Hashable:
        return self.container


class Container(Constant, types.IterableType):
    """A constant that a loop can go through."""

    @property
    def iterator_type(self) -> Walk:
        if "_walk" not in vars(self):
            self._walk = Walk(self)
        return self._walk

    @property
    def dtype(self) -> Any:
        return self.iterator_type.yield_type


class Named(types.Integer):
    """A whole number that stands for one of `things`: a `Choice`'s word, or an `IntEnum` member."""

    def __init__(self, things: Iterable[Any]) -> None:
        self.things = tuple(things)
        first = self.things[0]
        self._key = first.names if isinstance(first, Chosen) else (linking.number, type(first))
        super().__init__("int64")  # by which name numba finds its numpy type

    @property
    def key(self) -> Any:
        return self._key

    def can_convert_to(self, context: Any, other: Any) -> Any:
        found = None if isinstance(other, Named) else context.can_convert(types.int64, other)
        return found and max(found, Conversion.promote)


class Labelled(Named):
    """A card, or another thing on an axis. Any whole number or label can take its place."""

    def __init__(self, labels: tuple[str, ...]) -> None:
        self.labels = labels
        super().__init__(Label(place, labels) for place in (*range(len(labels)), -1))

    @property
    def key(self) -> Any:
        return self.labels

    def unify(self, context: Any, other: Any) -> Any:
        """A list of cards stays one when a bare number is added to it."""
        is_bare = isinstance(other, types.Integer) and not isinstance(other, Named)
        if is_bare or getattr(other, "labels", None) == self.labels:
            return Labelled(self.labels)
        return super().unify(context, other)

    def can_convert_from(self, context: Any, other: Any) -> Any:
        is_text = isinstance(other, types.StringLiteral | types.UnicodeType)
        return Conversion.unsafe if is_text or isinstance(other, types.Integer) else None


def if_mentioned(labels: tuple[str, ...]) -> tuple[str, ...]:
    """The labels, if users' code mentions one. Otherwise bare numbers compile more quickly."""
    return () if linking.texts.isdisjoint((*labels, NO_LABEL)) else labels


@register_model(Labelled)
@register_model(Constant)
@register_model(Container)
@register_model(Named)
class _WordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD)


@register_model(Walk)
class _WalkModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        place = types.EphemeralPointer(types.int64)
        super().__init__(manager, kind, [("place", place), ("end", types.int64)])


def items_of(container: Any) -> list[Any]:
    """As Python goes through them; but a set of texts is sorted, as it has no lasting order."""
    is_unordered = isinstance(container, set | frozenset)
    if is_unordered and not all(isinstance(each, Real) for each in container):
        return sorted(container, key=repr)
    return list(container)


def constant(things: Iterable[Any]) -> Constant:
    things = _distinct(things)
    if len({type(thing) for thing in things}) == 1 and isinstance(things[0], enum.Enum):
        things = _distinct([*type(things[0]), *things])
    has_items = all(
        isinstance(each, Collection) and not isinstance(each, str | enum.Enum) for each in things
    )
    return (Container if has_items else Constant)(things)


class Column(NamedTuple):
    """Some values as one numba type, and how to generate the one at a place."""

    kind: Any
    at: Callable[[Any, Any, Any], Any]


def looked_up(builder: Any, numbers: Sequence[Any], place: Any, kind: Any = WORD) -> Any:
    if len(set(numbers)) == 1:
        return kind(numbers[0])
    name = builder.module.get_unique_name("table")
    table = cgutils.global_constant(builder, name, ir.ArrayType(kind, len(numbers))(list(numbers)))
    return builder.load(builder.gep(table, [WORD(0), place]))


def _numbers(kind: Any, numbers: Sequence[Any], stored: Any = WORD) -> Column:
    return Column(kind, lambda context, builder, place: looked_up(builder, numbers, place, stored))


def is_a_tuple(value: Any) -> bool:
    """Whether numba's own tuples serve: for a few things of mixed kinds, or numbers in a grid."""
    if not isinstance(value, tuple) or len(value) > 1000:
        return False
    if hasattr(value, "_fields"):
        methods = set(dir(value)) - set(dir(())) - set(value._fields)
        return linking.names.isdisjoint(name for name in methods if not name.startswith("_"))
    kinds = {_family(each) for each in value}
    return len(kinds) != 1 or kinds <= {Real, str} or _is_grid(value)


def _family(value: Any) -> Any:
    return next((kind for kind in (enum.Enum, Real, str) if isinstance(value, kind)), object)


def _is_grid(rows: Sequence[Any]) -> bool:
    if all(isinstance(row, np.ndarray) for row in rows):
        return len({(row.dtype, row.ndim) for row in rows}) == 1
    if not all(type(row) is tuple for row in rows) or len(set(map(len, rows))) != 1:
        return False
    cells = [cell for row in rows for cell in row]
    return len(set(map(type, cells))) == 1 and (_family(cells[0]) is Real or _is_grid(cells))


def _tuples(values: Sequence[Any]) -> Column:
    slots = [column(slot) for slot in zip(*values, strict=True)]
    kind = types.BaseTuple.from_types([slot.kind for slot in slots], type(values[0]))

    def at(context: Any, builder: Any, place: Any) -> Any:
        return context.make_tuple(builder, kind, [s.at(context, builder, place) for s in slots])

    return Column(kind, at)


def _arrays(values: Sequence[Any]) -> Column:
    stack = np.stack(values)
    kind = types.Array(from_dtype(stack.dtype), stack.ndim - 1, "C", readonly=True)
    whole = kind.copy(ndim=stack.ndim)

    def at(context: Any, builder: Any, place: Any) -> Any:
        arguments = [context.make_constant_array(builder, whole, stack), place]
        return context.compile_internal(builder, _row, kind(whole, types.int64), arguments)

    return Column(kind, at)


def _row(stack: Any, place: int) -> Any:
    return stack[place]


def _optional(values: Sequence[Any]) -> Column:
    some = next(each for each in values if each is not None)
    inner = column([some if each is None else each for each in values])
    kind, valid = types.Optional(inner.kind), column([each is not None for each in values])

    def at(context: Any, builder: Any, place: Any) -> Any:
        optional = context.make_helper(builder, kind)
        optional.valid = valid.at(context, builder, place)
        optional.data = inner.at(context, builder, place)
        return optional._getvalue()

    return Column(kind, at)


def column(values: Sequence[Any]) -> Column:
    """The most ordinary type that holds them all."""
    first = values[0]
    is_alike = all(type(each) is type(first) for each in values)

    def each_is(kind: Any) -> bool:
        return all(isinstance(each, kind) for each in values)

    if each_is(type(None)):
        return Column(types.none, lambda context, builder, place: context.get_dummy_value())
    if any(each is None for each in values):
        return _optional(values)
    if each_is(bool | np.bool_):
        return _numbers(types.boolean, list(map(int, values)), ir.IntType(1))
    if each_is(Integral):
        kind = Named(type(first)) if is_alike and isinstance(first, enum.IntEnum) else types.int64
        return _numbers(kind, [(int(each) + 2**63) % 2**64 - 2**63 for each in values])
    if each_is(Real):
        return _numbers(types.float64, list(map(float, values)), ir.DoubleType())
    if is_alike and all(is_a_tuple(each) and len(each) == len(first) for each in values):
        has_one_kind = not hasattr(first, "_fields") and len(set(map(_family, first))) == 1
        if not (has_one_kind and _family(first[0]) is str):
            return _tuples(values)
    is_stack = each_is(np.ndarray) and len({(each.dtype, each.shape) for each in values}) == 1
    if is_stack and first.ndim and not first.dtype.hasobject:
        return _arrays(values)
    kind = constant(values)
    return _numbers(kind, [kind.places[sameness(each)] for each in values])
