"""Going for herds."""

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import Number, best_move, strategy

from ._plain_play import Taste, plain_worth


class Params:
    focus = Number(2, 1, 5, help="How many times their points animals count for it.")
    claim_at = Number(30, 0, 200, help="The points, not so counted, for which it claims a row.")


def _worth(view: cc.View[Params], move: int) -> float:
    return plain_worth(view, move, Taste(1.0, view.params.focus, 1.0), view.params.claim_at)


@strategy("cardcassonne", params=Params, version=2)
def herder(view: cc.View[Params]) -> int:
    """Goes for animals, above all for those of its largest herds."""
    return best_move(view, _worth)
