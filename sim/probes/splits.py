"""Takes a split such as `claim by round` apart into one kind of move for each value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.move_rules.gauges import OfFunction, OfView
from meeplesim._src.sim.move_rules.kinds import LEAST, MOST, Kind, Split, range_label
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.probes.restricted import ProbedBatch, ProbingEngine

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
