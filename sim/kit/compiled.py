"""The compiled forms of the kit's primitives, of its handles, and of the joined state."""

import dataclasses
import hashlib
import inspect
import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.errors import RequireLiteralValue
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr,
    lower_getattr_generic,
    lower_setattr_generic,
    make_attribute_wrapper,
    models,
    register_model,
    type_callable,
)

from sim.compiler.intrinsics import BYTES, WORD
from sim.compiler.intrinsics import _of_words as of_words
from sim.compiler.link import twin_of
from sim.compiler.ordinary.tables import refusal
from sim.kit import piles, sampling
from sim.kit.components import Kit
from sim.kit.handles import HANDLES, PileGrid, PileInPlay, PileRow
from sim.kit.joining import may_write, read_spelling, why_not
from sim.kit.memory import HEADER, ROW
from sim.parts.chance import MOST_CARDS

_RECORDS = ("table", "me", "rules")
_WHOLE = (types.Integer, types.Boolean, types.IntEnumMember)
_MOVING_CARDS = (PileInPlay.draw, PileInPlay.move, PileInPlay.move_all)
_OPERATORS: dict[str, Any] = {
    "__len__": len,
    "__bool__": bool,
    "_is_empty": operator.not_,
    "__contains__": operator.contains,
    "__getitem__": operator.getitem,
}


@intrinsic
def numbers_at(typing: Any, address: Any, kind: Any) -> Any:
    pointer = types.CPointer(kind.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(pointer))

    return pointer(types.int64, kind), generate


@intrinsic
def whole(typing: Any, number: Any) -> Any:
    if not isinstance(number, _WHOLE):
        return None
    return types.int64(types.int64), lambda context, builder, signature, arguments: arguments[0]


def _in_plan(builder: Any, plan: Any, entry: Any) -> Any:
    numbers = builder.inttoptr(plan, ir.IntType(32).as_pointer())
    number = builder.load(builder.gep(numbers, [entry]))
    number.set_metadata("invariant.load", builder.module.add_metadata([]))
    return builder.sext(number, WORD)


@intrinsic
def header(typing: Any, plan: Any, entry: Any) -> Any:
    return of_words(2, _in_plan)


@intrinsic
def row(typing: Any, plan: Any, pile: Any, entry: Any) -> Any:
    def build(builder: Any, plan: Any, pile: Any, entry: Any) -> Any:
        start = builder.add(builder.mul(pile, WORD(ROW)), WORD(HEADER))
        return _in_plan(builder, plan, builder.add(start, entry))

    return of_words(3, build)


@cache
def _shared(function: Any) -> Any:
    def typer(typing: Any, *numbers: Any) -> Any:
        symbol, words = function.provide(), (types.int64,) * len(numbers)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            convention, given = context.call_conv, cgutils.unpack_tuple(builder, arguments[0])
            kind = convention.get_function_type(types.int64, words)
            callee = cgutils.get_or_insert_function(builder.module, kind, symbol)
            pairs = zip(given, numbers, strict=True)
            values = [context.cast(builder, *pair, types.int64) for pair in pairs]
            status, result = convention.call_function(builder, callee, types.int64, words, values)
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return result

        return types.int64(types.StarArgTuple(numbers)), generate

    return intrinsic(typer)


def __getattr__(name: str) -> Any:
    """The functions that are marked `shared`."""
    for module in (piles, sampling):
        if hasattr(found := getattr(module, name, None), "provide"):
            return _shared(found)
    raise AttributeError(name)


def _as_declared(parameter: inspect.Parameter, given: Any) -> Any:
    """One type for whatever is given, so that a method is compiled once."""
    if parameter.annotation is bool:
        return types.boolean
    if parameter.annotation == "PileInPlay":
        if given != _TYPES["PileInPlay"]:
            raise refusal(f"{parameter.name} must be one pile; a row of piles needs its [index]")
        return given
    if isinstance(given, types.BaseTuple) and len(given) == 2:
        return (
            types.UniTuple(_as_declared(parameter, given[0]), 2)
            if (_as_declared(parameter, given[1]) == types.int64)
            else given
        )
    if not isinstance(given, _WHOLE):
        raise refusal(f"{parameter.name} must be a whole number, not {_in_words(given)}")
    return types.int64


