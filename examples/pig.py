"""Pig: roll a die as often as you dare, and hold to bank what you rolled. A 1 loses the turn.

    meeplesim simulate pig --load examples/pig.py -s optimal

`optimal` solves the game by value iteration. Between two of it, the first seat wins 53.06%, as
Neller and Presser found ("Optimal Play of the Dice Game Pig", 2004).
"""

import numpy as np

import meeplesim as ms

GOAL = 100


class Pig(ms.Kit):
    goal = ms.Integer(GOAL, 2, 1000, help="The first to have so many points wins.")
    die = ms.Die(6)
    at_stake = ms.Count(0)
    banked = ms.Points()


@ms.move()
def roll(state: Pig, seat: int) -> None:
    face = state.die.roll()
    if face == 1:
        state.at_stake = 0
        state.end_turn()
    else:
        state.at_stake += face
        if state.banked[seat] + state.at_stake >= state.goal:
            hold(state, seat)


@ms.move(when=lambda view: view.at_stake > 0)
def hold(state: Pig, seat: int) -> None:
    state.banked[seat] += state.at_stake
    state.at_stake = 0
    state.over = state.banked[seat] >= state.goal
    state.end_turn()


GAME = ms.assemble(Pig, name="pig", players=2, moves=[roll, hold])
ROLL, HOLD = GAME.move_number("roll"), GAME.move_number("hold")


def solve(goal: int) -> tuple[np.ndarray, np.ndarray]:
    """The mover's chance of winning and whether to roll, by [at stake, own points, the other's]."""
    chance, rolls = np.ones((goal + 6, goal, goal)), np.ones((goal, goal, goal), bool)
    chance[0], change = 0.5, 1.0
    while change > 1e-9:
        lost = 1 - chance[0].T  # the chance once the other is to move
        for stake in range(goal - 1, -1, -1):
            short = goal - stake  # with more points than these, the mover has won
            rolling = (lost[:short] + chance[stake + 2 : stake + 7, :short].sum(0)) / 6
            holding = lost[stake:] if stake else 0
            rolls[stake, :short] = rolling >= holding
            chance[stake, :short] = np.maximum(rolling, holding)
        change = np.abs(1 - chance[0].T - lost).max()
    return chance, rolls


CHANCE, ROLLS = solve(GOAL)


@ms.strategy(GAME)
def optimal(view: ms.View) -> int:
    """No strategy beats it, for any goal up to 100."""
    table, head_start = view.table, GOAL - view.rules.goal
    if head_start < 0:
        raise ValueError("optimal has solved no goal above 100")
    mine, theirs = table.banked[table.seat], table.banked[1 - table.seat]
    return ROLL if ROLLS[table.at_stake, mine + head_start, theirs + head_start] else HOLD


@ms.strategy(GAME, params={"enough": ms.Integer(20, 1, 100, help="It holds with this at stake.")})
def steady(view: ms.View) -> int:
    """Rolls until enough is at stake, whatever the score."""
    return ROLL if view.table.at_stake < view.params.enough else HOLD
