"""Vectors of 64 numbers, which only compiled code has.

A vector holds floats, or whole numbers of 16 or of 32 bits, as the array that it was loaded from
does. Vectors of one kind support `+` and `-`, and those of floats also `*`. Whole numbers wrap.

LLVM maps them onto whatever vector instructions the processor has, or onto none. Nothing is fused
or reordered, so every processor gives the same result to the last bit.
"""

from typing import Any, TypeAlias

import numpy as np

from meeplesim._src.sim.compiler.pointers import only_compiled
from meeplesim._src.sim.parts.primitive import primitive
from meeplesim._src.sim.parts.records import Array, Record

LANES = 64
ALIGNMENT = 64

Vector: TypeAlias = Any


def aligned_rows(count: int, kind: Any = np.float32) -> Array:
    """A flat array of zeros for so many vectors, each beginning on a cache line."""
    memory = np.zeros(count * LANES + ALIGNMENT, kind)
    return memory[-memory.ctypes.data % ALIGNMENT // memory.itemsize :][: count * LANES]


@primitive
def stack_rows(count: int, kind: Any) -> Array:
    """As `aligned_rows`, but not zeroed, and only until the caller returns. `count` is constant."""
    only_compiled()


@primitive
def vector_at(rows: Array, row: int) -> Vector:
    """Load one row of a flat array. The index is never checked."""
    only_compiled()


@primitive
def put_vector(rows: Array, row: int, vector: Vector) -> None:
    """Store one row of a flat array. The index is never checked."""
    only_compiled()


def add_to_row(rows: Array, row: int, vector: Vector) -> None:
    put_vector(rows, row, vector_at(rows, row) + vector)


@primitive
def zero_vector(kind: Any) -> Vector:
    only_compiled()


@primitive
def converted(vector: Vector, kind: Any) -> Vector:
    """The vector as floats or as 32-bit numbers. A fraction is dropped."""
    only_compiled()


@primitive
def narrowed(vector: Vector, bits: int) -> Vector:
    """Divide 32-bit numbers by `2**bits`, and round and clip them to 16-bit numbers."""
    only_compiled()


@primitive
def where_positive(gate: Vector, vector: Vector) -> Vector:
    """The vector, with 0 in each lane in which the gate is not above 0."""
    only_compiled()


@primitive
def relu(vector: Vector) -> Vector:
    """The vector, with 0 in place of each negative number."""
    only_compiled()


@primitive
def positive_lanes(vector: Vector) -> int:
    """The bit set of the lanes that are above 0."""
    only_compiled()


@primitive
def nonzero_pairs(vector: Vector) -> int:
    """The bit set of the pairs of neighbouring 16-bit lanes that are not both 0."""
    only_compiled()


@primitive
def pair_products(weights: Array, row: int, numbers: Array, pair: int) -> Vector:
    """Multiply a pair of 16-bit numbers by two rows of a matrix, and add the two in 32 bits.

    The two rows lie interleaved, from `row` on. Most processors do this in one step for 16 numbers.
    """
    only_compiled()


@primitive
def dot(first: Vector, second: Vector) -> float:
    """The dot product of two vectors of floats, or of 16-bit numbers."""
    only_compiled()


@primitive
def address_of(block: Record) -> int:
    only_compiled()


@primitive
def copy_changes(target: int, source: int) -> int:
    """Copy 64 bytes between two addresses, and return the bit set of those that differed."""
    only_compiled()
