"""What `expert` thinks each way of using a card is worth, in points."""

import numpy as np

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import contains, highest, lowest, members, only, without

from ._forecast import View, prospect, supply
from ._table import ends_round, held, onward, paths_open, wanted_by_others

NEVER = -np.inf
_LAST_RESORT = -1e9


def _weight(view: View, colour: int) -> int:
    is_researcher = view.table.researcher[view.table.seat] == colour
    return view.rules.researcher_multiplier if is_researcher & view.params.push_researcher else 1


def _ending_worth(view: View) -> float:
    """Ending the round cuts everyone's figures short, and in the last round settles the game."""
    table, rules, outlook = view.table, view.rules, view.memory.outlook
    cut_off, mine, best_other = 0.0, 0.0, NEVER
    for seat in range(rules.players):
        to_gain = 0.0
        points: float = table.total[seat] + lc.artifact_points(rules, table.artifacts[seat])
        for colour in range(lc.COLOURS):
            step = table.step[seat, colour]
            weight = rules.researcher_multiplier if table.researcher[seat] == colour else 1
            to_gain += weight * (outlook[1, step] - outlook[0, step])
            points += weight * outlook[0, step]
        if seat == table.seat:
            cut_off, mine = cut_off - to_gain, points
        else:
            cut_off, best_other = cut_off + to_gain / (rules.players - 1), max(best_other, points)
    lead = (mine - best_other + 2 * view.memory.unit) * (table.round + 1 == rules.rounds)
    return view.params.ending * cut_off + view.params.lead * lead


def step_worth(view: View, colour: int, cards_left: float) -> float:
    """Of one step on an open path, after which so many cards are left for it."""
    memory, step = view.memory, view.table.step[view.table.seat, colour]
    weight = _weight(view, colour)
    if ends_round(view.table, view.rules, colour) & view.params.time_crossing:
        crossing = memory.outlook[0, step + 1] - memory.outlook[0, step]
        return weight * crossing + _ending_worth(view)
    points, tiles = prospect(view, colour, step, memory.supply[colour])
    new_points, new_tiles = prospect(view, colour, step + 1, cards_left)
    tile = memory.tiles_up_to[colour, step + 1] - memory.tiles_up_to[colour, step]
    return weight * (new_points - points) + new_tiles - tiles + tile


def _suits_researcher(view: View, colour: int) -> bool:
    table, params = view.table, view.params
    if table.researcher[table.seat] != lc.NO_COLOUR or not params.field_researcher:
        return False
    most = 0
    for other in range(lc.COLOURS):
        most = max(most, held(view, lc.cards_of_colour(other) & table.unopened[table.seat]))
    return held(view, lc.cards_of_colour(colour)) == most or not params.researcher_in_longest


def _opening(view: View, card: int, colour: int, cards_left: float) -> tuple[int, float]:
    table, memory, params = view.table, view.memory, view.params
    paths = paths_open(table)
    cost = memory.unit * (params.open_cost + params.path_cost * paths)
    cost -= memory.tiles_up_to[colour, 1]
    points, tiles = prospect(view, colour, 1, cards_left)
    later_points, later_tiles = prospect(view, colour, 1, max(memory.supply[colour] - 1, 0))
    worth = points + tiles - cost - params.patience * max(later_points + later_tiles - cost, 0)
    if params.avoid_fifth_path & (paths == lc.COLOURS - 1):
        return lc.play(card), NEVER
    extra = (view.rules.researcher_multiplier - 1) * points
    has_adventurer = table.adventurers_left[table.seat] > 0
    if (extra >= 0 or not has_adventurer) and _suits_researcher(view, colour):
        return lc.open_with_researcher(card), worth + params.eagerness * extra
    return lc.play(card), worth if has_adventurer else NEVER


def _skipping_least(view: View, playable: int) -> int:
    """The bit set of the one card of each colour that it considers."""
    if view.rules.direction != lc.EITHER:
        return lc.lowest_of_each_colour(playable)
    cards = 0
    for colour in range(lc.COLOURS):
        fitting = playable & view.memory.ahead[colour]
        if fitting:
            cards |= only(lowest(fitting) if view.memory.rising[colour] else highest(fitting))
    return cards


def _cards_left(view: View, card: int) -> float:
    memory, colour = view.memory, lc.colour_of(card)
    return supply(view, onward(memory.ahead[colour], card, memory.rising[colour])) - 1


def _cost_of_gap(view: View, card: int) -> float:
    return view.memory.unit * view.params.gap_cost * lc.gap(view, card)


def best_play(view: View) -> tuple[int, float]:
    """Of equals, the first colour's. Two loops are quicker than one that must guess each time."""
    cards = _skipping_least(view, lc.playable_cards(view))
    openings = cards & view.table.unopened[view.table.seat]
    best, best_worth = 0, NEVER
    for card in members(without(cards, openings)):
        worth = step_worth(view, lc.colour_of(card), _cards_left(view, card))
        worth -= _cost_of_gap(view, card)
        best = lc.play(card) if worth > best_worth else best
        best_worth = max(worth, best_worth)
    for card in members(openings):
        move, worth = _opening(view, card, lc.colour_of(card), _cards_left(view, card))
        worth -= _cost_of_gap(view, card)
        wins_a_tie = (worth == best_worth) & (card < lc.card_of(best))
        best = move if (worth > best_worth) | wins_a_tie else best
        best_worth = max(worth, best_worth)
    return best, best_worth


def card_move_worth(view: View, move: int) -> float:
    """Of any play, opening or discard. It is slower than asking for the best of them."""
    card = lc.card_of(move)
    colour = lc.colour_of(card)
    if lc.is_discard(move):
        _, worth = best_discard(view, only(card))
        return worth
    if contains(view.table.unopened[view.table.seat], card):
        opening, worth = _opening(view, card, colour, _cards_left(view, card))
        if opening != move:  # it would rather open this path with its other kind of figure
            worth -= view.memory.unit
    else:
        worth = step_worth(view, colour, _cards_left(view, card))
    return max(worth - _cost_of_gap(view, card), _LAST_RESORT)


def best_discard(view: View, cards: int) -> tuple[int, float]:
    """Among a bit set of cards."""
    table, memory, params = view.table, view.memory, view.params
    wanted = wanted_by_others(table, view.rules) * params.safe_discards
    best, least_cost = 0, np.inf
    for card in members(cards):
        colour = lc.colour_of(card)
        is_open = table.step[table.seat, colour] > 0
        on_path = params.keep * (_weight(view, colour) * is_open)
        loss = on_path + params.keep_unopened * memory.supply[colour] * (not is_open)
        cost = loss * contains(memory.ahead[colour], card) + params.gift * contains(wanted, card)
        best = card if cost < least_cost else best
        least_cost = min(cost, least_cost)
    return lc.discard(best), -memory.unit * (least_cost + params.discard_cost)
