"""Piles as a strategy meets them in `view.table`, `view.me` and `known`.

There a pile is stored as a count of each card, beside a list of its cards in order.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from meeplesim._src.sim.kit.memory import whole
from meeplesim._src.sim.parts.records import Array

NOT_COUNTS = (
    "a pile is its cards here, as it is in a move, and no longer an array of counts; write "
    "pile.count(card) in place of pile[card], len(pile) in place of pile.sum(), and "
    "`for card in pile` to go through its cards"
)
COUNTS = np.dtype(
    np.int16, metadata={"read_by": __name__, "compiled_in": "meeplesim._src.sim.kit.compiled_seen"}
)
"""The type of a pile's counts, which tells a record to hand them out as a pile."""


@dataclass(frozen=True, slots=True, eq=False)
class _Seen:
    _counts: Array
    _order: Array
    """It has no room where only the counts are known."""

    def __getitem__(self, index: Any) -> Any:
        raise TypeError(NOT_COUNTS)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(NOT_COUNTS)


class SeenPile(_Seen):
    """`len`, `in`, `if`, `count` and `for` work on it, from the bottom up."""

    def __len__(self) -> int:
        size = 0
        for card in range(len(self._counts)):
            size += whole(self._counts[card])
        return size

    def __bool__(self) -> bool:
        return len(self) > 0

    def _is_empty(self) -> bool:
        return len(self) == 0

    def __contains__(self, card: int) -> bool:
        return self.count(card) > 0

    def count(self, card: int) -> int:
        """How many copies of the card it holds."""
        if not 0 <= whole(card) < len(self._counts):
            raise ValueError("there is no card of that number")
        return whole(self._counts[card])

    def _card_at(self, place: int) -> int:
        if len(self._order):
            return whole(self._order[place])
        card = 0
        while place >= self._counts[card]:
            place -= whole(self._counts[card])
            card += 1
        return card

    @property
    def top(self) -> int:
        """The card that was last put on an open pile."""
        if not len(self):
            raise ValueError("the pile is empty")
        return self._card_at(len(self) - 1)

    def __iter__(self) -> Iterator[int]:
        return map(self._card_at, range(len(self)))

    def __repr__(self) -> str:
        return str(list(self))


class SeenRow(_Seen):
    """A pile for each thing on an axis."""

    def __len__(self) -> int:
        return len(self._counts)

    def _pile(self, index: int) -> SeenPile:
        return SeenPile(self._counts[index], self._order[index])

    def __getitem__(self, index: Any) -> SeenPile:
        if isinstance(index, tuple | slice):
            raise TypeError(NOT_COUNTS)
        return self._pile(index)

    def __repr__(self) -> str:
        return str([self[index] for index in range(len(self))])


class SeenGrid(_Seen):
    """Piles along two axes, as `piles[seat][colour]` or `piles[seat, colour]`."""

    def __len__(self) -> int:
        return len(self._counts)

    def _row(self, index: int) -> SeenRow:
        return SeenRow(self._counts[index], self._order[index])

    def _cell(self, index: tuple[int, int]) -> SeenPile:
        first, second = index
        return self._row(first)._pile(second)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice) or (isinstance(index, tuple) and len(index) != 2):
            raise TypeError(NOT_COUNTS)
        return self._cell(index) if isinstance(index, tuple) else self._row(index)

    def __repr__(self) -> str:
        return str([self[index] for index in range(len(self))])


BY_DIMENSIONS = {1: SeenPile, 2: SeenRow, 3: SeenGrid}


def has_order(layout: np.dtype[Any], name: str) -> bool:
    return "orders" in (layout.names or ()) and name in (layout["orders"].names or ())


def read(record: np.void, name: str) -> Any:
    """A pile of a record, for plain Python."""
    counts = record[name]
    order = record["orders"][name] if has_order(record.dtype, name) else counts[..., :0]
    return BY_DIMENSIONS[counts.ndim](counts, order)
