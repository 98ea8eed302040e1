"""The cards and moves of Lost Cities, which are all small whole numbers."""

import numpy as np

from meeplesim._src.sim.toolkit import (
    Axis,
    MoveKind,
    SetOf,
    all_below,
    contains,
    members,
    only,
    size_of,
    without,
)

MOST_COLOURS = 6
# The sources count the colours but do not name them.
COLOUR_NAMES = ("red", "green", "white", "blue", "yellow", "purple")
WAGER = 0
"""The value of a wager card."""
LOWEST_VALUE, HIGHEST_VALUE = 2, 10
NUMBERS = HIGHEST_VALUE - LOWEST_VALUE + 1
KINDS_OF_COLOUR = 1 + NUMBERS
CARD_KINDS = MOST_COLOURS * KINDS_OF_COLOUR
_PER_KIND = 2**16 // KINDS_OF_COLOUR + 1
MOST_WAGERS = 9
LARGEST_PILE = MOST_WAGERS + NUMBERS
LARGEST_DECK = MOST_COLOURS * LARGEST_PILE

WAGER_CARDS = sum(only(colour * KINDS_OF_COLOUR) for colour in range(MOST_COLOURS))
"""The bit set of the wagers of all colours."""

# A move is the first number of its kind, plus its card or colour.
PLAYS, DISCARDS, PILE_DRAWS = 0, CARD_KINDS, 2 * CARD_KINDS
DRAW_DECK = PILE_DRAWS + MOST_COLOURS
"""The move that draws the deck's top card."""


def card(colour: int, value: int) -> int:
    """The card of a colour with a value from 2 to 10, or with the value `WAGER`."""
    return colour * KINDS_OF_COLOUR + max(value - 1, 0)


def colour_of(card: int) -> int:
    """A card's colour, from 0 up to `rules.colours` - 1."""
    return card * _PER_KIND >> 16  # a quicker `card // KINDS_OF_COLOUR`


def _place_in_colour(card: int) -> int:
    return card - colour_of(card) * KINDS_OF_COLOUR


def is_wager(card: int) -> bool:
    """Whether the card is a wager."""
    return contains(WAGER_CARDS, card)


def value_of(card: int) -> int:
    """A card's number, or 0 for a wager."""
    return 0 if is_wager(card) else _place_in_colour(card) + 1


def card_name(card: int) -> str:
    """A card in words, such as "red 7" or "blue wager". For plain Python only."""
    return f"{COLOUR_NAMES[colour_of(card)]} {'wager' if is_wager(card) else value_of(card)}"


COLOUR = Axis("colour", COLOUR_NAMES)
VALUE = Axis("value", ("wager", *range(LOWEST_VALUE, HIGHEST_VALUE + 1)))
CARD_KIND = Axis(
    "card", map(card_name, range(CARD_KINDS)), parts={COLOUR: colour_of, VALUE: _place_in_colour}
)
COPY = Axis("copy", range(2, KINDS_OF_COLOUR + 2))
SPARE_WAGER = Axis(
    "spare wager",
    (f"{colour} wager no. {copy}" for colour in COLOUR.labels for copy in COPY.labels),
    parts={COLOUR: colour_of, COPY: _place_in_colour},
)


class CardSet:
    """Some of the game's cards, such as a hand. Only wagers come more than once."""

    cards = SetOf(CARD_KIND)
    spares = SetOf(SPARE_WAGER)  # each further copy, from the lowest of its colour's bits up


def cards_of_colour(colour: int) -> int:
    """The bit set of a colour's cards."""
    return all_below(KINDS_OF_COLOUR) << card(colour, WAGER)


def cards_below(card: int) -> int:
    """The bit set of the lower cards of a card's colour. The wager is the lowest."""
    return cards_of_colour(colour_of(card)) & all_below(card)


def shut_out_by(card: int) -> int:
    """The bit set of the cards that cannot follow it: numbers must rise, and wagers come first."""
    return cards_below(card) | without(only(card), WAGER_CARDS)


_SUMS = np.array([sum(map(value_of, members(cards))) for cards in range(2**KINDS_OF_COLOUR)])


def sum_of_numbers(cards: int, colour: int) -> int:
    """What the cards of one colour in a bit set add up to."""
    return _SUMS[(cards >> card(colour, WAGER)) & cards_of_colour(0)]


def spares_among(card_set: CardSet, cards: int) -> int:
    """A bit for each spare copy that the set has of the wagers in a bit set."""
    return card_set.spares & (cards & WAGER_CARDS) * cards_of_colour(0)


def count_among(card_set: CardSet, cards: int) -> int:
    """How many cards of a set, such as `view.me`, are in a bit set. Each copy counts."""
    return size_of(card_set.cards & cards) + size_of(spares_among(card_set, cards))


def copies(card_set: CardSet, card: int) -> int:
    """How often a set of cards, such as `view.me`, has this card."""
    return count_among(card_set, only(card))


def add_card(card_set: CardSet, card: int) -> None:
    already_there = card_set.cards & only(card)
    # Adding 1 to a run of bits gives the bit above it.
    card_set.spares |= spares_among(card_set, already_there) + already_there
    card_set.cards |= only(card)


def remove_card(card_set: CardSet, card: int) -> None:
    """Take one copy out, if there is one."""
    spares = spares_among(card_set, only(card))
    card_set.spares ^= without(spares, spares >> 1)  # the highest of them
    card_set.cards = without(card_set.cards, without(only(card), spares))


def play(card: int) -> int:
    """The move that plays a card to the seat's own expedition."""
    return PLAYS + card


def discard(card: int) -> int:
    """The move that discards a card."""
    return DISCARDS + card


def draw_pile(colour: int) -> int:
    """The move that draws the top card of a colour's discard pile."""
    return PILE_DRAWS + colour


def is_discard(move: int) -> bool:
    """Whether the move is a `discard`."""
    return DISCARDS <= move < PILE_DRAWS


def card_of(move: int) -> int:
    """The card of a `play` or a `discard`."""
    return move - DISCARDS if move >= DISCARDS else move - PLAYS


def pile_of(move: int) -> int:
    """The colour of a `draw_pile`."""
    return move - PILE_DRAWS


MOVE_KINDS = (
    MoveKind("play", play, card=CARD_KIND),
    MoveKind("discard", discard, card=CARD_KIND),
    MoveKind("draw_pile", draw_pile, colour=COLOUR),
    MoveKind("draw_deck", DRAW_DECK),
)
