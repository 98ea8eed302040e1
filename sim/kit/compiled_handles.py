"""Teaches numba the handles: their parts, their methods, and loops over them."""

import inspect
import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import (
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)
from numba.np.numpy_support import from_dtype

from meeplesim._src.sim.compiler.intrinsics import BYTES, WORD
from meeplesim._src.sim.compiler.link import twin_of
from meeplesim._src.sim.compiler.ordinary.kinds import Labelled, call_signature
from meeplesim._src.sim.compiler.ordinary.operations import (
    TEXT,
    bare,
    lowering,
    without_constant_numbers,
)
from meeplesim._src.sim.compiler.ordinary.tables import Operation, refusal
from meeplesim._src.sim.kit.directory import HANDLES, Part
from meeplesim._src.sim.kit.handles import NOT_COUNTS, OwnHand, Readable, RecordedPile, Row
from meeplesim._src.sim.kit.stocks import NO_CARD
from meeplesim._src.sim.parts.chance import MOST_CARDS

WHOLE_TYPES = (types.Integer, types.Boolean, types.IntEnumMember)
_ADDRESSES = [(name, types.CPointer(types.uint8)) for name in ("home", "table", "entry")]
HOME, TABLE, ENTRY = range(3)
"""The places of those addresses in a compiled handle."""
_GIVING_CARDS = ("draw", "top", "__getitem__")
_MOVING_CARDS = ("draw", "move", "move_all")
_OPERATORS: dict[Any, str] = {
    len: "__len__",
    bool: "__bool__",
    operator.not_: "_is_empty",
    operator.contains: "__contains__",
    operator.getitem: "__getitem__",
}


class HandleType(types.Type):
    """`labels` names the cards, if the code compares cards with their names."""

    def __init__(self, class_name: str, labels: tuple[str, ...]) -> None:
        self.class_name = class_name
        self.labels = labels
        super().__init__(class_name)

    @property
    def key(self) -> Any:
        return self.class_name, self.labels

    @property
    def declared(self) -> Any:
        return HANDLES[self.class_name]

    @property
    def card(self) -> Any:
        return Labelled(self.labels) if self.labels else types.int64

    @property
    def why_not_counts(self) -> str | None:
        return NOT_COUNTS if self.declared is RecordedPile else None

    def method(self, name: str) -> Any:
        return inspect.getattr_static(self.declared, name, None)


class IterableHandleType(HandleType, types.IterableType):
    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self)


def handle_type(class_name: str, labels: tuple[str, ...] = ()) -> HandleType:
    is_iterable = issubclass(HANDLES[class_name], Readable | Row)
    return (IterableHandleType if is_iterable else HandleType)(class_name, labels)


class IndexedType(types.Type):
    """A part that still needs its index. Its value is the handle's."""

    def __init__(self, handle: HandleType, part: str) -> None:
        self.handle = handle
        self.part = part
        super().__init__(f"{handle}.{part}")


class Cursor(types.SimpleIteratorType):
    """Goes over a copy of a pile's cards, or over a row of piles."""

    def __init__(self, over: HandleType) -> None:
        self.over = over
        self.is_over_cards = issubclass(over.declared, Readable)
        item = over.card
        if not self.is_over_cards:
            item = handle_type(over.declared.parts["_items"].target, over.labels)
        super().__init__(f"loop over {over}", item)

    @property
    def key(self) -> Any:
        return self.over


class CardOrHand(Labelled):
    """What `view.hand[index]` gives: a card, whose `len` is that of the hand of seat `index`."""

    why_no_truth = "to ask whether a seat holds any cards, write len(view.hand[seat]) > 0"


class Method(types.Callable):
    """A method with its object, whose value it has. `planner` gets the types of a call."""

    def __init__(self, this: Any, name: str, planner: Callable[..., Operation]) -> None:
        self.this = this
        self.method_name = name
        self._planner = planner
        self._calls: dict[Any, Any] = {}
        super().__init__(f"{this}.{name}")

    @property
    def key(self) -> Any:
        return self.this, self.method_name

    def get_call_type(self, context: Any, unnamed: Any, named: Any) -> Any:
        named = dict(named)
        given = without_constant_numbers((*unnamed, *named.values()))
        plan = self._planner(context, self.method_name, (self.this, *given), tuple(named))
        signature = call_signature(plan.kind, given, tuple(named))
        self._calls[signature.as_function().args] = _lowering(plan)
        return signature

    def get_impl_key(self, signature: Any) -> Any:
        return self._calls[signature.args]

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True


