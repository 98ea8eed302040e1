"""Claiming early."""

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import Integer, best_move, strategy

from ._plain_play import AT_ONCE, EVEN_TASTE, NEVER, plain_worth


class Params:
    after_cards = Integer(1, 0, 16, help="The cards that it lays before it claims.")


def _worth(view: cc.View[Params], move: int) -> float:
    is_time = view.table.cards_played[view.table.seat] >= view.params.after_cards
    worth = plain_worth(view, move, EVEN_TASTE, AT_ONCE)
    return worth - 2 * NEVER * (is_time and cc.is_claim(move))


@strategy("cardcassonne", params=Params)
def early(view: cc.View[Params]) -> int:
    """Takes the best row after a fixed few cards, before anyone else can."""
    return best_move(view, _worth)
