"""A seat's view as one vector: as it is stored, or as the features that the learner reads."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
from gymnasium import spaces

from meeplesim._src.sim.learn.features import (
    A_SEAT,
    FROM_THE_TOP,
    LESS_OWN,
    Feature,
    features_of,
    seat_axis,
    view_leaves,
)
from meeplesim._src.sim.parts.fields import ListOf, OneOf, SetOf
from meeplesim._src.sim.parts.records import Array, field_names
from meeplesim._src.sim.play.match import Match

_AMOUNT, _FLAG, _EQUALS, _BIT = range(4)
_LARGEST_FEATURE = 16


def _slices(names: list[str]) -> dict[str, slice]:
    runs = ((name, [n for n, _ in run]) for name, run in groupby(enumerate(names), lambda x: x[1]))
    return {name: slice(places[0], places[-1] + 1) for name, places in runs}


def _fields(name: str, value: Any) -> Iterator[tuple[str, Array]]:
    """Each field of numbers in a record, however deep, as a flat array."""
    value = np.asarray(value)
    if value.dtype.names is None:
        yield name, value.reshape(-1)
    for inner in field_names(value.dtype):
        yield from _fields(f"{name}.{inner}", value[inner])


def _view(match: Match, seat: int) -> dict[str, Array]:
    table, me = match.view(seat)
    return dict([*_fields("seat", np.int8(seat)), *_fields("table", table), *_fields("me", me)])


def _limits(field: Array) -> tuple[float, float]:
    if field.dtype == bool:
        return 0, 1
    if field.dtype.kind == "f":
        return -np.inf, np.inf
    # gymnasium adds 1 to the top when it samples.
    return np.iinfo(field.dtype).min, min(np.iinfo(field.dtype).max, np.iinfo(np.int64).max - 2)


class Records:
    """The seat, the table and the seat's private record, number by number."""

    def __init__(self, match: Match) -> None:
        view = _view(match, 0)
        self._kind = float if any(f.dtype.kind == "f" for f in view.values()) else np.int64
        self.fields = _slices([name for name, field in view.items() for _ in field])
        self._limits = np.array([_limits(f) for f in view.values() for _ in f], self._kind).T

    def space(self) -> spaces.Box:
        return spaces.Box(*self._limits, dtype=self._kind)

    def __call__(self, match: Match, seat: int) -> Array:
        return np.concatenate([field.astype(self._kind) for field in _view(match, seat).values()])


def _columns(feature: Feature, players: int) -> list[tuple[int, int]]:
    """How each number of the observation is made from the feature, and with which thing."""
    field, kind = feature.leaf.field, feature.leaf.dtype
    if isinstance(field, OneOf | ListOf | SetOf):
        how = _BIT if isinstance(field, SetOf) else _EQUALS
        return [(how, thing) for thing in range(field.axis.size(players))]
    return [(_FLAG if kind.kind == "b" else _AMOUNT, 0)]


class Features:
    """Float32, with seats counted from the observer's. Sets and choices are spelled out in 0s and
    1s, and an amount `x` becomes `sign(x) * log2(1 + |x|) / 4`."""

    def __init__(self, match: Match) -> None:
        game, self._players = match.game, match.rules.players
        # The learner reads a set or a choice in pieces, by colour. Here each is read whole.
        pieces = features_of(game, self._players)
        features = list({(f.leaf.name, f.index, f.how, f.depth): f for f in pieces}.values())
        self._leaves = {leaf.name: leaf for leaf in view_leaves(game)}
        self._stored = _slices([name for name, field in _view(match, 0).items() for _ in field])
        self._places = np.array(
            [[self._places_of(each, seat) for each in features] for seat in range(self._players)]
        ).transpose(0, 2, 1)
        self._hows = np.array([each.how for each in features])
        self._depths = np.array([each.depth for each in features])
        self._longest = np.array([(1, *each.leaf.shape)[-1] for each in features])
        columns = [
            (number, *column)
            for number, each in enumerate(features)
            for column in _columns(each, self._players)
        ]
        self._sources, self._kinds, self._things = np.array(columns).T
        self.fields = _slices([features[number].leaf.name for number in self._sources])

    def _place(self, name: str, index: tuple[int, ...], seat: int) -> int:
        leaf = self._leaves[name]
        axis = seat_axis(leaf)
        turned = [(seat + i) % self._players if n == axis else i for n, i in enumerate(index)]
        return int(self._stored[name].start + np.ravel_multi_index(turned, leaf.shape))

    def _places_of(self, feature: Feature, seat: int) -> tuple[int, int]:
        """Among the view's numbers: its own, and that of the other one that it needs, if any."""
        leaf = feature.leaf
        own = self._place(leaf.name, feature.index, seat)
        if isinstance(leaf.field, ListOf) and feature.how == FROM_THE_TOP:
            length = ".".join((*leaf.path[:-1], leaf.field.length))
            return own, self._place(length, feature.index[: len(self._leaves[length].shape)], seat)
        return own, self._place(leaf.name, (0,), seat) if feature.how == LESS_OWN else own

    def space(self) -> spaces.Box:
        most = np.where(self._kinds == _AMOUNT, _LARGEST_FEATURE, 1).astype(np.float32)
        return spaces.Box(np.where(self._kinds == _AMOUNT, -most, 0), most, dtype=np.float32)

    def __call__(self, match: Match, seat: int) -> Array:
        view, (own, other) = list(_view(match, seat).values()), self._places[seat]
        reals = np.concatenate(view, dtype=float)
        amounts = (reals[own] - reals[other] * (self._hows == LESS_OWN))[self._sources]
        scaled = np.minimum(np.log2(1 + np.abs(amounts)) / 4, _LARGEST_FEATURE) * np.sign(amounts)

        numbers = np.concatenate(view, dtype=np.int64, casting="unsafe")
        is_listed, top = self._hows == FROM_THE_TOP, numbers[other] - 1 - self._depths
        is_there = is_listed & (top >= 0) & (top < self._longest)
        values = np.where(is_listed & ~is_there, -1, numbers[own + top * is_there])
        is_a_seat = (self._hows == A_SEAT) & (values >= 0)
        values = np.where(is_a_seat, (values - seat) % self._players, values)[self._sources]
        made = (scaled, amounts, values == self._things, values >> self._things & 1)
        return np.choose(self._kinds, made).astype(np.float32)


OBSERVATIONS: dict[str, type[Records | Features]] = {"records": Records, "features": Features}
