"""`balance`: search for the smallest change of rules that meets a target."""

import os
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Self, Unpack

from meeplesim._src.analysis.adapt.arguments import Count, read_repeats
from meeplesim._src.analysis.adapt.challenge import Candidate
from meeplesim._src.analysis.adapt.optimiser import free_parameters
from meeplesim._src.analysis.adapt.players import has_learned, prepare_to_train
from meeplesim._src.analysis.adapt.results import adapting_warnings, retuned_table, tuned_rows
from meeplesim._src.analysis.conduct.conductor import Conductor, StudyArguments
from meeplesim._src.analysis.conduct.own_metrics import metric_names
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.charts import Chart, Intervals, Mark
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import PathLike, parse_share
from meeplesim._src.analysis.request.vary import Vary
from meeplesim._src.analysis.studies.balance.confirmation import Confirmation
from meeplesim._src.analysis.studies.balance.notes import (
    BalanceArguments,
    BalanceNotes,
    Confirming,
    Searching,
)
from meeplesim._src.analysis.studies.balance.options import OptionGrid, as_rules_file, vary_texts
from meeplesim._src.analysis.studies.balance.plan import confirmed, search_and_confirm
from meeplesim._src.analysis.studies.balance.targets import Goal, Targets, read_goals, target_texts
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.command_line import quoted
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.paths import replacing, writable_file, write_text
from meeplesim._src.sim.basics.spelling import format_value, parse_count
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules_file import rules_file_text
from meeplesim._src.sim.results.setup import Setup

