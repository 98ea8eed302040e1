"""Plays a network's games, alone or among rivals, and adds up how it fared.

The games are divided among a fixed number of shards, so threads change nothing but the speed.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from meeplesim._src.sim.basics.errors import RunError
from meeplesim._src.sim.compiler.diagnosis import what_was_raised
from meeplesim._src.sim.compiler.vectors import aligned_rows
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn import tape
from meeplesim._src.sim.learn.model import Model, Network
from meeplesim._src.sim.learn.self_play import (
    MEASURE,
    MOST_RIVALS,
    USAGE,
    bench_layout,
    compile_self_play,
)
from meeplesim._src.sim.parts.records import Array, Record
from meeplesim._src.sim.parts.references import refer
from meeplesim._src.sim.play.players import Player
from meeplesim._src.sim.run.threads import Threads

SHARDS = 8
ALWAYS = 1 << 30
LONGEST_GAME = 20_000
"""In decisions."""
_MOVES_A_DECISION = 32


class TrainingError(RunError):
    """The game, or a strategy, failed in one of the learner's games."""


@dataclass(frozen=True)
class Habit:
    """Making one of these moves whenever one is legal, up to `limit` times in a game."""

    moves: frozenset[int]
    limit: int = ALWAYS


@dataclass(frozen=True)
class Mean:
    """The mean result of some games, with its standard error."""

    value: float
    error: float
    games: int

    @classmethod
    def of(cls, total: float, squares: float, games: int) -> "Mean":
        value = total / max(games, 1)
        variance = max(squares / max(games, 1) - value * value, 0)
        return cls(value, math.sqrt(variance / max(games - 1, 1)), games)

    def exceeds(self, other: "Mean", by: float = 0, errors: float = 3) -> bool:
        """Whether it is above the other by more than `by`, and clearly so."""
        difference = self.value - other.value
        return difference > max(by, errors * math.hypot(self.error, other.error))


@dataclass(frozen=True)
class Tally:
    """What the focus side did in some games."""

    sums: Mapping[str, float]
    """The single numbers of `self_play.results_layout`."""
    result: Mean
    """Its win rate, or its mean score in a game that nobody wins."""
    seat_games: list[float]
    seat_wins: list[float]
    points: list[float]
    """Its mean points from each source."""
    usage: Mapping[str, list[int]]
    """The fields of `USAGE`, each with an entry for every set of moves that was counted."""


