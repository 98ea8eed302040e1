"""What a probe works with during one chunk: the players behind it, and the gauges to read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.compiler.diagnosis import what_was_raised
from meeplesim._src.sim.compiler.pointers import address_of, array_at
from meeplesim._src.sim.define.options import Integer
from meeplesim._src.sim.define.strategy import Entrant, Strategy
from meeplesim._src.sim.move_rules.gauges import OfFunction, OfView
from meeplesim._src.sim.move_rules.matching import MATCHER, Matcher, RuleTables
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.moves import View
from meeplesim._src.sim.parts.records import Array, Layout, Record, allocate, record
from meeplesim._src.sim.play.engine import Control, Engine, Worker
from meeplesim._src.sim.play.failures import GameError
from meeplesim._src.sim.play.players import PLAYER, reset

Played = TypeVar("Played")

SHARED = record(state=int, games_done=int, matcher=int)
"""What the probes of one chunk share. All three are addresses."""
PROBE = record(player=PLAYER, spare_kit=int, shared=int, task=int)
"""One strategy in one seat. `task` is the address of the probe's own record."""
PARAMS = {"probe": Integer(0, 0, 2**63 - 1, help="The address of its `PROBE`.")}
_NOT_A_MOVE = "a strategy must return a move, which is a whole number"
_NOT_AN_ANSWER = "it must return true, false or a whole number"


def probe_of(view: View) -> Record:
    """The probe's record. At its first decision in a game, the players behind it start afresh."""
    probe = array_at(view.params.probe, 1, PROBE)[0]
    if not view.memory.has_begun:
        view.memory.has_begun = True
        key = view.rng.position  # that which the strategy would have had without the probe
        reset(probe.player, key)
        view.rng.position = derive(key, -3)
    return probe


def shared_of(probe: Record) -> Record:
    return array_at(probe.shared, 1, SHARED)[0]


def game_in_chunk(shared: Record) -> int:
    place: int = array_at(shared.games_done, 1, np.int64)[0]
    return place


def matcher_of(shared: Record) -> Record:
    return array_at(shared.matcher, 1, MATCHER)[0]


class FunctionError(RunError):
    """A user's function of the view and a move failed."""


class Probing:
    """Owns all the memory that the probes of one chunk point to."""

    def __init__(
        self,
        worker: Worker,
        tables: RuleTables,
        gauges: Sequence[OfView | OfFunction],
        task_layout: Layout,
    ) -> None:
        """`gauges` are those of the tables. Their functions may have been made plain Python."""
        self.worker = worker
        self._gauges = gauges
        self._kept: list[Any] = []
        self.task = allocate(task_layout)
        self._record = allocate(SHARED)
        self._functions = {
            index: worker.compiled_player(gauge.entrant)
            for index, gauge in enumerate(gauges)
            if isinstance(gauge, OfFunction)
        }
        self._matcher = Matcher(tables, {n: each.record for n, each in self._functions.items()})
        self._record["matcher"] = self.address(self._matcher.record)
        bench = worker.bench
        for name in ("state", "games_done"):
            self._record[name] = self.address(bench) + bench.dtype.fields[name][1]

    def address(self, memory: Record | Array) -> int:
        self._kept.append(memory)
        return address_of(memory)

    def part_of_state(self, part: str) -> int:
        fields: Any = self.worker.batch.rules.game.state_layout.fields
        return int(self._record["state"] + fields[part][1])

    def seats(self, strategy: Strategy, entrant: Entrant) -> Array:
        """A row of the roster: for each seat, the probe with the entrant behind it."""
        players = []
        for _ in range(self.worker.batch.rules.players):
            probe = allocate(PROBE)
            probe["player"] = self.worker.compiled_player(entrant).record
            probe["spare_kit"] = self.address(np.empty(probe["player"]["kit_size"], np.uint8))
            probe["shared"] = self.address(self._record)
            probe["task"] = self.address(self.task)
            players.append(
                self.worker.player(Entrant(strategy, {"probe": self.address(probe)})).record
            )
        return np.array(players, PLAYER)

    def play(self, roster: Array, seatings: Array, control: Control) -> Array:
        try:
            out = self.worker.play(roster, seatings, control)
        except GameError as error:
            if asking := self._matcher.record["asking"]:
                raise self._failure(asking - 1, error.__cause__) from error.__cause__
            raise
        for index, function in self._functions.items():
            try:
                function.raise_any_error()
            except Exception as error:
                raise self._failure(index, error) from error
        return out

    def _failure(self, index: int, cause: Any) -> FunctionError:
        reason = what_was_raised(cause).replace(_NOT_A_MOVE, _NOT_AN_ANSWER)
        return FunctionError(f"function {self._gauges[index].name} failed: {reason}")


def compile_probe(
    engine: Engine, strategy: Strategy, gauges: Sequence[OfView | OfFunction]
) -> None:
    """Compile a probe and its gauges before any thread starts, so that a refusal comes at once."""
    for gauge in gauges:
        if isinstance(gauge, OfFunction):
            try:
                engine.code(gauge.entrant)
            except InputError as error:
                raise InputError(str(error).replace(_NOT_A_MOVE, _NOT_AN_ANSWER)) from None
    for entrant in (*engine.batch.entrants, Entrant(strategy)):
        engine.code(entrant)


def with_line_of_failure(
    play: Callable[[Sequence[OfView | OfFunction]], Played], gauges: Sequence[OfView | OfFunction]
) -> Played:
    """Compiled code keeps no traceback, so a function that fails is run again as plain Python."""
    try:
        return play(gauges)
    except FunctionError:
        play(list(map(_as_plain_python, gauges)))
        raise


def _as_plain_python(gauge: OfView | OfFunction) -> OfView | OfFunction:
    if isinstance(gauge, OfView):
        return gauge
    return replace(gauge, entrant=gauge.entrant.as_plain_python())
