"""Records as plain Python sees them.

numpy's own scalars wrap around (as `int8`, 50 * 3 is -106) where compiled code widens. These
wrappers return Python numbers and check what is written, so that both compute the same.
"""

import operator
from collections.abc import Iterator, Mapping, Sequence, Set
from contextvars import ContextVar
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple, NoReturn, Protocol, Self

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from meeplesim._src.sim.parts.records import field_names, notes_on, why_absent


class Watcher(Protocol):
    """Is told of what plain Python does to records, so that `check` can find its mistakes."""

    def reading(self, array: np.ndarray, index: Any, value: Any) -> Any:
        """Returns the value that the reader gets."""

    def writing(self, raw: Any, key: Any, value: Any, kind: np.dtype[Any]) -> None: ...


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def one_of(names: Sequence[str]) -> np.dtype[Any]:
    """The type of a field that holds a place among the names, and equals the name there."""
    return np.dtype(np.int64, metadata={"choices": tuple(names)})


NO_LABEL = "none"
"""What -1 is called, on any axis."""


def labelled(labels: Sequence[str]) -> np.dtype[Any]:
    """The type of a field that holds a thing on an axis, and equals that thing's label."""
    return np.dtype(np.int64, metadata={"labels": tuple(labels)})


def choices_in(kind: np.dtype[Any]) -> tuple[str, ...]:
    return tuple(notes_on(kind).get("choices", ()))


class Words(NamedTuple):
    """A card table's column of words."""

    column: str
    names: tuple[str, ...]
    why: str
    """The cells that make it words."""
    has_axis: bool
    """Whether an axis was made of it, along which each word has a place."""

    @property
    def misuse(self) -> str:
        problem = (
            f"the column {self.column} holds words ({self.why}), but is used as a number or a truth"
        )
        advice = (
            "Write every cell as a number, or as yes or no; or compare the word, as in "
            f'cards.{self.column}[card] == "{self.names[0]}"'
        )
        if not self.has_axis:
            advice += f'; or, to use it as an index, make an axis with cards.axis("{self.column}")'
        return f"{problem}. {advice}"


def word_among(words: Words) -> np.dtype[Any]:
    """The type of a field that holds one of these words."""
    return np.dtype(np.int64, metadata={"choices": words.names, "words": words})


def misspelt(text: str, names: Sequence[str]) -> str:
    return f"{text!r} is none of the choices, which are {', '.join(names)}"


def does_not_fit(bits: int) -> str:
    return f"the number does not fit the {bits} bits of its field"


LOST_FRACTION = (
    "a fraction would be cut to a whole number; use round(), int() or //, count in smaller units "
    "such as half points, or keep it in a Real()"
)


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
        return hash(self.name)


