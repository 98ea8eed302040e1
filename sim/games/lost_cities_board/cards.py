"""The cards and moves of Lost Cities: The Board Game, which are all small whole numbers."""

from sim.toolkit import Axis, MoveKind, Record, SetOf, contains, only

COLOURS = 5
# The rules at hand number the paths but do not say which colour each has.
COLOUR_NAMES = ("red", "green", "white", "blue", "yellow")
VALUES = 11
HIGHEST_VALUE = VALUES - 1
CARD_KINDS = COLOURS * VALUES
COPIES = 2
DECK_SIZE = CARD_KINDS * COPIES
ALL_CARDS = only(CARD_KINDS) - 1

# A move with a card is the first number of its kind plus the card; the others fill the gaps.
FIRST_PLAY, FIRST_RESEARCHER, FIRST_DISCARD = 0, 64, 128
FIRST_PILE = FIRST_PLAY + CARD_KINDS
DRAW_DECK = FIRST_PILE + COLOURS
"""The move that draws the deck's top card."""
FIRST_BONUS_STEP = FIRST_RESEARCHER + CARD_KINDS
DECLINE = FIRST_BONUS_STEP + COLOURS
"""The move that declines a bonus step."""


def card(colour: int, value: int) -> int:
    """The card of a colour with a value from 0 to 10."""
    return colour * VALUES + value


def colour_of(card: int) -> int:
    """A card's colour, from 0 to 4."""
    return card // VALUES


def value_of(card: int) -> int:
    """A card's value, from 0 to 10."""
    return card % VALUES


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
    return (only(VALUES) - 1) << card(colour, 0)


def copies(card_set: Record, card: int) -> int:
    """How often a set of cards, such as `view.me`, has this card: 0, 1 or 2."""
    return contains(card_set.cards, card) + contains(card_set.pairs, card)


def add_card(card_set: Record, card: int) -> None:
    card_set.pairs |= card_set.cards & only(card)
    card_set.cards |= only(card)


def remove_card(card_set: Record, card: int) -> None:
    """Take one copy out, if there is one."""
    card_set.cards &= ~only(card) | card_set.pairs
    card_set.pairs &= ~only(card)


def play(card: int) -> int:
    """The move that advances with a card, or opens its path with an adventurer."""
    return FIRST_PLAY + card


def open_with_researcher(card: int) -> int:
    """The move that opens the card's path with the researcher."""
    return FIRST_RESEARCHER + card


def discard(card: int) -> int:
    """The move that discards a card."""
    return FIRST_DISCARD + card


def draw_pile(colour: int) -> int:
    """The move that draws the top card of a colour's discard pile."""
    return FIRST_PILE + colour


def bonus_step(colour: int) -> int:
    """The move that gives a bonus step to the figure on a colour's path."""
    return FIRST_BONUS_STEP + colour


def card_of(move: int) -> int:
    """The card of a `play`, an `open_with_researcher` or a `discard`."""
    return move % FIRST_RESEARCHER


def path_of(move: int) -> int:
    """The colour of a `draw_pile` or a `bonus_step`."""
    return move % FIRST_RESEARCHER - CARD_KINDS


def is_discard(move: int) -> bool:
    """Whether the move is a `discard`."""
    return move >= FIRST_DISCARD


def uses_researcher(move: int) -> bool:
    """Whether it is an `open_with_researcher`."""
    return FIRST_RESEARCHER <= move < FIRST_BONUS_STEP


MOVE_KINDS = (
    MoveKind("play", play, card=CARD_KIND),
    MoveKind("open_with_researcher", open_with_researcher, card=CARD_KIND),
    MoveKind("discard", discard, card=CARD_KIND),
    MoveKind("bonus_step", bonus_step, colour=COLOUR),
    MoveKind("decline", DECLINE),
    MoveKind("draw_pile", draw_pile, colour=COLOUR),
    MoveKind("draw_deck", DRAW_DECK),
)
