"""The network in floats, for the players of format 1.

Rounding their weights would change a close decision now and then, and a stored run of theirs could
then no longer be replayed. So they compute every sum afresh, in the order that the format fixes.
"""

import numpy as np

from meeplesim._src.sim.compiler.vectors import (
    LANES,
    Vector,
    add_to_row,
    dot,
    positive_lanes,
    put_vector,
    relu,
    stack_rows,
    vector_at,
    zero_vector,
)
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn.first_layer import compute_derived, row_picked
from meeplesim._src.sim.learn.network import POOL, WHOLE, detail_row, own_row
from meeplesim._src.sim.parts.bits import members
from meeplesim._src.sim.parts.records import Array, Record, clear
from meeplesim._src.sim.parts.references import array_in

_ROWS = 1 + 2 * (1 + net.MOST_COLOURS)


def _plus(total: Vector, weights: Array, matrix: int, rows: Array, row: int) -> Vector:
    for lane in members(positive_lanes(vector_at(rows, row))):
        total += vector_at(weights, matrix + lane) * rows[row * LANES + lane]
    return total


def _forward(network: Record, observation: Record, is_named: Array, rows: Array) -> None:
    weights = array_in(network.float_weights)
    inputs = array_in(network.first_layer.inputs)[observation.seat]
    lookup = array_in(network.first_layer.lookup)
    clear(rows)
    compute_derived(network.first_layer, observation)
    for index in range(len(inputs)):
        row = row_picked(inputs[index], lookup, observation)
        add_to_row(rows, own_row(inputs[index].slot), vector_at(weights, row))
    if observation.hint >= 0:
        hint = array_in(network.moves)[observation.seat, observation.hint]
        add_to_row(rows, own_row(hint.slot), vector_at(weights, hint.hint_row))

    put_vector(rows, own_row(0), relu(vector_at(rows, own_row(0))))
    context = _plus(zero_vector(np.float32), weights, net.CONTEXT, rows, own_row(0))
    for slot in members(observation.colours):
        put_vector(rows, own_row(slot), relu(vector_at(rows, own_row(slot)) + context))
        add_to_row(rows, POOL, vector_at(rows, own_row(slot)))
    whole = _plus(vector_at(weights, net.WHOLE_BIAS), weights, net.GLOBAL, rows, own_row(0))
    put_vector(rows, WHOLE, relu(_plus(whole, weights, net.POOLED, rows, POOL)))
    summary = _plus(vector_at(weights, net.DETAIL_BIAS), weights, net.SUMMARY, rows, WHOLE)
    for slot in range(1, network.first_layer.slots):
        if is_named[slot]:
            detail = _plus(summary, weights, net.LOCAL, rows, own_row(slot))
            put_vector(rows, detail_row(slot), relu(detail))


def evaluate(
    network: Record,
    observation: Record,
    accumulator: Record,
    listed: Array,
    is_named: Array,
    logits: Array,
) -> int:
    """As `network.evaluate`."""
    weights = array_in(network.float_weights)
    rows = stack_rows(_ROWS, np.float32)
    _forward(network, observation, is_named, rows)
    best = 0
    for place in range(len(listed)):
        move = array_in(network.moves)[observation.seat, listed[place]]
        detail = vector_at(rows, detail_row(move.slot))
        second_detail = vector_at(rows, detail_row(move.second_slot))
        logit = dot(vector_at(weights, move.row), detail)
        logit += dot(vector_at(weights, move.second_row), second_detail)
        if listed[place] == observation.hint:
            logit += network.teacher_bonus + dot(vector_at(weights, net.HINT), detail)
        logits[place] = logit
        best = place if logit > logits[best] else best
    return best
