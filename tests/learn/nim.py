"""A game with a known best play, written the way of the first release: bare records, no kinds.

Two players take 1 to `most` matches in turn, and whoever takes the last wins. So the best move
leaves a multiple of `most + 1`. A coin is tossed and hidden; with `guessing`, the game is only to
name it.
"""

import meeplesim as ms

OPTIONS = {
    "most": ms.Integer(3, 2, 4, help="The most matches in a move."),
    "passing": ms.Flag(False, help="A player may take none."),
    "guessing": ms.Flag(False, help="The first move names the coin, and ends the game."),
    "trap": ms.Integer(-1, -1, 30, help="With so many matches left, the rules fail."),
}


def start(state, rules):
    state.table.matches = 9 + ms.derive(state.key, 0) % 12
    state.hidden.coin = ms.derive(state.key, 1) % 2


def legal_moves(table, me, rules, legal):
    for taken in range(1 - rules.passing, min(rules.most, table.matches) + 1):
        ms.allow(legal, taken)


def apply(state, rules, move):
    table = state.table
    table.matches -= move
    if table.matches == rules.trap:
        state.points[table.seat + 7].last = 1
    table.over = table.matches == 0 or rules.guessing
    is_wrong = rules.guessing and move % 2 != state.hidden.coin
    state.points[(table.seat + is_wrong) % 2].last = table.over
    table.seat = (table.seat + 1) % rules.players


def standing(state, rules, seat):
    return state.points[seat].last


GAME = ms.Game(
    name="nim",
    title="Nim",
    players=[2, 3],
    moves=5,
    options=OPTIONS,
    table=ms.record(matches=int),
    hidden=ms.record(coin=int),
    sources=["last"],
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    standing=standing,
)


@ms.strategy(GAME, params={"takes": ms.NumberArray([1], help="By the matches left; repeats.")})
def tabled(view):
    """Takes what its table says, as far as the rules allow."""
    takes = ms.array_in(view.params.takes)
    return min(int(takes[view.table.matches % len(takes)]), view.table.matches)
