"""A record as plain Python data, with names for numbers: lists of cards, not bit sets."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.fields import Count, Field, ListOf, OneOf, SetOf
from meeplesim._src.sim.parts.records import Array


def move_name(game: Game, move: int) -> str:
    return game.named_moves[move].name if move in game.named_moves else f"move {move}"


def _label(axis: Axis, thing: int) -> str | int | None:
    """Return the label of a place on an axis. A seat becomes its number, counted from 1."""
    if not 0 <= thing < len(axis.labels):
        return None
    return thing + 1 if axis == SEAT else axis.labels[thing]


def _entry(field: Field[Any], value: Any, length: Any) -> Any:
    if isinstance(field, OneOf):
        return _label(field.axis, value)
    if isinstance(field, SetOf):
        return [_label(field.axis, n) for n in range(len(field.axis.labels)) if value >> n & 1]
    if isinstance(field, ListOf):
        return [_label(field.axis, thing) for thing in value[:length] if thing >= 0]
    return value


def _along(
    axes: Sequence[Axis], field: Field[Any], values: Array, lengths: Array, players: int
) -> Any:
    if not axes:
        return _entry(field, values.tolist(), lengths.tolist())
    axis, *inner = axes
    things = range(axis.size(players))
    if not inner and axis.parts and isinstance(field, Count) and field.low == 0:  # counted cards
        return [axis.labels[thing] for thing in things for _ in range(values[thing])]
    return {
        _label(axis, n): _along(inner, field, values[n, ...], lengths[n, ...], players)
        for n in things
    }


def readable(rules: Rules, part: str, record: np.void) -> dict[str, Any]:
    """The fields of a `table` or `private` record. Those of a bare record stay numbers."""
    found = {}
    for leaf in (leaf for leaf in rules.game.leaves(part) if not leaf.field.bookkeeping):
        values = leaf.of(record)
        field = leaf.field
        if leaf.axes and rules.game.state is None:
            found[leaf.name] = values.tolist()
            continue
        lengths = np.full(leaf.shape[: len(leaf.axes)], None)
        if isinstance(field, ListOf) and field.length:
            length = leaf.of(record, beside=field.length)
            padded = length.reshape(length.shape + (1,) * (lengths.ndim - length.ndim))
            lengths = np.broadcast_to(padded, lengths.shape)
        found[leaf.name] = _along(leaf.axes, field, values, lengths, rules.players)
    return found
