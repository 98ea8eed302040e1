"""The checks of a strategy, which is the first entrant of the trial's batch."""

from dataclasses import replace

import numpy as np

from meeplesim._src.analysis.tools.check.trial import FaultError, Trial, reproduces
from meeplesim._src.sim.play.engine import Engine

_GAMES_IN_PLAIN_PYTHON = 4


def _is_legal(trial: Trial) -> None:
    """It always returns a legal move, without an error."""
    trial.rows  # noqa: B018 (playing them is the check)


def _keeps_to_itself(trial: Trial) -> None:
    """It writes only to its own memory and random stream."""
    for number, match in trial.positions():
        player = match.players[match.seat]
        if player.entrant is trial.batch.entrants[0] and (parts := match.overwritten_by_asking()):
            at = f"at decision {match.moves_made + 1}"
            raise FaultError(f"it wrote to view.{' and view.'.join(parts)} {at}", number)


def _is_the_same_uncompiled(trial: Trial) -> None:
    """It plays the same games compiled and as plain Python."""
    batch, deals = trial.batch, min(trial.deals, trial.batch.deals_for(_GAMES_IN_PLAIN_PYTHON))
    if batch.entrants[0].strategy.built_in or batch.uses_python:
        return
    plain = replace(batch, entrants=tuple(each.as_plain_python() for each in batch.entrants))
    differs = np.not_equal(Engine(plain).play(0, deals).values, trial.rows.values[..., :deals])
    if number := trial.first_game(differs):
        raise FaultError("it plays another game with --plain than compiled", number)


CHECKS = {
    "legal": _is_legal,
    "reproduces": reproduces,
    "own_state": _keeps_to_itself,
    "plain": _is_the_same_uncompiled,
}
