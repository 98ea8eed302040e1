"""Cardcassonne's strongest heuristic."""

import numpy as np

from sim.games import cardcassonne as cc
from sim.toolkit import Number, View, contains, is_legal, strategy

from ._laying import lay_card
from ._prices import MEMORY, price_cards, price_rows

PARAMS = {
    "claim_at": Number(-0.58, -2, 7, help="The worth, in ordinary cards, that a claim needs."),
    "per_card": Number(0.309, -0.4, 0.8, help="How much more it needs for each card in its hand."),
    "per_share": Number(0.531, -0.3, 0.7, help="And for each turn left in the round, per meeple."),
    "per_rival": Number(0.066, -1.2, 0.6, help="And for each rival meeple that is left."),
    "last_rival": Number(0.82, -2, 3, help="And if only one rival meeple is left."),
    "fallback": Number(0.461, -0.4, 1.2, help="How much a good second row makes it wait."),
    "leavings": Number(0.178, -0.3, 0.5, help="How much the two poorest rows make it wait."),
    "threat": Number(0.627, 0, 1.2, help="How far it times its claim by a row's worth to rivals."),
    "denial": Number(0.85, 0, 2, help="How much it prefers the row that its rivals want."),
    "rivals_claim_at": Number(5.23, 0, 10, help="The worth at which it expects rivals to claim."),
    "doubt": Number(1.21, 0.2, 10, help="How vague that expectation is, in ordinary cards."),
    "build": Number(1.98, 0, 5, help="How much it likes to raise the row that it hopes to take."),
    "spoil": Number(2.81, 0, 6, help="How much it avoids adding to a row that a rival may take."),
    "feed": Number(0.17, -1, 2, help="How much it avoids adding to any row while rivals wait."),
    "hoard": Number(-1.42, -3, 2, help="How much it keeps cards back for its own claim."),
    "bluff": Number(1.25, -1, 3, help="How much it likes a hidden card to flatter its row."),
    "after_claim": Number(1.38, 0, 6, help="After its claim: how much it shuns the richer rows."),
    "face_down": Number(0.695, 0, 1.5, help="A hidden card's worth, in off-colour cards."),
    "herd_future": Number(0.48, 0, 3, help="How much an animal is worth to later rounds."),
    "wild_animal": Number(1.07, 0, 2, help="A wild animal's worth, against the best animal's."),
    "set_future": Number(0.81, 0, 3, help="A building's worth to sets that are yet to be made."),
    "set_doubt": Number(1.21, 0, 2, help="How little a building's present worth counts early on."),
    "rival_building": Number(0.76, 0, 2, help="A building's worth to rivals; 1 is a full set's."),
    "wild_building": Number(1.2, 0, 3, help="A wild building's worth, against the best one's."),
}


def _best_claim(view: View) -> tuple[int, float]:
    """The row to claim, or -1 if none may be claimed, and the worth of the next best."""
    memory, denial = view.memory, view.params.denial / (view.rules.players - 1)
    best, best_worth, most, second = -1, -np.inf, 0.0, 0.0
    for row in range(cc.ROWS):
        worth = memory.mine.row[row] + denial * memory.theirs.row[row]
        worth = worth if is_legal(view, cc.claim(row)) else -np.inf
        most, second = max(most, memory.mine.row[row]), max(second, min(most, memory.mine.row[row]))
        best = row if worth > best_worth else best
        best_worth = max(worth, best_worth)
    return best, second


def _should_claim(view: View, row: int, second: float, rivals: int) -> bool:
    table, memory, params = view.table, view.memory, view.params
    needed = (
        params.claim_at
        + params.per_card * cc.cards_in_hand(table, view.rules, table.seat)
        + params.per_share * table.turns_left / (rivals + 1)
        + params.per_rival * rivals
        + params.last_rival * (rivals == 1)
    )
    rows = memory.mine.row
    leavings = rows[0] + rows[1] + rows[2] + rows[3] - rows[row] - second
    worth = rows[row] + params.threat * (memory.theirs.row[row] - rows[row])
    return worth > needed * memory.unit + params.fallback * second + params.leavings * leavings


def _take_turn(view: View) -> int:
    table, rivals = view.table, 0
    price_rows(view)
    for seat in range(view.rules.players):
        rivals += cc.has_meeple(table, seat)
    if not cc.has_meeple(table, table.seat):
        return lay_card(view, rivals, False)
    rivals -= 1
    row, second = _best_claim(view)
    if not view.me.cards or (rivals and row >= 0 and _should_claim(view, row, second, rivals)):
        return cc.claim(row)
    return lay_card(view, rivals, True)


def _keep_or_cash(view: View) -> int:
    table, prices = view.table, view.memory.mine
    card, colour = table.pending, cc.colour_of(table.pending)
    is_alone = table.claim[table.seat].cards[card] == 1
    as_animal = prices.first_animal[colour] if is_alone else prices.further_animal[colour]
    worth = as_animal if cc.is_animal(card) else prices.card[card]
    return cc.KEEP if worth > view.rules.off_colour_points else cc.CASH


def _choose_herd(view: View) -> int:
    table, rules = view.table, view.rules
    best, best_gain = -1, -np.inf
    for colour in range(cc.COLOURS):
        size = table.herd[table.seat, colour]
        scores_anyway = cc.herd_points(rules, size) * contains(table.herds_grown, colour)
        worth = cc.herd_points(rules, size + 1) - scores_anyway
        worth += view.memory.mine.further_animal[colour]
        if size and worth > best_gain:
            best, best_gain = colour, worth
    return cc.join_herd(best)


@strategy("cardcassonne", params=PARAMS, memory=MEMORY)
def expert(view: View) -> int:
    """Prices each row for itself and for its rivals, and claims when waiting promises no more.

    It counts the animals still to come, builds up the row that it hopes for, and lays its other
    cards where they help rivals least.
    """
    phase = view.table.phase
    if phase == cc.OPENING:
        return cc.random_play(view)
    price_cards(view)
    if phase == cc.TURN:
        return _take_turn(view)
    return _keep_or_cash(view) if phase == cc.OFF_COLOUR else _choose_herd(view)
