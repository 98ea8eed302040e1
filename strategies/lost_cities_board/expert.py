"""The strongest heuristic for Lost Cities: The Board Game."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import members, strategy, without

from ._forecast import Memory, View, look_ahead
from ._params import Params
from ._table import held, takeable_cards
from ._worths import best_discard, best_play, step_worth


def _use_card(view: View) -> int:
    play, play_worth = best_play(view)
    if play_worth > -view.memory.unit * view.params.discard_cost:  # the best that a discard can be
        return play
    discard, discard_worth = best_discard(view)
    return discard if discard_worth > play_worth else play


def _bonus_step(view: View) -> int:
    best, best_worth = lc.DECLINE, 0.0
    for colour in members(lc.movable_figures(view.table, view.table.seat)):
        worth = step_worth(view, colour, view.memory.supply[colour])
        best = lc.bonus_step(colour) if worth >= best_worth else best
        best_worth = max(worth, best_worth)
    return best


def _draw(view: View) -> int:
    table, params = view.table, view.params
    best, best_worth = lc.DRAW_DECK, 0.0
    for card in members(without(takeable_cards(view), lc.dead_cards(table, table.seat))):
        colour = lc.colour_of(card)
        unopened = params.take_held * held(view, lc.cards_of_colour(colour)) - params.take_unopened
        worth = (
            params.take_gap
            - lc.gap(view, card)
            + params.take_researcher * (table.researcher[table.seat] == colour)
            + unopened * (table.step[table.seat, colour] == 0)
        )
        best = lc.draw_pile(colour) if worth > best_worth else best
        best_worth = max(worth, best_worth)
    return best


@strategy("lost-cities-board", params=Params, memory=Memory)
def expert(view: View) -> int:
    """Counts cards and turns, and makes the move that most raises its expected points.

    Each piece of published advice is a flag. One that costs it games is off by default.
    """
    if view.table.phase == lc.DRAW:
        return _draw(view)
    look_ahead(view)
    return _use_card(view) if view.table.phase == lc.CARD else _bonus_step(view)
