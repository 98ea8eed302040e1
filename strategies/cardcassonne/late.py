"""Claiming late."""

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import Number, best_move, strategy

from ._plain_play import EVEN_TASTE, plain_worth


class Params:
    windfall = Number(60, 0, 1000, help="The worth of a row that it will not wait for.")


def _worth(view: cc.View[Params], move: int) -> float:
    return plain_worth(view, move, EVEN_TASTE, view.params.windfall)


@strategy("cardcassonne", params=Params)
def late(view: cc.View[Params]) -> int:
    """Keeps its meeple to the end, and loads a row for itself once the others have claimed."""
    return best_move(view, _worth)
