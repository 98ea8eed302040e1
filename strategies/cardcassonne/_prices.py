"""What `expert` thinks cards and rows are worth, to itself and to its rivals."""

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import Count, Group, Real

from ._params import Params


class Prices:
    first_animal = Real().per(cc.COLOUR)  # which makes the whole herd score
    further_animal = Real().per(cc.COLOUR)
    card = Real().per(cc.CARD_KIND)  # of a building or a wild card; 0 for the others
    row = Real().per(cc.COLOUR)


class Memory:
    round_priced = Count()
    unit = Real()  # the worth of an ordinary card
    face_down = Real()  # the worth of another's hidden card
    mine = Group(Prices)
    theirs = Group(Prices)
    in_hand = Real().per(cc.COLOUR)  # what its own cards could add to each row


View = cc.View[Params, Memory]

_PERSON = 5
"""About what a person adds to a claim. No option changes how they score."""


def _price_animals(view: View, future: float) -> None:
    table, rules, memory = view.table, view.rules, view.memory
    per_animal = (cc.herd_points(rules, 5) - cc.herd_points(rules, 1)) / 4
    my_best, their_best = 0.0, 0.0
    for colour in range(cc.COLOURS):
        mine, all_herds = table.herd[table.seat, colour], 0
        for seat in range(rules.players):
            all_herds += table.herd[seat, colour]
        theirs = int((all_herds - mine) / (rules.players - 1) + 0.5)
        # Each animal still unseen may make the herd score again, one larger for this one.
        to_come = cc.unseen(view, cc.animal(colour)) * (future > 0) / rules.players
        later = view.params.herd_future * per_animal * to_come
        memory.mine.first_animal[colour] = cc.herd_points(rules, mine + 1) + later
        memory.theirs.first_animal[colour] = cc.herd_points(rules, theirs + 1) + later
        memory.mine.further_animal[colour] = per_animal + later
        memory.theirs.further_animal[colour] = per_animal + later
        my_best = max(my_best, memory.mine.first_animal[colour])
        their_best = max(their_best, memory.theirs.first_animal[colour])
    memory.mine.card[cc.WILD_ANIMAL] = view.params.wild_animal * my_best
    memory.theirs.card[cc.WILD_ANIMAL] = view.params.wild_animal * their_best


def _price_buildings(view: View, future: float) -> None:
    table, points, memory = view.table, view.rules.building_points, view.memory
    chest, wild = table.chest[table.seat], table.wild_buildings[table.seat]
    in_a_full_set, best = points[cc.COLOURS - 1] / cc.COLOURS, 0.0
    for colour in range(cc.COLOURS):
        partners = 0
        for other in range(cc.COLOURS):
            partners += chest[other] > chest[colour]
        partners = min(partners + (wild > 0), cc.COLOURS - 1)
        now = points[partners] - points[max(partners - 1, 0)] * (partners > 0)
        later = view.params.set_future * in_a_full_set - view.params.set_doubt * now
        price = now + future * later
        memory.mine.card[cc.building(colour)] = price
        memory.theirs.card[cc.building(colour)] = view.params.rival_building * in_a_full_set
        best = max(best, price)
    memory.mine.card[cc.WILD_BUILDING] = view.params.wild_building * best
    memory.theirs.card[cc.WILD_BUILDING] = view.params.wild_building * in_a_full_set


def _ordinary_card(view: View) -> float:
    rules, prices = view.rules, view.memory.theirs
    persons = rules.person_counts[0] + rules.person_counts[1] + rules.person_counts[2]
    animal = 0.0
    for colour in range(cc.COLOURS):
        animal += (prices.first_animal[colour] + prices.further_animal[colour]) / (2 * cc.COLOURS)
    of_a_colour = (
        persons * _PERSON
        + rules.animals_per_colour * animal
        + rules.buildings_per_colour * prices.card[cc.building(cc.BLUE)]
    )
    face_up = of_a_colour / max(persons + rules.animals_per_colour + rules.buildings_per_colour, 1)
    hidden_share = min(rules.face_down_cards / rules.hand_size, 1.0)
    return max(face_up + hidden_share * (view.memory.face_down - face_up), 1.0)


def price_cards(view: View) -> None:
    """Once a round, since herds and chests change only when it is scored."""
    table, rules, memory = view.table, view.rules, view.memory
    if memory.round_priced == table.round + 1:
        return
    memory.round_priced = table.round + 1
    future = (rules.rounds - 1 - table.round) / rules.rounds
    _price_animals(view, future)
    _price_buildings(view, future)
    memory.mine.card[cc.JOKER] = memory.theirs.card[cc.JOKER] = rules.joker_points
    memory.face_down = view.params.face_down * rules.off_colour_points
    memory.unit = _ordinary_card(view)


def gain(view: View, prices: Prices, card: int, row: int) -> float:
    """What a card would add to a row."""
    lot = view.table.unclaimed[row]
    as_person = lot.person_values + cc.value_of(card) * (lot.persons + 1)
    is_first = lot.cards[cc.animal(row)] == 0
    as_animal = prices.first_animal[row] if is_first else prices.further_animal[row]
    worth = cc.is_person(card) * as_person + cc.is_animal(card) * as_animal + prices.card[card]
    return view.rules.off_colour_points if cc.is_off_colour(card, row) else worth


def _animals_and_buildings(view: View, prices: Prices, row: int) -> float:
    lot = view.table.unclaimed[row]
    animals, building = lot.cards[cc.animal(row)], cc.building(row)
    return (
        (animals > 0) * (prices.first_animal[row] - prices.further_animal[row])
        + animals * prices.further_animal[row]
        + lot.cards[building] * prices.card[building]
        + lot.cards[cc.WILD_ANIMAL] * prices.card[cc.WILD_ANIMAL]
        + lot.cards[cc.WILD_BUILDING] * prices.card[cc.WILD_BUILDING]
    )


def price_row(view: View, prices: Prices, row: int) -> float:
    rules, lot = view.rules, view.table.unclaimed[row]
    to_anyone = lot.face_down * view.memory.face_down + (
        cc.person_points(lot)
        + (lot.off_colour_persons + lot.off_colour_others) * rules.off_colour_points
        + lot.cards[cc.JOKER] * rules.joker_points
    )
    return to_anyone + _animals_and_buildings(view, prices, row)


def price_rows(view: View) -> None:
    table, memory, me = view.table, view.memory, view.me
    for row in range(cc.ROWS):
        mine, theirs = price_row(view, memory.mine, row), price_row(view, memory.theirs, row)
        memory.mine.row[row], memory.theirs.row[row] = mine, theirs
    for index in range(me.face_down_count):
        card, place = me.face_down_card[index], me.face_down_place[index]
        row = cc.row_of(table.laid[place])
        secret = gain(view, memory.mine, card, row) - memory.face_down
        memory.mine.row[row] += secret * (place >= table.unclaimed_from[row])
