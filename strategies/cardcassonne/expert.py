"""Cardcassonne's strongest heuristic."""

from sim import cardcassonne as cc
from sim.toolkit import Number, Record, View, is_legal, members, strategy


def _gain(view: View, card: int, lot: Record) -> float:
    table, rules = view.table, view.rules
    if cc.is_person(card):
        return lot.person_values + cc.value_of(card) * (lot.persons + 1)
    if cc.is_animal(card):
        herd = table.herd[table.seat, cc.colour_of(card)]
        return cc.herd_points(rules, herd + 1) + 2
    return rules.joker_points if card == cc.JOKER else rules.building_points[3] / 4


def _worth(view: View, row: int) -> float:
    table, rules, lot = view.table, view.rules, view.table.unclaimed[row]
    animals = lot.cards[cc.animal(row)] + lot.cards[cc.WILD_ANIMAL]
    herd = cc.herd_points(rules, table.herd[table.seat, row] + animals) * (animals > 0)
    buildings = lot.cards[cc.building(row)] + 1.5 * lot.cards[cc.WILD_BUILDING]
    strays = lot.off_colour_persons + lot.off_colour_others + 0.85 * lot.face_down
    return (
        cc.person_points(lot)
        + herd
        + 2 * animals
        + buildings * rules.building_points[3] / 4
        + strays * rules.off_colour_points
        + lot.cards[cc.JOKER] * rules.joker_points
    )


def _take_turn(view: View) -> int:
    table = view.table
    rivals = 0
    for seat in range(view.rules.players):
        rivals += cc.has_meeple(table, seat) & (seat != table.seat)
    waiting = cc.has_meeple(table, table.seat)
    best, best_worth = -1, -1e18
    for row in range(cc.ROWS):
        worth = _worth(view, row)
        if is_legal(view, cc.claim(row)) and worth > best_worth:
            best, best_worth = cc.claim(row), worth
    if not view.me.cards or (rivals and best_worth >= view.params.claim_at):
        return best
    face_down = cc.plays_face_down(table, view.rules, table.seat)
    best_worth = -1e18
    for row in range(cc.ROWS):
        worth = _worth(view, row)
        for card in members(view.me.cards):
            if face_down or not cc.is_off_colour(card, row):
                after = worth + _gain(view, card, table.unclaimed[row])
                appeal = after if waiting and not rivals else -after
                if appeal > best_worth:
                    best, best_worth = cc.play(card, row), appeal
    return best


@strategy(
    "cardcassonne",
    params={"claim_at": Number(34, 0, 100, help="The worth at which it claims a row.")},
)
def expert(view: View) -> int:
    """Prices each row by what it would score, and claims when waiting promises no more."""
    table = view.table
    if table.phase == cc.TURN:
        return _take_turn(view)
    if table.phase == cc.OFF_COLOUR:
        keep = _gain(view, table.pending, table.claim[table.seat])
        return cc.KEEP if keep > view.rules.off_colour_points else cc.CASH
    if table.phase == cc.HERDING:
        largest = 0
        for colour in range(cc.COLOURS):
            if table.herd[table.seat, colour] > table.herd[table.seat, largest]:
                largest = colour
        return cc.join_herd(largest)
    return cc.random_play(view)
