"""A learned player for one number of players, as plain arrays; and the same, ready to play."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.vectors import LANES, aligned_rows
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn import first_layer, float_network
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn.features import (
    A_SEAT,
    FROM_THE_TOP,
    LESS_OWN,
    seat_axis,
    shared_places,
    view_leaves,
)
from meeplesim._src.sim.learn.first_layer import BLOCK, BLOCK_BYTES, DERIVED, INPUT
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.bits import WORD_BITS
from meeplesim._src.sim.parts.fields import ListOf
from meeplesim._src.sim.parts.records import Array, Layout, Record, allocate, record
from meeplesim._src.sim.parts.references import refer
from meeplesim._src.sim.parts.state import Leaf

_RAREST = 0.02
"""Training keeps a small chance on every move in order to explore. Play leaves those moves out."""
_MOST_READINGS_WITHOUT_BOARD = 1500
_PLACES_IN_POOL = 8
"""A board's pool is scaled down to about the size of a sum of so many places."""

READING = record(
    **dict.fromkeys(("field", "entry", "how", "depth", "first_bit", "bits", "slot"), np.int32),
    **dict.fromkeys(("low", "high", "lookup"), np.int32),
)
"""An input in terms of the game's fields, so that it outlasts a change in their layout.

The bits are read as a signed number. From `lookup` on lie the rows for `low` to `high`.
"""


@dataclass(frozen=True, eq=False)
class Model:
    """All that a player has learned. It refers to nothing in memory, so it can be saved."""

    fields: dict[str, tuple[int, ...]]
    """The name and the form of each field that the readings number."""
    colours: int
    """The bit set of the colours' slots that were in play in training."""
    teacher_bonus: float
    readings: Array
    lookup: Array
    moves: Array
    parents: Array
    weights: Array
    """`[row, lane]`, in half precision."""
    places: int = 0
    """The number of the board's places, if those are its slots."""
    noise: float = 0.0
    """The temperature at which it samples its moves by default."""
    counts_seats_from_mover: bool = True
    """Whether a move's rows for "seat 2" stand for the seat after the one that moves."""
    plays_in_floats: bool = False
    """Whether it was trained for `float_network`, as the players of format 1 were."""
    new_fields: bool = False
    """Whether the game has gained cards, or the like, that the model does not read yet."""

    @property
    def slots(self) -> int:
        named = (self.moves["slot"], self.moves["second_slot"], self.readings["slot"])
        highest = max(int(each.max(initial=0)) for each in named)
        return max(1 + highest, 1 + self.places, self.colours.bit_length())


def most_readings(places: int) -> int:
    """How many readings a model can have. Each slot's bias takes an input too."""
    return first_layer.MOST_INPUTS - net.MOST_SLOTS if places else _MOST_READINGS_WITHOUT_BOARD


def accumulator_for(game: Game) -> Layout:
    """The layout of an accumulator that is large enough for any model of the game."""
    places = shared_places(game)
    slots = 1 + max(places, net.MOST_COLOURS)
    return first_layer.accumulator_layout(game.state_layout, slots, most_readings(places) + slots)


def form_of(leaf: Leaf) -> tuple[int, ...]:
    """Its shape, and the bytes in each entry."""
    return (*leaf.shape, leaf.dtype.itemsize)


def length_of(leaf: Leaf, leaves: dict[str, Leaf]) -> Leaf:
    """The field that says how long a list is."""
    assert isinstance(leaf.field, ListOf)
    return leaves[".".join((*leaf.path[:-1], leaf.field.length))]


def _spare_bits(leaf: Leaf) -> int:
    return WORD_BITS - 8 * leaf.dtype.itemsize


