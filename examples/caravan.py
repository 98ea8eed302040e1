"""Caravan: a dice game with four factions, for 2 to 4 players.

On your turn, roll three dice. Up to twice, you may pay to roll one of them again. Then sell: each
pip is worth 10 coins, and your faction adds its bonus. The richest after six rounds wins.

The Smiths are too strong on purpose:

    meeplesim train caravan --load examples/caravan.py --players 4 --budget 60k --save caravan.npz
    meeplesim simulate caravan --load examples/caravan.py -s learned:file=caravan.npz
    meeplesim balance caravan --load examples/caravan.py -s learned:file=caravan.npz \\
        --target roles --vary pair_bonus=0..60 --tolerance 3%
"""

import meeplesim as ms

FACTIONS = ["Merchants", "Nomads", "Pilgrims", "Smiths"]
MERCHANTS, NOMADS, PILGRIMS, SMITHS = range(4)
COINS_PER_PIP, REROLLS = 10, 2


class Caravan(ms.Kit):
    rounds = ms.Integer(6, 1, 20, help="Turns for each player.")
    reroll_cost = ms.Integer(8, 0, 50, help="Coins to roll a die again. Nomads pay nothing.")
    rich_bonus = ms.Integer(15, 0, 200, help="Merchants: coins for 13 pips or more.")
    one_bonus = ms.Integer(35, 0, 200, help="Pilgrims: coins for each 1.")
    pair_bonus = ms.Integer(50, 0, 200, help="Smiths: coins for two or three equal dice.")

    die = ms.Die(6)
    dice = ms.Count(1, 6).per(ms.Axis("die", ["low", "middle", "high"]))
    rerolls = ms.Count(0, REROLLS)

    goods = ms.Points()
    bonuses = ms.Points()
    fees = ms.Points()


def sort_dice(state: Caravan) -> None:
    low, high, pips = state.dice.min(), state.dice.max(), state.dice.sum()
    state.dice[0], state.dice[1], state.dice[2] = low, pips - low - high, high


def roll_all(state: Caravan) -> None:
    for place in range(len(state.dice)):
        state.dice[place] = state.die.roll()
    sort_dice(state)
    state.rerolls = REROLLS


@ms.move(face=range(1, 7), when=lambda view, face: view.rerolls > 0 and face in view.dice)
def reroll(state: Caravan, seat: int, face: int) -> None:
    place = 0
    while state.dice[place] != face:
        place += 1
    state.dice[place] = state.die.roll()
    sort_dice(state)
    state.rerolls -= 1
    if state.role[seat] != NOMADS:
        state.fees[seat] -= state.reroll_cost


def bonus(state: Caravan, faction: int) -> int:
    dice = state.dice
    if faction == MERCHANTS and dice.sum() >= 13:
        return state.rich_bonus
    if faction == PILGRIMS:
        return state.one_bonus * sum(face == 1 for face in dice)
    if faction == SMITHS and dice[1] in (dice[0], dice[2]):
        return state.pair_bonus
    return 0


@ms.move()
def sell(state: Caravan, seat: int) -> None:
    state.goods[seat] += COINS_PER_PIP * state.dice.sum()
    state.bonuses[seat] += bonus(state, state.role[seat])
    state.end_turn()
    if state.seat == 0:
        state.round += 1
        state.over = state.round == state.rounds
    if not state.over:
        roll_all(state)


GAME = ms.assemble(
    Caravan, name="caravan", players=[2, 3, 4], roles=FACTIONS, start=roll_all, moves=[reroll, sell]
)
