"""The state of Lost Cities: what lies on the table, in the hands and in the deck."""

from typing import TypeAlias

from numpy import int8, int16, int32

from meeplesim._src.sim import toolkit as ms
from meeplesim._src.sim.toolkit import SEAT, Axis, Count, Group, ListOf, OneOf, SetOf

from .cards import (
    CARD_KIND,
    COLOUR,
    HIGHEST_VALUE,
    LARGEST_DECK,
    LARGEST_PILE,
    LOWEST_VALUE,
    MOST_COLOURS,
    MOST_WAGERS,
    CardSet,
)

PLAYERS = 2
NO_COLOUR = -1
_ALL_NUMBERS = sum(range(LOWEST_VALUE, HIGHEST_VALUE + 1))

PHASE = Axis("phase", ("card", "draw"))
CARD, DRAW = range(2)
"""The two decisions of a turn."""

EXPEDITIONS_OPENED = Axis("expeditions opened", MOST_COLOURS + 1)


class Table(ms.Table):
    """What everyone can see."""

    phase = OneOf(PHASE, stored_as=int8)
    discarded_on = OneOf(COLOUR, stored_as=int8)  # in this turn, or NO_COLOUR
    deck_left = Count(0, LARGEST_DECK, stored_as=int8)
    starter = OneOf(SEAT, stored_as=int8)  # of this round
    round_turns = Count(0, stored_as=int32, bookkeeping=True)

    expeditions = Group(CardSet).per(SEAT)  # the cards that it has played in this round
    number_sum = Count(0, _ALL_NUMBERS, stored_as=int8).per(SEAT, COLOUR)
    length = Count(0, LARGEST_PILE, stored_as=int8).per(SEAT, COLOUR)
    wagers = Count(0, MOST_WAGERS, stored_as=int8).per(SEAT, COLOUR)
    unopened = SetOf(CARD_KIND, bookkeeping=True).per(SEAT)  # of the colours that it has not opened
    fitting = SetOf(CARD_KIND).per(SEAT)  # the cards that it could still play
    total = Count(stored_as=int32).per(SEAT)  # of the finished rounds
    known = Group(CardSet).per(SEAT)  # taken from the piles, and certainly still in hand

    pile = ListOf(CARD_KIND, LARGEST_PILE, length="pile_size", stored_as=int8).per(COLOUR)
    pile_size = Count(0, LARGEST_PILE, stored_as=int8).per(COLOUR)
    pile_colours = SetOf(COLOUR, stored_as=int8, bookkeeping=True)  # the piles that have a card
    pile_tops = SetOf(CARD_KIND)
    seen = Group(CardSet)  # played, in a pile, or known to be in a hand


Private: TypeAlias = CardSet
"""Only a seat knows its hand."""


class Hidden:
    deck = ListOf(CARD_KIND, LARGEST_DECK, stored_as=int8)
    next_card = Count(0, LARGEST_DECK, stored_as=int16, bookkeeping=True)


class Points:
    numbers = Count()
    costs = Count()
    wagers = Count()
    bonuses = Count()
    seat_bonus = Count()


class Tally:
    expeditions_opened = Count().per(EXPEDITIONS_OPENED)
    expedition_points = Count().per(EXPEDITIONS_OPENED)
    expeditions = Count()
    cards_played = Count()
    wagered_expeditions = Count()
    long_expeditions = Count()
    losing_expeditions = Count()
    pile_draws = Count()
    turns_taken = Count()


State: TypeAlias = ms.State[Table, Private, Hidden, Points, Tally]
Snapshot: TypeAlias = ms.Snapshot[Table, Private]
