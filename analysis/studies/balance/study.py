"""`balance`: search for the smallest change of rules that meets a target."""

import os
import shlex
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from analysis.adapt.optimiser import free_parameters, retuned
from analysis.conduct.study import Lab, Study, StudyArguments, seed_for
from analysis.findings import sentences
from analysis.output.charts import Chart, Intervals, Mark
from analysis.output.document import Section
from analysis.output.tables import Table
from analysis.request.arguments import PathLike, parse_share
from analysis.request.vary import Vary
from analysis.studies.balance.confirmation import Confirmation
from analysis.studies.balance.options import OptionGrid, as_rules_file, vary_texts
from analysis.studies.balance.search import Point, Search
from analysis.studies.balance.targets import Goal, Targets, read_goals, target_texts
from sim.basics import notices
from sim.basics.errors import InputError, RunError
from sim.basics.paths import replacing, writable_file, write_text
from sim.basics.spelling import format_value, parse_count
from sim.define.game import Game
from sim.define.rules_file import rules_file_text
from sim.parts.records import Array
from sim.play.jobs import Job, Outcome
from sim.play.setup import Setup

_USUAL_BUDGET = 1_000_000
_USUAL_TOLERANCE = 0.01
_RETUNING_SHARE = 0.2
"""Retuning gets this share of the budget, on top of it."""


def _search(lab: Lab, grid: OptionGrid, goals: Sequence[Goal], budget: int) -> Point:
    seeds = (seed_for(lab.fresh_seed(0), step) for step in count())

    def measure(points: Sequence[Point], games: float) -> tuple[Array, Array]:
        seed = next(seeds)
        batches = tuple(lab.batch(grid.rules(point), seed=seed) for point in points)
        deals = batches[0].deals_for(max(int(games), 1))
        (outcome,) = lab.run([Job({"stage": "search"}, batches, deals)])
        found = np.array([[goal.distance(each) for goal in goals] for each in outcome.summary])
        return found[..., 0], found[..., 1]

    return Search(grid.dimensions, measure, grid.is_possible, lab.games, lab.seed).best(budget)


