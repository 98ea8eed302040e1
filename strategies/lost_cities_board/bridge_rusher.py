"""Rushing the bridge."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import Number, best_move, strategy

from ._plain_play import path_advanced, plain_worth


class Params:
    hurry = Number(3, 0, 15, help="The extra values that it skips to cross a bridge.")


def _worth(view: lc.View[Params], move: int) -> float:
    colour = path_advanced(view, move)
    step = 0 if colour == lc.NO_COLOUR else view.table.step[view.table.seat, colour]
    progress = step / view.rules.bridge_after * (step <= view.rules.bridge_after)
    return plain_worth(view, move) + view.params.hurry * progress


@strategy("lost-cities-board", params=Params)
def bridge_rusher(view: lc.View[Params]) -> int:
    """Drives its leading figures over the bridges, to end the round before others are ready."""
    return best_move(view, _worth)
