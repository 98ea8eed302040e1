"""Reads a table of cards from a CSV or .xlsx file, as people save them, into typed columns."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.basics.spelling import ascii_punctuation, decoded, folded

LARGEST_FILE, LARGEST_UNPACKED = 5 << 20, 50 << 20
MOST_ROWS, MOST_COLUMNS, MOST_KINDS, LARGEST_NUMBER = 5000, 40, 256, 1_000_000
NO_WORD = "none"
"""What an empty cell holds in a column of words."""
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_HEADINGS = dict.fromkeys(("name", "card", "card_name", "title"), "name") | dict.fromkeys(
    ("count", "copies", "quantity", "qty"), "count"
)
_REMARKS = {"note", "notes", "comment", "comments", "description", "text", "flavour", "flavor"}
_REMARKS |= {"remark", "remarks"}
_TRUTHS = dict.fromkeys(("yes", "true", "x"), True) | dict.fromkeys(("no", "false", ""), False)
_NUMBER = re.compile(r"[-+]?(?:\d+([.,])?\d*|([.,])\d+)(?:[eE][-+]?\d{1,2})?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*")
_WITH_A_UNIT = re.compile(r"[-+]?[$€£¥×x] ?[-+]?[\d.,]+|[-+]?\d[\d.,]*(?: \D+|[$€£¥%×x]|vp|pts?)")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")

Line = tuple[int, Sequence[Any]]
"""A row's number in the file, and its cells."""


@dataclass(frozen=True)
class Sheet:
    names: tuple[str, ...]
    columns: dict[str, tuple[Any, ...]]
    """Each holds whole numbers, floats, truths or words. `count` comes first."""


def _text(cell: Any) -> str:
    text = "" if cell is None else unicodedata.normalize("NFC", str(cell))
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2060\ufeff]", " ", text).split())


def heading(cell: Any) -> str:
    """As the rules spell it: `Victory Points` is `victory_points`."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", _text(cell)).lower()).strip("_")
    return _HEADINGS.get(name, name)


def _is_header(cells: Sequence[Any]) -> bool:
    return {"name", "count"} <= set(map(heading, cells))


def _csv_lines(content: bytes) -> tuple[list[Line], str]:
    """And the decimal mark, where the delimiter settles it."""
    if (text := decoded(content)) is None:
        raise InputError("it is neither text nor .xlsx; save it as CSV or .xlsx")
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        lines: list[Line] = []
        try:
            lines.extend(enumerate(reader, start=1))
        except csv.Error as error:
            if any(_is_header(cells) for _, cells in lines):
                raise InputError(
                    f"row {len(lines) + 1}: its quotes do not match ({error})"
                ) from None
        if any(_is_header(cells) for _, cells in lines):
            return lines, "." if delimiter == "," else ""
    return [], ""


def _xlsx_lines(content: bytes, wanted: str | None) -> list[Line]:
    from openpyxl import load_workbook

    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(content)).infolist()) > (
            LARGEST_UNPACKED
        ):
            raise InputError(f"it unpacks to over {LARGEST_UNPACKED >> 20} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            pages = {}
            for page in load_workbook(io.BytesIO(content), read_only=True, data_only=True):
                page.reset_dimensions()  # some programs write wrong ones
                rows = enumerate(page.iter_rows(values_only=True), start=1)
                filled = (line for line in rows if any(cell is not None for cell in line[1]))
                pages[page.title] = list(islice(filled, MOST_ROWS + 1))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"it cannot be read as .xlsx ({error}); save it as CSV or .xlsx") from None
    if wanted is not None and wanted not in pages:
        raise unknown("sheet", wanted, pages)
    tables = [name for name in pages if any(_is_header(cells) for _, cells in pages[name])]
    if wanted is None and len(tables) > 1:
        raise InputError(f"the sheets {' and '.join(tables)} all hold cards; name one with sheet=")
    return pages[wanted or tables[0]] if wanted or tables else []


def _is_number(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell))
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _decimal_marks(cells: Iterable[Any]) -> Iterator[str]:
    for cell in cells:
        found = isinstance(cell, str) and not _GROUPED.fullmatch(cell) and _NUMBER.fullmatch(cell)
        if found and (mark := found[1] or found[2]):
            yield mark


def _number(cell: Any, marks: Collection[str]) -> float:
    if not _is_number(cell):
        if cell == "":
            raise InputError("it is empty; write 0 for none")
        raise InputError(f"{cell!r} is no number, though other cells of the column are")
    if isinstance(cell, str):
        if (grouped := _GROUPED.fullmatch(cell)) and (
            set(marks) != {grouped[1]} or cell.count(grouped[1]) > 1
        ):
            digits = cell.replace(grouped[1], "")
            or_else = f", or decimals as in {cell}0" if _NUMBER.fullmatch(cell) else ""
            raise InputError(f"{cell} is ambiguous; write {digits}{or_else}")
        cell = cell.replace(",", ".")
    if not abs(number := float(cell)) <= LARGEST_NUMBER:
        raise InputError(f"{cell} is beyond {LARGEST_NUMBER:,}")
    return round(number, 10)  # a formula's 0.1 * 30 is 3


def _cell(cell: Any) -> Any:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, int | float):
        return cell
    if not isinstance(cell, str | None):
        raise InputError(f"it holds the date or time {cell}; format it as a number or as text")
    if _SPREADSHEET_ERROR.fullmatch(text := _text(cell)):
        raise InputError(f"it holds the error {text}")
    return ascii_punctuation(text)


def _each(cells: dict[str, Any], column: str, read: Any) -> list[Any]:
    """`cells` are by the words that say where each is."""
    values = []
    for where, cell in cells.items():
        try:
            values.append(read(cell))
        except InputError as error:
            raise InputError(f"{where}, {column}: {error}") from None
    return values


def _count(number: float) -> int:
    if number < 0 or number != int(number):
        raise InputError(f"it must be a whole number from 0 up, not {number:g}")
    return int(number)


def _refuse_a_unit(cell: str) -> None:
    """As a word, it would count as its place among the column's words."""
    if cell:
        raise InputError(f"{cell!r} is a number with a unit; put the unit in the heading")