def _confirm(lab: Lab, grid: OptionGrid, point: Point, retuning_budget: int) -> Outcome:
    rules = grid.rules(point)
    batches = [lab.batch(grid.base), lab.batch(rules)]
    if retuning_budget:
        entrants = retuned(lab, rules, lab.entrants, retuning_budget, lab.fresh_seed(1))
        if [each.label for each in entrants] != [each.label for each in lab.entrants]:
            batches.append(lab.batch(rules, entrants))
    tag = {"stage": "confirmation", "at_their_limits": grid.at_their_limits(point)}
    return lab.run([Job(tag, tuple(batches), batches[0].deals_for(lab.games))])[0]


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

    _command = "balance"

    @classmethod
    def _conduct(
        cls,
        lab: Lab,
        vary: Vary | None = None,
        targets: Targets | None = None,
        tolerance: float | str = _USUAL_TOLERANCE,
        budget: int | float | str = _USUAL_BUDGET,
        save: PathLike | None = None,
        no_retune: bool = False,
    ) -> None:
        targets, vary = target_texts(targets), vary_texts(lab, vary)
        near, games = parse_share(tolerance, "tolerance"), parse_count(budget, "budget")
        lab.own_arguments |= {"targets": targets, "vary": vary, "tolerance": near, "budget": games}
        lab.own_arguments |= {"save": save and os.fspath(save), "no_retune": bool(no_retune)}
        lab.notes["can_retune"] = any(map(free_parameters, lab.entrants))

        def plan(players: int) -> tuple[OptionGrid, list[Goal]]:
            batch = lab.batch(lab.rules(players))
            return OptionGrid(lab, batch.rules, vary), read_goals(batch.setup, targets, near)

        plans, confirmed = lab.at_each_count(plan), []
        lab.notes["counts"] = len(plans)
        retuning_budget = 0 if no_retune else max(1, int(games * _RETUNING_SHARE))
        for grid, goals in plans:
            outcome = _confirm(lab, grid, _search(lab, grid, goals, games), retuning_budget)
            confirmed.append(Confirmation(outcome, lab.own_arguments, len(plans)))
            heading = " ".join(
                [f"Rules for {lab.game.title} from meeplesim balance, for {', '.join(targets)}."]
                + [f"With {each.players} players: {each.headline()}" for each in confirmed]
            )
            file = as_rules_file(lab, {each.players: each.changes for each in confirmed})
            lab.notes["toml"] = rules_file_text(lab.game, file, notices.printable(heading))

    @cached_property
    def _confirmations(self) -> list[Confirmation]:
        return [
            Confirmation(outcome, self._run.arguments, self._run.notes["counts"])
            for outcome in self._outcomes
            if outcome.tag.get("stage") == "confirmation"
        ]

    def save(self, path: PathLike) -> None:
        """Write the rules file. One that is already there is first copied to `NAME.1.bak`."""
        target, text = writable_file(path, "the rules file"), self._run.notes.get("toml")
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

    def _facts(self) -> dict[str, Any]:
        verdicts = {str(each.players): each.verdict() for each in self._confirmations}
        several = isinstance(self._run.arguments["players"], str)
        return super()._facts() | {
            "verdict": verdicts if several else self._confirmations[0].verdict(),
            "tolerance": self._run.arguments["tolerance"],
            "toml": self._run.notes.get("toml"),
        }

    def _at(self, each: Confirmation, form: str = "{} players: ") -> str:
        return form.format(each.players) if len(self._confirmations) > 1 else ""

    def _heading(self) -> str:
        return f"balancing for {sentences.joined(self._run.arguments['targets'])}"

    def _subtitle(self) -> str:
        arguments, setups = self._run.arguments, self._base_setups()
        confirming = sum(each.outcome.games for each in self._confirmations)
        return (
            f"Varying {sentences.joined(arguments['vary'])}; "
            f"{sentences.joined([str(setup.players) for setup in setups])} players; "
            f"{sentences.joined(setups[0].labels)} playing; {self._games - confirming:,} games to "
            f"search and {confirming:,} to confirm; seed {arguments['seed']}."
        )

    def _findings(self) -> list[str]:
        findings = [self._at(c) + finding for c in self._confirmations for finding in c.findings()]
        if self._run.arguments["no_retune"] or not self._run.notes["can_retune"]:
            why = "" if self._run.notes["can_retune"] else ", as they have no free parameters"
            caveat = "players who adapt to the new rules may fare differently"
            findings.append(f"The strategies were not retuned{why}; {caveat}.")
        else:
            findings += [
                f"{self._at(each)}Retuning found no better parameters, so the strategies stayed."
                for each in self._confirmations
                if "retuned" not in each.stages
            ]
        return findings

    def _closing_lines(self) -> list[str]:
        return [
            f"To try {'it' if each.verdict() == 'met' else 'the nearest'}, add to a meeplesim "
            f"command: --players {each.players} "
            + " ".join(f"--set {shlex.quote(setting)}" for setting in each.settings)
            for each in self._confirmations
            if each.changes
        ]

    def _changes(self) -> Table:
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
        return Table("changes", rows, "Changes", shown_as=Table("", shown))

    def _targets(self) -> Table:
        found = [(each, goal) for each in self._confirmations for goal in each.goals]
        stages = max((list(each.stages) for each in self._confirmations), key=len)
        rows: list[dict[str, Any]] = [
            {"players": each.players, "metric": goal.entry.metric, "of": goal.entry.of}
            | {"target": goal.value, "tolerance": goal.tolerance}
            | {s: each.estimate(goal, s if s in each.stages else "after") for s in stages}
            | {"verdict": each.verdict(goals=[goal])}
            for each, goal in found
        ]
        shown = [
            row | {"metric": goal.entry.label, "target": goal.text(goal.value)}
            for row, (_, goal) in zip(rows, found, strict=True)
        ]
        note = (
            "The search never saw these deals. The intervals of a column hold all at once; a "
            "target is met if the whole interval lies within the tolerance."
        )
        readable = Table("", shown, hidden=["of", "tolerance"])
        return Table("targets", rows, "On fresh deals", note, shown_as=readable)

    def _charts(self, each: Confirmation) -> list[Chart]:
        charts: list[Chart] = []
        for number, (target, goals) in enumerate(each.by_target().items()):
            marks = [
                Mark(goal.entry.of or goal.entry.label, each.estimate(goal, s), s, goal.value)
                for goal in goals
                for s in each.stages
            ]
            name = f"target_{number + 1}{self._at(each, '_players_{}')}"
            title = f"Target: {target}{self._at(each, ', {} players')}"
            axis = goals[0].entry.metric.replace("_", " ")
            charts.append(Intervals(name, title, marks, axis, "target"))
        return charts

    def _sections(self) -> list[Section]:
        strategies = [
            {"players": each.players, "name": name, "retuned": tuned}
            for each in self._confirmations
            if "retuned" in each.stages
            for name, tuned in zip(*(s.labels for s in each.outcome.setups[1:]), strict=True)
        ]
        charts = [chart for each in self._confirmations for chart in self._charts(each)]
        spaced = [row | {"retuned": str(row["retuned"]).replace(",", ", ")} for row in strategies]
        shown = Table("", spaced, headings={"name": "strategy"})
        tuned = Table(
            "retuned", strategies, "Retuned strategies", shown_as=shown, in_terminal=False
        )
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
    **common: Unpack[StudyArguments],
) -> Balance:
    """Search the options in `vary` for the smallest change that meets the `targets`.

    `balance(game, targets="seats", vary={"seat_bonus": range(21)}, save="a.toml")`

    A target is "seats", "strategies" or "METRIC=VALUE". `budget` is the games for the search at
    each player count, and `games` those for the confirmation on fresh deals. `result.verdict` is
    "met", "unclear" or "missed"; `result.toml` is the rules file, which `result.save` writes.
    """
    if save is not None:
        target, report = writable_file(save, "the rules file"), common.get("report")
        if report is not None and Path(report).expanduser().resolve() == target.resolve():
            raise InputError(f"the rules file and the report cannot both be {target}")
    own = {"vary": vary, "targets": targets, "tolerance": tolerance, "budget": budget}
    result = Balance._perform(game, own | {"save": save, "no_retune": no_retune}, False, **common)
    if save is not None:
        try:
            result.save(save)
        except (InputError, RunError) as error:
            failure = RunError(str(error))
            failure.result = result  # the command line still prints it
            raise failure from error
        notices.say(f"Wrote {os.fspath(save)}")
    return result
