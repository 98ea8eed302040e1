"""Records as plain Python sees them.

numpy's own scalars wrap around (as `int8`, 50 * 3 is -106) where compiled code widens. These
wrappers return Python numbers and truncate on writing, so that both compute the same.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from sim.parts.records import field_names


def plain(value: Any) -> Any:
    """Wrap a numpy record or array; turn a numpy number into a Python one."""
    if isinstance(value, np.void):
        return PlainRecord(value)
    if isinstance(value, np.ndarray):
        return PlainArray(value)
    return value.item() if isinstance(value, np.generic) else value


def _store(raw: Any, key: Any, value: Any, kind: np.dtype[Any]) -> None:
    if isinstance(value, int) and kind.base.kind == "i":
        half = 1 << (8 * kind.base.itemsize - 1)
        value = (value + half) % (2 * half) - half
    raw[key] = getattr(value, "_raw", value)


class PlainRecord:
    """A record whose fields are attributes."""

    __slots__ = ("_raw",)
    _raw: Any

    def __init__(self, raw: np.void) -> None:
        object.__setattr__(self, "_raw", raw)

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

    def __getitem__(self, index: Any) -> Any:
        return plain(self._raw[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        _store(self._raw, index, value, self._raw.dtype)

    def __len__(self) -> int:
        return len(self._raw)

    def __iter__(self) -> Iterator[Any]:
        return map(plain, self._raw)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self._raw, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if "out" in options:
            options["out"] = tuple(np.asarray(target) for target in options["out"])
        # Compiled code takes a lone integer as 64 bits wide, and widens the array to match.
        operands = [np.int64(x) if type(x) is int else getattr(x, "_raw", x) for x in inputs]
        return plain(getattr(ufunc, method)(*operands, **options))

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._raw, name)
        if callable(found):
            return lambda *arguments, **options: plain(found(*arguments, **options))
        return found

    def __repr__(self) -> str:
        return repr(list(self))
