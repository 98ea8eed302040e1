"""Invents the concealed piles from what one seat knows: any way to fill them is about as likely."""

from meeplesim._src.sim.kit import knowledge
from meeplesim._src.sim.kit.directory import compiled_once, whole
from meeplesim._src.sim.kit.piles import count_in
from meeplesim._src.sim.kit.stocks import MOST_CONCEALED, Stock, StoredPile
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
    """Give each card a pile. Those with the fewest piles choose first.

    That is exact if the cards' sets of piles nest. Otherwise random swaps even it out.
    """
    widths = last = 0
    do_nest = True
    for card in range(count):
        homes[card] = _NOWHERE
        widths |= only(size_of(allowed[card]))
    for width in members(widths):
        for card in range(count):
            if size_of(allowed[card]) != width:
                continue
            if width > 1:
                do_nest = do_nest and not last & ~allowed[card]
                last = allowed[card]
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
        one = scaled(chance, count)
        other = scaled(chance >> 32, count)
        if contains(allowed[one], homes[other]) and contains(allowed[other], homes[one]):
            homes[one], homes[other] = homes[other], homes[one]


def _fill(pile: StoredPile, seat: int, cards: Array, count: int, key: int) -> None:
    """Put the cards in the places of the pile that the seat does not know."""
    if pile.is_hand:
        for index in range(count):
            count_in(pile, cards[index], 1)
        return
    for place in range(pile.size):
        card = pile.pins[seat][place] - 1
        if card < 0:
            index = scaled(derive(key, place), count)
            count -= 1
            card = cards[index]
            cards[index] = cards[count]
        pile.order[place] = card
        count_in(pile, card, 1)


def _unseen_piles(stock: Stock, seat: int) -> int:
    """The bit set of the piles that hold cards which the seat cannot look at."""
    unseen = 0
    for index in range(1, stock.concealed_count):
        if stock.piles[index].size and not contains(stock.piles[index].seers, seat):
            unseen |= only(index)
    return unseen


def _forget_history(stock: Stock, seat: int) -> None:
    """Give another seat the knowledge of someone who has just sat down with its hands."""
    for index in range(1, stock.concealed_count):
        if stock.piles[index].is_face_down:
            knowledge.update_known_top(stock.piles[index], seat)
    unseen = _unseen_piles(stock, seat)
    for card in range(stock.kinds):
        copy = whole(stock.first_copy[card])
        for index in members(unseen):
            for _ in range(stock.piles[index].counts[card]):
                knowledge.note(stock, seat, card, copy, unseen)
                copy += 1


@compiled_once
def imagine(stock: Stock, seat: int) -> int:
    """Fill the concealed piles of a state that has only the table and the seat's own record."""
    key = derive(stock.key, -1 - stock.stream)
    unseen = _unseen_piles(stock, seat)
    room = stack_array(MOST_CONCEALED)
    for pile in members(unseen):
        room[pile] = knowledge.unknown_places(stock.piles[pile], seat)

    cards = stack_array(MOST_CARDS)
    allowed = stack_array(MOST_CARDS)
    count = 0
    for card in range(stock.kinds):
        for copy in range(stock.first_copy[card], stock.first_copy[card + 1]):
            if stock.maybe_in[seat][copy] & unseen:
                cards[count] = card
                allowed[count] = stock.maybe_in[seat][copy] & unseen
                count += 1

    homes = stack_array(MOST_CARDS)
    _find_homes(allowed, homes, count, room, derive(key, -1))
    chosen = stack_array(MOST_CARDS)
    for pile in members(unseen):
        held = 0
        for index in range(count):
            chosen[held] = cards[index]
            held += homes[index] == pile
        _fill(stock.piles[pile], seat, chosen, held, derive(key, pile))
    for other in range(stock.players):
        if other != seat:
            _forget_history(stock, other)
    return 0
