"""Moves cards between piles, and tells each seat just what it would see at the table.

A pile keeps its cards from the bottom up. A hand keeps them sorted, so that its order says nothing.
"""

from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.pointers import array_at
from meeplesim._src.sim.kit import knowledge, swaps
from meeplesim._src.sim.kit.memory import (
    ANY,
    CONCEALED,
    COUNTS,
    EVERYONE,
    FIRST_PILE,
    KEY,
    KINDS,
    NO_CARD,
    NOBODY,
    ORDER,
    OUT,
    PILES,
    PINS,
    SEERS,
    SPARE,
    STREAM,
    TOP,
    USES,
    header,
    numbers_at,
    players,
    row,
    shared,
    sizes,
    whole,
)
from meeplesim._src.sim.parts.bits import all_below, contains, members, only
from meeplesim._src.sim.parts.chance import derive, scaled, shuffle_deck

SHOWN, UNDER = 1, 2
"""The ways of a transfer, which add up."""


def order_of(state: int, plan: int, pile: int) -> Any:
    return numbers_at(state + row(plan, pile, ORDER), np.uint8)


def counts_of(state: int, plan: int, pile: int) -> Any:
    return numbers_at(state + row(plan, pile, COUNTS), np.int16)


def is_hand(plan: int, pile: int) -> bool:
    return pile < header(plan, CONCEALED) and not row(plan, pile, PINS)


def _next_key(state: int, plan: int, pile: int) -> int:
    """Each pile has chance of its own, so a variant that shuffles one more leaves the others be."""
    uses = numbers_at(state + row(plan, pile, USES), np.int32)
    uses[0] += 1
    key = numbers_at(state + header(plan, KEY), np.int64)[0]
    return derive(derive(key, row(plan, pile, STREAM)), uses[0])


def _show_top(state: int, plan: int, pile: int) -> None:
    if row(plan, pile, TOP):
        size = sizes(state, plan, pile)[0]
        top = whole(order_of(state, plan, pile)[size - 1]) if size else -1
        numbers_at(state + row(plan, pile, TOP), np.int16)[0] = top
    elif row(plan, pile, PINS):
        for seat in range(players(state, plan)):
            knowledge.show_top(state, plan, seat, pile)


def _remove(state: int, plan: int, pile: int, card: int) -> None:
    """The topmost copy."""
    order, size = order_of(state, plan, pile), sizes(state, plan, pile)
    last = size[0] - 1
    if is_hand(plan, pile):
        # Over the whole hand, since the processor could not foresee where a shorter loop ends.
        for place in range(last):
            order[place] = order[place + (order[place] >= card)]
    else:
        place, carried = last, order[last]
        while carried != card:
            place -= 1
            order[place], carried = carried, order[place]
    order[last], size[0] = 0, last
    counts_of(state, plan, pile)[card] -= 1


def insert(state: int, plan: int, pile: int, card: int, under: bool) -> None:
    order, size = order_of(state, plan, pile), sizes(state, plan, pile)
    counts_of(state, plan, pile)[card] += 1
    if is_hand(plan, pile):
        for place in range(size[0]):
            held = whole(order[place])
            order[place], card = min(held, card), max(held, card)
    elif under:
        for place in range(size[0]):
            order[place], card = card, whole(order[place])
    order[size[0]] = card
    size[0] += 1


def _sees_all(state: int, plan: int, seat: int, pile: int, count: int) -> bool:
    """Whether it knows each of the top cards of a pile that it cannot look at."""
    if not row(plan, pile, PINS):
        return False
    pins, size = knowledge.pins_of(state, plan, seat, pile), sizes(state, plan, pile)[0]
    for place in range(size - count, size):  # noqa: SIM110 (all() does not compile)
        if not pins[place]:
            return False
    return True


