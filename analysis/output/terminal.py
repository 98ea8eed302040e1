"""A document as text. Nothing in it is read as markup, and no control character gets through."""

import io
import shutil
from typing import IO

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from analysis.output.document import Document
from analysis.output.tables import Table
from sim.notices import printable

_WIDTH_OF_A_FILE = 110
_READABLE_WIDTH = 100
_IN_ASCII = str.maketrans({"−": "-", "±": "+/-", "×": "x", "–": "-", "’": "'", "•": "*"})


class Page:
    def __init__(self, file: IO[str]) -> None:
        width = shutil.get_terminal_size().columns if file.isatty() else _WIDTH_OF_A_FILE
        self.console = Console(file=file, width=width, force_jupyter=False, highlight=False)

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
        grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading, is_numeric in zip(headings, numeric, strict=True):
            grid.add_column(
                self.text(heading), justify="right" if is_numeric else "left", overflow="fold"
            )
        for row in cells:
            grid.add_row(*map(self.text, row))
        self.console.print()
        if table.title:
            self.paragraph(table.title, "bold")
        self.console.print(grid)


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
        if table.rows and table.in_terminal:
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
