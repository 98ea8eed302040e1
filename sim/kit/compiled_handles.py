"""Teaches numba the handles: their types, their methods, and loops over them."""

import dataclasses
import inspect
import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import (
    lower_builtin,
    lower_getattr,
    make_attribute_wrapper,
    models,
    register_model,
    type_callable,
)

from meeplesim._src.sim.compiler.intrinsics import BYTES, WORD
from meeplesim._src.sim.compiler.link import twin_of
from meeplesim._src.sim.compiler.ordinary.tables import refusal
from meeplesim._src.sim.kit.compiled import WHOLE_TYPES
from meeplesim._src.sim.kit.handles import HANDLES, PileGrid, PileInPlay, PileRow
from meeplesim._src.sim.kit.seen import BY_DIMENSIONS, NOT_COUNTS, SeenGrid, SeenPile, SeenRow
from meeplesim._src.sim.parts.chance import MOST_CARDS

_MOVING_CARDS = (PileInPlay.draw, PileInPlay.move, PileInPlay.move_all)
_ITEMS: dict[type, tuple[Any, str | None]] = {
    PileInPlay: (None, None),
    PileRow: (PileRow.__getitem__, "PileInPlay"),
    PileGrid: (PileGrid._row, "PileRow"),
    SeenPile: (SeenPile._card_at, None),
    SeenRow: (SeenRow._pile, "SeenPile"),
    SeenGrid: (SeenGrid._row, "SeenRow"),
}
"""For each class that a loop can go through: the method that gives an item, and its class."""
_OPERATORS: dict[str, Any] = {
    "__len__": len,
    "__bool__": bool,
    "_is_empty": operator.not_,
    "__contains__": operator.contains,
    "__getitem__": operator.getitem,
}


def _as_declared(parameter: inspect.Parameter, given: Any) -> Any:
    """One type for whatever is given, so that a method is compiled once."""
    if parameter.annotation is bool:
        return types.boolean
    if parameter.annotation == "PileInPlay":
        if given != HANDLE_TYPES["PileInPlay"]:
            raise refusal(f"{parameter.name} must be one pile; a row of piles needs its [index]")
        return given
    if isinstance(given, types.BaseTuple) and len(given) == 2:
        return (
            types.UniTuple(_as_declared(parameter, given[0]), 2)
            if (_as_declared(parameter, given[1]) == types.int64)
            else given
        )
    if not isinstance(given, WHOLE_TYPES):
        raise refusal(f"{parameter.name} must be a whole number, not {_in_words(given)}")
    return types.int64


def _in_words(kind: Any) -> str:
    if isinstance(kind, types.StringLiteral | types.UnicodeType):
        return 'a text; for a card, keep a constant such as ORCHID = Garden.cards["Orchid"]'
    return "a fraction" if isinstance(kind, types.Float) else str(kind)


def _resolved(method: Any, kinds: Sequence[Any]) -> Any:
    is_pair = isinstance(kinds[-1], types.BaseTuple) and len(kinds[-1]) == 2
    if method is PileGrid.__getitem__:
        return PileGrid._cell if isinstance(kinds[1], types.BaseTuple) else PileGrid._row
    if method is SeenGrid.__getitem__ and is_pair:
        return SeenGrid._cell
    if method in (SeenPile.__getitem__, SeenRow.__getitem__, SeenGrid.__getitem__):
        declared = kinds[0].declared
        if declared is SeenPile or not isinstance(kinds[1], WHOLE_TYPES):
            raise refusal(NOT_COUNTS)
        return _ITEMS[declared][0]
    return method


def _signature(typing: Any, method: Any, arguments: Any, keywords: Any) -> Any:
    declared = inspect.signature(method := _resolved(method, arguments))
    try:
        this, *_ = (given := declared.bind(*arguments, **keywords).arguments).values()
    except TypeError as error:
        raise refusal(f"{method.__name__}: {error}") from None
    rest = list(declared.parameters.values())[1:]
    kinds = [this, *(_as_declared(each, given.get(each.name, types.int64)) for each in rest)]
    signature = types.Dispatcher(twin_of(method)).get_call_type(typing, kinds, {})
    return signature.replace(pysig=declared)


def _call(context: Any, builder: Any, method: Any, kinds: Any, values: Any) -> Any:
    if method in _MOVING_CARDS:
        # Beside that work a call costs nothing, and each inlined copy would take long to compile.
        builder.function.attributes.discard("alwaysinline")
        builder.function.attributes.add("noinline")
    function = types.Dispatcher(twin_of(_resolved(method, kinds)))
    signature = function.get_call_type(context.typing_context, kinds, {})
    return context.get_function(function, signature)(builder, values)


def _give_method(kind: type, name: str, method: Any) -> None:
    """numba's `overload_method` would compile it again for each way in which it is called."""
    is_property, method = isinstance(method, property), getattr(method, "fget", method)

    class Call(AbstractTemplate):
        key = _OPERATORS.get(name, (kind, name))

        def generic(self, arguments: Any, keywords: Any) -> Any:
            if name not in _OPERATORS:
                this = (self.this, *arguments)
                return _signature(self.context, method, this, keywords).as_method()
            is_ours = arguments and isinstance(arguments[0], kind)
            return _signature(self.context, method, arguments, keywords) if is_ours else None

    def resolve(template: Any, this: Any) -> Any:
        if is_property:
            return _signature(template.context, method, (this,), {}).return_type
        return types.BoundFunction(Call, this)

    if name in _OPERATORS:
        infer_global(Call.key)(Call)
    else:
        infer_getattr(type(name, (AttributeTemplate,), {"key": kind, f"resolve_{name}": resolve}))
    if is_property:
        lower_getattr(kind, name)(
            lambda c, builder, of, this: _call(c, builder, method, [of], [this])
        )
    else:
        lower_builtin(Call.key, kind, types.VarArg(types.Any))(
            lambda c, builder, signature, values: _call(c, builder, method, signature.args, values)
        )


