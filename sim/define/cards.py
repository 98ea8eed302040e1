"""A table of cards: an axis of their names, and an option for each of their attributes."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, match_name
from meeplesim._src.sim.define.attachments import Attachment, read_attachment
from meeplesim._src.sim.define.options import Choice, Flag, Integer, Number, Option
from meeplesim._src.sim.define.tables.cells import LARGEST_NUMBER, NO_WORD
from meeplesim._src.sim.define.tables.files import Grid
from meeplesim._src.sim.define.tables.rows import (
    Reading,
    Sheet,
    has_count_column,
    read_sheet,
    sheet_of,
)
from meeplesim._src.sim.parts.axes import Axis
from meeplesim._src.sim.parts.chance import MOST_CARDS
from meeplesim._src.sim.parts.plain import Words, word_among
from meeplesim._src.sim.parts.records import Layout, Record, record, with_absent_fields

_MOST_IN_A_PART = 16
_ROOM_STEP = 32


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Cards(Axis):
    """A set of cards, tiles or tokens, numbered from 0 in the table's order.

    `table` is a CSV or .xlsx file, found from the folder of the calling file; or a list of
    dictionaries; or a dictionary from names to counts.

    `name` is the heading of the cards' names, if that is not `name`, and None numbers the rows. A
    `name` that is no heading says what one of them is called, such as `tile`. `count` is the
    heading of the numbers of copies, if that is not `count`, and `count=1` makes each row one card.
    `columns` renames headings, and `ignore` leaves some out. `sheet` picks one of a workbook's,
    and `encoding` is that of a text file, which by default is detected.

    `words` numbers the words of a column in an order of your own, and lets the rules use those
    numbers. `most` is the room for variants with more cards: by default at least twice as many.
    """

    table: Sheet
    most: int
    file: Attachment | None
    reading: Reading
    vocabularies: dict[str, tuple[str, ...]]
    """For each column of words: all that it may hold, in the order of their numbers."""
    _numbered_words: frozenset[str]
    _columns_with_axes: set[str]
    _fixed_columns: set[str]

    def __init__(
        self,
        table: str | os.PathLike[str] | Iterable[Mapping[str, Any]] | Mapping[str, int],
        *,
        name: str | None = "",
        count: str | int = "",
        columns: Mapping[str, str] | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        ignore: Iterable[str] = (),
        words: Iterable[str] = (),
        most: int | None = None,
    ) -> None:
        if (
            not isinstance(count, str | int)
            or isinstance(count, bool)
            or (count != "" and not count)
        ):
            raise InputError(f"count is a heading, or the copies of each row, not {count!r}")
        ignore = (ignore,) if isinstance(ignore, str) else tuple(ignore)
        reading = Reading(name, count, tuple((columns or {}).items()), ignore, sheet, encoding)
        file = None
        if isinstance(table, str | os.PathLike):
            caller = sys._getframe(1).f_globals.get("__file__")
            file = read_attachment((Path(caller).parent if caller else Path.cwd()) / table)
            read = read_sheet(file.content, os.fspath(table), reading)
        else:
            read = _from_code(table, reading)
        total = sum(read.columns["count"])
        most = min((2 * total // _ROOM_STEP + 1) * _ROOM_STEP, MOST_CARDS) if most is None else most
        if not total <= most <= MOST_CARDS:
            raise InputError(f"there are {total:,} cards, and the limit is {min(most, MOST_CARDS)}")
        numbered = [str(word).lower() for word in words]
        vars(self).update(table=read, most=most, file=file, reading=reading)
        vars(self).update(vocabularies=_vocabularies(read, numbered))
        vars(self).update(_numbered_words=frozenset(numbered), _columns_with_axes=set())
        vars(self).update(_fixed_columns=set())
        parts = self._parts_of(read.columns)
        super().__init__("card" if read.has_named_heading else name or "card", read.names, parts)

    def _values(self, column: str) -> list[Any]:
        return list(self.vocabularies.get(column) or sorted(set(self.table.columns[column])))

    def _parts_of(self, columns: Mapping[str, Sequence[Any]]) -> dict[Axis, Callable[[int], int]]:
        """The columns with a few different values. Cards can be grouped by those."""
        parts: dict[Axis, Callable[[int], int]] = {}
        for column, cells in columns.items():
            values = list(self.vocabularies.get(column) or sorted(set(cells)))
            if column != "count" and 1 < len(set(cells)) <= _MOST_IN_A_PART:
                parts[Axis(column, values)] = list(map(values.index, cells)).__getitem__
        return parts

    def parts_under(
        self, options: Mapping[str, Any]
    ) -> tuple[tuple[Axis, tuple[int | None, ...]], ...]:
        """Each cell is an option, so a card's parts follow the rules in force."""
        columns = {
            column: [
                options.get(f"{name}.{column}", cell)
                for name, cell in zip(self.labels, cells, strict=True)
            ]
            for column, cells in self.table.columns.items()
        }
        return Axis(self.name, self.labels, self._parts_of(columns)).parts

    def axis(self, column: str) -> Axis:
        """The different values of a column, such as the colours. Words keep the table's order."""
        column = match_name(column, [*self.table.columns, *self.table.columns.faults], "column")
        self._columns_with_axes.add(column)
        return Axis(column, self._values(column))

    def fix_column(self, column: str) -> Sequence[Any]:
        """The cells of a column that a board is made from. They are then no options."""
        column = match_name(column, [*self.table.columns, *self.table.columns.faults], "column")
        self._fixed_columns.add(column)
        return self.table.columns[column]

    def meet(self, axis: Axis) -> None:
        """Let a column's words index along an axis that has the same words in the same order."""
        labels = tuple(label.lower() for label in axis.labels)
        for column, words in self.vocabularies.items():
            if tuple(word for word in words if word != NO_WORD) == labels:
                self._columns_with_axes.add(column)

    def _stored_as(self, column: str) -> Any:
        if column == "count":  # the kit's own code reads the counts, as 32 bits
            return np.int32
        kind, more = self._kind(column)
        if kind is Choice and not set(more[1]) - {NO_WORD} <= self._numbered_words:
            why = self.table.why_words[column]
            return word_among(Words(column, more[1], why, column in self._columns_with_axes))
        return np.int8 if kind is Flag else kind(*more, help="").fields("")[""]

    def options(self, holder: str) -> dict[str, Option]:
        """One for each cell. Compiled code reads it as `rules.HOLDER.COLUMN[card]`."""
        columns = [each for each in self.table.columns if each not in self._fixed_columns]
        kinds = {column: self._kind(column) for column in columns}
        layout = record(**{column: (self._stored_as(column), len(self)) for column in kinds})
        layout = with_absent_fields(layout, self.table.columns.faults)
        return {
            f"{name}.{column}": _CELLS[kind](
                self.table.columns[column][card],
                *more[1:],
                help=f"The {column.replace('_', ' ')} of {name}.",
                place=Place(self, holder, layout, column, card),
            )
            for card, name in enumerate(self.labels)
            for column, (kind, more) in kinds.items()
        }

    def _kind(self, column: str) -> tuple[Any, tuple[Any, ...]]:
        first = self.table.columns[column][0]
        if isinstance(first, str):
            return Choice, (first, tuple(self._values(column)))
        if isinstance(first, bool):
            return Flag, (first,)
        limits = (0, self.most) if column == "count" else (-LARGEST_NUMBER, LARGEST_NUMBER)
        return Integer if isinstance(first, int) else Number, (first, *limits)

    def settings_from(self, edited: Sheet) -> dict[str, Any]:
        """The cells in which an edited table differs. A card that it lacks has no copies."""
        own = self.table.columns
        # A column that the game could not read is one that its rules do not use.
        others = edited.columns.keys() - own.faults.keys()
        if odd := sorted((own.keys() - edited.columns.faults.keys()) ^ others):
            raise InputError(f"only one of it and the game's table has the column {odd[0]}")
        settings = {f"{name}.count": 0 for name in self.labels}
        for place, name in enumerate(edited.names):
            if folded(name) not in map(folded, self.labels):
                raise InputError(
                    f"{name} is not in the game's table; add it there with a count of 0, so that "
                    "both are played on the same deals"
                )
            name = match_name(name, self.labels, self.name)
            settings |= {f"{name}.{key}": edited.columns[key][place] for key in own}
        usual = {f"{name}.{key}": own[key][n] for n, name in enumerate(self.labels) for key in own}
        changed = {key: value for key, value in settings.items() if value != usual[key]}
        for key in changed:
            if key.rpartition(".")[2] in self._fixed_columns:
                raise InputError(
                    f"{key} differs, but the board is part of the game; to compare two boards, "
                    "assemble a game with each"
                )
        return changed

    if TYPE_CHECKING:

        def __get__(self, state: object, owner: object = None) -> Any: ...


