"""Moves cards between piles, and tells each seat just what it would see at the table.

`stocks` explains the parts of a pile, and `knowledge` how a seat locates, releases or pins a card.
"""

import numpy as np

from meeplesim._src.sim.kit import knowledge, swaps
from meeplesim._src.sim.kit.directory import compiled_once, kit_primitive, whole
from meeplesim._src.sim.kit.stocks import (
    ANY,
    CHOICES_PER_WORD,
    EVERYONE,
    MOST_CONCEALED,
    MOVED,
    NO_CARD,
    SHOWN,
    SHUFFLED,
    Stock,
    Stocks,
    StoredPile,
    report,
)
from meeplesim._src.sim.parts.bits import all_below, contains, lowest, members, only, only_if
from meeplesim._src.sim.parts.chance import derive, scaled, shuffle_deck, stack_array
from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.records import Array

FACE_UP, UNDER = 1, 2
"""The ways in which cards can be moved. They add up."""


@kit_primitive
def first_of(numbers: Array, length: int) -> Array:
    """The start of a handle's array, as an array that knows its length."""
    return plain(np.ctypeslib.as_array(numbers, (length,)))


def _next_key(pile: StoredPile) -> int:
    """Each pile has chance of its own, so a variant that shuffles one more leaves the others be."""
    pile.uses += 1
    return derive(derive(pile.stock.key, pile.stream), pile.uses)


def count_in(pile: StoredPile, card: int, more: int) -> None:
    """Add to the copies of a card that the pile counts."""
    copies = pile.counts[card] + more
    pile.counts[card] = copies
    word = 0
    bit = card
    while bit >= CHOICES_PER_WORD:  # which is quicker than to divide, since it seldom is
        word += 1
        bit -= CHOICES_PER_WORD
    pile.present[word] = pile.present[word] & ~only(bit) | only_if(bit, copies > 0)


