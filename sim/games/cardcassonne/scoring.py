"""Scoring a claim, step by step as the rules number them, and scoring a chest."""

from sim.toolkit import Record, contains, only

from .cards import (
    COLOURS,
    JOKER,
    WILD_ANIMAL,
    WILD_BUILDING,
    animal,
    building,
    card_of,
    is_person,
    row_of,
)
from .rows import counts_as_off_colour
from .state import HERDING, LARGEST_HERD_TABLE, OFF_COLOUR, TURN


def herd_points(rules: Record, size: int) -> int:
    """What a herd of this size scores in a round in which it grows."""
    return rules.animal_points[min(max(size, 1), LARGEST_HERD_TABLE) - 1] * (size > 0)


def _set_points(rules: Record, blue: int, yellow: int, red: int, green: int) -> int:
    """Lay buildings out in sets: one of each kind that is left, again and again."""
    larger, smaller = (max(blue, yellow), max(red, green)), (min(blue, yellow), min(red, green))
    most, fewest = max(larger[0], larger[1]), min(smaller[0], smaller[1])
    middle = (min(larger[0], larger[1]), max(smaller[0], smaller[1]))
    second, third = max(middle[0], middle[1]), min(middle[0], middle[1])
    return (
        (most - second) * rules.building_points[0]
        + (second - third) * rules.building_points[1]
        + (third - fewest) * rules.building_points[2]
        + fewest * rules.building_points[3]
    )


def _larger_sets_gain_more(rules: Record) -> bool:
    """If so, as in the published table, a wild building does best as the rarest kind."""
    one, two = rules.building_points[0], rules.building_points[1]
    three, four = rules.building_points[2], rules.building_points[3]
    return one <= two - one <= three - two <= four - three


def chest_points(rules: Record, blue: int, yellow: int, red: int, green: int, wild: int) -> int:
    """What so many buildings of each kind score, the wild ones taking the best kinds."""
    if _larger_sets_gain_more(rules):
        for _ in range(wild):
            fewest = min(min(blue, yellow), min(red, green))
            to_blue = blue == fewest
            to_yellow = (yellow == fewest) & (not to_blue)
            to_red = (red == fewest) & (not to_blue) & (not to_yellow)
            blue, yellow, red = blue + to_blue, yellow + to_yellow, red + to_red
            green += 1 - to_blue - to_yellow - to_red
        return _set_points(rules, blue, yellow, red, green)
    # A house rule can make any set the most valuable, so every way is tried.
    best = -(1 << 62)
    for as_blue in range(wild + 1):
        for as_yellow in range(wild + 1 - as_blue):
            for as_red in range(wild + 1 - as_blue - as_yellow):
                as_green = wild - as_blue - as_yellow - as_red
                points = _set_points(
                    rules, blue + as_blue, yellow + as_yellow, red + as_red, green + as_green
                )
                best = max(best, points)
    return best


def has_herd(table: Record, seat: int) -> bool:
    """Whether the seat has an animal of any colour."""
    animals = 0
    for colour in range(COLOURS):
        animals += table.herd[seat, colour]
    return animals > 0


def _score_jokers_and_off_colour_persons(state: Record, rules: Record, seat: int) -> None:
    claim = state.table.claim[seat]
    jokers = claim.cards[JOKER] * rules.joker_points
    strays = claim.off_colour_persons * rules.off_colour_points
    state.points[seat].jokers += jokers
    state.points[seat].cashed += strays
    state.table.score[seat] += jokers + strays
    state.tally[seat].empty_claims += claim.size == 0
    state.tally[seat].off_colour_cards += claim.off_colour_persons + claim.off_colour_others


def _offer_next_off_colour_card(table: Record, rules: Record, seat: int) -> None:
    place = table.next_place
    while (
        (row_of(table.laid[place]) != table.claim_row[seat])
        | is_person(card_of(table.laid[place]))
        | (not counts_as_off_colour(table, rules, place))
    ):
        place += 1
    table.pending, table.next_place = card_of(table.laid[place]), place + 1


def settle_off_colour_card(state: Record, rules: Record, seat: int, cash: bool) -> None:
    table = state.table
    table.claim[seat].off_colour_others -= 1
    state.tally[seat].off_colour_choices += 1
    if cash:
        table.claim[seat].cards[table.pending] -= 1
        table.score[seat] += rules.off_colour_points
        state.points[seat].cashed += rules.off_colour_points
        state.tally[seat].off_colour_cashed += 1


def _score_persons(state: Record, seat: int) -> None:
    points = state.table.claim[seat].person_values * state.table.claim[seat].persons
    state.points[seat].persons += points
    state.table.score[seat] += points


def _fill_chest(table: Record, rules: Record, seat: int) -> None:
    cards, chest = table.claim[seat].cards, table.chest[seat]
    added = cards[WILD_BUILDING]
    table.wild_buildings[seat] += added
    for colour in range(COLOURS):
        chest[colour] += cards[building(colour)]
        added += cards[building(colour)]
    if not added:
        return
    table.chest_points[seat] = chest_points(
        rules, chest[0], chest[1], chest[2], chest[3], table.wild_buildings[seat]
    )


def _take_animals(state: Record, rules: Record, seat: int) -> None:
    table, cards = state.table, state.table.claim[seat].cards
    table.herds_grown = 0
    for colour in range(COLOURS):
        table.herd[seat, colour] += cards[animal(colour)]
        table.herds_grown |= only(colour) * (cards[animal(colour)] > 0)
    table.waiting_wild_animals[seat] += cards[WILD_ANIMAL]
    points = cards[WILD_ANIMAL] * rules.lone_wild_animal_points * (not has_herd(table, seat))
    state.points[seat].animals += points
    table.score[seat] += points


def put_wild_animal(table: Record, seat: int, colour: int) -> None:
    table.waiting_wild_animals[seat] -= 1
    table.herd[seat, colour] += 1
    table.herds_grown |= only(colour)


def _score_grown_herds(state: Record, rules: Record, seat: int) -> None:
    table, points = state.table, 0
    for colour in range(COLOURS):
        points += herd_points(rules, table.herd[seat, colour]) * contains(table.herds_grown, colour)
    state.points[seat].animals += points
    table.score[seat] += points


def score_claim(state: Record, rules: Record, seat: int) -> bool:
    """Score the seat's claim as far as possible. False if it must first make a decision."""
    table = state.table
    if table.phase == TURN:
        _score_jokers_and_off_colour_persons(state, rules, seat)
        table.phase, table.next_place = OFF_COLOUR, table.claim_from[seat]
    if table.phase == OFF_COLOUR:
        if table.claim[seat].off_colour_others:
            _offer_next_off_colour_card(table, rules, seat)
            return False
        _score_persons(state, seat)
        _fill_chest(table, rules, seat)
        _take_animals(state, rules, seat)
        table.phase = HERDING
    if table.waiting_wild_animals[seat] and has_herd(table, seat):
        return False
    _score_grown_herds(state, rules, seat)
    table.phase = TURN
    return True


def standing(state: Record, rules: Record, seat: int) -> int:
    return state.table.score[seat] + state.table.chest_points[seat] + rules.seat_bonus[seat]


def building_cards(state: Record, rules: Record, seat: int) -> int:
    cards = state.table.wild_buildings[seat]
    for colour in range(COLOURS):
        cards += state.table.chest[seat, colour]
    return cards
