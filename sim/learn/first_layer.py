"""The network's first layer, which is updated from what changed since the seat's last decision.

An *input* reads one number of the observation, and looks up a row of weights for its value. Each
input belongs to a *slot*, and the layer's output is the sum of each slot's rows. Few numbers change
between two decisions, so each seat keeps these sums in an *accumulator*, as NNUE does in chess.
The weights are whole numbers, so the sums depend on the position alone, and not on the way there.
"""

from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.pointers import array_at, word_in
from meeplesim._src.sim.compiler.vectors import (
    ALIGNMENT,
    LANES,
    add_to_row,
    address_of,
    copy_changes,
    vector_at,
)
from meeplesim._src.sim.parts.bits import WORD_BITS, members
from meeplesim._src.sim.parts.records import Array, Layout, Record, clear, copy_into, record
from meeplesim._src.sim.parts.references import array_in, reference

MOST_INPUTS = 20_000
MOST_DERIVED = 64
BLOCK_BYTES = 64
"""Observations are compared in blocks of this size."""
_ROW_BYTES = 2 * LANES

INPUT = record(
    **dict.fromkeys(("offset", "low", "high", "lookup"), np.int32),
    slot=np.int16,
    left=np.int8,
    right=np.int8,
)
"""Its number is the word at `offset`, shifted `left`, then `right`, and clipped to `low` and
`high`. Its row is the entry of the lookup table at `lookup` plus that number."""

DERIVED = record(
    **dict.fromkeys(("offset", "spare", "other", "other_spare", "depth", "longest"), np.int32)
)
"""A number that is computed from two others. It is their difference, unless `longest` is set: then
it is the entry `depth` from the top of a list whose length is the other number. `spare` counts the
bits of a word that are no part of the number."""

BLOCK = record(offset=np.int64, read_bytes=np.int64, first_reader=(np.int32, BLOCK_BYTES + 1))
"""A part of the observation. `read_bytes` is the bit set of the bytes that some input reads, and
`first_reader` says where each byte's inputs begin in the layer's `readers`."""

FIRST_LAYER = record(
    # Seats are counted from the one to move, so these three have a row for each seat.
    inputs=reference(INPUT, 2),
    derived=reference(DERIVED, 2),
    blocks=reference(BLOCK, 2),
    readers=reference(np.int32),
    lookup=reference(np.int32),
    slots=np.int64,
)

_OBSERVATION_HEAD: dict[str, Any] = {
    "derived": (np.int64, MOST_DERIVED),
    "seat": np.int64,
    "hint": np.int64,  # the teacher's move, or -1
    "colours": np.int64,  # the bit set of the colours' slots that a legal move has named so far
}
OBSERVATION = record(**_OBSERVATION_HEAD)
ACCUMULATOR = record(key=np.int64)
"""How an observation and an accumulator begin in every game."""


def observation_layout(state: Layout) -> Layout:
    """What a network is shown. It is read in whole words and blocks, so padding follows."""
    me = state["private"].base
    return record(**_OBSERVATION_HEAD, table=state["table"], me=me, padding=(np.uint8, BLOCK_BYTES))


def accumulator_layout(state: Layout, slots: int, inputs: int) -> Layout:
    """Room for each slot's sum, the last observation, and the row that each input picked in it."""
    size = slots * _ROW_BYTES + observation_layout(state).itemsize + 4 * (inputs + LANES)
    return record(key=np.int64, space=(np.uint8, ALIGNMENT + size))


def observe(observation: Record, table: Record, me: Record) -> None:
    copy_into(observation.table, table)
    copy_into(observation.me, me)
    observation.seat = table.seat
    observation.hint = -1


def invalidate(accumulator: Record) -> None:
    """Make the next update start from nothing."""
    accumulator.key = 0


# An accumulator's space holds the sums, then the blocks of the last observation, and then the rows.


def address_of_sums(accumulator: Record) -> int:
    """Where the layer's output lies, with a row for each slot.

    It begins on the first cache line after the key, as rows that straddle lines are slower.
    """
    return (address_of(accumulator) + 8 + ALIGNMENT - 1) & -ALIGNMENT


