"""The researcher before all else."""

from sim.games import lost_cities_board as lc
from sim.toolkit import Number, best_move, strategy

from ._plain_play import path_advanced, plain_worth


class Params:
    priority = Number(2, 0, 15, help="The extra values that it skips to move the researcher.")


def _worth(view: lc.View[Params], move: int) -> float:
    colour = path_advanced(view, move)
    is_researcher = lc.uses_researcher(move) or (
        colour != lc.NO_COLOUR and colour == view.table.researcher[view.table.seat]
    )
    extra_weight = view.rules.researcher_multiplier - 1
    return plain_worth(view, move) + view.params.priority * extra_weight * is_researcher


@strategy("lost-cities-board", params=Params)
def researcher_first(view: lc.View[Params]) -> int:
    """Fields the researcher at once, and moves it whenever it can."""
    return best_move(view, _worth)
