"""`sweep`: follow the metrics along one or two options or parameters."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

from meeplesim._src.analysis.adapt.arguments import Count, read_adapting
from meeplesim._src.analysis.adapt.levels import second_level_of
from meeplesim._src.analysis.adapt.players import (
    at_second_level,
    can_adapt,
    has_learned,
    labels_of,
    prepare_to_train,
    with_adapted_players,
)
from meeplesim._src.analysis.adapt.results import (
    NOTHING_TO_TUNE,
    adapting_warnings,
    retuned_table,
    tuned_rows,
)
from meeplesim._src.analysis.conduct.conductor import Conductor, StudyArguments
from meeplesim._src.analysis.conduct.own_metrics import Metrics, metric_names
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.conduct.wording import confounding_warnings, players_heading, subtitle
from meeplesim._src.analysis.findings.effects import Effect, grouped, headline_metrics, relabelled
from meeplesim._src.analysis.findings.metrics import MetricEntry, selection
from meeplesim._src.analysis.findings.sentences import counted, joined
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.request.vary import (
    Dimension,
    Vary,
    batch_at,
    grid,
    lasting_labels,
    read_axes,
)
from meeplesim._src.analysis.stats.repeats import pooled
from meeplesim._src.analysis.studies.sweep import sections, sentences
from meeplesim._src.analysis.studies.sweep.courses import Reading
from meeplesim._src.analysis.studies.sweep.notes import Cell, SweepArguments, SweepNotes
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import ImpossibleError
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.jobs import Job, Outcome
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.strategies.lineup import StrategySpec

_UNUSUAL = ("leader_wins", "tie_rate")
"""Headline metrics that it follows only on request."""


def _cells(conductor: Conductor, axes: Sequence[Dimension]) -> list[Job[Cell]]:
    jobs = []
    for players in conductor.counts:
        for values in grid(axes):
            setting = ", ".join(
                f"{axis.name}={format_value(v)}" for axis, v in zip(axes, values, strict=True)
            )
            try:
                batch = batch_at(conductor, players, axes, values)
            except ImpossibleError as error:
                conductor.skip(players, setting, error)
                continue
            at = [v if type(v) in (int, float) else format_value(v) for v in values]
            jobs.append(Job(Cell(setting, at), (batch,), batch.deals_for(conductor.games)))
    return jobs or conductor.refuse_as_impossible()


def _second_job(conductor: Conductor, job: Job[Cell], entrant: Entrant) -> Job[Cell]:
    batch = conductor.batch(job.batches[0].rules, [entrant])
    purpose = replace(job.purpose, is_second_level=True)
    return Job(purpose, (batch,), batch.deals_for(conductor.games))


def _usual_metrics(setup: Setup) -> list[MetricEntry]:
    return [entry for entry in headline_metrics(setup) if entry.metric not in _UNUSUAL]


class Sweep(Study):
    """The result of `sweep`."""

    cells = Tabled("Each metric in each cell, with the axes' values as `x` and `y`.")
    second_cells = Tabled("With `second_level`: the same at that level.")
    levels = Tabled("With `second_level`: whether each rise and fall holds there.")
    retuned = Tabled("With `retune` or `retrain`: each repeat's players.")
    axes = Value[list[str]]("What was varied.")

    _command = "sweep"
    _purposes = (Cell,)
    _own: SweepArguments
    _notes: SweepNotes
    _usual_games = 20_000

    @classmethod
    def _conduct(
        cls,
        conductor: Conductor,
        vary: Vary | None = None,
        metrics: Metrics = None,
        second_level: StrategySpec | bool | None = None,
        retune: bool = False,
        retrain: bool = False,
        budget: Count = None,
        repeats: Count = None,
    ) -> None:
        axes, seats_learned = read_axes(conductor, vary), has_learned(conductor.entrants)
        changes_rules = any(axis.slot is None for axis in axes)
        adapt = read_adapting(retune, retrain, budget, repeats, seats_learned and changes_rules)
        if not 1 <= len(axes) <= 2:
            raise InputError("give --vary once or twice, as in --vary rounds=1..3")
        second = None if second_level is None else second_level_of(conductor, second_level, retrain)
        for axis in (
            axis
            for axis in axes
            if axis.slot is not None and (second or (retrain and not seats_learned))
        ):
            other = "the second level" if second else "a trained player"
            raise InputError(f"{axis.name} is a strategy's, so it means nothing to {other}")
        names = metric_names(conductor, metrics)
        if retrain:
            prepare_to_train(conductor)
        jobs, labels = _cells(conductor, axes), labels_of(adapt, lasting_labels(conductor, axes))
        selection(relabelled(jobs[-1].batches[0].setup, labels), names)
        texts, level = [axis.text for axis in axes], second.label if second else None
        conductor.own = SweepArguments(texts, names, level, **vars(adapt))
        adapting, entrants = adapt.adapting, jobs[0].batches[0].entrants
        is_adaptable = adapting is not None and can_adapt(adapting, entrants)
        conductor.notes = SweepNotes([axis.name for axis in axes], labels, is_adaptable)

        again = [_second_job(conductor, job, second) for job in jobs if second]
        games = sum(job.deals * job.games_per_deal for job in (*jobs, *again))
        notices.say(f"Sweeping {counted(len(jobs), 'cell')}: {games:,} games in all.")
        jobs = with_adapted_players(conductor, adapting, jobs)
        conductor.run([*jobs, *at_second_level(conductor, adapting, again)])

    @cached_property
    def _first(self) -> list[Outcome[Cell]]:
        return pooled(each for each in self._outcomes_of(Cell) if not each.purpose.is_second_level)

    def _has_results(self) -> bool:
        return bool(self._first)

    def _base_setups(self) -> list[Setup]:
        """The first cell's, but for the options that differ between cells."""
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

    def _read(self, cells: Sequence[Outcome[Cell]], labels: Sequence[str]) -> list[Reading]:
        names = self._own.metrics
        chosen = selection(self._base_setups()[-1], names) if names else _usual_metrics
        setups = {cell.setups[0].players: cell.setups[0] for cell in cells}
        entries = {players: chosen(relabelled(each, labels)) for players, each in setups.items()}
        return [
            Reading(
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
    def _readings(self) -> list[Reading]:
        return self._read(self._first, self._notes.labels)

    @cached_property
    def _second_readings(self) -> list[Reading]:
        return self._read(
            pooled(c for c in self._outcomes_of(Cell) if c.purpose.is_second_level), []
        )

    @cached_property
    def _at_both_levels(self) -> list[tuple[Effect, Effect]]:
        return sentences.at_both_levels(self._readings, self._second_readings)

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {"axes": self._notes.axes}

    @property
    def _axes_in_words(self) -> list[str]:
        return list(map(sections.in_words, self._notes.axes))

    def _heading(self) -> str:
        return f"a sweep of {joined(self._axes_in_words)}, {players_heading(self._base_setups())}"

    def _subtitle(self) -> str:
        each = f"{counted(len(self._first), 'cell')}, on the same deals"
        if self._own.adapting and self._notes.can_adapt:
            each += f", each after {self._own.adapting}"
        return subtitle(self._run, self._base_setups(), each)

    def _warnings(self) -> list[str]:
        warnings, adapting = confounding_warnings(self._base_setups()), self._own.adapting
        if adapting is None or not self._notes.can_adapt:
            return warnings + ([NOTHING_TO_TUNE] if adapting else [])
        cells = ((c.purpose.setting, c.summary[0], self._notes.labels) for c in self._first)
        return warnings + adapting_warnings(adapting, cells)

    def _findings(self) -> list[str]:
        findings = list(sentences.on_courses(self._readings, self._notes.axes))
        if self._own.second_level and self._second_readings:
            pairs, several = self._at_both_levels, len(self._varying) > 1
            findings.append(sentences.on_second_level(pairs, self._own.second_level, several))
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
        axes, level = self._axes_in_words, self._own.second_level
        found = sections.cells_sections(self._readings, axes)
        if level:
            pairs = self._at_both_levels
            found.append(sections.second_level_section(level, self._second_readings, pairs, axes))
        if self._own.adapting:
            rows = [
                {"players": cell.setups[0].players, "setting": cell.purpose.setting, **row}
                for cell in self._first
                for row in tuned_rows(cell.summary[0], self._notes.labels)
            ]
            found.append(Section("The players", [retuned_table(rows)]))
        return found


def sweep(
    game: str | Game,
    *,
    vary: Vary | None = None,
    metrics: Metrics = None,
    second_level: StrategySpec | bool | None = None,
    retune: bool = False,
    retrain: bool = False,
    budget: Count = None,
    repeats: Count = None,
    **common: Unpack[StudyArguments],
) -> Sweep:
    """Play every combination of the one or two options or parameters in `vary`, on the same deals.

    `sweep(game, vary={"hand_size": range(3, 8)}, metrics=["seat_advantage"])`

    `games` is for each cell. `result.cells` has a row for each cell and each of `metrics`. With a
    `second_level`, every cell is played again with that strategy in every seat; True picks a
    neighbour on the game's ladder. `retune`, `retrain`, `budget` and `repeats` fit the players to
    each cell, as in `compare`.
    """
    own: dict[str, Any] = {"vary": vary, "metrics": metrics, "second_level": second_level}
    own |= {"retune": retune, "retrain": retrain, "budget": budget, "repeats": repeats}
    return Sweep._perform(game, own, **common)
