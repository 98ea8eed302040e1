"""Records as plain Python sees them.

numpy's own scalars wrap around (as `int8`, 50 * 3 is -106) where compiled code widens. These
wrappers return Python numbers and truncate on writing, so that both compute the same.
"""

from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any, Protocol

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from sim.parts.records import field_names


class Watcher(Protocol):
    """Is told of what plain Python does to records, so that `check` can find its mistakes."""

    def reading(self, array: np.ndarray, index: Any, value: Any) -> Any:
        """Returns the value that the reader gets."""

    def writing(self, raw: Any, key: Any, value: Any, kind: np.dtype[Any]) -> None: ...


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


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
        self._kind(name)
        return plain(self._raw[name])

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
        value, watching = plain(self._raw[index]), watcher.get()
        return watching.reading(self._raw, index, value) if watching else value

    def __setitem__(self, index: Any, value: Any) -> None:
        _store(self._raw, index, value, self._raw.dtype)

    def __len__(self) -> int:
        return len(self._raw)

    def __iter__(self) -> Iterator[Any]:
        return map(plain, self._raw)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self._raw, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        # Compiled code takes a lone integer as 64 bits wide, and widens the array to match.
        operands = [np.int64(x) if type(x) is int else getattr(x, "_raw", x) for x in inputs]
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
