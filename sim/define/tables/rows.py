"""Finds a table's header and its cards, and gives each column a name that the rules can spell."""

import keyword
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.define.tables.cells import (
    cleaned,
    cleaned_column,
    not_numbers,
    number_in,
    read_column,
    read_counts,
    text_of,
)
from meeplesim._src.sim.define.tables.files import Grid, Line, grids_in, is_workbook

MOST_COLUMNS, MOST_KINDS = 40, 256
_ROWS_BEFORE_THE_HEADER = 50
_MOST_HEADINGS_LISTED = 20
_NAMES = ("name", "card_name", "card", "title")
"""In order of preference."""
_COUNTS = ("count", "copies", "quantity", "qty")
_REMARKS = {"note", "notes", "comment", "comments", "description", "text", "flavour", "flavor"}
_REMARKS |= {"remark", "remarks"}
_SAYS_TOTAL = re.compile(r"\b(sub-?)?(totals?|sum)\b")
_IS_TOTAL = re.compile(r"\W*(grand |sub-? ?)?(totals?|sum)( cards| count)?\W*")
_IS_A_DIVIDER = re.compile(r"([-=_*`~])\1{2,}")
_ROWS_FOR_A_COINCIDENCE = 4
"""Below so many rows, a card's count is often the sum of the others' by chance."""


@dataclass(frozen=True)
class Reading:
    """How to read a table. The fields are arguments of `Cards`."""

    name: str | None = ""
    """The heading of the names. It is empty to look for one, and None if there are no names."""
    count: str | int = ""
    """The heading of the counts, or the copies of each row."""
    columns: tuple[tuple[str, str], ...] = ()
    ignore: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None


class Columns(dict[str, tuple[Any, ...]]):
    """Each holds whole numbers, floats, truths or words. `count` comes first.

    A column that cannot be read is left out, and says why only when it is asked for.
    """

    faults: Mapping[str, str] = {}

    def __missing__(self, column: str) -> tuple[Any, ...]:
        if column in self.faults:
            raise InputError(self.faults[column])
        raise KeyError(column)


@dataclass(frozen=True)
class Sheet:
    names: tuple[str, ...]
    columns: Columns
    why_words: Mapping[str, str] = field(default_factory=dict, compare=False)
    """For each column of words, the cells that make it so."""
    has_named_heading: bool = field(default=False, compare=False)
    """Whether `Reading.name` was among the headings."""


def heading(cell: Any) -> str:
    """As the rules spell it: `Victory Points` is `victory_points`, and `Class` is `class_`."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", text_of(cell)).lower()).strip("_")
    return f"{name}_" if keyword.iskeyword(name) else name


def _places(cells: Sequence[Any], wanted: str) -> list[int]:
    """Of the headings that a text names: those spelled just so, or else those spelled alike."""
    exact = [place for place, cell in enumerate(cells) if text_of(cell) == text_of(wanted)]
    alike = [place for place, cell in enumerate(cells) if heading(cell) == heading(wanted) != ""]
    return exact or alike


def _header_marks(cells: Sequence[Any], reading: Reading) -> tuple[int, int]:
    """How much a row looks like the header: by the expected headings, then by its width."""
    named = [reading.name, reading.count, *dict(reading.columns)]
    headings = set(map(heading, cells))
    expected = sum(bool(_places(cells, each)) for each in named if each and isinstance(each, str))
    expected += sum(not headings.isdisjoint(usual) for usual in (_NAMES, _COUNTS))
    texts = {text_of(cell) for cell in cells if isinstance(cell, str) and number_in(cell) is None}
    return expected, len(texts - {""})


def _header_of(grid: Grid, reading: Reading) -> tuple[tuple[int, int], int]:
    """The header's marks, and its place among the lines. A title above it has a single cell."""
    marks = [_header_marks(cells, reading) for _, cells in grid.lines[:_ROWS_BEFORE_THE_HEADER]]
    if not marks:
        return (0, 0), 0
    # A card may have more words than the header has headings, so width counts only at the top.
    expected = max(marks)[0]
    widest = max(width for found, width in marks if found == expected)
    place = next(p for p, m in enumerate(marks) if m[0] == expected and m[1] >= min(widest, 2))
    return marks[place], place


