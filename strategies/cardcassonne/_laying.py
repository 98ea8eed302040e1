"""Where `expert` lays a card. That depends on who still has a meeple."""

import numpy as np

from sim.games import cardcassonne as cc
from sim.toolkit import members

from ._prices import View, gain

_MOVES_IN_A_HALF = 64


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


def _appeal_contested(view: View, card: int, row: int, face_down: bool) -> float:
    """A rival may take the row before this seat moves again."""
    memory, params, rows = view.memory, view.params, view.memory.mine.row
    mine, theirs = gain(view, memory.mine, card, row), gain(view, memory.theirs, card, row)
    seeming = memory.face_down if face_down else theirs
    excess = memory.theirs.row[row] + seeming - params.rivals_claim_at * memory.unit
    risk = min(max(0.5 + excess * (1 / (params.doubt * memory.unit)), 0.0), 1.0)
    best = max(max(rows[0], rows[1]), max(rows[2], rows[3]))
    if_left = params.build * max(rows[row] + mine - best, 0.0) - params.hoard * mine
    if_taken = params.bluff * (seeming - theirs) - params.spoil * theirs
    return (1 - risk) * if_left + risk * if_taken - params.feed * theirs


def _appeal_after_claim(view: View, card: int, row: int, face_down: bool) -> float:
    """Whatever it lays now can only help others."""
    memory = view.memory
    theirs = gain(view, memory.theirs, card, row)
    richness = (memory.theirs.row[row] + (memory.face_down if face_down else theirs)) * (
        1 / memory.unit
    )
    return -theirs * (1 + view.params.after_claim * richness * richness)


def lay_card(view: View, rivals: int, has_meeple: bool) -> int:
    face_down = cc.plays_face_down(view.table, view.rules, view.table.seat)
    if has_meeple and not rivals:
        _add_up_hand(view)
    best, best_appeal = -1, -np.inf
    for half in range(2):
        for member in members(cc.legal_plays(view, half)):
            move = half * _MOVES_IN_A_HALF + member
            card, row = cc.card_of(move), cc.row_of(move)
            if not has_meeple:
                appeal = _appeal_after_claim(view, card, row, face_down)
            elif rivals:
                appeal = _appeal_contested(view, card, row, face_down)
            else:
                appeal = _appeal_alone(view, card, row)
            best = move if appeal > best_appeal else best
            best_appeal = max(appeal, best_appeal)
    return best
