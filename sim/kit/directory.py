"""Handles: how the kit's own code finds piles, dice and scores in the state of any game.

Each game has a state with a layout of its own, but the code that moves cards is compiled only once.
So it works on *handles*. A handle's class declares its parts, such as a pile's `size`, and a
*directory* says where each part of each handle lies. A directory is filled from numpy views of a
blank state, so numpy works the places out.
"""

import ctypes
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, get_type_hints

import numpy as np

from meeplesim._src.sim.compiler.machine_code import compiled
from meeplesim._src.sim.parts.primitive import overruled, primitive
from meeplesim._src.sim.parts.records import Array

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")

HANDLES: dict[str, type["Handle"]] = {}
"""Every class of handle, by its name."""
SHARED_ARGUMENTS = 6
"""A `compiled_once` function gets so many numbers: the state's address, and its arguments."""

_descriptions: dict[int, Any] = {}


def kit_primitive(function: Function) -> Function:
    """Mark a function whose compiled form is its namesake in `sim.kit.compiled`."""
    function.__dict__["compiled_in"] = "meeplesim._src.sim.kit.compiled"
    return primitive(function)


@kit_primitive
def whole(number: Any) -> int:
    """The number as 64 bits. Anything but a whole number is refused, and never rounded."""
    return operator.index(number)


@lru_cache(1 << 14)
def _pointer(address: int, dtype: Any) -> Any:
    return ctypes.cast(address, ctypes.POINTER(np.ctypeslib.as_ctypes_type(dtype)))


@dataclass(eq=False)
class Part:
    """An attribute of a handle. It takes two numbers of the handle's entry: a start and a step."""

    dtype: Any = None
    """The type of its numbers, if they lie in the state."""
    is_array: bool = False
    target: str = ""
    """The class of the handle that it leads to, if it leads to one."""
    is_indexed: bool = False
    """Whether there is one for each seat, or the like, so that it takes an index."""
    is_on_table: bool = False
    """Whether it lies on the table, although the handle's home may be a private record."""
    slot: int = 0

    def _address(self, handle: "Handle", index: int) -> int:
        entry = _pointer(handle._entry, np.int32)
        origin = handle._table if self.is_on_table else handle._home
        if self.dtype is None:
            origin = handle._entry
        address: int = origin + entry[self.slot] + index * entry[self.slot + 1]
        return address

    def read(self, handle: "Handle", index: int) -> Any:
        address = self._address(handle, index)
        if self.target:
            linked = HANDLES[self.target](handle._home, handle._table, address)
            linked.records = handle.records
            return linked
        numbers = _pointer(address, self.dtype or np.int32)
        return numbers if self.is_array else numbers[0]

    def __get__(self, handle: "Handle | None", owner: object = None) -> Any:
        if handle is None:
            return self
        if self.is_indexed:
            return Indexed(self, handle)
        if self.dtype is None and not self.target:
            return _pointer(handle._entry, np.int32)[self.slot]
        return self.read(handle, 0)

    def __set__(self, handle: "Handle", value: int) -> None:
        _pointer(self._address(handle, 0), self.dtype)[0] = value


@dataclass(frozen=True, slots=True)
class Indexed(Generic[Item]):
    """A part that still needs its index. No index is checked."""

    part: Part
    handle: "Handle"

    def __getitem__(self, index: int) -> Item:
        item: Item = self.part.read(self.handle, index)
        return item


def fixed(*, indexed: bool = False) -> Any:
    """Declare a number that never changes."""
    return Part(is_indexed=indexed)


def number(dtype: Any, *, indexed: bool = False, on_table: bool = False) -> Any:
    """Declare one number of the state."""
    return Part(dtype, is_indexed=indexed, is_on_table=on_table)


def array(dtype: Any, *, indexed: bool = False, on_table: bool = False) -> Any:
    """Declare an array in the state. It does not know its length."""
    return Part(dtype, is_array=True, is_indexed=indexed, is_on_table=on_table)


def link(target: str, *, indexed: bool = False) -> Any:
    """Declare another handle, by the name of its class."""
    return Part(target=target, is_indexed=indexed)