def _chosen_grid(grids: Sequence[Grid], reading: Reading, are_sheets: bool) -> Grid:
    if are_sheets and reading.sheet is not None:
        by_title = {grid.title: grid for grid in grids}
        if reading.sheet not in by_title:
            raise unknown("sheet", reading.sheet, by_title)
        return by_title[reading.sheet]
    marks = [_header_of(grid, reading)[0] for grid in grids]
    best = max(marks, default=(0, 0))
    tables = [g.title for g, own in zip(grids, marks, strict=True) if own[0] == best[0] and own[1]]
    if are_sheets and len(tables) > 1:
        raise InputError(f"the sheets {' and '.join(tables)} all hold cards; name one with sheet=")
    return grids[marks.index(best)] if grids else Grid("", [])


class _Header:
    """Where the names, the counts and the other columns are."""

    def __init__(self, line: Line, reading: Reading) -> None:
        self.row, self.cells = line
        self._headings = list(map(heading, self.cells))
        for old, new in reading.columns:
            for place in _places(self.cells, old) or self._refuse(f"there is no column {old!r}"):
                self._headings[place] = heading(new)
        self.has_named_heading = bool(reading.name and _places(self.cells, reading.name))
        self.name = self._name_place(reading)
        self.count = self._count_place(reading)
        ignored = {place for each in reading.ignore for place in _places(self.cells, each)}
        renamed = {heading(new) for _, new in reading.columns}
        self.columns: dict[str, int] = {}
        self.faults: dict[str, str] = {}
        for place, name in enumerate(self._headings):
            is_left_out = name in _REMARKS - renamed or place in (self.name, self.count, *ignored)
            if text_of(self.cells[place]) and not is_left_out:
                self._add(f"{name}_" if name == "count" else name, place)

    def _add(self, name: str, place: int) -> None:
        written = text_of(self.cells[place])
        renaming = f'give it a name with columns={{"{written}": "NAME"}}'
        if not name.isidentifier():
            self.faults[written] = f"the rules cannot spell the column {written}; {renaming}"
        elif name in self.columns or name in self.faults:
            self.columns.pop(name, None)
            self.faults[name] = f"row {self.row}: two columns are both read as {name}; {renaming}"
        elif len(self.columns) >= MOST_COLUMNS:
            self.faults[name] = (
                f"only the first {MOST_COLUMNS} columns are read, and {written} is not among "
                "them; leave others out with ignore=[...]"
            )
        else:
            self.columns[name] = place

    def _refuse(self, problem: str) -> list[int]:
        written = [text for cell in self.cells if (text := text_of(cell))]
        listed = ", ".join(written[:_MOST_HEADINGS_LISTED])
        raise InputError(f"{problem}. The headings in row {self.row} are: {listed}")

    def _name_place(self, reading: Reading) -> int | None:
        if reading.name is None:
            return None
        if self.has_named_heading:
            return _places(self.cells, reading.name)[0]
        for usual in (each for each in _NAMES if each in self._headings):
            return self._headings.index(usual)
        problem = (
            f"there is no column {reading.name!r}" if reading.name else "no column is called name"
        )
        return self._refuse(
            f'{problem}; say which has the names with name="HEADING", or number the rows with '
            "name=None"
        )[0]

    def _count_place(self, reading: Reading) -> int | None:
        if isinstance(reading.count, int):
            return None
        places = [place for place, name in enumerate(self._headings) if name in _COUNTS]
        if reading.count:
            places = _places(self.cells, reading.count)
        if len(places) == 1:
            return places[0]
        problem = (
            f"there is no column {reading.count!r}"
            if reading.count
            else "no column is called count"
        )
        if places:
            problem = f"row {self.row}: two columns are both read as count"
        return self._refuse(
            f'{problem}; say which has the number of copies with count="HEADING", or that each '
            "row is one card with count=1"
        )[0]

    @property
    def places(self) -> list[int]:
        """Of all the columns that are read."""
        return [
            each for each in (self.name, self.count, *self.columns.values()) if each is not None
        ]


