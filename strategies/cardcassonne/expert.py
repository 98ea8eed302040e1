"""Cardcassonne's strongest heuristic."""

import numpy as np

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import contains, is_legal, strategy

from ._laying import lay_after_claim, lay_card
from ._params import Params
from ._prices import Memory, View, price_cards, price_rows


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
    if not cc.has_meeple(table, table.seat):
        return lay_after_claim(view)
    price_rows(view)
    for seat in range(view.rules.players):
        rivals += cc.has_meeple(table, seat)
    rivals -= 1
    row, second = _best_claim(view)
    if not cc.may_lay(view) or (rivals and row >= 0 and _should_claim(view, row, second, rivals)):
        return cc.claim(row)
    return lay_card(view, rivals)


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
        now = cc.herd_points(rules, size + 1) - scores_anyway
        worth = now + view.memory.mine.further_animal[colour]
        if is_legal(view, cc.join_herd(colour)) and worth > best_gain:
            best, best_gain = colour, worth
    return cc.join_herd(best)


@strategy("cardcassonne", params=Params, memory=Memory)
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