_lowering = cache(lowering)


def lay_out_as_struct(kind: type, members: Callable[[Any], list[tuple[str, Any]]]) -> None:
    @register_model(kind)
    class Model(models.StructModel):
        def __init__(self, manager: Any, instance: Any) -> None:
            super().__init__(manager, instance, members(instance))


for _kind in (HandleType, IterableHandleType, IndexedType):
    lay_out_as_struct(_kind, lambda kind: _ADDRESSES)
lay_out_as_struct(Method, lambda method: getattr(method.this, "members", _ADDRESSES))
lay_out_as_struct(CardOrHand, lambda kind: [("card", types.int64), ("size", types.int64)])
lay_out_as_struct(
    Cursor,
    lambda cursor: [
        ("over", cursor.over),
        ("place", types.EphemeralPointer(types.int64)),
        ("end", types.int64),
        ("cards", types.EphemeralPointer(types.uint8)),
    ],
)


def _fail_if(context: Any, builder: Any, condition: Any, message: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, IndexError, (message,))


# Parts


def _type_of(part: Part) -> Any:
    if part.target:
        return handle_type(part.target)
    return types.CPointer(from_dtype(np.dtype(part.dtype))) if part.is_array else types.int64


def _in_entry(builder: Any, handle: Any, slot: int) -> Any:
    entry = builder.bitcast(builder.extract_value(handle, ENTRY), ir.IntType(32).as_pointer())
    number = builder.load(builder.gep(entry, [WORD(slot)]))
    number.set_metadata("invariant.load", builder.module.add_metadata([]))
    return builder.sext(number, WORD)


def _address(builder: Any, handle: Any, part: Part, index: Any) -> Any:
    origin = TABLE if part.is_on_table else HOME
    if part.dtype is None:  # a fixed number or a link, which lies in the directory
        origin = ENTRY
    offset = _in_entry(builder, handle, part.slot)
    if index is not None:
        if part.target:  # entries of one class are all as long
            step = WORD(8 * len(HANDLES[part.target].parts))
        else:
            step = _in_entry(builder, handle, part.slot + 1)
        offset = builder.add(offset, builder.mul(index, step))
    address = builder.gep(builder.extract_value(handle, origin), [offset])
    if part.target:
        return address
    bits = 8 * np.dtype(part.dtype or np.int32).itemsize
    return builder.bitcast(address, ir.IntType(bits).as_pointer())


def _read_part(builder: Any, handle: Any, part: Part, index: Any = None) -> Any:
    if part.dtype is None and not part.target and index is None:
        return _in_entry(builder, handle, part.slot)
    address = _address(builder, handle, part, index)
    if part.target:
        return builder.insert_value(handle, address, ENTRY)
    if part.is_array:
        return address
    widen = builder.zext if part.dtype is np.uint8 else builder.sext
    return widen(builder.load(address), WORD)


@templates.infer_getattr
class _HandleAttributes(templates.AttributeTemplate):
    key = HandleType

    def generic_resolve(self, handle: HandleType, name: str) -> Any:
        member = handle.method(name)
        if isinstance(member, Part):
            return IndexedType(handle, name) if member.is_indexed else _type_of(member)
        if isinstance(member, property):
            return plan_method(self.context, name, (handle,), ()).kind
        if inspect.isfunction(member):
            return Method(handle, name, plan_method)
        if issubclass(handle.declared, Row) and handle.class_name.startswith("Pile"):
            raise refusal(f"a row of piles has no {name}; pick one pile with [index]")
        raise refusal(handle.method("why_not") or f"a pile or a die has no {name}")


@lower_getattr_generic(HandleType)
def _get(context: Any, builder: Any, handle: HandleType, value: Any, name: str) -> Any:
    member = handle.method(name)
    if isinstance(member, property):
        plan = plan_method(context.typing_context, name, (handle,), ())
        return plan.generate(context, builder, [value])
    is_a_number = isinstance(member, Part) and not member.is_indexed
    return _read_part(builder, value, member) if is_a_number else value