class _Wiring:
    """Works out where in a game's observation each of a model's readings lies, for each mover."""

    def __init__(self, model: Model, game: Game, players: int) -> None:
        self._players = players
        self._layout: Any = first_layer.observation_layout(game.state_layout)
        self._leaves = {leaf.name: leaf for leaf in view_leaves(game)}
        self.lookup: list[int] = model.lookup.tolist()
        self._starts: dict[tuple[int, ...], int] = {}
        self._derived: dict[tuple[Any, ...], Array] = {}
        columns = [self._biases(model)]
        for number, name in enumerate(model.fields):
            readings = model.readings[model.readings["field"] == number]
            columns.append(self._inputs(readings, self._leaves[name]))
        self.inputs = np.ascontiguousarray(np.concatenate(columns, axis=1), INPUT)
        self.derived = np.zeros((players, len(self._derived)), DERIVED)
        for place, column in enumerate(self._derived.values()):
            self.derived[:, place] = column

    def _start_in_lookup(self, rows: tuple[int, ...]) -> int:
        if rows not in self._starts:
            self._starts[rows] = len(self.lookup)
            self.lookup += rows
        return self._starts[rows]

    def _biases(self, model: Model) -> Array:
        """A bias is an input whose number is always clipped to 0. All places have the same one."""
        inputs = np.zeros((self._players, model.slots), INPUT)
        for slot in range(model.slots):
            row = net.SLOT_BIAS + (min(slot, 1) if model.places else slot)
            inputs["slot"][:, slot] = slot
            inputs["lookup"][:, slot] = self._start_in_lookup((row,))
        return inputs

    def _offsets(self, leaf: Leaf, index: Array) -> Array:
        """`[mover, entry]`: where the entries `index[axis, entry]` lie in the observation."""
        start = self._layout.fields[leaf.path[0]][1] + leaf.offset
        offsets = np.full((self._players, index.shape[1]), start)
        movers = np.arange(self._players)[:, None]
        for axis, (things, stride) in enumerate(zip(index, leaf.strides, strict=False)):
            is_seat = axis == seat_axis(leaf)
            offsets += stride * ((movers + things) % self._players if is_seat else things)
        return offsets

    def _inputs(self, readings: Array, leaf: Leaf) -> Array:
        index = np.array(np.unravel_index(readings["entry"], (1, *leaf.shape)))[1:]
        if (axis := seat_axis(leaf)) is not None:  # it may have been trained with more players
            is_seated = index[axis] < self._players
            readings = readings[is_seated]
            index = index[:, is_seated]
        inputs = np.zeros((self._players, len(readings)), INPUT)
        for name in ("slot", "low", "high"):
            inputs[name] = readings[name]
        inputs["offset"] = self._offsets(leaf, index)
        inputs["left"] = WORD_BITS - readings["first_bit"] - readings["bits"]
        inputs["right"] = WORD_BITS - readings["bits"]
        inputs["lookup"] = readings["lookup"] - readings["low"]
        for place in np.flatnonzero(readings["how"] == A_SEAT):
            inputs["lookup"][:, place] = self._lookups_by_mover(readings[place])
        for place in np.flatnonzero(np.isin(readings["how"], (LESS_OWN, FROM_THE_TOP))):
            inputs["offset"][:, place] = self._derive(readings[place], leaf, index[:, [place]])
        return inputs

    def _lookups_by_mover(self, reading: Record) -> list[int]:
        """For a number that is a seat, each mover has the rows in another order."""
        low, high, start = (int(reading[name]) for name in ("low", "high", "lookup"))
        seats = np.arange(low, high + 1)
        rows = np.array(self.lookup[start : start + len(seats)])
        starts = []
        for mover in range(self._players):
            from_mover = np.where(seats >= 0, (seats - mover) % self._players, seats)
            in_order = rows[from_mover.clip(low, high) - low]
            starts.append(self._start_in_lookup(tuple(in_order.tolist())) - low)
        return starts

    def _derive(self, reading: Record, leaf: Leaf, index: Array) -> int:
        """Have a derived number computed. Returns its offset, as those begin the observation."""
        column = np.zeros(self._players, DERIVED)
        column["offset"] = self._offsets(leaf, index)[:, 0]
        column["spare"] = _spare_bits(leaf)
        if reading["how"] == FROM_THE_TOP:
            other = length_of(leaf, self._leaves)
            column["other"] = self._offsets(other, index[:-1])[:, 0]
            column["depth"] = reading["depth"]
            column["longest"] = leaf.shape[-1]
        else:
            other = leaf
            column["other"] = self._offsets(leaf, np.zeros_like(index))[:, 0]
        column["other_spare"] = _spare_bits(other)
        key = (leaf.name, int(reading["entry"]), int(reading["depth"]))
        self._derived[key] = column
        return 8 * list(self._derived).index(key)


