"""Plays a network's games, alone or among rivals, and adds up how it fared.

The games are divided among a fixed number of shards, whose results are added in order. So threads
change nothing but the speed.
"""

import math
from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from meeplesim._src.sim.basics.errors import RunError
from meeplesim._src.sim.compiler.diagnosis import what_was_raised
from meeplesim._src.sim.compiler.vectors import LANES, aligned_rows
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn import trajectory
from meeplesim._src.sim.learn.model import Model, Network
from meeplesim._src.sim.learn.self_play import (
    MEASURE,
    MOST_RIVALS,
    USAGE,
    WATCH,
    bench_layout,
    compile_self_play,
    results_layout,
)
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.parts.references import refer
from meeplesim._src.sim.play.players import Player
from meeplesim._src.sim.run.threads import Threads

_SHARDS = 64
_MOST_THREADS = 8
"""Each has a gradient of its own, and adding those up is work for one core."""
ALWAYS = 1 << 30
LONGEST_GAME = 20_000
"""In decisions."""
_MOVES_A_DECISION = 64
_CHANGES_A_DECISION = 128
"""A trajectory has room for so many on average. If that runs out, it is learned from earlier."""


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
    learning: Mapping[str, float]
    """The fields of `trajectory.SUMS`."""
    result: Mean
    """Its win rate, or its mean score in a game that nobody wins."""
    seat_games: list[float]
    seat_wins: list[float]
    points: list[float]
    """Its mean points from each source."""
    usage: Mapping[str, list[int]]
    """The fields of `USAGE`, each with an entry for every set of moves that was counted."""


