"""Asks a strategy again, with only some of the moves legal."""

import numpy as np

from meeplesim._src.sim.compiler.pointers import array_at
from meeplesim._src.sim.parts.bits import WORD_BITS, members
from meeplesim._src.sim.parts.chance import random_below
from meeplesim._src.sim.parts.moves import NO_MOVE, View, allowed, count_allowed, random_allowed
from meeplesim._src.sim.parts.records import Record, copy_into
from meeplesim._src.sim.play.probes.matching import ask_about


def _attempt(player: Record, view: View) -> int:
    """A strategy may count on moves that the rules would always allow, and fail without them."""
    try:
        return ask_about(player, view)
    except Exception:
        return NO_MOVE


def second_choice(view: View, player: Record, permitted: Record, spare: Record) -> int:
    """The player's choice among the permitted moves, or `NO_MOVE` if it makes none of them.

    `spare` is room for a set of moves.
    """
    copy_into(spare.words, view.legal.words)
    copy_into(view.legal.words, permitted.words)
    move = _attempt(player, view)
    copy_into(view.legal.words, spare.words)
    if allowed(permitted, move):
        return move
    if count_allowed(permitted) == 1:
        return random_allowed(permitted, view.rng)
    return NO_MOVE


def random_move_like(view: View, matcher: Record, permitted: Record, wanted: int) -> int:
    """A permitted move, of the wanted kind if there is one: who wanted to play a card plays one."""
    families = array_at(matcher.families, matcher.move_count, np.int64)
    chosen = NO_MOVE
    seen = 0
    for word in range(len(permitted.words)):
        for member in members(permitted.words[word]):
            move = word * WORD_BITS + member
            if families[move] == families[wanted]:
                seen += 1
                if random_below(view.rng, seen) == 0:
                    chosen = move
    return chosen if seen else random_allowed(permitted, view.rng)
