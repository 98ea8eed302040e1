"""How the kit's own code reaches a state whose layout it does not know: by a plan and addresses.

So that code is the same for all games, and is compiled once. A plan is a table of numbers about
one set of cards: a header, then a row for each pile, the concealed piles first. Places are in
bytes from the state's start. Those in a private record are seat 0's.
"""

import ctypes
import operator
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar

import numpy as np

from meeplesim._src.sim.compiler.machine_code import compiled
from meeplesim._src.sim.parts.primitive import overruled, primitive

KINDS, PILES, CONCEALED, FIRST_PILE, SPARE, PRIVATE_SIZE = range(6)
KEY, PLAYERS, OUT, FIRST_COPY, MAYBE, SWAP, SWAP_ROOM, HEADER = range(6, 14)
SEERS, ORDER, COUNTS, SIZE, TOP, PINS, KNOWN, KNOWN_TOP, USES, STREAM, ROW = range(11)
"""A place of 0 means that the pile has no such part."""

EVERYONE, NOBODY = -1, 0
"""As bit sets of seats. A hand's `SEERS` is its owner."""
ANY = -1
NO_CARD = -(1 << 20)
"""What drawing no cards returns. It is so low that using it as an index is an error."""
MOST_CONCEALED = 62
AT_ONCE = 4
"""Wider vectors would slow the clock of some processors."""

Function = TypeVar("Function", bound=Callable[..., Any])
_POINTERS = {
    kind: ctypes.POINTER(np.ctypeslib.as_ctypes_type(kind))
    for kind in (np.uint8, np.int16, np.int32, np.int64)
}


def kit_primitive(
    function: Function, compiled_in: str = "meeplesim._src.sim.kit.compiled"
) -> Function:
    """Its compiled form is its namesake in that module."""
    function.__dict__["compiled_in"] = compiled_in
    return primitive(function)


def shared(function: Function) -> Function:
    """A function of whole numbers that is compiled once. Games call it by its symbol."""

    def provide() -> str:
        from llvmlite.binding import add_symbol

        numbers = (0,) * function.__code__.co_argcount
        code = compiled(function, numbers, {}, checked=False, title="a part of the kit")
        symbol = f"meeplesim {function.__module__} {function.__name__}"
        add_symbol(symbol, code.address)
        return symbol

    @wraps(function)
    def call(*numbers: int) -> int:
        return int(overruled.get()(function)(*map(int, numbers)))

    call.__dict__["provide"] = provide
    return kit_primitive(call)  # type: ignore[return-value]


@lru_cache(1 << 14)
def _pointer(address: int, kind: Any) -> Any:
    return ctypes.cast(address, _POINTERS[kind])


@kit_primitive
def numbers_at(address: int, kind: Any) -> Any:
    """Numbers of a constant numpy type. No index is checked."""
    return _pointer(address, kind)


@kit_primitive
def whole(number: Any) -> int:
    """As 64 bits. Anything but a whole number is refused, and never rounded."""
    return operator.index(number)


@kit_primitive
def matches(address: int, mask: int, wanted: int) -> int:
    """How many of `AT_ONCE` 64-bit numbers have just the wanted bits among those of the mask."""
    return sum(number & mask == wanted for number in _pointer(address, np.int64)[:AT_ONCE])


@kit_primitive
def header(plan: int, entry: int) -> int:
    return int(_pointer(plan, np.int32)[entry])


@kit_primitive
def row(plan: int, pile: int, entry: int) -> int:
    return int(_pointer(plan, np.int32)[HEADER + pile * ROW + entry])


def sizes(state: int, plan: int, pile: int) -> Any:
    """Its entry 0 is the pile's size."""
    return numbers_at(state + row(plan, pile, SIZE), np.int16)


def players(state: int, plan: int) -> int:
    return whole(numbers_at(state + header(plan, PLAYERS), np.uint8)[0])


def own(state: int, plan: int, seat: int) -> int:
    """What to add to a place in seat 0's private record, for the address in this seat's."""
    return state + seat * header(plan, PRIVATE_SIZE)