@lower_setattr_generic(HandleType)
def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    handle, given = signature.args
    address = _address(builder, values[0], handle.method(name), None)
    stored = from_dtype(np.dtype(handle.method(name).dtype))
    builder.store(context.cast(builder, values[1], given, stored), address)


# Methods


def _in_words(kind: Any) -> str:
    if isinstance(kind, types.SliceType):
        return "a slice; for some of a pile's cards, write list(pile)[:2]"
    if isinstance(kind, TEXT):
        return "a text"
    return "a fraction" if isinstance(kind, types.Float) else str(kind)


def as_whole(name: str, given: Any) -> Any:
    if not isinstance(bare(given), WHOLE_TYPES):
        raise refusal(f"{name} must be a whole number, not {_in_words(given)}")
    return types.int64


def _as_declared(parameter: inspect.Parameter, given: Any, this: Any) -> Any:
    """One type for whatever is given, so that a method is compiled once."""
    if parameter.annotation is bool:
        return types.boolean
    if parameter.annotation == "PileInPlay":
        if getattr(given, "class_name", "") != "PileInPlay":
            raise refusal(f"{parameter.name} must be one pile; a row of piles needs its [index]")
        return handle_type("PileInPlay")
    if parameter.name == "card" and isinstance(given, TEXT):
        if not this.labels:
            raise refusal(f"no card is called {getattr(given, 'literal_value', 'that')!r}")
        return types.int64
    if isinstance(given, types.BaseTuple) and parameter.annotation == tuple[int, int]:
        return types.Tuple([as_whole("an index", given[0]), as_whole("an index", given[1])])
    return as_whole(parameter.name, given)


def _function_of(this: Any, name: str, given: Sequence[Any]) -> Any:
    if name == "__getitem__":
        is_pair = isinstance(given[0], types.BaseTuple) and len(given[0]) == 2
        is_whole = isinstance(given[0], WHOLE_TYPES)
        if this.class_name.startswith("Recorded") and not (is_whole or this.method("_cell")):
            raise refusal(NOT_COUNTS)
        if this.declared is RecordedPile:
            raise refusal(NOT_COUNTS)
        if is_pair and this.method("_cell"):
            if this.class_name.startswith("Recorded") and types.slice2_type in given[0]:
                raise refusal(NOT_COUNTS)
            return this.method("_cell")
        return this.method("_item") or this.method(name)
    member = this.method(name)
    return member.fget if isinstance(member, property) else member


def call_twin(context: Any, builder: Any, function: Any, kinds: Any, values: Any) -> Any:
    twin = types.Dispatcher(twin_of(function))
    signature = twin.get_call_type(context.typing_context, tuple(kinds), {})
    return context.get_function(twin, signature)(builder, values)


@cache
def plan_method(
    typing: Any, name: str, given: tuple[Any, ...], names: tuple[str, ...]
) -> Operation:
    """A call of a plain method. `given` has the types of its object and its arguments."""
    this = given[0]
    function = _function_of(this, name, given[1:])
    unnamed = len(given) - len(names)
    declared = inspect.signature(function)
    try:
        bound = declared.bind(*range(unnamed), **{n: p for p, n in enumerate(names, unnamed)})
    except TypeError as error:
        raise refusal(f"{name}: {error}") from None
    _, *parameters = declared.parameters.values()
    places = [bound.arguments.get(each.name) for each in parameters]
    kinds = [handle_type(this.class_name) if isinstance(this, HandleType) else this]
    for parameter, place in zip(parameters, places, strict=True):
        kinds.append(_as_declared(parameter, types.int64 if place is None else given[place], this))
    result = types.Dispatcher(twin_of(function)).get_call_type(typing, tuple(kinds), {}).return_type
    if isinstance(result, HandleType):
        result = handle_type(result.class_name, this.labels)
    elif name == "__getitem__" and this.declared is OwnHand:
        result = CardOrHand(this.labels)
    elif name in _GIVING_CARDS and issubclass(this.declared, Readable):
        result = this.card

    def generate(context: Any, builder: Any, values: Sequence[Any]) -> Any:
        arguments = [values[0]]
        for parameter, place, kind in zip(parameters, places, kinds[1:], strict=True):
            if place is None:
                arguments.append(context.get_constant(kind, parameter.default))
            elif isinstance(kind, HandleType):
                arguments.append(values[place])
            else:
                wanted = this.card if isinstance(given[place], TEXT) else kind
                arguments.append(context.cast(builder, values[place], given[place], wanted))
        if name in _MOVING_CARDS:
            # Each inlined copy takes long to compile, so LLVM decides whether one pays.
            builder.function.attributes.discard("alwaysinline")
        found = call_twin(context, builder, function, kinds, arguments)
        if isinstance(result, CardOrHand):
            return cgutils.make_anonymous_struct(builder, cgutils.unpack_tuple(builder, found))
        return found

    return Operation(result, generate)


