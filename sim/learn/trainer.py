"""Trains a model. In each step it plays some games, and then updates the weights once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from meeplesim._src.sim.compiler.vectors import aligned_rows
from meeplesim._src.sim.learn import design
from meeplesim._src.sim.learn.adam import ADAM, compile_step
from meeplesim._src.sim.learn.arena import ALWAYS, LONGEST_GAME, Arena, Habit, Tally
from meeplesim._src.sim.learn.habits import winning_habit
from meeplesim._src.sim.learn.model import Model, Network
from meeplesim._src.sim.learn.recipe import Recipe, Schedule, recipe_for
from meeplesim._src.sim.learn.self_play import LEARN, MEASURE, WATCH
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.records import Array, Record, allocate
from meeplesim._src.sim.parts.references import refer

_WATCHED_GAMES = 400
_WATCHED_POSITIONS = 8000
_STALLED = 10
"""A game is given up once it is so many times as long as those before training."""
_RAMP_STEPS = 30
"""The learning rate rises from 0 over so many steps."""
_FEWEST_GAMES_A_STEP = 8
_LARGEST_MEAN_GRADIENT = 128
"""Of a weight, over a step's decisions. The gradient's whole numbers have room for this."""
_OBSERVED = ("win_errors", "lead_errors", "exploration")

# In shares of the training.
_HABIT_SEARCHES = (0.15, 0.3, 0.45)
_HABIT_SEARCH_GAMES = 0.04
_HABIT_PRACTICE = 0.07

_FULL_PULL = 2.0
_USED_IN = 0.8
"""A learner that is to use some moves is pulled until it does so in this share of its games."""


@dataclass(frozen=True)
class Goal:
    """What a learner must do besides winning."""

    habit: Habit | None = None
    """It is pulled towards this habit: fully if that has no limit, and otherwise only as hard as
    it takes, so that the learner can find the best moments."""
    source: int | None = None
    """The index of a source of points, each of which counts `weight` times to the learner."""
    weight: float = 1


class Trainer:
    """Teaches one model in an arena, among whichever rivals are seated there."""

    def __init__(
        self, arena: Arena, seed: int, start: Model | None = None, goal: Goal | None = None
    ) -> None:
        self._arena = arena
        self._seed = seed
        self._goal = goal
        self._objective = arena.benches["trajectory"]["objective"]
        rules = arena.rules
        if goal and goal.source is not None:
            arena.benches["extra_weights"][:, goal.source] = goal.weight - 1
        has_teacher = bool(arena.benches["has_teacher"].any())
        bonus = Recipe.teacher_bonus if has_teacher else 0.0
        observations = self._watch(start or design.blind(rules.game, bonus + 1 if bonus else 0))
        self._recipe = recipe_for(
            rules,
            self.decisions_a_game,
            self._usual_win,
            goes_on=start is not None,
            has_teacher=has_teacher,
        )
        if goal and goal.source is not None:  # only the lead knows where points came from
            self._recipe = replace(self._recipe, win_share=(0, 0))
        if start is None:
            start = design.untrained(rules.game, rules.players, observations, bonus, seed)
        elif start.new_fields:
            start = design.extended(start, rules.game, rules.players, observations)
        self._model = replace(start, noise=self._recipe.noise, plays_in_floats=False)
        self._network = arena.seat(self._model)
        self.games = 0
        self.stalled = 0
        """How many of those games stalled or were cut short."""

    def _watch(self, model: Model) -> Array:
        """Sample positions. They also show how long a game is, and how large a lead."""
        arena = self._arena
        arena.seat(replace(model, plays_in_floats=False))
        seed = derive(self._seed, WATCH)
        observations, tally = arena.watch(seed, _WATCHED_GAMES, _WATCHED_POSITIONS)
        means = {name: total / _WATCHED_GAMES for name, total in tally.sums.items()}
        self.decisions_a_game = max(means["decisions"], 1)
        self._usual_win = means["wins"]
        variance = means["leads_squared"] - means["leads"] * means["leads"]
        self._objective["lead_unit"] = math.sqrt(variance) if variance > 1e-9 else 1
        longest = _STALLED * int(self.decisions_a_game) + 200
        arena.benches["most_decisions"] = min(longest, LONGEST_GAME)
        return observations

    def model(self) -> Model:
        """What it has learned so far."""
        return replace(self._model, weights=self._network.half_precision_weights())

    def _optimiser(self) -> Record:
        rows = len(self._model.weights)
        adam = allocate(ADAM)
        self._magnet = Network(self._model, self._arena.rules.game, self._arena.rules.players)
        self._arrays = {
            "float_weights": self._network.float_weights,
            "weights": self._network.weights,
            "float_average": self._magnet.float_weights,
            "average": self._magnet.weights,
            "gradients": self._arena.prepare_to_learn(self._model),
            "steps": aligned_rows(rows),
            "momentum": aligned_rows(rows),
            "mean_squares": np.zeros(rows),
            "parents": self._model.parents,
        }
        for name, array in self._arrays.items():
            refer(adam[name], array)
        if self._recipe.magnet_pull:
            adam["average_rate"] = self._recipe.magnet_rate
        self._arena.benches["trajectory"]["magnet"] = self._magnet.record
        return adam

    def _steer_towards_goal(self, habit: Habit, tally: Tally) -> None:
        pulls = self._arena.benches["habit_pull"]
        if habit.limit == ALWAYS:
            pulls[:] = _FULL_PULL
        elif offered := tally.usage["games_offered"][0]:
            lack = _USED_IN - tally.usage["games_taken"][0] / offered
            pulls[:] = min(max(pulls[0], 1e-3) * (1 + 0.2 * lack), _FULL_PULL)

    def _look_for_a_habit(self, budget: int) -> bool:
        """Start to practise a habit, if one wins more than the learner's own play."""
        arena = self._arena
        seed = derive(derive(self._seed, MEASURE), self.games)
        habit = winning_habit(arena, seed, int(_HABIT_SEARCH_GAMES * budget))
        arena.set_habit(habit)
        arena.benches["habit_pull"] = _FULL_PULL
        return habit is not None

    def learn(self, budget: int) -> Iterator[None]:
        """Play so many games, and yield after each step."""
        arena = self._arena
        recipe = self._recipe
        rules = arena.rules
        adam = self._optimiser()
        update_weights = compile_step().call
        schedule = Schedule(recipe)
        a_step = _FEWEST_GAMES_A_STEP * math.ceil(budget / recipe.most_steps / _FEWEST_GAMES_A_STEP)
        scale = min(2**31 / (_LARGEST_MEAN_GRADIENT * a_step * self.decisions_a_game), 2**16)
        self._objective["gradient_scale"] = adam["gradient_scale"] = scale
        self._objective["critic_weight"] = recipe.critic_weight
        self._objective["least_sampled"] = recipe.least_sampled
        self._objective["fair_share"] = self._usual_win if rules.game.won else 1 / len(rules.sides)

        habit = self._goal.habit if self._goal else None
        if habit:
            arena.set_habit(habit)
            arena.count_usage([habit.moves])
        searches = [] if self._goal else list(_HABIT_SEARCHES)
        practice_ends = math.inf

        while self.games < budget:
            progress = self.games / budget
            if searches and progress >= searches[0]:
                del searches[0]
                if self._look_for_a_habit(budget):
                    practice_ends = progress + _HABIT_PRACTICE
            if progress >= practice_ends:
                arena.set_habit(None)
                practice_ends = math.inf

            for name, value in schedule.objective(progress).items():
                self._objective[name] = value
            games = min(a_step, budget - self.games)
            tally = arena.play(LEARN, derive(self._seed, LEARN), self.games, games)
            decisions = max(tally.learning["decisions"], 1)
            means = {name: tally.learning[name] / decisions for name in _OBSERVED}
            schedule.observe(progress, means)
            if habit:
                self._steer_towards_goal(habit, tally)

            ramp = (self.games / a_step + 1) / _RAMP_STEPS
            adam["learning_rate"] = recipe.learning_rate_for(a_step) * min(1 - progress, ramp)
            update_weights(adam)
            self.games += games
            self.stalled += int(tally.sums["stalled"] + tally.sums["cut_short"])
            yield
        arena.set_habit(None)
        arena.count_usage([])
