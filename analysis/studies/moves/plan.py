"""Turns the kinds that were asked for into jobs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from meeplesim._src.analysis.adapt.usage import MoveSet
from meeplesim._src.analysis.panel.convening import Agenda
from meeplesim._src.analysis.studies.moves.notes import Dealing, Weighing
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.descriptions import describe_strategy
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.play.probes.gauges import OfFunction, OfMove, OfView
from meeplesim._src.sim.play.probes.holdings import holdings_of
from meeplesim._src.sim.play.probes.kinds import LEAST, MOST, Kind, Split, gauges_of, range_label
from meeplesim._src.sim.play.probes.restricted import ProbedBatch, ProbingEngine

_MOST_KINDS = 2000
_SURVEYED_GAMES = 200
_MOST_SINGLE_VALUES = 12
_RANGES = 6


@dataclass(frozen=True)
class Part:
    """A kind to weigh, and where it comes from."""

    kind: Kind
    split: Split
    value: str = ""


def _ranges(seen: Array) -> list[tuple[int, int]]:
    """Each value, or if they are many, ranges that are about equally common. They leave no gap."""
    if not len(seen):
        return [(LEAST, 0), (1, MOST)]
    starts = sorted(set(seen.tolist()))
    if len(starts) <= _MOST_SINGLE_VALUES:
        starts = sorted({*starts, *(value + 1 for value in starts)})
    else:
        ends = np.quantile(seen, np.arange(1, _RANGES) / _RANGES, method="lower")
        starts = sorted({int(end) + 1 for end in ends})
    return [(low, after - 1) for low, after in pairwise([LEAST, *starts, MOST + 1])]


def _surveyed(batch: Batch, splits: Sequence[Split]) -> Iterator[Array]:
    """The values that each split's gauge has in the batch's first games."""
    gauges = [split.by for split in splits if isinstance(split.by, OfView | OfFunction)]
    # Narrowing leaves the moves that the gauge can be read for.
    kinds = tuple(
        s.kind.narrowed(g, LEAST, MOST, "all") for s, g in zip(splits, gauges, strict=True)
    )
    probed = ProbedBatch.on(batch, kinds=kinds)
    engine = ProbingEngine(probed, gauges)
    engine.play(0, max(1, min(_SURVEYED_GAMES, probed.chunk_deals)))
    return (survey["values"][: survey["count"]] for survey in engine.surveys)


def _identity(kind: Kind) -> object:
    """Equal for two kinds that are the same moves in the same situations, whatever their names."""
    return kind.moves, frozenset((each.gauge.name, each.low, each.high) for each in kind.conditions)


def agenda_of(parts: Sequence[Part]) -> Agenda:
    """Without the kinds that depend on the situation, which no challenger can be held to."""
    sets = [
        MoveSet(part.kind.name, part.kind.moves, part.split.name if part.split.by else "")
        for part in parts
        if not part.kind.conditions
    ]
    return Agenda(sets, most_trials=len(sets))


def parts_of(batch: Batch, splits: Sequence[Split]) -> list[Part]:
    numeric = [split for split in splits if split.by and not split.by.labels]
    seen = _surveyed(batch, numeric) if numeric else iter(())
    parts: dict[object, Part] = {}
    for split in splits:
        if (gauge := split.by) is None:
            parts.setdefault(_identity(split.kind), Part(split.kind, split))
            continue
        may_be_none = isinstance(gauge, OfView) and gauge.bits > 1
        labels = batch.rules.players if gauge.labels == SEAT.labels else len(gauge.labels)
        each_label = [(place, place) for place in range(-may_be_none, labels)]
        for low, high in each_label if gauge.labels else _ranges(next(seen)):
            kind = split.kind.narrowed(gauge, low, high)
            if kind.moves:
                parts.setdefault(_identity(kind), Part(kind, split, range_label(gauge, low, high)))
    if len(parts) > _MOST_KINDS:
        raise InputError(
            f"that makes {len(parts):,} kinds of move, and the most is {_MOST_KINDS:,}; "
            "choose some with --kind"
        )
    return list(parts.values())


def weighing(batch: Batch, parts: Sequence[Part], games: int, is_second: bool) -> Job[Weighing]:
    kinds = tuple(part.kind for part in parts)
    helpers = {g.name: g.entrant for g in gauges_of(kinds) if isinstance(g, OfFunction)}
    described = {name: describe_strategy(each, batch.rules) for name, each in helpers.items()}
    by_card = (p.split for p in parts if isinstance(p.split.by, OfMove) and p.split.by.is_card)
    purpose = Weighing(
        level="second" if is_second else "first",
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
