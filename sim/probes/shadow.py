"""The probe that asks a second strategy, the shadow, what it would do in the first one's place.

It writes a row for each legal move of each decision, with the gauges of that kind of move.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meeplesim._src.sim.compiler.pointers import array_at
from meeplesim._src.sim.define.faults import MOST_SEATS
from meeplesim._src.sim.define.strategy import Entrant, strategy
from meeplesim._src.sim.move_rules.gauges import OfFunction, OfView
from meeplesim._src.sim.move_rules.matching import RuleTables, ask_about, read
from meeplesim._src.sim.parts.bits import WORD_BITS, members
from meeplesim._src.sim.parts.chance import next_key
from meeplesim._src.sim.parts.moves import View, count_allowed
from meeplesim._src.sim.parts.records import Array, Record, record
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.engine import Control, Engine, Worker
from meeplesim._src.sim.play.players import PLAYER, reset
from meeplesim._src.sim.probes.probing import (
    PARAMS,
    Probing,
    compile_probe,
    matcher_of,
    probe_of,
    shared_of,
)

MOST_GAUGES = 40
"""For one kind of move."""
ROW = record(
    decision=np.int32,
    move=np.int32,
    is_played=bool,
    is_shadows=bool,
    readings=(np.int32, MOST_GAUGES),
)
GAUGE_LIST = record(count=int, gauges=(np.int64, MOST_GAUGES))
TASK = record(
    rows=int,  # an address
    room=int,
    row_count=int,
    decisions=int,
    gauge_lists=int,  # the address of a GAUGE_LIST for each kind of move
    kind_count=int,
    shadows=(PLAYER, MOST_SEATS),
)


def _write_row(view: View, task: Record, matcher: Record, move: int) -> Record:
    row = array_at(task.rows, task.room, ROW)[task.row_count]
    task.row_count += 1
    row.decision = task.decisions
    row.move = move
    kind = array_at(matcher.families, matcher.move_count, np.int64)[move]
    listed = array_at(task.gauge_lists, task.kind_count, GAUGE_LIST)[kind]
    for place in range(listed.count):
        row.readings[place] = read(view, matcher, listed.gauges[place], move)
    return row


@strategy(params=PARAMS, memory=record(has_begun=bool))
def shadowed(view: View) -> int:
    """Makes the move of the strategy behind it, and notes the shadow's while there is room."""
    is_first_decision = not view.memory.has_begun
    probe = probe_of(view)
    task = array_at(probe.task, 1, TASK)[0]
    shadow = task.shadows[view.table.seat]
    if is_first_decision:
        reset(shadow, next_key(view.rng))
    played = ask_about(probe.player, view)
    choices = count_allowed(view.legal)
    if choices == 1 or task.row_count + choices > task.room:
        return played
    preferred = ask_about(shadow, view)
    matcher = matcher_of(shared_of(probe))
    for word in range(len(view.legal.words)):
        for member in members(view.legal.words[word]):
            move = word * WORD_BITS + member
            row = _write_row(view, task, matcher, move)
            row.is_played = move == played
            row.is_shadows = move == preferred
    task.decisions += 1
    return played


@dataclass(frozen=True)
class ShadowLimits:
    games: int
    rows: int
    decisions: int


class ShadowEngine(Engine):
    """Shadows the batch's first strategy."""

    def __init__(
        self, batch: Batch, shadow: Entrant, gauges: Sequence[Sequence[OfView | OfFunction]]
    ) -> None:
        """`gauges` has a list for each kind of move, in the order of `kind_gauge`."""
        super().__init__(batch)
        self._shadow = shadow
        distinct = {id(gauge): gauge for each in gauges for gauge in each}
        self._gauges = list(distinct.values())
        self._lists = np.zeros(len(gauges), GAUGE_LIST)
        for entry, each in zip(self._lists, gauges, strict=True):
            entry["count"] = len(each)
            entry["gauges"][: len(each)] = [list(distinct).index(id(gauge)) for gauge in each]
        self._tables = RuleTables(batch.rules.game, (), self._gauges)
        compile_probe(self, shadowed, self._gauges)
        self.code(shadow)

    def log(self, limits: ShadowLimits) -> Array:
        """The `ROW`s of the first games, until a limit is reached."""
        rows = np.zeros(limits.rows, ROW)
        deals = self.batch.deals_for(limits.games)
        step = max(1, deals // 100)
        row_count = decisions = 0
        for first in range(0, deals, step):
            probing = Probing(Worker(self, first, step), self._tables, self._gauges, TASK)
            task = probing.task
            task["rows"] = rows.ctypes.data
            task["room"] = len(rows)
            task["row_count"] = row_count
            task["decisions"] = decisions
            task["gauge_lists"] = self._lists.ctypes.data
            task["kind_count"] = len(self._lists)
            for seat in range(self.batch.rules.players):
                task["shadows"][seat] = probing.worker.compiled_player(self._shadow).record
            first_entrant, *others = self.batch.entrants
            seats = [probing.seats(shadowed, first_entrant), *map(probing.worker.seats, others)]
            probing.play(np.array(seats), self.seatings, Control())
            row_count = int(task["row_count"])
            decisions = int(task["decisions"])
            if decisions >= limits.decisions or row_count > 0.95 * len(rows):
                break
        return rows[:row_count]
