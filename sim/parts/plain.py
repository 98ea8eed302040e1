"""Records as plain Python sees them.

numpy's own scalars wrap around (as `int8`, 50 * 3 is -106) where compiled code widens. These
wrappers return Python numbers and truncate on writing, so that both compute the same.
"""

import sys
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any, Protocol, Self

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from meeplesim._src.sim.parts.records import field_names


class Watcher(Protocol):
    """Is told of what plain Python does to records, so that `check` can find its mistakes."""

    def reading(self, array: np.ndarray, index: Any, value: Any) -> Any:
        """Returns the value that the reader gets."""

    def writing(self, raw: Any, key: Any, value: Any, kind: np.dtype[Any]) -> None: ...


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def one_of(names: Sequence[str]) -> np.dtype[Any]:
    """The type of a field that holds a place among the names, and equals the name there."""
    return np.dtype(np.int64, metadata={"choices": tuple(names)})


def choices_in(kind: np.dtype[Any]) -> tuple[str, ...]:
    return tuple(kind.base.metadata["choices"]) if kind.base.metadata else ()


def _is_keyed_by(value: Any, names: tuple[str, ...], depth: int = 4) -> bool:
    """Whether it is, or holds, a dictionary or a set with one of the names in it."""
    if isinstance(value, dict | set | frozenset) and any(name in value for name in names):
        return True
    if not depth or callable(value) or isinstance(value, type(sys)):
        return False
    named = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    inside = (*named.values(), *(value if isinstance(value, list | tuple) else ()))
    return any(_is_keyed_by(each, names, depth - 1) for each in inside)


class Chosen(int):
    """The value of a `Choice`: its place among the names, which also equals the name there."""

    names: tuple[str, ...]

    def __new__(cls, place: int, names: tuple[str, ...] = ()) -> Self:
        chosen = super().__new__(cls, place)
        chosen.names = names
        return chosen

    @property
    def name(self) -> str:
        return self.names[self]

    def __eq__(self, other: object) -> bool:
        return self.name == other if isinstance(other, str) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        # A dictionary may be keyed by the names or by the places. The code that asks says which.
        frame = sys._getframe(1)
        code, scope = frame.f_code, frame.f_globals
        written_out = [set(each) for each in code.co_consts if isinstance(each, tuple | frozenset)]
        read = (*written_out, *frame.f_locals.values(), *map(scope.get, code.co_names))
        return hash(self.name if _is_keyed_by(read, self.names) else int(self))


def _named(value: Any, kind: np.dtype[Any]) -> Any:
    return Chosen(value, choices_in(kind)) if type(value) is int and kind.metadata else value


def plain(value: Any) -> Any:
    """Wrap a numpy record or array; turn a numpy number into a Python one."""
    if isinstance(value, np.void):
        return PlainRecord(value)
    if isinstance(value, np.ndarray):
        return PlainArray(value)
    return value.item() if isinstance(value, np.generic) else value


def _store(raw: Any, key: Any, value: Any, kind: np.dtype[Any]) -> None:
    value, kind = getattr(value, "_raw", value), kind.base
    if watching := watcher.get():
        watching.writing(raw, key, value, kind)
    if kind.kind in "iu" and isinstance(value, int | float | np.number):
        span = 1 << (8 * kind.itemsize)
        lowest = -span // 2 if kind.kind == "i" else 0
        value = (int(value) - lowest) % span + lowest
    raw[key] = value


class PlainRecord:
    """A record whose fields are attributes."""

    __slots__ = ("_raw",)
    _raw: Any

    def __init__(self, raw: np.void) -> None:
        object.__setattr__(self, "_raw", raw)

    def __reduce__(self) -> tuple[Any, ...]:
        return PlainRecord, (self._raw,)

    def _kind(self, name: str) -> np.dtype[Any]:
        if name not in self._raw.dtype.fields:
            raise AttributeError(f"no field {name!r}; the fields are {', '.join(dir(self))}")
        kind: np.dtype[Any] = self._raw.dtype[name]
        return kind

    def __getattr__(self, name: str) -> Any:
        kind = self._kind(name)
        return _named(plain(self._raw[name]), kind)

    def __setattr__(self, name: str, value: Any) -> None:
        _store(self._raw, name, value, self._kind(name))

    def __dir__(self) -> list[str]:
        return list(field_names(self._raw.dtype))

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{name}: {getattr(self, name)!r}" for name in dir(self)) + "}"


class PlainArray(NDArrayOperatorsMixin):
    """An array whose items are Python numbers, or records. The rest is left to numpy."""

    __slots__ = ("_raw",)

    def __init__(self, raw: np.ndarray) -> None:
        self._raw = raw

    def __reduce__(self) -> tuple[Any, ...]:
        return PlainArray, (self._raw,)

    def __getitem__(self, index: Any) -> Any:
        value, watching = _named(plain(self._raw[index]), self._raw.dtype), watcher.get()
        return watching.reading(self._raw, index, value) if watching else value

    def __setitem__(self, index: Any, value: Any) -> None:
        _store(self._raw, index, value, self._raw.dtype)

    def __len__(self) -> int:
        return len(self._raw)

    def __iter__(self) -> Iterator[Any]:
        return (_named(plain(each), self._raw.dtype) for each in self._raw)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self._raw, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        # Compiled code takes a lone integer as 64 bits wide, and widens the array to match.
        operands = [
            np.int64(x) if type(x) in (int, Chosen) else getattr(x, "_raw", x) for x in inputs
        ]
        targets = options.pop("out", ())
        result = plain(getattr(ufunc, method)(*operands, **options))
        for target in targets:
            target[...] = result
        return targets[0] if targets else result

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._raw, name)
        if callable(found):
            return lambda *arguments, **options: plain(found(*arguments, **options))
        return found

    def __repr__(self) -> str:
        return repr(list(self))
