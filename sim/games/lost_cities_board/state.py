"""The records of Lost Cities: The Board Game."""

import numpy as np

from sim.toolkit import record

from .cards import CARD_SET, COLOURS, COPIES, DECK_SIZE, VALUES

MOST_PLAYERS = 4
LAST_STEP = 9
ADVENTURERS = 4
MOST_SPACES = COLOURS * LAST_STEP
LARGEST_ARTIFACT_TABLE = 48
NO_COLOUR = -1

CARD, BONUS_STEP, DRAW = range(3)
"""The values of `table.phase`: the three decisions of a turn."""

NO_TILE, ARTIFACT, ARROW, POINT_TILE = range(4)
"""The values of `table.tile`."""

UNDECIDED, RISING, FALLING = range(3)
"""The values of `table.direction`."""

BY_BRIDGE, BY_DECK, BY_TURN_LIMIT = range(3)

TABLE = record(
    phase=np.int8,
    discarded_on=np.int8,  # in this turn, or NO_COLOUR
    crossings=np.int8,
    arrivals=(np.int8, LAST_STEP + 1),  # by step: the figures that are on it or past it
    deck_left=np.int8,
    round_turns=np.int32,
    # By seat, then by colour.
    step=(np.int8, MOST_PLAYERS, COLOURS),  # 0 without a figure
    last_card=(np.int8, MOST_PLAYERS, COLOURS),
    direction=(np.int8, MOST_PLAYERS, COLOURS),
    researcher=(np.int8, MOST_PLAYERS),  # its path, or NO_COLOUR
    adventurers_left=(np.int8, MOST_PLAYERS),
    advancing=(np.int64, MOST_PLAYERS),  # the bit set of the cards that fit its open paths
    unopened=(np.int64, MOST_PLAYERS),  # the bit set of the cards of its other colours
    total=(np.int32, MOST_PLAYERS),  # without this round's figures, and without artifacts
    total_before=(np.int32, MOST_PLAYERS),  # when the round began
    artifacts=(np.int16, MOST_PLAYERS),
    known=(CARD_SET, MOST_PLAYERS),  # taken from the piles, and certainly still in hand
    # By colour, then by step.
    tile=(np.int8, COLOURS, LAST_STEP + 1),
    tile_points=(np.int16, COLOURS, LAST_STEP + 1),
    artifact_spaces=np.int64,  # the bit set of those that still have one; see `space`
    pile=(np.int8, COLOURS, VALUES * COPIES),  # from the bottom up
    pile_size=(np.int8, COLOURS),
    pile_colours=np.int8,  # the bit set of the piles that have a card
    played=CARD_SET,  # to any path, by anyone
    seen=CARD_SET,  # played, in a pile, or known to be in a hand
)

PRIVATE = CARD_SET

HIDDEN = record(deck=(np.int8, DECK_SIZE), next_card=np.int16, spaces=(np.int8, MOST_SPACES))


def space(colour: int, step: int) -> int:
    return (step - 1) * COLOURS + colour
