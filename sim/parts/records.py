"""Records: fixed blocks of named numbers, in which all compiled state is kept."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from meeplesim._src.sim.parts.primitive import primitive

Record: TypeAlias = Any
"""A record with fields read as attributes. Its layout is only known when it is compiled."""

Array: TypeAlias = Any
"""A numpy array, or an array field of a record."""

Layout: TypeAlias = np.dtype[Any]


def record(**fields: Any) -> Layout:
    """Lay out a record. Each field is a type, or a tuple of a type and the array's sizes.

    A type is `int`, `float`, `bool`, a numpy type such as `np.int8`, or another record.
    """
    described = [
        (name, kind[0], kind[1:]) if isinstance(kind, tuple) else (name, kind)
        for name, kind in fields.items()
    ]
    # numba cannot point at a record of no size.
    return np.dtype(described or [("_unused", np.int32)], align=True)


def field_names(layout: Layout) -> tuple[str, ...]:
    return tuple(name for name in layout.names or () if name != "_unused")


def notes_on(kind: np.dtype[Any]) -> Mapping[str, Any]:
    """What a type says beyond its layout, such as the names of a choice."""
    return kind.base.metadata or {}


def with_absent_fields(layout: Layout, reasons: Mapping[str, str]) -> Layout:
    """The layout, with a note of why it lacks some fields that code may ask it for."""
    return np.dtype(layout, metadata={"absent": dict(reasons)}) if reasons else layout


def why_absent(layout: Layout, name: str) -> str:
    """The noted reason why a record, or one within it, has no field of this name."""
    layout = layout.base
    reasons = notes_on(layout).get("absent", {})
    inner = (why_absent(layout[each], name) for each in layout.names or ())
    return str(reasons.get(name) or next(filter(None, inner), ""))


def extended(layout: Layout, **fields: Any) -> Layout:
    """The layout with more fields in front."""
    return record(**fields, **{name: layout[name] for name in field_names(layout)})


_GUARD_BYTES = 128


def allocate(layout: Layout) -> Record:
    """A zeroed record on cache lines of its own, so that two threads never contend for one."""
    memory = np.zeros(layout.itemsize + 3 * _GUARD_BYTES, np.uint8)
    start = _GUARD_BYTES + -memory.ctypes.data % _GUARD_BYTES
    return memory[start : start + layout.itemsize].view(layout)[0]


def bytes_of(value: Record | Array) -> Array:
    """The memory of a record or an array, as a writable array of bytes."""
    return np.asarray(getattr(value, "_raw", value)).reshape(-1).view(np.uint8)


@primitive
def clear(target: Record | Array) -> None:
    """Set every number of a record, or of an array field, to 0."""
    bytes_of(target)[:] = 0


@primitive
def copy_into(target: Record | Array, source: Record | Array) -> None:
    """Overwrite a record, or an array field, with another of the same layout."""
    bytes_of(target)[:] = bytes_of(source)
