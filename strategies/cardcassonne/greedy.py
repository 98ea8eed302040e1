"""Cardcassonne's baseline. Its numbers stay the same under every option."""

from sim.games import cardcassonne as cc
from sim.toolkit import Record, View, only, random_member, strategy

WORTH_CLAIMING = 30
JOKER_OR_OFF_COLOUR = 10
ANY_OTHER_CARD = 5


def _worth(lot: Record) -> int:
    tens = lot.cards[cc.JOKER] + lot.off_colour_persons + lot.off_colour_others
    extra = (JOKER_OR_OFF_COLOUR - ANY_OTHER_CARD) * tens
    return cc.person_points(lot) + ANY_OTHER_CARD * (lot.size - lot.persons) + extra


def _take_turn(view: View) -> int:
    table = view.table
    if not cc.has_meeple(table, table.seat):
        return cc.random_play(view)
    best_worth = 0
    for row in range(cc.ROWS):
        best_worth = max(best_worth, _worth(table.unclaimed[row]))
    if best_worth < WORTH_CLAIMING and view.me.cards:
        return cc.random_play(view)
    # The best rows may always be claimed: they have cards, unless no row has.
    best_rows = 0
    for row in range(cc.ROWS):
        best_rows |= only(row) * (_worth(table.unclaimed[row]) == best_worth)
    return cc.claim(random_member(view.rng, best_rows))


def _largest_herd(view: View) -> int:
    largest, colours = 0, 0
    for colour in range(cc.COLOURS):
        size = view.table.herd[view.table.seat, colour]
        colours = colours * (size <= largest) | only(colour) * (size >= largest)
        largest = max(largest, size)
    return random_member(view.rng, colours)


@strategy("cardcassonne")
def greedy(view: View) -> int:
    """Claims the best row once it looks worth 30 points, and lays cards at random until then.

    It cashes every off-colour card and puts wild animals into its largest herd. A baseline: it
    never changes.
    """
    if view.table.phase == cc.TURN:
        return _take_turn(view)
    if view.table.phase == cc.OFF_COLOUR:
        return cc.CASH
    if view.table.phase == cc.HERDING:
        return cc.join_herd(_largest_herd(view))
    return cc.random_play(view)