def _in_words(kind: Any) -> str:
    if isinstance(kind, types.StringLiteral | types.UnicodeType):
        return 'a text; for a card, keep a constant such as ORCHID = Garden.cards["Orchid"]'
    return "a fraction" if isinstance(kind, types.Float) else str(kind)


def _resolved(method: Any, kinds: Sequence[Any]) -> Any:
    if method is PileGrid.__getitem__:
        return PileGrid._cell if isinstance(kinds[1], types.BaseTuple) else PileGrid._row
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


def _give_methods(kind: type, declared: type) -> None:
    for name, method in vars(declared).items():
        is_method = inspect.isfunction(method) or isinstance(method, property)
        if is_method and (name in _OPERATORS or not name.startswith("__")):
            _give_method(kind, name, method)


def _struct(kind: type, members: Callable[[Any], list[tuple[str, Any]]]) -> None:
    @register_model(kind)
    class Model(models.StructModel):
        def __init__(self, manager: Any, instance: Any) -> None:
            super().__init__(manager, instance, members(instance))


class Cursor(types.SimpleIteratorType):
    """Goes over a copy of a pile's cards, or over a row of piles."""

    def __init__(self, over: Any, item: Any) -> None:
        self.over = over
        super().__init__(f"loop over {over}", item)


_struct(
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
        items = {PileRow: _TYPES["PileInPlay"], PileGrid: _TYPES["PileRow"]}
        return Cursor(self, items.get(self.declared, types.int64))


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
        cursor.cards = cgutils.alloca_once(builder, ir.IntType(8), size=MOST_CARDS)
        cgutils.raw_memcpy(builder, cursor.cards, builder.inttoptr(address, BYTES), cursor.end, 1)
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
            item = PileGrid._row if over.declared is PileGrid else PileRow.__getitem__
            result.yield_(_call(context, builder, item, (over, types.int64), (cursor.over, place)))
        builder.store(builder.add(place, WORD(1)), cursor.place)


def _handle_type(declared: Any) -> Any:
    base = IterableHandleType if hasattr(declared, "__len__") else HandleType
    kind = type(f"{declared.__name__}Type", (base,), {"declared": declared})
    names = [field.name for field in dataclasses.fields(declared)]
    _struct(kind, lambda instance: [(name[1:], types.int64) for name in names])
    for name in names:
        make_attribute_wrapper(kind, name[1:], name)
    _give_methods(kind, declared)
    if declared in (PileInPlay, PileRow):
        # numba reads the typer's signature, so it cannot be written with a star.
        def typer(*numbers: Any) -> Any:
            return kind()

        by_place = inspect.Parameter.POSITIONAL_OR_KEYWORD
        parameters = [inspect.Parameter(name, by_place) for name in names]
        typer.__dict__["__signature__"] = inspect.Signature(parameters)
        type_callable(declared)(lambda context: typer)

        @lower_builtin(declared, *[types.int64] * len(names))
        def construct(context: Any, builder: Any, signature: Any, numbers: Any) -> Any:
            return cgutils.make_anonymous_struct(builder, numbers)

    return kind()


_TYPES = {declared.__name__: _handle_type(declared) for declared in HANDLES}


class JoinedType(types.Type):
    def __init__(self, records: tuple[Any, ...], text: str) -> None:
        self.records = dict(zip(_RECORDS, records, strict=True))
        self.spelling = read_spelling(text)[0]
        self.digest = hashlib.sha256(text.encode()).hexdigest()[:16]
        super().__init__(f"{'state' if self.spelling['is_live'] else 'view'}_{self.digest}")

    @property
    def key(self) -> Any:
        return self.digest, *self.records.values()

    def field(self, name: str) -> Any:
        part, _ = self.spelling["fields"][name]
        kind = self.records[part].typeof(name)
        if not isinstance(kind, types.NestedArray):
            return kind
        is_fixed = part == "rules" or not self.spelling["is_live"]
        return types.Array(kind.dtype, kind.ndim, "C", readonly=is_fixed)


_struct(JoinedType, lambda joined: list(joined.records.items()))
_give_methods(JoinedType, Kit)


@intrinsic(prefer_literal=True)
def join(typing: Any, table: Any, me: Any, rules: Any, text: Any) -> Any:
    if not isinstance(text, types.StringLiteral):
        raise RequireLiteralValue("the spelling must be a constant")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, arguments[: len(_RECORDS)])

    return JoinedType((table, me, rules), text.literal_value)(table, me, rules, text), generate


