"""The check that a seat's secret numbers reach no other seat."""

from collections.abc import Iterator

import numpy as np

from meeplesim._src.analysis.tools.check.trial import FaultError, Trial
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.kit.components import Secret
from meeplesim._src.sim.parts.records import Array, bytes_of
from meeplesim._src.sim.parts.state import Leaf
from meeplesim._src.sim.play.match import Match

_FEWEST_VALUES = 3
"""An open number and a secret one could agree by chance if they took fewer values than this."""


def secrets_of(game: Game) -> list[Leaf]:
    return [leaf for leaf in game.all_leaves["private"] if isinstance(leaf.field, Secret)]


def _all_that_is_used(match: Match) -> tuple[bytes, list[int], bytes]:
    """The view and legal moves, which a strategy or a learner gets, and a game that is imagined."""
    view = match.view_bytes(match.seat)
    legal = match.legal_moves()
    match.resample(match.seat, 1)
    return view, legal, bytes(bytes_of(match.state))


def _copies_on_the_table(game: Game, states: Array, players: int) -> Iterator[str]:
    """Open numbers that differ from a secret one by the same amount in every position."""
    for secret in secrets_of(game):
        values = secret.of(states["private"][:, :players]).reshape(len(states), -1)
        for leaf in game.all_leaves["table"]:
            numbers = leaf.of(states["table"]).reshape(len(states), -1).astype(float)
            for column in values.T:
                gaps = numbers - column[:, None]
                if len(set(column)) >= _FEWEST_VALUES and (gaps == gaps[0]).all(axis=0).any():
                    yield f"{leaf.name}, which everyone sees, follows the secret {secret.name}"


def are_kept(trial: Trial) -> None:
    """Nothing that a seat plays, searches or learns from depends on a rival's secret numbers."""
    rules = trial.batch.rules
    copy = Match(rules)
    states = []
    for number, match in trial.positions():
        states.append(match.snapshot()._raw)
        copy.set_state(match.state)
        real = _all_that_is_used(copy)
        copy.set_state(match.state)
        rivals = [seat for seat in range(rules.players) if seat != match.seat]
        for secret in secrets_of(rules.game):
            secret.of(copy.state._raw["private"])[rivals] += 1
        if _all_that_is_used(copy) != real:
            at = f"at decision {match.moves_made + 1}"
            raise FaultError(f"seat {match.seat + 1} can tell a rival's secret {at}", number)
    stacked = np.array(states, rules.game.state_layout)
    for problem in _copies_on_the_table(rules.game, stacked, rules.players):
        raise FaultError(f"{problem}; make it a Secret too, or declare both as a Count")
