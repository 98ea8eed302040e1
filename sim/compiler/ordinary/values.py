"""Turns the values that users' code reads into forms that numba takes."""

import collections
import dataclasses
import enum
import inspect
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
from numba import njit, typeof, types
from numba.core.errors import NumbaError
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.extending import typeof_impl

from meeplesim._src.sim.compiler.ordinary.calls import call_plan
from meeplesim._src.sim.compiler.ordinary.kinds import (
    WORD,
    Constant,
    Labelled,
    Named,
    constant,
    if_mentioned,
    is_a_tuple,
    sameness,
)
from meeplesim._src.sim.compiler.ordinary.words import Word
from meeplesim._src.sim.compiler.reach import is_library
from meeplesim._src.sim.parts.plain import Chosen, choices_in
from meeplesim._src.sim.parts.records import notes_on

Constant.call_plan = call_plan
_ALWAYS_HELD = (list, set, frozenset, Mapping, tuple, range, enum.Enum, enum.EnumMeta)


class _Held:
    """A constant. numba may test a global beforehand, to drop a branch, so it answers for it."""

    def __init__(self, thing: Any) -> None:
        self._thing_, self._kind_ = thing, constant([thing])

    def __bool__(self) -> bool:
        return bool(self._thing_)

    def __eq__(self, other: object) -> bool:
        return bool(self._thing_ == getattr(other, "_thing_", other))

    __hash__ = object.__hash__


class _HeldNumber(int):
    _kind_: Named


typeof_impl.register(_Held)(lambda held, context: held._kind_)
typeof_impl.register(_HeldNumber)(lambda held, context: held._kind_)


@lower_constant(Constant)
def _its_place(context: Any, builder: Any, kind: Constant, held: _Held) -> Any:
    return WORD(kind.places[sameness(held._thing_)])


@cache
def _named_tuple(declared: type) -> Any:
    return collections.namedtuple(declared.__name__, inspect.signature(declared).parameters)


def _maker(kind: type, converted: Any) -> Any:
    """A function that makes a named tuple, with its defaults, which numba would not fill in."""
    fields = inspect.signature(kind).parameters
    made, names = kind if hasattr(kind, "_fields") else _named_tuple(kind), ", ".join(fields)
    maker = eval(f"lambda {names}: _made({names})", {"__name__": __name__, "_made": made})
    defaults = (each.default for each in fields.values() if each.default is not each.empty)
    maker.__defaults__ = tuple(map(converted, defaults))
    return njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)(maker)


def _needs_a_maker(kind: type) -> bool:
    if not dataclasses.is_dataclass(kind):
        return bool(getattr(kind, "_field_defaults", None))
    is_simple = all(
        each.init and not each.kw_only and each.default_factory is dataclasses.MISSING
        for each in dataclasses.fields(kind)
    )
    is_frozen = inspect.getattr_static(kind, "__dataclass_params__").frozen
    is_new = not (hasattr(kind, "__post_init__") or _is_known_to_numba(kind))
    return is_simple and is_frozen and is_new


def _is_known_to_numba(value: Any) -> bool:
    if isinstance(value, _ALWAYS_HELD):
        return False
    if isinstance(value, ModuleType) or _home(type(value)).startswith("numba"):
        return True
    if (inspect.isroutine(value) or isinstance(value, type)) and is_library(_home(value)):
        return True
    with suppress(ValueError, NumbaError):
        return typeof(value) is not None
    cpu_target.typing_context.refresh()
    with suppress(ValueError, NumbaError):
        return cpu_target.typing_context.resolve_value_type(value) is not None
    return False


def _home(value: Any) -> str:
    return getattr(value, "__module__", None) or ""


def held(value: Any, converted: Any) -> Any:
    """`converted` does the same for a value inside this one, and also handles functions."""
    if isinstance(value, enum.IntEnum):
        number = _HeldNumber(value)
        number._kind_ = Named(type(value))
        return number
    if isinstance(value, int) and isinstance(value, enum.Flag):
        return int(value)
    if is_a_tuple(value):
        return getattr(value, "_make", tuple)(map(converted, value))
    if isinstance(value, type) and _needs_a_maker(value):
        return _maker(value, converted)
    return value if _is_known_to_numba(value) else _Held(value)


def with_names(kind: Any, layout: np.dtype[Any], texts: set[str]) -> Any:
    """The type, in which each `Choice` knows its names if the code mentions one of them."""
    if isinstance(kind, types.Record):
        fields = []
        for name, field in kind.members:
            found = with_names(field, layout[name], texts)
            # A record is known by its fields' names and titles, and `Named` goes by "int64".
            title = None if found is field else f"{name} {_named_within(found)}"
            fields.append((name, {"type": found, "offset": kind.offset(name), "title": title}))
        notes = (notes_on(layout[name]) for name in layout.names or ())
        if home := next((each["compiled_in"] for each in notes if "compiled_in" in each), None):
            return import_module(home).record_type(fields, kind.size, kind.aligned, layout)
        is_changed = any(field["title"] for _, field in fields)
        return types.Record(fields, kind.size, kind.aligned) if is_changed else kind
    if isinstance(kind, types.NestedArray):
        item = with_names(kind.dtype, layout.base, texts)
        return kind if item is kind.dtype else types.NestedArray(item, kind.shape)
    if words := notes_on(layout).get("words"):
        return Word(words)
    if labels := if_mentioned(notes_on(layout).get("labels", ())):
        return Labelled(labels)
    names = choices_in(layout)
    if kind != types.int64 or texts.isdisjoint(names):
        return kind
    return Named(Chosen(place, names) for place in range(len(names)))


def _named_within(kind: Any) -> Any:
    if isinstance(kind, types.NestedArray):
        return _named_within(kind.dtype)
    return str(kind) if isinstance(kind, types.Record) else (type(kind).__name__, kind.key)


def words_within(layout: np.dtype[Any]) -> set[str]:
    """All that the columns of words in a record may hold."""
    own = choices_in(layout) if "words" in notes_on(layout) else ()
    return set(own).union(*(words_within(layout.base[name]) for name in layout.base.names or ()))
