"""Reads `--vary`, and applies its values to a request.

    hand_size=3..7                 a range, both ends included
    joker_points=0..30:10          a range in steps of 10
    direction=ascending,either     a list; it may hold ranges, as in 1,4..6
    seat_bonus=[0,5],[0,10]        whole tables
    step_points[9]=40,50,60        one entry of a table, counted from 1; in a grid, [2][5]
    animal_points*=0.5,1,2         a table or a number, scaled; whole numbers are rounded
    expert.caution=0..1            a parameter of the first seated strategy of that name

Names and values are spelled as freely as in `--set`. `read_axes` makes a `Dimension` of each text,
`grid` lists the combinations of their values, and `rules_at`, `entrants_at` and `batch_at` turn
one combination into something to play. Those three take any values, not only the listed ones.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product
from typing import Any, TypeAlias

from meeplesim._src.analysis.request.arguments import Request
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, format_value, shielded, unshielded
from meeplesim._src.sim.define.option_parts import OptionPart, card_names, read_part, whole_name
from meeplesim._src.sim.define.options import IntegerGrid, IntegerList, Number
from meeplesim._src.sim.define.rules import ImpossibleError, Rules, overlaid
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.players import Assistant
from meeplesim._src.sim.play.seating import balanced_seatings
from meeplesim._src.strategies.lineup import fill_seats, make_entrant

Vary: TypeAlias = str | Iterable[str] | Mapping[str, Any]
"""`NAME=VALUES` texts, or a mapping from each NAME to its values: a text, a range or a list."""

MOST_CELLS = 10_000
_STEPS_IN_A_SHORT_RANGE = 10
_NUMBER = r"\s*([-+]?(?:\d[\d_]{0,17}(?:\.\d{1,12})?|\.\d{1,12})(?:[eE][-+]?\d{1,2})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


@dataclass(frozen=True)
class Dimension(OptionPart):
    """One thing to vary, and its values."""

    values: tuple[Any, ...] = ()
    """The checked values in the order given. They are factors if the axis is `scaled`."""
    bounds: tuple[float, float] | None = None
    """The lower and the upper end, if the values were given as one range without a step."""
    strategy: str = ""
    slot: int | None = None
    """For a parameter: the strategy's place among the request's entrants."""
    typed: str = ""

    @property
    def name(self) -> str:
        """Such as `hand_size`, `step_points[9]`, `animal_points*` or `expert.caution`."""
        return f"{self.strategy}.{super().name}" if self.strategy else super().name

    @property
    def text(self) -> str:
        """The text from which `read_axes` makes this axis again."""
        return f"{self.name}={self.typed}"


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts = []
    start = 0
    depth = 0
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


def _range_values(axis: Dimension, found: re.Match[str]) -> list[str]:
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


def _with_values(axis: Dimension, text: str) -> Dimension:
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


def _checked(axis: Dimension) -> Dimension:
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


def _target(request: Request, name: str) -> Dimension:
    game = request.game
    whole = folded(whole_name(name))
    if not whole or re.search(r"[\[\]*]", whole_name(name)):
        raise InputError(
            f"cannot vary {unshielded(name)!r}; write OPTION, OPTION[N], OPTION* or STRATEGY.PARAM"
        )
    if whole == "players":
        raise InputError("vary the number of players with --players, as in --players 2-4")
    owner, _, parameter = name.rpartition(".")
    # An option's own name may hold a dot, as a card's does.
    if not owner or any(folded(each).startswith(f"{folded(owner)}.") for each in game.options):
        return Dimension(**vars(read_part(name, game.options, "option", game.name)))
    if "." in owner:
        outer, _, inner = owner.partition(".")
        raise InputError(
            f"{parameter} belongs to a strategy inside {outer}, so it cannot be varied; compare "
            f"its values with `tournament`, as in -s '{outer}:{inner}=[STRATEGY:{parameter}=VALUE]'"
        )
    slot = _slot(request.entrants, owner)
    if folded(parameter) == "mistakes":  # every strategy can be given some
        entrant = request.entrants[slot]
        if "mistakes" not in entrant.strategy.params:
            request.entrants[slot] = make_entrant(game, (entrant, {"mistakes": 0}))
    strategy = request.entrants[slot].strategy
    part = read_part(parameter, strategy.params, "parameter", strategy.name)
    if isinstance(part.option, Assistant):
        raise InputError(f"{part.key} names a strategy, so it cannot be varied")
    return Dimension(**vars(part), strategy=strategy.name, slot=slot)


def _as_text(values: Any) -> str:
    if isinstance(values, range) and values:
        step = f":{abs(values.step)}" if abs(values.step) > 1 else ""
        return f"{values[0]}..{values[-1]}{step}"
    if isinstance(values, str) or not isinstance(values, Iterable):
        return format_value(values)
    plain = (value.tolist() if hasattr(value, "tolist") else value for value in values)
    return ",".join(map(format_value, plain))


def read_axes(request: Request, vary: Vary | None, *, whole_grid: bool = True) -> list[Dimension]:
    """Return an axis for each thing to vary.

    A search plays only part of the grid, so it turns off `whole_grid`, and with it the limit on the
    number of cells.
    """
    if isinstance(vary, Mapping):
        texts = [f"{name}={_as_text(values)}" for name, values in vary.items()]
    else:
        texts = [vary] if isinstance(vary, str) else list(vary or ())
    axes: list[Dimension] = []
    for text in texts:
        name, equals, values = shielded(str(text), card_names(request.game.options)).partition("=")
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


def grid(axes: Sequence[Dimension]) -> list[tuple[Any, ...]]:
    """Every combination of values; the last axis changes fastest."""
    return list(product(*(axis.values for axis in axes)))


def _in_turn(axes: Sequence[Dimension], values: Sequence[Any]) -> list[tuple[Dimension, Any]]:
    return sorted(zip(axes, values, strict=True), key=lambda pair: pair[0].turn)


def options_at(
    request: Request, players: int, axes: Sequence[Dimension], values: Sequence[Any]
) -> dict[str, Any]:
    """Return the options that these values set, each whole, as a rules file would hold them."""
    own = [pair for pair in _in_turn(axes, values) if pair[0].slot is None]
    layer = {axis.name: value for axis, value in own}
    given = overlaid(request.game, players, request.given_options(players), layer)
    return {axis.key: given[axis.key] for axis, _ in own}


def rules_at(
    request: Request, players: int, axes: Sequence[Dimension], values: Sequence[Any]
) -> Rules:
    """The requested rules with one value for each axis. It may raise `ImpossibleError`."""
    return request.rules(players, options_at(request, players, axes, values))


def entrants_at(
    request: Request, axes: Sequence[Dimension], values: Sequence[Any]
) -> list[Entrant]:
    """The requested strategies, in their order, with the varied parameters set."""
    entrants = list(request.entrants)
    for axis, value in _in_turn(axes, values):
        if axis.slot is not None:
            entrant = entrants[axis.slot]
            try:
                whole = axis.applied(entrant.values[axis.key], value)
            except InputError as error:
                raise ImpossibleError(str(error)) from None
            entrants[axis.slot] = replace(entrant, given={**entrant.given, axis.key: whole})
    return entrants


def _distinct(request: Request, axes: Sequence[Dimension]) -> list[int | str]:
    """Return a key for each entrant: its position if it is varied, and otherwise its label."""
    varied = {axis.slot for axis in axes}
    return [slot if slot in varied else each.label for slot, each in enumerate(request.entrants)]


def lasting_labels(request: Request, axes: Sequence[Dimension]) -> list[str]:
    """Names for the strategies of `batch_at` that do not change with the values."""
    return [
        f"{request.entrants[key].label} (varied)" if isinstance(key, int) else key
        for key in dict.fromkeys(_distinct(request, axes))
    ]


def batch_at(
    request: Request, players: int, axes: Sequence[Dimension], values: Sequence[Any]
) -> Batch:
    """Return the batch for these values.

    The seatings do not depend on the values: a varied strategy stays distinct from the others even
    if it comes to equal one of them.
    """
    entrants = entrants_at(request, axes, values)
    keys = _distinct(request, axes)
    keys += keys[-1:] * (len(fill_seats(entrants, players)) - len(keys))
    distinct = dict(zip(keys, entrants, strict=False))
    seating = tuple(map(list(distinct).index, keys))
    seatings = ((seating,),) if request.fixed_seats else balanced_seatings(seating)
    rules = rules_at(request, players, axes, values)
    return Batch(
        rules, tuple(distinct.values()), seatings, request.seed, request.metrics, with_stages=True
    )