def _witness(
    state: int, plan: int, seat: int, source: int, target: int, card: int, sees: bool, under: bool
) -> None:
    """The card has left the source, and is about to enter the target."""
    is_located = contains(row(plan, source, SEERS), seat)
    if row(plan, source, PINS):
        pins, place = knowledge.pins_of(state, plan, seat, source), sizes(state, plan, source)[0]
        is_located, pins[place] = pins[place] != 0, 0
    if sees and not is_located:
        knowledge.locate(state, plan, seat, card, source)
    if row(plan, target, PINS):
        pins, place = knowledge.pins_of(state, plan, seat, target), sizes(state, plan, target)[0]
        while under and place:
            pins[place] = pins[place - 1]
            place -= 1
        pins[place] = card + 1 if sees or is_located else 0
    elif (sees or is_located) and not contains(row(plan, target, SEERS), seat):
        knowledge.release(state, plan, seat, card, only(target))


def _settle(state: int, plan: int, source: int, target: int) -> None:
    if not sizes(state, plan, source)[0] and source < header(plan, CONCEALED):
        for seat in members(all_below(players(state, plan)) & ~row(plan, source, SEERS)):
            knowledge.rule_out(state, plan, seat, source)
    _show_top(state, plan, source)
    _show_top(state, plan, target)


@shared
def transfer(
    state: int, plan: int, source: int, target: int, card: int, count: int, ways: int
) -> int:
    """Move a card; or `count` of `ANY`, one by one from the top. Returns the last one moved.

    Most often one card goes face up to or from a hand, which has this short cut.
    """
    before, after = row(plan, source, SEERS), row(plan, target, SEERS)
    size, moved = sizes(state, plan, source)[0], card
    if card == ANY and before == EVERYONE and size:
        moved = whole(order_of(state, plan, source)[size - 1])
    is_simple = count == 1 and not ways and before != NOBODY and after != NOBODY
    is_there = 0 <= moved < header(plan, KINDS) and counts_of(state, plan, source)[moved] > 0
    if not (is_simple and is_there and before | after == EVERYONE):
        return carry(state, plan, source, target, card, count, ways)
    swaps.forget(state, plan)
    _remove(state, plan, source, moved)
    seats = all_below(players(state, plan))
    for seat in members(seats & ~before):
        knowledge.locate(state, plan, seat, moved, source)
    for seat in members(seats & ~after):
        knowledge.release(state, plan, seat, moved, only(target))
    insert(state, plan, target, moved, False)
    _settle(state, plan, source, target)
    return moved


@shared
def carry(state: int, plan: int, source: int, target: int, card: int, count: int, ways: int) -> int:
    """Any `transfer` at all."""
    seats, size, under = players(state, plan), sizes(state, plan, source), ways & UNDER != 0
    if card != ANY and not (card < header(plan, KINDS) and counts_of(state, plan, source)[card]):
        raise ValueError("that card is not in the pile")
    if not 0 <= count <= size[0]:
        if count < 0:
            raise ValueError("a number of cards cannot be negative")
        if size[0]:
            raise ValueError("the pile has too few cards")
        raise ValueError("the pile is empty")
    seers = EVERYONE if ways & SHOWN else row(plan, source, SEERS) | row(plan, target, SEERS)
    is_between_hands = is_hand(plan, source) and is_hand(plan, target) and source != target
    is_between_hands &= header(plan, SPARE) not in (source, target)
    may_be_a_swap = is_between_hands and seers != EVERYONE and (card != ANY or count == size[0])
    if may_be_a_swap:
        swaps.before_passing(state, plan, source, target)
    else:
        swaps.forget(state, plan)
    if card != ANY and row(plan, source, PINS):
        # Where it lay must not show in anyone's notes.
        seers = EVERYONE
        for seat in range(seats):
            knowledge.unpin(state, plan, seat, source)
    for seat in members(all_below(seats) & ~seers):
        if count and not _sees_all(state, plan, seat, source, count):
            knowledge.blur(state, plan, seat, source, target)
    is_blind = is_hand(plan, source) and (count < size[0] or row(plan, target, PINS) != 0)
    moved = card if count else NO_CARD
    witnesses = all_below(seats) & ~(row(plan, source, SEERS) & row(plan, target, SEERS))
    for _ in range(count):
        if card == ANY:
            place = scaled(_next_key(state, plan, source), size[0]) if is_blind else size[0] - 1
            moved = whole(order_of(state, plan, source)[place])
        _remove(state, plan, source, moved)
        for seat in members(witnesses):
            _witness(state, plan, seat, source, target, moved, contains(seers, seat), under)
        insert(state, plan, target, moved, under)
    _settle(state, plan, source, target)
    if may_be_a_swap:
        swaps.after_passing(state, plan, count)
    return moved


