"""`balance`: search for the smallest change of rules that meets a target."""

import os
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Unpack

from meeplesim._src.analysis.adapt.adapting import (
    Adapting,
    Repeats,
    adapting_warnings,
    read_repeats,
    retuned_table,
    tuned_rows,
)
from meeplesim._src.analysis.adapt.optimiser import Candidate, free_parameters
from meeplesim._src.analysis.adapt.players import has_learned, prepare_to_train
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.findings.metrics import metric_names
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.charts import Chart, Intervals, Mark
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import (
    Request,
    StudyRequest,
    optional_count,
    parse_share,
)
from meeplesim._src.analysis.request.declarations import (
    Form,
    PathLike,
    Quantity,
    Share,
    StudyArguments,
)
from meeplesim._src.analysis.request.vary import Vary
from meeplesim._src.analysis.studies.balance.confirmation import Confirmation
from meeplesim._src.analysis.studies.balance.jobs import (
    BalanceNotes,
    Confirming,
    Searching,
    adapting_for,
    confirmed,
    search_and_confirm,
)
from meeplesim._src.analysis.studies.balance.options import OptionGrid, vary_texts
from meeplesim._src.analysis.studies.balance.targets import Goal, Targets, read_goals, target_texts
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.command_line import quoted
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.paths import replacing, writable_file, write_text
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules_file import rules_file_text
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.run.runner import Runner

_USUAL_BUDGET = 1_000_000


def _set_aside(target: Path, text: str) -> None:
    """Copy a file that is about to be replaced by something else."""
    contents = target.read_bytes() if target.is_file() else b""
    if contents and contents.splitlines() != text.encode("utf-8", "replace").splitlines():
        names = (f"{target.name}.{number}.bak" for number in count(1))
        copy = next(path for path in map(target.with_name, names) if not os.path.lexists(path))
        with replacing(copy) as draft:
            draft.write_bytes(contents)
        notices.warn(f"{target} existed; its old contents are now in {copy}")


