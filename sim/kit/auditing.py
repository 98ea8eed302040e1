"""Counts a position's cards afresh: none may appear or vanish, and no seat may be misinformed."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from meeplesim._src.sim.kit.inventory import Inventory
from meeplesim._src.sim.parts.records import Record


def _pile_faults(inventory: Inventory, name: str, state: Any, players: int) -> Iterator[str]:
    home = state[inventory.home(name)]
    sizes = np.asarray(state["table"]["sizes"][name])
    counts = home[name]
    is_miscounted = (counts.sum(-1) != sizes).any()
    if inventory.piles[name].seen_by != "owner":
        order = home["orders"][name]
        is_there = np.arange(order.shape[-1]) < sizes[..., None]
        lying = ((order[..., None] == np.arange(counts.shape[-1])) & is_there[..., None]).sum(-2)
        is_miscounted = (lying != counts).any()
    if is_miscounted:
        yield f"the cards that lie in {name} are not those that it counts"
    if inventory.piles[name].seen_by != "everyone":
        for seat in range(players):
            if (state["private"]["known"][name][seat] > counts).any():
                yield f"seat {seat + 1} knows of a card in {name} that is not there"


def audit(inventory: Inventory, state: Record, rules: Record) -> str | None:
    raw = state._raw
    for name in inventory.piles:
        for fault in _pile_faults(inventory, name, raw, rules.players):
            return fault
    for holder, cards in inventory.stocks.items():
        piles = (raw[inventory.home(name)][name] for name in inventory.piles_of(cards))
        found = sum(counts.reshape(-1, len(cards)).sum(0) for counts in piles)
        wanted = rules._raw[holder]["count"]
        for card in np.flatnonzero(found != wanted):
            there = np.asarray(found)[card]
            return f"there are {there} of {cards.labels[card]}, and not {wanted[card]}"
    return None
