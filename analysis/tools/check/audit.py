"""Watches a game run as plain Python, for the mistakes that machine code makes in silence."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.diagnosis import place
from meeplesim._src.sim.compiler.reach import is_users_module
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts import chance, records
from meeplesim._src.sim.parts.plain import watcher
from meeplesim._src.sim.parts.records import Array, Layout, Record
from meeplesim._src.sim.play.interpreter import Interpreter
from meeplesim._src.sim.play.match import Match

INDEXES, CHANCE = "indexes", "chance"
"""The checks that the audit serves."""
_FACE_DOWN_NAMES = ("deck", "bag")


@dataclass(frozen=True)
class Slip:
    check: str
    problem: str
    line: str
    is_fault: bool = True
    """Else it may be meant, and gets a warning."""


@dataclass(frozen=True)
class Draw:
    """One use of chance."""

    key: int
    label: int | None
    """None for a shuffle."""
    line: str


def _line() -> str:
    """The innermost line of the game's code that is running."""
    frame: FrameType | None = sys._getframe()
    while frame:
        module = frame.f_globals.get("__name__", "")
        if is_users_module(module) or module.startswith("meeplesim._src.sim.games"):
            return place(frame.f_code.co_filename, frame.f_lineno)
        if module == Match.__module__:  # beyond it lies whoever called `check`
            break
        frame = frame.f_back
    return ""


def _start(array: Any) -> int:
    return int(np.asarray(array).__array_interface__["data"][0])


def _addresses(array: Array) -> list[int]:
    grids = np.indices(array.shape, sparse=True)
    offsets = sum((grid * step for grid, step in zip(grids, array.strides, strict=True)), 0)
    return list((_start(array) + np.ravel(offsets)).tolist())


def _picked(array: Array, index: Any) -> Array:
    """As `array[index]`, but always an array, which knows where it lies."""
    return array[(*index, ...) if isinstance(index, tuple) else (index, ...)]


def _field_at(layout: Layout, offset: int) -> Iterator[str]:
    for name, (kind, start, *_) in (layout.fields or {}).items():
        if start <= offset < start + kind.itemsize:
            yield name
            yield from _field_at(kind.base, (offset - start) % kind.base.itemsize)


