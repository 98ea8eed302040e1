"""Cardcassonne's state: what lies on the table, in the hands and in the deck."""

from typing import TypeAlias

from numpy import int8, int16, int32

from meeplesim._src.sim import toolkit as ms
from meeplesim._src.sim.toolkit import SEAT, Axis, Count, Group, ListOf, OneOf, SetOf

from .cards import CARD_KIND, COLOUR, LAID_CARD

MOST_PLAYERS = 5
LARGEST_HAND = 16
LARGEST_DECK = 400
LARGEST_HERD_TABLE = 40
MOST_COPIES = 50
MOST_WILD_BUILDINGS = 20
NO_ROW = -1

PHASE = Axis("phase", ("opening", "turn", "off colour", "herding"))
OPENING, TURN, OFF_COLOUR, HERDING = range(4)
"""The decisions: a row for the set-up's wild card, a turn, cash or keep, and a herd to join."""

CLAIM_TURNS = 7
CLAIM_TURN = Axis("cards played", (*range(CLAIM_TURNS - 1), f"{CLAIM_TURNS - 1} or more"))

_PLACE = Count(0, LARGEST_DECK, stored_as=int16, bookkeeping=True)
"""An index into `table.laid`."""
_CARDS = Count(0, LARGEST_DECK, stored_as=int16)
_COPIES = Count(0, MOST_COPIES, stored_as=int8)
_UP_TO_A_HAND = Count(0, LARGEST_HAND, stored_as=int8)


class Lot:
    """The cards that one meeple takes, or would take, counted."""

    cards = _COPIES.per(CARD_KIND)  # face up
    size = _CARDS  # face-down cards included
    face_down = _CARDS
    persons = _CARDS  # these two leave off-colour persons out
    person_values = Count(0, 3 * LARGEST_DECK, stored_as=int16)
    off_colour_persons = _CARDS
    off_colour_others = _CARDS


class Table(ms.Table):
    """What everyone can see."""

    phase = OneOf(PHASE, stored_as=int8)
    starter = OneOf(SEAT, stored_as=int8)
    last_claimer = OneOf(SEAT, stored_as=int8)
    pending = OneOf(CARD_KIND, stored_as=int8)  # what an OPENING or OFF_COLOUR decision is about
    turns_left = Count(0, (LARGEST_HAND + 1) * MOST_PLAYERS, stored_as=int16)  # in this round
    dealt = _CARDS  # gone from the deck

    # Every card in the rows, in the order laid, as `play(card, row)`.
    laid = ListOf(LAID_CARD, LARGEST_DECK, length="laid_count", stored_as=int8, bookkeeping=True)
    laid_count = _PLACE
    leftovers = _PLACE  # the places below this were there when the round began
    unclaimed = Group(Lot).per(COLOUR)
    unclaimed_from = _PLACE.per(COLOUR)  # where the row's last meeple stands

    cards_played = _UP_TO_A_HAND.per(SEAT)
    claim = Group(Lot).per(SEAT)
    claim_row = OneOf(COLOUR, stored_as=int8).per(SEAT)  # NO_ROW while the seat has its meeple
    claim_turn = Count(0, LARGEST_HAND, stored_as=int8, bookkeeping=True).per(SEAT)  # cards before
    claim_from = _PLACE.per(SEAT)
    claim_to = _PLACE.per(SEAT)
    herd = Count(0, 2 * MOST_COPIES, stored_as=int16).per(SEAT, COLOUR)
    waiting_wild_animals = _COPIES.per(SEAT)
    chest = _COPIES.per(SEAT, COLOUR)
    wild_buildings = Count(0, MOST_WILD_BUILDINGS, stored_as=int8).per(SEAT)
    chest_points = Count(stored_as=int32).per(SEAT)  # what the chest would score now
    score = Count(stored_as=int32).per(SEAT)  # without the chest
    scored_before = Count(stored_as=int32, bookkeeping=True).per(SEAT)  # both, a round ago

    # While a round is being scored.
    claims_scored = Count(0, MOST_PLAYERS, stored_as=int8, bookkeeping=True)
    next_place = _PLACE  # where the search for off-colour cards goes on
    herds_grown = SetOf(COLOUR, stored_as=int8)

    seen = _COPIES.per(CARD_KIND)  # how many have ever been face up


class Private:
    """What only one seat knows: its hand, and the cards that it has laid face down."""

    cards = SetOf(CARD_KIND, bookkeeping=True)  # the kinds in hand
    hand = _UP_TO_A_HAND.per(CARD_KIND)  # how many of each
    face_down_count = _UP_TO_A_HAND
    face_down_card = ListOf(CARD_KIND, LARGEST_HAND, length="face_down_count", stored_as=int8)
    face_down_place = _PLACE.per(Axis("face-down card", LARGEST_HAND))


class Hidden:
    deck = ListOf(CARD_KIND, LARGEST_DECK, stored_as=int8)
    copies = Count(0, MOST_COPIES, stored_as=int16, bookkeeping=True).per(CARD_KIND)


class Points:
    persons = Count()
    animals = Count()
    buildings = Count()
    jokers = Count()
    cashed = Count()
    seat_bonus = Count()


class Tally:
    claims = Count().per(CLAIM_TURN)
    claim_points = Count().per(CLAIM_TURN)
    empty_claims = Count()
    off_colour_cards = Count()
    off_colour_choices = Count()
    off_colour_cashed = Count()
    starter_lead = Count()
    starter_rivals = Count()


State: TypeAlias = ms.State[Table, Private, Hidden, Points, Tally]
Snapshot: TypeAlias = ms.Snapshot[Table, Private]