def _address_of_blocks(layer: Record, accumulator: Record) -> int:
    return int(address_of_sums(accumulator) + layer.slots * _ROW_BYTES)


def address_of_rows(layer: Record, accumulator: Record) -> int:
    """Where the row that each input has picked is kept, as a 32-bit number."""
    blocks: int = array_in(layer.blocks).shape[1]
    return _address_of_blocks(layer, accumulator) + blocks * BLOCK_BYTES


def _number(observation: Record, offset: int, spare: int) -> int:
    return word_in(observation, offset) << spare >> spare


def compute_derived(layer: Record, observation: Record) -> None:
    wanted = array_in(layer.derived)[observation.seat]
    for index in range(len(wanted)):
        each = wanted[index]
        other = _number(observation, each.other, each.other_spare)
        place = other - 1 - each.depth
        if each.longest == 0:
            observation.derived[index] = _number(observation, each.offset, each.spare) - other
        elif 0 <= place < each.longest:
            offset = each.offset + place * ((WORD_BITS - each.spare) >> 3)
            observation.derived[index] = _number(observation, offset, each.spare)
        else:
            observation.derived[index] = -1


def row_picked(each: Record, lookup: Array, observation: Record) -> int:
    number = word_in(observation, each.offset) << each.left >> each.right
    row: int = lookup[each.lookup + min(max(number, each.low), each.high)]
    return row


def _refresh(layer: Record, weights: Array, observation: Record, accumulator: Record) -> None:
    """Compute the accumulator from nothing."""
    inputs = array_in(layer.inputs)[observation.seat]
    blocks = array_in(layer.blocks)[observation.seat]
    lookup = array_in(layer.lookup)
    sums = array_at(address_of_sums(accumulator), layer.slots * LANES, np.int16)
    previous = _address_of_blocks(layer, accumulator)
    rows = array_at(address_of_rows(layer, accumulator), len(inputs), np.int32)
    clear(sums)
    for place in range(len(blocks)):
        copy_changes(previous + place * BLOCK_BYTES, address_of(observation) + blocks[place].offset)
    for index in range(len(inputs)):
        rows[index] = row_picked(inputs[index], lookup, observation)
        add_to_row(sums, inputs[index].slot, vector_at(weights, rows[index]))


def _apply_changes(layer: Record, weights: Array, observation: Record, accumulator: Record) -> None:
    """Read again the inputs whose bytes have changed, and exchange their rows in the sums."""
    inputs = array_in(layer.inputs)[observation.seat]
    blocks = array_in(layer.blocks)[observation.seat]
    readers = array_in(layer.readers)
    lookup = array_in(layer.lookup)
    sums = array_at(address_of_sums(accumulator), layer.slots * LANES, np.int16)
    previous = _address_of_blocks(layer, accumulator)
    rows = array_at(address_of_rows(layer, accumulator), len(inputs), np.int32)
    for place in range(len(blocks)):
        block = blocks[place]
        source = address_of(observation) + block.offset
        changed_bytes = copy_changes(previous + place * BLOCK_BYTES, source)
        for byte in members(changed_bytes & block.read_bytes):
            for reader in range(block.first_reader[byte], block.first_reader[byte + 1]):
                index = readers[reader]
                row = row_picked(inputs[index], lookup, observation)
                if row != rows[index]:
                    change = vector_at(weights, row) - vector_at(weights, rows[index])
                    add_to_row(sums, inputs[index].slot, change)
                    rows[index] = row


def update(layer: Record, weights: Array, observation: Record, accumulator: Record) -> None:
    """Bring the accumulator up to date with the observation."""
    compute_derived(layer, observation)
    # The key tells whether the accumulator has been used for another seat, or copied elsewhere.
    key = address_of(accumulator) + observation.seat
    if accumulator.key == key:
        _apply_changes(layer, weights, observation, accumulator)
    else:
        _refresh(layer, weights, observation, accumulator)
        accumulator.key = key
