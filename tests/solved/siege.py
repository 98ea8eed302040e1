"""Siege: seat 1 attacks one of three gates while seat 2 guards one, both in secret."""

import meeplesim as ms

GATE = ms.Axis("gate", ["north", "east", "west"])
OPEN, GUARDED = (10, 8, 7), (1, 2, 3)  # the attack's chance, in tenths


class Siege(ms.Kit):
    die = ms.Die(10)
    chosen = ms.Count(0, 2).per(ms.SEAT)
    victory = ms.Points()


@ms.move(gate=GATE, together=True)
def go(state: Siege, seat: int, gate: int) -> None:
    state.chosen[seat] = gate


def fight(state: Siege) -> None:
    gate = state.chosen[0]
    need = GUARDED[gate] if gate == state.chosen[1] else OPEN[gate]
    state.victory[0 if state.die.roll() <= need else 1] += 1
    state.over = True


GAME = ms.assemble(Siege, name="siege", players=2, moves=[go], after_reveal=fight)
