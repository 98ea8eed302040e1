"""A document as text. Nothing in it is read as markup, and no control character gets through."""

import io
import shutil
from collections.abc import Sequence
from typing import IO, Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from meeplesim._src.analysis.output import columns
from meeplesim._src.analysis.output.cards import STATUS_NAMES, Card, by_urgency
from meeplesim._src.analysis.output.document import Document
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.sim.basics.notices import printable

_WIDTH_OF_A_FILE = 110
_READABLE_WIDTH = 100
_MOST_ROWS = 20
"""The most rows that are printed of a study's table. A listing is printed whole."""
_IN_ASCII = str.maketrans(
    {"−": "-", "±": "+/-", "×": "x", "–": "-", "’": "'", "•": "*", "…": "..."}
)
_STATUS_STYLES = {
    "look": "bold red",
    "unsettled": "bold yellow",
    "fine": "bold green",
    "info": "bold",
}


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
        text = printable(text)
        encoding = self.console.encoding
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

    def table(self, table: ResultTable, most_rows: int | None = None) -> None:
        left_out = table.length - most_rows if most_rows and table.length > most_rows + 2 else 0
        every = [
            columns.Column(
                self.text(column.heading).plain,
                [self.text(cell).plain for cell in column.cells[: table.length - left_out]],
                column.is_numeric,
            )
            for column in table.for_people()
        ]
        for number, part in enumerate(columns.parts(every, self.console.width)):
            self.console.print()
            if table.title and not number:
                self.paragraph(table.title, "bold")
            grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            for column, width in zip(part, columns.widths(part, self.console.width), strict=True):
                justify: Any = "right" if column.is_numeric else "left"
                grid.add_column(Text(column.heading), justify=justify, overflow="fold", width=width)
            for row in zip(*(column.cells for column in part), strict=True):
                grid.add_row(*map(Text, row))
            self.rendered(grid)
        if left_out:
            self.paragraph(f"and {left_out:,} more rows, in --report and --json", "dim")

    def unwrapped(self, line: str) -> None:
        """Print a line without wrapping it, so that a command can be pasted."""
        self.console.print(self.text(line, "dim"), soft_wrap=True)

    def card(self, card: Card) -> None:
        self.console.print()
        heading = f"[{STATUS_NAMES[card.status]}] {card.question} {card.answer}."
        self.paragraph(heading, _STATUS_STYLES[card.status])
        self.paragraph(card.explanation, bullet="  ")
        if card.advice:
            self.paragraph(f"What to do: {card.advice}", bullet="  ")
        if card.command:
            self.paragraph(f"{card.command.label}:", "dim", bullet="  ")
            self.unwrapped(f"    {card.command.line}")

    def cards(self, cards: Sequence[Card]) -> None:
        urgent, others = by_urgency(cards)
        groups = {"What most needs attention": urgent, "The other questions": others}
        for title, group in groups.items():
            if urgent and group:
                self.console.print()
                self.paragraph(title, "bold underline")
            for card in group:
                self.card(card)

    def rendered(self, grid: RichTable) -> None:
        """Print a table without the spaces that pad the end of each line."""
        for segments in self.console.render_lines(grid, pad=False):
            line = Text.assemble(*((part.text, part.style or "") for part in segments))
            line.rstrip()
            self.console.print(line, soft_wrap=True)


def show(document: Document, file: IO[str]) -> None:
    page = Page(file)
    page.paragraph(document.title, "bold")
    if document.subtitle:
        page.paragraph(document.subtitle)
    if document.cards and document.about_players:
        page.paragraph(document.about_players)
    page.cards(document.cards)
    if document.findings and not document.cards:
        page.console.print()
        for finding in document.findings:
            page.paragraph(finding, bullet="• ")
    for table in document.tables:
        if table.in_terminal and not table.is_empty:
            page.table(table, None if document.seed is None else _MOST_ROWS)
    if document.footer:
        page.console.print()
    for line in document.footer:
        if "meeplesim " in line or " -s " in line:
            page.unwrapped(line)
        else:
            page.paragraph(line, "dim")


def as_text(document: Document) -> str:
    text = io.StringIO()
    show(document, text)
    return text.getvalue().rstrip()
