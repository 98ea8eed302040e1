"""Shares a review's games out, so that each part takes its share of the time.

Nothing is timed, or a seed would not reproduce. Costs follow from the length of a game.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from meeplesim._src.analysis.experiments.review import notes

_SHARES = {
    notes.TRAINING: 70,
    notes.SEATS: 30,
    notes.SEATS_AGAIN: 10,
    notes.SKILL: 6,
    notes.ROUTES: 50,
    notes.MOVES: 22,
    notes.MOVES_AGAIN: 14,
    notes.OPTIONS: 20,
    notes.OPTIONS_AGAIN: 12,
    notes.ASSUMPTIONS: 6,
}
_USUAL_WORK = 180e6
# These and the work are in microseconds of a typical core.
_A_GAME, _A_DECISION, _A_LEARNED_DECISION = 10, 0.16, 7.5
_MOST_GAMES, _MOST_TRAINING = 1_000_000, 300_000
"""In one part by default. A tiny game gains nothing from more."""
_FEWEST_GAMES = 40


@dataclass(frozen=True)
class Costs:
    decisions: Mapping[int, float]
    """In a game, by player count."""

    def _length(self, players: int | None) -> float:
        return fmean(self.decisions.values()) if players is None else self.decisions[players]

    def of_playing(self, effort: float, players: int | None = None) -> float:
        """Without `players`, the average over the counts."""
        return _A_GAME + _A_DECISION * max(effort, 1) * self._length(players)

    def of_training(self, players: int | None = None) -> float:
        return _A_GAME + _A_LEARNED_DECISION * self._length(players)


def shared_out(costs: Mapping[str, float], budget: int | None) -> dict[str, float]:
    """The games of each part, from what one of its games costs."""
    work = _USUAL_WORK / sum(_SHARES[name] for name in costs)
    most = {notes.TRAINING: _MOST_TRAINING, notes.ROUTES: _MOST_TRAINING}
    games = {
        name: min(work * _SHARES[name] / cost, most.get(name, _MOST_GAMES))
        for name, cost in costs.items()
    }
    scale = 1 if budget is None else budget / sum(games.values())
    return {name: scale * each for name, each in games.items()}


def rounded(games: float) -> int:
    return int(float(f"{max(games, _FEWEST_GAMES):.2g}"))
