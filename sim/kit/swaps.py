"""Notices when the rules swap two hands card by card, so that onlookers can follow the cards.

Taken one at a time, the cards would be mixed: a card goes into a hand, and any of that hand's
cards may come back. So what each onlooker knew is noted when the first card goes over. If the
two hands have changed places once as many cards have moved as they held, it is put back crosswise.
"""

from typing import Any

import numpy as np

from meeplesim._src.sim.kit import knowledge
from meeplesim._src.sim.kit.memory import (
    COUNTS,
    KINDS,
    SEERS,
    SWAP,
    SWAP_ROOM,
    header,
    numbers_at,
    players,
    row,
    sizes,
)
from meeplesim._src.sim.parts.bits import all_below, contains, members, only
from meeplesim._src.sim.parts.chance import derive

_FIRST, _SECOND, _CARDS_LEFT, _AWAITED, _NOTES = range(5)
"""The entries of the record. Pile 0 is no hand, so a `_FIRST` of 0 means that none is under way."""
_COPIES_IN_A_WORD = 16
"""Each takes two bits: whether it may have been in the first hand, and in the second."""
_FINGERPRINT = (1 << 40) - 1


def room_for(copies: int, seats: int) -> int:
    return _NOTES + seats * -(-copies // _COPIES_IN_A_WORD)


def _record(state: int, plan: int) -> Any:
    return numbers_at(state + header(plan, SWAP), np.int64)


def _fingerprint(state: int, plan: int, pile: int) -> int:
    counts, total = numbers_at(state + row(plan, pile, COUNTS), np.int16), 0
    for card in range(header(plan, KINDS)):
        total += counts[card] * (derive(0, card) & _FINGERPRINT)
    return total


def _onlookers(state: int, plan: int, first: int, second: int) -> int:
    return all_below(players(state, plan)) & ~(row(plan, first, SEERS) | row(plan, second, SEERS))


def _word_of(state: int, plan: int, seat: int, copy: int) -> int:
    return _NOTES + copy // _COPIES_IN_A_WORD * players(state, plan) + seat


def forget(state: int, plan: int) -> None:
    record = _record(state, plan)
    if record[_FIRST]:
        for entry in range(header(plan, SWAP_ROOM)):
            record[entry] = 0


def before_passing(state: int, plan: int, source: int, target: int) -> None:
    """Chosen cards are about to go unseen from one hand to another."""
    record = _record(state, plan)
    if only(record[_FIRST]) | only(record[_SECOND]) == only(source) | only(target):
        return
    forget(state, plan)
    record[_FIRST] = source
    record[_SECOND] = target
    record[_CARDS_LEFT] = sizes(state, plan, source)[0] + sizes(state, plan, target)[0]
    record[_AWAITED] = _fingerprint(state, plan, target)
    for seat in members(_onlookers(state, plan, source, target)):
        maybe = knowledge.maybe_in(state, plan, seat)
        for copy in range(knowledge.first_copies(state, plan)[header(plan, KINDS)]):
            bits = contains(maybe[copy], source) + 2 * contains(maybe[copy], target)
            record[_word_of(state, plan, seat, copy)] |= bits << 2 * (copy % _COPIES_IN_A_WORD)


def _cross_over(state: int, plan: int, seat: int, first: int, second: int) -> None:
    record, maybe = _record(state, plan), knowledge.maybe_in(state, plan, seat)
    copies = knowledge.first_copies(state, plan)
    for card in range(header(plan, KINDS)):
        for copy in range(copies[card], copies[card + 1]):
            bits = record[_word_of(state, plan, seat, copy)] >> 2 * (copy % _COPIES_IN_A_WORD)
            piles = maybe[copy] & ~(only(first) | only(second))
            if bits & 1:
                piles |= only(second)
            if bits & 2:
                piles |= only(first)
            knowledge.note(state, plan, seat, card, copy, piles)


def after_passing(state: int, plan: int, count: int) -> None:
    record = _record(state, plan)
    record[_CARDS_LEFT] -= count
    if record[_CARDS_LEFT] > 0:
        return
    first, second = record[_FIRST], record[_SECOND]
    if _fingerprint(state, plan, first) == record[_AWAITED]:
        for seat in members(_onlookers(state, plan, first, second)):
            _cross_over(state, plan, seat, first, second)
    forget(state, plan)
