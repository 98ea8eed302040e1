"""The strongest heuristic for Lost Cities: The Board Game."""

import numpy as np

from sim import lost_cities_board as lc
from sim.toolkit import Flag, Number, View, contains, highest, lowest, members, only, strategy

from ._forecast import MEMORY, look_ahead, prospect, supply
from ._table import ends_round, held, paths_open, takeable_cards

_NEVER = -np.inf

PARAMS = {
    "few_paths": Flag(False, help="A weight in the evaluation."),
    "always_researcher": Flag(False, help="A weight in the evaluation."),
    "researcher_in_longest": Flag(False, help="A weight in the evaluation."),
    "push_researcher": Flag(True, help="A weight in the evaluation."),
    "use_arrows": Flag(True, help="A weight in the evaluation."),
    "safe_discards": Flag(True, help="A weight in the evaluation."),
    "race_artifacts": Flag(True, help="A weight in the evaluation."),
    "time_crossing": Flag(True, help="A weight in the evaluation."),
    "doubt": Number(0.2, 0, 0.5, help="A weight in the evaluation."),
    "slowness": Number(1.8, 0.5, 5, help="A weight in the evaluation."),
    "delay": Number(0.5, 0, 4, help="A weight in the evaluation."),
    "hope": Number(0.7, 0, 2, help="A weight in the evaluation."),
    "unopened": Number(0.4, 0, 1.5, help="A weight in the evaluation."),
    "waste": Number(0.6, 0, 2, help="A weight in the evaluation."),
    "crowding": Number(0.6, 0.01, 2, help="A weight in the evaluation."),
    "artifact": Number(1.2, 0, 4, help="A weight in the evaluation."),
    "arrow": Number(1.2, 0, 4, help="A weight in the evaluation."),
    "far_tiles": Number(0.6, 0, 1.5, help="A weight in the evaluation."),
    "patience": Number(0.7, 0, 1.5, help="A weight in the evaluation."),
    "path_cost": Number(0.2, -2, 3, help="A weight in the evaluation."),
    "open_cost": Number(0.0, -3, 3, help="A weight in the evaluation."),
    "reserve": Number(0.8, 0, 2, help="A weight in the evaluation."),
    "gap_cost": Number(0.05, -0.5, 1, help="A weight in the evaluation."),
    "discard_cost": Number(0.2, -2, 2, help="A weight in the evaluation."),
    "keep": Number(1.0, 0, 3, help="A weight in the evaluation."),
    "keep_unopened": Number(0.15, 0, 1, help="A weight in the evaluation."),
    "gift": Number(0.3, 0, 2, help="A weight in the evaluation."),
    "ending": Number(0.5, 0, 3, help="A weight in the evaluation."),
    "lead": Number(0.3, 0, 2, help="A weight in the evaluation."),
    "take_gap": Number(3, 0, 10, help="A weight in the evaluation."),
    "take_researcher": Number(1, -3, 6, help="A weight in the evaluation."),
    "take_unopened": Number(4, 0, 12, help="A weight in the evaluation."),
    "take_held": Number(0.7, -1, 3, help="A weight in the evaluation."),
}


def _weight(view: View, colour: int) -> int:
    is_researcher = view.table.researcher[view.table.seat] == colour
    return view.rules.researcher_multiplier if is_researcher & view.params.push_researcher else 1


def _ending_worth(view: View) -> float:
    table, rules, outlook = view.table, view.rules, view.memory.outlook
    unfinished, mine, best_other = 0.0, 0.0, _NEVER
    for seat in range(rules.players):
        to_gain, points = 0.0, table.total[seat] + lc.artifact_points(rules, table.artifacts[seat])
        for colour in range(lc.COLOURS):
            step = table.step[seat, colour]
            weight = rules.researcher_multiplier if table.researcher[seat] == colour else 1
            to_gain += weight * (outlook[1, step] - outlook[0, step])
            points += weight * outlook[0, step]
        if seat == table.seat:
            unfinished, mine = unfinished - to_gain, points
        else:
            unfinished, best_other = (
                unfinished + to_gain / (rules.players - 1),
                max(best_other, points),
            )
    lead = (mine - best_other + 2 * view.memory.unit) * (table.round + 1 == rules.rounds)
    return view.params.ending * unfinished + view.params.lead * lead


