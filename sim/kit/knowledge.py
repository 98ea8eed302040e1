"""What each seat knows of where the cards are.

For each copy of each card, a seat keeps the bit set of the concealed piles in which it may be.
That set is empty while the seat knows just where the copy lies: in a pile that it sees, or *pinned*
to one place in a face-down pile. Copies look alike, so none is a particular one.
"""

from typing import Any

import numpy as np

from meeplesim._src.sim.kit.memory import (
    AT_ONCE,
    COUNTS,
    FIRST_COPY,
    KINDS,
    KNOWN,
    KNOWN_TOP,
    MAYBE,
    PINS,
    header,
    matches,
    numbers_at,
    own,
    row,
    sizes,
)
from meeplesim._src.sim.parts.bits import contains, lowest, only, size_of

LOCATED = 0


def maybe_in(state: int, plan: int, seat: int) -> Any:
    return numbers_at(own(state, plan, seat) + header(plan, MAYBE), np.int64)


def first_copies(state: int, plan: int) -> Any:
    """The copies of a card are numbered from its entry up to the next card's."""
    return numbers_at(state + header(plan, FIRST_COPY), np.int16)


def pins_of(state: int, plan: int, seat: int, pile: int) -> Any:
    """For each place of a face-down pile, from the bottom: 1 + the card known there, or 0."""
    return numbers_at(own(state, plan, seat) + row(plan, pile, PINS), np.int16)


def _count_known(state: int, plan: int, seat: int, card: int, piles: int, more: int) -> None:
    # With no branch, which the processor could not predict. Pile 0 is the spare, and has no count.
    known = row(plan, lowest(piles) * (size_of(piles) == 1), KNOWN)
    numbers_at(own(state, plan, seat) + known, np.int16)[card] += more * (known != 0)


def note(state: int, plan: int, seat: int, card: int, copy: int, piles: int) -> None:
    """Set where a copy may be, and keep up the counts that strategies and learners read."""
    maybe = maybe_in(state, plan, seat)
    _count_known(state, plan, seat, card, maybe[copy], -1)
    _count_known(state, plan, seat, card, piles, 1)
    maybe[copy] = piles


def locate(state: int, plan: int, seat: int, card: int, pile: int) -> None:
    """The seat sees a copy of the card come out of a concealed pile."""
    maybe, first = maybe_in(state, plan, seat), first_copies(state, plan)
    chosen, fewest = first[card], 64
    for copy in range(first[card], first[card + 1]):
        width = size_of(maybe[copy]) if contains(maybe[copy], pile) else 64
        chosen, fewest = copy if width < fewest else chosen, min(width, fewest)
    piles = maybe[chosen]
    note(state, plan, seat, card, chosen, LOCATED)
    # Had it been another copy, that one now stands in for this.
    for copy in range(first[card], first[card + 1]):
        maybe[copy] |= piles * contains(maybe[copy], pile)


def release(state: int, plan: int, seat: int, card: int, piles: int) -> None:
    """A copy that the seat had located is now somewhere in these piles."""
    maybe, first = maybe_in(state, plan, seat), first_copies(state, plan)
    for copy in range(first[card], first[card + 1]):
        if maybe[copy] == LOCATED:
            note(state, plan, seat, card, copy, piles)
            return


def rule_out(state: int, plan: int, seat: int, pile: int) -> None:
    """Whatever may be elsewhere is not in this pile."""
    maybe, first = maybe_in(state, plan, seat), first_copies(state, plan)
    for card in range(header(plan, KINDS)):
        for copy in range(first[card], first[card + 1]):
            if contains(maybe[copy], pile) and maybe[copy] != only(pile):
                note(state, plan, seat, card, copy, maybe[copy] ^ only(pile))


def unknown_places(state: int, plan: int, seat: int, pile: int) -> int:
    size: int = sizes(state, plan, pile)[0]
    if row(plan, pile, PINS):
        pins = pins_of(state, plan, seat, pile)
        for place in range(size):
            size -= pins[place] != 0
    return size


def _copies_with(state: int, plan: int, seat: int, mask: int, piles: int) -> int:
    """How many copies may be in just these piles, of those in the mask."""
    start, count = own(state, plan, seat) + header(plan, MAYBE), 0
    for copy in range(0, first_copies(state, plan)[header(plan, KINDS)], AT_ONCE):
        count += matches(start + 8 * copy, mask, piles)
    return count


def blur(state: int, plan: int, seat: int, source: int, target: int) -> None:
    """A card that the seat cannot see is about to move: it may be any that the source may hold."""
    if not _copies_with(state, plan, seat, only(source) | only(target), only(source)):
        return  # as when a seat draws from a deck once more
    certain = _copies_with(state, plan, seat, -1, only(source))
    if certain and certain == unknown_places(state, plan, seat, source):
        rule_out(state, plan, seat, source)
    if certain and source != target and row(plan, source, KNOWN):
        known = numbers_at(own(state, plan, seat) + row(plan, source, KNOWN), np.int16)
        for card in range(header(plan, KINDS)):
            known[card] = 0
    maybe = maybe_in(state, plan, seat)
    for copy in range(first_copies(state, plan)[header(plan, KINDS)]):
        maybe[copy] |= ((maybe[copy] >> source) & 1) << target


def show_top(state: int, plan: int, seat: int, pile: int) -> None:
    """Keep up the field that says which card the seat knows on top of a face-down pile."""
    size = sizes(state, plan, pile)[0]
    pin = pins_of(state, plan, seat, pile)[size - 1] if size else 0
    numbers_at(own(state, plan, seat) + row(plan, pile, KNOWN_TOP), np.int16)[0] = pin - 1


def unpin(state: int, plan: int, seat: int, pile: int) -> None:
    """The seat no longer knows the order of a face-down pile."""
    pins = pins_of(state, plan, seat, pile)
    for place in range(sizes(state, plan, pile)[0]):
        if pins[place]:
            release(state, plan, seat, pins[place] - 1, only(pile))
            pins[place] = 0
    show_top(state, plan, seat, pile)


def learn_hand(state: int, plan: int, seat: int, pile: int) -> None:
    """The seat is shown all of a hand."""
    counts = numbers_at(state + row(plan, pile, COUNTS), np.int16)
    for card in range(header(plan, KINDS)):
        for _ in range(counts[card]):
            locate(state, plan, seat, card, pile)
    rule_out(state, plan, seat, pile)
    for card in range(header(plan, KINDS)):
        for _ in range(counts[card]):
            release(state, plan, seat, card, only(pile))
