"""The network, and how it rates the legal moves. None of this code depends on the game.

A *probe* reads one number of the view, and picks a row of weights for it. The rows add up in
*slots*: slot 0 for the position as a whole, and one for each colour, all colours sharing their
weights. With `+` for "below 0 counts as 0":

    own[0]    = (sum of slot 0's rows)+
    own[c]    = (sum of slot c's rows + CONTEXT own[0])+
    whole     = (GLOBAL own[0] + POOLED sum of own[c])+
    detail[c] = (COLOUR own[c] + SUMMARY whole)+

A move's rating is a row of its own times the detail of its colour, or times `whole`.
"""

from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.machine_code import MachineCode, compiled
from meeplesim._src.sim.compiler.pointers import word_in
from meeplesim._src.sim.compiler.vectors import (
    LANES,
    Vector,
    dot,
    positive_lanes,
    put_vector,
    stack_rows,
    vector_at,
    where_positive,
    zero_vector,
)
from meeplesim._src.sim.parts.bits import WORD_BITS, members, only
from meeplesim._src.sim.parts.chance import STREAM, random_fraction, stack_array
from meeplesim._src.sim.parts.records import Array, Layout, Record, allocate, copy_into, record
from meeplesim._src.sim.parts.references import array_in, reference

MOST_COLOURS, MOST_PROBES, MOST_DERIVED, MOST_MOVES = 8, 1500, 64, 4096
SLOTS = 1 + MOST_COLOURS

# The rows of weights. Row 0 is all zero, and the rows of moves and probes follow these.
CONTEXT, GLOBAL, POOLED, SUMMARY, COLOUR, WHOLE_BIAS = range(1, 2 + 5 * LANES, LANES)
DETAIL_BIAS, TRUST, WIN, LEAD, COLOUR_WIN, COLOUR_LEAD, SLOT_BIAS = range(
    WHOLE_BIAS + 1, WHOLE_BIAS + 8
)
FIXED_ROWS = SLOT_BIAS + SLOTS

# The rows of one decision's activity. Slot 0's detail is `whole`.
POOL = 0
OWN, DETAIL, ROWS_A_SLOT = 1, 2, 2
WHOLE = DETAIL
MOST_ACTIVITY = 1 + ROWS_A_SLOT * SLOTS
RATING_ROWS = MOST_MOVES // LANES

PROBE = record(**dict.fromkeys(("offset", "left", "right", "low", "high", "lookup"), np.int32))
"""Its number is the word at `offset`, shifted `left`, then `right`, and held between two ends."""

DERIVED = record(
    **dict.fromkeys(("offset", "spare", "other", "other_spare", "depth", "longest"), np.int32)
)
"""A number less another; or, if `longest` is set, the thing `depth` from the top of a list whose
length is the other number. `spare` counts the bits of a word that are no part of a number."""

MOVE = record(**dict.fromkeys(("slot", "row", "second_slot", "second_row", "hint_row"), np.int32))

NETWORK = record(
    weights=reference(np.float32),
    probes=reference(PROBE, 2),  # by the seat to move, slot after slot
    derived=reference(DERIVED, 2),
    lookup=reference(np.int32),
    moves=reference(MOVE, 2),  # by the seat to move, as seats are counted from it
    slot_ends=(np.int64, SLOTS),
    colours=np.int64,  # the bit set of the slots that were in play in training
    trust=np.float64,  # what the teacher's move gains before any training
    noise=np.float64,  # the temperature at which it samples its moves by default
    rarest=np.float64,  # it never draws a move that is less likely than this share of the best
    choose=np.int64,  # the address of `choose`
)

_OBSERVATION_HEAD: dict[str, Any] = {
    "derived": (np.int64, MOST_DERIVED),
    "seat": np.int64,
    "hint": np.int64,  # the teacher's move, or -1
    "colours": np.int64,  # the bit set of the slots that have had a legal move in this game
}
OBSERVATION, LEGAL = record(**_OBSERVATION_HEAD), record(words=(np.int64, 1))
"""How every game's observation, and its legal moves, begin."""


def observation_layout(state: Layout) -> Layout:
    """What a network is shown. A probe reads a whole word, so one spare word follows."""
    return record(
        **_OBSERVATION_HEAD, table=state["table"], me=state["private"].base, spare=np.int64
    )


def show(observation: Record, table: Record, me: Record) -> None:
    copy_into(observation.table, table)
    copy_into(observation.me, me)
    observation.seat, observation.hint = table.seat, -1


def exp(power: float) -> float:
    """For powers up to 0. Unlike the C library's, it is the same on every machine."""
    value = 1.0 + max(power, -30.0) / 1024
    for _ in range(10):
        value *= value
    return value


def _number(observation: Record, offset: int, spare: int) -> int:
    return word_in(observation, offset) << spare >> spare


def _derive(network: Record, observation: Record) -> None:
    wanted = array_in(network.derived)
    for index in range(wanted.shape[1]):
        each = wanted[observation.seat, index]
        other = _number(observation, each.other, each.other_spare)
        place = other - 1 - each.depth
        if each.longest == 0:
            observation.derived[index] = _number(observation, each.offset, each.spare) - other
        elif 0 <= place < each.longest:
            offset = each.offset + place * ((WORD_BITS - each.spare) >> 3)
            observation.derived[index] = _number(observation, offset, each.spare)
        else:
            observation.derived[index] = -1


