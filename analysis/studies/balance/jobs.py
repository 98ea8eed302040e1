"""What `balance` plays at one player count: a search, and then a confirmation on fresh deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count
from operator import add
from typing import ClassVar

import numpy as np

from meeplesim._src.analysis.adapt.adapting import Adapting
from meeplesim._src.analysis.adapt.players import adapted, can_adapt, repeated
from meeplesim._src.analysis.request.arguments import StudyRequest, seed_for
from meeplesim._src.analysis.stats.repeats import Repeated, pooled
from meeplesim._src.analysis.stats.summary import Measuring
from meeplesim._src.analysis.studies.balance.options import OptionGrid
from meeplesim._src.analysis.studies.balance.search import Point, Search
from meeplesim._src.analysis.studies.balance.targets import Goal
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job, Outcome, Tag
from meeplesim._src.sim.run.runner import Runner

_TUNING_SHARE, _TRAINING_SHARE = 0.1, 0.02
"""The games for each repeat, as shares of the search's budget. They come on top of it."""
_ENOUGH_TO_TUNE = 20_000
"""With less, a tuning has too few generations to cross a parameter's range."""
_SEARCHING, _ADAPTING, _SCOUTING = range(3)
_SCOUTS = 3
"""Trainings for the second search. They are not among those that confirm it."""


def adapting_for(budget: int, retrain: bool, repeats: int | None) -> Adapting | None:
    """Return how the players adapt to the rules found, given the search's budget."""
    if repeats is None:
        return None
    if retrain:
        games = budget * _TRAINING_SHARE
    else:
        games = max(budget * _TUNING_SHARE, min(budget, _ENOUGH_TO_TUNE))
    return Adapting(retrain, max(1, int(games)), repeats)


@dataclass
class BalanceNotes:
    can_retune: bool
    counts: int
    """How many player counts are judged at once."""
    toml: str | None = None
    """The rules file for the counts confirmed so far."""


@dataclass(frozen=True)
class Searching(Measuring):
    mark: ClassVar[Tag] = {"stage": "search"}
    is_incidental: ClassVar[bool] = True


@dataclass(frozen=True)
class Confirming(Repeated):
    mark: ClassVar[Tag] = {"stage": "confirmation"}
    at_their_limits: list[str]
    """The options that the search took to an end of their range."""

    def labels(self, place: int) -> Tag:
        return {"rules": "after" if place else "before"} | super().labels(place)


def _search(
    request: StudyRequest,
    runner: Runner,
    grid: OptionGrid,
    goals: Sequence[Goal],
    lineups: Sequence[Batch],
    budget: int,
) -> Point:
    """Return the best point of the grid. The line-ups in `lineups` share each measurement."""
    seeds = (seed_for(request.fresh_seed(_SEARCHING), step) for step in count())

    def measure(points: Sequence[Point], games: float) -> tuple[Array, Array]:
        rules = list(map(grid.rules, points))
        jobs = []
        for lineup, seed in zip(lineups, seeds, strict=False):
            batches = tuple(replace(lineup, rules=each, seed=seed) for each in rules)
            deals = lineup.deals_for(max(int(games / len(lineups)), 1))
            jobs.append(Job(Searching(), batches, deals))
        summaries = reduce(add, (outcome.summary for outcome in runner.run(jobs)))
        found = np.array([[goal.distance(each) for goal in goals] for each in summaries])
        return found[..., 0], found[..., 1]

    search = Search(grid.dimensions, measure, grid.is_possible, request.games, request.seed)
    return search.best(budget)


def confirmed(outcomes: Sequence[Outcome[Confirming]], retrain: bool) -> list[Outcome[Confirming]]:
    """Pool the repeats at each player count. Retuning changes only the third batch's players."""
    return pooled(outcomes, unadapted=0 if retrain else 2)


def search_and_confirm(
    request: StudyRequest,
    runner: Runner,
    grid: OptionGrid,
    goals: Sequence[Goal],
    budget: int,
    adapting: Adapting | None,
) -> Outcome[Confirming]:
    """Search the grid, and play the rules before and after the change on fresh deals.

    With retraining, players who were trained for the present rules search first. They may misjudge
    other rules, so players who were trained for what they found then search again.
    """
    base = request.batch(grid.base)
    retrain = adapting is not None and adapting.retrain

    def adapted_to(rules: Rules, how: Adapting, stream: int = _ADAPTING) -> list[Batch]:
        batch = replace(base, rules=rules)
        return adapted(request, runner, how, [batch], request.fresh_seed(stream))[0]

    before = adapted_to(grid.base, adapting) if adapting and retrain else [base]
    point = _search(request, runner, grid, goals, before, budget // 2 if retrain else budget)
    if adapting and retrain and grid.changes(point):
        fewer = replace(adapting, repeats=min(adapting.repeats, _SCOUTS))
        scouts = adapted_to(grid.rules(point), fewer, _SCOUTING)
        point = _search(request, runner, grid, goals, scouts, budget // 2)
    rules = grid.rules(point)
    # The stages are the old rules, the new rules, and the new rules with adapted players.
    stages = [before, [replace(each, rules=rules) for each in before]]
    is_already_trained = retrain and not grid.changes(point)
    if adapting and can_adapt(adapting, base.entrants) and not is_already_trained:
        fitted = adapted_to(rules, adapting)
        if retrain or any(each.setup.labels != base.setup.labels for each in fitted):
            # Each stage needs a batch for every repeat of the adapting.
            stages = [*(stage * (len(fitted) // len(stage)) for stage in stages), fitted]
    jobs = repeated(Confirming(grid.at_their_limits(point)), stages, request.games)
    return confirmed(runner.run(jobs), retrain)[0]
