"""Solves a small game that has no chance and no secrets, by searching every position.

In such a game one line of play decides everything, and trained players can all miss it.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, TypeAlias

import numpy as np

from meeplesim._src.analysis.panel.inquiry import Solution, Verdict
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.records import Array, bytes_of
from meeplesim._src.sim.play.match import Match

MOST_STEPS = 150_000
_DEEPEST = 400
_PROBING_STEPS = 8000

Shares: TypeAlias = tuple[float, ...]
"""Each seat's share of the win."""


class _TooLargeError(Exception):
    pass


class _SecretError(Exception):
    """Two positions look the same to the seat that has to move."""


@dataclass(frozen=True)
class _Position:
    outcomes: frozenset[Shares]
    """Every result that perfect play can lead to from here."""
    mean: Shares


class _Board:
    """A match whose positions can be told apart, kept and set up again."""

    def __init__(self, rules: Rules) -> None:
        self.match = Match(rules)
        self._bytes = bytes_of(self.match.state)
        self._fields: Mapping[str, Any] = rules.game.state_layout.fields or {}
        self._telling = self._all_but("key", "tally")
        self._lasting = self._all_but("key", "tally", "points")

    def _all_but(self, *names: str) -> Array:
        kept = np.ones(len(self._bytes), bool)
        for kind, offset, *_ in (self._fields[name] for name in names):
            kept[offset : offset + kind.itemsize] = False
        return np.flatnonzero(kept)

    def position(self) -> bytes:
        return bytes(self._bytes[self._telling])

    def without_points(self) -> bytes:
        """Points that a seat's view lacks still follow from moves that it saw."""
        return bytes(self._bytes[self._lasting])

    def saved(self) -> Array:
        return np.array(self._bytes)

    def restore(self, saved: Array) -> None:
        self._bytes[:] = saved


def _has_secret_move(board: _Board, moves: Sequence[int]) -> bool:
    """Whether two of these moves lead to positions that the next seat cannot tell apart."""
    match = board.match
    before = board.saved()
    seen: dict[bytes, bytes] = {}
    for move in moves:
        match.apply(move)
        position = board.without_points()
        is_secret = (
            not match.over and seen.setdefault(match.view_bytes(match.seat), position) != position
        )
        board.restore(before)
        if is_secret:
            return True
    return False


def _has_chance_or_secrets(board: _Board) -> bool:
    """Plays random games, and then the same moves again from another seed."""
    match = board.match
    chooser = random.Random(0)
    steps = 0
    for deal in range(_PROBING_STEPS):
        match.restart(0, deal)
        line = [(board.position(), -1)]
        while not match.over and steps < _PROBING_STEPS:
            legal = match.legal_moves()
            if _has_secret_move(board, chooser.sample(legal, min(len(legal), 2))):
                return True
            move = chooser.choice(legal)
            match.apply(move)
            line.append((board.position(), move))
            steps += 1
        match.restart(1, deal)
        for position, move in line:
            if move >= 0:
                match.apply(move)
            if board.position() != position:
                return True
        if steps >= _PROBING_STEPS:
            break
    return False


class Solver:
    """Backward induction. `solution` is None if the game has chance or secrets, or is too large.

    It also finds, for each set of moves, whether the set is ever better and ever worse than the
    other moves on offer.
    """

    def __init__(self, rules: Rules, sets: Sequence[frozenset[int]]) -> None:
        self._board = _Board(rules)
        self._seats = range(rules.players)
        self._sets = sets
        self._positions: dict[bytes, _Position] = {}
        self._views: dict[bytes, bytes] = {}
        self._steps = 0
        self._comparisons: list[set[int]] = [set() for _ in sets]
        self.solution: Solution | None = None
        self.is_too_large = False
        if _has_chance_or_secrets(self._board):
            return
        self._board.match.restart(0)
        try:
            start = self._solved(0)
        except _TooLargeError:
            self.is_too_large = True
        except _SecretError:
            pass
        else:
            by_seat = list(zip(*start.outcomes, strict=True))
            lowest = list(map(min, by_seat))
            highest = list(map(max, by_seat))
            self.solution = Solution(len(self._positions), list(start.mean), lowest, highest)

    def _solved(self, depth: int) -> _Position:
        board = self._board
        match = self._board.match
        key = board.position()
        if key in self._positions:
            return self._positions[key]
        if match.over:
            shares = tuple(map(match.win_share, self._seats))
            return self._positions.setdefault(key, _Position(frozenset([shares]), shares))
        seat = match.seat
        before = board.saved()
        whole = board.without_points()
        if self._views.setdefault(match.view_bytes(seat), whole) != whole:
            raise _SecretError
        after = {}
        for move in match.legal_moves():
            self._steps += 1
            if self._steps > MOST_STEPS or depth > _DEEPEST:
                raise _TooLargeError
            match.apply(move)
            after[move] = self._solved(depth + 1)
            board.restore(before)
        return self._positions.setdefault(key, self._best_of(seat, after))

    def _best_of(self, seat: int, after: dict[int, _Position]) -> _Position:
        assured = max(min(shares[seat] for shares in each.outcomes) for each in after.values())
        outcomes = {s for each in after.values() for s in each.outcomes if s[seat] >= assured}
        worth = {move: round(each.mean[seat], 9) for move, each in after.items()}
        most = max(worth.values())
        best = [after[move].mean for move in after if worth[move] == most]
        for moves, comparisons in zip(self._sets, self._comparisons, strict=True):
            inside = [value for move, value in worth.items() if move in moves]
            outside = [value for move, value in worth.items() if move not in moves]
            if inside and outside:
                comparisons.add(int(np.sign(max(inside) - max(outside))))
        return _Position(frozenset(outcomes), tuple(map(fmean, zip(*best, strict=True))))

    def verdict(self, place: int) -> Verdict:
        """Of the set of moves in this place, over every position of the game."""
        comparisons = self._comparisons[place]
        if not comparisons:
            return "never a choice"
        if 1 in comparisons and -1 not in comparisons:
            return "dominant"
        if -1 in comparisons and 1 not in comparisons:
            return "dead"
        return "used"
