"""What a setting changes: `hand_size`, the entry `step_points[9]`, or the scale `step_points*`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import ascii_punctuation, match_name
from meeplesim._src.sim.define.options import Integer, IntegerGrid, IntegerList, Number, Option

_FACTOR = Number(1, -1000, 1000, help="")
_SUFFIX = re.compile(r"((?:\[\s*-?\d{1,6}\s*\]\s*){0,4})(\*?)$")


@dataclass(frozen=True)
class OptionPart:
    key: str
    """The option's or the parameter's proper name."""
    option: Option
    entry: tuple[int, ...] = ()
    """Which entry of a table, counted from 0."""
    scaled: bool = False

    @property
    def name(self) -> str:
        entry = "".join(f"[{place + 1}]" for place in self.entry)
        return f"{self.key}{entry}{'*' * self.scaled}"

    @property
    def turn(self) -> tuple[int, bool]:
        """Whole values come first, since a table's default may follow them; then scales; then
        entries."""
        return len(self.entry), self.scaled

    @property
    def kind(self) -> Option:
        """What a value for it must be."""
        option = self.option
        if self.scaled:
            return _FACTOR
        if not (self.entry and isinstance(option, IntegerList | IntegerGrid)):
            return option
        if isinstance(option, IntegerGrid) and len(self.entry) == 1:
            return IntegerList((), option.low, option.high, longest=option.longest, help="")
        return Integer(0, option.low, option.high, help="")

    def applied(self, current: Any, value: Any) -> Any:
        """The whole option, given what it is now and a validated value for this part."""
        if self.scaled:
            value = _scaled(current, value)
        elif self.entry:
            value = _with_entry(current, self.entry, value, getattr(self.option, "last_holds", 1))
        else:
            return value
        return self.option.validated(self.key, value)


def _scaled(current: Any, factor: float) -> Any:
    if isinstance(current, tuple):
        return tuple(_scaled(entry, factor) for entry in current)
    exact = Decimal(str(current)) * Decimal(str(factor))
    return int(exact.to_integral_value(ROUND_HALF_UP)) if isinstance(current, int) else float(exact)


def _with_entry(table: Any, entry: tuple[int, ...], value: Any, last_holds: Any) -> Any:
    if not entry:
        return value
    place, filler = entry[0], table[-1] if table and last_holds else 0
    entries = [*table, *[filler] * (place + 1 - len(table))]
    entries[place] = _with_entry(entries[place], entry[1:], value, last_holds)
    return tuple(entries)


def card_names(options: Mapping[str, Option]) -> list[str]:
    """Those in the names of a card table's options, such as `Orchid` in `Orchid.points`."""
    cells = (name for name, option in options.items() if option.takes_any_name)
    return list(dict.fromkeys(name.rpartition(".")[0] for name in cells))


def whole_name(spelled: str) -> str:
    """Without its entry or its star."""
    return _SUFFIX.sub("", ascii_punctuation(spelled).strip()).strip()


def read_part(spelled: str, options: Mapping[str, Option], kind: str, owner: str) -> OptionPart:
    if spelled in options:
        return OptionPart(spelled, options[spelled])
    text = ascii_punctuation(str(spelled)).strip()
    key = match_name(whole_name(text), options, kind, f"of {owner}")
    option, (places, star) = options[key], _SUFFIX.findall(text)[0]
    entry = tuple(int(place) - 1 for place in re.findall(r"-?\d+", places))
    if star and (entry or not isinstance(option, Integer | Number | IntegerList | IntegerGrid)):
        raise InputError(f"only a whole table or a number can be scaled, not {text[:-1]}")
    sizes = [getattr(option, size) for size in ("rows", "longest") if hasattr(option, size)]
    if len(entry) > len(sizes):
        raise InputError(f"{key} is {option.accepts()}, so it has no entry {places.strip()}")
    for place, size in zip(entry, sizes, strict=False):
        if not 0 <= place < size:
            raise InputError(f"the entries of {key} are counted from 1 to {size}, not {place + 1}")
    return OptionPart(key, option, entry, bool(star))
