"""The results of a chunk of games, column by column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.results.setup import Setup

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
        *(["role"] if setup.roles else []),
        *(f"standing_at_{100 * (n + 1) // (setup.stages + 1)}" for n in range(setup.stages)),
        *(f"standing_{number + 1}" for number in range(setup.rounds)),
    ]


def named_columns(setup: Setup) -> dict[str, Sequence[str]]:
    """The tidy columns that hold places in a list of names, with those lists."""
    lists = {"strategy": setup.labels, "team": setup.team_names, "role": list(setup.roles)}
    return {column: names for column, names in lists.items() if names}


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
        rows = cls(setup, 0, values, metrics)
        for column in named_columns(setup).keys() & rows._places.keys():
            rows[column][:] = 0
        return rows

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

    def of_sides(self, values: Array) -> Array:
        """From `[..., seat, replicate, deal]` to sides, for what is the same throughout each."""
        firsts = [seats[0] for seats in self.setup.sides]
        return values[..., firsts, :, :] if self.setup.teams else values

    def side_means(self, values: Array) -> Array:
        """Likewise, for what is not."""
        if not self.setup.teams:
            return values
        return np.stack([values[..., seats, :, :].mean(-3) for seats in self.setup.sides], -3)

    @cached_property
    def win(self) -> Array:
        """Each seat's share of the win: 1/k for each seat of k winning sides."""
        return self["won"] / np.maximum(self.of_sides(self["won"]).sum(axis=0, dtype=np.int32), 1)

    @property
    def points(self) -> Array:
        """`[source, seat, replicate, deal]`."""
        return self.values[len(FIXED_COLUMNS) :][: len(self.setup.game.sources)]

    @property
    def standings(self) -> Array:
        """`[round or stage, seat, replicate, deal]`. After a game's end its final score holds."""
        return self.values[-self.setup.stages - self.setup.rounds :]

    def tally(self, name: str) -> Array:
        """`[entry, seat, replicate, deal]`."""
        columns = tally_columns(name, self.setup.game.tallies[name])
        return self.values[self._places[columns[0]] :][: len(columns)]

    def tidy(self) -> dict[str, Array]:
        """Flat columns with a row for each seat of each game. All numbering starts at 1.

        The `named_columns` are still places in their lists.
        """
        players, per_deal = self.setup.players, self.setup.games_per_deal
        games = np.arange(self.games, dtype=np.int64) + self.first_deal * per_deal
        turned = np.empty((len(self.values), self.deals, per_deal, players), self.values.dtype)
        # Seat by seat, because numpy is slow where the last axis is short.
        for seat, replicate in np.ndindex(players, per_deal):
            turned[:, :, replicate, seat] = self.values[:, seat, replicate]
        flat = turned.reshape(len(turned), -1)
        columns = {
            "game": np.repeat(games + 1, players),
            "deal": np.repeat(games // per_deal + 1, players),
            "seat": np.tile(np.arange(1, players + 1, dtype=np.int32), self.games),
        }
        if teams := self.setup.team_names:
            places = np.array(list(map(teams.index, self.setup.teams)), np.int32)
            columns["team"] = np.tile(places, self.games)
        for name, column in zip(self._places, flat, strict=True):
            if name == "won":
                columns["win"] = self.win.transpose().reshape(-1)
            else:
                columns[name] = column.astype(bool) if name == "cut_short" else column
        return columns | {name: values.T.reshape(-1) for name, values in self.metrics.items()}

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns = self.tidy()
        for column, names in named_columns(self.setup).items():
            columns[column] = pd.Categorical.from_codes(columns[column], names)
        return pd.DataFrame(columns)
