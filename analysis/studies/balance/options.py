"""Turns `--vary` into a grid for `balance`, and a point of that grid into rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from meeplesim._src.analysis.request.arguments import Request, listed
from meeplesim._src.analysis.request.vary import Dimension, Vary, options_at, read_axes
from meeplesim._src.analysis.studies.balance.search import Point, SearchRange
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, shielded
from meeplesim._src.sim.define.option_parts import card_names
from meeplesim._src.sim.define.options import Integer, IntegerList, Number
from meeplesim._src.sim.define.rules import ImpossibleError, Rules


def _list_varied_by_entry(request: Request, name: str, values: Any) -> str | None:
    """Return the option's name if it is a list and the values are single numbers, or else None."""
    key = {folded(key): key for key in request.game.options}.get(folded(name), "")
    if isinstance(values, str) or not isinstance(values, Iterable):
        are_lists = "[" in str(values)
    else:
        are_lists = any(isinstance(value, Iterable) for value in values)
    return key if isinstance(request.game.options.get(key), IntegerList) and not are_lists else None


def vary_texts(request: Request, vary: Vary | None) -> list[str]:
    """Check `vary`, and return it as the command line writes it."""
    if isinstance(vary, Mapping):
        asked = list(vary.items())
    else:
        names = card_names(request.game.options)
        asked = [shielded(str(text), names).partition("=")[::2] for text in listed(vary)]
    if not asked:
        raise InputError("say what may change with --vary, as in --vary OPTION=0..20")
    texts = []
    for name, values in asked:
        key = _list_varied_by_entry(request, name, values)
        if isinstance(values, str) and not values.strip():
            raise InputError(f"give the values that {name} may take, as in {name}=0..20")
        (axis,) = read_axes(request, {f"{key}[1]" if key else name: values}, whole_grid=False)
        if axis.slot is not None:
            raise InputError(f"balance changes rules, and {axis.name} is a strategy's; use tune")
        texts.append(f"{key}={axis.typed}" if key else axis.text)
    return texts


def _entry_by_entry(request: Request, rules: Rules, text: str) -> list[str]:
    name, _, values = text.rpartition("=")
    if not (key := _list_varied_by_entry(request, name, values)):
        return [text]
    # A list that was set may leave out the seats that its default has.
    default = request.game.options[key].default_for(vars(rules.namespace()))
    entries = max(len(rules.values[key]), len(default), 1)
    return [f"{key}[{entry + 1}]={values}" for entry in range(entries)]


def _present_value(rules: Rules, axis: Dimension) -> Any:
    if axis.scaled:
        return 1.0
    value = rules.values[axis.key]
    for place in axis.entry:
        past_the_end = value[-1] if value and getattr(axis.option, "last_holds", True) else 0
        value = value[place] if place < len(value) else past_the_end
    return value


class OptionGrid:
    """The values to try at one player count. Any option may also stay as it is."""

    def __init__(self, request: Request, rules: Rules, texts: Sequence[str]) -> None:
        self._request, self.base = request, rules
        each = [part for text in texts for part in _entry_by_entry(request, rules, text)]
        self._axes: list[Dimension] = []
        self.dimensions: list[SearchRange] = []
        for axis in read_axes(request, each, whole_grid=False):
            present = _present_value(rules, axis)
            is_ordered = isinstance(axis.kind, Integer | Number)
            values = list(dict.fromkeys([present, *axis.values]))
            values = sorted(values) if is_ordered else values
            places = np.array(values if is_ordered else range(len(values)), float)
            self._axes.append(replace(axis, values=tuple(values)))
            self.dimensions.append(SearchRange(places, values.index(present), is_ordered))

    def _moved(self, point: Point) -> list[tuple[Dimension, int]]:
        each = zip(self._axes, self.dimensions, point, strict=True)
        return [(axis, place) for axis, dimension, place in each if place != dimension.present]

    def changes(self, point: Point) -> dict[str, Any]:
        """Return the options that the point changes, each with its whole value."""
        moved = self._moved(point)
        axes = [axis for axis, _ in moved]
        values = [axis.values[place] for axis, place in moved]
        return options_at(self._request, self.base.players, axes, values)

    def rules(self, point: Point) -> Rules:
        return self._request.rules(self.base.players, self.changes(point))

    def is_possible(self, point: Point) -> bool:
        try:
            self.rules(point)
        except ImpossibleError:
            return False
        return True

    def at_their_limits(self, point: Point) -> list[str]:
        """Return the names of the numeric options that were moved to an end of their range."""
        return [
            axis.name
            for axis, place in self._moved(point)
            if isinstance(axis.kind, Integer | Number) and place in (0, len(axis.values) - 1)
        ]