def list_moves(
    network: Record, observation: Record, legal: Record, listed: Array
) -> tuple[int, int]:
    """How many moves are legal, and the bit set of their colours' slots."""
    moves, count, slots = array_in(network.moves)[observation.seat], 0, 0
    for word in range((len(moves) + WORD_BITS - 1) // WORD_BITS):
        for member in members(word_in(legal, 8 * word)):
            move = word * WORD_BITS + member
            listed[count] = move
            count += 1
            slots |= only(moves[move].slot) | only(moves[move].second_slot)
    slots &= ~only(0)
    observation.colours |= slots | network.colours
    return count, slots


def _slot_sum(network: Record, observation: Record, slot: int, picked: Array) -> Vector:
    weights, probes = array_in(network.weights), array_in(network.probes)[observation.seat]
    lookup, total = array_in(network.lookup), vector_at(weights, SLOT_BIAS + slot)
    for index in range(network.slot_ends[slot - 1] if slot else 0, network.slot_ends[slot]):
        probe = probes[index]
        number = word_in(observation, probe.offset) << probe.left >> probe.right
        picked[index] = row = lookup[probe.lookup + min(max(number, probe.low), probe.high)]
        total += vector_at(weights, row)
    moves = array_in(network.moves)[observation.seat]
    if observation.hint >= 0 and moves[observation.hint].slot == slot:
        total += vector_at(weights, moves[observation.hint].hint_row)
    return total


def _through(weights: Array, layer: int, activity: Array, row: int, total: Vector) -> Vector:
    """Add what a layer makes of one row of activity. Most lanes are 0, and cost nothing."""
    for lane in members(positive_lanes(vector_at(activity, row))):
        total += vector_at(weights, layer + lane) * activity[row * LANES + lane]
    return total


def _activate(activity: Array, row: int, total: Vector) -> None:
    put_vector(activity, row, where_positive(total, total))


def think(network: Record, observation: Record, slots: int, activity: Array, picked: Array) -> None:
    """Fill in the activity, with the detail of these slots, and the row that each probe picked."""
    weights = array_in(network.weights)
    _derive(network, observation)
    _activate(activity, OWN, _slot_sum(network, observation, 0, picked))
    context, pool = _through(weights, CONTEXT, activity, OWN, zero_vector()), zero_vector()
    for slot in members(observation.colours):
        own = OWN + ROWS_A_SLOT * slot
        _activate(activity, own, _slot_sum(network, observation, slot, picked) + context)
        pool += vector_at(activity, own)
    put_vector(activity, POOL, pool)
    whole = _through(weights, GLOBAL, activity, OWN, vector_at(weights, WHOLE_BIAS))
    _activate(activity, WHOLE, _through(weights, POOLED, activity, POOL, whole))
    summary = _through(weights, SUMMARY, activity, WHOLE, vector_at(weights, DETAIL_BIAS))
    for slot in members(slots):
        detail = _through(weights, COLOUR, activity, OWN + ROWS_A_SLOT * slot, summary)
        _activate(activity, DETAIL + ROWS_A_SLOT * slot, detail)


def head(weights: Array, row: int, activity: Array, slot: int) -> float:
    return dot(vector_at(weights, row), vector_at(activity, DETAIL + ROWS_A_SLOT * slot))


def rate(
    network: Record, observation: Record, activity: Array, listed: Array, ratings: Array
) -> int:
    """Rate each of the listed moves. Returns the place of the best."""
    weights, best = array_in(network.weights), 0
    for place in range(len(listed)):
        move = array_in(network.moves)[observation.seat, listed[place]]
        rating = head(weights, move.row, activity, move.slot)
        if move.second_row:
            rating += head(weights, move.second_row, activity, move.second_slot)
        if listed[place] == observation.hint:
            rating += network.trust + head(weights, TRUST, activity, move.slot)
        ratings[place] = rating
        best = place if rating > ratings[best] else best
    return best


def draw(
    ratings: Array, best: int, sharpness: float, rarest: float, odds: Array, rng: Record
) -> int:
    """Turn ratings into chances, in `odds`, and draw a place by them.

    A move gets no chance at all if it would get less than `rarest` times that of the best.
    """
    total, top = 0.0, ratings[best]
    for place in range(len(odds)):
        odds[place] = exp((ratings[place] - top) * sharpness)
        if odds[place] < rarest:
            odds[place] = 0
        total += odds[place]
    left, drawn = random_fraction(rng), 0
    for place in range(len(odds)):
        odds[place] /= total
        left -= odds[place]
        drawn += left >= 0
    return drawn if drawn < len(odds) else best


def choose(network: Record, observation: Record, legal: Record, rng: Record, noise: float) -> int:
    """The best-rated move; with noise, any move by its chance, which at 1 is as in training."""
    activity, ratings = stack_rows(MOST_ACTIVITY), stack_rows(RATING_ROWS)
    listed = stack_array(MOST_MOVES)
    count, slots = list_moves(network, observation, legal, listed)
    if count < 2:
        return listed[0] if count else -1
    think(network, observation, slots, activity, stack_array(MOST_PROBES))
    best = rate(network, observation, activity, listed[:count], ratings)
    if noise > 0:
        rarest = network.rarest if noise == network.noise else 0.0
        best = draw(ratings, best, 1 / noise, rarest, ratings[:count], rng)
    return int(listed[best])


def compile_choice() -> MachineCode:
    examples = (*map(allocate, (NETWORK, OBSERVATION, LEGAL, STREAM)), 0.0)
    return compiled(choose, examples, {}, checked=False, title="the learned players")
