"""Reads `--vary`, and applies its values to a request.

    hand_size=3..7                 a range, both ends included
    joker_points=0..30:10          a range in steps of 10
    direction=ascending,either     a list; it may hold ranges, as in 1,4..6
    seat_bonus=[0,5],[0,10]        whole tables
    step_points[9]=40,50,60        one entry of a table, counted from 1; in a grid, [2][5]
    animal_points*=0.5,1,2         a table or a number, scaled; whole numbers are rounded
    expert.caution=0..1            a parameter of the first seated strategy of that name

Names and values are spelled as freely as in `--set`. `read_axes` makes an `Axis` of each text,
`grid` lists the combinations of their values, and `rules_at`, `entrants_at` and `batch_at` turn
one combination into something to play. Those three take any values, not only the listed ones.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from itertools import product
from typing import Any, TypeAlias

from analysis.request.arguments import Request
from sim.basics.errors import InputError
from sim.basics.spelling import folded, format_value, match_name, typed_plainly
from sim.define.options import Integer, IntegerGrid, IntegerList, Number, Option
from sim.define.rules import ImpossibleError, Rules
from sim.define.strategy import Entrant
from sim.play.batch import Batch, balanced_seatings
from sim.play.players import Assistant
from strategies.lineup import fill_seats

Vary: TypeAlias = str | Iterable[str] | Mapping[str, Any]
"""`NAME=VALUES` texts, or a mapping from each NAME to its values: a text, a range or a list."""

MOST_CELLS = 10_000
_STEPS_IN_A_SHORT_RANGE = 10
_FACTOR = Number(1, -1000, 1000, help="")
_NUMBER = r"\s*([-+]?(?:\d[\d_]{0,17}(?:\.\d{1,12})?|\.\d{1,12})(?:[eE][-+]?\d{1,2})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_TARGET = re.compile(r"(?:(.+)\.)?([^.\[\]*]+)((?:\[\s*-?\d{1,6}\s*\]\s*)*)(\*?)")


@dataclass(frozen=True)
class Axis:
    """One thing to vary, and its values."""

    key: str
    """The option's or the parameter's proper name."""
    option: Option
    values: tuple[Any, ...] = ()
    """Checked, in the order given. They are factors if the axis is `scaled`."""
    bounds: tuple[float, float] | None = None
    """The lower and the upper end, if the values were given as one range without a step."""
    entry: tuple[int, ...] = ()
    """Which entry of a table, counted from 0."""
    scaled: bool = False
    strategy: str = ""
    slot: int | None = None
    """For a parameter: the strategy's place among the request's entrants."""
    typed: str = ""

    @property
    def name(self) -> str:
        """Such as `hand_size`, `step_points[9]`, `animal_points*` or `expert.caution`."""
        owner = f"{self.strategy}." if self.strategy else ""
        entry = "".join(f"[{place + 1}]" for place in self.entry)
        return f"{owner}{self.key}{entry}{'*' * self.scaled}"

    @property
    def text(self) -> str:
        """What `read_axes` reads as this axis again."""
        return f"{self.name}={self.typed}"

    @property
    def kind(self) -> Option:
        """What each of the values must be."""
        option = self.option
        if self.scaled:
            return _FACTOR
        if not (self.entry and isinstance(option, IntegerList | IntegerGrid)):
            return option
        if isinstance(option, IntegerGrid) and len(self.entry) == 1:
            return IntegerList((), option.low, option.high, longest=option.longest, help="")
        return Integer(0, option.low, option.high, help="")

    def applied(self, current: Any, value: Any) -> Any:
        """The whole option, given what it is now and this axis's value."""
        if self.scaled:
            value = _scaled(current, value)
        elif self.entry:
            value = _with_entry(current, self.entry, value, getattr(self.option, "last_holds", 1))
        try:
            return self.option.validated(self.key, value)
        except InputError as error:
            raise ImpossibleError(str(error)) from None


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


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, start, depth = [], 0, 0
    for place, character in enumerate(text):
        depth += (character == "[") - (character == "]")
        if character == separator and depth <= 0:
            parts.append(text[start:place].strip())
            start = place + 1
    return [*parts, text[start:].strip()]


def _too_many(cells: int) -> InputError:
    return InputError(
        f"that makes {cells:,} cells, and the most is {MOST_CELLS:,}; vary in larger steps, "
        "as in 0..100:10"
    )