def _readers_by_byte(inputs: Array) -> tuple[Array, Array]:
    """The blocks of the observation that the inputs read, and the inputs that read each byte."""
    lowest_bit = inputs["right"].astype(int) - inputs["left"]
    highest_bit = WORD_BITS - 1 - inputs["left"].astype(int)
    in_word = np.arange(8)
    is_read = (lowest_bit[..., None] // 8 <= in_word) & (in_word <= highest_bit[..., None] // 8)
    is_read &= (inputs["low"] < inputs["high"])[..., None]
    movers, readers, byte_in_word = np.nonzero(is_read)
    offsets = inputs["offset"][movers, readers] + byte_in_word
    starts = np.unique(offsets // BLOCK_BYTES) * BLOCK_BYTES

    # Numbering the movers' bytes in one sequence lets one sorted list serve all of them.
    span = int(starts.max(initial=0)) + BLOCK_BYTES
    keys = movers * span + offsets
    order = np.argsort(keys, kind="stable")
    edges = np.arange(len(inputs))[:, None] * span + starts
    first_reader = keys[order].searchsorted(edges[..., None] + np.arange(BLOCK_BYTES + 1))
    has_readers = np.diff(first_reader) > 0
    blocks = np.zeros(edges.shape, BLOCK)
    blocks["offset"] = starts
    blocks["first_reader"] = first_reader
    blocks["read_bytes"] = (has_readers << np.arange(BLOCK_BYTES, dtype=np.int64)).sum(axis=-1)
    return blocks, readers[order].astype(np.int32)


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
        wiring = _Wiring(model, game, players)
        blocks, readers = _readers_by_byte(wiring.inputs)
        self._first_layer = {
            "inputs": wiring.inputs,
            "derived": wiring.derived,
            "blocks": blocks,
            "readers": readers,
            "lookup": np.array(wiring.lookup, np.int32),
        }
        self._moves = np.stack([model.moves] * players)
        if model.counts_seats_from_mover:
            self._moves = model.moves[_moves_from_mover(game, players)]
        self.float_weights = aligned_rows(len(model.weights))
        self.float_weights[:] = model.weights.reshape(-1)
        self.weights = aligned_rows(len(model.weights), np.int16)
        if not model.plays_in_floats:
            net.compile_quantise().call(self.float_weights, self.weights)

        self.record: Record = allocate(net.NETWORK)
        refer(self.record["weights"], self.weights)
        refer(self.record["float_weights"], self.float_weights)
        refer(self.record["moves"], self._moves)
        for name, array in self._first_layer.items():
            refer(self.record["first_layer"][name], array)
        self.record["first_layer"]["slots"] = model.slots
        self.record["plays_in_floats"] = model.plays_in_floats
        self.record["has_board"] = bool(model.places)
        self.record["colours"] = model.colours
        self.record["pool_bits"] = (max(model.places - 1, 0) // _PLACES_IN_POOL).bit_length()
        self.record["teacher_bonus"] = model.teacher_bonus
        self.record["noise"] = model.noise
        self.record["rarest"] = _RAREST
        evaluate = float_network.evaluate if model.plays_in_floats else net.evaluate
        self.record["choose"] = net.compile_choice(evaluate).address

    def half_precision_weights(self) -> Array:
        return self.float_weights.reshape(-1, LANES).astype(np.float16)
