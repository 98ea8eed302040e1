"""A trajectory holds a game's latest decisions, until their results turn them into a gradient.

The method is actor-critic. The network estimates each seat's chance of winning and its final lead.
A move is reinforced by how far the seat's TD(λ) return exceeds those estimates. All gradients here
point uphill, towards a better player.

The gradient is added up in whole numbers. Their sum does not depend on the order of its terms, so
it does not matter which thread plays which game.
"""

import numpy as np

from meeplesim._src.sim.compiler.machine_code import MachineCode, compiled
from meeplesim._src.sim.compiler.pointers import array_at
from meeplesim._src.sim.compiler.vectors import (
    LANES,
    Vector,
    add_to_row,
    converted,
    dot,
    positive_lanes,
    put_vector,
    stack_rows,
    vector_at,
    where_positive,
    zero_vector,
)
from meeplesim._src.sim.define.faults import MOST_SEATS
from meeplesim._src.sim.learn import first_layer
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn.network import (
    LOGIT_ROWS,
    MOST_ACTIVATIONS,
    MOST_SLOTS,
    POOL,
    UNIT,
    WHOLE,
    detail_row,
    own_row,
)
from meeplesim._src.sim.parts.bits import WORD_BITS, contains, members, only
from meeplesim._src.sim.parts.chance import STREAM, random_fraction, stack_array
from meeplesim._src.sim.parts.records import Array, Record, allocate, clear, record
from meeplesim._src.sim.parts.references import array_in, reference

LENGTH = 256
"""In decisions. A longer game is learned from in parts, which stay in the processor's cache."""
_NEGLIGIBLE = 1e-4
"""A logit's gradient is dropped if it is smaller than this."""
_SURPRISE_WEIGHT = 2.0
"""How fast a decision's chance of being sampled rises as its move gets less probable."""

CHANGE = record(**dict.fromkeys(("slot", "old_row", "new_row"), np.int32))
"""An input that picks another row than in the seat's previous sampled decision."""

DECISION = record(
    **dict.fromkeys(("seat", "hint", "colours", "chosen"), np.int32),
    # Its parts of the trajectory's lists.
    **dict.fromkeys(("first_move", "moves", "first_change", "changes"), np.int32),
    weight=float,  # 0 if it is not sampled, and otherwise 1 over the chance that it would be
    # The critic's estimates.
    win=float,
    lead=float,
)

OBJECTIVE = record(
    td_lambda=float,
    win_weight=float,
    lead_weight=float,
    entropy=float,
    uniform_pull=float,
    magnet_pull=float,
    critic_weight=float,
    lead_unit=float,  # in points
    fair_share=float,
    least_sampled=float,
    gradient_scale=float,  # what 1 is in the gradient's whole numbers
)

SUMS = record(**dict.fromkeys(("decisions", "win_errors", "lead_errors", "exploration"), float))

TRAJECTORY = record(
    network=net.NETWORK,
    magnet=net.NETWORK,  # a slow average of the network
    objective=OBJECTIVE,
    habit=reference(np.int64),  # a bit set of moves
    habit_pull=float,  # in the next decision
    sums=SUMS,
    rng=STREAM,
    gradient=reference(np.int32, writable=True),
    sum_gradients=reference(np.int32, 2, writable=True),  # of each seat's accumulator
    last_rows=reference(np.int32, 2, writable=True),  # of each seat's last sampled decision
    decisions=(DECISION, LENGTH),
    length=np.int64,
    activations=reference(np.int16, 2, writable=True),  # by decision
    # These lists hold the entries of one decision after another. The first three go by legal move.
    listed=reference(np.int32, writable=True),
    probabilities=reference(np.float32, writable=True),
    regularisers=reference(np.float32, writable=True),  # their gradient, by the move's logit
    changes=reference(CHANGE, writable=True),
    moves_used=np.int64,
    changes_used=np.int64,
    # Each seat's result, once the game is over.
    win=(float, MOST_SEATS),
    lead=(float, MOST_SEATS),
)


