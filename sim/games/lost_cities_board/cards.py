"""The cards and moves of Lost Cities: The Board Game, which are all small whole numbers."""

from meeplesim._src.sim.toolkit import Axis, MoveKind, SetOf, all_below, contains, only, without

COLOURS = 5
# The sources number the paths but do not say which colour each has.
COLOUR_NAMES = ("red", "green", "white", "blue", "yellow")
VALUES = 11
HIGHEST_VALUE = VALUES - 1
CARD_KINDS = COLOURS * VALUES
_PER_VALUE = 2**16 // VALUES + 1
COPIES = 2
DECK_SIZE = CARD_KINDS * COPIES
ALL_CARDS = all_below(CARD_KINDS)

# A move is the first number of its kind, plus its card or colour.
PLAYS, RESEARCHER_OPENINGS, DISCARDS = 0, 64, 128
PILE_DRAWS = PLAYS + CARD_KINDS
DRAW_DECK = PILE_DRAWS + COLOURS
"""The move that draws the deck's top card."""
BONUS_STEPS = RESEARCHER_OPENINGS + CARD_KINDS
DECLINE = BONUS_STEPS + COLOURS
"""The move that declines a bonus step."""


def card(colour: int, value: int) -> int:
    """The card of a colour with a value from 0 to 10."""
    return colour * VALUES + value


def colour_of(card: int) -> int:
    """A card's colour, from 0 to 4."""
    return card * _PER_VALUE >> 16  # a quicker `card // VALUES`


def value_of(card: int) -> int:
    """A card's value, from 0 to 10."""
    return card - colour_of(card) * VALUES


def card_name(card: int) -> str:
    """A card in words, such as "red 7". For plain Python only."""
    return f"{COLOUR_NAMES[colour_of(card)]} {value_of(card)}"


COLOUR = Axis("colour", COLOUR_NAMES)
"""Also the paths: each has a colour."""
VALUE = Axis("value", VALUES)
CARD_KIND = Axis(
    "card", map(card_name, range(CARD_KINDS)), parts={COLOUR: colour_of, VALUE: value_of}
)


class CardSet:
    """Some of the game's cards, such as a hand."""

    cards = SetOf(CARD_KIND)
    pairs = SetOf(CARD_KIND)  # those that it has twice


def cards_of_colour(colour: int) -> int:
    """The bit set of a colour's cards."""
    return all_below(VALUES) << card(colour, 0)


def lower_than(card: int) -> int:
    """The bit set of the lower cards of a card's colour."""
    return cards_of_colour(colour_of(card)) & all_below(card)


def higher_than(card: int) -> int:
    """The bit set of the higher cards of a card's colour."""
    return without(cards_of_colour(colour_of(card)), all_below(card + 1))


_LOWEST_CARDS = sum(only(card(colour, 0)) for colour in range(COLOURS))
_HIGHEST_CARDS = _LOWEST_CARDS << HIGHEST_VALUE


def lowest_of_each_colour(cards: int) -> int:
    """Of a bit set of cards."""
    # Subtracting 1 from a colour's bits flips them as far as its lowest card. Setting each
    # colour's highest bit first keeps that from running on into the next colour.
    return without(cards, (cards | _HIGHEST_CARDS) - _LOWEST_CARDS)


def copies(card_set: CardSet, card: int) -> int:
    """How often a set of cards, such as `view.me`, has this card: 0, 1 or 2."""
    return contains(card_set.cards, card) + contains(card_set.pairs, card)


def add_card(card_set: CardSet, card: int) -> None:
    card_set.pairs |= card_set.cards & only(card)
    card_set.cards |= only(card)


def remove_card(card_set: CardSet, card: int) -> None:
    """Take one copy out, if there is one."""
    card_set.cards = without(card_set.cards, without(only(card), card_set.pairs))
    card_set.pairs = without(card_set.pairs, only(card))


def play(card: int) -> int:
    """The move that advances with a card, or opens its path with an adventurer."""
    return PLAYS + card


def open_with_researcher(card: int) -> int:
    """The move that opens the card's path with the researcher."""
    return RESEARCHER_OPENINGS + card


def discard(card: int) -> int:
    """The move that discards a card."""
    return DISCARDS + card


def draw_pile(colour: int) -> int:
    """The move that draws the top card of a colour's discard pile."""
    return PILE_DRAWS + colour


def bonus_step(colour: int) -> int:
    """The move that gives a bonus step to the figure on a colour's path."""
    return BONUS_STEPS + colour


def card_of(move: int) -> int:
    """The card of a `play`, an `open_with_researcher` or a `discard`."""
    return move % RESEARCHER_OPENINGS


def path_of(move: int) -> int:
    """The colour of a `draw_pile` or a `bonus_step`."""
    return move % RESEARCHER_OPENINGS - CARD_KINDS


def is_discard(move: int) -> bool:
    """Whether the move is a `discard`."""
    return move >= DISCARDS


def uses_researcher(move: int) -> bool:
    """Whether it is an `open_with_researcher`."""
    return RESEARCHER_OPENINGS <= move < BONUS_STEPS


MOVE_KINDS = (
    MoveKind("play", play, card=CARD_KIND),
    MoveKind("open_with_researcher", open_with_researcher, card=CARD_KIND),
    MoveKind("discard", discard, card=CARD_KIND),
    MoveKind("bonus_step", bonus_step, colour=COLOUR),
    MoveKind("decline", DECLINE),
    MoveKind("draw_pile", draw_pile, colour=COLOUR),
    MoveKind("draw_deck", DRAW_DECK),
)
