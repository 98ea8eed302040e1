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


def _would_rather_lay(view: cc.View, worth: int) -> bool:
    return worth < WORTH_CLAIMING and cc.may_lay(view)


def _highest_worth(view: cc.View) -> int:
    highest = 0
    for row in range(cc.ROWS):
        highest = max(highest, _worth(view, row))
    return highest


def _rows_to_claim(view: cc.View) -> int:
    """The best of the rows that it may claim, or none if it would rather lay a card."""
    # Looking at all the rows is quicker than picking some, and nearly always settles it.
    if _would_rather_lay(view, _highest_worth(view)):
        return 0
    best_rows, worth = with_most(view, ALL_COLOURS, _worth)
    claimable = _claimable_rows(view)
    if best_rows & claimable:
        return best_rows & claimable
    best_rows, worth = with_most(view, claimable, _worth)
    return 0 if _would_rather_lay(view, worth) else best_rows


def _take_turn(view: cc.View) -> int:
    if cc.has_meeple(view.table, view.table.seat):
        rows = _rows_to_claim(view)
        if rows:
            return cc.claim(random_member(view.rng, rows))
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