def is_full(trajectory: Record) -> bool:
    """Whether another decision might not fit."""
    network = trajectory.network
    room_for_moves = len(array_in(trajectory.listed)) - trajectory.moves_used
    room_for_changes = len(array_in(trajectory.changes)) - trajectory.changes_used
    return bool(
        trajectory.length == LENGTH
        or room_for_moves < array_in(network.moves).shape[1]
        or room_for_changes <= array_in(network.first_layer.inputs).shape[1]
    )


def _lower_expected_cost(
    gradients: Array, probabilities: Array, costs: Array, weight: float
) -> None:
    """Add the gradient, by the logits, that lowers the expected cost of the move drawn."""
    mean = 0.0
    for place in range(len(probabilities)):
        mean += probabilities[place] * costs[place]
    for place in range(len(probabilities)):
        gradients[place] -= weight * probabilities[place] * (costs[place] - mean)


def _pull_to_habit(
    trajectory: Record, listed: Array, probabilities: Array, gradients: Array
) -> None:
    """Add the gradient of the log probability that the move drawn is one of the habit's."""
    habit = array_in(trajectory.habit)
    total = 0.0
    for place in range(len(listed)):
        if contains(habit[listed[place] // WORD_BITS], listed[place] % WORD_BITS):
            total += probabilities[place]
    for place in range(len(listed)):
        gradients[place] -= trajectory.habit_pull * probabilities[place]
        if contains(habit[listed[place] // WORD_BITS], listed[place] % WORD_BITS):
            gradients[place] += trajectory.habit_pull * probabilities[place] / total


def _rows_for_critic(network: Record, colours: int) -> int:
    """The bit set of the activations that the critic reads besides `whole`.

    They are the colours' details. Places are too many for each to get its detail in every
    decision, so on a board the critic reads the pool.
    """
    if network.has_board:
        return only(POOL)
    rows = 0
    for slot in members(colours):
        rows |= only(detail_row(slot))
    return rows


def _estimate(trajectory: Record, decision: Record, activations: Array, lead_now: float) -> None:
    weights = array_in(trajectory.network.weights)
    win = trajectory.objective.fair_share + net.head(weights, net.WIN, activations, WHOLE)
    lead = lead_now / trajectory.objective.lead_unit
    lead += net.head(weights, net.LEAD, activations, WHOLE)
    for row in members(_rows_for_critic(trajectory.network, decision.colours)):
        win += net.head(weights, net.SLOTS_WIN, activations, row)
        lead += net.head(weights, net.SLOTS_LEAD, activations, row)
    decision.win = win
    decision.lead = lead


def _sampling_weight(trajectory: Record, probability: float) -> float:
    """Draw whether to compute a decision's gradient, given the probability of its move.

    A move that was nearly certain teaches little, so most such decisions are skipped. The others
    count for more, which leaves the expected gradient as it was.
    """
    chance: float = trajectory.objective.least_sampled + _SURPRISE_WEIGHT * (1 - probability)
    if chance >= 1 or trajectory.habit_pull > 0:
        return 1.0
    return 1 / chance if random_fraction(trajectory.rng) < chance else 0.0


def _list_changes(trajectory: Record, seat: int, accumulator: Record) -> int:
    """List the inputs that changed since the seat's last sampled decision, and count them."""
    layer = trajectory.network.first_layer
    inputs = array_in(layer.inputs)[seat]
    changes = array_in(trajectory.changes)[trajectory.changes_used :]
    last_rows = array_in(trajectory.last_rows)[seat]
    rows = array_at(first_layer.address_of_rows(layer, accumulator), len(inputs), np.int32)
    count = 0
    for first in range(0, len(inputs), LANES):
        differences = vector_at(rows, first // LANES) - vector_at(last_rows, first // LANES)
        changed = positive_lanes(differences) | positive_lanes(zero_vector(np.int32) - differences)
        for lane in members(changed):
            index = first + lane
            if index < len(inputs):
                changes[count].slot = inputs[index].slot
                changes[count].old_row = last_rows[index]
                changes[count].new_row = last_rows[index] = rows[index]
                count += 1
    return count


def decide(
    trajectory: Record,
    observation: Record,
    accumulator: Record,
    magnets_accumulator: Record,
    legal: Record,
    lead_now: float,
) -> int:
    """Sample a move, and add the decision to the trajectory unless it was forced."""
    network = trajectory.network
    objective = trajectory.objective
    first = trajectory.moves_used
    is_named = stack_array(MOST_SLOTS)
    room = array_in(trajectory.listed)[first:]
    count = net.list_moves(network, observation, legal, room, is_named)
    if count < 2:
        return room[0] if count else -1
    listed = room[:count]
    for slot in members(observation.colours):  # the critic reads every colour's detail
        is_named[slot] = True

    decision = trajectory.decisions[trajectory.length]
    decision.seat = observation.seat
    decision.hint = observation.hint
    decision.colours = observation.colours
    decision.first_move = first
    decision.moves = count
    activations = array_in(trajectory.activations)[trajectory.length]
    net.forward(network, observation, accumulator, is_named, activations)
    _estimate(trajectory, decision, activations, lead_now)
    logits = stack_rows(LOGIT_ROWS, np.float32)
    best = net.compute_logits(network, observation, activations, listed, logits)
    probabilities = array_in(trajectory.probabilities)[first : first + count]
    decision.chosen = net.sample(logits, best, 1.0, 0.0, probabilities, trajectory.rng)
    trajectory.sums.exploration += 1 - probabilities[best]
    trajectory.length += 1
    decision.weight = _sampling_weight(trajectory, probabilities[decision.chosen])
    if not decision.weight:
        return int(listed[decision.chosen])

    decision.first_change = trajectory.changes_used
    decision.changes = _list_changes(trajectory, observation.seat, accumulator)
    regularisers = array_in(trajectory.regularisers)[first : first + count]
    for place in range(count):
        regularisers[place] = objective.uniform_pull * (1 / count - probabilities[place])
    _lower_expected_cost(regularisers, probabilities, logits, objective.entropy)
    if trajectory.habit_pull > 0:
        _pull_to_habit(trajectory, listed, probabilities, regularisers)
    elif objective.magnet_pull > 0:
        # This lowers the KL divergence from the magnet's policy.
        gaps = stack_rows(LOGIT_ROWS, np.float32)
        net.evaluate(trajectory.magnet, observation, magnets_accumulator, listed, is_named, gaps)
        for place in range(count):
            gaps[place] = logits[place] - gaps[place]
        _lower_expected_cost(regularisers, probabilities, gaps, objective.magnet_pull)

    trajectory.moves_used += count
    trajectory.changes_used += decision.changes
    return int(listed[decision.chosen])


# In the backward pass, `deltas` has the gradient of each row of `activations`, times the scale.


def _add_to_gradient(gradient: Array, row: int, vector: Vector) -> None:
    add_to_row(gradient, row, converted(vector, np.int32))


def _back_through_head(
    trajectory: Record, activations: Array, deltas: Array, row: int, read_row: int, delta: float
) -> None:
    read = converted(vector_at(activations, read_row), np.float32)
    _add_to_gradient(array_in(trajectory.gradient), row, read * (UNIT * delta))
    add_to_row(deltas, read_row, vector_at(array_in(trajectory.network.float_weights), row) * delta)


def _back_through_matrix(
    trajectory: Record, activations: Array, deltas: Array, matrix: int, row: int, delta: Vector
) -> None:
    """Pass the gradient of a product on to the matrix, and to the row that it multiplied."""
    weights = array_in(trajectory.network.float_weights)
    gradient = array_in(trajectory.gradient)
    for lane in members(positive_lanes(vector_at(activations, row))):
        _add_to_gradient(gradient, matrix + lane, delta * (UNIT * activations[row * LANES + lane]))
        deltas[row * LANES + lane] += dot(vector_at(weights, matrix + lane), delta)


def _back_through_relu(activations: Array, deltas: Array, row: int) -> Vector:
    return where_positive(vector_at(activations, row), vector_at(deltas, row))


def _back_from_critic(
    trajectory: Record, index: int, deltas: Array, win_delta: float, lead_delta: float
) -> None:
    activations = array_in(trajectory.activations)[index]
    _back_through_head(trajectory, activations, deltas, net.WIN, WHOLE, win_delta)
    _back_through_head(trajectory, activations, deltas, net.LEAD, WHOLE, lead_delta)
    for row in members(_rows_for_critic(trajectory.network, trajectory.decisions[index].colours)):
        _back_through_head(trajectory, activations, deltas, net.SLOTS_WIN, row, win_delta)
        _back_through_head(trajectory, activations, deltas, net.SLOTS_LEAD, row, lead_delta)


def _back_from_moves(
    trajectory: Record, index: int, deltas: Array, has_delta: Array, advantage: float
) -> None:
    """`has_delta` flags the slots whose detail has a gradient."""
    decision = trajectory.decisions[index]
    activations = array_in(trajectory.activations)[index]
    moves = array_in(trajectory.network.moves)[decision.seat]
    listed = array_in(trajectory.listed)[decision.first_move :]
    probabilities = array_in(trajectory.probabilities)[decision.first_move :]
    regularisers = array_in(trajectory.regularisers)[decision.first_move :]
    for place in range(decision.moves):
        delta = advantage * ((place == decision.chosen) - probabilities[place])
        delta += regularisers[place]
        if abs(delta) < _NEGLIGIBLE:
            continue
        delta *= decision.weight * trajectory.objective.gradient_scale
        move = moves[listed[place]]
        detail = detail_row(move.slot)
        has_delta[move.slot] = True
        _back_through_head(trajectory, activations, deltas, move.row, detail, delta)
        if listed[place] == decision.hint:
            _back_through_head(trajectory, activations, deltas, net.HINT, detail, delta)
        if move.second_row:
            detail = detail_row(move.second_slot)
            has_delta[move.second_slot] = True
            _back_through_head(trajectory, activations, deltas, move.second_row, detail, delta)


def _back_through_upper_layers(
    trajectory: Record, index: int, deltas: Array, has_delta: Array
) -> None:
    """From the details and `whole` down to the pool and the slots' own rows."""
    activations = array_in(trajectory.activations)[index]
    gradient = array_in(trajectory.gradient)
    slots = trajectory.network.first_layer.slots
    summary = zero_vector(np.float32)
    for slot in range(1, slots):
        if has_delta[slot]:
            detail = _back_through_relu(activations, deltas, detail_row(slot))
            _back_through_matrix(trajectory, activations, deltas, net.LOCAL, own_row(slot), detail)
            summary += detail
    if slots > 1:
        _add_to_gradient(gradient, net.DETAIL_BIAS, summary)
        _back_through_matrix(trajectory, activations, deltas, net.SUMMARY, WHOLE, summary)
    whole = _back_through_relu(activations, deltas, WHOLE)
    _add_to_gradient(gradient, net.WHOLE_BIAS, whole)
    _back_through_matrix(trajectory, activations, deltas, net.GLOBAL, own_row(0), whole)
    if slots > 1:
        _back_through_matrix(trajectory, activations, deltas, net.POOLED, POOL, whole)


def _back_through_slots(trajectory: Record, index: int, deltas: Array) -> None:
    """From the pool and the slots' own rows down to the first layer's sums, and the hint's row."""
    network = trajectory.network
    decision = trajectory.decisions[index]
    activations = array_in(trajectory.activations)[index]
    sum_gradients = array_in(trajectory.sum_gradients)[decision.seat]
    put_vector(deltas, POOL, vector_at(deltas, POOL) * (1 / (1 << network.pool_bits)))
    context = zero_vector(np.float32)
    for slot in range(1, network.first_layer.slots):
        if net.is_in_play(network, decision.colours, slot):
            add_to_row(deltas, own_row(slot), vector_at(deltas, POOL))
            own = _back_through_relu(activations, deltas, own_row(slot))
            _add_to_gradient(sum_gradients, slot, own)
            context += own
    if network.first_layer.slots > 1:
        _back_through_matrix(trajectory, activations, deltas, net.CONTEXT, own_row(0), context)
    _add_to_gradient(sum_gradients, 0, _back_through_relu(activations, deltas, own_row(0)))

    if decision.hint >= 0:
        hint = array_in(network.moves)[decision.seat, decision.hint]
        own = _back_through_relu(activations, deltas, own_row(hint.slot))
        _add_to_gradient(array_in(trajectory.gradient), hint.hint_row, own)


def _back_through_first_layer(trajectory: Record, decision: Record) -> None:
    """Add the gradient of the rows that came into the sums, or left them, at this decision.

    A change lasts for the rest of the game. So it gets `sum_gradients`, which is the gradient of
    each slot's sum over this decision and all the seat's later ones.
    """
    gradient = array_in(trajectory.gradient)
    sum_gradients = array_in(trajectory.sum_gradients)[decision.seat]
    changes = array_in(trajectory.changes)[decision.first_change :]
    for place in range(decision.changes):
        change = changes[place]
        slot_gradient = vector_at(sum_gradients, change.slot)
        add_to_row(gradient, change.new_row, slot_gradient)
        put_vector(gradient, change.old_row, vector_at(gradient, change.old_row) - slot_gradient)


def _reinforce(trajectory: Record, index: int, win_error: float, lead_error: float) -> None:
    """Add one decision's gradient, given how far its returns exceeded the critic's estimates."""
    objective = trajectory.objective
    decision = trajectory.decisions[index]
    slots = trajectory.network.first_layer.slots
    deltas = stack_rows(MOST_ACTIVATIONS, np.float32)
    clear(deltas[: (1 + 2 * slots) * LANES])
    has_delta = stack_array(MOST_SLOTS)
    clear(has_delta[:slots])
    for slot in members(decision.colours):
        has_delta[slot] = True

    weight = objective.critic_weight * decision.weight * objective.gradient_scale
    _back_from_critic(trajectory, index, deltas, weight * win_error, weight * lead_error)
    advantage = objective.win_weight * win_error + objective.lead_weight * lead_error
    _back_from_moves(trajectory, index, deltas, has_delta, advantage)
    _back_through_upper_layers(trajectory, index, deltas, has_delta)
    _back_through_slots(trajectory, index, deltas)
    _back_through_first_layer(trajectory, decision)


def learn(trajectory: Record, finished: int) -> int:
    """Add the gradient of the trajectory, and empty it.

    `finished` is the bit set of the seats whose result is known. For another seat, the estimates
    of its last decision stand in for the result.
    """
    clear(array_in(trajectory.sum_gradients))
    clear(array_in(trajectory.last_rows))
    td_lambda = trajectory.objective.td_lambda
    for index in range(trajectory.length - 1, -1, -1):
        decision = trajectory.decisions[index]
        seat = decision.seat
        if not contains(finished, seat):
            trajectory.win[seat] = decision.win
            trajectory.lead[seat] = decision.lead
            finished |= only(seat)
        win_error = trajectory.win[seat] - decision.win
        lead_error = trajectory.lead[seat] - decision.lead
        if decision.weight:
            _reinforce(trajectory, index, win_error, lead_error)
        trajectory.sums.decisions += 1
        trajectory.sums.win_errors += win_error * win_error
        trajectory.sums.lead_errors += lead_error * lead_error
        trajectory.win[seat] = decision.win + td_lambda * win_error
        trajectory.lead[seat] = decision.lead + td_lambda * lead_error
    trajectory.length = 0
    trajectory.moves_used = 0
    trajectory.changes_used = 0
    return 0


def compile_trajectory() -> tuple[MachineCode, MachineCode]:
    """The machine code of `decide` and of `learn`."""
    trajectory = allocate(TRAJECTORY)
    accumulator = allocate(first_layer.ACCUMULATOR)
    seen = (allocate(first_layer.OBSERVATION), accumulator, accumulator, allocate(net.LEGAL), 0.0)
    return (
        compiled(decide, (trajectory, *seen), {}, checked=False, title="the learner's moves"),
        compiled(learn, (trajectory, 0), {}, checked=False, title="the learner's gradient"),
    )
