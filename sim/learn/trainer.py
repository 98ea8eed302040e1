"""Trains a model, step by step. The shards' gradients are added in order, so the weights depend on
the seed alone."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from meeplesim._src.sim.compiler.vectors import LANES, aligned_rows
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.learn import design
from meeplesim._src.sim.learn.adam import ADAM, compile_step
from meeplesim._src.sim.learn.model import Model
from meeplesim._src.sim.learn.recipe import Coach, Recipe, for_the_length, for_the_outcome
from meeplesim._src.sim.learn.self_play import LEARN, MEASURE, WATCH
from meeplesim._src.sim.learn.shards import SHARDS, Shards
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.records import Array, Record, allocate
from meeplesim._src.sim.parts.references import refer

_WATCHED_GAMES, _WATCHED_POSITIONS, _LONGEST_WATCHED = 400, 8000, 20_000
_STALLED = 10
"""A game is given up once it is so many times as long as those before training."""
_WARMING_STEPS = 30
_OBSERVED = ("win_errors", "lead_errors", "doubt")


class Trainer:
    """Teaches one model under one set of rules."""

    def __init__(
        self, rules: Rules, shards: Shards, recipe: Recipe, seed: int, start: Model | None = None
    ) -> None:
        game = rules.game
        self._rules, self._shards, self._recipe, self._seed = rules, shards, recipe, seed
        self._benches, self._aims = shards.benches, shards.benches["tape"]["aims"]
        self._benches["has_roles"] = bool(game.role_names)
        for place, source in enumerate(game.sources):
            self._benches["lean"][:, place] = recipe.lean.get(source, 1) - 1
        trust = recipe.trust if self._benches["has_teacher"].any() else 0.0
        sights = self._watch(start or design.blind(game, trust + 1 if trust else 0))
        self._model = start or design.untrained(game, rules.players, sights, trust, seed)
        if trust:
            recipe = for_the_length(recipe, self.decisions_a_game)
        self._recipe = for_the_outcome(recipe, rules, self._usual_win)
        self._network = shards.seat(self._model)
        self.games = self.stalled = 0
        """Of those learned from so far."""

    def _play(self, mode: int, rival_share: float, first: int, games: int) -> dict[str, float]:
        self._benches["mode"], self._benches["rival_share"] = mode, rival_share
        self._benches["seed"] = derive(self._seed, mode)
        return self._shards.play(first, games)

    def _watch(self, model: Model) -> Array:
        """Sample positions. They also show how long a game is, and how large a lead."""
        self._shards.seat(model)
        kept = self._shards.watch(_WATCHED_POSITIONS)
        self._aims["points"], self._benches["most_decisions"] = 1, _LONGEST_WATCHED
        sums = self._play(WATCH, 0, 0, _WATCHED_GAMES)
        means = {name: total / _WATCHED_GAMES for name, total in sums.items()}
        self.decisions_a_game, self._usual_win = max(means["decisions"], 1), means["wins"]
        variance = means["leads_squared"] - means["leads"] * means["leads"]
        self._aims["points"] = math.sqrt(variance) if variance > 1e-9 else 1
        longest = _STALLED * int(self.decisions_a_game) + 200
        self._benches["most_decisions"] = min(longest, _LONGEST_WATCHED)
        counts = self._benches["results"]["watched"]
        return np.concatenate([each[:n] for each, n in zip(kept, counts, strict=True)])

    def model(self) -> Model:
        return replace(self._model, weights=self._network.rounded_weights())

    def measure(self, games: int) -> dict[str, float]:
        """One seat's results among the rivals, always on the same deals, which it never learns."""
        return self._play(MEASURE, 1, 0, games)

    def _optimiser(self) -> Record:
        rows, adam = len(self._model.weights), allocate(ADAM)
        self._arrays = {
            "weights": self._network.weights,
            "gradients": aligned_rows(SHARDS * rows).reshape(SHARDS, rows * LANES),
            "momentum": aligned_rows(rows),
            "sizes": np.zeros(rows),
            "lineage": self._model.lineage,
        }
        for name, array in self._arrays.items():
            refer(adam[name], array)
        self._shards.equip(self._model, self._arrays["gradients"])
        return adam

    def learn(self, budget: int) -> Iterator[None]:
        """Play so many games, and yield after each step."""
        recipe, aims, sums = self._recipe, self._aims, self._benches["tape"]["sums"]
        adam, climb = self._optimiser(), compile_step().call
        a_step, coach = SHARDS * math.ceil(budget / recipe.most_steps / SHARDS), Coach(recipe)
        aims["critic_weight"] = recipe.critic_weight
        aims["fair_share"] = self._usual_win if self._rules.game.won else 1 / len(self._rules.sides)
        while self.games < budget:
            progress, games = self.games / budget, min(a_step, budget - self.games)
            for name, value in coach.aims(progress).items():
                aims[name] = value
            sums[:] = 0
            results = self._play(LEARN, recipe.rival_share, self.games, games)
            steps = max(sum(sums["steps"].tolist()), 1)
            coach.observe(progress, {name: sum(sums[name].tolist()) / steps for name in _OBSERVED})
            warmth = (self.games / a_step + 1) / _WARMING_STEPS
            adam["rate"] = recipe.rate * min(1 - progress, warmth)
            climb(adam)
            self.games += games
            self.stalled += int(results["stalled"] + results["cut_short"])
            yield
