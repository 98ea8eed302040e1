"""Restricted play: each deal freely, then again with one seat barred from a kind, or held to it.

What it finds is added to the free game's rows as tallies, so it is stored like any other run. A
game that a restriction would not change is not played again.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial

import numpy as np

from meeplesim._src.sim.basics.errors import RunError
from meeplesim._src.sim.define.faults import MOST_SEATS
from meeplesim._src.sim.move_rules.gauges import OfFunction, OfView
from meeplesim._src.sim.move_rules.kinds import Kind, gauges_of
from meeplesim._src.sim.move_rules.matching import RuleTables
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.engine import Control, Engine, StoppedError, Worker
from meeplesim._src.sim.play.failures import GameError
from meeplesim._src.sim.play.loop import LARGEST_SCORE, SKIPPED
from meeplesim._src.sim.probes.holdings import count_holdings, holdings_of
from meeplesim._src.sim.probes.probing import Probing, compile_probe, with_line_of_failure
from meeplesim._src.sim.probes.restrictor import (
    ALWAYS,
    BARRED,
    CENSUS,
    FREE,
    INTERVENTIONS,
    NO_CHOICE,
    OFFERED,
    STOOD,
    SURVEY,
    TAKEN,
    TASK,
    restrictor,
)
from meeplesim._src.sim.results.rows import FIXED_COLUMNS, Rows, column_names, tally_columns
from meeplesim._src.sim.results.setup import Setup

PARTS_OF_A_WIN = math.lcm(*range(1, MOST_SEATS + 1))
"""However many share a win, each gets a whole number of these."""
PARTS_OF_A_TEAM = 60
RULES = {BARRED: "barred", ALWAYS: "always"}
ALWAYS_ONE_IN = 4
"""Holding a seat to a kind changes nearly every game, and is mostly far worse, so fewer will do."""
_GAINS = ("win", "lead", "cut_short")
_REPLAYS_IN_A_CHUNK = 2
"""Against the games in an ordinary chunk. Many are skipped."""
_MOST_CHUNK_DEALS = 4000
_FEWEST_HANDS = 50
"""Hands are compared with the others in their chunk."""


def tally_name(rule: int, count: str) -> str:
    return f"{RULES.get(rule, 'kind')}_{count}"


def is_tried_always(first_deal: int, deals: int, cycle: int) -> Array:
    """Mark the deals on which `ALWAYS` is tried: whole cycles of seatings, to favour no seat."""
    return np.arange(first_deal, first_deal + deals) // cycle % ALWAYS_ONE_IN == 0


def lead(rows: Rows) -> Array:
    """How far each seat's side is ahead of the other seats, in points a seat; or its score, if it
    has no rivals. It is scaled by `lead_scale`, so that it can be kept as a whole number."""
    score = rows["score"].astype(float)
    sides = rows.setup.sides
    ahead = np.empty_like(score)
    for seats in map(list, sides):
        others = np.delete(score, seats, 0).mean(0) if sides[1:] else 0
        ahead[seats] = score[seats].mean(0) - others
    return ahead * lead_scale(rows)


def lead_scale(rows: Rows) -> int:
    players = rows.setup.players
    return players - 1 if len(rows.setup.sides) == players > 1 else PARTS_OF_A_TEAM


@dataclass(frozen=True)
class ProbedBatch(Batch):
    """A batch whose kinds of move are counted. The first entrant's seats may be restricted."""

    kinds: tuple[Kind, ...] = ()
    restricts: bool = False
    notes_deal: bool = False

    @classmethod
    def on(cls, batch: Batch, **probing: object) -> "ProbedBatch":
        """Probe a batch. Each game becomes a deal of its own, since only some are played again."""
        seatings = tuple((seating,) for cycle in batch.seatings for seating in cycle)
        return cls(**{**_arguments(batch), "seatings": seatings, **probing})  # type: ignore[arg-type]

    @cached_property
    def free(self) -> Batch:
        return Batch(**_arguments(self))  # type: ignore[arg-type]

    @cached_property
    def added_tallies(self) -> dict[str, int]:
        names = [tally_name(FREE, count) for count in CENSUS]
        for rule in RULES if self.restricts else ():
            names += [tally_name(rule, count) for count in (*INTERVENTIONS, *_GAINS)]
        held = len(holdings_of(self.rules)) if self.notes_deal else 0
        lengths = dict.fromkeys(names, len(self.kinds)) | {"held_at_the_deal": held}
        return {name: length for name, length in lengths.items() if length}

    @cached_property
    def setup(self) -> Setup:
        setup = self.free.setup
        tallies = setup.game.tallies | self.added_tallies
        return replace(setup, game=replace(setup.game, tallies=tallies))

    @property
    def uses_python(self) -> bool:
        functions = [gauge for gauge in gauges_of(self.kinds) if isinstance(gauge, OfFunction)]
        return super().uses_python or any(each.entrant.uses_python for each in functions)

    @property
    def chunk_deals(self) -> int:
        replays = len(self.kinds) * self.seatings[0][0].count(0) * self.restricts
        deals = super().chunk_deals * _REPLAYS_IN_A_CHUNK // max(replays, _REPLAYS_IN_A_CHUNK)
        return max(_FEWEST_HANDS if self.notes_deal else 1, min(deals, _MOST_CHUNK_DEALS))


def _arguments(batch: Batch) -> dict[str, object]:
    return {each.name: getattr(batch, each.name) for each in fields(Batch)}


