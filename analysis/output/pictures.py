"""A position in the terminal. Colour only repeats what the words say."""

import io
from collections.abc import Sequence
from itertools import groupby
from typing import IO

from rich import box
from rich.table import Table
from rich.text import Text

from meeplesim._src.analysis.output.terminal import Page
from meeplesim._src.sim.parts.boards import Board
from meeplesim._src.sim.parts.picture import Piece, Zone

_STYLES = {name: name for name in ("red", "green", "yellow")}
_STYLES |= {"blue": "bright_blue", "purple": "magenta"}
_WIDEST_LABEL = 18
_WIDEST = 100
_WIDEST_CELL = 12


def _steps_of(zone: Zone) -> list[str]:
    """The labels of a path's spaces. A map is no path."""
    return [] if zone.board else [space.label for space in zone.spaces]


def groups(zones: Sequence[Zone], seat: int | None) -> list[list[Zone]]:
    """The zones before a seat, or in the middle: the paths of a board together, others alone."""
    here = (zone for zone in zones if zone.seat == seat)
    grouped: list[list[Zone]] = []
    for labels, alike in groupby(here, _steps_of):
        run = list(alike)
        grouped += [run] if labels else [[zone] for zone in run]
    return grouped


def _is_figure(piece: Piece) -> bool:
    return piece.shape in ("figure", "big figure")


def _name(piece: Piece, path: Zone | None, seat: int | None) -> str:
    """A piece in words, without what the path or the seat that it is shown with already says."""
    colour = "" if path and path.colour == piece.colour else piece.colour
    name = f"{colour} {piece.text}".strip()
    whose = "" if piece.seat in (None, seat) else f"seat {(piece.seat or 0) + 1}'s "
    if piece.face_down:
        return f"{whose}face-down {name or 'card'}"
    return whose + (name or "?")


def _initial(piece: Piece) -> str:
    return piece.text[:1].upper()


def _in_brief(piece: Piece) -> str:
    """A piece in a cell of a map."""
    face = piece.face or (_initial(piece) if _is_figure(piece) else piece.text) or "?"
    return face if piece.seat is None else f"s{piece.seat + 1}:{face}"