def give_methods(kind: type, declared: type) -> None:
    for name, method in vars(declared).items():
        is_method = inspect.isfunction(method) or isinstance(method, property)
        if is_method and (name in _OPERATORS or not name.startswith("__")):
            _give_method(kind, name, method)


def lay_out_as_struct(kind: type, members: Callable[[Any], list[tuple[str, Any]]]) -> None:
    @register_model(kind)
    class Model(models.StructModel):
        def __init__(self, manager: Any, instance: Any) -> None:
            super().__init__(manager, instance, members(instance))


class Cursor(types.SimpleIteratorType):
    """Goes over a copy of a pile's cards, or over a row of piles."""

    def __init__(self, over: Any, item: Any) -> None:
        self.over = over
        super().__init__(f"loop over {over}", item)


lay_out_as_struct(
    Cursor,
    lambda cursor: [
        ("over", cursor.over),
        ("place", types.EphemeralPointer(types.int64)),
        ("end", types.int64),
        ("cards", types.EphemeralPointer(types.uint8)),
    ],
)


class HandleType(types.Type):
    declared: Any

    def __init__(self) -> None:
        super().__init__(self.declared.__name__)


class IterableHandleType(HandleType, types.IterableType):
    @property
    def iterator_type(self) -> Cursor:
        return Cursor(self, HANDLE_TYPES.get(_ITEMS[self.declared][1] or "", types.int64))


@lower_builtin("getiter", IterableHandleType)
def _begin_loop(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cursor, declared = (
        context.make_helper(builder, signature.return_type),
        signature.args[0].declared,
    )
    cursor.over, cursor.place = arguments[0], cgutils.alloca_once_value(builder, WORD(0))
    if declared is PileInPlay:
        span = _call(context, builder, PileInPlay._span, signature.args, arguments)
        address, cursor.end = cgutils.unpack_tuple(builder, span)
        cards = builder.inttoptr(address, BYTES)
        copy = cgutils.alloca_once(builder, ir.IntType(8), size=MOST_CARDS)
        pile = context.make_helper(builder, signature.args[0], arguments[0])
        may_change = cgutils.is_true(builder, pile.is_live)
        with builder.if_then(may_change):
            cgutils.raw_memcpy(builder, copy, cards, cursor.end, 1)
        cursor.cards = builder.select(may_change, copy, cards)
    else:
        cursor.end = _call(context, builder, declared.__len__, signature.args, arguments)
    return cursor._getvalue()


@lower_builtin("iternext", Cursor)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_in_loop(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    over = signature.args[0].over
    cursor = context.make_helper(builder, signature.args[0], arguments[0])
    place = builder.load(cursor.place)
    is_valid = builder.icmp_signed("<", place, cursor.end)
    result.set_valid(is_valid)
    with builder.if_then(is_valid):
        if over.declared is PileInPlay:
            result.yield_(builder.zext(builder.load(builder.gep(cursor.cards, [place])), WORD))
        else:
            item = _ITEMS[over.declared][0]
            result.yield_(_call(context, builder, item, (over, types.int64), (cursor.over, place)))
        builder.store(builder.add(place, WORD(1)), cursor.place)


def seen_members(declared: type) -> dict[str, Any]:
    dimensions = next(count for count, each in BY_DIMENSIONS.items() if each is declared)
    kinds = {"_counts": types.int16, "_order": types.uint8}
    return {name: types.Array(kind, dimensions, "C", readonly=True) for name, kind in kinds.items()}


def _give_constructor(kind: type, declared: type, members: dict[str, Any]) -> None:
    # numba reads the typer's signature, so it cannot be written with a star.
    def typer(*numbers: Any) -> Any:
        return kind()

    by_place = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter(name, by_place) for name in members]
    typer.__dict__["__signature__"] = inspect.Signature(parameters)
    type_callable(declared)(lambda context: typer)

    @lower_builtin(declared, *members.values())
    def construct(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, values)


def _refuse_array_methods(kind: type) -> None:
    @infer_getattr
    class ArrayMethods(AttributeTemplate):
        key = kind

        def generic_resolve(self, pile: Any, name: str) -> None:
            if not hasattr(pile.declared, name) and name not in seen_members(pile.declared):
                raise refusal(NOT_COUNTS)


def _handle_type(declared: Any) -> Any:
    base = IterableHandleType if hasattr(declared, "__len__") else HandleType
    kind = type(f"{declared.__name__}Type", (base,), {"declared": declared})
    members = {field.name: types.int64 for field in dataclasses.fields(declared)}
    if declared in BY_DIMENSIONS.values():
        members = seen_members(declared)
        _refuse_array_methods(kind)
    if declared is SeenPile:
        kind.why_not_counts = NOT_COUNTS  # type: ignore[attr-defined]
        _give_method(kind, "__getitem__", SeenPile.__getitem__)
    lay_out_as_struct(kind, lambda instance: [(name[1:], each) for name, each in members.items()])
    for name in members:
        make_attribute_wrapper(kind, name[1:], name)
    give_methods(kind, declared)
    if declared in (PileInPlay, PileRow, SeenPile, SeenRow):
        _give_constructor(kind, declared, members)
    return kind()


HANDLE_TYPES = {each.__name__: _handle_type(each) for each in (*HANDLES, *BY_DIMENSIONS.values())}
