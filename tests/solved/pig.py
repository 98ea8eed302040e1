"""Pig, in three turns each: roll for more, or bank. A 1 loses the turn's points."""

import meeplesim as ms


class Pig(ms.Kit):
    die = ms.Die(4)
    pot = ms.Count(0, 15)
    played = ms.Count(0, 6)
    banked = ms.Count(0, 45).per(ms.SEAT)
    total = ms.Points()


def pass_the_die(state: Pig) -> None:
    state.pot = 0
    state.played += 1
    state.over = state.played == 6
    state.end_turn()


@ms.move(when=lambda view: view.pot < 12)
def roll(state: Pig, seat: int) -> None:
    pips = state.die.roll()
    if pips == 1:
        pass_the_die(state)
    else:
        state.pot += pips


@ms.move()
def bank(state: Pig, seat: int) -> None:
    state.banked[seat] += state.pot
    state.total[seat] += state.pot
    pass_the_die(state)


GAME = ms.assemble(Pig, name="pig", players=2, moves=[roll, bank])
