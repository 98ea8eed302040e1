"""Gathers a game's moves and the functions that it calls later, and gives each its number."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.compiler.identity import identify, look_afresh
from meeplesim._src.sim.compiler.reach import deferred_by, is_followed
from meeplesim._src.sim.define.faults import MOST_MOVES
from meeplesim._src.sim.kit.agenda import MOST_NUMBERS
from meeplesim._src.sim.kit.moves import MOST_ARGUMENTS, Domain, Move, Phase, axis_of
from meeplesim._src.sim.kit.stocks import CHOICES_PER_WORD
from meeplesim._src.sim.parts.axes import Axis
from meeplesim._src.sim.parts.move_kinds import MoveKind

DONE = "done"
"""The move with which a seat ends an optional phase, or stops answering a question."""


@dataclass(frozen=True)
class Argument:
    """One argument of a move. A *combination* is the sum of each one's value times its step."""

    name: str
    domain: Domain
    axis: Axis
    size: int
    step: int


@dataclass(frozen=True)
class Decision:
    """A kind of move as the game has it: a whole move, or one step of a move made in steps."""

    name: str
    move: Move[...]
    arguments: tuple[Argument, ...]
    """Those that are chosen in it."""
    first: int
    """The number of its first move."""

    @property
    def count(self) -> int:
        return prod(each.size for each in self.arguments)

    @property
    def is_last(self) -> bool:
        """Whether the move is made once this is chosen."""
        return not self.move.in_steps or self.arguments[0].name == list(self.move.arguments)[-1]


def _number_function(first: int, steps: dict[str, int]) -> Callable[..., int]:
    """The function that strategies call for a move's number. It has the move's own arguments."""
    unused = MOST_ARGUMENTS - len(steps)
    by = (*steps.values(), *[0] * unused)

    def number(a: int, b: int, c: int, d: int, e: int, f: int, g: int, h: int) -> int:
        front = a * by[0] + b * by[1] + c * by[2] + d * by[3]
        return first + front + e * by[4] + f * by[5] + g * by[6] + h * by[7]

    names = (*steps, *(f"_unused_{place}" for place in range(unused)), "_front")
    number.__code__ = number.__code__.replace(co_varnames=names)
    number.__defaults__ = (0,) * unused
    return number


class Numbering:
    """Moves made alone come first, then those made together, and `done` last."""

    def __init__(
        self,
        moves: Sequence[Move[...]],
        phases: Sequence[Phase],
        start: Callable[..., None] | None,
        after_reveal: Callable[..., None] | None,
        seats: int,
    ) -> None:
        self.seats = seats
        self.phases = phases
        self.on_turn = list(dict.fromkeys([*moves, *(m for each in phases for m in each.moves)]))
        """The moves that a seat can make without being asked."""
        self.asked: list[Move[...]] = []
        self.later: list[Callable[..., None]] = []
        """The functions that are given to `state.then`."""
        self.functions: dict[Any, Any] = {}
        """All that the rules can reach."""
        of_phases = [hook for each in phases for hook in (each.start, each.until, each.end)]
        self._explore([start, after_reveal, *of_phases, *(move.rule for move in self.on_turn)])
        if self.has_agenda and after_reveal and after_reveal not in self.later:
            # It waits for the answers to whatever the revealed moves ask.
            self.later.append(after_reveal)
        everyones = dict.fromkeys([*self.on_turn, *self.asked])
        self.moves = sorted(everyones, key=lambda move: move.together)
        self.decisions = list(self._decisions())
        self.first_done = sum(each.count for each in self.decisions)
        self.first_together = sum(each.count for each in self.decisions if not each.move.together)
        names = [each.name for each in phases if each.optional] + [m.name for m in self.asked]
        self.endings = list(dict.fromkeys(names))
        """What a seat can be `done` with."""
        self.total = self.first_done + len(self.endings)
        for fault in self._faults():
            raise InputError(fault)

    def _explore(self, roots: Sequence[Any]) -> None:
        look_afresh()  # in a notebook, the rules may have changed since they were last surveyed
        for root in filter(None, roots):
            self.functions |= identify(root, {}).functions
        for function, values in self.functions.items():
            for value in deferred_by(function, values).values():
                if is_followed(value) and value not in self.later:
                    self.later.append(value)
                elif isinstance(value, Move) and value not in self.asked:
                    self.asked.append(value)

    @property
    def has_together(self) -> bool:
        return self.first_together < self.first_done

    @property
    def has_agenda(self) -> bool:
        # A phase's start hook may run for a turn that nobody else may then take over.
        return bool(self.asked or self.later or (self.phases and self.phases[0].start))

    @property
    def steps(self) -> list[Decision]:
        """The decisions of the moves that are made in steps."""
        return [each for each in self.decisions if each.move.in_steps]

    def arguments_of(self, move: Move[...]) -> tuple[Argument, ...]:
        axes = [axis_of(name, domain) for name, domain in move.arguments.items()]
        sizes = [axis.size(self.seats) for axis in axes]
        return tuple(
            Argument(name, domain, axes[place], sizes[place], prod(sizes[place + 1 :]))
            for place, (name, domain) in enumerate(move.arguments.items())
        )

    def set_of(self, moves: Sequence[Move[...]]) -> int:
        """The moves as a bit set."""
        return sum(1 << self.moves.index(move) for move in set(moves))

    def _decisions(self) -> Iterator[Decision]:
        first = 0
        for move in self.moves:
            arguments = self.arguments_of(move)
            parts = {move.name: arguments}
            if move.in_steps:
                parts = {move.name: arguments[:1]}
                parts |= {f"{move.name}_{each.name}": (each,) for each in arguments[1:]}
            for name, chosen in parts.items():
                decision = Decision(name, move, chosen, first)
                yield decision
                first += decision.count

    def kinds(self) -> Iterator[MoveKind]:
        for decision in self.decisions:
            steps = {each.name: each.step for each in decision.arguments}
            if decision.move.in_steps:
                steps = dict.fromkeys(steps, 1)
            number = _number_function(decision.first, steps) if steps else decision.first
            axes = {each.name: each.axis for each in decision.arguments}
            yield MoveKind(decision.name, number, **axes)
        if self.endings:
            number = _number_function(self.first_done, {"what": 1})
            yield MoveKind(DONE, number, what=Axis("what", self.endings))

    def _faults(self) -> Iterator[str]:
        if not self.moves:
            yield "give it moves=[...] or phases=[...]"
        names = [each.name for each in self.decisions] + ([DONE] if self.endings else [])
        for name in (name for name in names if names.count(name) > 1):
            yield f"two moves are both called {name}"
        if self.total > MOST_MOVES:
            largest = max(self.decisions, key=lambda each: each.count)
            yield (
                f"its moves have {self.total:,} combinations of arguments, and the limit is "
                f"{MOST_MOVES:,}; give {largest.name} in_steps=True"
            )
        if (self.phases or self.asked) and len(self.moves) > CHOICES_PER_WORD:
            yield f"a game with phases or questions has at most {CHOICES_PER_WORD} kinds of move"
        for move in (each for each in self.asked if each.together):
            yield f"{move.name} is made together, so a single seat cannot be asked for it"
        names = [each.__name__ for each in self.later]
        for function in self.later:
            name = function.__name__
            if names.count(name) > 1:
                yield f"state.then is given two functions that are both called {name}"
            if not 1 <= len(inspect.signature(function).parameters) <= 1 + MOST_NUMBERS:
                yield f"{name} is given to state.then, so it takes the state and up to 3 numbers"
