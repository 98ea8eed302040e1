"""What a probe works with during one chunk: the players behind it, and the gauges to read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.compiler.diagnosis import what_was_raised
from meeplesim._src.sim.compiler.pointers import array_at
from meeplesim._src.sim.define.options import Integer
from meeplesim._src.sim.define.strategy import Entrant, Strategy
from meeplesim._src.sim.parts.bits import WORD_BITS
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.moves import View
from meeplesim._src.sim.parts.records import Array, Layout, Record, allocate, bytes_of, record
from meeplesim._src.sim.play.engine import Control, Engine, Worker
from meeplesim._src.sim.play.failures import GameError
from meeplesim._src.sim.play.players import PLAYER, ask, reset
from meeplesim._src.sim.play.probes.gauges import OfFunction, OfView

Played = TypeVar("Played")

GAUGE = record(places=int, per_seat=int, bits=int, mask=int, function=PLAYER)
"""`places` is an address. A gauge of no bits is a function."""
DESK = record(state=int, games_done=int, moves=int, gauges=int, gauge_count=int, asking=int)
"""`state`, `games_done` and `gauges` are addresses. `asking` is a function's gauge, plus 1."""
POST = record(player=PLAYER, stand_in=PLAYER, spare_kit=int, desk=int, task=int)
"""One strategy in one seat. `task` is the address of the probe's own record."""
PARAMS = {"post": Integer(0, 0, 2**63 - 1, help="The address of its `POST`.")}
_NOT_A_MOVE = "a strategy must return a move, which is a whole number"
_NOT_AN_ANSWER = "it must return true, false or a whole number"


def post_of(view: View) -> Record:
    """The probe's post. At its first decision in a game, the players behind it start afresh."""
    post = array_at(view.params.post, 1, POST)[0]
    if not view.memory.has_begun:
        view.memory.has_begun = True
        key = view.rng.position  # that which the strategy would have had without the probe
        reset(post.player, key)
        reset(post.stand_in, derive(key, -2))
        view.rng.position = derive(key, -3)
        desk = desk_of(post)
        for index in range(desk.gauge_count):
            reset(array_at(desk.gauges, desk.gauge_count, GAUGE)[index].function, 0)
    return post


def desk_of(post: Record) -> Record:
    return array_at(post.desk, 1, DESK)[0]


def game_in_chunk(desk: Record) -> int:
    place: int = array_at(desk.games_done, 1, np.int64)[0]
    return place


def put_to(player: Record, view: View) -> int:
    return ask(player, view.table, view.me, view.rules, view.legal)


def read(view: View, desk: Record, index: int, move: int) -> int:
    """A gauge's value for a move."""
    gauge = array_at(desk.gauges, desk.gauge_count, GAUGE)[index]
    if gauge.bits == 0:
        gauge.function.rng.position, desk.asking = move, index + 1
        value = put_to(gauge.function, view)
        desk.asking = 0
        return value
    bit = array_at(gauge.places, desk.moves, np.int64)[move] + gauge.per_seat * view.table.seat
    word = array_at(desk.state + (bit >> 6 << 3), 1, np.int64)[0]
    above = WORD_BITS - gauge.bits
    number: int = (word << (above - (bit & 63)) >> above) & gauge.mask
    return number


class FunctionError(RunError):
    """A user's function of the view and a move failed."""


class Desk:
    """Owns all the memory that the probes of one chunk point to."""

    def __init__(
        self, worker: Worker, gauges: Sequence[OfView | OfFunction], task_layout: Layout
    ) -> None:
        self.worker, self._gauges = worker, gauges
        self._kept: list[Any] = []
        self.task, self._record = allocate(task_layout), allocate(DESK)
        game, bench = worker.batch.rules.game, worker.bench
        self._functions = {
            index: worker.compiled_player(gauge.entrant)
            for index, gauge in enumerate(gauges)
            if isinstance(gauge, OfFunction)
        }
        table = np.zeros(len(gauges), GAUGE)
        for index, (gauge, entry) in enumerate(zip(gauges, table, strict=True)):
            if isinstance(gauge, OfFunction):
                entry["function"] = self._functions[index].record
                continue
            places = np.zeros(game.moves, np.int64)
            places[list(gauge.places)] = list(gauge.places.values())
            entry["places"], entry["per_seat"] = self.address(places), gauge.per_seat
            is_whole_word = gauge.dtype.kind == "i" or gauge.bits == WORD_BITS
            entry["bits"], entry["mask"] = gauge.bits, -1 if is_whole_word else 2**gauge.bits - 1
        for name in ("state", "games_done"):
            self._record[name] = self.address(bench) + bench.dtype.fields[name][1]
        self._record["moves"], self._record["gauge_count"] = game.moves, len(gauges)
        self._record["gauges"] = self.address(table)

    def address(self, memory: Record | Array) -> int:
        self._kept.append(memory)
        return int(bytes_of(memory).ctypes.data)

    def part_of_state(self, part: str) -> int:
        fields: Any = self.worker.batch.rules.game.state_layout.fields
        return int(self._record["state"] + fields[part][1])

    def seats(self, probe: Strategy, entrant: Entrant, stand_in: Entrant | None = None) -> Array:
        """A row of the roster: for each seat, the probe with the entrant behind it."""
        players = []
        for _ in range(self.worker.batch.rules.players):
            post = allocate(POST)
            post["player"] = self.worker.compiled_player(entrant).record
            if stand_in is not None:
                post["stand_in"] = self.worker.compiled_player(stand_in).record
            post["spare_kit"] = self.address(np.empty(post["player"]["kit_size"], np.uint8))
            post["desk"], post["task"] = self.address(self._record), self.address(self.task)
            players.append(self.worker.player(Entrant(probe, {"post": self.address(post)})).record)
        return np.array(players, PLAYER)

    def play(self, roster: Array, seatings: Array, control: Control) -> Array:
        try:
            out = self.worker.play(roster, seatings, control)
        except GameError as error:
            if asking := self._record["asking"]:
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
    engine: Engine,
    probe: Strategy,
    gauges: Sequence[OfView | OfFunction],
    stand_in: Entrant | None = None,
) -> None:
    """Before any thread starts, so that a refusal comes at once."""
    for gauge in gauges:
        if isinstance(gauge, OfFunction):
            try:
                engine.code(gauge.entrant)
            except InputError as error:
                reason = str(error).replace("strategy function", f"function {gauge.name}")
                raise InputError(reason.replace(_NOT_A_MOVE, _NOT_AN_ANSWER)) from None
    for entrant in filter(None, (*engine.batch.entrants, stand_in, Entrant(probe))):
        engine.code(entrant)


def naming_lines(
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
