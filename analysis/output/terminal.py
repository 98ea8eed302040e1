"""A document as text. Nothing in it is read as markup, and no control character gets through."""

import io
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from analysis.output.document import Document
from analysis.output.tables import Table
from sim.basics.notices import printable

_WIDTH_OF_A_FILE = 110
_READABLE_WIDTH = 100
_WIDEST_UNWRAPPED = 28
_GAP = 3
_IN_ASCII = str.maketrans({"−": "-", "±": "+/-", "×": "x", "–": "-", "’": "'", "•": "*"})


@dataclass(frozen=True)
class _Column:
    heading: Text
    cells: list[Text]
    is_numeric: bool

    @cached_property
    def widest(self) -> int:
        return max(1, *(text.cell_len for text in (self.heading, *self.cells)))

    @cached_property
    def narrowest(self) -> int:
        """An estimate is never wrapped, nor is a short text; a long one breaks between words."""
        words = [cell_len(word) for word in self.heading.plain.split()]
        return max(
            1, *(min(n, _WIDEST_UNWRAPPED) for n in (*words, *(c.cell_len for c in self.cells)))
        )


def _needed(widths: Sequence[int]) -> int:
    return sum(widths) + _GAP * (len(widths) - 1)


def _widths(columns: Sequence[_Column], room: int) -> list[int]:
    """The widest column gives way first."""
    widths = [column.widest for column in columns]
    while _needed(widths) > room and max(widths) > 1:
        can_wrap = [i for i, column in enumerate(columns) if widths[i] > column.narrowest]
        widths[max(can_wrap or range(len(widths)), key=widths.__getitem__)] -= 1
    return widths


def _parts(columns: Sequence[_Column], room: int) -> list[list[_Column]]:
    """A table that is too wide goes on below, with the columns that name its rows repeated."""
    rows = list(zip(*([cell.plain for cell in column.cells] for column in columns), strict=True))
    keys = next(
        n for n in range(1, len(columns) + 1) if len({r[:n] for r in rows}) == len(set(rows))
    )
    parts = [list(columns[:keys])]
    for column in columns[keys:]:
        if parts[-1][keys:] and _needed([each.narrowest for each in (*parts[-1], column)]) > room:
            parts.append(list(columns[:keys]))
        parts[-1].append(column)
    return parts


class Page:
    def __init__(self, file: IO[str]) -> None:
        width = shutil.get_terminal_size().columns if file.isatty() else _WIDTH_OF_A_FILE
        self.console = Console(
            file=file,
            width=width,
            force_terminal=file.isatty(),
            force_jupyter=False,
            highlight=False,
        )

    def text(self, text: str, style: str = "") -> Text:
        text, encoding = printable(text), self.console.encoding
        if not encoding.startswith("utf"):
            text = text.translate(_IN_ASCII).encode(encoding, "backslashreplace").decode(encoding)
        return Text(text, style)

    def paragraph(self, text: str, style: str = "", bullet: str = "") -> None:
        width = min(self.console.width, _READABLE_WIDTH) - len(bullet)
        # An estimate and its interval stay on one line.
        joined = self.text(text.replace(" ± ", "_±_").replace(" pp_±_", "_pp_±_"), style)
        for number, line in enumerate(joined.wrap(self.console, width)):
            plain = line.plain.replace("_pp_", " pp_")
            for sign in ("±", "+/-"):
                plain = plain.replace(f"_{sign}_", f" {sign} ")
            lead = self.text(" " * len(bullet) if number else bullet)
            self.console.print(lead + Text(plain.rstrip(), style))

    def table(self, table: Table) -> None:
        headings, numeric, cells = table.grid()
        columns = [
            _Column(self.text(heading), [self.text(row[place]) for row in cells], is_numeric)
            for place, (heading, is_numeric) in enumerate(zip(headings, numeric, strict=True))
        ]
        for number, part in enumerate(_parts(columns, self.console.width)):
            self.console.print()
            if table.title and not number:
                self.paragraph(table.title, "bold")
            grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            for column, width in zip(part, _widths(part, self.console.width), strict=True):
                justify: Any = "right" if column.is_numeric else "left"
                grid.add_column(column.heading, justify=justify, overflow="fold", width=width)
            for row in zip(*(column.cells for column in part), strict=True):
                grid.add_row(*row)
            self.rendered(grid)

    def rendered(self, grid: RichTable) -> None:
        """Without the spaces that pad each line."""
        for segments in self.console.render_lines(grid, pad=False):
            line = Text.assemble(*((part.text, part.style or "") for part in segments))
            line.rstrip()
            self.console.print(line, soft_wrap=True)


def show(document: Document, file: IO[str]) -> None:
    page = Page(file)
    page.paragraph(document.title, "bold")
    if document.subtitle:
        page.paragraph(document.subtitle)
    if document.findings:
        page.console.print()
    for finding in document.findings:
        page.paragraph(finding, bullet="• ")
    for table in document.tables:
        if table.in_terminal and not table.is_empty:
            page.table(table)
    if document.footer:
        page.console.print()
    for line in document.footer:
        # A line that holds a command is not wrapped, so that it can be pasted.
        if "meeplesim " in line or " -s " in line:
            page.console.print(page.text(line, "dim"), soft_wrap=True)
        else:
            page.paragraph(line, "dim")


def as_text(document: Document) -> str:
    text = io.StringIO()
    show(document, text)
    return text.getvalue().rstrip()