@shared
def shuffle(state: int, plan: int, pile: int) -> int:
    if is_hand(plan, pile):
        return 0
    for seat in range(players(state, plan) if row(plan, pile, PINS) else 0):
        knowledge.unpin(state, plan, seat, pile)
    order = array_at(state + row(plan, pile, ORDER), sizes(state, plan, pile)[0], np.uint8)
    counts = array_at(state + row(plan, pile, COUNTS), header(plan, KINDS), np.int16)
    shuffle_deck(order, counts, _next_key(state, plan, pile))
    _show_top(state, plan, pile)
    return 0


@shared
def show(state: int, plan: int, pile: int, seats: int, count: int) -> int:
    """Let a bit set of seats look at a hand, or at the top cards of a face-down pile."""
    swaps.forget(state, plan)
    size = sizes(state, plan, pile)[0]
    for seat in members(all_below(players(state, plan)) & seats & ~row(plan, pile, SEERS)):
        if is_hand(plan, pile):
            knowledge.learn_hand(state, plan, seat, pile)
            continue
        pins, order = knowledge.pins_of(state, plan, seat, pile), order_of(state, plan, pile)
        for place in range(max(size - count, 0), size):
            if not pins[place]:
                knowledge.locate(state, plan, seat, order[place], pile)
                pins[place] = order[place] + 1
        if not knowledge.unknown_places(state, plan, seat, pile):
            knowledge.rule_out(state, plan, seat, pile)
        knowledge.show_top(state, plan, seat, pile)
    return 0


def _seat_in(state: int, plan: int, seat: int, step: int) -> int:
    """The next that is not out, or else this one."""
    out, seats = numbers_at(state + header(plan, OUT), np.uint8), players(state, plan)
    for distance in range(1, seats):
        other = (seat + step * distance + seats) % seats
        if not out[other]:
            return other
    return seat


@shared
def pass_on(state: int, plan: int, hands: int, step: int) -> int:
    """Each seat that is not out gives its hand to the next. `hands` is seat 0's."""
    first, spare = _seat_in(state, plan, 0, 1), header(plan, SPARE)
    seat, source, target = first, hands + first, spare
    if numbers_at(state + header(plan, OUT), np.uint8)[first]:
        return 0
    while True:
        carry(state, plan, source, target, ANY, sizes(state, plan, source)[0], 0)
        if source == spare:
            return 0
        seat = _seat_in(state, plan, seat, -step)
        source, target = spare if seat == first else hands + seat, source


@shared
def lay_out(state: int, plan: int, copies: int) -> int:
    """Put all the cards in the first pile. `copies` is the address of their counts."""
    pile, first = header(plan, FIRST_PILE), knowledge.first_copies(state, plan)
    is_face_down = row(plan, pile, SEERS) == NOBODY
    for card in range(header(plan, KINDS)):
        first[card + 1] = first[card] + numbers_at(copies, np.int32)[card]
        for copy in range(first[card], first[card + 1]):
            insert(state, plan, pile, card, False)
            for seat in range(players(state, plan) if is_face_down else 0):
                knowledge.note(state, plan, seat, card, copy, only(pile))
    if is_face_down:
        shuffle(state, plan, pile)
    for each in range(header(plan, PILES)):
        _show_top(state, plan, each)
    return 0
