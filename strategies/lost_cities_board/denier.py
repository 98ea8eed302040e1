"""Denying discards."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import Flag, Number, best_move, contains, strategy

from ._plain_play import plain_worth
from ._table import takeable_cards, wanted_by_others


class Params:
    spite = Number(3, 0, 15, help="The values that it skips rather than give a card away.")
    snatch = Flag(True, help="Whether it takes a discard that both it and another could use.")


def _worth(view: lc.View[Params], move: int) -> float:
    table = view.table
    wanted, worth = wanted_by_others(table, view.rules), plain_worth(view, move)
    if table.phase == lc.CARD and lc.is_discard(move):
        return worth - view.params.spite * contains(wanted, lc.card_of(move))
    if table.phase == lc.DRAW and move != lc.DRAW_DECK and view.params.snatch:
        card = lc.top_of_pile(table, lc.path_of(move))
        return worth + view.params.spite * contains(wanted & takeable_cards(view), card)
    return worth


@strategy("lost-cities-board", params=Params)
def denier(view: lc.View[Params]) -> int:
    """Holds on to cards that an opponent could use, and snatches such cards from the piles."""
    return best_move(view, _worth)
