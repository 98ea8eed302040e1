"""The network, and how it chooses among the legal moves. None of this code depends on the game.

The first layer gives a sum for each *slot*. Slot 0 stands for the position as a whole. The others
stand for the game's colours, or for the places of its board, and all of them share their weights:

    own[0]    = relu(sum[0])
    own[s]    = relu(sum[s] + CONTEXT own[0])
    pool      = (own[1] + own[2] + ...) / 2**pool_bits
    whole     = relu(GLOBAL own[0] + POOLED pool)
    detail[s] = relu(LOCAL own[s] + SUMMARY whole)

A move's logit is the dot product of a row of its own with the detail of the slot that it names, or
with `whole` if it names none. The teacher's move, the *hint*, adds a row to its slot's sum, and a
bonus to its logit.

The network computes in 16-bit whole numbers. Training keeps its weights as floats, and `quantise`
rounds them.
"""

from collections.abc import Callable

import numpy as np

from meeplesim._src.sim.compiler.machine_code import MachineCode, compiled
from meeplesim._src.sim.compiler.pointers import array_at, word_in
from meeplesim._src.sim.compiler.vectors import (
    LANES,
    Vector,
    converted,
    dot,
    narrowed,
    nonzero_pairs,
    pair_products,
    put_vector,
    relu,
    stack_rows,
    vector_at,
    zero_vector,
)
from meeplesim._src.sim.learn import first_layer
from meeplesim._src.sim.learn.first_layer import ACCUMULATOR, FIRST_LAYER, OBSERVATION
from meeplesim._src.sim.parts.bits import WORD_BITS, contains, members, only
from meeplesim._src.sim.parts.chance import STREAM, random_fraction, stack_array
from meeplesim._src.sim.parts.moves import count_allowed
from meeplesim._src.sim.parts.records import Array, Record, allocate, record
from meeplesim._src.sim.parts.references import array_in, reference

MOST_COLOURS = 8
MOST_PLACES = 400
MOST_MOVES = 4096
MOST_SLOTS = 1 + MOST_PLACES

# The bits after the point. A matrix's weights are small, so they can have more.
_BITS = 8
_MATRIX_BITS = 12
UNIT = 2.0**-_BITS
"""What 1 stands for in an activation, or in a weight outside the matrices."""

# The rows of weights. Row 0 is all zero, and the rows of moves and inputs follow these.
# The first five names are matrices, with a row for each lane of their input.
CONTEXT, GLOBAL, POOLED, SUMMARY, LOCAL, WHOLE_BIAS = range(1, 2 + 5 * LANES, LANES)
DETAIL_BIAS, HINT, WIN, LEAD, SLOTS_WIN, SLOTS_LEAD, SLOT_BIAS = range(
    WHOLE_BIAS + 1, WHOLE_BIAS + 8
)
FIXED_ROWS = SLOT_BIAS + 1 + MOST_COLOURS

# The rows of one decision's activations: the pool, and then each slot's own row and its detail.
POOL = 0
WHOLE = 2
MOST_ACTIVATIONS = 1 + 2 * MOST_SLOTS
LOGIT_ROWS = MOST_MOVES // LANES

MOVE = record(**dict.fromkeys(("slot", "row", "second_slot", "second_row", "hint_row"), np.int32))
"""A move that names two slots, such as a card and a row of another colour, has a row for each."""

NETWORK = record(
    weights=reference(np.int16),
    float_weights=reference(np.float32),
    first_layer=FIRST_LAYER,
    moves=reference(MOVE, 2),  # by the seat to move, as seats are counted from it
    plays_in_floats=np.int64,
    has_board=np.int64,  # whether the slots are places, and not colours
    colours=np.int64,  # the bit set of the colours' slots that were in play in training
    pool_bits=np.int64,  # the pool is divided by 2 to this power, so that a board's is not huge
    teacher_bonus=np.float64,  # what the hint's logit gains before any training
    noise=np.float64,  # the temperature at which it samples its moves by default
    rarest=np.float64,  # it never draws a move that is less likely than this share of the best
    choose=np.int64,  # the address of `choose`
)

LEGAL = record(words=(np.int64, 1))
"""How every game's set of legal moves begins."""


def own_row(slot: int) -> int:
    return 1 + 2 * slot


def detail_row(slot: int) -> int:
    """Slot 0's detail is `whole`."""
    return 2 + 2 * slot


