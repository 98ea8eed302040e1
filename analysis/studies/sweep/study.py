"""`sweep`: follow the metrics along one or two options or parameters."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

from analysis.conduct.conductor import Conductor, StudyArguments
from analysis.conduct.study import Study
from analysis.conduct.wording import confounding_warnings, players_heading, subtitle
from analysis.findings import metrics, sentences
from analysis.findings.effects import grouped, relabelled, telling_win_rates
from analysis.output.document import Section
from analysis.request.arguments import listed
from analysis.request.vary import Axis, Vary, batch_at, grid, lasting_labels, read_axes
from analysis.studies.sweep import sections as sweep_sections
from analysis.studies.sweep.notes import Cell, SweepArguments, SweepNotes
from analysis.studies.sweep.sections import Reading
from sim.basics import notices
from sim.basics.errors import InputError
from sim.basics.spelling import format_value
from sim.define.game import Game
from sim.define.rules import ImpossibleError
from sim.play.jobs import Job, Outcome
from sim.play.setup import Setup

_USUAL_METRICS = ("seat_advantage", "winning_margin", "comeback_rate", "mean_score", "turns")


def _cells(conductor: Conductor, axes: Sequence[Axis]) -> list[Job[Cell]]:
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


def _entries(setup: Setup, names: Sequence[str]) -> list[metrics.MetricEntry]:
    if names:
        return list(dict.fromkeys(e for name in names for e in metrics.find_metrics(setup, name)))
    return telling_win_rates(setup) + _entries(setup, _USUAL_METRICS)


class Sweep(Study):
    """The result of `sweep`."""

    _command = "sweep"
    _purposes = (Cell,)
    _own: SweepArguments
    _notes: SweepNotes
    _outcomes: list[Outcome[Cell]]
    _usual_games = 20_000

    @classmethod
    def _conduct(
        cls,
        conductor: Conductor,
        vary: Vary | None = None,
        metrics: str | Sequence[str] | None = None,
    ) -> None:
        axes = read_axes(conductor, vary)
        if not 1 <= len(axes) <= 2:
            raise InputError("give --vary once or twice, as in --vary rounds=1..3")
        conductor.own = SweepArguments([axis.text for axis in axes], listed(metrics))
        notes = SweepNotes([axis.name for axis in axes], lasting_labels(conductor, axes))
        conductor.notes = notes
        jobs = _cells(conductor, axes)
        for job in {job.batches[0].rules.players: job for job in jobs}.values():
            _entries(relabelled(job.batches[0].setup, notes.labels), listed(metrics))
        games = sum(job.deals * job.games_per_deal for job in jobs)
        notices.say(f"Sweeping {sentences.counted(len(jobs), 'cell')}: {games:,} games in all.")
        conductor.run(jobs)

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

    @cached_property
    def _readings(self) -> list[Reading]:
        names = self._own.metrics
        entries = {setup.players: _entries(setup, names) for setup in self._base_setups()}
        return [
            Reading(
                outcome.setups[0].players,
                outcome.purpose.setting,
                tuple(outcome.purpose.at),
                entry,
                entry.estimate(outcome.summary[0], comparisons=len(self._outcomes)),
            )
            for outcome in self._outcomes
            for entry in entries[outcome.setups[0].players]
        ]

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {"axes": self._notes.axes}

    def _heading(self) -> str:
        axes = sentences.joined(self._notes.axes)
        return f"a sweep of {axes}, {players_heading(self._base_setups())}"

    def _subtitle(self) -> str:
        cells = sentences.counted(len(self._outcomes), "cell")
        return subtitle(self._run, self._base_setups(), f"{cells}, on the same deals")

    def _warnings(self) -> list[str]:
        return confounding_warnings(self._base_setups())

    def _on_side_effects(self) -> list[str]:
        given = self._outcomes[0].setups[0].given
        varying = dict.fromkeys(name for each in self._varying.values() for name in each)
        names = [name for name in varying if name not in given]
        return [f"These change along with it: {sentences.joined(names)}."] if names else []

    def _findings(self) -> list[str]:
        return [*sweep_sections.findings(self._readings), *self._on_side_effects()]

    def _sections(self) -> list[Section]:
        return sweep_sections.sections(self._readings, self._notes.axes)


def sweep(
    game: str | Game,
    *,
    vary: Vary | None = None,
    metrics: str | Sequence[str] | None = None,
    **common: Unpack[StudyArguments],
) -> Sweep:
    """Play every combination of one or two options or parameters, on the same deals.

    `sweep(game, vary={"hand_size": range(3, 8)}, metrics=["seat_advantage"])`

    `games` is for each cell. `result.cells` has a row for each cell and metric.
    """
    return Sweep._perform(game, {"vary": vary, "metrics": metrics}, **common)
