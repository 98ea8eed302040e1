"""Teaches numba the joined state: `join`, and reading and writing what it offers."""

import hashlib
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import RequireLiteralValue
from numba.core.typing.templates import (
    AttributeTemplate,
    infer_getattr,
)
from numba.extending import (
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
)

from meeplesim._src.sim.compiler.intrinsics import BYTES, WORD
from meeplesim._src.sim.compiler.ordinary.tables import refusal
from meeplesim._src.sim.kit.compiled_handles import HANDLE_TYPES, give_methods, lay_out_as_struct
from meeplesim._src.sim.kit.components import Kit
from meeplesim._src.sim.kit.joining import may_write, read_spelling, why_not

_RECORDS = ("table", "me", "rules")


class JoinedType(types.Type):
    refuses_fractions = True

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


lay_out_as_struct(JoinedType, lambda joined: list(joined.records.items()))
give_methods(JoinedType, Kit)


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
            return HANDLE_TYPES[joined.spelling["handles"][name][0]]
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
