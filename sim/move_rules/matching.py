"""Finds, while a game is played, which legal moves fit a rule.

Rules are tables of numbers and not code. One compiled function reads them all, so trying another
rule compiles nothing.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from meeplesim._src.sim.compiler.pointers import array_at, word_in
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.move_rules.gauges import (
    Cell,
    OfFunction,
    OfView,
    kind_gauge,
    readable_moves,
)
from meeplesim._src.sim.move_rules.kinds import MOST_CONDITIONS, Kind
from meeplesim._src.sim.parts.bits import IN_WORD, WORD_BITS, WORD_SHIFT, members, only, size_of
from meeplesim._src.sim.parts.chance import random_below
from meeplesim._src.sim.parts.moves import NO_MOVE, View, allowed, count_allowed, random_allowed
from meeplesim._src.sim.parts.records import Array, Record, allocate, copy_into, record
from meeplesim._src.sim.play.players import PLAYER, ask

CELL = record(is_private=int, first_bit=int, bits_per_seat=int, bits=int, mask=int)
SPAN = record(first=np.int32, count=np.int32)
"""Which of a gauge's cells belong to one move. The count is -1 if it has no value for the move."""
GAUGE = record(spans=int, cells=int, cell_count=int, function=PLAYER)
"""`spans` and `cells` are addresses. A function has no cells."""
CONDITION = record(gauge=int, low=int, high=int, is_negated=bool)
KIND = record(moves=int, condition_count=int, conditions=(CONDITION, MOST_CONDITIONS))
"""`moves` is the address of a bit set."""
MATCHER = record(
    move_count=int,
    gauges=int,  # an address
    gauge_count=int,
    kinds=int,  # an address
    kind_count=int,
    families=int,  # the address of the game's own kind of each move, as a number
    asking=int,  # while a function runs, and after one has failed: its gauge, plus 1
)


def ask_about(player: Record, view: View) -> int:
    """The move that a player would make with this view."""
    return ask(player, view.table, view.me, view.rules, view.legal)


def read(view: View, matcher: Record, index: int, move: int) -> int:
    """A gauge's value for a move, or 0 if it has none."""
    gauge = array_at(matcher.gauges, matcher.gauge_count, GAUGE)[index]
    span = array_at(gauge.spans, matcher.move_count, SPAN)[move]
    if span.count < 0:
        return 0
    if gauge.cells == 0:
        if matcher.asking:  # an earlier function has failed
            return 0
        gauge.function.rng.position = move
        matcher.asking = index + 1
        doubled = ask_about(gauge.function, view)
        if doubled & 1 == 0:
            matcher.asking = 0
        return doubled >> 1
    total = 0
    for place in range(span.first, span.first + span.count):
        cell = array_at(gauge.cells, gauge.cell_count, CELL)[place]
        bit = cell.first_bit + cell.bits_per_seat * view.table.seat
        offset = 8 * (bit >> WORD_SHIFT)
        word = word_in(view.me, offset) if cell.is_private else word_in(view.table, offset)
        total += _bits_in(word, bit & IN_WORD, cell.bits) & cell.mask
    return total


def _bits_in(word: int, first: int, count: int) -> int:
    """Some bits of a word, as a signed number."""
    if count == WORD_BITS:
        return word
    number = (word >> first) & (only(count) - 1)
    sign = only(count - 1)
    return (number ^ sign) - sign


def find_moves(view: View, matcher: Record, number: int, found: Record) -> int:
    """Fill `found` with the legal moves that are of a kind, and say how many they are."""
    kind = array_at(matcher.kinds, matcher.kind_count, KIND)[number]
    words = len(view.legal.words)
    count = 0
    for word in range(words):
        moves = view.legal.words[word] & array_at(kind.moves, words, np.int64)[word]
        for index in range(kind.condition_count):
            condition = kind.conditions[index]
            for member in members(moves):
                value = read(view, matcher, condition.gauge, word * WORD_BITS + member)
                is_within = (condition.low <= value) & (value <= condition.high)
                # Whether a move fits is too random for the processor to predict a branch.
                moves ^= _bit(member) * (is_within == condition.is_negated)
        found.words[word] = moves
        count += size_of(moves)
    return count