class _ChosenInPlay(Chosen):
    """As compiled code does, it refuses to be compared with a text that it can never equal."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and other not in self.names:
            raise ValueError(misspelt(other, self.names))
        return other == self if isinstance(other, _Word) else super().__eq__(other)

    __hash__ = Chosen.__hash__


class Label(Chosen):
    """A card, or another thing on an axis: its number, which also equals its label."""

    @property
    def name(self) -> str:
        return self.names[self] if 0 <= self < len(self.names) else NO_LABEL

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return place_of(other, self.names) == int(self)
        return int.__eq__(self, other)

    __hash__ = int.__hash__

    def __str__(self) -> str:
        return self.name

    def __format__(self, form: str) -> str:
        return format(int(self), form) if form else self.name


def place_of(thing: Any, labels: Sequence[str]) -> int:
    """The number of a thing on an axis, which is given by its label or by that number."""
    if not isinstance(thing, str):
        return int(operator.index(thing))
    if thing in labels:
        return labels.index(thing)
    if thing != NO_LABEL:
        raise ValueError(misspelt(thing, labels))
    return -1


@dataclass(frozen=True, slots=True)
class _Keyed:
    """A dictionary or a set, in which a `Chosen` is found by its name or by its number."""

    container: Any

    def _key(self, key: Any) -> Any:
        if not isinstance(key, Chosen):
            return key
        return key.name if key.name in self.container else int(key)

    def __getitem__(self, key: Any) -> Any:
        return self.container[self._key(key)]

    def __contains__(self, key: Any) -> bool:
        return self._key(key) in self.container

    def get(self, key: Any, default: Any = None) -> Any:
        return self.container.get(self._key(key), default)


def keyed(container: Any) -> Any:
    """Prepare a look-up. One object has one hash, but a `Chosen` equals two kinds of key."""
    return _Keyed(container) if isinstance(container, Mapping | Set) else container


class _Word:
    """A cell in a column of words. It is no number, but it has a place along its column's axis."""

    def __init__(self, place: int, words: Words) -> None:
        self._place = place
        self._words = words
        self.name = words.names[place]

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError(self._words.misuse)

    __bool__ = __float__ = __neg__ = __abs__ = __round__ = _refuse
    __add__ = __sub__ = __mul__ = __floordiv__ = __truediv__ = __mod__ = __pow__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rfloordiv__ = __rtruediv__ = __rmod__ = __rpow__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = _refuse

    def __index__(self) -> int:
        if not self._words.has_axis:
            self._refuse()
        return self._place

    def __rlshift__(self, number: int) -> int:
        return number << operator.index(self)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _Word | Chosen) and not isinstance(other, Label):
            return self.name == other.name
        if isinstance(other, str) and other not in self._words.names:
            raise ValueError(misspelt(other, self._words.names))
        return (operator.index(self) if isinstance(other, int) else self.name) == other

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self.name


def _named(value: Any, kind: np.dtype[Any]) -> Any:
    if type(value) is not int:
        return value
    if labels := notes_on(kind).get("labels"):
        return Label(value, labels)
    if not choices_in(kind):
        return value
    if words := notes_on(kind).get("words"):
        return _Word(value, words)
    return _ChosenInPlay(value, choices_in(kind))


def plain(value: Any) -> Any:
    """Wrap a numpy record or array; turn a numpy number into a Python one."""
    if isinstance(value, np.void):
        return PlainRecord(value)
    if isinstance(value, np.ndarray):
        return PlainArray(value)
    return value.item() if isinstance(value, np.generic) else value


def _whole_number(value: Any, kind: np.dtype[Any]) -> int:
    """The value as a field of this type holds it. What would be changed by that is refused."""
    span = 1 << (8 * kind.itemsize)
    lowest = -span // 2 if kind.kind == "i" else 0
    # All 64 bits may be meant, with or without a sign: keys and bit sets use them.
    low, high = (-(1 << 63), span) if kind.itemsize == 8 else (lowest, lowest + span)
    if not low <= value < high:
        raise OverflowError(does_not_fit(8 * kind.itemsize))
    if value != int(value):
        raise OverflowError(LOST_FRACTION)
    return (int(value) - lowest) % span + lowest


def _store(raw: Any, key: Any, value: Any, kind: np.dtype[Any]) -> None:
    value, kind = getattr(value, "_raw", value), kind.base
    if isinstance(value, _Word):
        value = operator.index(value)
    if labels := isinstance(value, str) and notes_on(kind).get("labels"):
        value = place_of(value, labels)
    if watching := watcher.get():
        watching.writing(raw, key, value, kind)
    if kind.kind in "iu" and isinstance(value, int | float | np.number):
        value = _whole_number(value, kind)
    elif kind.kind in "iu" and np.asarray(value).dtype.kind in "iuf":
        for number in np.ravel(value).tolist():
            _whole_number(number, kind)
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
            reason = why_absent(self._raw.dtype, name)
            raise AttributeError(
                reason or f"no field {name!r}; the fields are {', '.join(dir(self))}"
            )
        kind: np.dtype[Any] = self._raw.dtype[name]
        return kind

    def __getattr__(self, name: str) -> Any:
        kind = self._kind(name)
        if reader := notes_on(kind).get("read_by"):
            return import_module(reader).read(self._raw, name)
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
            np.int64(x) if type(x) in (int, _ChosenInPlay, Label, _Word) else getattr(x, "_raw", x)
            for x in inputs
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
