"""Turns the bytes of a CSV or .xlsx file into rows of cells."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import decoded

LARGEST_FILE, LARGEST_UNPACKED = 5 << 20, 50 << 20
MOST_ROWS, WIDEST = 5000, 500
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_DELIMITERS = ",;\t|"

Line = tuple[int, Sequence[Any]]
"""A row's number in the file, and its cells."""


class Uncomputed:
    """A formula whose value was not saved with the workbook."""

    def __str__(self) -> str:
        return "a formula"


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or a text split at one delimiter."""

    title: str
    lines: list[Line]
    has_decimal_commas: bool = False
    """Whether `1,5` is a number. Between commas, or as text in a workbook, it may be a list."""
    fault: str = ""
    """Why the lines stop early."""


def _csv_grid(text: str, delimiter: str) -> Grid:
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    lines: list[Line] = []
    number, fault = 0, ""
    try:
        for number, cells in enumerate(reader, start=1):
            if any(cells):
                lines.append((number, cells))
            if len(lines) > MOST_ROWS or len(cells) > WIDEST:
                fault = f"a table has at most {MOST_ROWS:,} rows and {WIDEST} columns"
                break
    except csv.Error as error:
        fault = f"row {number + 1}: its quotes do not match ({error})"
    return Grid("", lines, has_decimal_commas=delimiter != ",", fault=fault)


def _sheet_lines(values: Any, formulas: Any) -> Iterator[Line]:
    """A merged cell gives its value to every cell that it covers."""
    height, width = min(values.max_row, 2 * MOST_ROWS), min(values.max_column, WIDEST)
    origins: dict[tuple[int, int], tuple[int, int]] = {}
    for merged in values.merged_cells.ranges:
        rows = range(merged.min_row, min(merged.max_row, height) + 1)
        columns = range(merged.min_col, min(merged.max_col, width) + 1)
        origins |= dict.fromkeys(product(rows, columns), (merged.min_row, merged.min_col))

    def value_at(row: int, column: int) -> Any:
        place = origins.get((row, column), (row, column))
        cell = values.cell(*place)
        # A formula that gave an empty text is saved with the type of a text.
        if cell.value is None and cell.data_type == "n" and formulas.cell(*place).data_type == "f":
            return Uncomputed()
        return cell.value

    for row in range(1, height + 1):
        cells = [value_at(row, column) for column in range(1, width + 1)]
        if any(cell is not None for cell in cells):
            yield row, cells


def _xlsx_grids(content: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        unpacked = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > LARGEST_UNPACKED:
            raise InputError(f"it unpacks to over {LARGEST_UNPACKED >> 20} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            values = load_workbook(io.BytesIO(content), data_only=True)
            formulas = load_workbook(io.BytesIO(content))
        return [
            Grid(page.title, list(islice(_sheet_lines(page, formulas[page.title]), MOST_ROWS)))
            for page in values.worksheets
        ]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"it cannot be read as .xlsx ({error}); save it as CSV or .xlsx") from None


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def grids_in(content: bytes, encoding: str | None) -> list[Grid]:
    """A workbook's sheets, or a text as split at each of the usual delimiters."""
    if len(content) > LARGEST_FILE:
        raise InputError(f"it is over {LARGEST_FILE >> 20} MB")
    if is_workbook(content):
        return _xlsx_grids(content)
    if (text := decoded(content, encoding)) is None:
        if encoding:
            raise InputError(f"it is not text in the encoding {encoding}")
        raise InputError("it is neither text nor .xlsx; save it as CSV or .xlsx, or give encoding=")
    return [_csv_grid(text, delimiter) for delimiter in _DELIMITERS]
