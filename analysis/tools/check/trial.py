"""What every check works with: a batch, its games one by one, and the fault that it finds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.engine import Engine
from meeplesim._src.sim.play.failures import GameError
from meeplesim._src.sim.play.match import Match
from meeplesim._src.sim.results.rows import Rows

_MOVES_STEPPED = 1000
"""Stepping from Python is slow, so no further game is begun after so many moves."""


class FaultError(Exception):
    """A check failed, in the game of this number if one game shows it; by default the trial's."""

    is_overflow = False

    def __init__(self, problem: str, number: int = 0, batch: Batch | None = None) -> None:
        super().__init__(problem)
        self.number, self.batch = number, batch


@dataclass(eq=False)
class Trial:
    batch: Batch
    deals: int
    skilled: Batch | None = None
    """The same with the game's default strategy, which reaches scores that random play does not."""
    warnings: dict[str, str] = field(default_factory=dict)

    def warn(self, problem: str, line: str = "") -> None:
        """Of something that may be meant. One warning for a line is enough."""
        self.warnings.setdefault(line, problem)

    def line_ups(self) -> Iterator["Trial"]:
        yield self
        if self.skilled is not None:
            trial = Trial(self.skilled, min(self.deals, self.skilled.chunk_deals))
            # A strategy's own faults are for its own checks.
            with suppress(GameError, InputError):
                trial.rows  # noqa: B018
                yield trial

    @cached_property
    def rows(self) -> Rows:
        return Engine(self.batch).play(0, self.deals)

    def first_game(self, is_faulty: Array) -> int | None:
        """The number of the first game for which anything in `[..., replicate, deal]` is true."""
        by_game = is_faulty.reshape(-1, *is_faulty.shape[-2:]).any(axis=0).T.reshape(-1)
        return int(np.argmax(by_game)) + 1 if by_game.any() else None

    def positions(self) -> Iterator[tuple[int, Match]]:
        """The first games, each paused before every move."""
        moves = 0
        for number in range(1, self.deals * self.batch.games_per_deal + 1):
            match = Match.of(self.batch, number)
            while not match.over:
                yield number, match
                match.apply(match.choose())
            moves += match.moves_made
            if moves >= _MOVES_STEPPED:
                return


def reproduces(trial: Trial) -> None:
    """The same seed gives the same games, however they are cut into chunks."""
    engine, half = Engine(trial.batch), trial.deals // 2
    later, earlier = engine.play(half, trial.deals - half), engine.play(0, half)
    again = np.concatenate([earlier.values, later.values], axis=-1)
    if number := trial.first_game(again != trial.rows.values):
        raise FaultError("the same seed gave another game the second time", number)
