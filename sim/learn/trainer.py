"""Trains a model, step by step. The shards' gradients are added in order, so the weights depend on
the seed alone."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from meeplesim._src.sim.compiler.vectors import LANES, aligned_rows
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

_WATCHED_GAMES, _WATCHED_POSITIONS = 400, 8000
_STALLED = 10
"""A game is given up once it is so many times as long as those before training."""
_WARMING_STEPS = 30
_FEWEST_GAMES_A_STEP = 8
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
        self._arena, self._seed, self._goal = arena, seed, goal
        self._objective = arena.benches["tape"]["objective"]
        rules = arena.rules
        if goal and goal.source is not None:
            arena.benches["lean"][:, goal.source] = goal.weight - 1
        has_teacher = bool(arena.benches["has_teacher"].any())
        trust = Recipe().trust if has_teacher else 0.0
        observations = self._watch(start or design.blind(rules.game, trust + 1 if trust else 0))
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
            start = design.untrained(rules.game, rules.players, observations, trust, seed)
        elif start.new_fields:
            start = design.extended(start, rules.game, rules.players, observations)
        self._model = replace(start, noise=self._recipe.noise)
        self._network = arena.seat(self._model)
        self.games = 0
        self.stalled = 0
        """Among the games that it has learned from."""

    def _watch(self, model: Model) -> Array:
        """Sample positions. They also show how long a game is, and how large a lead."""
        arena = self._arena
        arena.seat(model)
        kept = arena.watch(_WATCHED_POSITIONS)
        sums = arena.play(WATCH, derive(self._seed, WATCH), 0, _WATCHED_GAMES).sums
        means = {name: total / _WATCHED_GAMES for name, total in sums.items()}
        self.decisions_a_game = max(means["decisions"], 1)
        self._usual_win = means["wins"]
        variance = means["leads_squared"] - means["leads"] * means["leads"]
        self._objective["points"] = math.sqrt(variance) if variance > 1e-9 else 1
        longest = _STALLED * int(self.decisions_a_game) + 200
        arena.benches["most_decisions"] = min(longest, LONGEST_GAME)
        counts = arena.benches["results"]["watched"]
        return np.concatenate([each[:n] for each, n in zip(kept, counts, strict=True)])

    def model(self) -> Model:
        """What it has learned so far."""
        return replace(self._model, weights=self._network.rounded_weights())

    def _optimiser(self) -> Record:
        rows, shards = len(self._model.weights), len(self._arena.benches)
        adam = allocate(ADAM)
        self._magnet = Network(self._model, self._arena.rules.game, self._arena.rules.players)
        self._arrays = {
            "weights": self._network.weights,
            "average": self._magnet.weights,
            "gradients": aligned_rows(shards * rows).reshape(shards, rows * LANES),
            "momentum": aligned_rows(rows),
            "sizes": np.zeros(rows),
            "lineage": self._model.lineage,
        }
        for name, array in self._arrays.items():
            refer(adam[name], array)
        if self._recipe.magnet_pull:
            adam["average_pace"] = self._recipe.magnet_pace
        self._arena.benches["tape"]["magnet"] = self._magnet.record
        self._arena.equip(self._model, self._arrays["gradients"])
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
        arena, recipe, rules = self._arena, self._recipe, self._arena.rules
        adam, climb = self._optimiser(), compile_step().call
        schedule, sums = Schedule(recipe), arena.benches["tape"]["sums"]
        a_step = _FEWEST_GAMES_A_STEP * math.ceil(budget / recipe.most_steps / _FEWEST_GAMES_A_STEP)
        self._objective["critic_weight"] = recipe.critic_weight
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
            sums[:] = 0
            games = min(a_step, budget - self.games)
            tally = arena.play(LEARN, derive(self._seed, LEARN), self.games, games)
            steps = max(sum(sums["steps"].tolist()), 1)
            means = {name: sum(sums[name].tolist()) / steps for name in _OBSERVED}
            schedule.observe(progress, means)
            if habit:
                self._steer_towards_goal(habit, tally)

            warmth = (self.games / a_step + 1) / _WARMING_STEPS
            adam["learning_rate"] = recipe.learning_rate * min(1 - progress, warmth)
            climb(adam)
            self.games += games
            self.stalled += int(tally.sums["stalled"] + tally.sums["cut_short"])
            yield
        arena.set_habit(None)
        arena.count_usage([])
