"""A learned player for one number of players, as plain arrays; and the same, ready to play."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.vectors import LANES, aligned_rows
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn.features import (
    A_SEAT,
    AS_IT_IS,
    FROM_THE_TOP,
    LESS_OWN,
    seat_axis,
    view_leaves,
)
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.bits import WORD_BITS
from meeplesim._src.sim.parts.fields import ListOf
from meeplesim._src.sim.parts.records import Array, Record, allocate, record
from meeplesim._src.sim.parts.references import refer
from meeplesim._src.sim.parts.state import Leaf

_RAREST = 0.02
"""Training keeps a small chance on every move in order to explore. Play leaves those moves out."""

READING = record(
    **dict.fromkeys(("field", "entry", "how", "depth", "first_bit", "bits", "slot"), np.int32),
    **dict.fromkeys(("low", "high", "lookup"), np.int32),
)
"""A probe in terms of the game's fields, so that it outlasts a change in their layout.

The bits are read as a signed number. From `lookup` on lie the rows for `low` to `high`.
"""


@dataclass(frozen=True, eq=False)
class Model:
    fields: dict[str, tuple[int, ...]]
    """The name and the form of each field that the readings number."""
    colours: int
    trust: float
    readings: Array
    lookup: Array
    moves: Array
    lineage: Array
    weights: Array
    """`[row, lane]`, in half precision."""
    noise: float = 0.0
    """The temperature at which it samples its moves by default."""
    counts_seats_from_mover: bool = True
    """Whether a move's rows for "seat 2" stand for the seat after the one that moves."""
    new_fields: bool = False
    """Whether the game has gained cards, or the like, that the model does not read yet."""


def form_of(leaf: Leaf) -> tuple[int, ...]:
    """Its shape, and the bytes in each entry."""
    return (*leaf.shape, leaf.dtype.itemsize)


def spare_bits(leaf: Leaf) -> int:
    return WORD_BITS - 8 * leaf.dtype.itemsize


def _start(leaf: Leaf, game: Game) -> int:
    places: Any = net.observation_layout(game.state_layout).fields
    return int(places[leaf.path[0]][1]) + leaf.offset


def _offsets(leaf: Leaf, index: tuple[int, ...], game: Game, players: int) -> Array:
    """Where an entry lies in the observation, by the seat to move."""
    axis, offsets = seat_axis(leaf), np.full(players, _start(leaf, game))
    for place, (entry, stride) in enumerate(zip(index, leaf.strides, strict=False)):
        offsets += stride * ((np.arange(players) + entry) % players if place == axis else entry)
    return offsets


def length_of(leaf: Leaf, leaves: dict[str, Leaf]) -> Leaf:
    assert isinstance(leaf.field, ListOf)
    return leaves[".".join((*leaf.path[:-1], leaf.field.length))]


@lru_cache(16)
def _moves_from_mover(game: Game, players: int) -> Array:
    """`[mover, move]`: the same move, with its arguments that are seats counted from the mover."""
    turned = np.tile(np.arange(game.moves), (players, 1))
    for number, move in game.named_moves.items():
        axes = move.kind.arguments
        if SEAT not in axes.values() or not callable(move.kind.number):
            continue
        for mover in range(players):
            values = (
                (value - mover) % players if axes[name] == SEAT and value < players else value
                for name, value in move.arguments.items()
            )
            turned[mover, number] = move.kind.number(*values)
    return turned


class Network:
    """A model at a table of one game. It owns the memory that `record` refers to."""

    def __init__(self, model: Model, game: Game, players: int) -> None:
        self._game, self._players = game, players
        self._leaves = {leaf.name: leaf for leaf in view_leaves(game)}
        self._lookup: list[int] = [*model.lookup.tolist(), 0]
        self._nothing = len(model.lookup)
        self._derived: dict[tuple[Any, ...], Array] = {}
        names = list(model.fields)
        probes = np.zeros((players, len(model.readings)), net.PROBE)
        for place, reading in enumerate(model.readings):
            self._aim(probes[:, place], reading, self._leaves[names[reading["field"]]])
        derived = np.zeros((players, len(self._derived)), net.DERIVED)
        for place, column in enumerate(self._derived.values()):
            derived[:, place] = column
        moves = np.stack([model.moves] * players)
        if model.counts_seats_from_mover:
            moves = model.moves[_moves_from_mover(game, players)]
        self.weights = aligned_rows(len(model.weights))
        self.weights[:] = model.weights.reshape(-1)
        self._arrays = {"weights": self.weights, "probes": probes, "derived": derived}
        self._arrays |= {"lookup": np.array(self._lookup, np.int32), "moves": moves}
        self.record: Record = allocate(net.NETWORK)
        for name, array in self._arrays.items():
            refer(self.record[name], array)
        slots = np.bincount(model.readings["slot"], minlength=net.SLOTS)
        self.record["slot_ends"], self.record["colours"] = slots.cumsum(), model.colours
        self.record["trust"], self.record["choose"] = model.trust, net.compile_choice().address
        self.record["noise"], self.record["rarest"] = model.noise, _RAREST

    def _aim(self, probes: Array, reading: Record, leaf: Leaf) -> None:
        index = tuple(map(int, np.unravel_index(reading["entry"], leaf.shape)))
        axis, low, high = seat_axis(leaf), int(reading["low"]), int(reading["high"])
        if axis is not None and index[axis] >= self._players:  # it was trained with more players
            probes["lookup"] = self._nothing
            return
        probes["offset"] = _offsets(leaf, index, self._game, self._players)
        probes["left"] = WORD_BITS - reading["first_bit"] - reading["bits"]
        probes["right"] = WORD_BITS - reading["bits"]
        probes["low"], probes["high"], probes["lookup"] = low, high, reading["lookup"] - low
        if reading["how"] == A_SEAT:
            rows = self._lookup[reading["lookup"] :][: high - low + 1]
            for mover in range(self._players):
                probes["lookup"][mover] = len(self._lookup) - low
                turned = [
                    (s - mover) % self._players if s >= 0 else s for s in range(low, high + 1)
                ]
                self._lookup += [rows[min(max(seat, low), high) - low] for seat in turned]
        elif reading["how"] != AS_IT_IS:
            probes["offset"] = 8 * self._derive(leaf, index, reading, probes["offset"])

    def _derive(self, leaf: Leaf, index: tuple[int, ...], reading: Record, offsets: Array) -> int:
        """The number's place among the derived ones, with which an observation begins."""
        column = np.zeros(self._players, net.DERIVED)
        column["offset"], column["spare"] = offsets, spare_bits(leaf)
        other, other_index = leaf, (0,) if reading["how"] == LESS_OWN else index[:-1]
        if reading["how"] == FROM_THE_TOP:
            other = length_of(leaf, self._leaves)
            column["depth"], column["longest"] = reading["depth"], leaf.shape[-1]
        column["other"] = _offsets(other, other_index, self._game, self._players)
        column["other_spare"] = spare_bits(other)
        key = (leaf.name, index, int(reading["depth"]))
        self._derived[key] = column
        return list(self._derived).index(key)

    def rounded_weights(self) -> Array:
        return self.weights.reshape(-1, LANES).astype(np.float16)
