"""The researcher before all else."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import Number, best_move, strategy

from ._plain_play import path_advanced, plain_worth


class Params:
    priority = Number(1, 0, 15, help="The extra values that it skips to move the researcher.")


def _worth(view: lc.View[Params], move: int) -> float:
    table, path = view.table, view.table.researcher[view.table.seat]
    is_draw = table.phase == lc.DRAW and move != lc.DRAW_DECK
    serves_it = lc.NO_COLOUR != path == (lc.path_of(move) if is_draw else path_advanced(view, move))
    # It skips no more for a larger multiplier: what it skips are the researcher's own steps.
    is_worth_more = view.rules.researcher_multiplier > 1
    favour = view.params.priority * (2 if table.phase == lc.BONUS_STEP else 1)
    return plain_worth(view, move) + favour * (serves_it and is_worth_more)


@strategy("lost-cities-board", params=Params, version=2)
def researcher_first(view: lc.View[Params]) -> int:
    """Moves the researcher first, gives it the bonus steps, and takes discards for it."""
    return best_move(view, _worth)
