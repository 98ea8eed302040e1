"""The result of `compare`, for games that were just played and for two stored runs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Any

from meeplesim._src.analysis.adapt.adapting import Adapting, adapting_warnings
from meeplesim._src.analysis.adapt.optimiser import Candidate
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings.effects import (
    Effect,
    effects_of,
    headline_metrics,
    relabelled,
)
from meeplesim._src.analysis.findings.metrics import MetricEntry, all_metrics, selection
from meeplesim._src.analysis.findings.players import figure_source
from meeplesim._src.analysis.findings.sentences import confounding_warnings, counted
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.stats.repeats import pooled
from meeplesim._src.analysis.studies.compare import sections, sentences
from meeplesim._src.analysis.studies.compare.evidence import Evidence, Level
from meeplesim._src.sim.play.jobs import Outcome
from meeplesim._src.sim.results.setup import Setup


@dataclass(frozen=True)
class CompareNotes:
    changes: list[str]
    """The labels of all the changes, including those that proved impossible."""
    can_adapt: bool = True
    nudged: dict[str, str] = field(default_factory=dict)
    """The option that each nudge moves, by the nudge's label."""


class Comparison(Study):
    """The result of `compare`."""

    ranking = Tabled("The changes, by their largest effect.")
    headlines = Tabled("Each change minus the base, in the main metrics.")
    effects = Tabled("Each change minus the base, in every metric.")
    levels = Tabled("Whether each headline effect holds at the second level of skill.")
    changes = Tabled("The options that each change sets.")
    definitions = Tabled("What the metrics mean.")
    retuned = Tabled("With `retune` or `retrain`: each repeat's players.")
    comparisons = Value[int]("How many differences the intervals hold for together.")
    pairing_gain = Value[float | None]("How many times as many games unpaired deals would need.")
    games_saved = Value[int | None]("The same, as a number of games.")
    paired = Value[bool]("For two stored runs: whether they share their deals.")

    _purposes = (Level, Candidate)
    _notes: CompareNotes

    def _level(self, level: str) -> list[Outcome[Level]]:
        return pooled(each for each in self._outcomes_of(Level) if each.purpose.level == level)

    @cached_property
    def _first(self) -> list[Outcome[Level]]:
        return self._level("first")

    @property
    def _adapting(self) -> Adapting | None:
        return Adapting.of(self._arguments)

    def _has_results(self) -> bool:
        return bool(self._first)

    def _base_setups(self) -> list[Setup]:
        return [relabelled(each.setups[0], each.purpose.strategies) for each in self._first]

    def _chosen(
        self, usual: Callable[[Setup], list[MetricEntry]]
    ) -> Callable[[Setup], list[MetricEntry]]:
        names = self._arguments.metrics
        return selection(self._base_setups()[-1], names) if names else usual

    @cached_property
    def _effects(self) -> list[Effect]:
        return effects_of(self._first, self._chosen(all_metrics))

    @cached_property
    def _headlines(self) -> list[Effect]:
        each = map(self._chosen(headline_metrics), reversed(self._base_setups()))
        keys = dict.fromkeys((entry.measure, entry.name) for entries in each for entry in entries)
        order = {key: place for place, key in enumerate(keys)}
        chosen = [e for e in self._effects if (e.entry.measure, e.entry.name) in order]
        return sorted(chosen, key=lambda effect: order[effect.entry.measure, effect.entry.name])

    @cached_property
    def _evidence(self) -> Evidence:
        played = {label for outcome in self._first for label in outcome.purpose.changes}
        return Evidence(
            asked=[label for label in self._notes.changes if label in played],
            outcomes=self._first,
            effects=self._effects,
            headlines=self._headlines,
            second_level=self._arguments.second_level,
            at_second_level=effects_of(self._level("second"), self._chosen(headline_metrics)),
            nudged={label: name for label, name in self._notes.nudged.items() if label in played},
        )

    @cached_property
    def _pairing_gain(self) -> float:
        """The median gain from pairing. It is NaN with repeats, whose spread it cannot reduce."""
        gains = [
            effect.pairing_gain
            for effect in self._headlines
            if math.isfinite(effect.pairing_gain)
            and (self._arguments.metrics or not effect.entry.is_seat)
        ]
        return median(gains) if gains and self._first[0].purpose.repeats == 1 else math.nan

    @property
    def _games_saved(self) -> int | None:
        games = sum(outcome.games for outcome in self._first)
        return None if math.isnan(self._pairing_gain) else round((self._pairing_gain - 1) * games)

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {
            "comparisons": len(self._effects),
            "pairing_gain": self._pairing_gain,
            "games_saved": self._games_saved,
        }

    def _heading(self) -> str:
        changes = counted(len(self._evidence.changes), "change")
        return f"{changes} against the base, {self._players_text}"

    def _subtitle(self) -> str:
        each = f"{self._first[0].summary[0].games:,} for each set of rules, on the same deals"
        if self._adapting and self._notes.can_adapt:
            each += f", after {self._adapting}"
        return self._full_subtitle(each)

    def _warnings(self) -> list[str]:
        adapted = (
            (name + self._evidence.where([summary.setup.players]), summary, each.purpose.strategies)
            for each in self._first
            for name, summary in zip(["the base", *each.purpose.changes], each.summary, strict=True)
        )
        return [
            *confounding_warnings(self._base_setups()),
            *sentences.on_reversals(self._evidence),
            *adapting_warnings(self._adapting, adapted, self._notes.can_adapt),
        ]

    def _findings(self) -> list[str]:
        return [
            *sentences.on_changes(self._evidence),
            *sentences.on_second_level(self._evidence),
            *sentences.on_pairing(self._pairing_gain, self._games_saved),
        ]

    def _closing_lines(self) -> list[str]:
        return [sections.reading_note(len(self._effects))]

    def _sections(self) -> list[Section]:
        setups = [setup for outcome in self._first for setup in outcome.setups]
        games = sum(summary.games for outcome in self._first for summary in outcome.summary)
        source = figure_source(setups, games, self._changed_rules)
        return sections.sections(self._evidence, self._adapting is not None, source)