def _card_at(pile: StoredPile, place: int) -> int:
    """A hand is taken to be sorted."""
    if not pile.is_hand:
        return whole(pile.order[place])
    for first in range(0, pile.stock.kinds, CHOICES_PER_WORD):
        for bit in members(pile.present[first // CHOICES_PER_WORD]):
            place -= pile.counts[first + bit]
            if place < 0:
                return first + bit
    return NO_CARD


def _remove(pile: StoredPile, card: int) -> None:
    """Take out the topmost copy."""
    count_in(pile, card, -1)
    pile.size -= 1
    if pile.is_hand:
        return
    order = pile.order
    place = pile.size
    carried = order[place]
    order[place] = 0
    while carried != card:
        place -= 1
        order[place], carried = carried, order[place]


def _insert(pile: StoredPile, card: int, under: bool) -> None:
    count_in(pile, card, 1)
    pile.size += 1
    if pile.is_hand:
        return
    place = pile.size - 1
    while under and place:
        pile.order[place] = pile.order[place - 1]
        place -= 1
    pile.order[place] = card


def _update_top(pile: StoredPile) -> None:
    """Keep up the fields in which strategies read the top card."""
    if pile.seers == EVERYONE:
        # An empty pile reads its first place all the same, which spares the processor a branch.
        top = whole(pile.order[max(pile.size - 1, 0)])
        pile.top = top if pile.size else -1
    elif pile.is_face_down:
        for seat in range(pile.stock.observers):
            knowledge.update_known_top(pile, seat)


def _others(pile: StoredPile, seers: int) -> int:
    """The bit set of the observers that are not among the seers."""
    return all_below(pile.stock.observers) & ~seers


def _knows_top(pile: StoredPile, seat: int, count: int) -> bool:
    """Whether the seat knows each of the top cards of a pile that it cannot look at."""
    if not pile.is_face_down:
        return False
    for place in range(pile.size - count, pile.size):  # noqa: SIM110 (all() does not compile)
        if not pile.pins[seat][place]:
            return False
    return True


def _witness(
    source: StoredPile, target: StoredPile, seat: int, card: int, sees: bool, under: bool
) -> None:
    """The card has left the source, and is about to enter the target."""
    is_located = contains(source.seers, seat)
    if source.is_face_down:
        is_located = source.pins[seat][source.size] != 0
        source.pins[seat][source.size] = 0
    if sees and not is_located:
        knowledge.locate(source, seat, card)
    if target.is_face_down:
        pins = target.pins[seat]
        place = target.size
        while under and place:
            pins[place] = pins[place - 1]
            place -= 1
        pins[place] = card + 1 if sees or is_located else 0
    elif (sees or is_located) and not contains(target.seers, seat):
        knowledge.release(target, seat, card)


@compiled_once
def rule_out(pile: StoredPile) -> int:
    """A concealed pile has run empty, so no card can be there."""
    for seat in members(_others(pile, pile.seers)):
        knowledge.rule_out(pile, seat)
    return 0


def _settle(source: StoredPile, target: StoredPile) -> None:
    if source.seers != EVERYONE and not source.size:
        rule_out(source)
    _update_top(source)
    _update_top(target)


def _holds(pile: StoredPile, card: int) -> bool:
    return 0 <= card < pile.stock.kinds and pile.counts[card] > 0


def shift(source: StoredPile, target: StoredPile, card: int) -> int:
    """A quick `carry` of one card, for a game in which no knowledge is kept."""
    if card == ANY and source.size and not source.is_hand:
        card = whole(source.order[source.size - 1])
    elif not _holds(source, card):
        return carry(source, target, card, 1, 0)
    _remove(source, card)
    _insert(target, card, False)
    if source.seers == EVERYONE:
        _update_top(source)
    if target.seers == EVERYONE:
        target.top = card
    return card


@compiled_once
def lay(hand: StoredPile, target: StoredPile, card: int) -> int:
    """A quick `carry` of one card, for the common case that it goes from a hand to an open pile."""
    if not (hand.is_hand and target.seers == EVERYONE and _holds(hand, card)):
        return carry(hand, target, card, 1, 0)
    swaps.forget(hand.stock)
    _remove(hand, card)
    for seat in members(_others(hand, hand.seers)):
        knowledge.locate(hand, seat, card)
    _insert(target, card, False)
    target.top = card
    if not hand.size:
        rule_out(hand)
    report((MOVED, hand, target, card, EVERYONE, True))
    return card


def _is_plain_draw(deck: StoredPile, hand: StoredPile) -> bool:
    """Whether nobody knows the deck's top two cards, and the draw tells onlookers nothing new."""
    if not (deck.is_face_down and deck.size > 1):
        return False
    is_plain = True
    for seat in range(deck.stock.observers):
        is_plain &= deck.pins[seat][deck.size - 1] | deck.pins[seat][deck.size - 2] == 0
        is_plain &= contains(hand.seers, seat) | knowledge.is_mixed(deck, hand, seat)
    return is_plain


@compiled_once
def take(source: StoredPile, hand: StoredPile) -> int:
    """A quick `carry` of the top card, for the common case that it goes into a hand."""
    is_open = source.seers == EVERYONE and source.size > 0
    if not (hand.is_hand and (is_open or _is_plain_draw(source, hand))):
        return carry(source, hand, ANY, 1, 0)
    swaps.forget(hand.stock)
    card = _card_at(source, source.size - 1)
    _remove(source, card)
    _insert(hand, card, False)
    if is_open:
        _update_top(source)
        for seat in members(_others(hand, hand.seers)):
            knowledge.release(hand, seat, card)
    else:
        for seat in members(hand.seers & all_below(hand.stock.observers)):
            knowledge.locate(source, seat, card)
    report((MOVED, source, hand, card, source.seers | hand.seers, False))
    return card


def _refuse_impossible(source: StoredPile, card: int, count: int) -> None:
    if card != ANY and not _holds(source, card):
        raise ValueError("that card is not in the pile")
    if count < 0:
        raise ValueError("a number of cards cannot be negative")
    if count > source.size > 0:
        raise ValueError("the pile has too few cards")
    if count > source.size:
        raise ValueError("the pile is empty")


def _bury(source: StoredPile, deck: StoredPile, count: int) -> int:
    """A quick `carry` from an open pile to the top of a deck, as when a round is cleared away."""
    card = NO_CARD
    for _ in range(count):
        card = _card_at(source, source.size - 1)
        _remove(source, card)
        for seat in range(deck.stock.observers):
            deck.pins[seat][deck.size] = card + 1
        _insert(deck, card, False)
        report((MOVED, source, deck, card, EVERYONE, False))
    _update_top(source)
    _update_top(deck)
    return card


@compiled_once
def carry(source: StoredPile, target: StoredPile, card: int, count: int, ways: int) -> int:
    """Move one card; or `count` of `ANY`, one by one from the top. Returns the last one moved."""
    _refuse_impossible(source, card, count)
    stock = source.stock
    under = ways & UNDER != 0
    seers = EVERYONE if ways & FACE_UP else source.seers | target.seers
    is_between_seats = source.is_hand and target.is_hand and source.seers and target.seers
    is_chosen = card != ANY or count == source.size
    may_be_a_swap = is_between_seats and source.index != target.index and is_chosen
    may_be_a_swap = may_be_a_swap and seers != EVERYONE
    if may_be_a_swap:
        swaps.before_passing(source, target)
    else:
        swaps.forget(stock)
    if source.seers == EVERYONE and target.is_face_down and card == ANY and not under:
        return _bury(source, target, count)
    if card != ANY and source.is_face_down:
        # Where it lay must not show in anyone's notes.
        seers = EVERYONE
        for seat in range(stock.observers):
            knowledge.unpin(source, seat)
    for seat in members(_others(source, seers) if count else 0):
        if not (knowledge.is_mixed(source, target, seat) or _knows_top(source, seat, count)):
            knowledge.blur(source, target, seat)
    is_blind = source.is_hand and (count < source.size or target.is_face_down)
    moved = card if count else NO_CARD
    for _ in range(count):
        if card == ANY:
            place = scaled(_next_key(source), source.size) if is_blind else source.size - 1
            moved = _card_at(source, place)
        _remove(source, moved)
        for seat in members(_others(source, source.seers & target.seers)):
            _witness(source, target, seat, moved, contains(seers, seat), under)
        _insert(target, moved, under)
        report((MOVED, source, target, moved, seers, card != ANY))
    _settle(source, target)
    if may_be_a_swap:
        swaps.after_passing(stock, count)
    return moved


@compiled_once
def shuffle(pile: StoredPile) -> int:
    if pile.is_hand:
        return 0
    for seat in range(pile.stock.observers if pile.is_face_down else 0):
        knowledge.unpin(pile, seat)
    counts = first_of(pile.counts, pile.stock.kinds)
    shuffle_deck(first_of(pile.order, pile.size), counts, _next_key(pile))
    _update_top(pile)
    report((SHUFFLED, pile))
    return 0


@compiled_once
def show(pile: StoredPile, seats: int, count: int) -> int:
    """Let a bit set of seats look at a hand, or at the top cards of a face-down pile."""
    swaps.forget(pile.stock)
    lowest_place = max(pile.size - count, 0)
    for seat in members(seats & _others(pile, pile.seers)):
        if pile.is_hand:
            knowledge.pick_up(pile, seat)
            knowledge.let_go_of(pile, seat)
            continue
        pins = pile.pins[seat]
        for place in range(lowest_place, pile.size):
            if not pins[place]:
                knowledge.locate(pile, seat, whole(pile.order[place]))
                pins[place] = pile.order[place] + 1
        if not knowledge.unknown_places(pile, seat):
            knowledge.rule_out(pile, seat)
        knowledge.update_known_top(pile, seat)
    for place in range(pile.size - 1, lowest_place - 1, -1):
        report((SHOWN, pile, _card_at(pile, place), seats))
    return 0


def _seat_in(stock: Stock, seat: int, step: int) -> int:
    """The next seat in this direction that is not out, or else this one."""
    for distance in range(1, stock.players):
        other = (seat + step * distance + stock.players) % stock.players
        if not stock.out[other]:
            return other
    return seat


def _exchange(first: Array, second: Array, length: int) -> None:
    for place in range(length):
        first[place], second[place] = second[place], first[place]


def _exchange_hands(first: StoredPile, second: StoredPile) -> None:
    """Their cards change places, and so does what each seat knows to be in them."""
    stock = first.stock
    first.size, second.size = second.size, first.size
    _exchange(first.counts, second.counts, stock.kinds)
    _exchange(first.present, second.present, (stock.kinds - 1) // CHOICES_PER_WORD + 1)
    for seat in range(stock.observers):
        _exchange(first.known[seat], second.known[seat], stock.kinds)


@compiled_once
def pass_on(first_hand: StoredPile, step: int) -> int:
    """Each seat that is not out gives its hand to the next. `first_hand` is seat 0's."""
    stock = first_hand.stock
    swaps.forget(stock)
    goes_to = stack_array(MOST_CONCEALED)
    givers = 0
    for seat in range(stock.players):
        if not stock.out[seat]:
            givers |= only(seat)
            hand = stock.piles[first_hand.index + seat]
            target = stock.piles[first_hand.index + _seat_in(stock, seat, step)]
            goes_to[hand.index] = target.index
            if stock.observers:
                knowledge.let_go_of(hand, seat)
            for place in range(hand.size):
                seers = hand.seers | target.seers
                report((MOVED, hand, target, _card_at(hand, place), seers, False))
    for seat in range(stock.observers):
        knowledge.follow(stock, seat, givers << first_hand.index, goes_to)
    if givers:
        first = stock.piles[first_hand.index + lowest(givers)]
        index = goes_to[first.index]
        while index != first.index:
            _exchange_hands(first, stock.piles[index])
            index = goes_to[index]
    for seat in members(givers if stock.observers else 0):
        knowledge.pick_up(stock.piles[first_hand.index + seat], seat)
    return 0


def set_out(stocks: Stocks, rules: Array) -> None:
    """Put each set of cards in its first pile, with as many copies as the rules say."""
    for index in range(stocks.count):
        stock = stocks.each[index]
        for card in range(stock.kinds):
            stock.first_copy[card + 1] = stock.first_copy[card] + rules[stock.copies_at + card]
        lay_out(stock)


def end_move(stocks: Stocks) -> None:
    for index in range(stocks.count):
        swaps.forget(stocks.each[index])


@compiled_once
def lay_out(stock: Stock) -> int:
    pile = stock.first_pile
    for card in range(stock.kinds):
        for copy in range(stock.first_copy[card], stock.first_copy[card + 1]):
            _insert(pile, card, False)
            for seat in range(stock.observers if pile.is_face_down else 0):
                knowledge.note(stock, seat, card, copy, only(pile.index))
    if pile.is_face_down:
        shuffle(pile)
    for index in range(1, stock.pile_count):
        _update_top(stock.piles[index])
        for seat in range(stock.players if stock.piles[index].is_face_down else 0):
            knowledge.update_known_top(stock.piles[index], seat)  # even if there is no observer
    return 0
