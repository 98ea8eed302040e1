"""How to learn, and for how long. Nothing here knows a game."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.learn.model import Model

# What a decision in training costs, in nanoseconds of a typical core.
_ANY_DECISION, _A_PROBE, _A_HEURISTIC = 2500, 13, 150
_RARE_WINS = 0.02
_LONG_GAME = 220
"""In decisions."""
_USUAL_WORK = 280e9


@dataclass(frozen=True)
class Recipe:
    """A pair is the value at the start and at the end."""

    rate: float = 0.004
    most_steps: int = 5000
    memory: float = 0.85
    """λ: how far a move is judged by the real result, and not by the next estimate."""
    doubt: tuple[float, float] = (0.2, 0.06)
    """The share of moves in which it should try another than its best."""
    entropy_limits: tuple[float, float] = (0.002, 0.1)
    curiosity: float = 0.01
    """A pull towards every move alike. Unlike entropy, it revives a move that was given up."""
    win_share: tuple[float, float] = (0.2, 0.8)
    """How much of the reward is the win. The rest is the lead, which is less noisy."""
    patience: float = 0.05
    """The share of the training in which only the estimates learn. Poor ones spoil the play."""
    critic_weight: float = 5.0
    trust: float = 5.0
    """The head start in rating of the teacher's move."""
    rival_share: float = 0.0
    lean: Mapping[str, float] = field(default_factory=dict)
    """What a point from each source counts, where that is not 1."""


def _between(ends: tuple[float, float], progress: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * progress


class Coach:
    """Sets the aims of each step from what the steps before have shown."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._mean_squares = {"win_errors": 0.25, "lead_errors": 0.25}
        self._entropy = self._usual_entropy = recipe.entropy_limits[1] / 3

    def _daring(self, progress: float) -> float:
        return min(max(progress / self._recipe.patience - 1, 0), 1)

    def aims(self, progress: float) -> dict[str, float]:
        recipe, daring = self._recipe, self._daring(progress)
        win_share = 0 if recipe.lean else _between(recipe.win_share, progress)
        win_noise, lead_noise = (math.sqrt(each + 1e-6) for each in self._mean_squares.values())
        return {
            "memory": _between((0.9, recipe.memory), daring),
            "win_weight": daring * win_share / win_noise,
            "lead_weight": daring * (1 - win_share) / lead_noise,
            "entropy": daring * self._entropy,
            "curiosity": daring * recipe.curiosity * (1 - progress),
        }

    def observe(self, progress: float, means: Mapping[str, float]) -> None:
        """No one reward for variety suits every game, so it is steered by the doubt it causes."""
        for name, before in self._mean_squares.items():
            self._mean_squares[name] += 0.1 * (means[name] - before)
        lack = max(1 - means["doubt"] / _between(self._recipe.doubt, progress), -1)
        low, high = self._recipe.entropy_limits
        steered = self._usual_entropy * (1 + 0.02 * lack * self._daring(progress))
        self._usual_entropy = min(max(steered, low), high)
        self._entropy = self._usual_entropy * (1 + lack)


def recipe_for(start: Model | None) -> Recipe:
    """A player who goes on learning takes smaller steps, so as not to forget first."""
    return Recipe() if start is None else Recipe(rate=0.0015, doubt=(0.1, 0.06))


def for_the_length(recipe: Recipe, decisions_a_game: float) -> Recipe:
    """In a long game a move's effect on the win is too faint to learn from. It goes by the lead,
    looks further ahead, and tries more, in more and smaller steps."""
    if decisions_a_game < _LONG_GAME:
        return recipe
    return replace(
        recipe,
        rate=min(recipe.rate, 0.003),
        most_steps=7000,
        memory=0.9,
        doubt=(1.3 * recipe.doubt[0], 1.3 * recipe.doubt[1]),
        win_share=(0, 0.2),
        patience=0.1,
    )


def for_the_outcome(recipe: Recipe, rules: Rules, usual_win: float) -> Recipe:
    """Where the game says who won, its score may mislead. It is trusted only while wins are too
    rare to learn from."""
    if rules.game.won is not None:
        return replace(recipe, win_share=(0.3 if usual_win < _RARE_WINS else 0.85, 1))
    return recipe if len(rules.sides) > 1 else replace(recipe, win_share=(0, 0))


def usual_budget(model: Model, decisions_a_game: float, effort: float) -> int:
    """Games for about three minutes on two cores. It is never timed, so that a seed reproduces."""
    a_decision = _ANY_DECISION + _A_PROBE * len(model.readings) + _A_HEURISTIC * effort
    return max(int(float(f"{_USUAL_WORK / a_decision / (decisions_a_game + 2):.2g}")), 100)
