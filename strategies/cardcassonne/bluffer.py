"""Bluffing with the face-down card."""

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import Number, best_move, strategy

from ._plain_play import EVEN_TASTE, card_worth, plain_worth, rival_meeples, row_worth


class Params:
    bait = Number(0.5, 0, 3, help="How much it prefers a rich row for its worthless card.")
    claim_at = Number(30, 0, 200, help="The worth at which it claims a row.")


def _worth(view: cc.View[Params], move: int) -> float:
    table, card, row = view.table, cc.card_of(move), cc.row_of(move)
    hides = table.phase == cc.TURN and cc.plays_face_down(table, view.rules, table.seat)
    if hides and cc.is_play(move) and rival_meeples(view):
        lure = view.params.bait * row_worth(view, row, EVEN_TASTE)
        return lure - 3 * card_worth(view, card, row, EVEN_TASTE)
    return plain_worth(view, move, EVEN_TASTE, view.params.claim_at)


@strategy("cardcassonne", params=Params)
def bluffer(view: cc.View[Params]) -> int:
    """Hides its poorest card in a rich row, to lure a rival's meeple there too soon."""
    return best_move(view, _worth)
