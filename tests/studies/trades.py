"""A game whose routes are known on paper, with faults planted for `review` to find.

In each round a seat farms, mines or begs, and is paid a die plus the trade's wage. Mining pays
almost as well as farming with two players, and far worse with three. Inheriting is no choice.
"""

import meeplesim as ms

TRADES = FARM, MINE, BEG = range(3)
OPTIONS = {
    "rounds": ms.Integer(4, 2, 8, help="Rounds."),
    "farm_wage": ms.Integer(10, 0, 50, help="What farming pays."),
    "mine_wage": ms.Integer(9, 0, 50, help="What mining pays with two players."),
    "head_start": ms.Integer(
        0, 0, 50, help="Points for seat 1.", assumed="No source says.", plausible=(0, 30)
    ),
    "paint": ms.Flag(False, help="Changes nothing."),
}


def start(state, rules):
    for seat in range(rules.players):
        luck = ms.derive(state.key, 99 + seat) % 90
        state.points[seat].inheritance = luck + rules.head_start * (seat == 0)


def legal_moves(table, me, rules, legal):
    ms.allow_each(legal, 0, 7)


def apply(state, rules, move):
    table, points = state.table, state.points[state.table.seat]
    die = ms.derive(state.key, 3 * table.round + table.seat) % 6
    if move == FARM:
        points.farming += rules.farm_wage + die
    elif move == MINE:
        points.mining += rules.mine_wage - 4 * (rules.players - 2) + die
    table.seat = (table.seat + 1) % rules.players
    table.round += table.seat == 0
    table.over = table.round == rules.rounds


def standing(state, rules, seat):
    points = state.points[seat]
    return points.farming + points.mining + points.inheritance


GAME = ms.Game(
    name="trades",
    title="Trades",
    players=(2, 3),
    kinds=[ms.MoveKind(name, move) for move, name in enumerate(("farm", "mine", "beg"))],
    splits=["farm"],
    options=OPTIONS,
    table=ms.record(),
    sources=["farming", "mining", "inheritance"],
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    standing=standing,
)
