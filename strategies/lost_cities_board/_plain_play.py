"""Plain good sense, which each of the simple strategies bends in its own way.

A move's worth is counted in card values: playing a card that skips two values is worth -2.
"""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import contains

from ._table import held, takeable_cards

NEVER = -1e9


def path_advanced(view: lc.View, move: int) -> int:
    """The colour on which the move takes a figure one step, or `NO_COLOUR`."""
    table = view.table
    if table.phase == lc.DRAW or move == lc.DECLINE or lc.is_discard(move):
        return lc.NO_COLOUR
    colour = lc.path_of(move) if table.phase == lc.BONUS_STEP else lc.colour_of(lc.card_of(move))
    return colour if table.step[table.seat, colour] < lc.LAST_STEP else lc.NO_COLOUR


def opens_path(view: lc.View, move: int) -> bool:
    colour = path_advanced(view, move)
    return colour != lc.NO_COLOUR and view.table.step[view.table.seat, colour] == 0


def nearness(view: lc.View, move: int, tile: int) -> float:
    """1 if the move lands on such a tile, a half if one lies a step further on, and so on."""
    colour, near, share = path_advanced(view, move), 0.0, 1.0
    if colour != lc.NO_COLOUR:
        for step in range(view.table.step[view.table.seat, colour] + 1, lc.LAST_STEP + 1):
            near += share * (view.table.tile[colour, step] == tile)
            share /= 2
    return near


def _draw_worth(view: lc.View, move: int) -> float:
    if move == lc.DRAW_DECK:
        return 0.0
    table = view.table
    card = lc.top_of_pile(table, lc.path_of(move))
    is_useful = contains(takeable_cards(view) & table.advancing[table.seat], card)
    return 2.5 - lc.gap(view, card) if is_useful else NEVER


def _bonus_worth(view: lc.View, move: int) -> float:
    if move == lc.DECLINE:
        return 0.0
    table, rules, colour = view.table, view.rules, lc.path_of(move)
    step = table.step[table.seat, colour]
    weight = rules.researcher_multiplier if table.researcher[table.seat] == colour else 1
    climb = max(abs(lc.step_points(rules, lc.LAST_STEP) - lc.step_points(rules, 1)), 1)
    gain = lc.step_points(rules, step + 1) - lc.step_points(rules, step)
    return lc.LAST_STEP * weight * gain / climb


def plain_worth(view: lc.View, move: int) -> float:
    """Skip few values, open long colours early, and discard what is dead."""
    table = view.table
    if table.phase != lc.CARD:
        return _draw_worth(view, move) if table.phase == lc.DRAW else _bonus_worth(view, move)
    card = lc.card_of(move)
    in_hand = held(view, lc.cards_of_colour(lc.colour_of(card)))
    if lc.is_discard(move):
        if contains(lc.dead_cards(table, table.seat), card):
            return -2.5
        return -3.0 - in_hand if contains(table.unopened[table.seat], card) else -8.0
    if not opens_path(view, move):
        return -float(lc.gap(view, card))
    turns_left = table.deck_left / view.rules.players
    researcher = (in_hand - 1.5) * lc.uses_researcher(move)
    return in_hand - 2.5 - lc.gap(view, card) + researcher - max(10 - turns_left, 0)
