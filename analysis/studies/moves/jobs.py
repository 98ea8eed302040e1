"""The jobs of `moves`, and how their games are summarised."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from meeplesim._src.analysis.adapt.usage import MoveSet
from meeplesim._src.analysis.panel.convening import Agenda
from meeplesim._src.analysis.stats.moments import Moments, PerDeal
from meeplesim._src.analysis.stats.sides import games_cut_short
from meeplesim._src.sim.move_rules.gauges import OfFunction, OfMove
from meeplesim._src.sim.move_rules.kinds import gauges_of
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.descriptions import describe_strategy
from meeplesim._src.sim.play.jobs import Job, Purpose, Tag
from meeplesim._src.sim.probes.holdings import holdings_of
from meeplesim._src.sim.probes.restricted import (
    PARTS_OF_A_WIN,
    ProbedBatch,
    ProbingEngine,
    is_tried_always,
    lead,
    lead_scale,
)
from meeplesim._src.sim.probes.splits import Part
from meeplesim._src.sim.results.rows import Rows

LEVELS = range(-1, 16)
"""The amounts by which hands are told apart. The two ends take in all beyond them."""


@dataclass(frozen=True)
class Sums:
    moments: dict[str, Moments]
    cut_short: int

    def __add__(self, other: "Sums") -> "Sums":
        moments = {name: each + other.moments[name] for name, each in self.moments.items()}
        return Sums(moments, self.cut_short + other.cut_short)

    def __getitem__(self, name: str) -> Moments:
        return self.moments[name]

    def total(self, name: str, entry: int) -> int:
        return round(float(self[name].sums[entry, 0]))


def _summed(measures: Iterator[tuple[str, PerDeal]], chunk: Sequence[Rows]) -> Sums:
    return Sums({name: Moments.of(each) for name, each in measures}, games_cut_short(chunk))


def _total(rows: Rows, tally: str, weight: Array) -> Array:
    """Return a tally's weighted sum over seats and replicates, as `[kind, deal]`."""
    by_deal: Array = np.einsum("ksrd,srd->kd", rows.tally(tally), weight, dtype=float)
    return by_deal


def _counts_of_choices(rows: Rows) -> Iterator[tuple[str, PerDeal]]:
    """Yield how often strategy 0 is offered each kind of move, and how often it takes it."""
    is_studied = rows["strategy"] == 0
    names = ("offered", "taken", "no_choice")
    offered, taken, forced = counts = [_total(rows, f"kind_{name}", is_studied) for name in names]
    for name, count in zip(names, counts, strict=True):
        yield name, PerDeal(count, is_studied.sum((0, 1)), "count")
    yield "pick_rate", PerDeal(taken - forced, offered - forced, "rate")


@dataclass(frozen=True)
class CountingMoves(Purpose[Sums]):
    """Counts how often the batch's first strategy makes each kind of move."""

    mark: ClassVar[Tag] = {"summary": "usage"}
    is_incidental: ClassVar[bool] = True
    kinds: list[str]

    def summarise(self, chunk: Sequence[Rows]) -> Sums:
        return _summed(_counts_of_choices(chunk[0]), chunk)


@dataclass(frozen=True)
class BarringMoves(Purpose[Sums]):
    """Replays each deal with a seat barred from each kind. Each list has an entry for each kind."""

    mark: ClassVar[Tag] = {"summary": "kinds"}
    level: Literal["first", "second"]
    kinds: list[str]
    splits: list[str]
    """The split that each kind is a part of, or ""."""
    values: list[str]
    """The value that tells each kind from the other parts of its split."""
    card_splits: list[str]
    """The splits that have a part for each card."""
    code: dict[str, str]
    """The hashes of users' functions, so that `resume` sees a change."""

    def summarise(self, chunk: Sequence[Rows]) -> Sums:
        return _summed(self._measures(chunk[0]), chunk)

    def _measures(self, rows: Rows) -> Iterator[tuple[str, PerDeal]]:
        is_studied = rows["strategy"] == 0

        def total(tally: str, weight: Array = is_studied) -> Array:
            return _total(rows, tally, weight)

        yield from _counts_of_choices(rows)
        taken = total("kind_taken")
        seats = is_studied.sum((0, 1))
        yield "win_when_taken", PerDeal(total("kind_taken", rows.win * is_studied), taken, "rate")
        tried = seats * is_tried_always(rows.first_deal, rows.deals, len(rows.setup.seatings))
        for rule, games in (("barred", seats), ("always", tried)):
            wins = total(f"{rule}_win") / PARTS_OF_A_WIN
            points = total(f"{rule}_lead")
            yield f"{rule}_win", PerDeal(wins, games, "rate_difference")
            yield f"{rule}_points", PerDeal(points / lead_scale(rows), games, "points")
            for count in ("replaced", "by_stand_in", "stood", "lifted", "cut_short"):
                yield f"{rule}_{count}", PerDeal(total(f"{rule}_{count}"), games, "count")