def _body(lines: Sequence[Line], header: _Header) -> list[Line]:
    """The rows that have something under a heading, each as wide as the header."""
    width, body = len(header.cells), list[Line]()
    headed = [place for place, cell in enumerate(header.cells) if text_of(cell)]
    for number, cells in lines:
        # A spreadsheet pads every row to one width, so a longer row has been split too often.
        for stray in filter(None, map(text_of, cells[width:])):
            raise InputError(
                f"row {number}: {stray!r} is in a column with no heading; if a cell holds the "
                "delimiter, put it in quotes"
            )
        padded = [*cells[:width], *[None] * (width - len(cells))]
        texts = [text_of(padded[place]) for place in headed]
        is_header = texts == [text_of(header.cells[place]) for place in headed]
        is_banner = len(texts) > 1 and len(set(texts)) == 1 and number_in(texts[0]) is None
        filled = [place for place in header.places if text_of(padded[place])]
        # A subheading or a footnote. With no count, it could not put a card into the game.
        is_remark = filled == [header.name] and header.count is not None and bool(header.columns)
        is_divider = _IS_A_DIVIDER.fullmatch("".join(texts))
        if filled and not (is_header or is_banner or is_remark or is_divider):
            body.append((number, padded))
    return body


def _sums_up(cells: Sequence[Any], above: Sequence[Line], place: int) -> bool:
    total = sum(number_in(each[place]) or 0 for _, each in above)
    return total > 0 and math.isclose(number_in(cells[place]) or 0, total)


def _looks_like_totals(cells: Sequence[Any], above: Sequence[Line], header: _Header) -> bool:
    """For a last row whose count is the sum of the others', whatever it is called."""
    others = header.columns.values()
    if not others:
        return len(above) >= _ROWS_FOR_A_COINCIDENCE
    is_unlike_a_card = (
        not text_of(cells[place]) or _sums_up(cells, above, place) for place in others
    )
    return len(above) > 1 and all(is_unlike_a_card)


def _without_totals(body: Sequence[Line], header: _Header) -> list[Line]:
    """A row that says that it is a total, and adds up, is left out. A doubtful one is refused."""
    cards: list[Line] = []
    section = 0
    for number, cells in body:
        name = "" if header.name is None else text_of(cells[header.name])
        is_last = number == body[-1][0]
        places = header.columns.values() if header.count is None else [header.count]
        spans = (cards, cards[section:], body[1:] if number == body[0][0] else [])
        adds_up = any(_sums_up(cells, span, place) for span in spans for place in places)
        is_nameless = header.name is not None and not name
        if adds_up and (is_nameless or _IS_TOTAL.fullmatch(name.casefold())):
            section = len(cards)
        elif _IS_TOTAL.fullmatch(name.casefold()):
            raise InputError(f"row {number}: {name} looks like a sum and not a card; remove it")
        elif (
            adds_up
            and len(cards) > 1
            and (
                _SAYS_TOTAL.search(name.casefold())
                or (
                    is_last
                    and header.count is not None
                    and _looks_like_totals(cells, cards, header)
                )
            )
        ):
            raise InputError(
                f"row {number}: {name or 'it'} adds up the rows above it, so it looks like a sum "
                "and not a card; remove it, or move it to the top if it is a card"
            )
        else:
            cards.append((number, cells))
    return cards


def _name_in(line: Line, header: _Header, place: int) -> str:
    number, cells = line
    if header.name is None:
        return f"card {place + 1}"
    try:
        is_named = cleaned(cells[header.name]) != ""
    except InputError as error:
        raise InputError(f"row {number}, name: {error}") from None
    if not is_named:
        raise InputError(f"row {number} has no name")
    return text_of(cells[header.name])


