"""Finds a job that plays the same games in every deal, because nothing in it is left to chance.

Such games are one observation, however often they are played.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import lcm
from typing import Any

import numpy as np

from meeplesim._src.sim.parts.records import bytes_of
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.match import Match
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.setup import Setup

_DEALS_TO_COMPARE = 12


def cycle_length(setups: Sequence[Setup]) -> int:
    """The deals after which the seatings come round again."""
    return lcm(*(len(setup.seatings) for setup in setups))


@dataclass(frozen=True)
class Repetition:
    """Says that some deals gave the same rows in every cycle of seatings."""

    rows: dict[int, bytes]
    """By a deal's place in the cycle."""
    first_cycle: Any
    """The summary of those of the deals that belong to the job's first cycle, or None."""

    def followed_by(self, later: "Repetition | None") -> "Repetition | None":
        if later is None or any(self.rows.get(p, rows) != rows for p, rows in later.rows.items()):
            return None
        first_cycle = self.first_cycle
        if later.first_cycle is not None:
            first_cycle = first_cycle + later.first_cycle
        return Repetition(self.rows | later.rows, first_cycle)


def first_deals(rows: Rows, deals: int) -> Rows:
    metrics = {name: values[..., :deals] for name, values in rows.metrics.items()}
    return replace(rows, values=rows.values[..., :deals], metrics=metrics)


def repeated_rows(chunk: Sequence[Rows]) -> dict[int, bytes] | None:
    """The rows of one cycle of seatings, if the chunk only repeats them; otherwise None."""
    length = cycle_length([rows.setup for rows in chunk])
    for values in (rows.values for rows in chunk):
        # The first test settles nearly every chunk, and costs next to nothing.
        if values.shape[-1] > length and not np.array_equal(values[..., 0], values[..., length]):
            return None
        if not np.array_equal(values[..., length:], values[..., :-length]):
            return None
    return {
        (chunk[0].first_deal + deal) % length: b"".join(
            r.values[..., deal].tobytes() for r in chunk
        )
        for deal in range(min(length, chunk[0].deals))
    }


def _moves_and_end(batch: Batch, game_number: int) -> tuple[list[int], bytes]:
    match = Match.of(batch, game_number)
    moves = []
    while not match.over:
        moves.append(match.choose())
        match.apply(moves[-1])
    match.state.key = 0
    return moves, bytes_of(match.state).tobytes()


def plays_the_same_games(batches: Sequence[Batch]) -> bool:
    """Replay some deals and compare their moves, since different games can give the same rows."""
    for batch in batches:
        games_in_a_cycle = len(batch.seatings) * batch.games_per_deal
        for game in range(1, batch.games_per_deal + 1):
            first = _moves_and_end(batch, game)
            later = (game + cycle * games_in_a_cycle for cycle in range(1, _DEALS_TO_COMPARE))
            if any(_moves_and_end(batch, each) != first for each in later):
                return False
    return True
