"""The state of Lost Cities: The Board Game: the board, the hands and the deck."""

from typing import TypeAlias

from numpy import int8, int16, int32

from meeplesim._src.sim import toolkit as ms
from meeplesim._src.sim.toolkit import SEAT, Axis, Count, Group, ListOf, OneOf, SetOf

from .cards import CARD_KIND, COLOUR, COLOURS, COPIES, DECK_SIZE, VALUES, CardSet

MOST_PLAYERS = 4
LAST_STEP = 9
ADVENTURERS = 4
MOST_SPACES = COLOURS * LAST_STEP
LARGEST_ARTIFACT_TABLE = 48
NO_COLOUR = -1
_ALL_FIGURES = MOST_PLAYERS * COLOURS
_LARGEST_PILE = VALUES * COPIES

PHASE = Axis("phase", ("card", "bonus step", "draw"))
CARD, BONUS_STEP, DRAW = range(3)
"""The three decisions of a turn."""

TILE = Axis("tile", ("no tile", "artifact", "arrow", "point tile"))
NO_TILE, ARTIFACT, ARROW, POINT_TILE = range(4)

DIRECTION = Axis("direction", ("undecided", "rising", "falling"))
UNDECIDED, RISING, FALLING = range(3)

ENDING = Axis("ending", ("bridge", "deck", "turn limit"))
BY_BRIDGE, BY_DECK, BY_TURN_LIMIT = range(3)

PATHS_OPENED = Axis("paths opened", COLOURS + 1)
STEP = Axis("step", LAST_STEP + 1)
"""Step 0 is off the path."""


def space(colour: int, step: int) -> int:
    """A step of one path."""
    return (step - 1) * COLOURS + colour


def path_of_space(space: int) -> int:
    """The colour of a member of `table.artifact_spaces`."""
    return space % COLOURS


def step_of_space(space: int) -> int:
    """The step of a member of `table.artifact_spaces`."""
    return space // COLOURS + 1


SPACE = Axis(
    "space",
    (f"{colour} step {step}" for step in STEP.labels[1:] for colour in COLOUR.labels),
    parts={COLOUR: path_of_space, STEP: step_of_space},
)


class Table(ms.Table):
    """What everyone can see."""

    phase = OneOf(PHASE, stored_as=int8)
    discarded_on = OneOf(COLOUR, stored_as=int8)  # in this turn, or NO_COLOUR
    crossings = Count(0, _ALL_FIGURES, stored_as=int8)
    arrivals = Count(0, _ALL_FIGURES, stored_as=int8).per(STEP)  # the figures on it or past it
    deck_left = Count(0, DECK_SIZE, stored_as=int8)
    round_turns = Count(0, stored_as=int32, bookkeeping=True)

    step = Count(0, LAST_STEP, stored_as=int8).per(SEAT, COLOUR)  # 0 without a figure
    # It means nothing on a path without a figure. `advancing` says which cards may follow it.
    last_card = OneOf(CARD_KIND, stored_as=int8, bookkeeping=True).per(SEAT, COLOUR)
    direction = OneOf(DIRECTION, stored_as=int8).per(SEAT, COLOUR)
    researcher = OneOf(COLOUR, stored_as=int8).per(SEAT)  # its path, or NO_COLOUR
    adventurers_left = Count(0, ADVENTURERS, stored_as=int8).per(SEAT)
    advancing = SetOf(CARD_KIND).per(SEAT)  # the cards that fit its open paths
    unopened = SetOf(CARD_KIND, bookkeeping=True).per(SEAT)  # the cards of its other colours
    total = Count(stored_as=int32).per(SEAT)  # without this round's figures, and without artifacts
    total_before = Count(stored_as=int32, bookkeeping=True).per(SEAT)  # when the round began
    artifacts = Count(0, stored_as=int16).per(SEAT)
    known = Group(CardSet).per(SEAT)  # taken from the piles, and certainly still in hand

    tile = OneOf(TILE, stored_as=int8).per(COLOUR, STEP)
    tile_points = Count(stored_as=int16).per(COLOUR, STEP)
    artifact_spaces = SetOf(SPACE, bookkeeping=True)  # those that still have one
    pile = ListOf(CARD_KIND, _LARGEST_PILE, length="pile_size", stored_as=int8).per(COLOUR)
    pile_size = Count(0, _LARGEST_PILE, stored_as=int8).per(COLOUR)
    pile_colours = SetOf(COLOUR, stored_as=int8, bookkeeping=True)  # the piles that have a card
    played = Group(CardSet)  # to any path, by anyone
    seen = Group(CardSet)  # played, in a pile, or known to be in a hand


Private: TypeAlias = CardSet
"""Only a seat knows its hand."""


class Hidden:
    deck = ListOf(CARD_KIND, DECK_SIZE, stored_as=int8)
    next_card = Count(0, DECK_SIZE, stored_as=int16, bookkeeping=True)
    spaces = ListOf(SPACE, MOST_SPACES, stored_as=int8, bookkeeping=True)  # as tiles were laid


class Points:
    adventurers = Count()
    researcher = Count()
    point_tiles = Count()
    artifacts = Count()
    floor = Count()
    seat_bonus = Count()


class Tally:
    round_endings = Count().per(ENDING)
    paths_opened = Count().per(PATHS_OPENED)
    path_points = Count().per(PATHS_OPENED)
    researcher_rounds = Count()
    researcher_steps = Count()
    researcher_crossings = Count()
    artifacts = Count()
    round_floors = Count()
    final_floors = Count()


State: TypeAlias = ms.State[Table, Private, Hidden, Points, Tally]
Snapshot: TypeAlias = ms.Snapshot[Table, Private]