def _told_apart(names: Sequence[str], body: Sequence[Line], header: _Header) -> list[str]:
    """Cards of one name get the first cell in which they all differ, as in `Storm (deck A)`."""
    told, times = list(names), Counter(name.casefold() for name in names)
    for shared in (name for name, count in times.items() if count > 1):
        alike = [place for place, name in enumerate(names) if name.casefold() == shared]
        suffixes = [str(number + 1) for number in range(len(alike))]
        for column, place in reversed(header.columns.items()):
            cells = [text_of(body[each][1][place]) for each in alike]
            if all(cells) and len(set(cells)) == len(alike):
                suffixes = [f"{column.strip('_').replace('_', ' ')} {cell}" for cell in cells]
        for place, suffix in zip(alike, suffixes, strict=True):
            told[place] = f"{names[place]} ({suffix})"
    return told


def _kinds(body: Sequence[Line], header: _Header) -> dict[int, int]:
    """The place of each different card's first row, and how many rows it has."""
    firsts: dict[tuple[str, ...], int] = {}
    rows: Counter[int] = Counter()
    for place, (number, cells) in enumerate(body):
        telling = tuple(text_of(cells[p]).casefold() for p in header.places if p != header.count)
        first = firsts.setdefault(telling, place) if header.name is not None else place
        if first != place and header.count is not None:
            name = _name_in(body[place], header, place)
            raise InputError(f"row {number}: {name} is already in row {body[first][0]}")
        rows[first] += 1
        if len(rows) > MOST_KINDS:
            raise InputError(f"row {number}: a table has at most {MOST_KINDS} kinds of card")
    return rows


def sheet_of(grid: Grid, reading: Reading, source: str = "") -> Sheet:
    """`source` begins the message of a column that cannot be read, and is empty for code."""
    if grid.fault or not grid.lines:
        raise InputError(grid.fault or "it is empty")
    top = _header_of(grid, reading)[1] if source else 0
    header = _Header(grid.lines[top], reading)
    body = _body(grid.lines[top + 1 :], header)
    if not (body := _without_totals(body, header) if source else body):
        raise InputError(f"there is no card below the header in row {header.row}")
    names = [_name_in(line, header, place) for place, line in enumerate(body)]
    kinds = _kinds(body, header)
    body = [body[place] for place in kinds]
    names = _told_apart([names[place] for place in kinds], body, header)

    def cells_at(place: int) -> dict[str, Any]:
        return {
            f"row {n} ({name})": cells[place] for name, (n, cells) in zip(names, body, strict=True)
        }

    columns, why_words, faults = Columns(), {}, dict(header.faults)
    if header.count is None:
        columns["count"] = tuple(int(reading.count) * rows for rows in kinds.values())
    else:
        columns["count"] = read_counts(cells_at(header.count), grid.has_decimal_commas)
    for column, place in header.columns.items():
        try:
            cells = cleaned_column(column, cells_at(place))
            columns[column] = read_column(column, cells, grid.has_decimal_commas)
        except InputError as error:
            faults[column] = str(error)
        else:
            if isinstance(columns[column][0], str):
                why_words[column] = not_numbers(cells)
    columns.faults = {column: source + fault for column, fault in faults.items()}
    return Sheet(tuple(names), columns, why_words, header.has_named_heading)


def read_sheet(content: bytes, file: str, reading: Reading) -> Sheet:
    source = f"the card table {file}: "
    try:
        grids = grids_in(content, reading.encoding)
        return sheet_of(_chosen_grid(grids, reading, is_workbook(content)), reading, source)
    except InputError as error:
        raise InputError(f"{source}{error}") from None


def has_count_column(headings: Iterable[Any]) -> bool:
    return any(heading(each) in _COUNTS for each in headings)