_USUAL_BUDGET = 1_000_000
_USUAL_TOLERANCE = 0.01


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

    _command = "balance"
    _purposes = (Searching, Confirming, Candidate)
    _own: BalanceArguments
    _notes: BalanceNotes

    @classmethod
    def _conduct(
        cls,
        conductor: Conductor,
        vary: Vary | None = None,
        targets: Targets | None = None,
        tolerance: float | str = _USUAL_TOLERANCE,
        budget: int | float | str = _USUAL_BUDGET,
        save: PathLike | None = None,
        no_retune: bool = False,
        retrain: bool = False,
        repeats: Count = None,
    ) -> None:
        if no_retune and (retrain or repeats is not None):
            flag = "--retrain" if retrain else "--repeats"
            raise InputError(f"--no-retune leaves the players as they are, so leave out {flag}")
        # A learned player knows only the rules that it was trained for.
        retrain = retrain or (has_learned(conductor.entrants) and not no_retune)
        targets, vary = target_texts(targets), vary_texts(conductor, vary)
        metric_names(conductor, [target.partition("=")[0] for target in targets])
        near, games = parse_share(tolerance, "tolerance"), parse_count(budget, "budget")
        path = None if save is None else os.fspath(save)
        adapt = (bool(no_retune), bool(retrain), None if no_retune else read_repeats(repeats))
        conductor.own = own = BalanceArguments(targets, vary, near, games, path, *adapt)
        if retrain:
            prepare_to_train(conductor)

        def plan(players: int) -> tuple[OptionGrid, list[Goal]]:
            batch = conductor.batch(conductor.rules(players))
            return OptionGrid(conductor, batch.rules, vary), read_goals(batch.setup, targets, near)

        plans, found = conductor.at_each_count(plan), []
        can_retune = any(map(free_parameters, conductor.entrants))
        conductor.notes = notes = BalanceNotes(can_retune, len(plans))
        for grid, goals in plans:
            outcome = search_and_confirm(conductor, own, grid, goals)
            found.append(Confirmation(outcome, own, len(plans)))
            title, aims = conductor.game.title, ", ".join(targets)
            heading = " ".join(
                [f"Rules for {title} from meeplesim balance, for {aims}."]
                + [f"With {players_text(each.players)}: {each.headline()}" for each in found]
            )
            file = as_rules_file(conductor, {each.players: each.changes for each in found})
            notes.toml = rules_file_text(conductor.game, file, notices.printable(heading))

    @classmethod
    def _perform(
        cls, game: str | Game, own: dict[str, Any], /, **common: Unpack[StudyArguments]
    ) -> Self:
        save = own["save"]
        if save is not None:
            target, report = writable_file(save, "the rules file"), common.get("report")
            if report is not None and Path(report).expanduser().resolve() == target.resolve():
                raise InputError(f"the rules file and the report cannot both be {target}")
        result = super()._perform(game, own, **common)
        if save is not None:
            try:
                result.save(save)
            except (InputError, RunError) as error:
                failure = RunError(str(error))
                failure.result = result  # the command line still prints it
                raise failure from error
            notices.say(f"Wrote {os.fspath(save)}")
        return result

    @cached_property
    def _confirmations(self) -> list[Confirmation]:
        return [
            Confirmation(outcome, self._own, self._notes.counts)
            for outcome in confirmed(self._outcomes_of(Confirming), self._own)
        ]

    def save(self, path: PathLike) -> None:
        """Write the rules file. One that is already there is first copied to `NAME.1.bak`."""
        target, text = writable_file(path, "the rules file"), self._notes.toml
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
        verdicts = {str(each.players): each.verdict() for each in self._confirmations}
        return super()._json_values() | {
            "verdict": verdicts if self._several_counts else self._confirmations[0].verdict(),
            "tolerance": self._own.tolerance,
            "toml": self._notes.toml,
        }

    def _at(self, each: Confirmation, form: str = "{}: ") -> str:
        return form.format(players_text(each.players)) if len(self._confirmations) > 1 else ""

    def _heading(self) -> str:
        return f"balancing for {sentences.joined(self._own.targets)}"

    def _subtitle(self) -> str:
        setups = self._base_setups()
        confirming = sum(each.outcome.games for each in self._confirmations)
        return (
            f"Varying {sentences.joined(self._own.vary)}; "
            f"{players_text(setup.players for setup in setups)}; "
            f"{sentences.joined(self._confirmations[0].labels)} playing; "
            f"{self._games - confirming:,} games to search and {confirming:,} to confirm; "
            f"seed {self._common.seed}."
        )

    def _warnings(self) -> list[str]:
        adapted = [
            (f"the rules found{self._at(each, ' for {}')}", each.last, each.labels)
            for each in self._confirmations
            if each.is_adapted
        ]
        adapting = self._own.adapting
        return adapting_warnings(adapting, adapted) if adapting and adapted else []

    def _findings(self) -> list[str]:
        findings = [self._at(c) + finding for c in self._confirmations for finding in c.findings()]
        if self._own.retrain:
            findings.append(f"The players come from {self._own.adapting} for each set of rules.")
        elif self._own.no_retune or not self._notes.can_retune:
            why = "" if self._notes.can_retune else ", as they have no free parameters"
            caveat = "players who adapt to the new rules may fare differently"
            findings.append(f"The strategies were not retuned{why}; {caveat}.")
        else:
            findings += [
                f"{self._at(each)}Retuning found no better parameters, so the strategies stayed."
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
        shown = [row | {key: format_value(row[key]) for key in ("before", "after")} for row in rows]
        return ResultTable("changes", rows, "Changes", shown_as=ResultTable("", shown))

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
            name = f"target_{number + 1}{self._at(each, '_players_{}')}"
            title = f"Target: {target}{self._at(each, ', {}')}"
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


def balance(
    game: str | Game,
    *,
    vary: Vary | None = None,
    targets: Targets | None = None,
    tolerance: float | str = _USUAL_TOLERANCE,
    budget: int | float | str = _USUAL_BUDGET,
    save: PathLike | None = None,
    no_retune: bool = False,
    retrain: bool = False,
    repeats: Count = None,
    **common: Unpack[StudyArguments],
) -> Balance:
    """Search the options in `vary` for the smallest change that meets the `targets`.

    `balance(game, targets="seats", vary={"seat_bonus": range(21)}, save="a.toml")`

    A target is equal win rates for "seats", "teams", "roles" or "strategies", or else
    "METRIC=VALUE". It is met within `tolerance`. The rules file is written to `save`.

    `budget` is the games for the search at each player count, and `games` those for the
    confirmation on fresh deals. `result.verdict` is "met", "unclear" or "missed"; `result.toml` is
    the rules file, which `result.save` writes.

    The target must be met by the strategies as they are and, unless `no_retune`, once they are
    retuned. With `retrain`, trained players search, and players trained for the rules found must
    meet it. Either is done `repeats` times over: a tuning with a tenth of the budget, or 20,000
    games if the budget has that many, and a training with a fiftieth.
    """
    own = {"vary": vary, "targets": targets, "tolerance": tolerance, "budget": budget}
    more = {"save": save, "no_retune": no_retune, "retrain": retrain, "repeats": repeats}
    return Balance._perform(game, own | more, **common)