def is_in_play(network: Record, colours: int, slot: int) -> bool:
    """A colour that only a variant uses is left out of the pool. Every place is in it."""
    return bool(network.has_board) or contains(colours, slot)


def needs_teacher(network: Record, teacher: Record, legal: Record) -> bool:
    """Whether to ask the teacher. A forced move needs no hint, but it may matter to a memory.

    A skipped question also shifts the teacher's random stream, which format 1 does not allow.
    """
    return bool(teacher.has_memory or network.plays_in_floats or count_allowed(legal) > 1)


def exp(power: float) -> float:
    """The exponential of a power up to 0. Unlike the C library's, it is the same everywhere."""
    value = 1.0 + max(power, -30.0) / 1024
    for _ in range(10):
        value *= value
    return value


def list_moves(
    network: Record, observation: Record, legal: Record, listed: Array, is_named: Array
) -> int:
    """List the legal moves, and flag the slots that they name. Returns the number of moves."""
    moves = array_in(network.moves)[observation.seat]
    for slot in range(network.first_layer.slots):
        is_named[slot] = False
    count = 0
    for word in range((len(moves) + WORD_BITS - 1) // WORD_BITS):
        for member in members(word_in(legal, 8 * word)):
            move = word * WORD_BITS + member
            listed[count] = move
            count += 1
            is_named[moves[move].slot] = True
            is_named[moves[move].second_slot] = True
    if not network.has_board:
        colours = observation.colours | network.colours
        for slot in range(1, network.first_layer.slots):
            colours |= only(slot) * is_named[slot]
        observation.colours = colours
    return count


def _rounded(weights: Array, row: int, bits: int) -> Vector:
    # Conversion drops a fraction, so it keeps 8 more bits, which are then rounded away.
    return narrowed(converted(vector_at(weights, row) * float(256 << bits), np.int32), 8)


def quantise(floats: Array, weights: Array) -> int:
    """Round the weights to whole numbers, and interleave the matrices' rows for `pair_products`."""
    for row in range(WHOLE_BIAS, len(floats) // LANES):
        put_vector(weights, row, _rounded(floats, row, _BITS))
    pair = stack_rows(2, np.int16)
    for row in range(CONTEXT, WHOLE_BIAS, 2):
        put_vector(pair, 0, _rounded(floats, row, _MATRIX_BITS))
        put_vector(pair, 1, _rounded(floats, row + 1, _MATRIX_BITS))
        for lane in range(LANES):
            weights[row * LANES + 2 * lane] = pair[lane]
            weights[row * LANES + 2 * lane + 1] = pair[LANES + lane]
    return 0


def _times(weights: Array, matrix: int, activations: Array, row: int) -> Vector:
    """A matrix times one row of activations. Many lanes are 0, and are skipped."""
    total = zero_vector(np.int32)
    for pair in members(nonzero_pairs(vector_at(activations, row))):
        total += pair_products(weights, matrix + 2 * pair, activations, row * (LANES // 2) + pair)
    return narrowed(total, _MATRIX_BITS)


def forward(
    network: Record, observation: Record, accumulator: Record, is_named: Array, activations: Array
) -> None:
    """Update the accumulator, and compute the activations. Only named slots get their detail."""
    weights = array_in(network.weights)
    slots = network.first_layer.slots
    first_layer.update(network.first_layer, weights, observation, accumulator)
    sums = array_at(first_layer.address_of_sums(accumulator), slots * LANES, np.int16)
    hint_slot = -1
    hint_row = 0
    if observation.hint >= 0:
        hint = array_in(network.moves)[observation.seat, observation.hint]
        hint_slot = hint.slot
        hint_row = hint.hint_row

    # Row 0 is zero, so the product adds the hint's row to one slot without a branch.
    total = vector_at(sums, 0) + vector_at(weights, hint_row * (hint_slot == 0))
    put_vector(activations, own_row(0), relu(total))
    whole = vector_at(weights, WHOLE_BIAS) + _times(weights, GLOBAL, activations, own_row(0))
    if slots == 1:
        put_vector(activations, WHOLE, relu(whole))
        return

    context = _times(weights, CONTEXT, activations, own_row(0))
    pool = zero_vector(np.int32)
    for slot in range(1, slots):
        if is_in_play(network, observation.colours, slot):
            total = vector_at(sums, slot) + vector_at(weights, hint_row * (hint_slot == slot))
            own = relu(total + context)
            put_vector(activations, own_row(slot), own)
            pool += converted(own, np.int32)
    put_vector(activations, POOL, narrowed(pool, network.pool_bits))
    put_vector(activations, WHOLE, relu(whole + _times(weights, POOLED, activations, POOL)))

    summary = vector_at(weights, DETAIL_BIAS) + _times(weights, SUMMARY, activations, WHOLE)
    for slot in range(1, slots):
        if is_named[slot]:
            local = _times(weights, LOCAL, activations, own_row(slot))
            put_vector(activations, detail_row(slot), relu(summary + local))


def head(weights: Array, row: int, activations: Array, read_row: int) -> float:
    """The dot product of a row of weights with a row of activations."""
    return dot(vector_at(weights, row), vector_at(activations, read_row)) * (UNIT * UNIT)


def compute_logits(
    network: Record, observation: Record, activations: Array, listed: Array, logits: Array
) -> int:
    """Fill in the logit of each listed move. Returns the place of the highest in the list."""
    weights = array_in(network.weights)
    moves = array_in(network.moves)[observation.seat]
    best = 0
    highest = -np.inf
    for place in range(len(listed)):
        move = moves[listed[place]]
        logit = head(weights, move.row, activations, detail_row(move.slot))
        if move.second_row:
            logit += head(weights, move.second_row, activations, detail_row(move.second_slot))
        if listed[place] == observation.hint:
            logit += network.teacher_bonus + head(weights, HINT, activations, detail_row(move.slot))
        logits[place] = logit
        best = place if logit > highest else best
        highest = max(highest, logit)
    return best


def evaluate(
    network: Record,
    observation: Record,
    accumulator: Record,
    listed: Array,
    is_named: Array,
    logits: Array,
) -> int:
    """Run the whole network for the listed moves' logits. Returns the place of the highest."""
    activations = stack_rows(MOST_ACTIVATIONS, np.int16)
    forward(network, observation, accumulator, is_named, activations)
    return compute_logits(network, observation, activations, listed, logits)


def sample(
    logits: Array, best: int, temperature: float, rarest: float, probabilities: Array, rng: Record
) -> int:
    """Fill `probabilities` with the softmax of the logits, and draw a place by them.

    A move that would get less than `rarest` times the probability of the best one gets none.
    """
    highest = logits[best]
    sharpness = 1 / temperature
    total = 0.0
    for place in range(len(probabilities)):
        probabilities[place] = exp((logits[place] - highest) * sharpness)
        if probabilities[place] < rarest:
            probabilities[place] = 0
        total += probabilities[place]
    left = random_fraction(rng)
    drawn = 0
    for place in range(len(probabilities)):
        probabilities[place] /= total
        left -= probabilities[place]
        drawn += left >= 0
    return drawn if drawn < len(probabilities) else best


def compile_choice(evaluator: Callable[..., int] = evaluate) -> MachineCode:
    """The machine code of `choose`, which can be given another function to use for `evaluate`."""

    def choose(
        network: Record,
        observation: Record,
        accumulator: Record,
        legal: Record,
        rng: Record,
        noise: float,
    ) -> int:
        """The move with the highest logit, or with `noise` a move sampled at that temperature."""
        # Of the same type as in training, so that the two share their compiled helpers.
        listed = stack_rows(LOGIT_ROWS, np.int32)
        is_named = stack_array(MOST_SLOTS)
        count = list_moves(network, observation, legal, listed, is_named)
        if count < 2:
            return listed[0] if count else -1
        logits = stack_rows(LOGIT_ROWS, np.float32)
        best = evaluator(network, observation, accumulator, listed[:count], is_named, logits)
        if noise > 0:
            rarest = network.rarest if noise == network.noise else 0.0
            best = sample(logits, best, noise, rarest, logits[:count], rng)
        return int(listed[best])

    examples = (*map(allocate, (NETWORK, OBSERVATION, ACCUMULATOR, LEGAL, STREAM)), 0.0)
    return compiled(choose, examples, {}, checked=False, title="the learned players")


def compile_quantise() -> MachineCode:
    examples = (np.zeros(1, np.float32), np.zeros(1, np.int16))
    return compiled(quantise, examples, {}, checked=False, title="the learned players' weights")
