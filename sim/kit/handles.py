"""Piles, dice and scores as rules and strategies meet them. Their methods compile."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np

from meeplesim._src.sim.kit import piles
from meeplesim._src.sim.kit.directory import (
    Handle,
    Indexed,
    array,
    description_of,
    fixed,
    kit_primitive,
    link,
    number,
    whole,
)
from meeplesim._src.sim.kit.stocks import (
    ANY,
    CHOICES_PER_WORD,
    EVERYONE,
    NO_CARD,
    ROLLED,
    StoredPile,
    report,
)
from meeplesim._src.sim.parts.bits import contains, members, only
from meeplesim._src.sim.parts.chance import MOST_CARDS, derive, scaled
from meeplesim._src.sim.parts.plain import Label, place_of
from meeplesim._src.sim.parts.records import Array

Card: TypeAlias = Any
"""A card's number, which also equals its name. A method takes either."""

FACE_DOWN, ORDERED, SORTED, COUNTED = range(4)
"""What can be read of a pile: only its size, its order, a hand's cards, or just their counts."""

ONLY_FOR_LOOKING = "a view is only for looking: it cannot move, shuffle or show cards"
NOT_COUNTS = (
    "a pile is its cards here, as it is in a move, and no longer an array of counts; write "
    "pile.count(card) in place of pile[card], len(pile) in place of pile.sum(), and "
    "`for card in pile` to go through its cards"
)


class PlacedCard(Label):
    """A card in plain Python that knows its pile, so that the kit can tell who has seen it."""

    pile: StoredPile

    def is_secret(self) -> bool:
        pile = self.pile
        if pile.seers == EVERYONE or not pile.counts[self]:
            return False
        others = (seat for seat in range(pile.stock.players) if not contains(pile.seers, seat))
        return not all(pile.known[seat][self] for seat in others)


@kit_primitive
def as_card(pile: Handle, card: int) -> Card:
    """In plain Python, the number then equals the card's name too."""
    if card == NO_CARD:
        return card
    labels = description_of(pile).cards
    if not isinstance(pile, PileInPlay):
        return Label(card, labels)
    placed = PlacedCard(card, labels)
    placed.pile = pile._stored
    return placed


@kit_primitive
def follow(card: Card, to: "PileInPlay") -> None:
    """In plain Python, note that the card has gone to this pile."""
    if isinstance(card, PlacedCard):
        card.pile = to._stored


@kit_primitive
def card_number(pile: Handle, card: Card) -> int:
    """In plain Python, the card may be given by its name."""
    return place_of(card, description_of(pile).cards)


def _place_among(index: int, length: int) -> int:
    """As in a list, a negative index counts from the end. Any other outside it gives -1."""
    place = whole(index)
    if 0 <= place < length:
        return place
    return place + length if -length <= place < 0 else -1


