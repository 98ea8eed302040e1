"""How a set of cards is stored: its piles, and what each seat knows about them."""

from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np

from meeplesim._src.sim.kit.directory import (
    Handle,
    Indexed,
    array,
    fixed,
    kit_primitive,
    link,
    number,
)
from meeplesim._src.sim.parts.records import Array

EVERYONE = -1
NOBODY = 0
"""As bit sets of seats."""
ANY = -1
"""In place of a card: whichever comes first."""
NO_CARD = -(1 << 20)
"""What drawing no cards returns. It is so low that using it as an index is an error."""
MOST_CONCEALED = 62
"""A bit set must be able to hold all the concealed piles of a stock."""
CHOICES_PER_WORD = 62
"""A longer set of cards or places is cut into several bit sets."""


class Stock(Handle):
    """All the cards of one table. Its piles are numbered, and the concealed ones come first.

    Pile 0 stands for no pile. It has nothing but its `known` counts, which stay 0.
    """

    kinds: int = fixed()
    """How many different cards there are."""
    stream: int = fixed()
    piles: Indexed["StoredPile"] = link("StoredPile", indexed=True)
    pile_count: int = fixed()
    concealed_count: int = fixed()
    first_pile: "StoredPile" = link("StoredPile")
    first_copy: Array = array(np.int16)
    """The copies of a card are numbered from its entry here up to that of the next card."""
    key: int = number(np.int64)
    players: int = number(np.uint8)
    observers: int = number(np.uint8)
    """The seats whose knowledge is kept up: all of them, or 0 if nothing in the run can read it."""
    out: Array = array(np.uint8)
    maybe_in: Indexed[Array] = array(np.int64, indexed=True)
    """`[seat][copy]`: the bit set of the piles in which that seat thinks the copy may be."""
    mixed_with: Indexed[Array] = array(np.int64, indexed=True)
    """`[seat][pile]`: piles that may hold whatever this one may. It may leave some of them out."""
    swap: Array = array(np.int64)
    swap_length: int = fixed()
    copies_at: int = fixed()
    """Where the cards' counts begin in the rules, if those are read as numbers of 32 bits."""


class Stocks(Handle):
    """All the sets of cards that lie in piles."""

    each: Indexed[Stock] = link("Stock", indexed=True)
    count: int = fixed()


class StoredPile(Handle):
    """An open pile, a face-down pile or a hand."""

    stock: Stock = link("Stock")
    index: int = fixed()
    """Its number in the stock."""
    seers: int = fixed()
    """The bit set of the seats that can look at it."""
    is_hand: int = fixed()
    is_face_down: int = fixed()
    size: int = number(np.int16)
    counts: Array = array(np.int16)
    present: Array = array(np.int64)
    """The cards of which it holds a copy, as bit sets."""
    order: Array = array(np.uint8)
    """From the bottom up. A hand has none, so that its order cannot say anything."""
    top: int = number(np.int16)
    """Only of an open pile."""
    stream: int = fixed()
    uses: int = number(np.int32)
    """How often it has used its stream of chance."""
    known: Indexed[Array] = array(np.int16, indexed=True)
    """`[seat][card]`: the copies that the seat knows to be in this concealed pile."""
    pins: Indexed[Array] = array(np.int16, indexed=True)
    """`[seat][place]` of a face-down pile: 1 + the card that the seat knows there, or 0."""
    known_top: Indexed[Array] = array(np.int16, indexed=True)


class PileDescription(NamedTuple):
    """A pile as people know it."""

    name: str
    seat: int | None
    cards: tuple[str, ...]
    card_word: str
    """What one of its cards is called, such as `tile`."""


Event = tuple[Any, ...]
events: ContextVar[list[Event] | None] = ContextVar("events", default=None)
"""While a move is being told, what happens in it is added to this list."""


@kit_primitive
def report(event: Event) -> None:
    """Note something that happened, for the replay. Compiled code does nothing."""
    if (heard := events.get()) is not None:
        heard.append(event)


MOVED, SHOWN, SHUFFLED, ROLLED, SAID, REVEALED, CARRIED_ON = range(7)
"""What an event begins with. These follow it:

- `MOVED`: the source, the target, the card, the seats that see it, and whether it was picked out.
- `SHOWN`: the pile, the card, and the seats that see it. `SHUFFLED`: the pile.
- `ROLLED`: the die, its face, and whether it is shown. `SAID`: the words, and a seat or None.
- `REVEALED`: a seat, and the move that it chose in secret.
- `CARRIED_ON`: nothing. It comes before a hook or a function given to `then`.
"""
