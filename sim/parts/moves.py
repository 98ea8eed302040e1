"""The set of legal moves: games fill it, and strategies choose from it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

import numpy as np
from typing_extensions import TypeVar

from meeplesim._src.sim.parts.bits import (
    IN_WORD,
    WORD_BITS,
    WORD_SHIFT,
    contains,
    members,
    nth_member,
    only,
    only_if,
    size_of,
)
from meeplesim._src.sim.parts.chance import random_below
from meeplesim._src.sim.parts.fields import Row
from meeplesim._src.sim.parts.records import Array, Layout, Record, record
from meeplesim._src.sim.parts.state import Private, Public

NO_MOVE = -1
_BEYOND_ANY = 1 << 62
_WHOLE_WORD = 2**WORD_BITS - 1


class Legal:
    """The legal moves, as type checkers see them. A game fills it with `allow` and `allow_each`."""

    words: Row[int]
    listed: Row[int]


InForce = TypeVar("InForce", default=Any)
Params = TypeVar("Params", default=Any)
Memory = TypeVar("Memory", default=Any)


class View(NamedTuple, Generic[Public, Private, InForce, Params, Memory]):
    """All that a strategy is given. Nothing in it tells what its seat may not know.

    `View[Table, Private, Rules, Params, Memory]` lets a type checker see the fields.
    """

    table: Public
    """What everyone can see. `table.seat` is the seat to move."""
    me: Private
    """What only this seat knows."""
    rules: InForce
    """The options in force, and `players`."""
    params: Params
    """The strategy's own parameters."""
    memory: Memory
    """The strategy's own notes, zeroed before each game."""
    rng: Record
    """The strategy's own random stream."""
    legal: Legal
    """The legal moves; read them with `legal_moves` and `is_legal`."""


if not TYPE_CHECKING:
    # The arguments serve only type checkers, and Python 3.13 fails to fill in a default among them.
    View.__class_getitem__ = classmethod(lambda cls, arguments: cls)

AView = TypeVar("AView", bound=View)


def legal_layout(moves: int) -> Layout:
    """A bit for each of a game's moves, and room to list them."""
    words = -(-moves // WORD_BITS)
    return record(words=(np.int64, words), listed=(np.int16, words * WORD_BITS))


def allow(legal: Legal, move: int) -> None:
    """Make one move legal."""
    if move < 0:
        raise IndexError("a move cannot be negative")
    legal.words[move >> WORD_SHIFT] |= only(move & IN_WORD)


def allow_each(legal: Legal, first_move: int, bits: int) -> None:
    """Make `first_move + member` legal for each member of a bit set, whose members are below 63."""
    word, offset = first_move >> WORD_SHIFT, first_move & IN_WORD
    legal.words[word] |= (bits << offset) & _WHOLE_WORD
    if offset and bits >> (WORD_BITS - offset):
        legal.words[word + 1] |= bits >> (WORD_BITS - offset)


def allowed(legal: Legal, move: int) -> bool:
    if move < 0 or move >= len(legal.words) * WORD_BITS:
        return False
    return contains(legal.words[move >> WORD_SHIFT], move & IN_WORD)


def count_allowed(legal: Legal) -> int:
    count = 0
    for word in range(len(legal.words)):
        count += size_of(legal.words[word])
    return count


def list_allowed(legal: Legal) -> Array:
    count = 0
    for word in range(len(legal.words)):
        for member in members(legal.words[word]):
            legal.listed[count] = word * WORD_BITS + member
            count += 1
    return legal.listed[:count]


def random_allowed(legal: Legal, rng: Record) -> int:
    place = random_below(rng, count_allowed(legal))
    # Written without an early exit, because the processor cannot predict which word it is.
    word = 0
    bits = legal.words[0]
    for following in range(1, len(legal.words)):
        size = size_of(bits)
        beyond = place >= size
        place -= size * beyond
        word += beyond
        next_bits = legal.words[following]
        bits = next_bits if beyond else bits
    return word * WORD_BITS + nth_member(bits, place)


def is_legal(view: View, move: int) -> bool:
    """Whether the seat may make this move now."""
    return allowed(view.legal, move)


def legal_moves(view: View) -> Array:
    """The legal moves, in rising order."""
    return list_allowed(view.legal)


def random_move(view: View) -> int:
    """A legal move, each as likely as any other."""
    return random_allowed(view.legal, view.rng)


def best_move(view: AView, worth: Callable[[AView, int], float]) -> int:
    """The legal move for which `worth(view, move)` is highest. Ties are broken at random."""
    best, best_worth, ties = NO_MOVE, -np.inf, 0
    for word in range(len(view.legal.words)):
        for member in members(view.legal.words[word]):
            move = word * WORD_BITS + member
            move_worth = worth(view, move)
            if move_worth > best_worth:
                best, best_worth, ties = move, move_worth, 1
            elif move_worth == best_worth:
                ties += 1
                if random_below(view.rng, ties) == 0:
                    best = move
    return best


def with_most(view: AView, bits: int, measure: Callable[[AView, int], int]) -> tuple[int, int]:
    """The members of a bit set whose `measure(view, member)` is highest, and that whole number.

    Without members, the number is lower than any other.
    """
    best, most = 0, -_BEYOND_ANY
    for member in members(bits):
        found = measure(view, member)
        best = best * (found <= most) | only_if(member, found >= most)
        most = max(most, found)
    return best, most


def with_least(view: AView, bits: int, measure: Callable[[AView, int], int]) -> tuple[int, int]:
    """Like `with_most`, for the lowest measure."""
    best, least = 0, _BEYOND_ANY
    for member in members(bits):
        found = measure(view, member)
        best = best * (found >= least) | only_if(member, found <= least)
        least = min(least, found)
    return best, least
