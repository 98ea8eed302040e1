"""Chaining arrows."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import Number, best_move, strategy

from ._plain_play import nearness, plain_worth


class Params:
    lure = Number(3, 0, 15, help="The extra values that it skips to reach an arrow.")


def _worth(view: lc.View[Params], move: int) -> float:
    return plain_worth(view, move) + view.params.lure * nearness(view, move, lc.ARROW)


@strategy("lost-cities-board", params=Params)
def arrow_chains(view: lc.View[Params]) -> int:
    """Steps onto arrows, and spends each bonus step on reaching the next."""
    return best_move(view, _worth)