def _vocabularies(table: Sheet, given: list[str]) -> dict[str, tuple[str, ...]]:
    """Columns that share a word share one numbering, so that the rules can compare them."""
    columns = {key: cells for key, cells in table.columns.items() if isinstance(cells[0], str)}
    spoken = [given, *columns.values()]
    found = {}
    for key, cells in columns.items():
        linked = set(cells)
        for _ in spoken:
            linked = linked.union(*(each for each in spoken if linked & set(each) - {NO_WORD}))
        in_order = (word for each in spoken for word in each if word in linked)
        found[key] = tuple(sorted(dict.fromkeys(in_order), key=lambda word: word == NO_WORD))
    return found


def _from_code(table: Any, reading: Reading) -> Sheet:
    if isinstance(table, Mapping):
        table = [{"name": name, "count": count} for name, count in table.items()]
    rows = list(table) if isinstance(table, Iterable) else [table]
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError("Cards takes a file, a list of dictionaries, or names with their counts")
    keys = list(dict.fromkeys(key for row in rows for key in row))
    if reading.count == "" and not has_count_column([*keys, *dict(reading.columns).values()]):
        reading = replace(reading, count=1)
    cells = [[np.asarray(row.get(key)).tolist() for key in keys] for row in rows]
    return sheet_of(Grid("", list(enumerate([keys, *cells]))), reading)


