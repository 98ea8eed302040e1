"""Plays a network's games in a fixed number of shards, so that threads change nothing but speed."""

from collections.abc import Mapping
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
from meeplesim._src.sim.learn.self_play import RESULTS, bench_layout, compile_self_play
from meeplesim._src.sim.parts.records import Array, Record
from meeplesim._src.sim.parts.references import refer
from meeplesim._src.sim.play.players import Player
from meeplesim._src.sim.run.threads import Threads

SHARDS = 8
_MOVES_A_DECISION = 32


class TrainingError(RunError):
    """The game, or a strategy, failed in one of the learner's games."""


class Shards:
    """A bench for each shard, and all the memory that the benches refer to."""

    def __init__(self, rules: Rules, teacher: Entrant | None, rival: Entrant, workers: int) -> None:
        self._rules, self._play_games = rules, compile_self_play(rules.game).call
        self.benches = benches = np.zeros(SHARDS, bench_layout(rules.game))
        benches["rules"], benches["has_teacher"] = rules.packed(), teacher is not None
        benches["decide"], benches["learn"] = (code.address for code in tape.compile_tape())
        self._players: list[Player] = []
        for role, entrant in (("teachers", teacher or rival), ("rivals", rival)):
            for shard, seat in np.ndindex(SHARDS, rules.players):
                self._players.append(Player(rules, entrant))
                benches[role][shard, seat] = self._players[-1].record
        self._threads = Threads(min(workers, SHARDS))
        self._tapes: list[Mapping[str, Array]] = []
        self._watched: Array = np.zeros(0)

    def seat(self, model: Model) -> Network:
        self._network = Network(model, self._rules.game, self._rules.players)
        self.benches["tape"]["network"] = self._network.record
        return self._network

    def watch(self, positions: int) -> Array:
        """Room for so many sights, by shard."""
        self._watched = np.zeros((SHARDS, positions // SHARDS), self.benches.dtype["sight"])
        for bench, sights in zip(self.benches, self._watched, strict=True):
            refer(bench["watched"], sights)
        return self._watched

    def equip(self, model: Model, gradients: Array) -> None:
        """Give each shard a tape to learn from."""
        last_slot = max(model.moves["slot"].max(), model.moves["second_slot"].max())
        rows = 1 + net.ROWS_A_SLOT * max(1 + int(last_slot), model.colours.bit_length())
        listed = _MOVES_A_DECISION * tape.LENGTH + len(model.moves)
        for bench, gradient in zip(self.benches, gradients, strict=True):
            arrays = {
                "gradient": gradient,
                "activity": aligned_rows(tape.LENGTH * rows).reshape(tape.LENGTH, -1),
                "picked": np.zeros((tape.LENGTH, len(model.readings)), np.int32),
                "listed": np.zeros(listed, np.int32),
                "ratings": np.zeros(listed, np.float32),
                "odds": np.zeros(listed, np.float32),
            }
            self._tapes.append(arrays)
            for name, array in arrays.items():
                refer(bench["tape"][name], array)

    def _play_each(self, waiting: list[Record]) -> None:
        while waiting:
            try:
                bench = waiting.pop()
            except IndexError:  # another thread took the last
                return
            self._play_games(bench)

    def play(self, first_deal: int, games: int) -> dict[str, float]:
        """The sums of the shards' results."""
        benches, ends = self.benches, first_deal + games * np.arange(SHARDS + 1) // SHARDS
        benches["first_deal"], benches["games"], benches["results"] = ends[:-1], np.diff(ends), 0
        work = partial(self._play_each, list(benches))
        try:
            for future in [self._threads.submit(work) for _ in range(self._threads.count)]:
                future.result()
        except Exception as error:
            for player in self._players:
                player.raise_any_error()
            failure = f"{self._rules.game.name} failed in training: {what_was_raised(error)}"
            raise TrainingError(failure) from error
        return {name: sum(benches["results"][name].tolist()) for name in RESULTS.names or ()}

    def close(self) -> None:
        self.benches["stop"] = 1
        self._threads.close()
