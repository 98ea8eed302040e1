"""The records of Lost Cities."""

import numpy as np

from sim.toolkit import record

from .cards import CARD_SET, LARGEST_DECK, LARGEST_PILE, MOST_COLOURS

PLAYERS = 2
NO_COLOUR = -1

CARD, DRAW = range(2)
"""The values of `table.phase`: the two decisions of a turn."""

TABLE = record(
    phase=np.int8,
    discarded_on=np.int8,  # in this turn, or NO_COLOUR
    deck_left=np.int8,
    starter=np.int8,  # the seat that began this round
    round_turns=np.int32,
    # By seat, then by colour.
    expeditions=(CARD_SET, PLAYERS),  # the cards that it has played in this round
    number_sum=(np.int8, PLAYERS, MOST_COLOURS),
    length=(np.int8, PLAYERS, MOST_COLOURS),
    wagers=(np.int8, PLAYERS, MOST_COLOURS),
    unopened=(np.int64, PLAYERS),  # the bit set of the cards of the colours that it has not opened
    fitting=(np.int64, PLAYERS),  # the bit set of the cards that it could still play
    total=(np.int32, PLAYERS),  # of the finished rounds
    known=(CARD_SET, PLAYERS),  # taken from the piles, and certainly still in hand
    # By colour.
    pile=(np.int8, MOST_COLOURS, LARGEST_PILE),  # from the bottom up
    pile_size=(np.int8, MOST_COLOURS),
    pile_colours=np.int8,  # the bit set of the piles that have a card
    pile_tops=np.int64,  # the bit set of the piles' top cards
    seen=CARD_SET,  # played, in a pile, or known to be in a hand
)

PRIVATE = CARD_SET

HIDDEN = record(deck=(np.int8, LARGEST_DECK), next_card=np.int16)
