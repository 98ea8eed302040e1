"""Bids: prizes of 1, 2 and 3 go in turn to the higher secret bid, and seat 1 wins a tied bid.

Seat 1 has 4 coins and seat 2 has 6. Both pay what they bid.
"""

import meeplesim as ms


class Bids(ms.Kit):
    coins = ms.Count(0, 6).per(ms.SEAT)
    offer = ms.Count(0, 6).per(ms.SEAT)
    sold = ms.Count(0, 3)
    prizes = ms.Points()


def hand_out_coins(state: Bids) -> None:
    state.coins[0] = 4
    state.coins[1] = 6


@ms.move(coins=range(7), together=True, when=lambda view, coins: coins <= view.coins[view.seat])
def bid(state: Bids, seat: int, coins: int) -> None:
    state.offer[seat] = coins
    state.coins[seat] -= coins


def sell(state: Bids) -> None:
    state.sold += 1
    state.prizes[0 if state.offer[0] >= state.offer[1] else 1] += state.sold
    state.over = state.sold == 3


GAME = ms.assemble(
    Bids, name="bids", players=2, start=hand_out_coins, moves=[bid], after_reveal=sell
)
