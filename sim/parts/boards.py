"""Boards: places, which of them lie next to each other, and what rules ask about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from meeplesim._src.sim.parts.axes import Axis
from meeplesim._src.sim.parts.records import Array

Outline = Literal["square", "hexagon", "circle"]
UNREACHABLE = 9999
"""The distance between two places that no path joins."""


@dataclass(frozen=True, init=False, repr=False)
class Board(Axis):
    """An axis of places. `squares`, `hexes`, `track` and `graph` make one."""

    adjacency: tuple[tuple[int, ...], ...]
    """Each place's neighbours."""
    positions: tuple[tuple[float, float], ...]
    """Where each place is drawn, across and down. Neighbours on a grid are 1 apart."""
    outline: Outline

    def __init__(
        self,
        name: str,
        labels: Sequence[str],
        adjacency: Sequence[Sequence[int]],
        positions: Sequence[tuple[float, float]],
        outline: Outline,
    ) -> None:
        super().__init__(name, labels)
        vars(self).update(
            adjacency=tuple(tuple(sorted(each)) for each in adjacency),
            positions=tuple(positions),
            outline=outline,
        )

    @cached_property
    def _degrees(self) -> Array:
        return np.array([len(each) for each in self.adjacency], np.int64)

    @cached_property
    def _neighbours(self) -> Array:
        table = np.zeros((len(self), max(self._degrees.max(), 1)), np.int64)
        for place, neighbours in enumerate(self.adjacency):
            table[place, : len(neighbours)] = neighbours
        return table

    @cached_property
    def distances(self) -> Array:
        """The fewest steps from each place to each other one."""
        from scipy.sparse.csgraph import shortest_path

        links = np.zeros((len(self), len(self)))
        for place, neighbours in enumerate(self.adjacency):
            links[place, list(neighbours)] = 1
        return np.minimum(shortest_path(links, unweighted=True), UNREACHABLE).astype(np.int16)

    def neighbours(self, place: int) -> Array:
        """The places next to this one."""
        _refuse_no_place(place)
        return self._neighbours[place, : self._degrees[place]]

    def distance(self, start: int, end: int) -> int:
        """The fewest steps from one place to another, or 9999 if no path joins them."""
        _refuse_no_place(min(start, end))
        return int(self.distances[start, end])

    def group(self, place: int, values: Any) -> list[int]:
        """The place, and all that are connected to it through places with the same value.

        `values` has an entry for each place, as the field `OneOf(SEAT).per(board)` has.
        """
        if len(values) != len(self._degrees):
            raise ValueError("a group needs a value for each place of the board")
        is_found = np.zeros(len(values), np.bool_)
        is_found[place] = True
        found = [int(place)]
        for member in found:
            for other in self.neighbours(member):
                if not is_found[other] and values[other] == values[place]:
                    is_found[other] = True
                    found.append(int(other))
        return found

    def largest_group(self, values: Any, value: int) -> int:
        """How many places the largest connected group with this value has."""
        is_counted = np.zeros(len(values), np.bool_)
        largest = 0
        for place in range(len(values)):
            if values[place] == value and not is_counted[place]:
                group = self.group(place, values)
                largest = max(largest, len(group))
                for member in group:
                    is_counted[member] = True
        return largest

    def next_to(self, argument: str) -> "NextTo":
        """For a move's argument: any neighbour of the place that an earlier argument names."""
        return NextTo(self, argument)


@dataclass(frozen=True)
class NextTo:
    board: Board
    argument: str


def _refuse_no_place(place: int) -> None:
    # An index of -1, which a field holds for "none", would read the last place.
    if place < 0:
        raise IndexError("a negative number is no place on the board")


def majority(counts: Any, ties: bool = False) -> list[int]:
    """List the seat that has more than any other. The list is empty if nobody has.

    Args:
        counts: A number for each seat. A seat needs at least 1 to have a majority.
        ties: Whether to list all the seats that tie for the most.

    Example:
        for seat in ms.majority(state.troops[place]):
            state.land[seat] += 3
    """
    most = 1
    for count in counts:
        most = max(most, count)
    leaders = [seat for seat in range(len(counts)) if counts[seat] == most]
    if len(leaders) > 1 and not ties:
        leaders.clear()
    return leaders