def _step_worth(view: View, colour: int, cards_left: float) -> float:
    memory, step = view.memory, view.table.step[view.table.seat, colour]
    weight = _weight(view, colour)
    if ends_round(view.table, view.rules, colour) & view.params.time_crossing:
        return weight * (memory.outlook[0, step + 1] - memory.outlook[0, step]) + _ending_worth(
            view
        )
    points, tiles = prospect(view, colour, step, memory.supply[colour])
    new_points, new_tiles = prospect(view, colour, step + 1, cards_left)
    tile = memory.tiles_up_to[colour, step + 1] - memory.tiles_up_to[colour, step]
    return weight * (new_points - points) + new_tiles - tiles + tile


def _use_card(view: View) -> int:
    table, memory, params, rules = view.table, view.memory, view.params, view.rules
    seat, playable, unit = table.seat, lc.playable_cards(view), memory.unit
    best, best_worth = 0, _NEVER
    paths = paths_open(table)
    most, second = 0.0, 0.0
    for colour in range(lc.COLOURS):
        cards = memory.supply[colour] * (table.step[seat, colour] == 0)
        most, second = max(most, cards), max(second, min(most, cards))
    for card_colour in range(lc.COLOURS):
        colour = card_colour
        fitting = playable & memory.ahead[colour]
        if not fitting:
            continue
        card = lowest(fitting) if memory.rising[colour] else highest(fitting)
        onward = memory.ahead[colour] & (
            -only(card) if memory.rising[colour] else only(card + 1) - 1
        )
        left = supply(view, onward) - 1
        move = lc.play(card)
        if table.step[seat, colour]:
            worth = _step_worth(view, colour, left)
            memory.keep[colour] = params.keep * _weight(view, colour)
        else:
            memory.keep[colour] = params.keep_unopened * memory.supply[colour]
            points, tiles = prospect(view, colour, 1, left)
            later_points, later_tiles = prospect(view, colour, 1, max(memory.supply[colour] - 1, 0))
            cost = (
                unit * (params.open_cost + params.path_cost * paths) - memory.tiles_up_to[colour, 1]
            )
            worth = (
                points + tiles - cost - params.patience * max(later_points + later_tiles - cost, 0)
            )
            extra = _NEVER
            if table.researcher[seat] == lc.NO_COLOUR:
                other = second if memory.supply[colour] == most else most
                elsewhere = max(prospect(view, colour, 1, max(other - 1, 0))[0], 0)
                extra = (rules.researcher_multiplier - 1) * (points - params.reserve * elsewhere)
            plain = 0 if table.adventurers_left[seat] else _NEVER
            move = lc.open_with_researcher(card) if extra > plain else move
            worth += max(extra, plain)
        worth -= unit * params.gap_cost * lc.gap(view, card)
        if worth > best_worth:
            best, best_worth = move, worth
    wanted = 0
    for other_seat in range(rules.players):
        wanted |= table.advancing[other_seat] * (other_seat != seat)
    for card in members(view.me.cards):
        colour = lc.colour_of(card)
        cost = memory.keep[colour] * contains(memory.ahead[colour], card) + params.discard_cost
        worth = -unit * (cost + params.gift * params.safe_discards * contains(wanted, card))
        if worth > best_worth:
            best, best_worth = lc.discard(card), worth
    return best


def _bonus_step(view: View) -> int:
    best, best_worth = lc.DECLINE, 0.0
    for colour in members(lc.movable_figures(view.table, view.table.seat)):
        worth = _step_worth(view, colour, view.memory.supply[colour])
        if worth >= best_worth:
            best, best_worth = lc.bonus_step(colour), worth
    return best


def _draw(view: View) -> int:
    table, params = view.table, view.params
    best, best_worth = lc.DRAW_DECK, 0.0
    for card in members(takeable_cards(view) & ~lc.dead_cards(table, table.seat)):
        colour = lc.colour_of(card)
        worth = params.take_gap - lc.gap(view, card)
        worth += params.take_researcher * (table.researcher[table.seat] == colour)
        in_hand = held(view, lc.cards_of_colour(colour))
        worth += (params.take_held * in_hand - params.take_unopened) * (
            table.step[table.seat, colour] == 0
        )
        if worth > best_worth:
            best, best_worth = lc.draw_pile(colour), worth
    return best


@strategy("lost-cities-board", params=PARAMS, memory=MEMORY)
def expert(view: View) -> int:
    """Counts cards and turns, and makes the move that most raises its expected points."""
    if view.table.phase == lc.DRAW:
        return _draw(view)
    look_ahead(view)
    return _use_card(view) if view.table.phase == lc.CARD else _bonus_step(view)