class Readable(Handle):
    """Cards. `len`, `in`, `if` and `for` work on them.

    A loop goes from the bottom up, over the cards that the pile held when the loop began.
    """

    _form: int = fixed()
    _kinds: int = fixed()
    _size: int = number(np.int16)
    _counts: Array = array(np.int16)
    _present: Array = array(np.int64)
    _order: Array = array(np.uint8)

    def __len__(self) -> int:
        return whole(self._size)

    def __bool__(self) -> bool:
        return len(self) > 0

    def _is_empty(self) -> bool:
        return len(self) == 0

    def __contains__(self, card: Card) -> bool:
        return self.count(card) > 0

    def _refuse_face_down(self) -> None:
        if self._form == FACE_DOWN:
            raise ValueError("a seat cannot see the cards of a face-down pile, only how many")

    def count(self, card: Card) -> int:
        """How many copies of the card it holds."""
        self._refuse_face_down()
        card = card_number(self, card)
        if not 0 <= card < self._kinds:
            raise ValueError("there is no card of that number")
        return whole(self._counts[card])

    def _cards_in(self, word: int) -> int:
        """One of the bit sets of the cards that it holds."""
        return whole(self._present[word])

    def _list_into(self, cards: Array) -> int:
        """Copy its cards, and say how many there are."""
        self._refuse_face_down()
        if self._form == ORDERED:
            for place in range(self._size):
                cards[place] = self._order[place]
            return whole(self._size)
        size = 0
        for first in range(0, self._kinds, CHOICES_PER_WORD):
            present = only(min(self._kinds - first, CHOICES_PER_WORD)) - 1
            if self._form == SORTED:
                present = self._cards_in(first // CHOICES_PER_WORD)
            for bit in members(present):
                for _ in range(self._counts[first + bit]):
                    cards[size] = first + bit
                    size += 1
        return size

    def _card_at(self, place: int) -> int:
        """`NO_CARD` if there is no such place."""
        self._refuse_face_down()
        place = _place_among(place, len(self))
        if place < 0:
            return NO_CARD
        if self._form == ORDERED:
            return whole(self._order[place])
        card = 0
        while place >= self._counts[card]:
            place -= self._counts[card]
            card += 1
        return card

    def __getitem__(self, place: int) -> Card:
        card = self._card_at(place)
        if card == NO_CARD:
            raise IndexError("the pile has no card at that place")
        return as_card(self, card)

    def _is_open(self) -> bool:
        return self._form == ORDERED

    @property
    def top(self) -> Card:
        """The card that was last put on an open pile."""
        if not self._is_open():
            raise ValueError("only an open pile shows its top card; use draw")
        if not self._size:
            raise ValueError("the pile is empty")
        return as_card(self, whole(self._order[self._size - 1]))

    def __iter__(self) -> Iterator[Card]:
        cards = bytearray(MOST_CARDS)
        size = self._list_into(cards)
        return (as_card(self, card) for card in cards[:size])

    def __repr__(self) -> str:
        if self._form == FACE_DOWN:
            return f"<{len(self)} unseen cards>"
        return str([str(card) for card in self])


class PileInPlay(Readable):
    """A pile as the rules have it."""

    _stored: StoredPile = link("StoredPile")
    _observers: int = number(np.uint8)
    _stock: int = fixed()
    """A number that tells its set of cards from any other."""

    def _is_open(self) -> bool:
        return self._stored.seers == EVERYONE

    def _send(self, to: "PileInPlay", card: int, count: int, shown: bool, under: bool) -> int:
        source = self._stored
        target = to._stored
        if self._stock != to._stock:
            raise ValueError("the two piles are for different sets of cards")
        if count != 1 or shown or under:
            ways = (piles.FACE_UP if shown else 0) + (piles.UNDER if under else 0)
            return piles.carry(source, target, card, count, ways)
        if not self._observers:
            return piles.shift(source, target, card)
        if card == ANY:
            return piles.take(source, target)
        return piles.lay(source, target, card)

    def draw(
        self, to: "PileInPlay", count: int = 1, shown: bool = False, under: bool = False
    ) -> Card:
        """Move cards from the top, one by one, and return the last. From a hand, it takes blindly.

        With `shown` everyone sees them, and with `under` they go to the bottom.
        """
        return as_card(to, self._send(to, ANY, whole(count), shown, under))

    def move(self, card: Card, to: "PileInPlay", shown: bool = False, under: bool = False) -> None:
        """Move one copy of a card. One that is picked out of a face-down pile is always shown."""
        follow(card, to)
        card = card_number(self, card)
        if card < 0:
            raise ValueError("that card is not in the pile")
        self._send(to, card, 1, shown, under)

    def move_all(self, to: "PileInPlay", shown: bool = False, under: bool = False) -> None:
        """Draw until it is empty."""
        self._send(to, ANY, len(self), shown, under)

    def shuffle(self) -> None:
        """Put its cards in a random order, which nobody knows if it lies face down."""
        piles.shuffle(self._stored)

    def show(self, to: int = EVERYONE, count: int = MOST_CARDS) -> None:
        """Let one seat, by default all, look at it; or at the top `count` of a face-down pile."""
        if not EVERYONE <= whole(to) < self._stored.stock.players:
            raise ValueError("there is no such seat")
        if count < len(self) and not self._stored.is_face_down:
            raise ValueError("only a face-down pile can be shown in part")
        piles.show(self._stored, EVERYONE if to == EVERYONE else only(to), whole(count))


class SeenPile(Readable):
    """A pile as a move's `when` condition sees it."""

    why_not = ONLY_FOR_LOOKING

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(self.why_not)


class CountedPile(SeenPile):
    """A pile whose size may not be stored beside its cards."""

    def __len__(self) -> int:
        if self._form == ORDERED:
            return whole(self._size)
        size = 0
        for card in range(self._kinds):
            size += self._counts[card]
        return size


class RecordedPile(CountedPile):
    """A pile as a strategy reads it. It takes no index, since that may be meant as a card."""

    why_not = NOT_COUNTS

    def __getitem__(self, place: int) -> NoReturn:
        raise TypeError(NOT_COUNTS)


class _CardOrHand(Label):
    """`view.hand[i]` may mean the mover's ith card or seat i's hand, so this acts as both."""

    size: int

    def __len__(self) -> int:
        if self.size < 0:
            raise IndexError("there is no such seat")
        return self.size

    def __bool__(self) -> bool:
        return len(self) > 0


@kit_primitive
def card_or_hand(hand: Handle, card: int, size: int) -> Any:
    """A card, whose `len` and truth are those of a hand of this size, or of none for -1."""
    both = _CardOrHand(card, description_of(hand).cards)
    both.size = size
    return both


class OwnHand(SeenPile):
    """The mover's hand in a `when`. `hand[0]` is its first card, and `len(hand[seat])` a size."""

    _sizes: Array = array(np.int16, on_table=True)
    _seat: int = number(np.int32, on_table=True)
    _players: int = number(np.uint8, on_table=True)

    def __len__(self) -> int:
        return whole(self._sizes[self._seat])

    def __getitem__(self, index: int) -> Any:
        card = self._card_at(index)
        seat = _place_among(index, self._players)
        if card == NO_CARD and seat < 0:
            raise IndexError("the pile has no card at that place")
        return card_or_hand(self, card, whole(self._sizes[seat]) if seat >= 0 else -1)


class Row(Handle):
    """A pile for each thing on an axis."""

    _items: Indexed[Any] = link("Readable", indexed=True)
    _length: int = fixed()
    _is_by_seat: int = fixed()
    _players: int = number(np.uint8)

    def __len__(self) -> int:
        return whole(self._players) if self._is_by_seat else self._length

    def _item(self, index: int) -> Any:
        place = _place_among(index, len(self))
        if place < 0:
            raise IndexError("there is no pile at that index")
        return self._items[place]

    def __getitem__(self, index: int) -> Any:
        if isinstance(index, tuple | slice):
            raise TypeError(NOT_COUNTS)
        return self._item(index)

    def __iter__(self) -> Iterator[Any]:
        return map(self._item, range(len(self)))

    def __repr__(self) -> str:
        return str(list(self))


class Grid(Row):
    """Piles along two axes, as `piles[seat][colour]` or `piles[seat, colour]`."""

    def _cell(self, index: tuple[int, int]) -> Any:
        first, second = index
        return self._item(first)._item(second)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple) and len(index) == 2:
            return self._cell(index)
        return super().__getitem__(index)


