"""A sound little game, and copies of it with one ordinary mistake each.

Each of two players turns up cards worth 0 to 4 until they stop. A 0 loses their points.
"""

import numpy as np

import meeplesim as ms

TURN_UP, STOP, VALUES, COPIES = 0, 1, 5, 2


def shuffle_unseen(state, rules, seat):
    for value in range(VALUES):
        state.hidden.copies[value] = COPIES - state.table.seen[value]
    state.hidden.left = ms.shuffle_deck(state.hidden.deck, state.hidden.copies, state.key)


def start(state, rules):
    shuffle_unseen(state, rules, 0)


def legal_moves(table, me, rules, legal):
    ms.allow(legal, TURN_UP)
    ms.allow(legal, STOP)


def settle(state, move, card, worth):
    table = state.table
    if move == TURN_UP:
        state.hidden.left -= 1
        table.seen[card] += 1
        table.score[table.seat] = table.score[table.seat] + card * worth if card else 0
        state.points[table.seat].cards = table.score[table.seat]
    if move == STOP or card == 0:
        table.over, table.seat = table.seat == 1, 1


def apply(state, rules, move):
    settle(state, move, state.hidden.deck[state.hidden.left - 1], 1)


def standing(state, rules, seat):
    return state.table.score[seat]


def game(name, **mistakes):
    parts = {
        "table": ms.record(score=(np.int32, 2), seen=(int, VALUES), seed=int),
        "hidden": ms.record(deck=(int, VALUES * COPIES), copies=(int, VALUES), left=int),
        "start": start,
        "legal_moves": legal_moves,
        "apply": apply,
        "standing": standing,
        "sample": shuffle_unseen,
    }
    given = {part: value for part, value in (parts | mistakes).items() if value is not None}
    return ms.Game(name=name, title=name, players=[2], moves=2, sources=["cards"], **given)


def shuffle_all(state, rules, seat):
    state.hidden.copies[:] = COPIES
    state.hidden.left = ms.shuffle_deck(state.hidden.deck, state.hidden.copies, state.key)


def lay_out_unshuffled(state, rules, seat):
    shuffle_unseen(state, rules, seat)
    state.hidden.deck[: state.hidden.left].sort()


def standing_from_points(state, rules, seat):
    return state.points[seat].cards


def start_with_seed(state, rules):
    state.table.seed = state.key


def roll_from_seed(state, rules, move):
    state.table.seed = ms.derive(state.table.seed, 1)
    settle(state, move, state.table.seed % VALUES, 1)


def invent_nothing(state, rules, seat):
    pass


def start_alike(state, rules):
    state.hidden.copies[:] = COPIES
    state.hidden.left = ms.shuffle_deck(state.hidden.deck, state.hidden.copies, 7)


def apply_huge(state, rules, move):
    settle(state, move, state.hidden.deck[state.hidden.left - 1], 700_000_000)


def burn_four(state, rules, move):
    apply(state, rules, move)
    state.hidden.left = max(state.hidden.left - 4, -3)


SOUND = game("sound")
NO_SAMPLE = game("no-sample", sample=None)
FORGETFUL = game("forgetful", sample=shuffle_all)
UNSHUFFLED = game("unshuffled", sample=lay_out_unshuffled)
LEDGER = game("ledger", standing=standing_from_points)
FORESEEN = game("foreseen", start=start_with_seed, apply=roll_from_seed, sample=invent_nothing)
ONE_DEAL = game("one-deal", start=start_alike)
OVERFLOW = game("overflow", apply=apply_huge)
OVERDRAWN = game("overdrawn", apply=burn_four)
