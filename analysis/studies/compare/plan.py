"""What `compare` plays."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from meeplesim._src.analysis.adapt.arguments import AdaptingArguments
from meeplesim._src.analysis.adapt.levels import second_level_of
from meeplesim._src.analysis.adapt.players import (
    at_second_level,
    can_adapt,
    labels_of,
    prepare_to_train,
    with_adapted_players,
)
from meeplesim._src.analysis.conduct.conductor import Conductor
from meeplesim._src.analysis.findings.metrics import selection
from meeplesim._src.analysis.findings.sentences import counted
from meeplesim._src.analysis.request.changes import Change, ChangeSpec, read_changes
from meeplesim._src.analysis.studies.compare.notes import CompareArguments, CompareNotes, Level
from meeplesim._src.analysis.studies.compare.nudges import nudges
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.rules import ImpossibleError
from meeplesim._src.sim.games.catalogue import game_names
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.strategies.lineup import StrategySpec

_USUAL_GAMES_FOR_A_NUDGE = 20_000


def _job(
    conductor: Conductor, level: Literal["first", "second"], base: Batch, changes: Sequence[Change]
) -> Job[Level] | None:
    """The base and each possible change, all in the base's seatings."""
    batches, players = {}, base.rules.players
    for change in changes:
        try:
            rules = change.rules(conductor, players)
            entrants = change.entrants(base.entrants, conductor.plain)
            batches[change.label] = replace(base, rules=rules, entrants=entrants)
        except ImpossibleError as error:
            if level == "first":
                conductor.skip(players, change.label, error)
        except InputError as error:
            raise InputError(f"{change.label}: {error}") from None
    labels = [entrant.label for entrant in base.entrants]
    purpose = Level(list(batches), labels, level)
    return (
        Job(purpose, (base, *batches.values()), base.deals_for(conductor.games))
        if batches
        else None
    )


def is_given(changes: ChangeSpec) -> bool:
    return any(map(is_given, changes)) if isinstance(changes, list | tuple) else True


def play_changes(
    conductor: Conductor,
    changes: ChangeSpec,
    second_level: StrategySpec | bool | None,
    metrics: list[str],
    nudge: bool,
    adapt: AdaptingArguments,
) -> None:
    named = read_changes(conductor.game, changes) if is_given(changes) or not nudge else []
    if adapt.retrain:
        prepare_to_train(conductor, (change.game for change in named))
    second = second_level_of(
        conductor, True if second_level is None else second_level, adapt.retrain
    )
    if any(change.game.name not in game_names() for change in named):
        conductor.needs_python = True
    if nudge:
        conductor.games = conductor.games_given or _USUAL_GAMES_FOR_A_NUDGE
    bases = conductor.at_each_count(lambda players: conductor.batch(conductor.rules(players)))
    selection(bases[-1].setup, metrics)

    by_label, nudged = {change.label: change for change in named}, {}
    for option, steps in nudges([base.rules for base in bases]).items() if nudge else ():
        for step in (step for step in steps if step.label not in by_label):
            by_label[step.label], nudged[step.label] = step, option
    if not (every := list(by_label.values())):
        raise InputError(f"{conductor.game.name} has no option to nudge")
    texts, level = [change.text for change in named], second.label if second else "none"
    conductor.own = CompareArguments(texts, level, metrics, bool(nudge), **vars(adapt))
    is_adaptable = adapt.adapting is not None and can_adapt(adapt.adapting, conductor.entrants)
    conductor.notes = CompareNotes(list(by_label), is_adaptable, nudged)

    jobs = [job for base in bases if (job := _job(conductor, "first", base, every))]
    if not jobs:
        conductor.refuse_as_impossible()
    labels = labels_of(adapt, jobs[0].purpose.strategies)
    jobs = [replace(job, purpose=replace(job.purpose, strategies=labels)) for job in jobs]
    alone = [conductor.batch(base.rules, [second]) for base in bases if second]
    again = [job for base in alone if (job := _job(conductor, "second", base, every))]
    if nudge:
        games = sum(job.deals * job.games_per_deal for job in (*jobs, *again))
        possible = {label for job in jobs for label in job.purpose.changes}
        notices.say(f"Comparing {counted(len(possible), 'change')}: {games:,} games in all.")
    jobs = with_adapted_players(conductor, adapt.adapting, jobs)
    conductor.run([*jobs, *at_second_level(conductor, adapt.adapting, again)])
