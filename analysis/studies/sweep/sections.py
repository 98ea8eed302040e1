"""The tables and charts of `sweep`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from meeplesim._src.analysis.adapt.second_level import EffectPair, levels_table
from meeplesim._src.analysis.findings.effects import as_title, grouped
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.charts import Chart, Curves, HeatMap, by_count
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.tables import ResultTable, data_table, side_by_side
from meeplesim._src.analysis.stats.estimates import undefined
from meeplesim._src.analysis.studies.sweep.trends import CellValue
from meeplesim._src.sim.basics.spelling import format_value

_MOST_CELLS_IN_TERMINAL = 60
_MOST_CELLS_IN_REPORT = 500
_MOST_HEAT_MAPS = 24


def in_words(axis: str) -> str:
    """Word an axis's name. `building_points*` becomes "building points (multiplier)"."""
    strategy, _, name = axis.rpartition(".")
    name = re.sub(r"\[(.+)\]", r" (entry \1)", name.replace("][", ", "))
    name = name.replace("_", " ").replace("*", " (multiplier)")
    return f"{name} of {strategy}" if strategy else name


def _moves(readings: Sequence[CellValue]) -> bool:
    """Whether any of its lines is shown to rise or fall. Its intervals hold all at once."""
    lines = grouped((r for r in readings if r.value.defined), lambda r: (r.entry, r.players))
    return any(
        max(r.value.low for r in line) > min(r.value.high for r in line) for line in lines.values()
    )


def _by_movement(readings: Sequence[CellValue]) -> tuple[list[CellValue], list[CellValue]]:
    """Split the readings into those of the measures that move, and the rest."""
    by_measure = grouped(readings, lambda reading: reading.entry.measure)
    moving = {measure for measure, alike in by_measure.items() if _moves(alike)}
    parted = grouped(readings, lambda reading: reading.entry.measure in moving)
    return parted.get(True, []), parted.get(False, [])


def _lines(readings: Sequence[CellValue], axis: str) -> Curves:
    series: dict[str, list[Any]] = {}
    for each in readings:
        series.setdefault(each.entry.of, []).append((each.at[0], each.value))
    entry = readings[0].entry
    return Curves("", "", series, axis, entry.words, entry.fair, "fair")


def _curves(readings: Sequence[CellValue], axis: str, prefix: str = "") -> Iterator[Chart]:
    for measure, alike in grouped(readings, lambda reading: reading.entry.measure).items():
        counts = grouped(alike, lambda reading: reading.players)
        yield by_count(
            prefix + measure.removeprefix("own_"),
            f"{as_title(alike[0].entry.words)} by {axis}",
            {players: _lines(each, axis) for players, each in counts.items()},
        )


def _heat_maps(readings: Sequence[CellValue], axes: Sequence[str]) -> Iterator[Chart]:
    counts = {reading.players for reading in readings}
    columns, rows = (list(dict.fromkeys(each.at[i] for each in readings)) for i in range(2))
    columns, rows = (each if isinstance(each[0], str) else sorted(each) for each in (columns, rows))
    seats_last = sorted(readings, key=lambda reading: reading.entry.is_seat)
    maps = grouped(seats_last, lambda reading: (reading.entry, reading.players))
    for (entry, players), alike in list(maps.items())[:_MOST_HEAT_MAPS]:
        cells = {each.at: each.value for each in alike}
        blank = undefined(alike[0].value.unit)
        several = len(counts) > 1
        yield HeatMap(
            entry.name + (f"_{players}" if several else ""),
            as_title(entry.label) + (f", {players_text(players)}" if several else ""),
            [[cells.get((x, y), blank) for x in columns] for y in reversed(rows)],
            [format_value(y) for y in reversed(rows)],
            [format_value(x) for x in columns],
            axes[1],
            axes[0],
            entry.words,
            entry.fair,
        )


def _rows(readings: Sequence[CellValue]) -> list[dict[str, Any]]:
    return [
        {"players": each.players, "setting": each.setting}
        | dict(zip(("x", "y"), (*each.at, None), strict=False))
        | {"metric": each.entry.metric, "of": each.entry.of, "value": each.value}
        for each in readings
    ]


def _charts(readings: Sequence[CellValue], axes: Sequence[str]) -> list[Chart]:
    return list(_curves(readings, axes[0]) if len(axes) == 1 else _heat_maps(readings, axes))


def cells_sections(readings: Sequence[CellValue], axes: Sequence[str]) -> list[Section]:
    readable = [
        {"players": each.players}
        | {f"  {axis}": format_value(value) for axis, value in zip(axes, each.at, strict=True)}
        | {"metric": each.entry.label, "value": each.value}
        for each in readings
    ]
    shown = side_by_side(readable, "metric", "value")
    table = ResultTable(
        "cells",
        _rows(readings),
        "Every cell",
        "For each metric, the 95% intervals of all the cells hold at once.",
        shown_as=ResultTable(
            "", shown.rows, headings={**shown.headings, **{f"  {a}": a for a in axes}}
        ),
        in_terminal=len(shown.rows) <= _MOST_CELLS_IN_TERMINAL,
        in_report=len(shown.rows) <= _MOST_CELLS_IN_REPORT,
    )
    moving, still = _by_movement(readings)
    return [
        Section("What moves", _charts(moving, axes) if moving else []),
        Section("The metrics, cell by cell", [table]),
        Section("What is not shown to move", _charts(still, axes) if still else []),
    ]


def second_level_section(
    name: str, readings: Sequence[CellValue], pairs: Sequence[EffectPair], axes: Sequence[str]
) -> Section:
    cells = data_table("second_cells", _rows(readings))
    charts = list(_curves(readings, axes[0], "second_")) if len(axes) == 1 else []
    levels = levels_table(pairs, name, "Each rise and fall")
    return Section(f"With {name} in every seat", [levels, cells, *charts])