class Balance(Study):
    """The result of `balance`."""

    changes = Tabled("The options that it changed.")
    targets = Tabled("Each target before and after, on fresh deals.")
    retuned = Tabled("The players who were adapted to the rules that it found.")
    verdict = Value[Any]('"met", "unclear" or "missed"; by count if there are several.')
    tolerance = Value[float]("How near counts as met.")
    toml = Value[str]("The rules file.")

    _purposes = (Searching, Confirming, Candidate)
    _notes: BalanceNotes

    @cached_property
    def _confirmations(self) -> list[Confirmation]:
        asked = self._arguments
        return [
            Confirmation(outcome, asked.targets, asked.tolerance, asked.retrain, self._notes.counts)
            for outcome in confirmed(self._outcomes_of(Confirming), asked.retrain)
        ]

    @property
    def _adapting(self) -> Adapting | None:
        return adapting_for(
            self._arguments.budget, self._arguments.retrain, self._arguments.repeats
        )

    def save(self, path: PathLike) -> None:
        """Write the rules file. One that is already there is first copied to `NAME.1.bak`."""
        target = writable_file(path, "the rules file")
        text = self._notes.toml
        if text is None:
            raise InputError("the run stopped before it had rules to save")
        try:
            _set_aside(target, text)
        except OSError as error:
            raise RunError(f"cannot keep a copy of {target}: {error.strerror}") from error
        write_text(target, text)

    def _has_results(self) -> bool:
        return bool(self._confirmations)

    def _base_setups(self) -> list[Setup]:
        return [each.outcome.setups[1] for each in self._confirmations]

    def _json_values(self) -> dict[str, Any]:
        verdicts = {each.players: each.verdict() for each in self._confirmations}
        return super()._json_values() | {
            "verdict": self._one_or_by_count(verdicts),
            "tolerance": self._arguments.tolerance,
            "toml": self._notes.toml,
        }

    def _heading(self) -> str:
        return f"balancing for {sentences.joined(self._arguments.targets)}"

    def _subtitle(self) -> str:
        confirming = sum(each.outcome.games for each in self._confirmations)
        return (
            f"Varying {sentences.joined(self._arguments.vary)}; "
            f"{self._players_text}; "
            f"{sentences.joined(self._confirmations[0].labels)} playing; "
            f"{self._games - confirming:,} games to search and {confirming:,} to confirm; "
            f"seed {self._arguments.seed}."
        )

    def _warnings(self) -> list[str]:
        adapted = [
            (f"the rules found{self._count_label(each.players, ' for {}')}", each.last, each.labels)
            for each in self._confirmations
            if each.is_adapted
        ]
        return adapting_warnings(self._adapting, adapted) if adapted else []

    def _findings(self) -> list[str]:
        findings = [
            self._count_label(c.players) + finding
            for c in self._confirmations
            for finding in c.findings()
        ]
        if self._arguments.retrain:
            findings.append(f"The players come from {self._adapting} for each set of rules.")
        elif self._arguments.no_retune or not self._notes.can_retune:
            why = "" if self._notes.can_retune else ", as they have no free parameters"
            caveat = "players who adapt to the new rules may fare differently"
            findings.append(f"The strategies were not retuned{why}; {caveat}.")
        else:
            findings += [
                self._count_label(each.players)
                + "Retuning found no better parameters, so the strategies stayed."
                for each in self._confirmations
                if not each.is_adapted
            ]
        return findings

    def _closing_lines(self) -> list[str]:
        return [
            f"To try {'it' if each.verdict() == 'met' else 'the nearest'}, add to a meeplesim "
            f"command: --players {each.players} "
            + " ".join(f"--set {quoted(setting)}" for setting in each.settings)
            for each in self._confirmations
            if each.changes
        ]

    def _changes(self) -> ResultTable:
        rows = [
            {
                "players": each.players,
                "option": name,
                "before": each.outcome.setups[0].rules[name],
                "after": value,
            }
            for each in self._confirmations
            for name, value in each.changes.items()
        ]
        formats = dict.fromkeys(("before", "after"), format_value)
        return ResultTable("changes", rows, "Changes", formats=formats)

    def _targets(self) -> ResultTable:
        found = [(each, goal) for each in self._confirmations for goal in each.goals]
        stages = max((list(each.stages) for each in self._confirmations), key=len)
        rows: list[dict[str, Any]] = [
            {"players": each.players, "metric": goal.entry.metric, "of": goal.entry.of}
            | {"target": goal.wanted(each.last), "tolerance": goal.tolerance}
            | {s: each.estimate(goal, s if s in each.stages else "after") for s in stages}
            | {"verdict": each.verdict([goal])}
            for each, goal in found
        ]
        shown = [
            row | {"metric": goal.entry.label, "target": goal.text(row["target"])}
            for row, (_, goal) in zip(rows, found, strict=True)
        ]
        note = (
            "The search never saw these deals. The intervals of a column hold all at once; a "
            "target is met if the whole interval lies within the tolerance."
        )
        readable = ResultTable("", shown, hidden=["of", "tolerance"])
        return ResultTable("targets", rows, "On fresh deals", note, shown_as=readable)

    def _charts(self, each: Confirmation) -> list[Chart]:
        charts: list[Chart] = []
        for number, (target, goals) in enumerate(each.by_target().items()):
            marks = [
                Mark(label, each.estimate(goal, s), s, goal.wanted(each.last))
                for label, goal in ((goal.entry.of or goal.entry.label, goal) for goal in goals)
                for s in each.stages
            ]
            name = f"target_{number + 1}{self._count_label(each.players, '_players_{}')}"
            title = f"Target: {target}{self._count_label(each.players, ', {}')}"
            axis = goals[0].entry.metric.replace("_", " ")
            charts.append(Intervals(name, title, marks, axis, "target"))
        return charts

    def _sections(self) -> list[Section]:
        rows = [
            {"players": each.players, "name": row["strategy"]}
            | {"repeat": row["repeat"], "retuned": row["tuned"]}
            for each in self._confirmations
            for row in (tuned_rows(each.last, each.labels) if each.is_adapted else ())
        ]
        charts = [chart for each in self._confirmations for chart in self._charts(each)]
        tuned = retuned_table(rows, "retuned")
        return [Section("Before and after", [self._changes(), *charts, self._targets(), tuned])]


