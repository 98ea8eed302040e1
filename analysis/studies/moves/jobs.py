"""The jobs of `moves`, and how their games are summarised."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from meeplesim._src.analysis.adapt.usage import MoveSet
from meeplesim._src.analysis.panel.convening import Agenda
from meeplesim._src.analysis.stats.moments import Moments, PerDeal
from meeplesim._src.analysis.stats.sides import games_cut_short
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.descriptions import describe_strategy
from meeplesim._src.sim.play.jobs import Job, Purpose, Tag
from meeplesim._src.sim.play.probes.gauges import OfFunction, OfMove
from meeplesim._src.sim.play.probes.holdings import holdings_of
from meeplesim._src.sim.play.probes.kinds import gauges_of
from meeplesim._src.sim.play.probes.parts import Part
from meeplesim._src.sim.play.probes.restricted import (
    PARTS_OF_A_WIN,
    ProbedBatch,
    ProbingEngine,
    is_tried_always,
    lead,
    lead_scale,
)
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


@dataclass(frozen=True)
class Weighing(Purpose[Sums]):
    """Each list has an entry for each kind."""

    mark: ClassVar[Tag] = {"summary": "kinds"}
    level: Literal["first", "second"]
    kinds: list[str]
    splits: list[str]
    """The split that it comes from, if any."""
    values: list[str]
    """What tells it from the others of its split."""
    card_splits: list[str]
    """Those that have an entry for each card."""
    code: dict[str, str]
    """The hashes of users' functions, so that `resume` sees a change."""

    def summarise(self, chunk: Sequence[Rows]) -> Sums:
        return _summed(self._measures(chunk[0]), chunk)

    def _measures(self, rows: Rows) -> Iterator[tuple[str, PerDeal]]:
        is_studied = rows["strategy"] == 0

        def total(tally: str, weight: Array = is_studied) -> Array:
            by_deal: Array = np.einsum("ksrd,srd->kd", rows.tally(tally), weight, dtype=float)
            return by_deal

        offered, taken, forced = (total(f"kind_{n}") for n in ("offered", "taken", "no_choice"))
        seats = is_studied.sum((0, 1))
        for name, count in (("offered", offered), ("taken", taken), ("no_choice", forced)):
            yield name, PerDeal(count, seats, "count")
        yield "pick_rate", PerDeal(taken - forced, offered - forced, "rate")
        yield "win_when_taken", PerDeal(total("kind_taken", rows.win * is_studied), taken, "rate")
        tried = seats * is_tried_always(rows.first_deal, rows.deals, len(rows.setup.seatings))
        for rule, games in (("barred", seats), ("always", tried)):
            wins, points = total(f"{rule}_win") / PARTS_OF_A_WIN, total(f"{rule}_lead")
            yield f"{rule}_win", PerDeal(wins, games, "rate_difference")
            yield f"{rule}_points", PerDeal(points / lead_scale(rows), games, "points")
            for count in ("replaced", "by_stand_in", "stood", "lifted", "cut_short"):
                yield f"{rule}_{count}", PerDeal(total(f"{rule}_{count}"), games, "count")


@dataclass(frozen=True)
class Dealing(Purpose[Sums]):
    """Sets the hands that have something against those that lack it, seat by seat.

    Seats may be dealt unlike hands, so each is measured from its own seat's mean in the chunk.
    """

    mark: ClassVar[Tag] = {"summary": "hands"}
    is_incidental: ClassVar[bool] = True
    holdings: list[str]
    cards: int
    """So many of them, at the start, are cards."""

    def summarise(self, chunk: Sequence[Rows]) -> Sums:
        return _summed(self._measures(chunk[0]), chunk)

    def _measures(self, rows: Rows) -> Iterator[tuple[str, PerDeal]]:
        is_studied = (rows["strategy"] == 0)[:, 0]
        hands = np.maximum(is_studied.sum(-1, keepdims=True), 1)

        def centred(values: Array) -> Array:
            values = values * is_studied
            from_mean: Array = values - values.sum(-1, keepdims=True) / hands * is_studied
            return from_mean

        win, points = centred(rows.win[:, 0]), centred(lead(rows)[:, 0] / lead_scale(rows))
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
    """Without the kinds that depend on the situation, which no challenger can be held to."""
    sets = [
        MoveSet(part.kind.name, part.kind.moves, part.split.name if part.split.by else "")
        for part in parts
        if not part.kind.conditions
    ]
    return Agenda(sets, most_trials=len(sets))


def weighing(
    batch: Batch, parts: Sequence[Part], games: int, level: Literal["first", "second"]
) -> Job[Weighing]:
    kinds = tuple(part.kind for part in parts)
    helpers = {g.name: g.entrant for g in gauges_of(kinds) if isinstance(g, OfFunction)}
    described = {name: describe_strategy(each, batch.rules) for name, each in helpers.items()}
    by_card = (p.split for p in parts if isinstance(p.split.by, OfMove) and p.split.by.is_card)
    purpose = Weighing(
        level=level,
        kinds=[kind.name for kind in kinds],
        splits=[part.split.name if part.split.by else "" for part in parts],
        values=[part.value for part in parts],
        card_splits=list(dict.fromkeys(split.name for split in by_card)),
        code={name: each.code_hash for name, each in described.items() if not each.built_in},
    )
    probed = ProbedBatch.on(batch, kinds=kinds, restricts=True)
    return Job(purpose, (probed,), _whole_cycles(probed, games), engine=ProbingEngine)


def dealing(batch: Batch, games: int) -> Job[Dealing] | None:
    if not (holdings := holdings_of(batch.rules)):
        return None
    purpose = Dealing([each.name for each in holdings], sum(each.is_card for each in holdings))
    probed = ProbedBatch.on(batch, notes_deal=True)
    return Job(purpose, (probed,), _whole_cycles(probed, games), engine=ProbingEngine)


def _whole_cycles(batch: Batch, games: int) -> int:
    return games + -games % len(batch.seatings)
