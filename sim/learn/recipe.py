"""The learner's settings, and how they change in the course of a training. None names a game."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.learn.model import Model

# What a decision in training costs, in nanoseconds of a typical core.
_ANY_DECISION = 1500
_A_READING = 6
_A_PLACE = 300
_A_HEURISTIC = 150
_USUAL_WORK = 280e9
_MOST_GAMES_UNASKED = 2_000_000
_RARE_WINS = 0.02

# In decisions by all the seats together.
_SHORT_GAME = 60
_LONG_GAME = 220

_FADING = 0.3
"""In a short game, the entropy bonus fades to nothing over this last share of the training."""
_LEAST_VARIANCE = 0.002
"""Advantages are scaled by their spread. This floor keeps a solved game from amplifying noise."""


@dataclass(frozen=True)
class Recipe:
    """The settings of one training. A pair is the value at the start and the value at the end."""

    learning_rate: float = 0.004
    full_step: int = 1
    """A step of fewer games than this has a noisier gradient, and gets a lower learning rate."""
    most_steps: int = 5000
    td_lambda: float = 0.85
    """How far a move is judged by the real result, and not by the next estimate."""
    exploration: tuple[float, float] = (0.2, 0.06)
    """The share of decisions in which the learner should try another move than its best."""
    entropy_limits: tuple[float, float] = (0.002, 0.1)
    uniform_pull: float = 0.01
    """A pull towards every move alike. Unlike entropy, it revives a move that was given up."""
    magnet_pull: float = 0.0
    """A pull towards a slow average of the learner itself, as in magnetic mirror descent. Without
    it, self-play goes round in circles in games of bluff instead of settling on a sound mix."""
    magnet_rate: float = 0.005
    """The share of the way to the learner that the average moves in each step."""
    win_share: tuple[float, float] = (0.2, 0.8)
    """How much of the reward is the win. The rest is the lead in points, which is less noisy."""
    warm_up: float = 0.05
    """The share of the training in which only the critic learns. A poor critic spoils the play."""
    critic_weight: float = 5.0
    least_sampled: float = 0.2
    """The chance that a decision is learned from, if its move was certain."""
    teacher_bonus: float = 5.0
    """What is added to the logit of the teacher's move."""
    noise: float = 0.3
    """The temperature at which the finished player samples its moves."""

    def learning_rate_for(self, games_a_step: int) -> float:
        """It rises from half of `learning_rate` to all of it as the games reach `full_step`."""
        share = min(games_a_step / self.full_step, 1)
        return self.learning_rate * _between((0.5, 1), share)


def _between(ends: tuple[float, float], progress: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * progress


class Schedule:
    """Sets the weights in each step's objective from what the steps before have shown."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._variances = {"win_errors": 0.25, "lead_errors": 0.25}
        self._usual_entropy = recipe.entropy_limits[1] / 3
        self._entropy = self._usual_entropy

    def _actor_weight(self, progress: float) -> float:
        """0 during the warm-up, and then rising to 1."""
        return min(max(progress / self._recipe.warm_up - 1, 0), 1)

    def objective(self, progress: float) -> dict[str, float]:
        recipe = self._recipe
        actor = self._actor_weight(progress)
        win_share = _between(recipe.win_share, progress)
        win_spread, lead_spread = (
            math.sqrt(max(variance, _LEAST_VARIANCE)) for variance in self._variances.values()
        )
        entropy = self._entropy
        if recipe.magnet_pull:
            entropy *= min((1 - progress) / _FADING, 1)
        return {
            "td_lambda": _between((0.9, recipe.td_lambda), actor),
            "win_weight": actor * win_share / win_spread,
            "lead_weight": actor * (1 - win_share) / lead_spread,
            "entropy": actor * entropy,
            "uniform_pull": actor * recipe.uniform_pull * (1 - progress),
            "magnet_pull": actor * recipe.magnet_pull,
        }

    def observe(self, progress: float, means: Mapping[str, float]) -> None:
        """No one entropy bonus suits every game, so it is steered by the exploration it causes."""
        for name, before in self._variances.items():
            self._variances[name] += 0.1 * (means[name] - before)
        wanted = _between(self._recipe.exploration, progress)
        lack = max(1 - means["exploration"] / wanted, -1)
        low, high = self._recipe.entropy_limits
        steered = self._usual_entropy * (1 + 0.02 * lack * self._actor_weight(progress))
        self._usual_entropy = min(max(steered, low), high)
        self._entropy = self._usual_entropy * (1 + lack)


def recipe_for(
    rules: Rules, decisions_a_game: float, usual_win: float, *, goes_on: bool, has_teacher: bool
) -> Recipe:
    """The settings that suit a game of this length and this way of winning."""
    recipe = Recipe()
    if goes_on:  # smaller steps, so that the player does not begin by forgetting
        recipe = replace(recipe, learning_rate=0.0015, exploration=(0.1, 0.06))
    if decisions_a_game < _SHORT_GAME:
        recipe = replace(recipe, win_share=(0.5, 1), least_sampled=1)
        if len(rules.sides) == 1:  # there is nobody to keep guessing
            recipe = replace(recipe, noise=0.0)
        elif rules.game.leaves("private") or rules.game.leaves("hidden"):
            # Without secrets there is no bluffing, and the pull would only slow the learning.
            recipe = replace(recipe, magnet_pull=0.5, noise=1.0)
    elif has_teacher and decisions_a_game >= _LONG_GAME:
        # One move's effect on the win is too faint to learn from. So the learner goes by the lead,
        # looks further ahead, and tries more, in more and smaller steps.
        recipe = replace(
            recipe,
            learning_rate=min(recipe.learning_rate, 0.003),
            most_steps=7000,
            td_lambda=0.9,
            exploration=(1.3 * recipe.exploration[0], 1.3 * recipe.exploration[1]),
            win_share=(0, 0.2),
            warm_up=0.1,
            noise=0.15,
        )
    elif not goes_on:
        recipe = replace(recipe, full_step=64)
    if rules.game.won is not None:
        # The score may mislead. It is trusted only while wins are too rare to learn from.
        return replace(recipe, win_share=(0.3 if usual_win < _RARE_WINS else 0.85, 1))
    if len(rules.sides) == 1:
        return replace(recipe, win_share=(0, 0))
    return recipe


def usual_budget(model: Model, decisions_a_game: float, effort: float) -> int:
    """Games for about three minutes on two cores. It is never timed, so that a seed reproduces."""
    network = _ANY_DECISION + _A_READING * len(model.readings) + _A_PLACE * model.places
    a_decision = network + _A_HEURISTIC * effort
    games = min(_USUAL_WORK / a_decision / (decisions_a_game + 2), _MOST_GAMES_UNASKED)
    return max(int(float(f"{games:.2g}")), 100)
