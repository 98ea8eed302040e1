"""`sweep`: follow the metrics along one or two options or parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Unpack

from meeplesim._src.analysis.adapt.adapting import (
    Adapting,
    AdaptingBudget,
    Repeats,
    Retrain,
    Retune,
    adapting_arguments,
    adapting_warnings,
    read_adapting,
    retuned_table,
    stable_labels,
    tuned_rows,
)
from meeplesim._src.analysis.adapt.players import (
    can_adapt,
    has_learned,
    prepare_to_train,
    run_adapted,
)
from meeplesim._src.analysis.adapt.second_level import EffectPair, SecondLevel, read_second_level
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings.effects import grouped, headline_metrics, relabelled
from meeplesim._src.analysis.findings.metrics import MetricEntry, Metrics, metric_names, selection
from meeplesim._src.analysis.findings.sentences import confounding_warnings, counted, joined
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.analysis.request.declarations import Form, StudyArguments
from meeplesim._src.analysis.request.vary import (
    Dimension,
    Vary,
    batch_at,
    grid,
    lasting_labels,
    read_axes,
)
from meeplesim._src.analysis.stats.repeats import Repeated, pooled
from meeplesim._src.analysis.stats.summary import Summaries, summarise
from meeplesim._src.analysis.studies.sweep import sections, sentences
from meeplesim._src.analysis.studies.sweep.trends import CellValue
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import ImpossibleError
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.jobs import Job, Outcome, Tag
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.run.runner import Runner

_UNUSUAL = ("leader_wins", "tie_rate")
"""The headline metrics that a sweep follows only on request."""


@dataclass(frozen=True)
class SweepNotes:
    axes: list[str]
    labels: list[str]
    """Names for the strategies that are the same in every cell."""
    can_adapt: bool = True


@dataclass(frozen=True)
class Cell(Repeated):
    mark: ClassVar[Tag] = {"summary": "moments"}
    setting: str
    at: list[int | float | str]
    """The cell's value on each axis."""
    is_second_level: bool = False

    def labels(self, place: int) -> Tag:
        return {"setting": self.setting} | super().labels(place)

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk, with_histograms=False)


def _cells(request: StudyRequest, axes: Sequence[Dimension]) -> list[Job[Cell]]:
    jobs = []
    for players in request.counts:
        for values in grid(axes):
            setting = ", ".join(
                f"{axis.name}={format_value(v)}" for axis, v in zip(axes, values, strict=True)
            )
            try:
                batch = batch_at(request, players, axes, values)
            except ImpossibleError as error:
                request.skip(players, setting, error)
                continue
            at = [v if type(v) in (int, float) else format_value(v) for v in values]
            jobs.append(Job(Cell(setting, at), (batch,), batch.deals_for(request.games)))
    return jobs or request.refuse_as_impossible()


def _second_job(request: StudyRequest, job: Job[Cell], entrant: Entrant) -> Job[Cell]:
    batch = request.batch(job.batches[0].rules, [entrant])
    purpose = replace(job.purpose, is_second_level=True)
    return Job(purpose, (batch,), batch.deals_for(request.games))


def _usual_metrics(setup: Setup) -> list[MetricEntry]:
    return [entry for entry in headline_metrics(setup) if entry.metric not in _UNUSUAL]


