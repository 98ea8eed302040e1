"""The tape: a game's latest decisions, and the gradient that their results give.

It is actor-critic. The network estimates each seat's chance of winning, and its lead at the end,
and a move is reinforced by how far the seat's next estimates (TD(λ)) exceed those.
"""

import numpy as np

from meeplesim._src.sim.compiler.machine_code import MachineCode, compiled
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
from meeplesim._src.sim.define.faults import MOST_SEATS
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn.network import (
    DETAIL,
    MOST_ACTIVITY,
    MOST_PROBES,
    OWN,
    POOL,
    RATING_ROWS,
    ROWS_A_SLOT,
    WHOLE,
)
from meeplesim._src.sim.parts.bits import WORD_BITS, contains, members, only
from meeplesim._src.sim.parts.chance import STREAM, stack_array
from meeplesim._src.sim.parts.records import Array, Record, allocate, record
from meeplesim._src.sim.parts.references import array_in, reference

LENGTH = 256
"""In decisions. A longer game is learned from in parts, which stay in the processor's cache."""

STEP = record(
    **dict.fromkeys(("seat", "hint", "colours", "first", "count", "chosen"), np.int32),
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
    points=float,  # the unit in which leads are measured
    fair_share=float,
)

SUMS = record(**dict.fromkeys(("steps", "win_errors", "lead_errors", "exploration"), float))

TAPE = record(
    network=net.NETWORK,
    magnet=net.NETWORK,  # a slow average of the network
    objective=OBJECTIVE,
    habit=reference(np.int64),  # a bit set of moves
    habit_pull=float,  # in the next decision
    sums=SUMS,
    rng=STREAM,
    gradient=reference(np.float32, writable=True),
    activity=reference(np.float32, 2, writable=True),
    picked=reference(np.int32, 2, writable=True),
    listed=reference(np.int32, writable=True),  # the legal moves, step after step
    odds=reference(np.float32, writable=True),
    nudges=reference(np.float32, writable=True),  # the gradient that needs no result
    steps=(STEP, LENGTH),
    length=np.int64,
    used=np.int64,  # of `listed`
    # By seat, once the game is over.
    win=(float, MOST_SEATS),
    lead=(float, MOST_SEATS),
)


def is_full(tape: Record) -> bool:
    room = len(array_in(tape.listed)) - tape.used
    return bool(tape.length == LENGTH or room < array_in(tape.network.moves).shape[1])


def _push_down(nudges: Array, odds: Array, costs: Array, weight: float) -> None:
    """Add the gradient, by the ratings, that lowers the expected cost of the move drawn."""
    mean = 0.0
    for place in range(len(odds)):
        mean += odds[place] * costs[place]
    for place in range(len(odds)):
        nudges[place] -= weight * odds[place] * (costs[place] - mean)


def _pull_to_magnet(tape: Record, observation: Record, ratings: Array, step: Record) -> None:
    """Add the gradient that lowers the KL divergence from the magnet's chances."""
    span = slice(step.first, step.first + step.count)
    activity, differences = stack_rows(MOST_ACTIVITY), stack_rows(RATING_ROWS)
    net.think(tape.magnet, observation, observation.colours, activity, stack_array(MOST_PROBES))
    net.rate(tape.magnet, observation, activity, array_in(tape.listed)[span], differences)
    for place in range(step.count):
        differences[place] = ratings[place] - differences[place]
    nudges, odds = array_in(tape.nudges)[span], array_in(tape.odds)[span]
    _push_down(nudges, odds, differences, tape.objective.magnet_pull)


