"""What the summaries of one strategy against others are made from."""

from collections.abc import Sequence

from sim.parts.records import Array
from sim.play.rows import Rows

_SEATS_AND_REPLICATES = (0, 1)


def first_sides_wins(rows: Rows) -> Array:
    """The games of each deal that strategy 0 won, in any of its seats."""
    wins: Array = (rows.win * (rows["strategy"] == 0)).sum(_SEATS_AND_REPLICATES)
    return wins


def first_sides_seats(rows: Rows) -> Array:
    """The seats that strategy 0 held, over the games of each deal."""
    seats: Array = (rows["strategy"] == 0).sum(_SEATS_AND_REPLICATES)
    return seats


def games_cut_short(chunk: Sequence[Rows]) -> int:
    return sum(int(rows["cut_short"][0].sum()) for rows in chunk)