class Auditor:
    """A match whose reads, writes and uses of chance are watched while it takes a `step`."""

    def __init__(self, rules: Rules) -> None:
        self.slips: list[Slip] = []
        self.draws: list[Draw] = []
        self._doubts: list[Slip] = []
        self._is_nudging = False
        self._signs: dict[tuple[Any, ...], set[bool]] = {}
        self._written: set[int] = set()
        self._past_the_end: set[int] = set()
        watched: dict[Callable[..., Any], Callable[..., Any]] = {
            chance.derive: self._derive,
            chance.next_key: self._next_key,
            chance.shuffle: self._shuffle,
            chance.shuffle_deck: self._shuffle_deck,
            records.copy_into: self._copy_into,
        }
        self.match = Match(rules, interpreter=Interpreter(rules, watched))

    def _name(self, array: Any) -> str:
        """Such as `hidden.deck`; empty for an array that is no part of the state."""
        offset = _start(array) - _start(self.match.state._raw)
        return ".".join(_field_at(self.match.game.state_layout, offset))

    def _derive(self, key: int, label: int) -> int:
        self.draws.append(Draw(int(key), int(label), _line()))
        return chance.derive(key, label)

    def _next_key(self, rng: Record) -> int:
        self.draws.append(Draw(rng.position, 0, _line()))
        return chance.next_key(rng)

    def _shuffled(self, items: Array, key: int) -> list[int]:
        self.draws.append(Draw(int(key), None, _line()))
        if not watcher.get() or not (name := self._name(items)):
            return []
        if name.startswith("table."):
            problem = f"{name} is shuffled, but every seat sees its order; hide it in `hidden`"
            is_fault = any(word in name.lower() for word in _FACE_DOWN_NAMES)
            self.slips.append(Slip(CHANCE, problem, _line(), is_fault))
        return _addresses(np.asarray(items))

    def _shuffle(self, items: Array, count: int, key: int) -> None:
        with self.watching(on=False):
            chance.shuffle(items, count, key)
        places = self._shuffled(items, key)
        self._written.update(places[:count])
        self._past_the_end = (self._past_the_end | set(places[count:])) - self._written

    def _shuffle_deck(self, deck: Array, copies: Array, key: int) -> int:
        with self.watching(on=False):
            count = chance.shuffle_deck(deck, copies, key)
        places = self._shuffled(deck, key)
        self._written = (self._written | set(places)) - set(places[count:])
        self._past_the_end = (self._past_the_end | set(places)) - set(places[:count])
        return count

    def _copy_into(self, target: Record, source: Record) -> None:
        records.copy_into(target, source)
        self._fill(_addresses(records.bytes_of(target)) if watcher.get() else [])

    def _fill(self, addresses: list[int]) -> None:
        self._written.update(addresses)
        self._past_the_end.difference_update(addresses)

    def _wrapped(self, array: Array, index: Any, caller: FrameType) -> Slip | None:
        """Code that counts from an array's end on purpose always does. Seats may go round."""
        players, seats = self.match.rules.players, max(self.match.game.players)
        for axis, each in enumerate(index if isinstance(index, tuple) else (index,)):
            if isinstance(each, int | np.integer):
                signs = self._signs.setdefault((caller.f_code, caller.f_lasti, axis), set())
                signs.add(bool(each < 0))
                if each < 0 and len(signs) > 1 and array.shape[axis] != players:
                    name = self._name(array) or "an array"
                    problem = f"the index {each} runs past the start of {name}, round to its end"
                    is_fault = not name.startswith("table.") or array.shape[axis] == seats
                    return Slip(INDEXES, problem, _line(), is_fault)
        return None

    def reading(self, array: Array, index: Any, value: Any) -> Any:
        doubt = self._wrapped(array, index, sys._getframe(2))
        if not isinstance(value, int | float):
            self.slips += [doubt] if doubt else []
            return value
        if self._past_the_end and _start(_picked(array, index)) in self._past_the_end:
            problem = f"{self._name(array)} is read at {index}, past the last card shuffled into it"
            doubt = doubt or Slip(INDEXES, problem, _line())
        if doubt is None:
            return value
        self._doubts.append(doubt)
        return type(value)(int(value) ^ 1) if self._is_nudging else value

    def writing(self, raw: Any, key: Any, value: Any, kind: np.dtype[Any]) -> None:
        if isinstance(raw, np.ndarray):
            wrapped = self._wrapped(raw, key, sys._getframe(3))
            self.slips += [wrapped] if wrapped else []
            self._fill(_addresses(_picked(raw, key)))

    @contextmanager
    def watching(self, *, on: bool = True) -> Iterator[None]:
        token = watcher.set(self if on else None)
        try:
            yield
        finally:
            watcher.reset(token)

    def new_game(self) -> None:
        self._written, self._past_the_end = set(), set()

    def step(self, act: Callable[[], object]) -> None:
        """Take a step of the match, and note its slips and its draws.

        A doubtful read is a slip only if another value there would have changed what a seat sees.
        """
        match, marks = self.match, (set(self._written), set(self._past_the_end))
        before = match.snapshot()
        self._doubts, self.draws = [], []
        with self.watching():
            act()
        if not self._doubts:
            return
        kept = (self.slips[:], self.draws, self._written, self._past_the_end)
        doubts, views = self._doubts[:], self._views()
        self.draws, (self._written, self._past_the_end) = [], marks
        with match.trying():
            match.set_state(before)
            self._is_nudging = True
            try:
                with self.watching():
                    act()
                matters = self._views() != views
            except Exception:
                matters = True
            self._is_nudging = False
        self.slips, self.draws, self._written, self._past_the_end = kept
        self.slips += doubts if matters else []

    def _views(self) -> list[bytes]:
        return [self.match.view_bytes(seat) for seat in range(self.match.rules.players)]
