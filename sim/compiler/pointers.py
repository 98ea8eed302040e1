"""Calls, copies and casts by raw address, for compiled code."""

import ctypes
from typing import Any, NoReturn

import numpy as np

from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.primitive import primitive
from meeplesim._src.sim.parts.records import Array, Record, bytes_of


def address_of(memory: Record | Array) -> int:
    return int(bytes_of(memory).ctypes.data)


def only_compiled() -> NoReturn:
    raise TypeError("this function exists only in compiled code")


@primitive
def call_compiled(address: int, arguments: tuple[Any, ...]) -> int:
    """Call the machine code at `address`, and pass on any exception that it raises.

    Plain Python can pass only records and addresses, and learns only that there was an exception.
    """
    result = ctypes.c_int64()
    exception = ctypes.c_void_p()
    pointers = [ctypes.addressof(result), ctypes.addressof(exception)]
    pointers += [each if isinstance(each, int) else address_of(each) for each in arguments]
    function = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * len(pointers))(address)
    if function(*pointers):
        raise RuntimeError("the strategy that it asked has failed")
    return result.value


@primitive
def call_python(address: int) -> int:
    """Call a `ctypes` callback that takes no arguments."""
    only_compiled()


@primitive
def copy_bytes(target: int, source: int, size: int) -> int:
    """Copy memory from one address to another."""
    ctypes.memmove(target, source, size)
    return 0


@primitive
def as_move(answer: Any) -> int:
    """What a strategy returned. Anything but a whole number is refused, and never rounded."""
    only_compiled()


@primitive
def as_numbers(counters: Record) -> Array:
    """A record of 32-bit integers, seen as one array."""
    only_compiled()


@primitive
def array_at(address: int, length: int, kind: Any) -> Array:
    """Memory that Python keeps alive, as an array of a constant numpy type or record."""
    memory = (ctypes.c_byte * (length * np.dtype(kind).itemsize)).from_address(address)
    return plain(np.frombuffer(memory, kind))


@primitive
def word_in(block: Record, offset: int) -> int:
    """The eight bytes that lie so far from the start of a record, however long it is."""
    return ctypes.c_int64.from_address(address_of(block) + offset).value
