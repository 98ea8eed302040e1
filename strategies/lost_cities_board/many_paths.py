"""Many paths, and hardly a discard."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import Number, best_move, strategy

from ._plain_play import opens_path, plain_worth


class Params:
    eagerness = Number(4, 0, 15, help="The extra values that it skips to open a path.")


def _worth(view: lc.View[Params], move: int) -> float:
    return plain_worth(view, move) + view.params.eagerness * opens_path(view, move)


@strategy("lost-cities-board", params=Params)
def many_paths(view: lc.View[Params]) -> int:
    """Opens every path that it can, so that nearly every card moves a figure."""
    return best_move(view, _worth)
