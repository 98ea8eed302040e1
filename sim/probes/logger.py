"""The probe that writes every decision down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meeplesim._src.sim.compiler.pointers import array_at
from meeplesim._src.sim.define.strategy import strategy
from meeplesim._src.sim.move_rules.gauges import OfFunction, OfView
from meeplesim._src.sim.move_rules.matching import RuleTables, ask_about, read
from meeplesim._src.sim.parts.moves import View, allowed, count_allowed
from meeplesim._src.sim.parts.records import Array, record
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.engine import Control, Engine, Worker
from meeplesim._src.sim.probes.probing import (
    PARAMS,
    Probing,
    compile_probe,
    matcher_of,
    probe_of,
    shared_of,
    with_line_of_failure,
)
from meeplesim._src.sim.results.rows import Rows

BASICS = MOVE, CHOICES, ROUND, SEAT = range(4)
TASK = record(basics=int, readings=int, room=int, count=int)
"""The first two are addresses: of `[basic, decision]` and of `[gauge, decision]`."""
_SPARE_ROOM = 1.2


@strategy(params=PARAMS, memory=record(has_begun=bool))
def logger(view: View) -> int:
    """Makes the move of the strategy behind it, and notes it while there is room."""
    probe = probe_of(view)
    matcher = matcher_of(shared_of(probe))
    task = array_at(probe.task, 1, TASK)[0]
    move = ask_about(probe.player, view)
    place = task.count
    room = task.room
    task.count += 1
    if (place < room) & allowed(view.legal, move):
        basics = array_at(task.basics, (SEAT + 1) * room, np.int32)
        basics[MOVE * room + place] = move
        basics[CHOICES * room + place] = count_allowed(view.legal)
        basics[ROUND * room + place] = view.table.round + 1
        basics[SEAT * room + place] = view.table.seat + 1
        readings = array_at(task.readings, matcher.gauge_count * room, np.int64)
        for gauge in range(matcher.gauge_count):
            readings[gauge * room + place] = read(view, matcher, gauge, move)
    return move


@dataclass(frozen=True)
class Log:
    """The decisions of some deals, game after game. Rounds and seats count from 1."""

    rows: Rows
    basics: Array
    readings: Array


class LoggingEngine(Engine):
    def __init__(self, batch: Batch, gauges: Sequence[OfView | OfFunction]) -> None:
        super().__init__(batch)
        self._gauges = gauges
        self._tables = RuleTables(batch.rules.game, (), gauges)
        compile_probe(self, logger, gauges)

    def log(self, deals: range, usual_length: float, control: Control) -> Log:
        """`usual_length` is a guess at a deal's decisions. If it is too low, they are replayed."""
        room = int(_SPARE_ROOM * usual_length * len(deals)) + 1
        return with_line_of_failure(
            lambda gauges: self._log(gauges, deals, room, control), self._gauges
        )

    def _log(
        self, gauges: Sequence[OfView | OfFunction], deals: range, room: int, control: Control
    ) -> Log:
        probing = Probing(Worker(self, deals.start, len(deals)), self._tables, gauges, TASK)
        basics = np.empty((len(BASICS), room), np.int32)
        readings = np.empty((len(gauges), room), np.int64)
        probing.task["basics"] = basics.ctypes.data
        probing.task["readings"] = readings.ctypes.data
        probing.task["room"] = room
        roster = np.array([probing.seats(logger, entrant) for entrant in self.batch.entrants])
        rows = Rows(self.setup, deals.start, probing.play(roster, self.seatings, control))
        if (count := int(probing.task["count"])) > room:
            return self._log(gauges, deals, count, control)
        return Log(rows, basics[:, :count], readings[:, :count])
