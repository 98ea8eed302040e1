"""Finds the most remarkable game of a run, chunk by chunk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from meeplesim._src.analysis.stats.measures import winning_margins
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.jobs import Purpose
from meeplesim._src.sim.results.rows import Rows


def _comebacks(rows: Rows) -> Array:
    """The most points by which a winner was behind after any round."""
    standings = rows.side_means(rows.standings)
    behind = standings.max(axis=1, keepdims=True) - standings
    return (behind * rows.of_sides(rows["won"])).max(axis=(0, 1))


MERITS: dict[str, Callable[[Rows], Array]] = {
    "closest": lambda rows: -winning_margins(rows),
    "blowout": winning_margins,
    "comeback": _comebacks,
}


@dataclass(frozen=True)
class Pick:
    """Among equals, the earliest game stays."""

    kind: str
    merit: int
    number: int
    among: int

    def __add__(self, later: "Pick") -> "Pick":
        best = later if later.merit > self.merit else self
        return Pick(self.kind, best.merit, best.number, self.among + later.among)

    def sentence(self) -> str:
        among = f"of {self.among:,} games"
        if self.kind != "comeback":
            return (
                f"It is the {'closest' if self.kind == 'closest' else 'biggest blow-out'} {among}."
            )
        if not self.merit:
            return f"In none {among} was the winner behind after a round."
        return f"It is the biggest comeback {among}: the winner was {self.merit} points behind."


@dataclass(frozen=True)
class Picking(Purpose[Pick]):
    kind: str

    def summarise(self, chunk: Sequence[Rows]) -> Pick:
        (rows,) = chunk
        merits = MERITS[self.kind](rows).T.reshape(-1)
        best, before = int(np.argmax(merits)), rows.first_deal * rows.setup.games_per_deal
        return Pick(self.kind, int(merits[best]), before + best + 1, rows.games)
