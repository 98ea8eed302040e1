"""Scoring a claim, step by step as the rules page numbers them, and the end of the game."""

import numpy as np

from meeplesim._src.sim.toolkit import members, only, only_if

from .cards import (
    COLOURS,
    JOKER,
    MOVES,
    WILD_ANIMAL,
    WILD_BUILDING,
    animal,
    building,
    card_of,
    is_off_colour,
    is_person,
    row_of,
)
from .chests import chest_points
from .knowledge import person_points
from .laying import plain_leftovers
from .metrics import tally_claim, tally_settling
from .options import Rules
from .state import HERDING, LARGEST_HERD_TABLE, NO_ROW, OFF_COLOUR, TURN, State, Table


def herd_points(rules: Rules, size: int) -> int:
    """What a herd of this size scores in a round in which it grows."""
    return rules.animal_points[min(max(size, 1), LARGEST_HERD_TABLE) - 1] * (size > 0)


def has_herd(table: Table, seat: int) -> bool:
    """Whether the seat has an animal of any colour."""
    animals = 0
    for colour in range(COLOURS):
        animals += table.herd[seat, colour]
    return animals > 0


def _score_jokers_and_off_colour_persons(state: State, rules: Rules, seat: int) -> None:
    claim = state.table.claim[seat]
    jokers = claim.cards[JOKER] * rules.joker_points
    strays = claim.off_colour_persons * rules.off_colour_points
    state.points[seat].jokers += jokers
    state.points[seat].cashed += strays
    state.table.score[seat] += jokers + strays


def _row_if_cash_or_keep(laid: int) -> int:
    """The row of a laid card that is an off-colour animal or building."""
    card, row = card_of(laid), row_of(laid)
    return row if is_off_colour(card, row) and not is_person(card) else NO_ROW


_ROW_IF_CASH_OR_KEEP = np.array([_row_if_cash_or_keep(laid) for laid in range(MOVES)], np.int8)


def _offer_next_off_colour_card(table: Table, rules: Rules, seat: int) -> None:
    place = max(table.next_place, plain_leftovers(table, rules))
    while _ROW_IF_CASH_OR_KEEP[table.laid[place]] != table.claim_row[seat]:
        place += 1
    table.pending, table.next_place = card_of(table.laid[place]), place + 1


def settle_off_colour_card(state: State, rules: Rules, seat: int, cash: bool) -> None:
    table = state.table
    table.claim[seat].off_colour_others -= 1
    if cash:
        table.claim[seat].cards[table.pending] -= 1
        table.score[seat] += rules.off_colour_points
        state.points[seat].cashed += rules.off_colour_points
    tally_settling(state, seat, cash)


def _score_persons(state: State, seat: int) -> None:
    points = person_points(state.table.claim[seat])
    state.points[seat].persons += points
    state.table.score[seat] += points


def _fill_chest(table: Table, rules: Rules, seat: int) -> None:
    cards, chest = table.claim[seat].cards, table.chest[seat]
    table.wild_buildings[seat] += cards[WILD_BUILDING]
    for colour in range(COLOURS):
        chest[colour] += cards[building(colour)]
    table.chest_points[seat] = chest_points(
        rules, chest[0], chest[1], chest[2], chest[3], table.wild_buildings[seat]
    )


def _take_animals(state: State, rules: Rules, seat: int) -> None:
    table, cards = state.table, state.table.claim[seat].cards
    table.herds_grown = 0
    for colour in range(COLOURS):
        table.herd[seat, colour] += cards[animal(colour)]
        table.herds_grown |= only_if(colour, cards[animal(colour)] > 0)
    table.waiting_wild_animals[seat] += cards[WILD_ANIMAL]
    lone = 0 if has_herd(table, seat) else cards[WILD_ANIMAL]
    state.points[seat].animals += lone * rules.lone_wild_animal_points
    table.score[seat] += lone * rules.lone_wild_animal_points


def put_wild_animal(table: Table, seat: int, colour: int) -> None:
    table.waiting_wild_animals[seat] -= 1
    table.herd[seat, colour] += 1
    table.herds_grown |= only(colour)


def _score_grown_herds(state: State, rules: Rules, seat: int) -> None:
    table = state.table
    points = 0
    for colour in members(table.herds_grown):
        points += herd_points(rules, table.herd[seat, colour])
    state.points[seat].animals += points
    table.score[seat] += points


def score_claim(state: State, rules: Rules, seat: int) -> bool:
    """Score the seat's claim as far as possible. False if it must first make a decision."""
    table = state.table
    if table.phase == TURN:
        tally_claim(state, seat)
        _score_jokers_and_off_colour_persons(state, rules, seat)  # step 1
        table.phase, table.next_place = OFF_COLOUR, table.claim_from[seat]
    if table.phase == OFF_COLOUR:
        if table.claim[seat].off_colour_others > 0:
            _offer_next_off_colour_card(table, rules, seat)  # step 2
            return False
        _score_persons(state, seat)  # step 3
        _fill_chest(table, rules, seat)  # step 4
        _take_animals(state, rules, seat)  # step 5
        table.phase = HERDING
    if table.waiting_wild_animals[seat] > 0 and has_herd(table, seat):  # step 6
        return False
    _score_grown_herds(state, rules, seat)  # step 7
    table.phase = TURN
    return True


def score_the_end(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        state.points[seat].buildings = state.table.chest_points[seat]
        state.points[seat].seat_bonus = rules.seat_bonus[seat]


def standing(state: State, rules: Rules, seat: int) -> int:
    return state.table.score[seat] + state.table.chest_points[seat] + rules.seat_bonus[seat]


def building_cards(state: State, rules: Rules, seat: int) -> int:
    cards = state.table.wild_buildings[seat]
    for colour in range(COLOURS):
        cards += state.table.chest[seat, colour]
    return cards