@dataclass(frozen=True)
class ComparingHands(Purpose[Sums]):
    """Compares the hands that hold something with those that lack it, seat by seat.

    Seats may be dealt unlike hands, so each is measured from its own seat's mean in the chunk.
    """

    mark: ClassVar[Tag] = {"summary": "hands"}
    is_incidental: ClassVar[bool] = True
    holdings: list[str]
    cards: int
    """How many of the holdings are single cards. Those come first."""

    def summarise(self, chunk: Sequence[Rows]) -> Sums:
        return _summed(self._measures(chunk[0]), chunk)

    def _measures(self, rows: Rows) -> Iterator[tuple[str, PerDeal]]:
        is_studied = (rows["strategy"] == 0)[:, 0]
        hands = np.maximum(is_studied.sum(-1, keepdims=True), 1)

        def centred(values: Array) -> Array:
            values = values * is_studied
            from_mean: Array = values - values.sum(-1, keepdims=True) / hands * is_studied
            return from_mean

        win = centred(rows.win[:, 0])
        points = centred(lead(rows)[:, 0] / lead_scale(rows))
        for place, held in enumerate(rows.tally("held_at_the_deal")[:, :, 0]):
            is_card = place < self.cards
            levels = np.where(held > 0, 0, -1) if is_card else held.clip(LEVELS[0], LEVELS[-1]) + 1
            sums = np.zeros((4, 1 if is_card else len(LEVELS), rows.deals))
            for level in range(max(levels.min(), 0), levels.max() + 1):
                has = centred(levels == level)
                sums[0, level] = ((levels == level) & is_studied).sum(0)
                sums[1:, level] = [np.einsum("sd,sd->d", has, each) for each in (has, win, points)]
            yield f"share {place}", PerDeal(sums[0], is_studied.sum(0), "rate")
            yield f"win {place}", PerDeal(sums[2], sums[1], "rate_difference")
            yield f"points {place}", PerDeal(sums[3], sums[1], "points")


def agenda_of(parts: Sequence[Part]) -> Agenda:
    """List the kinds for the challengers, except those that depend on the position."""
    sets = [
        MoveSet(part.kind.name, part.kind.moves, part.split.name if part.split.by else "")
        for part in parts
        if not part.kind.conditions
    ]
    return Agenda(sets, most_trials=len(sets))


def barring_job(
    batch: Batch, parts: Sequence[Part], games: int, level: Literal["first", "second"]
) -> Job[BarringMoves]:
    kinds = tuple(part.kind for part in parts)
    helpers = {g.name: g.entrant for g in gauges_of(kinds) if isinstance(g, OfFunction)}
    described = {name: describe_strategy(each, batch.rules) for name, each in helpers.items()}
    by_card = (p.split for p in parts if isinstance(p.split.by, OfMove) and p.split.by.is_card)
    purpose = BarringMoves(
        level=level,
        kinds=[kind.name for kind in kinds],
        splits=[part.split.name if part.split.by else "" for part in parts],
        values=[part.value for part in parts],
        card_splits=list(dict.fromkeys(split.name for split in by_card)),
        code={name: each.code_hash for name, each in described.items() if not each.built_in},
    )
    probed = ProbedBatch.on(batch, kinds=kinds, restricts=True)
    return Job(purpose, (probed,), _whole_cycles(probed, games), engine=ProbingEngine)


def hands_job(batch: Batch, games: int) -> Job[ComparingHands] | None:
    if not (holdings := holdings_of(batch.rules)):
        return None
    purpose = ComparingHands(
        [each.name for each in holdings], sum(each.is_card for each in holdings)
    )
    probed = ProbedBatch.on(batch, notes_deal=True)
    return Job(purpose, (probed,), _whole_cycles(probed, games), engine=ProbingEngine)


def counting_job(batch: Batch, parts: Sequence[Part], games: int) -> Job[CountingMoves]:
    probed = ProbedBatch.on(batch, kinds=tuple(part.kind for part in parts))
    purpose = CountingMoves([part.kind.name for part in parts])
    return Job(purpose, (probed,), _whole_cycles(probed, games), engine=ProbingEngine)


def _whole_cycles(batch: Batch, games: int) -> int:
    """Round the games up, so that each seating is played equally often."""
    return math.ceil(games / len(batch.seatings)) * len(batch.seatings)
