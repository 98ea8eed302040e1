"""The sentences, tables and charts of `sweep`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.conduct.wording import capitalised
from analysis.findings.effects import fair_value, grouped, in_words, negligible_size
from analysis.findings.metrics import MetricEntry
from analysis.findings.sentences import joined
from analysis.output.charts import Chart, Curves, HeatMap
from analysis.output.document import Section
from analysis.output.tables import Table, side_by_side
from analysis.stats.estimates import Estimate, undefined
from sim.basics.spelling import format_value

_MOST_CELLS_IN_TERMINAL = 60
_MOST_CELLS_IN_REPORT = 500
_MOST_HEAT_MAPS = 24


@dataclass(frozen=True)
class Reading:
    """One metric in one cell."""

    players: int
    setting: str
    at: tuple[Any, ...]
    """The cell's value on each axis: a number, or else text."""
    entry: MetricEntry
    value: Estimate


def _course(readings: Sequence[Reading]) -> str:
    """How one metric moves at one player count; "" if it does not detectably."""
    lowest = min(readings, key=lambda each: each.value.value)
    highest = max(readings, key=lambda each: each.value.value)
    if not highest.value.low > lowest.value.high:
        return ""
    is_slight = highest.value.high - lowest.value.low < negligible_size(lowest.value)
    return (
        f"{capitalised(in_words(lowest.entry))} runs from {lowest.value} at {lowest.setting} "
        f"up to {highest.value} at {highest.setting}.{' That is negligible.' * is_slight}"
    )


def _span(readings: Sequence[Reading]) -> str:
    first = readings[0].value
    if not all(math.isfinite(each.value.margin) for each in readings):
        return f"{in_words(readings[0].entry)} (too few games to bound it)"
    low, high = min(r.value.low for r in readings), max(r.value.high for r in readings)
    ends = " to ".join(dict.fromkeys(map(first.number, (low, high))))
    return f"{in_words(readings[0].entry)} (always {ends}{first.suffix})"


def findings(readings: Sequence[Reading]) -> Iterator[str]:
    by_count = grouped((each for each in readings if each.value.defined), lambda r: r.players)
    for players, at_count in by_count.items():
        lead = f"{players} players: " * (len(by_count) > 1)
        courses = [(_course(each), each) for each in grouped(at_count, lambda r: r.entry).values()]
        yield from (lead + course for course, _ in courses if course)
        if flat := [_span(each) for course, each in courses if not course]:
            yield f"{lead}No detectable change in {joined(flat)}."


def _curves(readings: Sequence[Reading], axis: str) -> Iterator[Chart]:
    counts = {reading.players for reading in readings}
    for measure, alike in grouped(readings, lambda reading: reading.entry.measure).items():
        series: dict[str, list[Any]] = {}
        for each in alike:
            parts = [f"{each.players} players" * (len(counts) > 1), each.entry.of]
            series.setdefault(", ".join(filter(None, parts)), []).append((each.at[0], each.value))
        fair = {fair_value(each.entry, each.players) for each in alike}
        name = alike[0].entry.metric.replace("_", " ")
        reference = fair.pop() if len(fair) == 1 else None
        title = f"{name.capitalize()} by {axis}"
        yield Curves(measure.removeprefix("own_"), title, series, axis, name, reference, "fair")


def _heat_maps(readings: Sequence[Reading], axes: Sequence[str]) -> Iterator[Chart]:
    counts = {reading.players for reading in readings}
    columns, rows = (list(dict.fromkeys(each.at[i] for each in readings)) for i in range(2))
    columns, rows = (each if isinstance(each[0], str) else sorted(each) for each in (columns, rows))
    maps = grouped(readings, lambda reading: (reading.entry, reading.players))
    for (entry, players), alike in list(maps.items())[:_MOST_HEAT_MAPS]:
        cells, blank = {each.at: each.value for each in alike}, undefined(alike[0].value.unit)
        several = len(counts) > 1
        yield HeatMap(
            entry.name + f"_{players}" * several,
            entry.label.capitalize() + f", {players} players" * several,
            [[cells.get((x, y), blank) for x in columns] for y in reversed(rows)],
            [format_value(y) for y in reversed(rows)],
            [format_value(x) for x in columns],
            axes[1],
            axes[0],
            entry.metric.replace("_", " "),
            fair_value(entry, players),
        )


def sections(readings: Sequence[Reading], axes: Sequence[str]) -> list[Section]:
    rows = [
        {"players": each.players, "setting": each.setting}
        | dict(zip(("x", "y"), (*each.at, None), strict=False))
        | {"metric": each.entry.metric, "of": each.entry.of, "value": each.value}
        for each in readings
    ]
    readable = [
        {"players": each.players}
        | {f"  {axis}": format_value(value) for axis, value in zip(axes, each.at, strict=True)}
        | {"metric": each.entry.label, "value": each.value}
        for each in readings
    ]
    shown = side_by_side(readable, "metric", "value")
    table = Table(
        "cells",
        rows,
        "Every cell",
        "For each metric, the 95% intervals of all the cells hold at once.",
        shown_as=Table("", shown.rows, headings={**shown.headings, **{f"  {a}": a for a in axes}}),
        in_terminal=len(shown.rows) <= _MOST_CELLS_IN_TERMINAL,
        in_report=len(shown.rows) <= _MOST_CELLS_IN_REPORT,
    )
    charts = _curves(readings, axes[0]) if len(axes) == 1 else _heat_maps(readings, axes)
    return [Section("The metrics, cell by cell", [*charts, table])]
