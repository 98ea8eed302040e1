"""The results of a chunk of games, column by column."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from sim.parts.records import Array
from sim.play.setup import Setup

if TYPE_CHECKING:
    import pandas as pd

FIXED_COLUMNS = ("strategy", "score", "won", "rounds", "turns", "decisions", "cut_short")
STRATEGY, SCORE, WON, ROUNDS, TURNS, DECISIONS, CUT_SHORT = range(len(FIXED_COLUMNS))


def tally_columns(name: str, length: int) -> list[str]:
    return [f"tally_{name}"] if length == 1 else [f"tally_{name}_{i}" for i in range(length)]


def metric_columns(setup: Setup) -> list[str]:
    return [f"metric_{metric.name}" for metric in setup.game.row_metrics]


def column_names(setup: Setup) -> list[str]:
    return [
        *FIXED_COLUMNS,
        *(f"points_{source}" for source in setup.game.sources),
        *(column for tally in setup.game.tallies.items() for column in tally_columns(*tally)),
        *(f"standing_{number + 1}" for number in range(setup.rounds)),
    ]


@dataclass(frozen=True)
class Rows:
    """`values[column, seat, replicate, deal - first_deal]`, for a run of whole deals."""

    setup: Setup
    first_deal: int
    values: Array
    metrics: Mapping[str, Array] = field(default_factory=dict)
    """The values of users' metrics, as `[seat, replicate, deal]`, by column."""

    @classmethod
    def made_up(cls, setup: Setup) -> "Rows":
        """One deal of ones, which shows a measure's unit before anything is compiled."""
        shape = (setup.players, setup.games_per_deal, 1)
        metrics = dict.fromkeys(metric_columns(setup), np.ones(shape))
        values = np.ones((len(column_names(setup)), *shape), np.int32)
        values[STRATEGY] = 0
        return cls(setup, 0, values, metrics)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(column_names(self.setup))}

    def __getitem__(self, column: str) -> Array:
        """One column, as `[seat, replicate, deal]`."""
        return self.values[self._places[column]]

    @property
    def deals(self) -> int:
        return int(self.values.shape[-1])

    @property
    def games(self) -> int:
        return self.deals * self.setup.games_per_deal

    @cached_property
    def win(self) -> Array:
        """Each seat's share of the win: 1/k for each of k winners."""
        return self["won"] / self["won"].sum(axis=0, dtype=np.int32)

    @property
    def points(self) -> Array:
        """`[source, seat, replicate, deal]`."""
        return self.values[len(FIXED_COLUMNS) :][: len(self.setup.game.sources)]

    @property
    def standings(self) -> Array:
        """`[round, seat, replicate, deal]`. After a game's last round its final score holds."""
        return self.values[-self.setup.rounds :]

    def tally(self, name: str) -> Array:
        """`[entry, seat, replicate, deal]`."""
        columns = tally_columns(name, self.setup.game.tallies[name])
        return self.values[self._places[columns[0]] :][: len(columns)]

    def tidy(self) -> dict[str, Array]:
        """Flat columns with a row for each seat of each game. All numbering starts at 1.

        `strategy` is still an index into the setup's strategies.
        """
        players, per_deal = self.setup.players, self.setup.games_per_deal
        games = np.arange(self.games, dtype=np.int64) + self.first_deal * per_deal
        flat = self.values.transpose(0, 3, 2, 1).reshape(len(self.values), -1)
        columns = {
            "game": np.repeat(games + 1, players),
            "deal": np.repeat(games // per_deal + 1, players),
            "seat": np.tile(np.arange(1, players + 1, dtype=np.int32), self.games),
        }
        for name, column in zip(self._places, flat, strict=True):
            if name == "won":
                columns["win"] = self.win.transpose().reshape(-1)
            else:
                columns[name] = column.astype(bool) if name == "cut_short" else column
        return columns | {name: values.T.reshape(-1) for name, values in self.metrics.items()}

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns = self.tidy()
        columns["strategy"] = pd.Categorical.from_codes(columns["strategy"], self.setup.labels)
        return pd.DataFrame(columns)