class PileRow(Row):
    """A pile for each thing on an axis, as the rules have them."""

    _items: Indexed[PileInPlay] = link("PileInPlay", indexed=True)
    _are_hands: int = fixed()

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> PileInPlay: ...
        def __iter__(self) -> Iterator[PileInPlay]: ...

    def pass_on(self, step: int = 1) -> None:
        """Each seat that is not out gives its hand to the next one; with -1, to the one before."""
        if not self._are_hands:
            raise ValueError("only the state's hands can be passed on: one pile for each owner")
        if abs(whole(step)) != 1:
            raise ValueError("hands are passed on by a step of 1 or -1")
        piles.pass_on(self._items[0]._stored, step)


class PileGrid(Grid):
    """Piles along two axes, as the rules have them."""

    _items: Indexed[PileRow] = link("PileRow", indexed=True)

    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[PileRow]: ...


class SeenRow(Row):
    _items: Indexed[SeenPile] = link("SeenPile", indexed=True)


class SeenGrid(Grid):
    _items: Indexed[SeenRow] = link("SeenRow", indexed=True)


class CountedRow(Row):
    _items: Indexed[CountedPile] = link("CountedPile", indexed=True)


class RecordedRow(Row):
    _items: Indexed[RecordedPile] = link("RecordedPile", indexed=True)


class RecordedGrid(Grid):
    _items: Indexed[RecordedRow] = link("RecordedRow", indexed=True)


class DieInPlay(Handle):
    """A die as the rules have it."""

    _faces: Indexed[int] = fixed(indexed=True)
    _sides: int = fixed()
    _stream: int = fixed()
    _key: int = number(np.int64)
    _rolls: Array = array(np.int32)
    """How often each seat has rolled it."""
    _seat: int = number(np.int32)
    _acting: int = number(np.int32)
    """1 + the seat whose move is being made, among moves that were chosen together."""

    def roll(self, sides: int = 0, shown: bool = True) -> int:
        """One of its faces; or with `sides`, a number from 1 to that.

        A seat's nth roll of a die is the same under every line-up and variant. The replay tells
        the roll to everyone, unless `shown` is false.
        """
        if not 0 <= whole(sides) < 1 << 31:
            raise ValueError("a die has from 1 to 2**31 - 1 sides")
        seat = whole(self._acting - 1 if self._acting else self._seat)
        stream = derive(self._key, self._stream + (seat << 32))
        side = scaled(derive(stream, self._rolls[seat]), sides if sides else self._sides)
        face = side + 1 if sides else self._faces[side]
        self._rolls[seat] += 1
        report((ROLLED, self, face, shown))
        return face


class Source(Handle):
    """One source of points."""

    points: Indexed[int] = number(np.int32, indexed=True)
    is_secret: int = fixed()


class ScoreSheet(Handle):
    """Points are kept where seats see them, so that an imagined game has them too."""

    _sources: Indexed[Source] = link("Source", indexed=True)
    _source_count: int = fixed()
    _players: int = number(np.uint8)
    _standings: Array = array(np.int64)
    _points: Indexed[Array] = array(np.int32, indexed=True)
    """`state.points`, from which the rows of results are made."""

    def total(self, seat: int) -> int:
        if not 0 <= whole(seat) < self._players:
            raise IndexError("there is no such seat")
        total = 0
        for source in range(self._source_count):
            total += self._sources[source].points[seat]
        return total

    def publish(self) -> None:
        """Copy the points to the state's own, and add up those that everyone sees."""
        for seat in range(self._players):
            total = 0
            for index in range(self._source_count):
                source = self._sources[index]
                self._points[seat][index] = source.points[seat]
                if not source.is_secret:
                    total += source.points[seat]
            self._standings[seat] = total
