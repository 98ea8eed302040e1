"""Turns gradients into new weights, by Adam with one step size for each row.

A row is its parents' sum plus something of its own, and it is that which is learned. So what is
found out about a score of 30 also holds for 31, and a set of cards is mostly the sum of its cards.
"""

import math

import numpy as np

from meeplesim._src.sim.compiler.machine_code import MachineCode, compiled
from meeplesim._src.sim.compiler.vectors import LANES, dot, put_vector, vector_at, zero_vector
from meeplesim._src.sim.parts.records import Array, Record, allocate, record
from meeplesim._src.sim.parts.references import array_in, reference

LINEAGE = record(parent=np.int32, second_parent=np.int32, pace=np.float32)
"""Parents come before their row, and row 0 stands for none. `pace` scales the row's own steps."""

_MOMENTUM, _SIZE_MEMORY = 0.8, 0.99

ADAM = record(
    weights=reference(np.float32, writable=True),
    average=reference(np.float32, writable=True),  # a slow average of the weights
    gradients=reference(np.float32, 2, writable=True),  # by shard
    momentum=reference(np.float32, writable=True),
    sizes=reference(np.float64, writable=True),  # the mean square of each row's gradient
    lineage=reference(LINEAGE),
    learning_rate=float,
    average_pace=float,
    seen=float,  # how much of its memory `sizes` has filled
)


def _add(rows: Array, row: int, other_rows: Array, other: int) -> None:
    put_vector(rows, row, vector_at(rows, row) + vector_at(other_rows, other))


def step(adam: Record) -> int:
    """Climb the shards' gradients, added in their order, and clear them."""
    gradients, lineage = array_in(adam.gradients), array_in(adam.lineage)
    momentum, sizes, total = array_in(adam.momentum), array_in(adam.sizes), gradients[0]
    for shard in range(1, len(gradients)):
        for row in range(len(lineage)):
            _add(total, row, gradients[shard], row)
            put_vector(gradients[shard], row, zero_vector())
    adam.seen += (1 - _SIZE_MEMORY) * (1 - adam.seen)
    for row in range(len(lineage) - 1, 0, -1):
        _add(total, lineage[row].parent, total, row)
        _add(total, lineage[row].second_parent, total, row)
        gradient = vector_at(total, row)
        size = dot(gradient, gradient) / LANES
        if size > 0:  # a row that was not used stays as it is
            sizes[row] += (1 - _SIZE_MEMORY) * (size - sizes[row])
            smoothed = vector_at(momentum, row) * _MOMENTUM + gradient * (1 - _MOMENTUM)
            put_vector(momentum, row, smoothed)
            spread = math.sqrt(sizes[row] / adam.seen) + 0.01
            pace = adam.learning_rate * lineage[row].pace / spread
            put_vector(total, row, smoothed * pace)
    put_vector(total, 0, zero_vector())
    for row in range(1, len(lineage)):
        _add(total, row, total, lineage[row].parent)
        _add(total, row, total, lineage[row].second_parent)
        _add(array_in(adam.weights), row, total, row)
    for row in range(len(lineage)):
        put_vector(total, row, zero_vector())
    if adam.average_pace > 0:
        weights, average = array_in(adam.weights), array_in(adam.average)
        for row in range(len(lineage)):
            kept = vector_at(average, row) * (1 - adam.average_pace)
            put_vector(average, row, kept + vector_at(weights, row) * adam.average_pace)
    return 0


def compile_step() -> MachineCode:
    return compiled(step, (allocate(ADAM),), {}, checked=False, title="the learner's optimiser")
