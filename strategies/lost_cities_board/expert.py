"""The strongest heuristic for Lost Cities: The Board Game."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import best_move, contains, is_legal, members, strategy, without

from ._forecast import Memory, View, look_ahead
from ._params import Params
from ._table import held, takeable_cards
from ._worths import best_discard, best_play, card_move_worth, step_worth


def _use_card(view: View) -> int:
    play, play_worth = best_play(view)
    if play_worth > -view.memory.unit * view.params.discard_cost:  # the best that a discard can be
        return play
    discard, discard_worth = best_discard(view, view.me.cards)
    return discard if discard_worth > play_worth else play


def _bonus_step(view: View) -> int:
    best, best_worth = lc.DECLINE, 0.0
    for colour in members(lc.movable_figures(view.table, view.table.seat)):
        worth = step_worth(view, colour, view.memory.supply[colour])
        best = lc.bonus_step(colour) if worth >= best_worth else best
        best_worth = max(worth, best_worth)
    return best


def _worth_of_taking(view: View, card: int) -> float:
    """Against drawing from the deck."""
    table, params, colour = view.table, view.params, lc.colour_of(card)
    worth = params.take_gap - lc.gap(view, card)
    worth += params.take_researcher * (table.researcher[table.seat] == colour)
    unopened = params.take_held * held(view, lc.cards_of_colour(colour)) - params.take_unopened
    return worth + unopened * (table.step[table.seat, colour] == 0)


def _draw(view: View) -> int:
    table = view.table
    best, best_worth = lc.DRAW_DECK, 0.0
    for card in members(without(takeable_cards(view), lc.dead_cards(table, table.seat))):
        worth = _worth_of_taking(view, card)
        best = lc.draw_pile(lc.colour_of(card)) if worth > best_worth else best
        best_worth = max(worth, best_worth)
    return best


def _favourite(view: View) -> int:
    if view.table.phase == lc.DRAW:
        return _draw(view)
    look_ahead(view)
    return _use_card(view) if view.table.phase == lc.CARD else _bonus_step(view)


def _worth(view: View, move: int) -> float:
    """Only for its next-best move. It weighs any legal move as it weighs its favourites."""
    table = view.table
    if table.phase == lc.CARD:
        return card_move_worth(view, move)
    if move in (lc.DRAW_DECK, lc.DECLINE):
        return 0.0
    colour = lc.path_of(move)
    if table.phase == lc.BONUS_STEP:
        return step_worth(view, colour, view.memory.supply[colour])
    card = lc.top_of_pile(table, colour)
    is_dead = contains(lc.dead_cards(table, table.seat), card)
    return -lc.HIGHEST_VALUE - 1.0 if is_dead else _worth_of_taking(view, card)


@strategy("lost-cities-board", params=Params, memory=Memory)
def expert(view: View) -> int:
    """Counts cards and turns, and makes the move that most raises its expected points.

    Each piece of published advice is a flag. One that costs it games is off by default.
    """
    move = _favourite(view)
    return move if is_legal(view, move) else best_move(view, _worth)
