"""Going for sets of buildings."""

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import Number, best_move, strategy

from ._plain_play import Taste, plain_worth


class Params:
    focus = Number(2.5, 1, 5, help="How many times its points a building that it lacks counts.")
    claim_at = Number(30, 0, 200, help="The points, not so counted, for which it claims a row.")


def _lacks(view: cc.View[Params], colour: int) -> bool:
    chest = view.table.chest[view.table.seat]
    return chest[colour] == min(chest[cc.BLUE], chest[cc.YELLOW], chest[cc.RED], chest[cc.GREEN])


def _worth(view: cc.View[Params], move: int) -> float:
    is_offer = view.table.phase == cc.OFF_COLOUR
    colour = cc.colour_of(view.table.pending) if is_offer else cc.row_of(move)
    focus = view.params.focus if _lacks(view, colour) else 1.0
    return plain_worth(view, move, Taste(1.0, 1.0, focus), view.params.claim_at)


@strategy("cardcassonne", params=Params, version=2)
def builder(view: cc.View[Params]) -> int:
    """Goes for the buildings of which its chest has fewest, to complete sets."""
    return best_move(view, _worth)
