"""Random streams and shuffles. The generator is SplitMix64."""

import numpy as np

from meeplesim._src.sim.parts.bits import (
    IN_WORD,
    WORD_BITS,
    WORD_SHIFT,
    all_below,
    contains,
    nth_member,
    only,
    size_of,
)
from meeplesim._src.sim.parts.primitive import primitive
from meeplesim._src.sim.parts.records import Array, Record, clear, record

STREAM = record(position=np.int64)

GOLDEN_GAMMA = 0x9E3779B97F4A7C15
MIX_STEPS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
LAST_SHIFT = 31
_WORD = (1 << 64) - 1
_LOW_HALF = (1 << 32) - 1


@primitive
def derive(key: int, label: int) -> int:
    """Output number `label` of the generator seeded with `key`: a fresh 64-bit key."""
    mixed = (int(key) + (int(label) + 1) * GOLDEN_GAMMA) & _WORD
    for shift, multiplier in MIX_STEPS:
        mixed = ((mixed ^ (mixed >> shift)) * multiplier) & _WORD
    mixed ^= mixed >> LAST_SHIFT
    return mixed - (mixed >> 63 << 64)


@primitive
def next_key(rng: Record) -> int:
    """The stream's next 64 bits."""
    key = derive(rng.position, 0)
    rng.position = (rng.position + GOLDEN_GAMMA) & _WORD
    return key


def scaled(key: int, count: int) -> int:
    # Multiplying instead of rejecting favours some results, by at most count / 2**32.
    return ((key & _LOW_HALF) * count) >> 32


def random_below(rng: Record, count: int) -> int:
    """A random whole number from 0 to `count` - 1. `count` is at most 2**31."""
    if count > 1 << 31:
        raise ValueError("random_below takes a count of at most 2**31")
    return scaled(next_key(rng), count)


def random_fraction(rng: Record) -> float:
    """A random number from 0 up to, but not including, 1."""
    return (next_key(rng) & _LOW_HALF) / (_LOW_HALF + 1)


def random_member(rng: Record, bits: int) -> int:
    """A random member of a bit set that is not empty."""
    return nth_member(bits, random_below(rng, size_of(bits)))


def shuffle(items: Array, count: int, key: int) -> None:
    """Shuffle the first `count` items. The same key gives the same order."""
    for place in range(1, count):
        other = scaled(derive(key, place), place + 1)
        items[place], items[other] = items[other], items[place]


MOST_CARDS = 512
_CARD_BITS = 8
_SLOT_BITS = 11
_SLOTS = (1 << _SLOT_BITS) + MOST_CARDS
_SLOT_WORDS = _SLOTS // WORD_BITS
_RANK_BITS = 62
_RANK = (1 << _RANK_BITS) - (1 << _CARD_BITS)


@primitive
def stack_array(length: int) -> Array:
    """Whole numbers that live until the calling function returns. `length` is a constant."""
    from meeplesim._src.sim.parts.plain import plain

    return plain(np.zeros(length, np.int64))


def shuffle_deck(deck: Array, copies: Array, key: int) -> int:
    """Fill `deck` with `copies[card]` of each card, shuffled, and return how many there are.

    Each copy draws its own rank in the deck. So two variants that differ by a few cards deal the
    others in the same order, which keeps a comparison of them paired.
    """
    ranks = stack_array(MOST_CARDS)
    count = 0
    for card in range(len(copies)):
        if count + copies[card] > MOST_CARDS or card >> _CARD_BITS:
            raise ValueError("shuffle_deck takes at most 512 cards, of at most 256 kinds")
        for copy in range(copies[card]):
            ranks[count] = (derive(key, card * MOST_CARDS + copy) & _RANK) | card
            count += 1
    _deal_in_order(deck, ranks, count)
    return count


def _deal_in_order(deck: Array, ranks: Array, count: int) -> None:
    """Sort random ranks, and fill the deck with the cards that their last bits hold.

    A rank's first bits give its slot in a sparse table. If that is taken, the higher of the two
    ranks moves on to the next slot, so the table is always in order.
    """
    table = stack_array(_SLOTS)
    taken = stack_array(_SLOT_WORDS)
    clear(taken)
    slots = stack_array(MOST_CARDS)
    for index in range(count):
        rank = ranks[index]
        slot = rank >> (_RANK_BITS - _SLOT_BITS)
        while contains(taken[slot >> WORD_SHIFT], slot & IN_WORD):
            other = table[slot]
            table[slot] = min(rank, other)
            rank = max(rank, other)
            slot += 1
        table[slot] = rank
        taken[slot >> WORD_SHIFT] |= only(slot & IN_WORD)
        slots[index] = slot

    # A card's place is the number of taken slots below its own. Counting them needs no branch.
    taken_before = stack_array(_SLOT_WORDS)
    total = 0
    for word in range(_SLOT_WORDS):
        taken_before[word] = total
        total += size_of(taken[word])
    for index in range(count):
        slot = slots[index]
        word = slot >> WORD_SHIFT
        place = taken_before[word] + size_of(taken[word] & all_below(slot & IN_WORD))
        deck[place] = table[slot] & all_below(_CARD_BITS)
