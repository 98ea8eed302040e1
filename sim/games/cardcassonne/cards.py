"""Cardcassonne's cards and moves, which are all small whole numbers."""

from meeplesim._src.sim.toolkit import SEAT, Axis, MoveKind, all_below, only

BLUE, YELLOW, RED, GREEN = range(4)
_COLOUR_BITS = 2
COLOURS = ROWS = 1 << _COLOUR_BITS
COLOUR_NAMES = ("blue", "yellow", "red", "green")

# A coloured card is its type's first number plus its colour.
FIRST_PERSON, FIRST_ANIMAL, FIRST_BUILDING = 0, 12, 16
WILD_ANIMAL, WILD_BUILDING, JOKER = 20, 21, 22
CARD_KINDS = 23

# A move is a row's first number plus a card, or plus one of these.
_MEEPLE, _HERD = 23, 24
CASH, KEEP = 25, 26
"""The two answers to an off-colour animal or building."""
FACE_DOWN = 27
"""In a row, `FACE_DOWN + seat` stands for a card which that seat laid face down."""
_ROW_BITS = 5
ROW_SPAN = 1 << _ROW_BITS
MOVES = ROWS * ROW_SPAN

ALL_CARDS = all_below(CARD_KINDS)
_BLUE_CARDS = sum(only(card) for card in range(0, WILD_ANIMAL, COLOURS))
_WILD_CARDS = only(WILD_ANIMAL) | only(WILD_BUILDING) | only(JOKER)


def person(colour: int, value: int) -> int:
    """The person card of a colour with the value 1, 2 or 3."""
    return FIRST_PERSON + (value - 1) * COLOURS + colour


def animal(colour: int) -> int:
    """The animal card of a colour."""
    return FIRST_ANIMAL + colour


def building(colour: int) -> int:
    """The building card of a colour."""
    return FIRST_BUILDING + colour


def is_person(card: int) -> bool:
    """Whether it is a person, of any value."""
    return card < FIRST_ANIMAL


def is_animal(card: int) -> bool:
    """Whether it is an animal of a colour. The wild animal is not."""
    return FIRST_ANIMAL <= card < FIRST_BUILDING


def is_building(card: int) -> bool:
    """Whether it is a building of a colour. The wild building is not."""
    return FIRST_BUILDING <= card < WILD_ANIMAL


def is_wild(card: int) -> bool:
    """Whether it is a wild animal, a wild building or a joker."""
    return WILD_ANIMAL <= card <= JOKER


def is_face_down(card: int) -> bool:
    """Whether a card in `table.laid` shows its back."""
    return card >= FACE_DOWN


def laid_by(card: int) -> int:
    """The seat that laid a face-down card."""
    return card - FACE_DOWN


def colour_of(card: int) -> int:
    """The colour of a card that is not wild."""
    return card & (COLOURS - 1)


def value_of(card: int) -> int:
    """A person's value; 0 for any other card."""
    return ((card >> _COLOUR_BITS) + 1) * is_person(card)


def is_off_colour(card: int, row: int) -> bool:
    """Whether the card is not wild and the row is not of its colour."""
    return (card < WILD_ANIMAL) & (colour_of(card) != row)


def cards_for_row(row: int) -> int:
    """The bit set of the cards that may be played face up in a row."""
    return _BLUE_CARDS << row | _WILD_CARDS


def play(card: int, row: int) -> int:
    """The move that lays a card, or the set-up's wild card, at the end of a row."""
    return row * ROW_SPAN + card


def claim(row: int) -> int:
    """The move that places the meeple at the end of a row."""
    return play(_MEEPLE, row)


def join_herd(colour: int) -> int:
    """The move that puts a wild animal into the herd of a colour."""
    return play(_HERD, colour)


def plays_in(row: int) -> int:
    """The first of the moves that lay a card in a row. The others follow, card by card."""
    return play(0, row)


def row_of(move: int) -> int:
    """The row of a `play` or a `claim`, or the colour of a `join_herd`."""
    return move >> _ROW_BITS


def card_of(move: int) -> int:
    """The card of a `play`."""
    return move & (ROW_SPAN - 1)


def is_play(move: int) -> bool:
    """Whether the move lays a card."""
    return card_of(move) < CARD_KINDS


def is_claim(move: int) -> bool:
    """Whether the move places the meeple."""
    return card_of(move) == _MEEPLE


def face_of(card: int) -> int:
    """What a card is apart from its colour, as a place on the axis `FACE`."""
    return WILD_ANIMAL // COLOURS + card - WILD_ANIMAL if is_wild(card) else card // COLOURS


def card_name(card: int) -> str:
    """A card in words, such as "red person 2". For plain Python only."""
    if is_face_down(card):
        return "face-down card"
    face = FACE.labels[face_of(card)]
    return face if is_wild(card) else f"{COLOUR_NAMES[colour_of(card)]} {face}"


def _laid_card_name(laid: int) -> str:
    card, row = card_of(laid), COLOUR_NAMES[row_of(laid)]
    if is_face_down(card):
        return f"seat {laid_by(card) + 1}'s face-down card in the {row} row"
    return f"{card_name(card)} in the {row} row" if is_play(laid) else f"unused {laid}"


COLOUR = Axis("colour", COLOUR_NAMES)
"""Also the rows: each has a colour."""
_PERSONS = ("person 1", "person 2", "person 3")
FACE = Axis("face", (*_PERSONS, "animal", "building", "wild animal", "wild building", "joker"))
CARD_KIND = Axis(
    "card",
    map(card_name, range(CARD_KINDS)),
    parts={COLOUR: lambda card: None if is_wild(card) else colour_of(card), FACE: face_of},
)
LAID_CARD = Axis(
    "laid card",
    map(_laid_card_name, range(MOVES)),
    parts={
        COLOUR: row_of,
        CARD_KIND: lambda laid: card_of(laid) if is_play(laid) else None,
        SEAT: lambda laid: laid_by(card_of(laid)) if is_face_down(card_of(laid)) else None,
    },
)

MOVE_KINDS = (
    MoveKind("play", play, card=CARD_KIND, row=COLOUR),
    MoveKind("claim", claim, row=COLOUR),
    MoveKind("cash", CASH),
    MoveKind("keep", KEEP),
    MoveKind("join_herd", join_herd, colour=COLOUR),
)
