"""Makes boards: grids of squares or hexes, tracks, and maps of named places."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from string import ascii_lowercase

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, match_name
from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.define.tables.cells import NO_WORD
from meeplesim._src.sim.parts.boards import UNREACHABLE, Board, Outline

MOST_PLACES = 700
_ROW_HEIGHT = math.sqrt(3) / 2
"""How far apart the rows of hexes are."""

Position = tuple[float, float]


def _refuse_odd_size(what: str, size: object, most: int) -> None:
    if not isinstance(size, int) or not 1 <= size <= most:
        raise InputError(f"a board's {what} must be a whole number from 1 to {most}, not {size!r}")


def _grid(name: str, places: Mapping[str, Position], reach: float, outline: Outline) -> Board:
    """A board on which the places within `reach` of each other are neighbours."""
    points = np.array(list(places.values()))
    apart = np.linalg.norm(points[:, None] - points, axis=-1)
    adjacency = [np.flatnonzero((row > 0) & (row < reach)).tolist() for row in apart]
    return Board(name, list(places), adjacency, list(places.values()), outline)


def squares(columns: int, rows: int, *, diagonals: bool = False) -> Board:
    """Make a grid of squares. They are labelled as in a spreadsheet, with `a1` at the top left.

    Args:
        columns: How many squares a row has. Square `row * columns + column` counts from 0.
        rows: How many rows there are.
        diagonals: Whether squares that only share a corner are neighbours too.

    Example:
        FIELD = ms.squares(8, 8)
    """
    _refuse_odd_size("columns", columns, len(ascii_lowercase))
    _refuse_odd_size("rows", rows, len(ascii_lowercase))
    cells = product(range(rows), range(columns))
    places = {f"{ascii_lowercase[column]}{row + 1}": (column, row) for row, column in cells}
    return _grid("square", places, 1.5 if diagonals else 1.1, "square")


def hexes(side: int, rows: int | None = None) -> Board:
    """Make a map of hexes. The rows are lettered from the top, and `a1` is the first hex of one.

    Args:
        side: How many hexes lie along each side of a six-sided map. A side of 5 gives 61 hexes.
        rows: Makes the map a rectangle instead, with so many rows of `side` hexes.

    Example:
        MAP = ms.hexes(5)
    """
    if rows is None:
        _refuse_odd_size("side", side, len(ascii_lowercase) // 2)
        indents = [abs(row - side + 1) for row in range(2 * side - 1)]
        lengths = [2 * side - 1 - indent for indent in indents]
    else:
        _refuse_odd_size("side", side, len(ascii_lowercase))
        _refuse_odd_size("rows", rows, len(ascii_lowercase))
        indents = [row % 2 for row in range(rows)]
        lengths = [side] * rows
    places = {
        f"{ascii_lowercase[row]}{step + 1}": (indent / 2 + step, row * _ROW_HEIGHT)
        for row, (indent, length) in enumerate(zip(indents, lengths, strict=True))
        for step in range(length)
    }
    return _grid("hex", places, 1.1, "hexagon")


def track(spaces: int | Sequence[str], *, loop: bool = False) -> Board:
    """Make a track of spaces, one after another.

    Args:
        spaces: Their names, or how many there are. They are then numbered from 0.
        loop: Whether the last space is next to the first.

    Example:
        ROAD = ms.track(40, loop=True)
    """
    is_named = isinstance(spaces, list | tuple)
    labels = list(map(str, spaces)) if isinstance(spaces, list | tuple) else []
    length = len(labels) if is_named else spaces
    _refuse_odd_size("spaces", length, MOST_PLACES)
    assert isinstance(length, int)
    links = [(space, space + 1) for space in range(length - 1)]
    positions: list[Position] = []
    if loop and length > 2:
        links.append((length - 1, 0))
        radius = 0.6 / math.sin(math.pi / length)
        for angle in np.linspace(0, 2 * math.pi, length, endpoint=False).tolist():
            positions.append((radius * math.sin(angle), -radius * math.cos(angle)))
    else:
        for space in range(length):  # winding to and fro, ten spaces to a row
            row, step = divmod(space, 10)
            positions.append((1.2 * (9 - step if row % 2 else step), 1.3 * row))
    labels = labels or [str(space) for space in range(length)]
    return Board("space", labels, _adjacency(length, links), positions, "circle")


def _adjacency(count: int, links: Iterable[tuple[int, int]]) -> list[list[int]]:
    neighbours: list[set[int]] = [set() for _ in range(count)]
    for one, other in links:
        if one != other:
            neighbours[one].add(other)
            neighbours[other].add(one)
    return [list(each) for each in neighbours]


def _listed_in(cell: object, names: Sequence[str]) -> list[str]:
    """The names in a cell such as `Harbour, Old Town`."""
    text = str(cell)
    known = set(map(folded, names))
    if folded(text) in known:
        return [text]
    if text == NO_WORD:
        return []
    return [part.strip() for part in re.split(r"[,;|\n]", text) if part.strip()]


def _laid_out(board: Board) -> list[Position]:
    """Positions whose distances are close to those along the links, by stress majorisation."""
    wanted = board.distances.astype(float)
    wanted[wanted == UNREACHABLE] = wanted[wanted < UNREACHABLE].max() + 1
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    angles = np.linspace(0, 2 * np.pi, len(board), endpoint=False)
    points = np.stack([np.cos(angles), np.sin(angles)], axis=1) * wanted.max()
    laplacian = np.linalg.pinv(np.diag(weights.sum(1)) - weights)
    for _ in range(200):
        apart = np.linalg.norm(points[:, None] - points, axis=-1)
        pull = weights * wanted / np.maximum(apart, 1e-9)
        points = laplacian @ (np.diag(pull.sum(1)) - pull) @ points
    return [(x, y) for x, y in points.round(2).tolist()]


def _spread_out(positions: Sequence[Position]) -> list[Position]:
    """The same picture, at a scale at which the closest two places do not overlap."""
    gaps = [math.dist(one, other) for one, other in combinations(positions, 2)]
    scale = 1.25 / min((gap for gap in gaps if gap), default=1)
    return [(round(x * scale, 2), round(y * scale, 2)) for x, y in positions]


def graph(places: Cards | Mapping[str, Iterable[str]], *, column: str = "neighbours") -> Board:
    """Make a map of named places. A border that either side lists goes both ways.

    Args:
        places: A dictionary from each place to its neighbours, or a table with a row for each
            place. If the table has the columns `x` and `y`, the map is drawn by them.
        column: The table's column that lists each place's neighbours, with commas between them.

    Example:
        PLACES = ms.Cards("map.csv", count=1)
        MAP = ms.graph(PLACES)
    """
    positions: list[Position] = []
    if isinstance(places, Cards):
        names = list(places.labels)
        listed = [_listed_in(cell, names) for cell in places.fix_column(column)]
        cells = places.table.columns
        if all(name in cells and not isinstance(cells[name][0], str) for name in "xy"):
            positions = list(zip(cells["x"], cells["y"], strict=True))
    elif isinstance(places, Mapping):
        borders = {
            str(name): [others] if isinstance(others, str) else list(map(str, others))
            for name, others in places.items()
        }
        names = list(borders)
        listed = list(borders.values())
    else:
        raise InputError(
            'graph takes a dictionary of neighbours, or a table: graph(Cards("map.csv", count=1))'
        )
    _refuse_odd_size("places", len(names), MOST_PLACES)
    links = [
        (place, names.index(match_name(other, names, "place", f"next to {names[place]}")))
        for place, others in enumerate(listed)
        for other in others
    ]
    adjacency = _adjacency(len(names), links)
    positions = positions or _laid_out(Board("place", names, adjacency, [], "circle"))
    return Board("place", names, adjacency, _spread_out(positions), "circle")
