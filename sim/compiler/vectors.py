"""Vectors of 64 floats, which only compiled code has. They add and multiply with `+` and `*`.

LLVM maps them onto whatever vector instructions the processor has, or onto none. Nothing is fused
or reordered, so every processor gives the same result to the last bit.
"""

from typing import Any, TypeAlias

import numpy as np

from meeplesim._src.sim.compiler.pointers import only_compiled
from meeplesim._src.sim.parts.primitive import primitive
from meeplesim._src.sim.parts.records import Array

LANES = 64
ALIGNMENT = 64

Vector: TypeAlias = Any


def aligned_rows(count: int) -> Array:
    """A flat array of zeros for so many vectors, each beginning on a cache line."""
    memory = np.zeros(count * LANES + ALIGNMENT, np.float32)
    return memory[-memory.ctypes.data % ALIGNMENT // memory.itemsize :][: count * LANES]


@primitive
def stack_rows(count: int) -> Array:
    """As `aligned_rows`, but not zeroed, and only until the caller returns. `count` is constant."""
    only_compiled()


@primitive
def vector_at(rows: Array, row: int) -> Vector:
    """The index is never checked."""
    only_compiled()


@primitive
def put_vector(rows: Array, row: int, vector: Vector) -> None:
    only_compiled()


@primitive
def zero_vector() -> Vector:
    only_compiled()


@primitive
def where_positive(gate: Vector, vector: Vector) -> Vector:
    """The vector, with 0 in each lane in which the gate is not above 0."""
    only_compiled()


@primitive
def positive_lanes(vector: Vector) -> int:
    """A bit set."""
    only_compiled()


@primitive
def dot(first: Vector, second: Vector) -> float:
    only_compiled()
