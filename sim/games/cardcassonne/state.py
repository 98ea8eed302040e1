"""Cardcassonne's records."""

import numpy as np

from sim.toolkit import record

from .cards import CARD_KINDS, COLOURS, ROWS

MOST_PLAYERS = 5
LARGEST_HAND = 16
LARGEST_DECK = 400
LARGEST_HERD_TABLE = 40
NO_ROW = -1

OPENING, TURN, OFF_COLOUR, HERDING = range(4)
"""The values of `table.phase`: a row for the set-up's wild card, a turn, cash or keep, and a
herd for a wild animal."""

LOT = record(
    cards=(np.int8, CARD_KINDS),  # face up, by kind
    size=np.int16,  # face-down cards included
    face_down=np.int16,
    persons=np.int16,  # these two leave off-colour persons out
    person_values=np.int16,
    off_colour_persons=np.int16,
    off_colour_others=np.int16,
)
"""The cards that one meeple takes, or would take, counted."""

TABLE = record(
    phase=np.int8,
    starter=np.int8,
    last_claimer=np.int8,
    pending=np.int8,  # the card that an OPENING or OFF_COLOUR decision is about
    turns_left=np.int16,  # in this round, all players together
    dealt=np.int16,  # cards gone from the deck
    # Every card in the rows, in the order laid, as `play(card, row)`. A *place* is an index here.
    laid=(np.int8, LARGEST_DECK),
    laid_count=np.int16,
    leftovers=np.int16,  # the places below this were there when the round began
    unclaimed=(LOT, ROWS),
    unclaimed_from=(np.int16, ROWS),  # the place of the row's last meeple
    # By seat.
    cards_played=(np.int8, MOST_PLAYERS),
    claim=(LOT, MOST_PLAYERS),
    claim_row=(np.int8, MOST_PLAYERS),  # NO_ROW while the seat has its meeple
    claim_turn=(np.int8, MOST_PLAYERS),  # the cards that it had played by then
    claim_from=(np.int16, MOST_PLAYERS),
    claim_to=(np.int16, MOST_PLAYERS),
    herd=(np.int16, MOST_PLAYERS, COLOURS),
    waiting_wild_animals=(np.int8, MOST_PLAYERS),
    chest=(np.int8, MOST_PLAYERS, COLOURS),
    wild_buildings=(np.int8, MOST_PLAYERS),
    chest_points=(np.int32, MOST_PLAYERS),  # what the chest would score now
    score=(np.int32, MOST_PLAYERS),  # without the chest
    scored_before=(np.int32, MOST_PLAYERS),  # score and chest when the round began
    # While a round is being scored.
    claims_scored=np.int8,
    next_place=np.int16,  # where the search for off-colour cards goes on
    herds_grown=np.int8,  # a bit set of colours
    seen=(np.int8, CARD_KINDS),  # how many of each card have ever been face up
)

PRIVATE = record(
    cards=np.int64,  # the bit set of the kinds in hand
    hand=(np.int8, CARD_KINDS),  # how many of each
    face_down_count=np.int8,
    face_down_card=(np.int8, LARGEST_HAND),
    face_down_place=(np.int16, LARGEST_HAND),
)

HIDDEN = record(deck=(np.int8, LARGEST_DECK), copies=(np.int16, CARD_KINDS))

CLAIM_TURNS = 7
"""Claims are tallied by the cards played before them; the last entry takes 6 and more."""