@infer_getattr
class _JoinedAttributes(AttributeTemplate):
    key = JoinedType

    def generic_resolve(self, joined: JoinedType, name: str) -> Any:
        if name in joined.spelling["fields"]:
            return joined.field(name)
        if name in joined.spelling["handles"]:
            return _TYPES[joined.spelling["handles"][name][0]]
        if name not in vars(Kit):
            raise refusal(why_not(joined.spelling, name, to_write=False))
        return None


def _constant(builder: Any, joined: JoinedType, place: int) -> Any:
    """Every function that is linked together shares one, so its address tells plans apart."""
    name, numbers = f"kit.{joined.digest}.{place}", joined.spelling["constants"][place]
    if name not in builder.module.globals:
        kind = ir.ArrayType(ir.IntType(32), len(numbers))
        constant = ir.GlobalVariable(builder.module, kind, name)
        constant.initializer, constant.global_constant = kind(numbers), True
        constant.linkage = "linkonce_odr"
    return builder.module.globals[name]


@lower_getattr_generic(JoinedType)
def _read(context: Any, builder: Any, joined: JoinedType, value: Any, name: str) -> Any:
    records = context.make_helper(builder, joined, value)

    def term(what: str) -> Any:
        if what in ("seat", "players"):
            number = _read(context, builder, joined, value, what)
            return context.cast(builder, number, joined.field(what), types.int64)
        if what == "one":
            return WORD(1)
        place = (
            getattr(records, what) if what in _RECORDS else _constant(builder, joined, int(what))
        )
        return builder.ptrtoint(place, WORD)

    if name in joined.spelling["handles"]:
        numbers = []
        for terms in joined.spelling["handles"][name][1]:
            numbers.append(WORD(0))
            for what, times in terms.items():
                numbers[-1] = builder.add(numbers[-1], builder.mul(term(what), WORD(times)))
        return cgutils.make_anonymous_struct(builder, numbers)
    part, is_by_seat = joined.spelling["fields"][name]
    record, kind = joined.records[part], joined.field(name)
    if not isinstance(kind, types.Array):
        read = context.get_getattr(record, name)
        return read(context, builder, record, getattr(records, part), name)
    array, nested = context.make_array(kind)(context, builder), record.typeof(name)
    data = builder.gep(builder.bitcast(getattr(records, part), BYTES), [WORD(record.offset(name))])
    shape = [WORD(size) for size in nested.shape]
    context.populate_array(
        array,
        data=builder.bitcast(data, array.data.type),
        shape=[term("players"), *shape[1:]] if is_by_seat else shape,
        strides=[WORD(stride) for stride in nested.strides],
        itemsize=nested.strides[-1],
        meminfo=None,
    )
    return array._getvalue()


@lower_setattr_generic(JoinedType)
def _write(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> Any:
    joined, given = signature.args
    if not may_write(joined.spelling, name):
        raise refusal(why_not(joined.spelling, name, to_write=True))
    inner = types.void(joined.records["table"], given)
    table = context.make_helper(builder, joined, arguments[0]).table
    return context.get_setattr(name, inner)(builder, (table, arguments[1]))
