"""Seats a panel at its tables, and reads all the tables as one."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import ClassVar

from meeplesim._src.analysis.findings.players import PANEL
from meeplesim._src.analysis.panel.inquiry import Inquiry
from meeplesim._src.analysis.panel.workshop import affordable_games
from meeplesim._src.analysis.stats.estimates import Estimate
from meeplesim._src.analysis.stats.summary import Measuring, Summaries, Summary, summarise
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job, Tag
from meeplesim._src.sim.play.seating import Seatings, rotations
from meeplesim._src.sim.results.rows import Rows

MIXED = "mixed tables"
_MOST_SEATINGS = 300
_SHARED_MISTAKES = 0.005
"""Room in a seat's win rate for small mistakes that all the voters make and no attacker finds."""
_BY_SEAT = ("seat_win_rate", "team_win_rate")


@dataclass(frozen=True)
class AtTable(Measuring):
    """One voter in every seat, or all the voters mixed. Either is summarised as one strategy."""

    mark: ClassVar[Tag] = {"summary": "panel"}
    table: str

    def labels(self, place: int) -> Tag:
        return {"table": self.table}

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        (rows,) = chunk
        setup = rows.setup
        as_one = replace(setup.strategies[0], label=PANEL)
        setup = replace(setup, strategies=(as_one,), seatings=(((0,) * setup.players,),))
        return summarise([replace(rows, setup=setup)])


def _mixed_seatings(voters: int, seats: int) -> Seatings:
    """One game a deal, in which every voter comes to every seat equally often."""
    chooser = random.Random(0)
    if voters**seats <= _MOST_SEATINGS:
        seatings = list(product(range(voters), repeat=seats))
    else:
        drawn = [
            tuple(chooser.choices(range(voters), k=seats)) for _ in range(_MOST_SEATINGS // seats)
        ]
        seatings = [each for seating in drawn for each in rotations(seating)]
    chooser.shuffle(seatings)  # roles go round in order too
    return tuple((each,) for each in seatings if len(set(each)) > 1)


def table_jobs(
    rules: Rules, names: Sequence[str], voters: Sequence[Entrant], games: int, seed: int
) -> list[Job[AtTable]]:
    """A table for each voter, and mixed tables. They share the games, and have their own deals."""
    tables = {
        name: Batch.of(rules, [voter] * rules.players, seed)
        for name, voter in zip(names, voters, strict=True)
    }
    if len(voters) > 1 and rules.players > 1:
        tables[MIXED] = Batch(
            rules, tuple(voters), _mixed_seatings(len(voters), rules.players), seed
        )
    jobs = []
    for place, (name, batch) in enumerate(tables.items()):
        dealt = replace(batch, seed=derive(seed, place) & (2**63 - 1), with_stages=True)
        deals = affordable_games(-(-games // len(tables)), batch.entrants)
        jobs.append(Job(AtTable(name), (dealt,), deals + -deals % len(batch.seatings)))
    return jobs


@dataclass(frozen=True)
class PanelSummary(Summary):
    """The sum of a panel's tables, which are its `repeats`.

    An interval covers the value at every table, with the sampling error beyond that. The interval
    of a seat's win rate also covers what an attacker won there. In a solved game it is exact.
    """

    inquiry: Inquiry = field(kw_only=True)

    @classmethod
    def of(cls, tables: Sequence[Summary], inquiry: Inquiry) -> "PanelSummary":
        whole = sum(tables[1:], tables[0])
        return cls(whole.setup, whole.moments, whole.histograms, tuple(tables), inquiry=inquiry)

    def _over_repeats(self, read: Callable[[Summary], Estimate], comparisons: int) -> Estimate:
        whole = read(self)
        values = [each.value for each in map(read, self.repeats) if each.defined]
        if not (values and whole.is_bounded):
            return whole
        low = whole.low - max(whole.value - min(values), 0)
        high = whole.high + max(max(values) - whole.value, 0)
        return _within_range(replace(whole, low=low, high=high))

    def _seats_of(self, measure: str, entry: int) -> Sequence[int]:
        return self.setup.sides[entry] if measure == "team_win_rate" else [entry]

    def _gain(self, measure: str, entry: int) -> float:
        """What the attacker won in a seat beyond the panel's own result there, less its error."""
        if not (attack := self.inquiry.attack):
            return 0
        usual = self.moments[measure].estimate((entry,)).value
        results = [attack.seats[seat] for seat in self._seats_of(measure, entry)]
        return max(sum(each.value - each.error for each in results) / len(results) - usual, 0)

    def _room(self, measure: str, entry: int) -> tuple[float, float]:
        """How far better play might lower a seat's win rate, and how far it might raise it."""
        others = [each for each in range(self._entries(measure)) if each != entry]
        lower = sum(self._gain(measure, each) for each in others) / max(len(others), 1)
        return lower + _SHARED_MISTAKES, self._gain(measure, entry) + _SHARED_MISTAKES

    def _exact(self, measure: str, entry: int) -> Estimate | None:
        if not (solution := self.inquiry.solution):
            return None
        if measure == "win_chance" and self.setup.is_cooperative:
            seat = 0
        elif measure in _BY_SEAT:
            seat = self._seats_of(measure, entry)[0]
        else:
            return None
        return Estimate(
            solution.values[seat], solution.lowest[seat], solution.highest[seat], "rate", 0
        )

    def estimate(self, measure: str, *index: int, comparisons: int = 1) -> Estimate:
        if exact := self._exact(measure, index[0] if index else 0):
            return exact
        found = super().estimate(measure, *index, comparisons=comparisons)
        if measure not in _BY_SEAT or not found.is_bounded:
            return found
        if self.inquiry.is_too_large_to_solve:
            return replace(found, low=0.0, high=1.0)
        lower, higher = self._room(measure, *index)
        low = min(found.low, found.value - lower)
        high = max(found.high, found.value + higher)
        return _within_range(replace(found, low=low, high=high))

    def contrast(self, measure: str, a: int, b: int, comparisons: int = 1) -> Estimate:
        found = super().contrast(measure, a, b, comparisons)
        if measure not in _BY_SEAT:
            return found
        if self.inquiry.solution or self.inquiry.is_too_large_to_solve:
            one = self.estimate(measure, a)
            other = self.estimate(measure, b)
            ends = (one.value - other.value, one.low - other.high, one.high - other.low)
            return Estimate(*ends, "rate_difference", 0)
        # If one seat plays better, it gains, and each of the others loses a share of that.
        spill = 1 + 1 / (self._entries(measure) - 1)
        low = min(found.low, found.value - spill * self._gain(measure, b))
        high = max(found.high, found.value + spill * self._gain(measure, a))
        return _within_range(replace(found, low=low, high=high))


def _within_range(estimate: Estimate) -> Estimate:
    if not estimate.is_share:
        return estimate
    least = 0.0 if estimate.unit == "rate" else -1.0
    return replace(estimate, low=max(estimate.low, least), high=min(estimate.high, 1.0))
