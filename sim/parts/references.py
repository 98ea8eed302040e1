"""Arrays that compiled code is handed by address, so that neither size nor contents recompile."""

import ctypes
from typing import Any

import numpy as np

from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.primitive import primitive
from meeplesim._src.sim.parts.records import Array, Layout, Record, record


def reference(kind: Any, dimensions: int = 1, *, writable: bool = False) -> Layout:
    """Where an array lies. The last field holds nothing; its type and name describe the array."""
    last = {"writable" if writable else "constant": kind}
    return record(address=np.int64, sizes=(np.int64, dimensions), **last)


def refer(to: Record, array: Array) -> None:
    """Point a reference at a contiguous array, which the caller must keep alive."""
    if array.dtype != to.dtype[-1] or not array.flags.c_contiguous:
        raise TypeError(f"expected a contiguous array of {to.dtype[-1]}")
    to["address"], to["sizes"] = array.ctypes.data, array.shape


@primitive
def array_in(parameter: Record) -> Array:
    """The numbers of a `NumberArray` parameter, as an array that cannot be written to."""
    raw = parameter._raw
    kind, shape = raw.dtype[-1], tuple(raw["sizes"])
    memory = (ctypes.c_char * (kind.itemsize * int(np.prod(shape)))).from_address(parameter.address)
    array = np.frombuffer(memory, kind).reshape(shape)
    array.flags.writeable = raw.dtype.names[-1] == "writable"
    return plain(array)
