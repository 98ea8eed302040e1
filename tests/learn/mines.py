"""Mines: each player builds four mines on a map of 61 hexes, over which gold is scattered.

A mine scores the gold on the hexes next to it, so a good move depends on a hex's neighbours.
"""

import meeplesim as ms
from meeplesim._src.sim.define.maps import hexes

MAP = hexes(5)


class Mines(ms.Kit):
    vein = ms.Die([0, 0, 0, 1, 3])
    gold = ms.Count(0, 3).per(MAP)
    has_mine = ms.YesNo().per(MAP)
    mines_built = ms.Count(0, 8)

    income = ms.Points()


def scatter_gold(state):
    for place in range(61):
        state.gold[place] = state.vein.roll()


@ms.move(place=MAP, when=lambda view, place: not view.has_mine[place])
def build(state, seat, place):
    state.has_mine[place] = True
    for neighbour in MAP.neighbours(place):
        state.income[seat] += state.gold[neighbour]
    state.mines_built += 1
    state.over = state.mines_built == 8
    state.end_turn()


GAME = ms.assemble(Mines, name="mines", players=[2], start=scatter_gold, moves=[build])


@ms.strategy(GAME)
def richest(view):
    """Builds next to the most gold. No move changes another's worth, so that is the best play."""
    best = -1
    most = -1
    for place in ms.legal_moves(view):
        gold = 0
        for neighbour in MAP.neighbours(place):
            gold += view.table.gold[neighbour]
        if gold > most:
            best = place
            most = gold
    return best
