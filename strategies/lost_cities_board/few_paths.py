"""Few paths, walked far."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import Integer, best_move, strategy

from ._plain_play import NEVER, opens_path, plain_worth
from ._table import paths_open


class Params:
    most_paths = Integer(3, 1, lc.COLOURS, help="The most paths that it opens in a round.")


def _worth(view: lc.View[Params], move: int) -> float:
    is_one_too_many = opens_path(view, move) and paths_open(view.table) >= view.params.most_paths
    return NEVER if is_one_too_many else plain_worth(view, move)


@strategy("lost-cities-board", params=Params)
def few_paths(view: lc.View[Params]) -> int:
    """Opens only a few paths, and discards the other colours."""
    return best_move(view, _worth)
