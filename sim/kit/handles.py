"""Piles and dice as the rules meet them. Each is a few addresses, and its methods compile."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from meeplesim._src.sim.kit import piles, sampling, swaps
from meeplesim._src.sim.kit.memory import (
    ANY,
    COUNTS,
    EVERYONE,
    KINDS,
    ORDER,
    PINS,
    TOP,
    header,
    numbers_at,
    players,
    row,
    sizes,
    whole,
)
from meeplesim._src.sim.parts.bits import only
from meeplesim._src.sim.parts.chance import MOST_CARDS, derive, scaled

ROLLS_KEPT = 12
LABELS: dict[int, tuple[str, ...]] = {}
"""The cards' names by the address of their plan, for `print` and the debugger."""


@dataclass(frozen=True, slots=True)
class Handle:
    """Its fields are whole numbers."""


@dataclass(frozen=True, slots=True)
class PileInPlay(Handle):
    """Cards, each a number on its table's axis. `len`, `in`, `if`, `[]` and `for` work on it.

    A loop goes from the bottom up, over the cards that the pile held when the loop began.
    """

    _table: int
    _home: int
    """Where the state begins, or would begin if a view were one. 0 if the cards are unseen."""
    _plan: int
    _is_live: int
    _number: int

    def _at(self, entry: int) -> int:
        if not self._home:
            raise ValueError("a seat cannot see the cards of a face-down pile, only how many")
        return self._home + row(self._plan, self._number, entry)

    def _span(self) -> tuple[int, int]:
        return self._at(ORDER), len(self)

    def _send(self, to: "PileInPlay", card: int, count: int, ways: int) -> int:
        if not self._is_live:
            raise ValueError("a view is only for looking: it cannot move cards")
        if to._plan != self._plan:
            raise ValueError("the two piles are for different sets of cards")
        return piles.transfer(self._home, self._plan, self._number, to._number, card, count, ways)

    def __len__(self) -> int:
        return whole(sizes(self._table, self._plan, self._number)[0])

    def __bool__(self) -> bool:
        return len(self) > 0

    def _is_empty(self) -> bool:
        return len(self) == 0

    def __contains__(self, card: int) -> bool:
        return self.count(card) > 0

    def __getitem__(self, place: int) -> int:
        size = len(self)
        if not -size <= whole(place) < size:
            raise IndexError("the pile has no card at that place")
        return whole(numbers_at(self._at(ORDER), np.uint8)[place + size * (place < 0)])

    def __iter__(self) -> Iterator[int]:
        address, size = self._span()
        cards: list[int] = numbers_at(address, np.uint8)[:size]
        return iter(cards)

    def __repr__(self) -> str:
        names = LABELS[self._plan]
        return str([names[card] for card in self]) if self._home else f"<{len(self)} unseen cards>"

    def count(self, card: int) -> int:
        """How many copies of the card it holds."""
        if not 0 <= whole(card) < header(self._plan, KINDS):
            raise ValueError("there is no card of that number")
        return whole(numbers_at(self._at(COUNTS), np.int16)[card])

    @property
    def top(self) -> int:
        """The card that was last put on an open pile."""
        if not row(self._plan, self._number, TOP):
            raise ValueError("only an open pile shows its top card; use draw")
        if not len(self):
            raise ValueError("the pile is empty")
        return whole(numbers_at(self._table + row(self._plan, self._number, TOP), np.int16)[0])

    def draw(
        self, to: "PileInPlay", count: int = 1, shown: bool = False, under: bool = False
    ) -> int:
        """Move cards from the top, one by one, and return the last. From a hand, it takes blindly.

        With `shown` everyone sees them, and with `under` they go to the bottom.
        """
        return self._send(to, ANY, whole(count), shown * piles.SHOWN + under * piles.UNDER)

    def move(self, card: int, to: "PileInPlay", shown: bool = False, under: bool = False) -> None:
        """Move one copy of a card. One that is picked out of a face-down pile is always shown."""
        if whole(card) < 0:
            raise ValueError("that card is not in the pile")
        self._send(to, whole(card), 1, shown * piles.SHOWN + under * piles.UNDER)

    def move_all(self, to: "PileInPlay", shown: bool = False, under: bool = False) -> None:
        """Draw until it is empty."""
        self._send(to, ANY, len(self), shown * piles.SHOWN + under * piles.UNDER)

    def shuffle(self) -> None:
        if not self._is_live:
            raise ValueError("a view is only for looking: it cannot shuffle")
        piles.shuffle(self._home, self._plan, self._number)

    def show(self, to: int = EVERYONE, count: int = MOST_CARDS) -> None:
        """Let one seat, by default all, look at it; or at the top `count` of a face-down pile."""
        if not self._is_live:
            raise ValueError("a view is only for looking: it cannot show cards")
        if not EVERYONE <= whole(to) < players(self._home, self._plan):
            raise ValueError("there is no such seat")
        if count < len(self) and not row(self._plan, self._number, PINS):
            raise ValueError("only a face-down pile can be shown in part")
        seats = EVERYONE if to == EVERYONE else only(to)
        piles.show(self._home, self._plan, self._number, seats, whole(count))


