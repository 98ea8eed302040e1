"""Estimates win probabilities by rollouts from states that are sampled for one seat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from multiprocessing.pool import ThreadPool

import numpy as np

from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.compiler.diagnosis import users_lines, what_was_raised
from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.moves import NO_MOVE, allowed
from meeplesim._src.sim.parts.records import (
    Array,
    Layout,
    Record,
    allocate,
    bytes_of,
    copy_into,
    record,
)
from meeplesim._src.sim.play.compiling import compile_for_game
from meeplesim._src.sim.play.interpreter import Interpreter
from meeplesim._src.sim.play.players import PLAYER, Player, ask, reset
from meeplesim._src.sim.play.steps import (
    find_legal_moves,
    imagine,
    lead_of,
    missing_sampler,
    win_share,
    winners,
)

SHARE, LEAD = range(2)
_MOST_MOVES = 100_000
_GAMES_AT_ONCE = 1000


def _bench_layout(played: Game) -> Layout:
    return record(
        real=played.state_layout,
        world=played.state_layout,
        state=played.state_layout,
        rules=played.rules_layout,
        legal=played.legal_layout,
        players=(PLAYER, max(played.players)),
        seat=np.int64,
        key=np.int64,
        world_number=np.int64,
    )


def _finish(bench: Record) -> None:
    state, table, rules, legal = bench.state, bench.state.table, bench.rules, bench.legal
    for _ in range(_MOST_MOVES):
        if table.over:
            return
        if not 0 <= table.seat < rules.players:
            raise ValueError("the turn went to a seat that is not in play")
        find_legal_moves(state, rules, legal)
        move = ask(bench.players[table.seat], table, state.private[table.seat], rules, legal)
        if not allowed(legal, move):
            raise ValueError("the rollout strategy made an illegal move")
        game.apply(state, rules, move)
    raise ValueError("it does not end")


def _play_worlds(bench: Record, moves: Array, out: Array) -> int:
    """The strategies' random streams belong to the world, so that all moves meet the same luck."""
    real, state, rules = bench.real, bench.state, bench.rules
    for world in range(len(out)):
        key = derive(bench.key, bench.world_number)
        me = real.private[bench.seat]
        imagine(bench.world, real.table, me, rules, bench.seat, derive(key, -1))
        for place in range(len(moves)):
            copy_into(state, bench.world)
            for seat in range(rules.players):
                reset(bench.players[seat], derive(key, seat))
            if moves[place] != NO_MOVE:
                game.apply(state, rules, moves[place])
            _finish(bench)
            won = winners(state, rules)
            for seat in range(rules.players):
                out[world, place, seat, SHARE] = win_share(rules, won, seat)
                out[world, place, seat, LEAD] = lead_of(state, rules, seat)
        bench.world_number += 1
    return 0


@dataclass(frozen=True)
class Question:
    """How would the game end after each of these moves, for all that this seat knows?"""

    state: Record
    seat: int
    key: int
    worlds: int
    moves: Sequence[int] = (NO_MOVE,)
    """`NO_MOVE` leaves the move to the rollout strategy."""

    def parts(self) -> list[range]:
        worlds, step = range(self.worlds), max(1, _GAMES_AT_ONCE // len(self.moves))
        return [worlds[first : first + step] for first in worlds[::step]]


def without_chances(rules: Rules) -> str | None:
    """Why the game has none, if so."""
    if len(rules.sides) == 1 and rules.game.won is None:
        return "it is played for a score, and nobody wins or loses"
    return missing_sampler(rules.game)


class Rollouts:
    """Answers questions, with the rollout strategy in every seat, on so many threads."""

    def __init__(self, rules: Rules, rollout: Entrant, threads: int) -> None:
        if reason := without_chances(rules):
            raise InputError(f"{rules.game.name} has no chances to work out: {reason}")
        self.rules, self.rollout, self._threads = rules, rollout, threads
        self._interpreter = Interpreter(rules) if rules.plain else None
        self._call = self._linked()
        self._idle: list[list[Player]] = []

    def _linked(self) -> Callable[..., int]:
        played = self.rules.game
        if self._interpreter:
            return self._interpreter.function(_play_worlds)
        examples = (allocate(_bench_layout(played)), np.zeros(1, np.int64), np.zeros((1,) * 4))
        title = f"the chances in {played.name}"
        return compile_for_game(_play_worlds, examples, played, title).call

    def _players(self) -> list[Player]:
        """A table of players that no other thread is using."""
        try:
            return self._idle.pop()
        except IndexError:
            seats, in_python = range(self.rules.players), self._interpreter
            if in_python:
                return [in_python.player(self.rollout) for _ in seats]
            return [Player(self.rules, self.rollout) for _ in seats]

    def _play(self, question: Question, worlds: range) -> Array:
        bench, players = allocate(_bench_layout(self.rules.game)), self._players()
        bytes_of(bench["real"])[:] = bytes_of(question.state)
        bench["rules"], bench["seat"] = self.rules.packed(), question.seat
        bench["key"], bench["world_number"] = question.key, worlds.start
        for seat, player in enumerate(players):
            bench["players"][seat] = player.record
        moves = np.array(question.moves, np.int64)
        out = np.zeros((len(worlds), len(moves), self.rules.players, 2))
        try:
            self._call(bench, moves, out)
        except Exception as error:
            problem = what_was_raised(self._cause(error, players, (bench, moves, out)))
            whose = f"seat {question.seat + 1}"
            raise RunError(f"a game that {whose} imagines failed: {problem}") from error
        self._idle.append(players)
        return out

    def _cause(self, error: Exception, players: list[Player], step: tuple[Array, ...]) -> Exception:
        """Compiled code keeps no traceback, so the world that failed is played again uncompiled."""
        bench, moves, out = step
        try:
            for player in players:
                player.raise_any_error()
            if not users_lines(error):
                interpreter = Interpreter(self.rules, everything=True)
                for player in players:
                    interpreter.adopt(player)
                interpreter.function(_play_worlds)(bench, moves, out[:1])
        except Exception as raised:
            return raised
        return error

    def answers(self, questions: Sequence[Question]) -> list[Array]:
        """For each, `[world, move, seat, SHARE or LEAD]`. The threads make no difference to it."""
        parts = [[(question, worlds) for worlds in question.parts()] for question in questions]
        if self.rules.plain or self.rollout.uses_python:
            played = (self._play(*part) for part in chain(*parts))
        else:
            self._idle.append(self._players())  # compiles here, where it can be interrupted
            # Its threads are daemons, so Ctrl-C leaves behind one that is stuck in a loop.
            with ThreadPool(self._threads) as pool:
                played = (each for each in pool.starmap(self._play, chain(*parts), chunksize=1))
        return [np.concatenate([next(played) for _ in each]) for each in parts]
