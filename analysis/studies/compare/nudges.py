"""`--nudge`: a step down and a step up in every option, to see which of them matter."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from meeplesim._src.analysis.request.changes import Change
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.define.options import (
    Choice,
    Flag,
    Integer,
    IntegerGrid,
    IntegerList,
    Number,
    Option,
)
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.rules_file import RulesFile

_STEP = 0.2
"""A step, as a share of the present value. A whole number moves by at least 1."""
_STEP_FROM_0 = 0.1
"""The step of a real-valued option that is at 0, as a share of its range."""
_LONGEST_VALUE_IN_A_LABEL = 12


def _each_number(value: Any, moved: Callable[[Any], Any]) -> Any:
    return tuple(_each_number(v, moved) for v in value) if type(value) is tuple else moved(value)


def _stepped(option: Integer | Number | IntegerList | IntegerGrid, value: Any, way: int) -> Any:
    def moved(number: Any, least: int) -> Any:
        if isinstance(option, Number):
            step = abs(number) * _STEP or (option.high - option.low) * _STEP_FROM_0
        else:
            step = max(least, int(abs(number) * _STEP + 0.5))
        return min(max(round(number + way * step, 9), option.low), option.high)

    # A table keeps its proportions, unless all its entries are too small for that.
    scaled = _each_number(value, lambda number: moved(number, 0))
    return scaled if scaled != value else _each_number(value, lambda number: moved(number, 1))


def _neighbours(option: Option, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(option, Flag):
        yield "flipped", not value
    elif isinstance(option, Choice):
        yield from ((word, word) for word in option.choices)
    elif isinstance(option, Integer | Number | IntegerList | IntegerGrid):
        yield from (("down", _stepped(option, value, -1)), ("up", _stepped(option, value, 1)))


def nudges(bases: Sequence[Rules]) -> Iterator[tuple[str, Change]]:
    """Yield each step with its option's name. `bases` has the rules at each player count."""
    game = bases[0].game
    for name, option in game.options.items():
        directions: dict[str, dict[int, Any]] = {}
        for rules in bases:
            for direction, value in _neighbours(option, rules.values[name]):
                if value != rules.values[name]:
                    directions.setdefault(direction, {})[rules.players] = value
        for direction, values in directions.items():
            text, *others = set(map(format_value, values.values()))
            fits = not others and (len(text) <= _LONGEST_VALUE_IN_A_LABEL or text == direction)
            label = f"{name}={text}" if fits else f"{name} {direction}"
            layer = RulesFile({}, {players: {name: value} for players, value in values.items()})
            yield name, Change(label, "", game, [layer])