class Arena:
    """A bench for each shard, and all the memory that the benches refer to.

    With no workers, the games are played in the caller's thread.
    """

    def __init__(
        self, rules: Rules, teacher: Entrant | None, workers: int, shards: int = SHARDS
    ) -> None:
        self.rules = rules
        self._play_games = compile_self_play(rules.game).call
        self.benches = benches = np.zeros(shards, bench_layout(rules.game))
        benches["rules"] = rules.packed()
        benches["has_teacher"] = teacher is not None
        benches["has_roles"] = bool(rules.game.role_names)
        benches["most_decisions"] = LONGEST_GAME
        benches["tape"]["objective"]["points"] = 1
        benches["decide"], benches["learn"] = (code.address for code in tape.compile_tape())
        self._players: dict[str, list[Player]] = {}
        self._arrays: dict[str, Sequence[Array]] = {}
        self._seat_players("teachers", [teacher] if teacher else [])
        self._threads = Threads(min(workers, shards))
        self.set_habit(None)
        self.count_usage([])

    def _seat_players(self, role: str, entrants: Sequence[Entrant]) -> None:
        room = self.benches["teachers"].shape[1]
        players = self._players[role] = []
        for shard, index, seat in np.ndindex(len(self.benches), len(entrants), self.rules.players):
            players.append(Player(self.rules, entrants[index]))
            self.benches[role][shard, index * room + seat] = players[-1].record

    def _attach(self, records: Array, name: str, arrays: Sequence[Array]) -> None:
        """Point a field of each shard's record at that shard's array, and keep the array alive."""
        self._arrays[name] = arrays
        for each, array in zip(records, arrays, strict=True):
            refer(each[name], array)

    def _as_words(self, sets: Sequence[Collection[int]]) -> Array:
        words = self.benches["legal"]["words"].shape[1]
        bits = np.zeros((len(sets), words * 64), np.uint8)
        for row, moves in zip(bits, sets, strict=True):
            row[list(moves)] = 1
        return np.packbits(bits, axis=1, bitorder="little").view(np.int64).reshape(-1, words)

    def seat(self, model: Model) -> Network:
        self._network = Network(model, self.rules.game, self.rules.players)
        self.benches["tape"]["network"] = self._network.record
        return self._network

    def set_rivals(self, rivals: Sequence[Entrant]) -> None:
        """One of these, drawn for each game, holds the other seats. With none it is self-play."""
        self._seat_players("rivals", rivals[:MOST_RIVALS])
        self.benches["rival_count"] = len(rivals[:MOST_RIVALS])

    def set_habit(self, habit: Habit | None, *, enforced: bool = False) -> None:
        """The focus must keep an enforced habit. Any other acts only through `habit_pull`."""
        words = self._as_words([habit.moves if habit else ()])[0]
        self._attach(self.benches["tape"], "habit", [words] * len(self.benches))
        self.benches["habit_limit"] = habit.limit if habit else 0
        self.benches["is_habit_enforced"] = enforced
        self.benches["habit_pull"] = 0

    def count_usage(self, sets: Sequence[Collection[int]]) -> None:
        """From now on, count how often the focus chooses a move from each of these sets."""
        self._usage = np.zeros((len(self.benches), len(sets)), USAGE)
        self._attach(self.benches, "counted_sets", [self._as_words(sets)] * len(self.benches))
        self._attach(self.benches, "usage", list(self._usage))

    def watch(self, positions: int) -> Array:
        """Make room for so many observations, by shard."""
        shape = (len(self.benches), positions // len(self.benches))
        watched = np.zeros(shape, self.benches.dtype["observation"])
        self._attach(self.benches, "watched", list(watched))
        return watched

    def equip(self, model: Model, gradients: Array) -> None:
        """Give each shard a tape to learn from."""
        last_slot = max(model.moves["slot"].max(), model.moves["second_slot"].max())
        rows = 1 + net.ROWS_A_SLOT * max(1 + int(last_slot), model.colours.bit_length())
        listed = _MOVES_A_DECISION * tape.LENGTH + len(model.moves)
        makers: dict[str, Callable[[], Array]] = {
            "activity": lambda: aligned_rows(tape.LENGTH * rows).reshape(tape.LENGTH, -1),
            "picked": lambda: np.zeros((tape.LENGTH, len(model.readings)), np.int32),
            "listed": lambda: np.zeros(listed, np.int32),
            "odds": lambda: np.zeros(listed, np.float32),
            "nudges": lambda: np.zeros(listed, np.float32),
        }
        self._attach(self.benches["tape"], "gradient", list(gradients))
        for name, make in makers.items():
            self._attach(self.benches["tape"], name, [make() for _ in self.benches])

    def _play_each(self, waiting: list[Record]) -> None:
        while waiting:
            try:
                bench = waiting.pop()
            except IndexError:  # another thread took the last
                return
            self._play_games(bench)

    def play(self, mode: int, seed: int, first_deal: int, games: int) -> Tally:
        benches = self.benches
        ends = first_deal + games * np.arange(len(benches) + 1) // len(benches)
        benches["mode"] = mode
        benches["seed"] = seed
        benches["first_deal"] = ends[:-1]
        benches["games"] = ends[1:] - ends[:-1]
        benches["results"] = 0
        self._usage[:] = 0
        work = partial(self._play_each, list(benches))
        try:
            for future in [self._threads.submit(work) for _ in range(self._threads.count or 1)]:
                future.result()
        except Exception as error:
            for players in self._players.values():
                for player in players:
                    player.raise_any_error()
            failure = f"{self.rules.game.name} failed in training: {what_was_raised(error)}"
            raise TrainingError(failure) from error
        if benches["stop"][0]:
            raise KeyboardInterrupt
        return self._tally()

    def measure(self, seed: int, games: int) -> Tally:
        """Play as the finished player would, with the focus in each seat equally often."""
        return self.play(MEASURE, seed, 0, games + -games % self.rules.players)

    def _tally(self) -> Tally:
        # Python's sum adds in one order on every machine, which numpy's does not promise.
        results = self.benches["results"]
        sums, lists = {}, {}
        for name in results.dtype.names or ():
            if results[name].ndim == 1:
                sums[name] = sum(results[name].tolist())
            else:
                lists[name] = [sum(column) for column in results[name].T.tolist()]
        games, players = int(sums["games"]), self.rules.players
        has_wins = self.rules.game.won is not None or len(self.rules.sides) > 1
        merit = "wins" if has_wins else "leads"
        counted = ("offered", "taken", "games_offered", "games_taken") if self._usage.size else ()
        return Tally(
            sums=sums,
            result=Mean.of(sums[merit], sums[f"{merit}_squared"], games),
            seat_games=lists["seat_games"][:players],
            seat_wins=lists["seat_wins"][:players],
            points=[total / max(games, 1) for total in lists["points"]],
            usage={name: self._usage[name].sum(axis=0).tolist() for name in counted},
        )

    def close(self) -> None:
        """Stop any games in play. Another thread may call this."""
        self.benches["stop"] = 1
        self._threads.close()
