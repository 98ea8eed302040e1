"""Deals chosen hands, by stacking the deck that the game's own `start` then deals from.

So whatever the game keeps about a hand is right, and no card appears or vanishes.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import match_name
from meeplesim._src.sim.compiler.uncompiled import Replacements, uncompiled
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts import chance
from meeplesim._src.sim.parts.fields import ListOf
from meeplesim._src.sim.parts.primitive import overruled
from meeplesim._src.sim.parts.records import Array, Record, bytes_of
from meeplesim._src.sim.play.interpreter import Interpreter
from meeplesim._src.sim.play.match import Match

_MOST_TRIES, _MOST_OPENING_MOVES = 20, 20


def _address(value: Record | Array) -> int:
    return int(np.asarray(getattr(value, "_raw", value)).__array_interface__["data"][0])


class _Dealer:
    """Starts one deal again and again as plain Python, with one of its shuffles overruled."""

    def __init__(self, rules: Rules, seed: int, deal: int) -> None:
        self._origin, self._stacked = (seed, deal), dict[int, list[int]]()
        self._shuffled: list[tuple[int, list[int]]] = []
        """Where each shuffled array lies, and its cards."""
        ours: Replacements = {
            chance.shuffle: self._shuffle,
            chance.shuffle_deck: self._shuffle_deck,
        }
        self._linked = cache(lambda body: uncompiled(body, {}, ours))
        with self._overruling():
            interpreter = Interpreter(rules, ours)
            self.match = Match(replace(rules, plain=True), seed, deal, interpreter=interpreter)
        self.decks = self._shuffled

    @contextmanager
    def _overruling(self) -> Iterator[None]:
        """The kit shuffles inside functions of its own."""
        token = overruled.set(self._linked)
        try:
            yield
        finally:
            overruled.reset(token)

    def _overrule(self, items: Array, count: int) -> None:
        cards = np.asarray(items)[:count]
        cards[:] = self._stacked.get(len(self._shuffled), cards)
        self._shuffled.append((_address(items), cards.tolist()))

    def _shuffle(self, items: Array, count: int, key: int) -> None:
        if len(self._shuffled) not in self._stacked:
            chance.shuffle(items, count, key)
        self._overrule(items, count)

    def _shuffle_deck(self, deck: Array, copies: Array, key: int) -> int:
        stacked = self._stacked.get(len(self._shuffled))
        count = len(stacked) if stacked else chance.shuffle_deck(deck, copies, key)
        self._overrule(deck, count)
        return count

    def start(self, deck: int, order: list[int]) -> Match:
        self._stacked, self._shuffled = {deck: order}, []
        with self._overruling():
            self.match.restart(*self._origin)
        return self.match

    def hands(self, deck: int, order: list[int]) -> list[bytes]:
        """The set-up may ask for some decisions before it deals."""
        match = self.start(deck, order)
        while not (bytes_of(match.state.private).any() or match.over):
            if match.moves_made == _MOST_OPENING_MOVES:
                break
            match.apply(match.legal_moves()[0])
        return [bytes_of(match.state.private[s]).tobytes() for s in range(match.rules.players)]

    def places(self, deck: int, order: list[int]) -> list[list[int]]:
        """By seat, the places that it is dealt: another card there changes its hand alone."""
        dealt = self.hands(deck, order)
        places: list[list[int]] = [[] for _ in dealt]
        for place, card in enumerate(order):
            other = next((each for each in reversed(order) if each != card), card)
            hands = self.hands(deck, [*order[:place], other, *order[place + 1 :]])
            changed = [seat for seat, hand in enumerate(hands) if hand != dealt[seat]]
            if len(changed) == 1:
                places[changed[0]].append(place)
        return places

    def names(self, deck: int) -> dict[str, int]:
        """The deck's cards by their labels, or by their numbers if its field declares none."""
        address, cards = self.decks[deck]
        for leaf in self.match.game.leaves("hidden"):
            is_it = leaf.offset == address - _address(self.match.state.hidden)
            if is_it and isinstance(leaf.field, ListOf):
                return {leaf.field.axis.labels[card]: card for card in sorted(cards)}
        return {str(card): card for card in sorted(cards)}


def _set_aside(
    order: list[int], names: Mapping[str, int], hands: Mapping[int, Sequence[object]], key: int
) -> tuple[dict[int, list[int]], list[int]]:
    """The wanted cards by seat, and the others in their order."""
    rest, wanted = list(order), {seat: list[int]() for seat in hands}
    for seat, hand in hands.items():
        for spelled in hand:
            name = match_name(str(spelled), names, "card")
            copies = [place for place, card in enumerate(rest) if card == names[name]]
            if not copies:
                raise InputError(f"the deck has only {order.count(names[name])} × {name}")
            # Always taking the first copy would leave the others too low in the deck.
            wanted[seat].append(rest.pop(copies[chance.derive(key, len(rest)) % len(copies)]))
    return wanted, rest


def stacked_start(
    rules: Rules, seed: int, deal: int, hands: Mapping[int, Sequence[object]]
) -> Record:
    """The start of a deal, but with these cards among each seat's. All else lies at random."""
    dealer = _Dealer(rules, seed, deal)
    found = ((n, cards, dealer.places(n, cards)) for n, (_, cards) in enumerate(dealer.decks))
    deck, order, places = next((each for each in found if any(each[2])), (0, [], []))
    if not order:
        raise InputError(f"{rules.game.name} deals no hands from a shuffled deck at its start")
    wanted, rest = _set_aside(order, dealer.names(deck), hands, dealer.match.state.key)
    # Where the hands lie may depend on the cards that are turned up before them.
    for _ in range(_MOST_TRIES):
        fixed: dict[int, int] = {}
        for seat, cards in wanted.items():
            if len(cards) > len(places[seat]):
                dealt = f"is dealt {len(places[seat])} cards, not {len(cards)}"
                raise InputError(f"seat {seat + 1} {dealt}")
            fixed |= dict(zip(places[seat], cards, strict=False))
        others = iter(rest)
        order = [fixed[place] if place in fixed else next(others) for place in range(len(order))]
        before, places = places, dealer.places(deck, order)
        if places == before:
            return dealer.start(deck, order).snapshot()
    raise InputError("these hands cannot be stacked into this deal; try another")
