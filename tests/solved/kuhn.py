"""Kuhn poker as a win or a loss: a pot of 2 chips wins, and a pot of 1 wins on 1 to 3 of a d4."""

import meeplesim as ms


class Kuhn(ms.Kit):
    cards = ms.Cards({"Jack": 1, "Queen": 1, "King": 1})
    deck = ms.Pile(cards, seen_by="nobody")
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    die = ms.Die(4)
    facing = ms.YesNo()
    checked = ms.YesNo()
    victory = ms.Points()


def deal(state: Kuhn) -> None:
    for seat in range(2):
        state.deck.draw(to=state.hand[seat])


def higher(state: Kuhn) -> int:
    first, second = 0, 0
    for card in state.hand[0]:
        first = card
    for card in state.hand[1]:
        second = card
    return 0 if first > second else 1


def settle(state: Kuhn, winner: int, chips: int) -> None:
    state.victory[winner if state.die.roll() <= 2 + chips else 1 - winner] += 1
    state.over = True


@ms.move(when=lambda view: not view.facing)
def check(state: Kuhn, seat: int) -> None:
    if state.checked:
        settle(state, higher(state), 1)
    else:
        state.checked = True
        state.end_turn()


@ms.move(when=lambda view: not view.facing)
def bet(state: Kuhn, seat: int) -> None:
    state.facing = True
    state.end_turn()


@ms.move(when=lambda view: view.facing)
def call(state: Kuhn, seat: int) -> None:
    settle(state, higher(state), 2)


@ms.move(when=lambda view: view.facing)
def fold(state: Kuhn, seat: int) -> None:
    settle(state, 1 - seat, 1)


GAME = ms.assemble(Kuhn, name="kuhn", players=2, start=deal, moves=[check, bet, call, fold])