def _range_values(axis: Axis, found: re.Match[str]) -> list[str]:
    first, last = (Decimal(end.replace("_", "")) for end in found.groups()[:2])
    span = abs(last - first)
    if found[3] is not None:
        step = abs(Decimal(found[3].replace("_", "")))
    elif isinstance(axis.kind, Number) and span and (span < 2 or span != int(span)):
        step = span / _STEPS_IN_A_SHORT_RANGE
    else:
        step = Decimal(1)
    if not step:
        raise InputError(f"{axis.name}: the step of a range cannot be 0")
    if (count := int(span / step) + 1) > MOST_CELLS:
        raise _too_many(count)
    step = step.copy_sign(last - first)
    return [f"{(first + number * step).normalize():f}" for number in range(count)]


def _with_values(axis: Axis, text: str) -> Axis:
    items = split_outside_brackets(text, ",")
    is_table = isinstance(axis.kind, IntegerList | IntegerGrid)
    if len(items) == 1 and not is_table and text.startswith("[") and text.endswith("]"):
        items = split_outside_brackets(text[1:-1], ",")
    spelled: list[str] = []
    bounds = None
    for item in items:
        if found := _RANGE.fullmatch(item.strip("\"'")):
            spelled += _range_values(axis, found)
            if len(items) == 1 and found[3] is None:
                low, high = sorted(float(end.replace("_", "")) for end in found.groups()[:2])
                bounds = low, high
        elif ".." in item or re.fullmatch(r"\d+\s*-\s*\d+", item):
            raise InputError(f"{axis.name}: write a range as 3..7 or 0..30:10, not {item[:60]!r}")
        else:
            spelled.append(item)
        if len(spelled) > MOST_CELLS:
            raise _too_many(len(spelled))
    return replace(axis, values=tuple(spelled), bounds=bounds, typed=",".join(items))


def _checked(axis: Axis) -> Axis:
    values: dict[Any, None] = {}
    for spelled in axis.values:
        if (value := axis.kind.validated(axis.name, spelled)) in values:
            raise InputError(f"{axis.name} has the value {format_value(value)} twice")
        values[value] = None
    return replace(axis, values=tuple(values))


def _slot(entrants: Sequence[Entrant], spelled: str) -> int:
    names = [entrant.strategy.name for entrant in entrants]
    if folded(spelled) not in map(folded, names):
        seated = ", ".join(dict.fromkeys(names))
        raise InputError(f"{spelled} is not seated ({seated} is); seat it with -s {spelled}")
    return list(map(folded, names)).index(folded(spelled))


def _target(request: Request, name: str) -> Axis:
    found = _TARGET.fullmatch(name.strip())
    if not found:
        raise InputError(
            f"cannot vary {name!r}; write OPTION, OPTION[N], OPTION* or STRATEGY.PARAM"
        )
    options, kind, owner = request.game.options, "option", request.game.name
    slot = None if found[1] is None else _slot(request.entrants, found[1])
    if slot is not None:
        strategy = request.entrants[slot].strategy
        options, kind, owner = strategy.params, "parameter", strategy.name
    elif folded(found[2]) == "players":
        raise InputError("vary the number of players with --players, as in --players 2-4")
    key = match_name(found[2].strip(), options, kind, f"of {owner}")
    option = options[key]
    entry = tuple(int(place) - 1 for place in re.findall(r"-?\d+", found[3]))
    if isinstance(option, Assistant):
        raise InputError(f"{key} names a strategy, so it cannot be varied")
    if found[4] and (entry or not isinstance(option, Integer | Number | IntegerList | IntegerGrid)):
        raise InputError(f"only a whole table or a number can be scaled, not {name.strip()[:-1]}")
    sizes = [getattr(option, size) for size in ("rows", "longest") if hasattr(option, size)]
    if len(entry) > len(sizes):
        raise InputError(f"{key} is {option.accepts()}, so it has no entry {found[3].strip()}")
    for place, size in zip(entry, sizes, strict=False):
        if not 0 <= place < size:
            raise InputError(f"the entries of {key} are counted from 1 to {size}, not {place + 1}")
    strategy_name = "" if slot is None else owner
    return Axis(key, option, entry=entry, scaled=bool(found[4]), strategy=strategy_name, slot=slot)


def _as_text(values: Any) -> str:
    if isinstance(values, range) and values:
        step = f":{abs(values.step)}" if abs(values.step) > 1 else ""
        return f"{values[0]}..{values[-1]}{step}"
    if isinstance(values, str) or not isinstance(values, Iterable):
        return format_value(values)
    plain = (value.tolist() if hasattr(value, "tolist") else value for value in values)
    return ",".join(map(format_value, plain))