def _bit(member: int) -> int:
    """As `only`, but the top bit is negative in plain Python too, as it is in a 64-bit word."""
    return -(2**63) if member == WORD_BITS - 1 else only(member)


def drop_move(moves: Record, move: int) -> None:
    """Take one move out of a set of moves."""
    moves.words[move >> WORD_SHIFT] &= ~_bit(move & IN_WORD)


class RuleTables:
    """Some kinds of move and gauges, as tables that never change. Threads may share them.

    `gauges` must include all that the kinds' conditions read.
    """

    def __init__(
        self, game: Game, kinds: Sequence[Kind], gauges: Sequence[OfView | OfFunction]
    ) -> None:
        self.game = game
        self._kept: list[Array] = []
        self.gauges = np.zeros(len(gauges), GAUGE)
        for gauge, entry in zip(gauges, self.gauges, strict=True):
            self._lay_out(gauge, entry)
        self.families = kind_gauge(game).by_move(game)
        words = game.legal_layout["words"].shape[0]
        places = {id(gauge): place for place, gauge in enumerate(gauges)}
        self.kinds = np.zeros(len(kinds), KIND)
        for kind, entry in zip(kinds, self.kinds, strict=True):
            is_of_kind = np.zeros(words * WORD_BITS, bool)
            is_of_kind[list(kind.moves)] = True
            entry["moves"] = self._keep(np.packbits(is_of_kind, bitorder="little"))
            entry["condition_count"] = len(kind.conditions)
            for index, each in enumerate(kind.conditions):
                place = places[id(each.gauge)]
                entry["conditions"][index] = (place, each.low, each.high, each.is_negated)

    def _keep(self, array: Array) -> int:
        self._kept.append(array)
        return int(array.ctypes.data)

    def _lay_out(self, gauge: OfView | OfFunction, entry: Record) -> None:
        spans = np.zeros(self.game.moves, SPAN)
        if (moves := readable_moves(gauge)) is not None:
            spans["count"] = -1
            spans["count"][list(moves)] = 0
        entry["spans"] = self._keep(spans)
        if isinstance(gauge, OfFunction):
            return
        cells: list[Cell] = []
        firsts: dict[int, int] = {}
        for move, own in gauge.cells.items():
            if id(own) not in firsts:  # many moves share their cells
                firsts[id(own)] = len(cells)
                cells += own
            spans[move] = (firsts[id(own)], len(own))
        entry["cells"] = self._keep(np.array([tuple(cell) for cell in cells], CELL))
        entry["cell_count"] = len(cells)


class Matcher:
    """What one thread needs to match rules. It owns the memory that `record` points to.

    `functions` has a `PLAYER` record for each gauge that is a function, by the gauge's place.
    """

    def __init__(self, tables: RuleTables, functions: Mapping[int, Record]) -> None:
        self._tables = tables
        self._gauges = tables.gauges.copy()
        for place, player in functions.items():
            self._gauges[place]["function"] = player
        self.record = allocate(MATCHER)
        self.record["move_count"] = tables.game.moves
        self.record["gauges"] = self._gauges.ctypes.data
        self.record["gauge_count"] = len(self._gauges)
        self.record["kinds"] = tables.kinds.ctypes.data
        self.record["kind_count"] = len(tables.kinds)
        self.record["families"] = tables.families.ctypes.data


def _attempt(player: Record, view: View) -> int:
    """Ask for a move, but forgive a failure: a strategy may rely on moves that are now barred."""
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
    """Pick a random permitted move, of the same kind as the wanted move if there is one."""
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