def _check_rules_file(save: PathLike, report: Path | None) -> None:
    target = writable_file(save, "the rules file")
    if report is not None and report.resolve() == target.resolve():
        raise InputError(f"the rules file and the report cannot both be {target}")


def _save_rules(path: str, result: Balance) -> None:
    try:
        result.save(path)
    except (InputError, RunError) as error:
        failure = RunError(str(error))
        failure.result = result  # the command line still prints it
        raise failure from error
    notices.say(f"Wrote {path}")


def _rules_file_text(request: Request, found: Sequence[Confirmation]) -> str:
    aims = ", ".join(found[0].targets)
    heading = [f"Rules for {request.game.title} from meeplesim balance, for {aims}."]
    heading += [f"With {players_text(each.players)}: {each.headline()}" for each in found]
    file = request.as_rules_file({each.players: each.changes for each in found})
    return rules_file_text(request.game, file, notices.printable(" ".join(heading)))


@study()
def balance(
    game: str | Game,
    *,
    vary: Annotated[Vary | None, Form("NAME=VALUES", list[str])] = None,
    targets: Annotated[Targets | None, Form("TARGET", list[str])] = None,
    tolerance: Share = 0.01,
    budget: Quantity = _USUAL_BUDGET,
    save: Annotated[PathLike | None, Form("FILE.toml", str)] = None,
    no_retune: bool = False,
    retrain: bool = False,
    repeats: Repeats = None,
    **common: Unpack[StudyArguments],
) -> Plan[Balance]:
    """Search some options for the smallest change that meets the targets.

    The targets must be met by the strategies as they are, and again once they have been retuned.

    Args:
        vary: The options that may change, each with its values.
        targets: Equal win rates for seats, teams, roles or strategies; or METRIC=VALUE.
        tolerance: How near to a target is near enough; 1% by default.
        budget: Games for the search at each player count; 1M by default. Each retuning adds a
            tenth of this, or up to 20k if that is more. Each retraining adds a fiftieth.
        save: Where to write the rules file.
        no_retune: Confirm only with the strategies as they are.
        retrain: Search with trained players, and train them anew for the rules found.
        games: Games for the confirmation on fresh deals; 100k by default.

    Returns:
        A result whose `verdict` is "met", "unclear" or "missed". Its `toml` is the rules file.

    Example:
        ms.balance(game, targets="seats", vary={"seat_bonus": range(21)}, save="fair.toml")
    """
    request = StudyRequest(game, common)
    if save is not None:
        _check_rules_file(save, request.report)
        save = os.fspath(save)
    if no_retune and (retrain or repeats is not None):
        flag = "--retrain" if retrain else "--repeats"
        raise InputError(f"--no-retune leaves the players as they are, so leave out {flag}")
    # A learned player knows only the rules that it was trained for.
    retrain = bool(retrain) or (has_learned(request.entrants) and not no_retune)
    aims = target_texts(targets)
    varied = vary_texts(request, vary)
    metric_names(request, [aim.partition("=")[0] for aim in aims])
    near = parse_share(tolerance, "tolerance")
    games = optional_count(budget, "budget") or _USUAL_BUDGET
    repeats = None if no_retune else read_repeats(repeats)
    adapting = adapting_for(games, retrain, repeats)
    if retrain:
        prepare_to_train(request)

    def search_at(players: int) -> tuple[OptionGrid, list[Goal]]:
        batch = request.batch(request.rules(players))
        return OptionGrid(request, batch.rules, varied), read_goals(batch.setup, aims, near)

    searches = request.at_each_count(search_at)
    notes = BalanceNotes(any(map(free_parameters, request.entrants)), len(searches))

    def play(runner: Runner) -> None:
        found = []
        for grid, goals in searches:
            outcome = search_and_confirm(request, runner, grid, goals, games, adapting)
            found.append(Confirmation(outcome, aims, near, retrain, notes.counts))
            notes.toml = _rules_file_text(request, found)

    checked = {"vary": varied, "targets": aims, "tolerance": near, "budget": games}
    checked |= {"save": save, "retrain": retrain, "repeats": repeats}
    return Plan(request, play, checked, notes, finish=partial(_save_rules, save) if save else None)