def read_axes(request: Request, vary: Vary | None, *, whole_grid: bool = True) -> list[Axis]:
    """An axis for each thing to vary. A search, which plays only part of the grid, may turn off
    `whole_grid`, and with it the limit on the number of cells."""
    if isinstance(vary, Mapping):
        texts = [f"{name}={_as_text(values)}" for name, values in vary.items()]
    else:
        texts = [vary] if isinstance(vary, str) else list(vary or ())
    axes: list[Axis] = []
    for text in texts:
        name, equals, values = typed_plainly(str(text)).partition("=")
        if not (equals and name.strip() and values.strip()):
            raise InputError(f"{text!r} is not of the form NAME=VALUES, such as hand_size=3..7")
        axis = _with_values(_target(request, name), values.strip())
        for other in axes:
            overlaps = all(map(int.__eq__, axis.entry, other.entry))
            same = (axis.slot, axis.key, axis.scaled) == (other.slot, other.key, other.scaled)
            if same and overlaps:
                raise InputError(f"{axis.name} is varied twice")
        axes.append(axis)
    cells = math.prod(len(axis.values) for axis in axes) * len(request.counts)
    if whole_grid and cells > MOST_CELLS:
        raise _too_many(cells)
    return list(map(_checked, axes))


def grid(axes: Sequence[Axis]) -> list[tuple[Any, ...]]:
    """Every combination of values; the last axis changes fastest."""
    return list(product(*(axis.values for axis in axes)))


def _in_order(axes: Sequence[Axis], values: Sequence[Any]) -> list[tuple[Axis, Any]]:
    """Whole values first, since a table's default may follow them; then scales; then entries."""
    return sorted(zip(axes, values, strict=True), key=lambda p: (len(p[0].entry), p[0].scaled))


def options_at(
    request: Request, players: int, axes: Sequence[Axis], values: Sequence[Any]
) -> dict[str, Any]:
    """The whole options that these values set, as a rules file would hold them."""
    given, changed = request.given_options(players), {}
    for axis, value in _in_order(axes, values):
        if axis.slot is None:
            current: dict[str, Any] = {"players": players}
            for name, option in request.game.options.items() if axis.entry or axis.scaled else ():
                current[name] = given[name] if name in given else option.default_for(current)
            given[axis.key] = changed[axis.key] = axis.applied(current.get(axis.key), value)
    return changed


def rules_at(request: Request, players: int, axes: Sequence[Axis], values: Sequence[Any]) -> Rules:
    """The requested rules with one value for each axis. It may raise `ImpossibleError`."""
    return request.rules(players, options_at(request, players, axes, values))


def entrants_at(request: Request, axes: Sequence[Axis], values: Sequence[Any]) -> list[Entrant]:
    """The requested strategies, in their order, with the varied parameters set."""
    entrants = list(request.entrants)
    for axis, value in _in_order(axes, values):
        if axis.slot is not None:
            entrant = entrants[axis.slot]
            whole = axis.applied(entrant.values[axis.key], value)
            entrants[axis.slot] = replace(entrant, given={**entrant.given, axis.key: whole})
    return entrants


def _distinct(request: Request, axes: Sequence[Axis]) -> list[int | str]:
    """For each entrant, what tells it from the others: its slot if it is varied, else its label."""
    varied = {axis.slot for axis in axes}
    return [slot if slot in varied else each.label for slot, each in enumerate(request.entrants)]


def lasting_labels(request: Request, axes: Sequence[Axis]) -> list[str]:
    """Names for the strategies of `batch_at` that do not change with the values."""
    return [
        f"{request.entrants[key].label} (varied)" if isinstance(key, int) else key
        for key in dict.fromkeys(_distinct(request, axes))
    ]


def batch_at(request: Request, players: int, axes: Sequence[Axis], values: Sequence[Any]) -> Batch:
    """The batch for these values. Its seatings are the same whatever the values: a varied strategy
    stays apart from the others even where it comes to equal one of them."""
    entrants, keys = entrants_at(request, axes, values), _distinct(request, axes)
    keys += keys[-1:] * (len(fill_seats(entrants, players)) - len(keys))
    distinct = dict(zip(keys, entrants, strict=False))
    seating = tuple(map(list(distinct).index, keys))
    rotated = partial(balanced_seatings, every_order=request.every_order)
    seatings = ((seating,),) if request.fixed_seats else rotated(seating)
    rules = rules_at(request, players, axes, values)
    return Batch(rules, tuple(distinct.values()), seatings, request.seed)
