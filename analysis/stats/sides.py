"""Computes how one strategy fares against others, deal by deal."""

from collections.abc import Sequence

import numpy as np

from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.setup import Setup

_SEATS_AND_REPLICATES = (0, 1)


def first_sides_wins(rows: Rows) -> Array:
    """The games of each deal that strategy 0 won, in any of its seats."""
    wins: Array = (rows.win * (rows["strategy"] == 0)).sum(_SEATS_AND_REPLICATES)
    return wins


def first_sides_seats(rows: Rows) -> Array:
    """The seats that strategy 0 held, over the games of each deal."""
    seats: Array = (rows["strategy"] == 0).sum(_SEATS_AND_REPLICATES)
    return seats


def win_rates_of_two(rows: Rows) -> Array:
    """Return two strategies' win rates for each side that they hold, as `[strategy, deal]`.

    Where there is only a score to play for, a strategy wins a deal by scoring more than the other.
    """
    has_wins = rows.setup.has_wins
    held = rows.of_sides(rows["strategy"])
    merit = rows.of_sides(rows.win) if has_wins else rows.side_means(rows["score"])
    first, second = (
        (merit * holds).sum(_SEATS_AND_REPLICATES) / holds.sum(_SEATS_AND_REPLICATES).clip(1)
        for holds in (held == 0, held != 0)
    )
    if not has_wins:
        first = (np.sign(first - second) + 1) / 2
    return np.stack([first, second if has_wins else 1 - first])


def rate_per_share(setup: Setup) -> float:
    """Head to head, the win rate of a strategy that takes every win."""
    return 2 / max(len(setup.sides), 2)


def first_sides_share(rows: Rows) -> Array:
    """Head to head, strategy 0's share of each deal. What neither wins counts half to each."""
    first, second = win_rates_of_two(rows)
    share: Array = np.round(0.5 + (first - second) / (2 * rate_per_share(rows.setup)), 14)
    return share


def merit(setup: Setup) -> str:
    """The measure by which one strategy is better than another."""
    return "strategy_win_rate" if setup.has_wins else "strategy_mean_score"


def games_cut_short(chunk: Sequence[Rows]) -> int:
    return sum(int(rows["cut_short"][0].sum()) for rows in chunk)
