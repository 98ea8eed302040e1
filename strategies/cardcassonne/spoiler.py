"""Spoiling the rivals' plans."""

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import Number, best_move, strategy

from ._plain_play import EVEN_TASTE, plain_worth


class Params:
    spite = Number(1, 0, 5, help="How much the points that it denies a rival count.")
    claim_at = Number(30, 0, 200, help="The points, not so counted, for which it claims a row.")


def _largest_rival_herd(view: cc.View[Params], colour: int) -> int:
    largest = 0
    for seat in range(view.rules.players):
        if seat != view.table.seat and cc.has_meeple(view.table, seat):
            largest = max(largest, view.table.herd[seat, colour])
    return largest


def _worth(view: cc.View[Params], move: int) -> float:
    table, card, row = view.table, cc.card_of(move), cc.row_of(move)
    if table.phase != cc.TURN:
        return plain_worth(view, move, EVEN_TASTE, 0.0)
    colour = cc.colour_of(card) if cc.is_animal(card) else row
    herd = _largest_rival_herd(view, colour)
    at_stake = view.params.spite * cc.herd_points(view.rules, herd + 1) * (herd > 0)
    if cc.is_claim(move):
        denied = at_stake * (table.unclaimed[row].cards[cc.animal(row)] > 0) / view.rules.players
        return denied + plain_worth(view, move, EVEN_TASTE, view.params.claim_at)
    # Off colour, an animal is cashed more often than not; in its own row it feeds a herd.
    feeds = card == cc.animal(row) or card == cc.WILD_ANIMAL
    buries = cc.is_animal(card) and not feeds
    return plain_worth(view, move, EVEN_TASTE, 0.0) + at_stake * (0.5 * buries - 1.0 * feeds)


@strategy("cardcassonne", params=Params, version=2)
def spoiler(view: cc.View[Params]) -> int:
    """Keeps animals from rivals' herds: hides them face down in other rows, or claims them."""
    return best_move(view, _worth)
