"""Declarations of rule options and strategy parameters.

One declaration gives the validation, the help, the docs and the field of the compiled record.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from decimal import Decimal
from numbers import Real
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, format_value, parse_value
from meeplesim._src.sim.parts.fields import Grid, Row
from meeplesim._src.sim.parts.plain import one_of
from meeplesim._src.sim.parts.records import Layout, Record, record

_THOUSAND = re.compile(r"\b[1-9]\d{0,2}\.000\b")
_TRUTHS = dict.fromkeys([0, "0", "false", "f", "no", "n", "off"], False) | dict.fromkeys(
    [1, "1", "true", "t", "yes", "y", "on"], True
)


@dataclass(frozen=True)
class Depends:
    """A default worked out from `players` and the options declared before it."""

    compute: Callable[[Any], Any]
    text: str


@dataclass(frozen=True)
class Option(ABC):
    """What all kinds of option share."""

    default: Any
    _: KW_ONLY
    help: str
    assumed: str = ""
    """Why the sources leave this open. Anything but "" marks the option as assumed."""
    derived: str = ""
    """How the default was worked out from published figures."""
    plausible: Sequence[Any] | Depends = ()
    """Other values that the real game may have; `assumptions` tries them."""

    takes_any_name: ClassVar[bool] = False
    is_handicap: ClassVar[bool] = False
    """It weakens a strategy on purpose, so tuning leaves it alone unless it is named."""
    _is_whole: ClassVar[bool] = True

    @abstractmethod
    def accepts(self) -> str:
        """The values that it takes, in words."""

    def _converted(self, value: Any) -> Any:
        """The value in its proper type, or a `ValueError`. Every check of a value comes here."""
        return value

    @abstractmethod
    def fields(self, name: str) -> dict[str, Any]:
        """Its fields in a record."""

    def pack(self, into: Record, name: str, value: Any) -> None:
        into[name] = value

    def may_default_to(self, value: Any) -> bool:
        """A default is used as it stands, so it must need no converting."""
        try:
            return bool(self._converted(value) == _frozen(value))
        except ValueError:
            return False

    def default_for(self, earlier: Mapping[str, Any]) -> Any:
        return _frozen(_worked_out(self.default, earlier))

    def plausible_for(self, values: Mapping[str, Any]) -> tuple[Any, ...]:
        return tuple(map(_frozen, _worked_out(self.plausible, values)))

    def default_text(self) -> str:
        return (
            self.default.text if isinstance(self.default, Depends) else format_value(self.default)
        )

    def validated(self, name: str, value: Any) -> Any:
        """The value in its proper type. Text is read as a person would type it."""
        given = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        if isinstance(given, str) and self._is_whole and (unclear := _THOUSAND.search(given)):
            plain = unclear[0].replace(".", "")
            raise InputError(f"{name}: {unclear[0]} is ambiguous; write {plain} or {plain[:-3]}")
        try:
            return self._converted(given)
        except ValueError:
            shown = " ".join(format_value(given).split())
            shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
            raise InputError(f"{name} must be {self.accepts()}, not {shown!r}") from None


def _worked_out(declared: Any, values: Mapping[str, Any]) -> Any:
    return (
        declared.compute(SimpleNamespace(**values)) if isinstance(declared, Depends) else declared
    )


def _frozen(value: Any) -> Any:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple | range) else value


def _read(value: Any) -> Any:
    return _frozen(parse_value(value) if isinstance(value, str) else value)


def _number(value: Any, low: float, high: float) -> Any:
    number = _read(value)
    if isinstance(number, str | Decimal):  # TOML has no 007 and no .5
        number = int(number) if str(number).isdecimal() else float(number)
    is_real = isinstance(number, Real) and not isinstance(number, bool)
    if not (is_real and low <= number <= high):
        raise ValueError
    return number


def _whole_number(value: Any, low: int, high: int) -> int:
    if (number := _number(value, low, high)) != int(number):
        raise ValueError
    return int(number)


def _entries(value: Any, fewest: int, most: int) -> tuple[Any, ...]:
    entries = _read(value)
    entries = entries if isinstance(entries, tuple) else (entries,)
    if not fewest <= len(entries) <= most:
        raise ValueError
    return entries


@dataclass(frozen=True)
class Integer(Option):
    """A whole number from `low` to `high`."""

    low: int
    high: int

    def accepts(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def _converted(self, value: Any) -> Any:
        return _whole_number(value, self.low, self.high)

    def fields(self, name: str) -> dict[str, Any]:
        return {name: np.int64}

    if TYPE_CHECKING:

        def __get__(self, record: object, owner: object = None) -> int: ...


@dataclass(frozen=True)
class Number(Option):
    """Any number from `low` to `high`."""

    low: float
    high: float
    _is_whole: ClassVar[bool] = False

    def accepts(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def _converted(self, value: Any) -> Any:
        return float(_number(value, self.low, self.high))

    def fields(self, name: str) -> dict[str, Any]:
        return {name: np.float64}

    if TYPE_CHECKING:

        def __get__(self, record: object, owner: object = None) -> float: ...


@dataclass(frozen=True)
class Flag(Option):
    """True or false."""

    def accepts(self) -> str:
        return "true or false"

    def _converted(self, value: Any) -> Any:
        word = _read(value)
        word = word.lower() if isinstance(word, str) else word
        if not isinstance(word, str | Real) or word not in _TRUTHS:
            raise ValueError
        return _TRUTHS[word]

    def may_default_to(self, value: Any) -> bool:
        return value is None or super().may_default_to(value)

    def fields(self, name: str) -> dict[str, Any]:
        return {name: np.bool_}

    if TYPE_CHECKING:

        def __get__(self, record: object, owner: object = None) -> bool: ...


@dataclass(frozen=True)
class Choice(Option):
    """One of several words. Code sees its place in `choices`, which also equals the word."""

    choices: Sequence[str]

    def accepts(self) -> str:
        return f"{', '.join(self.choices[:-1])} or {self.choices[-1]}"

    def _converted(self, value: Any) -> Any:
        if isinstance(value, str) and value in self.choices:
            return value
        return self.choices[[*map(folded, self.choices)].index(folded(str(_read(value))))]

    def fields(self, name: str) -> dict[str, Any]:
        return {name: one_of(self.choices)}

    def pack(self, into: Record, name: str, value: Any) -> None:
        into[name] = self.choices.index(value)

    if TYPE_CHECKING:

        def __get__(self, record: object, owner: object = None) -> Any: ...


@dataclass(frozen=True)
class IntegerList(Option):
    """A list of whole numbers, each from `low` to `high`.

    Compiled code sees `longest` entries, and the list's own length as `NAME_count`. Past its end
    the last entry holds, or 0 if `last_holds` is off.
    """

    low: int
    high: int
    _: KW_ONLY
    longest: int
    shortest: int = 1
    last_holds: bool = True

    def accepts(self) -> str:
        fixed = self.shortest == self.longest
        length = str(self.longest) if fixed else f"{self.shortest} to {self.longest}"
        return f"a list of {length} whole numbers from {self.low} to {self.high}"

    def _converted(self, value: Any) -> Any:
        entries = _entries(value, self.shortest, self.longest)
        return tuple(_whole_number(each, self.low, self.high) for each in entries)

    def may_default_to(self, value: Any) -> bool:
        """It may be shorter than what users may set."""
        return Option.may_default_to(replace(self, shortest=0), value)

    def fields(self, name: str) -> dict[str, Any]:
        return {name: (np.int32, self.longest), f"{name}_count": np.int32}

    def pack(self, into: Record, name: str, value: Any) -> None:
        into[name][:] = value[-1] if value and self.last_holds else 0
        into[name][: len(value)] = value
        into[f"{name}_count"] = len(value)

    if TYPE_CHECKING:

        def __get__(self, record: object, owner: object = None) -> Row[int]: ...


@dataclass(frozen=True)
class IntegerGrid(Option):
    """A fixed number of lists of whole numbers. `NAME_count[row]` is the length of each."""

    low: int
    high: int
    _: KW_ONLY
    rows: int
    longest: int

    def accepts(self) -> str:
        entries = f"up to {self.longest} whole numbers from {self.low} to {self.high}"
        return f"{self.rows} lists, each of {entries}"

    def _converted(self, value: Any) -> Any:
        row = IntegerList((), self.low, self.high, longest=self.longest, shortest=0, help="")
        return tuple(map(row._converted, _entries(value, self.rows, self.rows)))

    def may_default_to(self, value: Any) -> bool:
        """It may leave out its last rows."""
        rows = min(self.rows, len(value) if hasattr(value, "__len__") else 0)
        return Option.may_default_to(replace(self, rows=rows), value)

    def fields(self, name: str) -> dict[str, Any]:
        return {name: (np.int32, self.rows, self.longest), f"{name}_count": (np.int32, self.rows)}

    def pack(self, into: Record, name: str, value: Any) -> None:
        for row, entries in enumerate(value):
            into[name][row, : len(entries)] = entries
            into[f"{name}_count"][row] = len(entries)

    if TYPE_CHECKING:

        def __get__(self, record: object, owner: object = None) -> Grid[int]: ...


class Options:
    """The base of a class whose attributes are a game's options: `hand_size = Integer(...)`."""

    players: int
    team: Any
    """In a game with `teams`: each seat's, by its number."""


def layout_of(options: Mapping[str, Option], **more_fields: Any) -> Layout:
    fields = dict(more_fields)
    for name, option in options.items():
        fields |= option.fields(name)
    return record(**fields)


def pack(into: Record, options: Mapping[str, Option], values: Mapping[str, Any]) -> None:
    for name, option in options.items():
        option.pack(into, name, values[name])