class PictureWriter:
    """Writes positions to a terminal or a file."""

    def __init__(self, file: IO[str], names: Sequence[str]) -> None:
        self._page = Page(file)
        self._names = names
        self._console = self._page.console
        self.width = min(self._console.width, _WIDEST)

    def line(self, text: str = "", style: str = "") -> None:
        """One line that is never wrapped."""
        self._console.print(self._page.text(text, style), soft_wrap=True)

    def paragraph(self, text: str, style: str = "", lead: str = "") -> None:
        """Wrapped text, with its later lines indented as far as `lead` reaches."""
        self._flow(lead, [self._page.text(word, style) for word in text.split(" ")])

    def _flow(self, lead: str, words: Sequence[Text]) -> None:
        line = self._page.text(lead)
        indent = line.cell_len
        for number, word in enumerate(words):
            if number and line.cell_len + 1 + word.cell_len > self.width:
                self._console.print(line, soft_wrap=True)
                line = Text(" " * indent)
            elif number:
                line.append(" ")
            line.append(word)
        line.rstrip()
        self._console.print(line, soft_wrap=True)

    def _piece(self, piece: Piece, path: Zone | None, seat: int | None) -> Text:
        marks = "<>" if _is_figure(piece) else "[]" if piece.shape == "card" else ("", "")
        name = _name(piece, path, seat)
        style = "bold" if _is_figure(piece) else _STYLES.get(piece.colour, "")
        return self._page.text(f"{marks[0]}{name}{marks[1]}", style)

    def _cell(self, space: Zone, path: Zone) -> Text:
        words = []
        for piece in space.loose:
            if piece.shape == "bar":
                words.append(Text("=" * 8))
            elif _is_figure(piece) and piece.seat is not None:
                words.append(self._page.text(f"{_initial(piece)}{piece.seat + 1}", "bold"))
            else:
                words.append(self._piece(piece, path, path.seat))
        words += [self._page.text(space.note, "dim")] if space.note else []
        return Text(" ").join(words) or Text(".", "dim")

    def _board(self, paths: Sequence[Zone]) -> None:
        grid = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
        grid.add_column(no_wrap=True)
        for path in paths:
            heading = " ".join(filter(None, [path.label, path.note]))
            grid.add_column(self._page.text(heading, _STYLES.get(path.colour, "")), overflow="fold")
        for spaces in reversed(list(zip(*(path.spaces for path in paths), strict=True))):
            grid.add_row(self._page.text(f"  {spaces[0].label}"), *map(self._cell, spaces, paths))
        self._page.rendered(grid)
        pieces = (piece for path in paths for space in path.spaces for piece in space.loose)
        figures = {
            f"{_initial(p)} {p.text}" for p in pieces if _is_figure(p) and p.seat is not None
        }
        if figures:
            self.line(f"  ({', '.join(sorted(figures))}; the number is the seat)", "dim")

    def _grid(self, board: Board, places: Sequence[Zone], width: int) -> list[Zone]:
        """Draw squares or hexes, and return those whose pieces did not fit."""
        crowded = []
        for _, row in groupby(zip(board.positions, places, strict=True), lambda each: each[0][1]):
            labels = Text()
            contents = Text()
            for (across, _), place in row:
                brief = self._page.text(" ".join(map(_in_brief, place.loose)))
                if brief.cell_len >= width:
                    crowded.append(place)
                    brief = Text("...")
                for line, words in ((labels, Text(place.label, "dim")), (contents, brief)):
                    start = 2 + round(across * width) + (width - words.cell_len) // 2
                    line.append(" " * (start - line.cell_len))
                    line.append(words)
            for line in (labels, contents):
                line.rstrip()
                self._console.print(line, soft_wrap=True)
        pieces = [piece for place in places for piece in place.loose]
        examples = {(p.text.removeprefix(p.face or ""), p.seat is None): p for p in pieces}
        key = [f"{_in_brief(p)} is {_name(p, None, None)}" for p in examples.values() if p.text]
        if key := [each for each in key if len(set(each.split(" is "))) > 1]:
            self.paragraph(f"({'; '.join(key)})", "dim", lead="  ")
        return crowded

    def _map(self, board: Board, places: Sequence[Zone]) -> None:
        columns = max(across for across, _ in board.positions) + 1
        width = min(int((self.width - 2) / columns), _WIDEST_CELL) // 2 * 2
        listed = [place for place in places if place.pieces]
        if board.outline != "circle" and width >= 4:
            listed = self._grid(board, places, width)
        for place in listed:
            names = ", ".join(_name(piece, None, None) for piece in place.loose)
            label = f"{board.name} {place.label}" if place.label.isdigit() else place.label
            self.paragraph(names, lead=f"  {label}: ")

    def _zones(self, zones: Sequence[Zone], seat: int | None) -> None:
        grouped = groups(zones, seat)
        labels = [len(group[0].label) for group in grouped if not group[0].spaces]
        width = min(max(labels, default=0), _WIDEST_LABEL) + 1
        for group in grouped:
            zone = group[0]
            if zone.board:
                self._map(zone.board, zone.spaces)
            elif zone.spaces:
                self._board(group)
            elif zone.pieces or zone.note or seat is None:
                words = [self._piece(piece, None, seat) for piece in zone.loose]
                words += [self._page.text(word) for word in zone.note.split()]
                self._flow(f"  {zone.label + ':':{width}} ", words or [Text("empty", "dim")])

    def picture(self, zones: Sequence[Zone], last: int | None = None) -> None:
        """The middle of the table, then each seat; `last` comes last, nearest to a prompt."""
        self._zones(zones, None)
        for seat in sorted(range(len(self._names)), key=lambda each: each == last):
            if any(zone.seat == seat for zone in zones):
                self.line(self._names[seat], "bold")
                self._zones(zones, seat)


def picture_as_text(zones: Sequence[Zone], names: Sequence[str]) -> str:
    text = io.StringIO()
    PictureWriter(text, names).picture(zones)
    return text.getvalue()
