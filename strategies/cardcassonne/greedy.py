"""Cardcassonne's baseline. Its numbers stay the same under every option."""

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import all_below, random_member, strategy, with_most

WORTH_CLAIMING = 30
JOKER_OR_OFF_COLOUR = 10
ANY_OTHER_CARD = 5
ALL_COLOURS = all_below(cc.COLOURS)


def _worth(view: cc.View, row: int) -> int:
    lot = view.table.unclaimed[row]
    special = lot.cards[cc.JOKER] + lot.off_colour_persons + lot.off_colour_others
    extra = (JOKER_OR_OFF_COLOUR - ANY_OTHER_CARD) * special
    return cc.person_points(lot) + ANY_OTHER_CARD * (lot.size - lot.persons) + extra


def _take_turn(view: cc.View) -> int:
    if cc.has_meeple(view.table, view.table.seat):
        _, worth = with_most(view, ALL_COLOURS, _worth)
        if worth >= WORTH_CLAIMING or not view.me.cards:
            # The best rows may always be claimed: they have cards, unless no row has.
            best_rows, _ = with_most(view, ALL_COLOURS, _worth)
            return cc.claim(random_member(view.rng, best_rows))
    return cc.random_play(view)


def _herd_size(view: cc.View, colour: int) -> int:
    return view.table.herd[view.table.seat, colour]


@strategy("cardcassonne")
def greedy(view: cc.View) -> int:
    """Claims the best row once it looks worth 30 points, and lays cards at random until then.

    It cashes every off-colour card and puts wild animals into its largest herd. A baseline: it
    never changes.
    """
    if view.table.phase == cc.TURN:
        return _take_turn(view)
    if view.table.phase == cc.OFF_COLOUR:
        return cc.CASH
    if view.table.phase == cc.HERDING:
        largest, _ = with_most(view, ALL_COLOURS, _herd_size)
        return cc.join_herd(random_member(view.rng, largest))
    return cc.random_play(view)
