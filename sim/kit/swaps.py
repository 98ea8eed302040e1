"""Notices when the rules swap two hands card by card, so that onlookers can follow the cards.

Taken one at a time, the cards would be mixed: a card goes into a hand, and any of that hand's
cards may come back. So what each onlooker knew is noted when the first card goes over. If the
two hands have changed places once as many cards have moved as they held, it is put back crosswise.
"""

from meeplesim._src.sim.kit import knowledge
from meeplesim._src.sim.kit.stocks import Stock, StoredPile
from meeplesim._src.sim.parts.bits import all_below, contains, members, only
from meeplesim._src.sim.parts.chance import derive

_FIRST, _SECOND, _CARDS_LEFT, _AWAITED, _NOTES = range(5)
"""The entries of `stock.swap`. No seat has pile 0, so a `_FIRST` of 0 means that there is none."""
_COPIES_IN_A_WORD = 16
"""Each takes two bits: whether it may have been in the first hand, and in the second."""
_FINGERPRINT = (1 << 40) - 1


def room_for(copies: int, seats: int) -> int:
    """How long `stock.swap` must be."""
    return _NOTES + seats * -(-copies // _COPIES_IN_A_WORD)


def _fingerprint(hand: StoredPile) -> int:
    total = 0
    for card in range(hand.stock.kinds):
        total += hand.counts[card] * (derive(0, card) & _FINGERPRINT)
    return total


def _onlookers(first: StoredPile, second: StoredPile) -> int:
    return all_below(first.stock.observers) & ~(first.seers | second.seers)


def _word_of(stock: Stock, seat: int, copy: int) -> int:
    return _NOTES + copy // _COPIES_IN_A_WORD * stock.players + seat


def forget(stock: Stock) -> None:
    """Whatever was under way is no swap."""
    if stock.swap[_FIRST]:
        for entry in range(stock.swap_length):
            stock.swap[entry] = 0


def before_passing(source: StoredPile, target: StoredPile) -> None:
    """Chosen cards are about to go unseen from one hand to another."""
    stock = source.stock
    swap = stock.swap
    if only(swap[_FIRST]) | only(swap[_SECOND]) == only(source.index) | only(target.index):
        return
    forget(stock)
    swap[_FIRST] = source.index
    swap[_SECOND] = target.index
    swap[_CARDS_LEFT] = source.size + target.size
    swap[_AWAITED] = _fingerprint(target)
    for seat in members(_onlookers(source, target)):
        for copy in range(stock.first_copy[stock.kinds]):
            piles = stock.maybe_in[seat][copy]
            bits = contains(piles, source.index) + 2 * contains(piles, target.index)
            swap[_word_of(stock, seat, copy)] |= bits << 2 * (copy % _COPIES_IN_A_WORD)


def _cross_over(first: StoredPile, second: StoredPile, seat: int) -> None:
    stock = first.stock
    for card in range(stock.kinds):
        for copy in range(stock.first_copy[card], stock.first_copy[card + 1]):
            bits = stock.swap[_word_of(stock, seat, copy)] >> 2 * (copy % _COPIES_IN_A_WORD)
            piles = stock.maybe_in[seat][copy] & ~(only(first.index) | only(second.index))
            if bits & 1:
                piles |= only(second.index)
            if bits & 2:
                piles |= only(first.index)
            knowledge.note(stock, seat, card, copy, piles)


def after_passing(stock: Stock, count: int) -> None:
    """So many cards have gone over. If that completes a swap, the onlookers follow it."""
    stock.swap[_CARDS_LEFT] -= count
    if stock.swap[_CARDS_LEFT] > 0:
        return
    first = stock.piles[stock.swap[_FIRST]]
    second = stock.piles[stock.swap[_SECOND]]
    if _fingerprint(first) == stock.swap[_AWAITED]:
        for seat in members(_onlookers(first, second)):
            _cross_over(first, second, seat)
    forget(stock)
