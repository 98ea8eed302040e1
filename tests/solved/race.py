"""Race, for three: the first to reach 6 wins, or else the furthest after four turns each.

Walking goes 1. A dash goes 3 on half the rolls, and otherwise nowhere. Resting never helps.
"""

import meeplesim as ms


class Race(ms.Kit):
    die = ms.Die(2)
    place = ms.Count(0, 8).per(ms.SEAT)
    played = ms.Count(0, 12)
    distance = ms.Points()


def advance(state: Race, seat: int, steps: int) -> None:
    state.place[seat] += steps
    state.distance[seat] += steps
    state.played += 1
    state.over = state.place[seat] >= 6 or state.played == 12
    state.end_turn()


@ms.move()
def walk(state: Race, seat: int) -> None:
    advance(state, seat, 1)


@ms.move()
def dash(state: Race, seat: int) -> None:
    advance(state, seat, 3 if state.die.roll() == 2 else 0)


@ms.move()
def rest(state: Race, seat: int) -> None:
    advance(state, seat, 0)


GAME = ms.assemble(Race, name="race", players=3, moves=[walk, dash, rest])
