"""Lantern Market: a small auction game for 2 to 5 players, with hidden hands.

Each player holds one coin card more than there are rounds. In each round a lantern is put up, and
each player in turn bids one card, face up. The highest bid takes the lantern; among equal bids the
earliest does. Its buyer bids first in the next round. The card that is left counts as savings.

    meeplesim simulate lantern-market --load examples/lantern_market.py
"""

import numpy as np

import meeplesim as ms

VALUES, COPIES, MOST_PLAYERS = 10, 5, 5  # cards are worth 0 to 9, and a move is a card

OPTIONS = {
    "rounds": ms.Integer(6, 1, 9, help="Lanterns for sale."),
    "best_lantern": ms.Integer(10, 1, 100, help="Lanterns are worth from 1 to this."),
    "savings": ms.Integer(1, 0, 10, help="Points for each coin on the card that is left."),
}
TABLE = ms.record(
    lantern=int,
    bids=int,  # in this round
    best_bid=int,
    best_bidder=int,
    score=(int, MOST_PLAYERS),
    held=(int, MOST_PLAYERS),  # the size of each hand
    spent=(int, VALUES),  # by value
)
PRIVATE = ms.record(hand=(int, VALUES))  # how many of each value
HIDDEN = ms.record(deck=(int, VALUES * COPIES), copies=(int, VALUES), left=int)


def draw(hidden: ms.Record) -> int:
    if hidden.left == 0:  # deck[-1] would be no error: it would deal a card again
        raise ValueError("the deck is empty")
    hidden.left -= 1
    return hidden.deck[hidden.left]


def deal(state: ms.Record, rules: ms.Record, known_seat: int) -> None:
    """Fill every hand but one from the cards that nobody has seen."""
    table, hidden = state.table, state.hidden
    for value in range(VALUES):
        known = state.private[known_seat].hand[value] if known_seat >= 0 else 0
        hidden.copies[value] = COPIES - table.spent[value] - known
    hidden.left = ms.shuffle_deck(hidden.deck, hidden.copies, state.key)
    for seat in range(rules.players):
        for _ in range(0 if seat == known_seat else table.held[seat]):
            state.private[seat].hand[draw(hidden)] += 1


def put_up_lantern(state: ms.Record, rules: ms.Record) -> None:
    table = state.table
    table.lantern = 1 + ms.derive(state.key, -1 - table.round) % rules.best_lantern
    table.bids, table.best_bid = 0, -1


def start(state: ms.Record, rules: ms.Record) -> None:
    state.table.held[: rules.players] = rules.rounds + 1
    deal(state, rules, -1)
    put_up_lantern(state, rules)


def legal_moves(table: ms.Record, me: ms.Record, rules: ms.Record, legal: ms.Record) -> None:
    for value in range(VALUES):
        if me.hand[value]:
            ms.allow(legal, value)


def sell_lantern(state: ms.Record, rules: ms.Record) -> None:
    table = state.table
    table.seat = buyer = table.best_bidder
    table.score[buyer] += table.lantern
    state.points[buyer].lanterns += table.lantern
    table.round += 1
    if table.round < rules.rounds:
        put_up_lantern(state, rules)
        return
    table.over = True
    for seat in range(rules.players):
        state.points[seat].savings = rules.savings * np.argmax(state.private[seat].hand)
        table.score[seat] += state.points[seat].savings


def apply(state: ms.Record, rules: ms.Record, move: int) -> None:
    table, seat = state.table, state.table.seat
    state.private[seat].hand[move] -= 1
    table.held[seat] -= 1
    table.spent[move] += 1
    table.bids += 1
    if move > table.best_bid:
        table.best_bid, table.best_bidder = move, seat
    table.seat = (seat + 1) % rules.players
    if table.bids == rules.players:
        sell_lantern(state, rules)


def standing(state: ms.Record, rules: ms.Record, seat: int) -> int:
    return state.table.score[seat]


GAME = ms.Game(
    name="lantern-market",
    title="Lantern Market",
    players=range(2, MOST_PLAYERS + 1),
    moves=VALUES,
    options=OPTIONS,
    variants={"no-savings": ms.Variant("The last card is worth nothing.", {"savings": 0})},
    table=TABLE,
    private=PRIVATE,
    hidden=HIDDEN,
    sources=["lanterns", "savings"],
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    standing=standing,
    sample=deal,
    describe_move=lambda table, rules, move: f"bid {move} for the lantern worth {table.lantern}",
    default_strategy="thrifty",
    ladder=["random", "thrifty"],
)


@ms.strategy(GAME, params={"worth": ms.Number(0.7, 0, 3, help="The price of a coin, in points.")})
def thrifty(view: ms.View) -> int:
    """Outbids as cheaply as it can if the lantern is worth that, and else bids its lowest card."""
    table, cards = view.table, ms.legal_moves(view)
    to_beat = max(table.best_bid, 5 if table.bids < view.rules.players - 1 else 0)
    for card in cards:
        if card > to_beat and table.lantern >= view.params.worth * card:
            return card
    return cards[0]
