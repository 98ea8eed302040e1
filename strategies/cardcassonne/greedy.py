"""Cardcassonne's baseline. Its numbers stay the same under every option."""

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import (
    all_below,
    is_legal,
    only_if,
    random_member,
    strategy,
    with_most,
)

WORTH_CLAIMING = 30
JOKER_OR_OFF_COLOUR = 10
ANY_OTHER_CARD = 5
ALL_COLOURS = all_below(cc.COLOURS)


def _worth(view: cc.View, row: int) -> int:
    lot = view.table.unclaimed[row]
    special = lot.cards[cc.JOKER] + lot.off_colour_persons + lot.off_colour_others
    extra = (JOKER_OR_OFF_COLOUR - ANY_OTHER_CARD) * special
    return cc.person_points(lot) + ANY_OTHER_CARD * (lot.size - lot.persons) + extra


def _claimable_rows(view: cc.View) -> int:
    rows = 0
    for row in range(cc.ROWS):
        rows |= only_if(row, is_legal(view, cc.claim(row)))
    return rows


def _is_time_to_claim(view: cc.View) -> bool:
    """It looks at all the rows, which is quicker than finding those that it may claim."""
    _, worth = with_most(view, ALL_COLOURS, _worth)
    return worth >= WORTH_CLAIMING or not cc.may_lay(view)


def _take_turn(view: cc.View) -> int:
    if cc.has_meeple(view.table, view.table.seat) and _is_time_to_claim(view):
        best_rows, worth = with_most(view, _claimable_rows(view), _worth)
        if worth >= WORTH_CLAIMING or not cc.may_lay(view):
            return cc.claim(random_member(view.rng, best_rows))
    return cc.random_play(view)


def _joinable_herds(view: cc.View) -> int:
    colours = 0
    for colour in range(cc.COLOURS):
        colours |= only_if(colour, is_legal(view, cc.join_herd(colour)))
    return colours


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
        largest, _ = with_most(view, _joinable_herds(view), _herd_size)
        return cc.join_herd(random_member(view.rng, largest))
    return cc.random_play(view)
