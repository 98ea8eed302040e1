"""Turns gradients into new weights, by Adam with one step size for each row.

A row is the sum of its parent rows plus an offset of its own, and the offsets are what is learned.
So what is found out about a score of 30 also holds for 31, and a set of cards is mostly the sum of
its cards.
"""

import math

import numpy as np

from meeplesim._src.sim.compiler.machine_code import MachineCode, compiled
from meeplesim._src.sim.compiler.vectors import (
    LANES,
    Vector,
    add_to_row,
    converted,
    dot,
    put_vector,
    vector_at,
    zero_vector,
)
from meeplesim._src.sim.learn.network import quantise
from meeplesim._src.sim.parts.records import Record, allocate, clear, record
from meeplesim._src.sim.parts.references import array_in, reference

PARENTS = record(parent=np.int32, second_parent=np.int32, pace=np.float32)
"""Parents come before their row, and row 0 stands for none. `pace` scales the learning rate."""

_BETA_1 = 0.8
_BETA_2 = 0.99
_EPSILON = 0.01

ADAM = record(
    float_weights=reference(np.float32, writable=True),
    weights=reference(np.int16, writable=True),
    # A slow average of the weights.
    float_average=reference(np.float32, writable=True),
    average=reference(np.int16, writable=True),
    gradients=reference(np.int32, 2, writable=True),  # each thread's
    gradient_scale=float,
    steps=reference(np.float32, writable=True),
    momentum=reference(np.float32, writable=True),
    mean_squares=reference(np.float64, writable=True),  # of each row's gradient
    parents=reference(PARENTS),
    learning_rate=float,
    average_rate=float,
    bias_correction=float,  # of the mean squares, which start at 0
)


def _take_gradient(adam: Record, row: int) -> Vector:
    """Add up the threads' gradients of a row, and clear them."""
    gradients = array_in(adam.gradients)
    total = zero_vector(np.int32)
    for thread in range(len(gradients)):
        total += vector_at(gradients[thread], row)
        put_vector(gradients[thread], row, zero_vector(np.int32))
    return converted(total, np.float32) * (1 / adam.gradient_scale)


def _compute_steps(adam: Record) -> None:
    """Children come first, and leave their gradient in their parents' rows of `steps`."""
    rows = array_in(adam.steps)
    parents = array_in(adam.parents)
    momentum = array_in(adam.momentum)
    mean_squares = array_in(adam.mean_squares)
    clear(rows)
    for row in range(len(parents) - 1, 0, -1):
        gradient = _take_gradient(adam, row) + vector_at(rows, row)
        mean_square = dot(gradient, gradient) / LANES
        if mean_square == 0:  # a row that was not used stays as it is
            continue
        add_to_row(rows, parents[row].parent, gradient)
        if parents[row].second_parent:
            add_to_row(rows, parents[row].second_parent, gradient)
        mean_squares[row] += (1 - _BETA_2) * (mean_square - mean_squares[row])
        smoothed = vector_at(momentum, row) * _BETA_1 + gradient * (1 - _BETA_1)
        put_vector(momentum, row, smoothed)
        spread = math.sqrt(mean_squares[row] / adam.bias_correction) + _EPSILON
        put_vector(rows, row, smoothed * (adam.learning_rate * parents[row].pace / spread))
    put_vector(rows, 0, zero_vector(np.float32))


def step(adam: Record) -> int:
    """Move the weights up the gradient, and clear it."""
    adam.bias_correction += (1 - _BETA_2) * (1 - adam.bias_correction)
    _compute_steps(adam)
    steps = array_in(adam.steps)
    parents = array_in(adam.parents)
    weights = array_in(adam.float_weights)
    for row in range(1, len(parents)):
        total = vector_at(steps, row) + vector_at(steps, parents[row].parent)
        total += vector_at(steps, parents[row].second_parent)
        put_vector(steps, row, total)
        add_to_row(weights, row, total)
    quantise(weights, array_in(adam.weights))
    if adam.average_rate > 0:
        average = array_in(adam.float_average)
        for row in range(len(parents)):
            kept = vector_at(average, row) * (1 - adam.average_rate)
            put_vector(average, row, kept + vector_at(weights, row) * adam.average_rate)
        quantise(average, array_in(adam.average))
    return 0


def compile_step() -> MachineCode:
    return compiled(step, (allocate(ADAM),), {}, checked=False, title="the learner's optimiser")