def _column(name: str, cells: dict[str, Any], marks: Collection[str]) -> tuple[Any, ...]:
    if name == "count":
        return tuple(_each(cells, name, lambda cell: _count(_number(cell, marks))))
    if any(map(_is_number, cells.values())):
        numbers = _each(cells, name, lambda cell: _number(cell, marks))
        return tuple(map(int, numbers) if all(n == int(n) for n in numbers) else numbers)
    words = [cell.lower() for cell in cells.values()]
    if all(_WITH_A_UNIT.fullmatch(word) for word in words if word):
        _each(cells, name, _refuse_a_unit)
    if set(words) <= _TRUTHS.keys():
        return tuple(_TRUTHS[word] for word in words)
    return tuple(word or NO_WORD for word in words)


def _rows(lines: Sequence[Line], skipped: Collection[str]) -> dict[str, dict[str, Any]]:
    """Each card's cells by their headings, under the words that say where it is."""
    start = next((place for place, (_, cells) in enumerate(lines) if _is_header(cells)), None)
    if start is None:
        raise InputError("it has no header: a row with the columns name and count")
    top, headings = lines[start][0], list(map(heading, lines[start][1]))
    for name in filter(None, headings):
        if headings.count(name) > 1 and name not in skipped:
            raise InputError(f"row {top}: two columns are both read as {name}")
    rows: dict[str, dict[str, Any]] = {}
    first_rows: dict[str, int] = {}
    for number, cells in lines[start + 1 :]:
        if not any(map(_text, cells)):
            continue
        for place, cell in enumerate(cells):
            if _text(cell) and not (place < len(headings) and headings[place]):
                raise InputError(f"row {number}: {_text(cell)!r} is in a column with no heading")
        row = dict.fromkeys(filter(None, headings)) | dict(zip(headings, cells, strict=False))
        _each({f"row {number}": row["name"]}, "name", _cell)
        if not (name := _text(row["name"])):
            raise InputError(f"row {number} has no name")
        if folded(name) in ("total", "totals", "sum"):
            raise InputError(f"row {number}: {name} looks like a sum and not a card; remove it")
        if (first := first_rows.setdefault(folded(name), number)) != number:
            raise InputError(f"row {number}: {name} is already in row {first}")
        if len(first_rows) > MOST_KINDS:
            raise InputError(f"row {number}: a table has at most {MOST_KINDS} kinds of card")
        rows[f"row {number} ({name})"] = {
            key: name if key == "name" else cell
            for key, cell in row.items()
            if key and key not in skipped
        }
    if not rows:
        raise InputError(f"there is no card below the header in row {top}")
    return rows


def sheet_of(lines: Sequence[Line], ignore: Iterable[str], usual_mark: str = ".") -> Sheet:
    rows = _rows(lines, {*_REMARKS, *map(heading, ignore)} - {"name", "count"})
    headings = dict.fromkeys(["count", *next(iter(rows.values()))])
    del headings["name"]
    if len(headings) > MOST_COLUMNS:
        raise InputError(f"it has {len(headings)} columns, and the limit is {MOST_COLUMNS}")
    cells = {
        name: dict(zip(rows, _each({at: rows[at][name] for at in rows}, name, _cell), strict=True))
        for name in headings
    }
    marks = {mark for each in cells.values() for mark in _decimal_marks(each.values())}
    return Sheet(
        tuple(row["name"] for row in rows.values()),
        {name: _column(name, each, marks or set(usual_mark)) for name, each in cells.items()},
    )


def read_sheet(content: bytes, file: str, page: str | None, ignore: Iterable[str]) -> Sheet:
    try:
        if len(content) > LARGEST_FILE:
            raise InputError(f"it is over {LARGEST_FILE >> 20} MB")
        is_xlsx = content.startswith(b"PK\x03\x04")
        lines, mark = (_xlsx_lines(content, page), "") if is_xlsx else _csv_lines(content)
        return sheet_of(lines, ignore, mark)
    except InputError as error:
        raise InputError(f"the card table {file}: {error}") from None