def _claims(threads: int) -> list[tuple[int, int]]:
    """The ranges of shards that threads take in turn. They shrink, so that all finish together."""
    if threads == 1:
        return [(0, _SHARDS)]
    ends = [0]
    while ends[-1] < _SHARDS:
        ends.append(ends[-1] + max((_SHARDS - ends[-1]) // (2 * threads), 1))
    return list(pairwise(ends))


class Arena:
    """A bench for each thread, and all the memory that the benches refer to.

    With 0 `workers`, the games are played in the caller's thread.
    """

    def __init__(self, rules: Rules, teacher: Entrant | None, workers: int) -> None:
        self.rules = rules
        self._play_shards = compile_self_play(rules.game).call
        self._threads = Threads(min(workers, _MOST_THREADS))
        self.benches = benches = np.zeros(self._threads.count or 1, bench_layout(rules.game))
        benches["rules"] = rules.packed()
        benches["has_teacher"] = teacher is not None
        benches["has_roles"] = bool(rules.game.role_names)
        benches["most_decisions"] = LONGEST_GAME
        benches["trajectory"]["objective"]["lead_unit"] = 1
        benches["decide"], benches["learn"] = (
            code.address for code in trajectory.compile_trajectory()
        )
        self._players: dict[str, list[Player]] = {}
        self._arrays: dict[str, Sequence[Array]] = {}
        self._seat_players("teachers", [teacher] if teacher else [])
        self._shard_results = np.zeros(_SHARDS, results_layout(rules.game))
        self._attach(benches, "shard_results", [self._shard_results] * len(benches))
        self.set_habit(None)
        self.count_usage([])

    def _seat_players(self, role: str, entrants: Sequence[Entrant]) -> None:
        room = self.benches["teachers"].shape[1]
        players = self._players[role] = []
        for bench, index, seat in np.ndindex(len(self.benches), len(entrants), self.rules.players):
            players.append(Player(self.rules, entrants[index]))
            self.benches[role][bench, index * room + seat] = players[-1].record

    def _attach(self, records: Array, name: str, arrays: Sequence[Array]) -> None:
        """Point a field of each bench's record at that bench's array, and keep the array alive."""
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
        """Make this model the one that plays."""
        self._network = Network(model, self.rules.game, self.rules.players)
        self.benches["trajectory"]["network"] = self._network.record
        return self._network

    def set_rivals(self, rivals: Sequence[Entrant]) -> None:
        """One of these, drawn for each game, holds the other seats. With none it is self-play."""
        self._seat_players("rivals", rivals[:MOST_RIVALS])
        self.benches["rival_count"] = len(rivals[:MOST_RIVALS])

    def set_habit(self, habit: Habit | None, *, enforced: bool = False) -> None:
        """The focus must keep an enforced habit. Any other acts only through `habit_pull`."""
        words = self._as_words([habit.moves if habit else ()])[0]
        self._attach(self.benches["trajectory"], "habit", [words] * len(self.benches))
        self.benches["habit_limit"] = habit.limit if habit else 0
        self.benches["is_habit_enforced"] = enforced
        self.benches["habit_pull"] = 0

    def count_usage(self, sets: Sequence[Collection[int]]) -> None:
        """From now on, count how often the focus chooses a move from each of these sets."""
        self._usage = np.zeros((len(self.benches), len(sets)), USAGE)
        self._attach(self.benches, "counted_sets", [self._as_words(sets)] * len(self.benches))
        self._attach(self.benches, "usage", list(self._usage))

    def watch(self, seed: int, games: int, most_positions: int) -> tuple[Array, Tally]:
        """Play some games. Returns a random sample of their observations, and the results."""
        watched = np.zeros(most_positions, self.benches.dtype["observation"])
        self._attach(self.benches[:1], "watched", [watched])
        self.benches["observations_seen"] = 0
        tally = self.play(WATCH, seed, 0, games)
        return watched[: self.benches["observations_seen"][0]], tally

    def prepare_to_learn(self, model: Model) -> Array:
        """Give each bench a trajectory. Returns the array with each bench's gradient."""
        length = trajectory.LENGTH
        players = self.rules.players
        inputs = len(model.readings) + model.slots
        moves = _MOVES_A_DECISION * length + len(model.moves)
        changes = _CHANGES_A_DECISION * length + (1 + players) * inputs

        def table(count: int, rows: int, kind: type) -> Array:
            return aligned_rows(count * rows, kind).reshape(count, -1)

        makers: dict[str, Callable[[], Array]] = {
            "sum_gradients": lambda: table(players, model.slots, np.int32),
            "last_rows": lambda: table(players, math.ceil(inputs / LANES), np.int32),
            "activations": lambda: table(length, 1 + 2 * model.slots, np.int16),
            "listed": lambda: np.zeros(moves, np.int32),
            "probabilities": lambda: np.zeros(moves, np.float32),
            "regularisers": lambda: np.zeros(moves, np.float32),
            "changes": lambda: np.zeros(changes, trajectory.CHANGE),
        }
        for name, make in makers.items():
            self._attach(self.benches["trajectory"], name, [make() for _ in self.benches])
        gradients = table(len(self.benches), len(model.weights), np.int32)
        self._attach(self.benches["trajectory"], "gradient", list(gradients))
        return gradients

    def _work(self, thread: int, claims: deque[tuple[int, int]]) -> None:
        while True:
            try:
                first, end = claims.popleft()
            except IndexError:
                return
            self._play_shards(self.benches, thread, first, end)

    def play(self, mode: int, seed: int, first_deal: int, games: int) -> Tally:
        """Play so many deals from `first_deal` on, in one of the modes of `self_play`."""
        # A reservoir sample depends on the order of the games, so one thread takes it.
        benches = self.benches[:1] if mode == WATCH else self.benches
        benches["mode"] = mode
        benches["seed"] = seed
        benches["first_deal"] = first_deal
        benches["games"] = games
        self._usage[:] = 0
        claims = deque(_claims(len(benches)))
        try:
            threads = range(len(benches))
            futures = [self._threads.submit(partial(self._work, each, claims)) for each in threads]
            for future in futures:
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
        # A running sum adds in one order on every machine, which numpy's sum does not promise.
        layout = self._shard_results.dtype
        running = self._shard_results.view(float).reshape(_SHARDS, -1).cumsum(axis=0)
        totals = dict(zip(layout.names or (), running[-1].view(layout).item(), strict=True))
        sums = {name: total for name, total in totals.items() if isinstance(total, float)}
        games = int(sums["games"])
        players = self.rules.players
        has_wins = self.rules.game.won is not None or len(self.rules.sides) > 1
        merit = "wins" if has_wins else "leads"
        counted = ("offered", "taken", "games_offered", "games_taken") if self._usage.size else ()
        return Tally(
            sums=sums,
            learning=dict(zip(trajectory.SUMS.names or (), totals["learning"], strict=True)),
            result=Mean.of(sums[merit], sums[f"{merit}_squared"], games),
            seat_games=totals["seat_games"][:players].tolist(),
            seat_wins=totals["seat_wins"][:players].tolist(),
            points=(totals["points"] / max(games, 1)).tolist(),
            usage={name: self._usage[name].sum(axis=0).tolist() for name in counted},
        )

    def close(self) -> None:
        """Stop any games in play. Another thread may call this."""
        self.benches["stop"] = 1
        self._threads.close()
