"""Fits a table's columns into a width, counted in letters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len

_WIDEST_UNWRAPPED = 28
_GAP = 3


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[str]
    is_numeric: bool

    @cached_property
    def widest(self) -> int:
        return max(1, *map(cell_len, (self.heading, *self.cells)))

    @cached_property
    def narrowest(self) -> int:
        """The least width that wraps only long texts, and never an estimate."""
        unbroken = map(cell_len, (*self.heading.split(), *self.cells))
        return max(1, *(min(length, _WIDEST_UNWRAPPED) for length in unbroken))


def _needed(widths: Sequence[int]) -> int:
    return sum(widths) + _GAP * (len(widths) - 1)


def widths(columns: Sequence[Column], room: int) -> list[int]:
    """Return the columns' widths. The widest is narrowed first, until the table fits."""
    found = [column.widest for column in columns]
    while _needed(found) > room and max(found) > 1:
        can_wrap = [i for i, column in enumerate(columns) if found[i] > column.narrowest]
        found[max(can_wrap or range(len(found)), key=found.__getitem__)] -= 1
    return found


def parts(columns: Sequence[Column], room: int) -> list[list[Column]]:
    """Split a table that is too wide into parts. Each part repeats the columns that name a row."""
    rows = list(zip(*(column.cells for column in columns), strict=True))
    keys = next(
        n for n in range(1, len(columns) + 1) if len({r[:n] for r in rows}) == len(set(rows))
    )
    found = [list(columns[:keys])]
    for column in columns[keys:]:
        if found[-1][keys:] and _needed([each.narrowest for each in (*found[-1], column)]) > room:
            found.append(list(columns[:keys]))
        found[-1].append(column)
    return found