def _entry(index: int, length: int) -> int:
    place = whole(index)
    if not -length <= place < length:
        raise IndexError("there is no pile at that index")
    return place + length * (place < 0)


@dataclass(frozen=True, slots=True)
class PileRow(Handle):
    """A pile for each thing on an axis."""

    _table: int
    _home: int
    _plan: int
    _is_live: int
    _number: int
    _length: int
    _are_hands: int

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> PileInPlay:
        number = self._number + _entry(index, self._length)
        return PileInPlay(self._table, self._home, self._plan, self._is_live, number)

    def __repr__(self) -> str:
        return str([self[index] for index in range(len(self))])

    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[PileInPlay]: ...

    def pass_on(self, step: int = 1) -> None:
        """Each seat that is not out gives its hand to the next one; with -1, to the one before."""
        if not (self._is_live and self._are_hands):
            raise ValueError("only the state's hands can be passed on: one pile for each owner")
        if abs(whole(step)) != 1:
            raise ValueError("hands are passed on by a step of 1 or -1")
        piles.pass_on(self._home, self._plan, self._number, step)


@dataclass(frozen=True, slots=True)
class PileGrid(Handle):
    """Piles along two axes, as `piles[seat][colour]` or `piles[seat, colour]`."""

    _table: int
    _home: int
    _plan: int
    _is_live: int
    _number: int
    _length: int
    _inner: int

    def __len__(self) -> int:
        return self._length

    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[PileRow]: ...

    def _row(self, index: int) -> PileRow:
        number = self._number + _entry(index, self._length) * self._inner
        return PileRow(self._table, self._home, self._plan, self._is_live, number, self._inner, 0)

    def _cell(self, index: tuple[int, int]) -> PileInPlay:
        first, second = index
        return self._row(first)[second]

    def __getitem__(self, index: Any) -> Any:
        return self._cell(index) if isinstance(index, tuple) else self._row(index)

    def __repr__(self) -> str:
        return str([self[index] for index in range(len(self))])


@dataclass(frozen=True, slots=True)
class DieInPlay(Handle):
    _key: int
    _stream: int
    _faces: int
    _sides: int
    _rolls: int
    """The address of the count of rolls by each seat."""
    _log: int
    """That of the count of all rolls, and then the last few."""
    _seat: int
    _acting: int
    """That of 1 + the seat whose move is being made, among moves that were chosen together."""

    def roll(self, sides: int = 0) -> int:
        """One of its faces; or with `sides`, a number from 1 to that. Everyone sees the roll.

        A seat's nth roll of a die is the same under every line-up and variant.
        """
        if not self._key:
            raise ValueError("a view is only for looking: it cannot roll")
        if not 0 <= whole(sides) < 1 << 31:
            raise ValueError("a die has from 1 to 2**31 - 1 sides")
        seat = self._seat
        if self._acting and numbers_at(self._acting, np.int32)[0]:
            seat = whole(numbers_at(self._acting, np.int32)[0]) - 1
        rolls, log = numbers_at(self._rolls + 4 * seat, np.int32), numbers_at(self._log, np.int32)
        stream = derive(numbers_at(self._key, np.int64)[0], self._stream + (seat << 32))
        chance = derive(stream, rolls[0])
        side = scaled(chance, sides if sides else self._sides)
        face = side + 1 if sides else whole(numbers_at(self._faces, np.int32)[side])
        log[1 + log[0] % ROLLS_KEPT] = face
        log[0] += 1
        rolls[0] += 1
        return face


@dataclass(frozen=True, slots=True)
class Stock(Handle):
    """All the cards of one table."""

    _state: int
    _plan: int
    _copies: int
    _label: int

    def lay_out(self) -> None:
        piles.lay_out(self._state, self._plan, self._copies)

    def end_move(self) -> None:
        swaps.forget(self._state, self._plan)

    def imagine(self, seat: int) -> None:
        sampling.imagine(self._state, self._plan, seat, self._label)


@dataclass(frozen=True, slots=True)
class ScoreSheet(Handle):
    """Points stay on the table, so that an imagined game has them too."""

    _table: int
    _players: int
    _sources: int
    """How many there are."""
    _places: int
    """The address of each source's place for seat 0, and its step to the next seat's."""
    _standings: int
    _points: int
    """The address of the state's own points, which the rows are made from."""

    def _entry(self, seat: int, source: int) -> int:
        places = numbers_at(self._places, np.int32)
        address = self._table + places[2 * source] + seat * places[2 * source + 1]
        return whole(numbers_at(address, np.int32)[0])

    def total(self, seat: int) -> int:
        if not 0 <= whole(seat) < self._players:
            raise IndexError("there is no such seat")
        total = 0
        for source in range(self._sources):
            total += self._entry(seat, source)
        return total

    def publish(self) -> None:
        for seat in range(self._players):
            total = 0
            for source in range(self._sources):
                points = self._entry(seat, source)
                numbers_at(self._points, np.int32)[seat * self._sources + source] = points
                total += points
            numbers_at(self._standings, np.int64)[seat] = total


HANDLES = (PileInPlay, PileRow, PileGrid, DieInPlay, Stock, ScoreSheet)
