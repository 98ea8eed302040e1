"""Invents the concealed piles from what one seat knows: any way to fill them is about as likely."""

import numpy as np

from meeplesim._src.sim.kit import knowledge
from meeplesim._src.sim.kit.memory import (
    CONCEALED,
    KEY,
    KINDS,
    MOST_CONCEALED,
    PINS,
    SEERS,
    header,
    numbers_at,
    players,
    row,
    shared,
    sizes,
    whole,
)
from meeplesim._src.sim.kit.piles import counts_of, insert, order_of
from meeplesim._src.sim.parts.bits import contains, members, only, size_of
from meeplesim._src.sim.parts.chance import MOST_CARDS, derive, scaled, stack_array
from meeplesim._src.sim.parts.records import Array

_SWAPS_PER_CARD = 6
_NOWHERE = -1


def _make_room(allowed: Array, homes: Array, count: int, room: Array, stuck: int) -> None:
    """Every pile that a card may be in is full, so move others along until one has room."""
    mover = stack_array(MOST_CONCEALED)
    reached = allowed[stuck]
    for pile in members(reached):
        mover[pile] = stuck
    for _ in range(MOST_CONCEALED):
        for other in range(count):
            if homes[other] == _NOWHERE or not contains(reached, homes[other]):
                continue
            for pile in members(allowed[other] & ~reached):
                mover[pile] = other
                reached |= only(pile)
                if room[pile]:
                    room[pile] -= 1
                    while pile != _NOWHERE:
                        card = mover[pile]
                        homes[card], pile = pile, homes[card]
                    return
    raise ValueError("no way to fill the piles fits what the seat knows")


def _find_homes(allowed: Array, homes: Array, count: int, room: Array, key: int) -> None:
    """Those with the fewest piles choose first, which is exact if their sets of piles nest."""
    widths, do_nest, last = 0, True, 0
    for card in range(count):
        homes[card] = _NOWHERE
        widths |= only(size_of(allowed[card]))
    for width in members(widths):
        for card in range(count):
            if size_of(allowed[card]) != width:
                continue
            if width > 1:
                do_nest, last = do_nest and not last & ~allowed[card], allowed[card]
            free = 0
            for pile in members(allowed[card]):
                free += room[pile]
            if not free:
                _make_room(allowed, homes, count, room, card)
                continue
            place = scaled(derive(key, card), free)
            for pile in members(allowed[card]):
                place -= room[pile]
                if place < 0:
                    homes[card] = pile
                    room[pile] -= 1
                    break
    for swap in range(0 if do_nest else _SWAPS_PER_CARD * count):
        chance = derive(key, count + swap)
        one, other = scaled(chance, count), scaled(chance >> 32, count)
        if contains(allowed[one], homes[other]) and contains(allowed[other], homes[one]):
            homes[one], homes[other] = homes[other], homes[one]


def _fill(state: int, plan: int, seat: int, pile: int, cards: Array, count: int, key: int) -> None:
    """`cards` are sorted. They go to the places that the seat does not know."""
    size = sizes(state, plan, pile)
    if not row(plan, pile, PINS):
        size[0] = 0
        for index in range(count):
            insert(state, plan, pile, cards[index], False)
        return
    order, pins = order_of(state, plan, pile), knowledge.pins_of(state, plan, seat, pile)
    for place in range(size[0]):
        card = pins[place] - 1
        if card < 0:
            index = scaled(derive(key, place), count)
            count -= 1
            card, cards[index] = cards[index], cards[count]
        order[place] = card
        counts_of(state, plan, pile)[card] += 1


def _forget_history(state: int, plan: int, seat: int) -> None:
    """Give another seat the knowledge of someone who has just sat down with its hands."""
    first, unseen = knowledge.first_copies(state, plan), 0
    for pile in range(header(plan, CONCEALED)):
        if sizes(state, plan, pile)[0] and not contains(row(plan, pile, SEERS), seat):
            unseen |= only(pile)
        if row(plan, pile, PINS):
            knowledge.show_top(state, plan, seat, pile)
    for card in range(header(plan, KINDS)):
        copy = whole(first[card])
        for pile in members(unseen):
            for _ in range(counts_of(state, plan, pile)[card]):
                knowledge.note(state, plan, seat, card, copy, unseen)
                copy += 1


@shared
def imagine(state: int, plan: int, seat: int, label: int) -> int:
    """Only the table and the seat's own record are filled in. `label` tells the cards apart."""
    key = derive(numbers_at(state + header(plan, KEY), np.int64)[0], -1 - label)
    maybe, first = knowledge.maybe_in(state, plan, seat), knowledge.first_copies(state, plan)
    room, unseen = stack_array(MOST_CONCEALED), 0
    for pile in range(header(plan, CONCEALED)):
        if not contains(row(plan, pile, SEERS), seat) and sizes(state, plan, pile)[0]:
            unseen |= only(pile)
            room[pile] = knowledge.unknown_places(state, plan, seat, pile)
    cards, allowed, count = stack_array(MOST_CARDS), stack_array(MOST_CARDS), 0
    for card in range(header(plan, KINDS)):
        for copy in range(first[card], first[card + 1]):
            if maybe[copy] & unseen:
                cards[count], allowed[count] = card, maybe[copy] & unseen
                count += 1
    homes, chosen = stack_array(MOST_CARDS), stack_array(MOST_CARDS)
    _find_homes(allowed, homes, count, room, derive(key, -1))
    for pile in members(unseen):
        held = 0
        for index in range(count):
            chosen[held] = cards[index]
            held += homes[index] == pile
        _fill(state, plan, seat, pile, chosen, held, derive(key, pile))
    for other in range(players(state, plan)):
        if other != seat:
            _forget_history(state, plan, other)
    return 0