class ProbingEngine(Engine):
    def __init__(self, batch: ProbedBatch, surveyed: Sequence[OfView | OfFunction] = ()) -> None:
        """`surveyed` has a gauge for each kind. Only one thread may then play."""
        super().__init__(batch.free)
        self.setup = batch.setup
        self._probed = batch
        self._gauges = [*surveyed, *gauges_of(batch.kinds)]
        self.surveys = np.zeros(len(surveyed), SURVEY)
        self.surveys["gauge"] = range(len(surveyed))
        compile_probe(self, restrictor, self._gauges)
        self._tables = RuleTables(batch.rules.game, batch.kinds, self._gauges)

    def _play(self, first_deal: int, deals: int, control: Control) -> Rows:
        return with_line_of_failure(partial(self._probe, first_deal, deals, control), self._gauges)

    def _probe(
        self, first_deal: int, deals: int, control: Control, gauges: Sequence[OfView | OfFunction]
    ) -> Rows:
        batch = self._probed
        game = self.batch.rules.game
        probing = Probing(Worker(self, first_deal, deals), self._tables, gauges, TASK)
        task = probing.task
        by_kind = (len(batch.kinds), batch.rules.players, deals)
        census = np.zeros((len(CENSUS), *by_kind), np.int32)
        dealt = np.zeros((deals, batch.rules.players), game.private)
        task["kind_count"] = len(batch.kinds)
        task["counts"] = probing.address(census)
        task["games"] = deals
        task["private"] = probing.part_of_state("private")
        task["private_size"] = dealt.itemsize
        if batch.notes_deal:
            task["dealt"] = probing.address(dealt)
        if len(self.surveys):
            task["surveys"] = self.surveys.ctypes.data
        roster = np.array([probing.seats(restrictor, entrant) for entrant in batch.entrants])
        free = Rows(self.batch.setup, first_deal, probing.play(roster, self.seatings, control))

        added = [census]
        for rule in RULES if batch.restricts else ():
            added += self._replay(probing, free, census, rule, control)
        if "held_at_the_deal" in batch.added_tallies:
            added.append(count_holdings(batch.rules, dealt.T.reshape(-1)))
        tallies = [each.reshape(-1, *free.values.shape[1:]) for each in added if each.size]
        first = tally_columns(*next(iter(batch.added_tallies.items())))[0]
        before, after = np.split(free.values, [column_names(self.setup).index(first)])
        return Rows(self.setup, first_deal, np.concatenate([before, *tallies, after]))

    def _replay(
        self, probing: Probing, free: Rows, census: Array, rule: int, control: Control
    ) -> list[Array]:
        """The interventions, and the gains over the free game, each as `[kind, seat, deal]`."""
        batch = self._probed
        seated = free["strategy"][:, 0]
        is_tried = seated == 0
        if rule == ALWAYS:
            is_tried &= is_tried_always(free.first_deal, free.deals, len(batch.seatings))
        would_change = census[TAKEN] != census[OFFERED if rule == ALWAYS else NO_CHOICE]
        is_replayed = is_tried & would_change
        counts = np.zeros((len(INTERVENTIONS), *is_replayed.shape), np.int32)
        counts[STOOD] = census[NO_CHOICE] * (is_tried & ~is_replayed)
        probing.task["rule"] = rule
        probing.task["counts"] = probing.address(counts)
        free_seats = [probing.worker.seats(entrant) for entrant in batch.entrants]
        roster = np.array([*free_seats, probing.seats(restrictor, batch.entrants[0])])

        wins, leads, cuts = (np.zeros(is_replayed.shape, np.int32) for _ in _GAINS)
        for seat in range(batch.rules.players):
            seatings = np.where(np.arange(len(seated)) == seat, len(free_seats), seated.T)
            seatings = np.where(is_replayed[:, seat, :, None], seatings, SKIPPED).astype(np.int32)
            seatings = np.ascontiguousarray(np.roll(seatings, free.first_deal, 1)[:, :, None])
            # A kind takes the place of a replicate.
            values = np.repeat(free.values[: len(FIXED_COLUMNS)], len(batch.kinds), axis=2)
            for kind in np.flatnonzero(is_replayed[:, seat].any(1)):
                probing.task["kind"] = kind
                out = self._restricted_rows(probing, roster, seatings[kind], control)
                played = is_replayed[kind, seat]
                np.copyto(values[:, :, kind], out[: len(values), :, 0], where=played)
            rows = Rows(free.setup, free.first_deal, values)
            wins[:, seat] = np.rint((rows.win - free.win)[seat] * PARTS_OF_A_WIN)
            gained = np.rint(lead(rows) - lead(free))[seat]
            leads[:, seat] = gained.clip(-LARGEST_SCORE, LARGEST_SCORE)
            cuts[:, seat] = rows["cut_short"][seat] > free["cut_short"][seat]
        for player in probing.worker.players:
            with suppress(Exception):  # those under a restriction are forgiven, but not Ctrl-C
                player.raise_any_error()
        return [counts, wins, leads, cuts]

    def _restricted_rows(
        self, probing: Probing, roster: Array, seatings: Array, control: Control
    ) -> Array:
        if control.stopped:
            raise StoppedError
        try:
            return probing.play(
                roster, seatings, Control()
            )  # these games are no part of the progress
        except GameError as error:
            how = "barred from" if probing.task["rule"] == BARRED else "held to"
            kind = self._probed.kinds[probing.task["kind"]]
            raise RunError(f"with one seat {how} {kind.name}, {error}") from error.__cause__
