"""Which way each metric goes along a sweep's axes, as far as the cells' intervals show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from meeplesim._src.analysis.findings.effects import Effect, grouped
from meeplesim._src.analysis.findings.metrics import MetricEntry
from meeplesim._src.analysis.stats.estimates import Estimate


@dataclass(frozen=True)
class CellValue:
    """One metric in one cell."""

    players: int
    setting: str
    at: tuple[Any, ...]
    """The cell's value on each axis: a number, or else text."""
    entry: MetricEntry
    value: Estimate


@dataclass(frozen=True)
class Step:
    """From one cell to a later one along an axis."""

    axis: int
    start: CellValue
    end: CellValue

    @cached_property
    def effect(self) -> Effect:
        """The change between the cells. Their intervals are simultaneous, so any pair will do."""
        start, end = self.start.value, self.end.value
        ends = (end.low - start.high, end.high - start.low)
        difference = Estimate(end.value - start.value, *ends, end.minus(0).unit)
        change = f"from {self.start.setting} to {self.end.setting}"
        return Effect(self.start.players, change, self.start.entry, start, end, difference)

    @property
    def is_ordered(self) -> bool:
        return not isinstance(self.start.at[self.axis], str)


def _clearest(axis: int, line: Sequence[CellValue]) -> Iterator[Step]:
    """The clearest rise and the clearest fall, if they are detected."""
    lowest, highest = line[0], line[0]
    rise = fall = (0.0, line[0], line[0])
    for each in line[1:]:
        if (clear := each.value.low - lowest.value.high) > rise[0]:
            rise = (clear, lowest, each)
        if (clear := highest.value.low - each.value.high) > fall[0]:
            fall = (clear, highest, each)
        lowest = min(each, lowest, key=lambda reading: reading.value.high)
        highest = max(each, highest, key=lambda reading: reading.value.low)
    steps = [Step(axis, start, end) for clear, start, end in (rise, fall) if clear]
    whole = Step(axis, line[0], line[-1])
    # Where it goes only one way, the ends of the axis tell that best.
    is_whole = len(steps) == 1 and whole.is_ordered and whole.effect.difference.least > 0
    yield from [whole] if is_whole else steps


def steps_of(readings: Sequence[CellValue]) -> list[Step]:
    """Find at most one rise and one fall along each axis, for one metric at one player count."""
    found = []
    for axis in range(len(readings[0].at)):
        is_ordered = not isinstance(readings[0].at[axis], str)
        cells = sorted(readings, key=lambda each: each.at[axis]) if is_ordered else readings
        lines: dict[Any, list[CellValue]] = {}
        for each in cells:
            lines.setdefault((*each.at[:axis], *each.at[axis + 1 :]), []).append(each)
        steps = (step for line in lines.values() for step in _clearest(axis, line))
        ways = grouped(steps, lambda step: step.is_ordered and step.effect.difference.value > 0)
        clearest = (max(way, key=lambda s: s.effect.difference.least) for way in ways.values())
        found += sorted(clearest, key=lambda step: step.start.at[step.axis])
    return found