@dataclass(frozen=True)
class Place:
    cards: Cards
    holder: str
    layout: Layout
    column: str
    card: int


@dataclass(frozen=True, kw_only=True)
class Cell(Option):
    """An option that is one cell of a card table."""

    place: Place = field(repr=False, compare=False)
    takes_any_name = True

    def fields(self, name: str) -> dict[str, Any]:
        return {self.place.holder: self.place.layout}

    def pack(self, into: Record, name: str, value: Any) -> None:
        alone: dict[str, Any] = {}
        super().pack(alone, name, value)
        into[self.place.holder][self.place.column][self.place.card] = alone[name]


@dataclass(frozen=True)
class IntegerCell(Cell, Integer): ...


@dataclass(frozen=True)
class NumberCell(Cell, Number): ...


@dataclass(frozen=True)
class FlagCell(Cell, Flag): ...


@dataclass(frozen=True)
class ChoiceCell(Cell, Choice): ...


_CELLS: dict[Any, Any] = {
    Integer: IntegerCell,
    Number: NumberCell,
    Flag: FlagCell,
    Choice: ChoiceCell,
}


def tables_among(options: Mapping[str, Option]) -> list[Cards]:
    cells = [option.place for option in options.values() if isinstance(option, Cell)]
    return list({place.holder: place.cards for place in cells}.values())


def files_among(options: Mapping[str, Option]) -> list[Attachment]:
    return [cards.file for cards in tables_among(options) if cards.file]


def read_edited_table(options: Mapping[str, Option], path: str) -> dict[str, Any]:
    """The settings that turn those of a game's tables which share a name with a file into it."""
    if not (tables := tables_among(options)):
        raise InputError(f"{path} looks like a card table, but the game has none")
    content, edits, failure = read_attachment(path).content, [], InputError()
    for cards in tables:
        try:
            edits.append((cards, read_sheet(content, path, cards.reading)))
        except InputError as error:
            failure = error
    edits = [
        (cards, edited)
        for cards, edited in edits
        if len(tables) == 1 or set(map(folded, cards.labels)) & set(map(folded, edited.names))
    ]
    if not edits:
        raise failure if failure.args else InputError(f"{path} has none of the game's cards")
    try:
        cells = (cell for cards, edited in edits for cell in cards.settings_from(edited).items())
        return {name: options[name].validated(name, value) for name, value in cells}
    except InputError as error:
        raise InputError(f"the card table {path}: {error}") from None