def _plan_operator(typing: Any, operation: Any, given: tuple[Any, ...]) -> Operation | None:
    this = given[0]
    if isinstance(this, HandleType) and this.method(_OPERATORS[operation]):
        return plan_method(typing, _OPERATORS[operation], given, ())
    if isinstance(this, IndexedType) and operation is operator.getitem:
        part = this.handle.method(this.part)

        def read(context: Any, builder: Any, values: Sequence[Any]) -> Any:
            index = context.cast(builder, values[1], given[1], types.int64)
            return _read_part(builder, values[0], part, index)

        return Operation(_type_of(part), read)
    if isinstance(this, CardOrHand) and operation is len:
        return Operation(types.int64, _size_of_hand)
    return None


def _teach(operation: Any) -> None:
    keys: dict[Any, Any] = {}

    class Template(templates.AbstractTemplate):
        key = operation
        prefer_literal = True

        def generic(self, given: Any, keywords: Any) -> Any:
            if not (given and isinstance(given[0], HandleType | IndexedType | CardOrHand)):
                return None
            given = without_constant_numbers(given)
            if (plan := _plan_operator(self.context, operation, given)) is None:
                return None
            if given not in keys:
                keys[given] = lowering(plan)
            return plan.kind(*given)

        def get_impl_key(self, signature: Any) -> Any:
            return keys[signature.args]

    templates.infer_global(operation, types.Function(Template))


for _operation in _OPERATORS:
    _teach(_operation)


def _size_of_hand(context: Any, builder: Any, values: Sequence[Any]) -> Any:
    size = builder.extract_value(values[0], 1)
    _fail_if(context, builder, builder.icmp_signed("<", size, WORD(0)), "there is no such seat")
    return size


@lower_cast(CardOrHand, types.Integer)
@lower_cast(CardOrHand, types.Float)
@lower_cast(CardOrHand, types.Boolean)
def _as_a_card(context: Any, builder: Any, both: Any, kind: Any, value: Any) -> Any:
    card = builder.extract_value(value, 0)
    is_missing = builder.icmp_signed("==", card, WORD(NO_CARD))
    _fail_if(context, builder, is_missing, "the pile has no card at that place")
    return context.cast(builder, card, types.int64, kind)


# Loops


@lower_builtin("getiter", IterableHandleType)
def _begin_loop(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    over = signature.args[0]
    unlabelled = handle_type(over.class_name)
    cursor = context.make_helper(builder, signature.return_type)
    cursor.over = values[0]
    cursor.place = cgutils.alloca_once_value(builder, WORD(0))
    if signature.return_type.is_over_cards:
        cards = cgutils.alloca_once(builder, BYTES.pointee, size=MOST_CARDS)
        kinds = [unlabelled, types.CPointer(types.uint8)]
        cursor.end = call_twin(context, builder, Readable._list_into, kinds, [values[0], cards])
        cursor.cards = cards
    else:
        cursor.end = call_twin(context, builder, Row.__len__, [unlabelled], values)
    return cursor._getvalue()


@lower_builtin("iternext", Cursor)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_in_loop(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind = signature.args[0]
    cursor = context.make_helper(builder, kind, values[0])
    place = builder.load(cursor.place)
    is_valid = builder.icmp_signed("<", place, cursor.end)
    result.set_valid(is_valid)
    with builder.if_then(is_valid):
        if kind.is_over_cards:
            result.yield_(builder.zext(builder.load(builder.gep(cursor.cards, [place])), WORD))
        else:
            result.yield_(_read_part(builder, cursor.over, kind.over.method("_items"), place))
        builder.store(builder.add(place, WORD(1)), cursor.place)
