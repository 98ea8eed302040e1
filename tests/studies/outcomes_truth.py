"""One small game under each kind of outcome, with figures that can be worked out on paper.

In each lap, each seat tosses coins for points, and gets its seat's bonus and its role's. Then it
calls a number. Calling the one on the table gains a point; a seat that calls 0 also gains `greed`
points, and loses the game for its side wherever the game says who won.
"""

import dataclasses

import numpy as np

import meeplesim as ms

CALLS, ROLES = 4, ["Knight", "Witch", "=Rogue", "Monk"]
OPTIONS = {
    "laps": ms.Integer(1, 1, 500, help="Turns for each seat."),
    "coins": ms.Integer(4, 0, 20, help="Tossed in each turn."),
    "bonus": ms.IntegerList([0], 0, 50, longest=4, help="Points for each seat, in each turn."),
    "might": ms.IntegerList([0], 0, 50, longest=4, help="Points for each role, in each turn."),
    "goal": ms.Integer(4, 0, 99, help="The points for each seat that a win takes."),
    "greed": ms.Integer(0, 0, 9, help="Points for calling 0."),
    "salt": ms.Integer(0, 0, 99, help="Only reshuffles."),
}


def _show_a_number(state, rules):
    key = ms.derive(ms.derive(state.key, rules.salt), state.table.turns)
    state.table.shown = 1 + key % (CALLS - 1)
    return key


def start(state, rules):
    _show_a_number(state, rules)


def legal_moves(table, me, rules, legal):
    ms.allow_each(legal, 0, ms.all_below(CALLS))


def apply(state, rules, move):
    table, seat = state.table, state.table.seat
    gain = (move == table.shown) + (move == 0) * rules.greed + rules.bonus[seat]
    table.spoiled |= move == 0 and rules.greed > 0
    table.turns += 1
    heads = ms.size_of(ms.derive(_show_a_number(state, rules), 0) & ms.all_below(rules.coins))
    table.score[seat] += gain + heads
    table.seat = (seat + 1) % rules.players
    table.over = table.turns == rules.laps * rules.players


def apply_with_roles(state, rules, move):
    seat = state.table.seat
    state.table.score[seat] += rules.might[state.table.role[seat]]
    apply(state, rules, move)


def standing(state, rules, seat):
    return state.table.score[seat]


def reached_together(state, rules, seat):
    return state.table.score.sum() >= rules.goal * rules.players and not state.table.spoiled


def reached_alone(state, rules, seat):
    return state.table.score[seat] >= rules.goal


def partners(rules):
    return {4: ["Us", "Them"] * 2, 3: ["Fox", "Geese", "Geese"]}.get(rules.players)


RACE = ms.Game(
    name="race",
    title="Race",
    players=range(1, 5),
    moves=CALLS,
    options=OPTIONS,
    table=ms.record(score=(np.int32, 4), shown=np.int8, spoiled=bool),
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    standing=standing,
    default_strategy="caller",
    ladder=["random", "caller"],
)


def _race(name, **changes):
    return dataclasses.replace(RACE, name=name, title=name.capitalize(), **changes)


RESCUE = _race("rescue", cooperative=True, won=reached_together)
SUMMIT = _race("summit", players=range(2, 5), won=reached_alone)
PARTNERS = _race("partners", players=range(2, 5), teams=partners)
FACTIONS = _race("factions", players=range(2, 5), roles=ROLES, apply=apply_with_roles)


@ms.strategy(params={"care": ms.Integer(4, 0, 4, help="In 4, how often it calls right.")})
def caller(view):
    """Calls the number on the table, or else the next one."""
    is_careful = ms.random_below(view.rng, 4) < view.params.care
    return view.table.shown if is_careful else 1 + view.table.shown % (CALLS - 1)
