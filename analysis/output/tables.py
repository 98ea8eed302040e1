"""A table of results. The terminal, the report, JSON and pandas all show this one thing."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from meeplesim._src.analysis.output.columns import Column
from meeplesim._src.analysis.stats.estimates import Estimate
from meeplesim._src.sim.basics.spelling import format_value

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS_UNFOLDED = 16


def for_json(value: Any) -> Any:
    """Convert to plain data. An estimate under `key` becomes `key` and `key_ci`; NaN is null."""
    if isinstance(value, Mapping):
        plain = {}
        for key, item in value.items():
            plain[key] = for_json(item)
            if isinstance(item, Estimate):
                bounded = math.isfinite(item.margin)
                plain[f"{key}_ci"] = [float(item.low), float(item.high)] if bounded else None
        return plain
    if isinstance(value, list | tuple):
        return [for_json(item) for item in value]
    value = value.value if isinstance(value, Estimate) else value
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _cell(value: Any, signed: bool) -> str:
    if isinstance(value, Estimate):
        return value.text(signed=signed)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "n/a"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.6g}"
    return format_value(value)


@dataclass(frozen=True)
class ResultTable:
    """Rows of text, numbers and estimates, with the same keys in each."""

    name: str
    """Its key in JSON, and its attribute on a result."""
    rows: list[dict[str, Any]]
    title: str = ""
    note: str = ""
    hidden: Collection[str] = ()
    """Columns for JSON and pandas only. `players` is hidden too, if every row has the same."""
    signed: Collection[str] = ()
    """Columns of differences, shown with their sign."""
    headings: Mapping[str, str] = field(default_factory=dict)
    formats: Mapping[str, Callable[[Any], str]] = field(default_factory=dict)
    """For some columns, the function that turns a cell into text for people."""
    shown_as: "ResultTable | None" = None
    """A more readable arrangement of the same numbers, for people."""
    in_terminal: bool = True
    in_report: bool = True

    @property
    def length(self) -> int:
        """The number of rows that are displayed."""
        return len((self.shown_as or self).rows)

    @property
    def is_empty(self) -> bool:
        return not self.length

    @property
    def is_long(self) -> bool:
        """Whether a report folds it away."""
        return self.length > _MOST_ROWS_UNFOLDED

    def columns(self) -> list[str]:
        keys = dict.fromkeys(key for row in self.rows for key in row if key not in self.hidden)
        if len({str(row.get("players")) for row in self.rows}) == 1:
            keys.pop("players", None)
        return list(keys)

    def for_people(self) -> list[Column]:
        if self.shown_as is not None:
            return self.shown_as.for_people()
        return [self._column(key) for key in self.columns()]

    def _column(self, key: str) -> Column:
        heading = self.headings.get(key, key.replace("_", " "))
        cells = [row.get(key, "") for row in self.rows]
        if key in self.formats:
            cells = list(map(self.formats[key], cells))
        is_numeric = any(isinstance(cell, Estimate | int | float) for cell in cells)
        return Column(heading, [_cell(cell, key in self.signed) for cell in cells], is_numeric)

    def to_frame(self) -> "pd.DataFrame":
        """Convert to pandas. An estimate under `key` becomes `key`, `key_low` and `key_high`."""
        import pandas as pd

        records = []
        for row in self.rows:
            record: dict[str, Any] = {}
            for key, value in row.items():
                if isinstance(value, Estimate):
                    record |= {key: value.value, f"{key}_low": value.low, f"{key}_high": value.high}
                else:
                    record[key] = value
            records.append(record)
        return pd.DataFrame(records)


def data_table(name: str, rows: list[dict[str, Any]]) -> ResultTable:
    """Return a table for JSON and pandas only. Neither the terminal nor a report shows it."""
    return ResultTable(name, rows, in_terminal=False, in_report=False)


def side_by_side(
    rows: list[dict[str, Any]], by: str, value: str, heading: str = "{}"
) -> ResultTable:
    """Pivot the rows for display: each value of `by` becomes a column that holds `value`."""
    merged: dict[str, dict[str, Any]] = {}
    headings = {f" {row[by]}": heading.format(row[by]) for row in rows}
    for row in rows:
        rest = {key: item for key, item in row.items() if key not in (by, value)}
        line = merged.setdefault(repr(rest), rest | dict.fromkeys(headings, ""))
        line[f" {row[by]}"] = row[value]
    return ResultTable("", list(merged.values()), headings=headings)


def without_zeros(table: ResultTable, label: str) -> ResultTable:
    """Hide the rows in which every estimate is always 0.

    Its note names them, by the column `label`.
    """

    def is_zero(row: dict[str, Any]) -> bool:
        found = [cell for cell in row.values() if isinstance(cell, Estimate)]
        return bool(found) and all(cell.is_always_zero or not cell.defined for cell in found)

    shown = table.shown_as or table
    kept = [row for row in shown.rows if not is_zero(row)]
    names = dict.fromkeys(str(row[label]) for row in shown.rows if is_zero(row))
    gone = [name for name in names if all(str(row[label]) != name for row in kept)]
    note = table.note
    if gone:
        note += f" Always 0 or n/a in these games: {'; '.join(gone)}."
    return replace(table, note=note.strip(), shown_as=replace(shown, rows=kept))
