"""`compare`: what does a rule change do?"""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, Literal, Unpack

from meeplesim._src.analysis.adapt.adapting import (
    AdaptingBudget,
    Repeats,
    Retrain,
    Retune,
    adapting_arguments,
    read_adapting,
    stable_labels,
)
from meeplesim._src.analysis.adapt.players import (
    can_adapt,
    has_learned,
    prepare_to_train,
    run_adapted,
)
from meeplesim._src.analysis.adapt.second_level import SecondLevel, read_second_level
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.findings.metrics import Metrics, metric_names, selection
from meeplesim._src.analysis.findings.sentences import counted
from meeplesim._src.analysis.request.arguments import StudyRequest, run_being_resumed
from meeplesim._src.analysis.request.changes import Change, ChangeSpec, read_changes
from meeplesim._src.analysis.request.declarations import Form, StudyArguments
from meeplesim._src.analysis.studies.compare.evidence import Level
from meeplesim._src.analysis.studies.compare.nudges import nudges
from meeplesim._src.analysis.studies.compare.result import CompareNotes, Comparison
from meeplesim._src.analysis.studies.compare.two_runs import compare_runs, names_a_run
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import ImpossibleError
from meeplesim._src.sim.games.catalogue import game_names
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.run.runner import Runner

_USUAL_GAMES_FOR_A_NUDGE = 20_000


def _job(
    request: StudyRequest, level: Literal["first", "second"], base: Batch, changes: Iterable[Change]
) -> Job[Level] | None:
    """Return the job that plays the base and each change, or None if no change is possible."""
    batches = {}
    for change in changes:
        try:
            rules = change.rules(request, base.rules.players)
            entrants = change.entrants(base.entrants, request.plain)
            batches[change.label] = replace(base, rules=rules, entrants=entrants)
        except ImpossibleError as error:
            if level == "first":
                request.skip(base.rules.players, change.label, error)
        except InputError as error:
            raise InputError(f"{change.label}: {error}") from None
    if not batches:
        return None
    purpose = Level(list(batches), [entrant.label for entrant in base.entrants], level)
    return Job(purpose, (base, *batches.values()), base.deals_for(request.games))


def _is_given(changes: ChangeSpec) -> bool:
    return any(map(_is_given, changes)) if isinstance(changes, list | tuple) else True


@study()
def compare(
    game: str | Game | os.PathLike[str],
    changes: Annotated[ChangeSpec, Form("CHANGE", list[str], positional=True)] = (),
    *more_changes: ChangeSpec,
    metrics: Metrics = None,
    nudge: bool = False,
    second_level: SecondLevel = None,
    retune: Retune = False,
    retrain: Retrain = False,
    budget: AdaptingBudget = None,
    repeats: Repeats = None,
    **common: Unpack[StudyArguments],
) -> Plan[Comparison] | Comparison:
    """Play each change on the same deals as the base, and rank the changes by what they do.

    The shared arguments describe the base. Given the folders of two stored runs of `simulate`, it
    compares them without playing.

    Args:
        changes: Each is a variant, a rules file, some options, or a copy of the game.
        more_changes: Further changes, so that they need no list.
        nudge: Add a step down and a step up in every option, to see which of them matter.
        games: Games for the base and for each change; 100k by default, or 20k with `nudge`.

    Returns:
        The findings, and tables such as `ranking`, `headlines` and `effects`.

    Example:
        ms.compare(game, ["no-wilds", "joker_points=20"], players="all").headlines
        ms.compare(game, {"Rich jokers": {"joker_points": 20}, "House": "house.toml"})
        ms.compare("run-a", "run-b")
    """
    asked = [changes, *more_changes]
    is_folder = isinstance(game, str) and names_a_run(game) and not run_being_resumed(common)
    if is_folder or isinstance(game, os.PathLike):
        own: dict[str, Any] = {"metrics": metrics, "nudge": nudge, "second_level": second_level}
        own |= {"retune": retune, "retrain": retrain, "budget": budget, "repeats": repeats}
        return compare_runs(str(game), asked, {**own, **common})

    request = StudyRequest(game, common, usual_games=_USUAL_GAMES_FOR_A_NUDGE if nudge else 100_000)
    adapting = read_adapting(retune, retrain, budget, repeats, has_learned(request.entrants))
    names = metric_names(request, metrics)
    named = read_changes(request.game, asked) if _is_given(asked) or not nudge else []
    request.needs_python |= any(change.game.name not in game_names() for change in named)
    retrain = adapting is not None and adapting.retrain
    if retrain:
        prepare_to_train(request, (change.game for change in named))
    second = read_second_level(request, second_level, retrain)
    bases = request.batch_at_each_count()
    selection(bases[-1].setup, names)  # refuses an unknown metric

    by_label = {change.label: change for change in named}
    nudged = {}
    if nudge:
        for option, step in nudges([base.rules for base in bases]):
            if step.label not in by_label:
                by_label[step.label] = step
                nudged[step.label] = option
    if not by_label:
        raise InputError(f"{request.game.name} has no option to nudge")

    jobs = [job for base in bases if (job := _job(request, "first", base, by_label.values()))]
    if not jobs:
        request.refuse_as_impossible()
    labels = stable_labels(adapting, jobs[0].purpose.strategies)
    jobs = [replace(job, purpose=replace(job.purpose, strategies=labels)) for job in jobs]
    alone = [request.batch(base.rules, [second]) for base in bases if second]
    again = [job for base in alone if (job := _job(request, "second", base, by_label.values()))]

    def play(runner: Runner) -> None:
        if nudge:
            games = sum(job.deals * job.games_per_deal for job in (*jobs, *again))
            possible = {label for job in jobs for label in job.purpose.changes}
            notices.say(f"Comparing {counted(len(possible), 'change')}: {games:,} games in all.")
        run_adapted(request, runner, adapting, jobs, again)

    checked = {
        "changes": [change.text for change in named],
        "metrics": names,
        "second_level": second.label if second else "none",
    }
    notes = CompareNotes(list(by_label), can_adapt(adapting, request.entrants), nudged)
    return Plan(request, play, checked | adapting_arguments(adapting), notes)
