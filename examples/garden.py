"""Garden: a drafting game for 2 to 5 players, with its cards in garden.csv.

Everyone plants one card of their hand at the same time, and passes the rest on. When the hands are
empty, each card scores its points, and its bonus for each other card in the bed of a kind it likes.

The Orchid is too strong on purpose. docs/write-a-game.md finds that, and mends it.
"""

import pandas as pd

import meeplesim as ms


class Garden(ms.Kit):
    hand_size = ms.Integer(7, 1, 10, help="Cards dealt to each player.")

    cards = ms.Cards("garden.csv")
    deck = ms.Pile(cards, seen_by="nobody")
    hand = ms.Pile(cards, seen_by="owner").per(ms.SEAT)
    bed = ms.Pile(cards).per(ms.SEAT)

    harvest = ms.Points(cards)


def deal(state: Garden) -> None:
    for seat in range(state.players):
        state.deck.draw(to=state.hand[seat], count=state.hand_size)


@ms.move(card=Garden.hand, together=True)
def plant(state: Garden, seat: int, card: int) -> None:
    cards = state.cards
    state.harvest[seat, card] += cards.points[card]
    for other in state.bed[seat]:
        if cards.likes[card] == cards.kind[other]:
            state.harvest[seat, card] += cards.bonus[card]
        if cards.likes[other] == cards.kind[card]:
            state.harvest[seat, other] += cards.bonus[other]
    state.hand[seat].move(card, to=state.bed[seat])


def pass_hands(state: Garden) -> None:
    state.hand.pass_on()
    state.over = not state.hand[0]


GAME = ms.assemble(
    Garden, name="garden", players=range(2, 6), start=deal, moves=[plant], after_reveal=pass_hands
)


@ms.metric(unit="rate")
def orchid_wins(rows: pd.DataFrame) -> pd.Series:
    """How often a seat that planted an Orchid wins."""
    return rows.win.where(rows.points_Orchid > 0)
