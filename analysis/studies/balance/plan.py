"""What `balance` plays at one player count: a search, and then a confirmation on fresh deals."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import count
from operator import add

import numpy as np

from meeplesim._src.analysis.adapt.players import adapted, can_adapt, repeated
from meeplesim._src.analysis.conduct.conductor import Conductor, seed_for
from meeplesim._src.analysis.stats.repeats import pooled
from meeplesim._src.analysis.studies.balance.notes import BalanceArguments, Confirming, Searching
from meeplesim._src.analysis.studies.balance.options import OptionGrid
from meeplesim._src.analysis.studies.balance.search import Point, Search
from meeplesim._src.analysis.studies.balance.targets import Goal
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job, Outcome

_SEARCHING, _ADAPTING, _SCOUTING = range(3)
_SCOUTS = 3
"""Trainings for the second search. They are not among those that confirm it."""


def _search(
    conductor: Conductor,
    grid: OptionGrid,
    goals: Sequence[Goal],
    tables: Sequence[Batch],
    budget: int,
) -> Point:
    """Each of the `tables` of players takes a share of every measurement."""
    seeds = (seed_for(conductor.fresh_seed(_SEARCHING), step) for step in count())

    def measure(points: Sequence[Point], games: float) -> tuple[Array, Array]:
        rules, jobs = list(map(grid.rules, points)), []
        for table, seed in zip(tables, seeds, strict=False):
            batches = tuple(replace(table, rules=each, seed=seed) for each in rules)
            deals = table.deals_for(max(int(games / len(tables)), 1))
            jobs.append(Job(Searching(), batches, deals))
        summaries = reduce(add, (outcome.summary for outcome in conductor.run(jobs)))
        found = np.array([[goal.distance(each) for goal in goals] for each in summaries])
        return found[..., 0], found[..., 1]

    search = Search(grid.dimensions, measure, grid.is_possible, conductor.games, conductor.seed)
    return search.best(budget)


def confirmed(
    outcomes: Sequence[Outcome[Confirming]], own: BalanceArguments
) -> list[Outcome[Confirming]]:
    """One for each player count. Retuning leaves the players of the first two stages alone."""
    return pooled(outcomes, unadapted=0 if own.retrain else 2)


def search_and_confirm(
    conductor: Conductor, own: BalanceArguments, grid: OptionGrid, goals: Sequence[Goal]
) -> Outcome[Confirming]:
    """With `retrain`, players who were trained for the present rules search first. They may
    misjudge other rules, so players who were trained for what they found then search again."""
    base, adapting, seed = conductor.batch(grid.base), own.adapting, conductor.fresh_seed(_ADAPTING)
    before = adapted(conductor, adapting, [base], seed)[0] if adapting and own.retrain else [base]
    point = _search(conductor, grid, goals, before, own.budget // (1 + own.retrain))
    if adapting and own.retrain and grid.changes(point):
        few, found = replace(adapting, repeats=min(adapting.repeats, _SCOUTS)), grid.rules(point)
        (scouts,) = adapted(
            conductor, few, [replace(base, rules=found)], conductor.fresh_seed(_SCOUTING)
        )
        point = _search(conductor, grid, goals, scouts, own.budget // 2)
    rules = grid.rules(point)
    stages = [before, [replace(each, rules=rules) for each in before]]
    is_done = own.retrain and not grid.changes(point)
    if adapting and can_adapt(adapting, base.entrants) and not is_done:
        (fitted,) = adapted(conductor, adapting, [replace(base, rules=rules)], seed)
        if own.retrain or any(each.setup.labels != base.setup.labels for each in fitted):
            stages = [*(stage * (len(fitted) // len(stage)) for stage in stages), fitted]
    jobs = repeated(Confirming(grid.at_their_limits(point)), stages, conductor.games)
    return confirmed(conductor.run(jobs), own)[0]