def _pull_to_habit(tape: Record, listed: Array, odds: Array, nudges: Array) -> None:
    """Add the gradient of the log of the chance that the move drawn is one of the habit's."""
    habit, chance = array_in(tape.habit), 0.0
    for place in range(len(odds)):
        if contains(habit[listed[place] // WORD_BITS], listed[place] % WORD_BITS):
            chance += odds[place]
    for place in range(len(odds)):
        nudges[place] -= tape.habit_pull * odds[place]
        if contains(habit[listed[place] // WORD_BITS], listed[place] % WORD_BITS):
            nudges[place] += tape.habit_pull * odds[place] / chance


def decide(tape: Record, observation: Record, legal: Record, lead_now: float) -> int:
    """Draw a move by its chance, and put the decision on the tape unless it was forced."""
    network, objective = tape.network, tape.objective
    first, step = tape.used, tape.steps[tape.length]
    listed = array_in(tape.listed)[first:]
    count, _ = net.list_moves(network, observation, legal, listed)
    if count < 2:
        return listed[0] if count else -1

    weights, activity = array_in(network.weights), array_in(tape.activity)[tape.length]
    picked, ratings = array_in(tape.picked)[tape.length], stack_rows(RATING_ROWS)
    net.think(network, observation, observation.colours, activity, picked)
    best = net.rate(network, observation, activity, listed[:count], ratings)
    odds = array_in(tape.odds)[first : first + count]
    step.chosen = net.draw(ratings, best, 1.0, 0.0, odds, tape.rng)
    step.seat, step.hint, step.colours = observation.seat, observation.hint, observation.colours
    step.first, step.count = first, count
    step.win = objective.fair_share + net.head(weights, net.WIN, activity, 0)
    step.lead = lead_now / objective.points + net.head(weights, net.LEAD, activity, 0)
    for slot in members(observation.colours):
        step.win += net.head(weights, net.COLOUR_WIN, activity, slot)
        step.lead += net.head(weights, net.COLOUR_LEAD, activity, slot)

    nudges = array_in(tape.nudges)[first : first + count]
    for place in range(count):
        nudges[place] = objective.uniform_pull * (1 / count - odds[place])
    _push_down(nudges, odds, ratings, objective.entropy)
    if tape.habit_pull > 0:
        _pull_to_habit(tape, listed, odds, nudges)
    elif objective.magnet_pull > 0:
        _pull_to_magnet(tape, observation, ratings, step)

    tape.sums.exploration += 1 - odds[best]
    tape.length += 1
    tape.used = first + count
    return int(listed[step.chosen])


def _add(rows: Array, row: int, vector: Vector) -> None:
    put_vector(rows, row, vector_at(rows, row) + vector)


def _back_head(tape: Record, activity: Array, pull: Array, row: int, slot: int, by: float) -> None:
    detail = DETAIL + ROWS_A_SLOT * slot
    _add(array_in(tape.gradient), row, vector_at(activity, detail) * by)
    _add(pull, detail, vector_at(array_in(tape.network.weights), row) * by)


def _back(tape: Record, activity: Array, pull: Array, layer: int, row: int, out: Vector) -> None:
    """Pass the pull on a layer's output to its weights, and to the row of activity that it read."""
    weights, gradient = array_in(tape.network.weights), array_in(tape.gradient)
    for lane in members(positive_lanes(vector_at(activity, row))):
        _add(gradient, layer + lane, out * activity[row * LANES + lane])
        pull[row * LANES + lane] += dot(vector_at(weights, layer + lane), out)


def _back_slot(tape: Record, index: int, slot: int, out: Vector, rows: Array) -> None:
    network, gradient, picked = tape.network, array_in(tape.gradient), array_in(tape.picked)[index]
    count, hint = 0, tape.steps[index].hint
    for probe in range(network.slot_ends[slot - 1] if slot else 0, network.slot_ends[slot]):
        rows[count] = picked[probe]
        count += picked[probe] > 0
    for place in range(count):
        _add(gradient, rows[place], out)
    _add(gradient, net.SLOT_BIAS + slot, out)
    moves = array_in(network.moves)[tape.steps[index].seat]
    if hint >= 0 and moves[hint].slot == slot:
        _add(gradient, moves[hint].hint_row, out)


def _gated(activity: Array, pull: Array, row: int) -> Vector:
    return where_positive(vector_at(activity, row), vector_at(pull, row))


def _back_layers(tape: Record, index: int, pull: Array, rows: Array) -> None:
    activity, gradient = array_in(tape.activity)[index], array_in(tape.gradient)
    colours, summary, context = tape.steps[index].colours, zero_vector(), zero_vector()
    for slot in members(colours):
        detail = _gated(activity, pull, DETAIL + ROWS_A_SLOT * slot)
        _back(tape, activity, pull, net.COLOUR, OWN + ROWS_A_SLOT * slot, detail)
        summary += detail
    if colours:
        _add(gradient, net.DETAIL_BIAS, summary)
        _back(tape, activity, pull, net.SUMMARY, WHOLE, summary)
    whole = _gated(activity, pull, WHOLE)
    _add(gradient, net.WHOLE_BIAS, whole)
    _back(tape, activity, pull, net.GLOBAL, OWN, whole)
    _back(tape, activity, pull, net.POOLED, POOL, whole)
    for slot in members(colours):
        _add(pull, OWN + ROWS_A_SLOT * slot, vector_at(pull, POOL))
        own = _gated(activity, pull, OWN + ROWS_A_SLOT * slot)
        _back_slot(tape, index, slot, own, rows)
        context += own
    if colours:
        _back(tape, activity, pull, net.CONTEXT, OWN, context)
    _back_slot(tape, index, 0, _gated(activity, pull, OWN), rows)


def _back_moves(tape: Record, index: int, pull: Array, advantage: float) -> None:
    step, activity = tape.steps[index], array_in(tape.activity)[index]
    odds, nudges = array_in(tape.odds)[step.first :], array_in(tape.nudges)[step.first :]
    for place in range(step.count):
        by = advantage * ((place == step.chosen) - odds[place]) + nudges[place]
        if abs(by) < 1e-4:
            continue
        number = array_in(tape.listed)[step.first + place]
        move = array_in(tape.network.moves)[step.seat, number]
        _back_head(tape, activity, pull, move.row, move.slot, by)
        if move.second_row:
            _back_head(tape, activity, pull, move.second_row, move.second_slot, by)
        if number == step.hint:
            _back_head(tape, activity, pull, net.TRUST, move.slot, by)


def _reinforce(tape: Record, index: int, win_error: float, lead_error: float) -> None:
    objective, activity = tape.objective, array_in(tape.activity)[index]
    pull = stack_rows(MOST_ACTIVITY)
    for row in range(len(activity) // LANES):
        put_vector(pull, row, zero_vector())
    advantage = objective.win_weight * win_error + objective.lead_weight * lead_error
    _back_moves(tape, index, pull, advantage)
    win, lead = objective.critic_weight * win_error, objective.critic_weight * lead_error
    for slot in members(tape.steps[index].colours | only(0)):
        _back_head(tape, activity, pull, net.COLOUR_WIN if slot else net.WIN, slot, win)
        _back_head(tape, activity, pull, net.COLOUR_LEAD if slot else net.LEAD, slot, lead)
    _back_layers(tape, index, pull, stack_array(MOST_PROBES))
    tape.sums.steps += 1
    tape.sums.win_errors += win_error * win_error
    tape.sums.lead_errors += lead_error * lead_error


def learn(tape: Record, finished: int) -> int:
    """Add the tape's gradient, and empty it. `finished` is the bit set of the seats whose result is
    known. Another seat's last decision only serves as the estimate for its earlier ones."""
    for index in range(tape.length - 1, -1, -1):
        step = tape.steps[index]
        if not contains(finished, step.seat):
            tape.win[step.seat], tape.lead[step.seat] = step.win, step.lead
            finished |= only(step.seat)
            continue
        win_error, lead_error = tape.win[step.seat] - step.win, tape.lead[step.seat] - step.lead
        _reinforce(tape, index, win_error, lead_error)
        tape.win[step.seat] = step.win + tape.objective.td_lambda * win_error
        tape.lead[step.seat] = step.lead + tape.objective.td_lambda * lead_error
    tape.length = tape.used = 0
    return 0


def compile_tape() -> tuple[MachineCode, MachineCode]:
    """`decide` and `learn`."""
    tape, observation, legal = map(allocate, (TAPE, net.OBSERVATION, net.LEGAL))
    return (
        compiled(
            decide, (tape, observation, legal, 0.0), {}, checked=False, title="the learner's moves"
        ),
        compiled(learn, (tape, 0), {}, checked=False, title="the learner's lessons"),
    )
