"""`search` plays to win."""

import pytest

import meeplesim as ms

SAFE, GAMBLES = 0, 9


def start(state, rules):
    pass


def legal_moves(table, me, rules, legal):
    for move in range(1 + GAMBLES):
        ms.allow(legal, move)


def apply(state, rules, move):
    """The safe move wins by one point. A gamble wins by far more, or loses by one."""
    is_lucky = ms.derive(state.key, move) % 100 < (rules.safe if move == SAFE else rules.gamble)
    state.table.score[0] = (11 if move == SAFE else 400) if is_lucky else 9
    state.table.score[1], state.table.over = 10, True


def standing(state, rules, seat):
    return state.table.score[seat]


GAME = ms.Game(
    name="gamble",
    title="One decision",
    players=[2],
    moves=1 + GAMBLES,
    options={name: ms.Integer(50, 0, 100, help="Percent won.") for name in ("safe", "gamble")},
    table=ms.record(score=(int, 2)),
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    standing=standing,
)


@pytest.mark.parametrize(("safe", "gamble", "least"), [(100, 50, 1), (100, 90, 1), (80, 40, 0.7)])
def test_it_takes_the_likelier_win_over_the_better_average(safe, gamble, least):
    odds = {"safe": safe, "gamble": gamble}
    result = ms.simulate(GAME, strategies="search", set=odds, games=200, seed=1)
    assert result.seats["win_rate"][0] >= least