class Handle:
    """The addresses of the record that holds it, of the table, and of its entry in a directory."""

    parts: ClassVar[dict[str, Part]] = {}
    records: Any = None
    """In plain Python, this keeps the memory that it points into alive."""

    def __init__(self, home: int, table: int, entry: int) -> None:
        self._home = home
        self._table = table
        self._entry = entry

    def __init_subclass__(cls) -> None:
        cls.parts = cls.parts | {n: each for n, each in vars(cls).items() if isinstance(each, Part)}
        for place, part in enumerate(cls.parts.values()):
            part.slot = 2 * place
        HANDLES[cls.__name__] = cls


def description_of(handle: Handle) -> Any:
    """What the directory was told about a handle for plain Python, such as its cards' names."""
    return _descriptions[handle._entry]


class Entry(NamedTuple):
    """A handle's place in a directory."""

    kind: str
    place: int


class Directory:
    """Says where the parts of some handles lie, in records like the blank ones that it is given."""

    def __init__(self, *blanks: Array) -> None:
        self._blanks = blanks
        self._descriptions: dict[int, Any] = {}
        self.numbers: list[int] = []

    def reserve(self, kind: type[Handle], count: int) -> list[Entry]:
        """Make room for entries side by side, so that an indexed link can lead to them."""
        size = 2 * len(kind.parts)
        first = len(self.numbers)
        self.numbers += [0] * size * count
        return [Entry(kind.__name__, first + size * index) for index in range(count)]

    def fill(self, entry: Entry, description: Any = None, **values: Any) -> Entry:
        """Give each part its value: a view of a blank record, other entries, or fixed numbers."""
        parts = {name.lstrip("_"): part for name, part in HANDLES[entry.kind].parts.items()}
        for name, value in values.items():
            slot = entry.place + parts[name].slot
            self.numbers[slot : slot + 2] = self._start_and_step(entry, parts[name], value)
        self._descriptions[entry.place] = description
        return entry

    def add(self, kind: type[Handle], description: Any = None, **values: Any) -> Entry:
        return self.fill(self.reserve(kind, 1)[0], description, **values)

    def _start_and_step(self, entry: Entry, part: Part, value: Any) -> Sequence[int]:
        if part.dtype is not None:
            assert value.dtype == part.dtype or value.dtype.names
            return self.offset_of(value), value.strides[0] if part.is_indexed else 0
        if part.target:
            targets = value if part.is_indexed else [value]
            start = targets[0].place - entry.place if targets else 0
            return 4 * start, 8 * len(HANDLES[part.target].parts)
        if not part.is_indexed:
            return int(value), 0
        start = len(self.numbers) - entry.place
        self.numbers += value
        return 4 * start, 4

    def offset_of(self, view: Array) -> int:
        """How far into its blank record a view begins, in bytes."""
        offsets = ((view.ctypes.data - each.ctypes.data, each.nbytes) for each in self._blanks)
        return int(next(offset for offset, size in offsets if 0 <= offset < size))

    def load(self) -> int:
        """Put it in memory for plain Python, for as long as it lives, and return its address."""
        self._memory = np.array(self.numbers, np.int32)
        address: int = self._memory.ctypes.data
        for place, description in self._descriptions.items():
            _descriptions[address + 4 * place] = description
        return address


@kit_primitive
def unpacked(numbers: tuple[int, ...], kinds: str) -> tuple[Any, ...]:
    """The arguments of a `compiled_once` function, from its numbers and their classes' names."""
    raise TypeError("this function exists only in compiled code")


def compiled_once(function: Function) -> Function:
    """Compile a function of handles and whole numbers once. Every game calls it by its symbol.

    It must return a whole number, so one that has no result returns 0.
    """
    hints = get_type_hints(function)
    kinds = " ".join(kind.__name__ for name, kind in hints.items() if name != "return")

    def entry_point(state: int, a: int, b: int, c: int, d: int, e: int) -> int:
        result: int = function(*unpacked((state, a, b, c, d, e), kinds))
        return result

    def provide() -> str:
        from llvmlite.binding import add_symbol

        examples = (0,) * SHARED_ARGUMENTS
        code = compiled(entry_point, examples, {}, checked=False, title="a part of the kit")
        symbol = f"meeplesim {function.__module__} {function.__name__}"
        add_symbol(symbol, code.address)
        return symbol

    @wraps(function)
    def call(*arguments: Any) -> int:
        return int(overruled.get()(function)(*arguments))

    call.__dict__["provide"] = provide
    return kit_primitive(call)  # type: ignore[return-value]
