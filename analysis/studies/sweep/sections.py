"""The tables and charts of `sweep`."""

from collections.abc import Iterator, Sequence
from typing import Any

from analysis.findings.effects import Effect, agreement, fair_value, grouped
from analysis.output.charts import Chart, Curves, HeatMap
from analysis.output.document import Section
from analysis.output.tables import Table, side_by_side
from analysis.stats.estimates import undefined
from analysis.studies.sweep.courses import Reading
from sim.basics.spelling import format_value

_MOST_CELLS_IN_TERMINAL = 60
_MOST_CELLS_IN_REPORT = 500
_MOST_HEAT_MAPS = 24


def _curves(readings: Sequence[Reading], axis: str, prefix: str = "") -> Iterator[Chart]:
    """Seats get a chart for each player count; any other metric has one for all."""
    several = len({reading.players for reading in readings}) > 1
    charts = grouped(
        readings, lambda r: (r.entry.measure, r.players * (several and r.entry.is_seat))
    )
    for (measure, players), alike in charts.items():
        series: dict[str, list[Any]] = {}
        for each in alike:
            parts = [f"{each.players} players" * (several and not players), each.entry.of]
            series.setdefault(", ".join(filter(None, parts)), []).append((each.at[0], each.value))
        fair = {fair_value(each.entry, each.players) for each in alike}
        words = alike[0].entry.metric.replace("_", " ")
        reference = fair.pop() if len(fair) == 1 else None
        name = prefix + measure.removeprefix("own_") + f"_{players}" * bool(players)
        title = f"{words.capitalize()} by {axis}" + f", {players} players" * bool(players)
        yield Curves(name, title, series, axis, words, reference, "fair")


def _heat_maps(readings: Sequence[Reading], axes: Sequence[str]) -> Iterator[Chart]:
    counts = {reading.players for reading in readings}
    columns, rows = (list(dict.fromkeys(each.at[i] for each in readings)) for i in range(2))
    columns, rows = (each if isinstance(each[0], str) else sorted(each) for each in (columns, rows))
    seats_last = sorted(readings, key=lambda reading: reading.entry.is_seat)
    maps = grouped(seats_last, lambda reading: (reading.entry, reading.players))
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


def _rows(readings: Sequence[Reading]) -> list[dict[str, Any]]:
    return [
        {"players": each.players, "setting": each.setting}
        | dict(zip(("x", "y"), (*each.at, None), strict=False))
        | {"metric": each.entry.metric, "of": each.entry.of, "value": each.value}
        for each in readings
    ]


def cells_section(readings: Sequence[Reading], axes: Sequence[str]) -> Section:
    readable = [
        {"players": each.players}
        | {f"  {axis}": format_value(value) for axis, value in zip(axes, each.at, strict=True)}
        | {"metric": each.entry.label, "value": each.value}
        for each in readings
    ]
    shown = side_by_side(readable, "metric", "value")
    table = Table(
        "cells",
        _rows(readings),
        "Every cell",
        "For each metric, the 95% intervals of all the cells hold at once.",
        shown_as=Table("", shown.rows, headings={**shown.headings, **{f"  {a}": a for a in axes}}),
        in_terminal=len(shown.rows) <= _MOST_CELLS_IN_TERMINAL,
        in_report=len(shown.rows) <= _MOST_CELLS_IN_REPORT,
    )
    charts = _curves(readings, axes[0]) if len(axes) == 1 else _heat_maps(readings, axes)
    return Section("The metrics, cell by cell", [*charts, table])


def second_level_section(
    name: str,
    readings: Sequence[Reading],
    pairs: Sequence[tuple[Effect, Effect]],
    axes: Sequence[str],
) -> Section:
    rows: list[dict[str, Any]] = [
        {"players": one.players, "change": one.change, "metric": one.entry.metric}
        | {"of": one.entry.of, "difference": one.difference, "second_level": name}
        | {"second_difference": other.difference, "agreement": agreement(one, other)}
        for one, other in pairs
    ]
    shown = Table(
        "",
        [row | {"metric": one.entry.label} for row, (one, _) in zip(rows, pairs, strict=True)],
        hidden=["of", "second_level"],
        signed=["difference", "second_difference"],
        headings={"second_difference": f"with {name} alone"},
    )
    levels = Table("levels", rows, "Each rise and fall", shown_as=shown, in_terminal=False)
    cells = Table("second_cells", _rows(readings), in_terminal=False, in_report=False)
    charts = list(_curves(readings, axes[0], "second_")) if len(axes) == 1 else []
    return Section(f"With {name} in every seat", [levels, cells, *charts])
