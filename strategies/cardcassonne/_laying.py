"""Where `expert` lays a card. That depends on who still has a meeple."""

from collections.abc import Callable

import numpy as np

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.toolkit import lowest, members, only, size_of

from ._prices import View, gain, price_row

_MOVES_IN_A_HALF = 64


def _off_colour_plays(row: int) -> int:
    cards = (card for card in range(cc.CARD_KINDS) if cc.is_off_colour(card, row))
    return sum(only(cc.play(card, row) % _MOVES_IN_A_HALF) for card in cards)


_OFF_COLOUR = np.array([_off_colour_plays(row) for row in range(cc.ROWS)]).reshape(2, 2)


def _is_hidden(view: View) -> bool:
    return cc.plays_face_down(view.table, view.rules, view.table.seat)


def _add_up_hand(view: View) -> None:
    memory = view.memory
    for row in range(cc.ROWS):
        memory.in_hand[row] = 0
    for card in members(view.me.cards):
        row = cc.colour_of(card)
        memory.in_hand[row] += (not cc.is_wild(card)) * gain(view, memory.mine, card, row)


def _appeal_alone(view: View, card: int, row: int) -> float:
    """With the last meeple, it loads one row with all that it can."""
    memory = view.memory
    mine = gain(view, memory.mine, card, row)
    is_counted = (cc.colour_of(card) == row) & (not cc.is_wild(card))
    return memory.mine.row[row] + memory.in_hand[row] + mine * (0.01 if is_counted else 1.0)


def _appeal_contested(view: View, card: int, row: int) -> float:
    """A rival may take the row before this seat moves again."""
    memory, params, rows = view.memory, view.params, view.memory.mine.row
    mine, theirs = gain(view, memory.mine, card, row), gain(view, memory.theirs, card, row)
    seeming = memory.face_down if _is_hidden(view) else theirs
    excess = memory.theirs.row[row] + seeming - params.rivals_claim_at * memory.unit
    risk = min(max(0.5 + excess * (1 / (params.doubt * memory.unit)), 0.0), 1.0)
    best = max(max(rows[0], rows[1]), max(rows[2], rows[3]))
    if_left = params.build * max(rows[row] + mine - best, 0.0) - params.hoard * mine
    if_taken = params.bluff * (seeming - theirs) - params.spoil * theirs
    return (1 - risk) * if_left + risk * if_taken - params.feed * theirs


def _appeal_after_claim(view: View, card: int, row: int) -> float:
    """Whatever it lays now can only help others."""
    memory = view.memory
    theirs = gain(view, memory.theirs, card, row)
    richness = (memory.theirs.row[row] + (memory.face_down if _is_hidden(view) else theirs)) * (
        1 / memory.unit
    )
    return -theirs * (1 + view.params.after_claim * richness * richness)


def _distinct_plays(view: View, half: int) -> int:
    """The legal plays, less all but a row's first off-colour one: those are all worth the same."""
    plays = cc.legal_plays(view, half)
    for off_colour in (_OFF_COLOUR[half, 0], _OFF_COLOUR[half, 1]):
        alike = plays & off_colour
        plays ^= alike & (alike - 1)
    return plays


def _best_play(view: View, appeal: Callable[[View, int, int], float]) -> int:
    best, best_appeal = -1, -np.inf
    for half in range(2):
        for member in members(_distinct_plays(view, half)):
            move = half * _MOVES_IN_A_HALF + member
            found = appeal(view, cc.card_of(move), cc.row_of(move))
            best = move if found > best_appeal else best
            best_appeal = max(found, best_appeal)
    return best


def lay_card(view: View, rivals: int) -> int:
    """While it has its meeple. The rows must have been priced."""
    if rivals:
        return _best_play(view, _appeal_contested)
    _add_up_hand(view)
    return _best_play(view, _appeal_alone)


def lay_after_claim(view: View) -> int:
    first, second = cc.legal_plays(view, 0), cc.legal_plays(view, 1)
    if size_of(first) + size_of(second) == 1:
        return lowest(first) if first else _MOVES_IN_A_HALF + lowest(second)
    for row in range(cc.ROWS):
        view.memory.theirs.row[row] = price_row(view, view.memory.theirs, row)
    return _best_play(view, _appeal_after_claim)