class Sweep(Study):
    """The result of `sweep`."""

    cells = Tabled("Each metric in each cell, with the axes' values as `x` and `y`.")
    second_cells = Tabled("With `second_level`: the same at that level.")
    levels = Tabled("With `second_level`: whether each rise and fall holds there.")
    retuned = Tabled("With `retune` or `retrain`: each repeat's players.")
    axes = Value[list[str]]("The names of the options or parameters that were varied.")

    _purposes = (Cell,)
    _notes: SweepNotes

    @cached_property
    def _first(self) -> list[Outcome[Cell]]:
        return pooled(each for each in self._outcomes_of(Cell) if not each.purpose.is_second_level)

    @property
    def _adapting(self) -> Adapting | None:
        return Adapting.of(self._arguments)

    def _has_results(self) -> bool:
        return bool(self._first)

    def _base_setups(self) -> list[Setup]:
        """Return the first cell's rules, with "varies" for options that differ between cells."""
        setups = []
        for setup in super()._base_setups():
            varied = {
                name: "varies" for name in self._varying[setup.players] if name in setup.rules
            }
            marked = replace(setup, rules=setup.rules | varied)
            setups.append(relabelled(marked, self._notes.labels))
        return setups

    @cached_property
    def _varying(self) -> dict[int, list[str]]:
        """At each player count, the options and their consequences that differ between cells."""
        varying = {}
        cells = (outcome.setups[0] for outcome in self._outcomes)
        for players, setups in grouped(cells, lambda setup: setup.players).items():
            first, *others = (setup.rules | setup.consequences for setup in setups)
            varying[players] = [n for n in first if any(each.get(n) != first[n] for each in others)]
        return varying

    def _read(self, cells: Sequence[Outcome[Cell]], labels: Sequence[str]) -> list[CellValue]:
        names = self._arguments.metrics
        chosen = selection(self._base_setups()[-1], names) if names else _usual_metrics
        setups = {cell.setups[0].players: cell.setups[0] for cell in cells}
        entries = {players: chosen(relabelled(each, labels)) for players, each in setups.items()}
        return [
            CellValue(
                cell.setups[0].players,
                cell.purpose.setting,
                tuple(cell.purpose.at),
                entry,
                entry.estimate(cell.summary[0], comparisons=len(cells)),
            )
            for cell in cells
            for entry in entries[cell.setups[0].players]
        ]

    @cached_property
    def _readings(self) -> list[CellValue]:
        return self._read(self._first, self._notes.labels)

    @cached_property
    def _second_readings(self) -> list[CellValue]:
        return self._read(
            pooled(c for c in self._outcomes_of(Cell) if c.purpose.is_second_level), []
        )

    @cached_property
    def _at_both_levels(self) -> list[EffectPair]:
        return sentences.at_both_levels(self._readings, self._second_readings)

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {"axes": self._notes.axes}

    @property
    def _axes_in_words(self) -> list[str]:
        return list(map(sections.in_words, self._notes.axes))

    def _heading(self) -> str:
        return f"a sweep of {joined(self._axes_in_words)}, {self._players_text}"

    def _subtitle(self) -> str:
        each = f"{counted(len(self._first), 'cell')}, on the same deals"
        if self._adapting and self._notes.can_adapt:
            each += f", each after {self._adapting}"
        return self._full_subtitle(each)

    def _warnings(self) -> list[str]:
        cells = ((c.purpose.setting, c.summary[0], self._notes.labels) for c in self._first)
        on_adapting = adapting_warnings(self._adapting, cells, self._notes.can_adapt)
        return confounding_warnings(self._base_setups()) + on_adapting

    def _findings(self) -> list[str]:
        findings = list(sentences.on_trends(self._readings, self._notes.axes))
        if self._arguments.second_level and self._second_readings:
            pairs = self._at_both_levels
            several = len(self._varying) > 1
            findings.append(sentences.on_second_level(pairs, self._arguments.second_level, several))
        given = self._first[0].setups[0].given
        varying = dict.fromkeys(name for each in self._varying.values() for name in each)
        if names := [name for name in varying if name not in given]:
            findings.append(f"These change along with it: {joined(names)}.")
        for axis in (axis for axis in self._notes.axes if axis.endswith("*")):
            words = axis[:-1].replace("_", " ")
            findings = [
                finding.replace(f"{axis}=", f"{words} × ").replace(axis, words)
                for finding in findings
            ]
        return findings

    def _sections(self) -> list[Section]:
        axes = self._axes_in_words
        level = self._arguments.second_level
        found = sections.cells_sections(self._readings, axes)
        if level:
            pairs = self._at_both_levels
            found.append(sections.second_level_section(level, self._second_readings, pairs, axes))
        if self._adapting:
            rows = [
                {"players": cell.setups[0].players, "setting": cell.purpose.setting, **row}
                for cell in self._first
                for row in tuned_rows(cell.summary[0], self._notes.labels)
            ]
            found.append(Section("The players", [retuned_table(rows)]))
        return found


@study()
def sweep(
    game: str | Game,
    *,
    vary: Annotated[Vary | None, Form("NAME=VALUES", list[str])] = None,
    metrics: Metrics = None,
    second_level: SecondLevel = None,
    retune: Retune = False,
    retrain: Retrain = False,
    budget: AdaptingBudget = None,
    repeats: Repeats = None,
    **common: Unpack[StudyArguments],
) -> Plan[Sweep]:
    """Play every combination of one or two options or parameters, on the same deals.

    Args:
        vary: One or two options or parameters, each with its values.
        second_level: Repeat the study with this strategy in every seat. By default it is not
            repeated. In Python, True picks a neighbour on the game's ladder.
        games: Games for each combination; 20k by default.

    Returns:
        The table `cells`, with a row for each combination and each metric.

    Example:
        ms.sweep(game, vary={"hand_size": range(3, 8)}, metrics=["seat_advantage"]).cells
    """
    request = StudyRequest(game, common, usual_games=20_000)
    axes = read_axes(request, vary)
    if not 1 <= len(axes) <= 2:
        raise InputError("give --vary once or twice, as in --vary rounds=1..3")
    parameters = [axis.name for axis in axes if axis.slot is not None]
    seats_learned = has_learned(request.entrants)
    changes_rules = len(parameters) < len(axes)
    adapting = read_adapting(retune, retrain, budget, repeats, seats_learned and changes_rules)
    second = None if second_level is None else read_second_level(request, second_level, retrain)
    if parameters and (second or (retrain and not seats_learned)):
        other = "the second level" if second else "a trained player"
        raise InputError(f"{parameters[0]} is a strategy's, so it means nothing to {other}")
    names = metric_names(request, metrics)
    if retrain:
        prepare_to_train(request)

    jobs = _cells(request, axes)
    again = [_second_job(request, job, second) for job in jobs if second]
    labels = stable_labels(adapting, lasting_labels(request, axes))
    selection(relabelled(jobs[-1].batches[0].setup, labels), names)  # refuses an unknown metric

    def play(runner: Runner) -> None:
        games = sum(job.deals * job.games_per_deal for job in (*jobs, *again))
        notices.say(f"Sweeping {counted(len(jobs), 'cell')}: {games:,} games in all.")
        run_adapted(request, runner, adapting, jobs, again)

    checked = {
        "vary": [axis.text for axis in axes],
        "metrics": names,
        "second_level": second.label if second else None,
    }
    is_adaptable = can_adapt(adapting, jobs[0].batches[0].entrants)
    notes = SweepNotes([axis.name for axis in axes], labels, is_adaptable)
    return Plan(request, play, checked | adapting_arguments(adapting), notes)
