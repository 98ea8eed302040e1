"""Temple: ten turns each. Three jobs pay at once. Building pays only at the last stage, but 60."""

import meeplesim as ms


class Temple(ms.Kit):
    stages = ms.Integer(6, 1, 9, help="Stages in a temple.")
    die = ms.Die(6)
    built = ms.Count(0, 9).per(ms.SEAT)
    played = ms.Count(0, 20)
    work = ms.Points()
    temple = ms.Points()


def done(state: Temple) -> None:
    state.played += 1
    state.over = state.played == 20
    state.end_turn()


@ms.move()
def farm(state: Temple, seat: int) -> None:
    state.work[seat] += 3 if state.die.roll() <= 3 else 4
    done(state)


@ms.move()
def fish(state: Temple, seat: int) -> None:
    state.work[seat] += state.die.roll()
    done(state)


@ms.move()
def hunt(state: Temple, seat: int) -> None:
    state.work[seat] += 1 if state.die.roll() <= 3 else 6
    done(state)


@ms.move(when=lambda view: view.built[view.seat] < view.stages)
def build(state: Temple, seat: int) -> None:
    state.built[seat] += 1
    if state.built[seat] == state.stages:
        state.temple[seat] += 60
    done(state)


GAME = ms.assemble(Temple, name="temple", players=2, moves=[farm, fish, hunt, build])
