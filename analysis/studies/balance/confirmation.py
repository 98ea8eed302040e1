"""Judges the rules that `balance` found at one player count, on fresh deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from meeplesim._src.analysis.adapt.adapting import TRAINED
from meeplesim._src.analysis.findings.effects import grouped
from meeplesim._src.analysis.findings.sentences import from_to, joined, settings_text
from meeplesim._src.analysis.stats.estimates import Estimate
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.balance.jobs import Confirming
from meeplesim._src.analysis.studies.balance.targets import (
    EQUAL_SHARES,
    Goal,
    Verdict,
    read_goals,
    worst,
)
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.play.jobs import Outcome

_DOUBT = "fresh deals neither confirm nor rule out"
_ADVICE = "Try more --games and --budget, or a wider --tolerance."


@dataclass(frozen=True)
class Confirmation:
    outcome: Outcome[Confirming]
    targets: list[str]
    tolerance: float
    retrain: bool
    counts: int
    """How many player counts are judged at once."""

    @property
    def players(self) -> int:
        return self.outcome.setups[0].players

    @cached_property
    def goals(self) -> list[Goal]:
        return read_goals(self.outcome.setups[0], self.targets, self.tolerance)

    @property
    def _adapted(self) -> str:
        return "retrained" if self.retrain else "retuned"

    @cached_property
    def stages(self) -> dict[str, Summary]:
        """The summaries before and after the change, and with adapted players if any changed."""
        return dict(zip(("before", "after", self._adapted), self.outcome.summary, strict=False))

    @property
    def is_adapted(self) -> bool:
        return self._adapted in self.stages or self.retrain

    @property
    def last(self) -> Summary:
        return self.outcome.summary[-1]

    @property
    def labels(self) -> list[str]:
        labels = self.outcome.setups[0].labels
        return [TRAINED] if self.retrain and len(labels) == 1 else labels

    @cached_property
    def changes(self) -> dict[str, Any]:
        """The options that were set to something new."""
        before, after = self.outcome.setups[:2]
        return {name: value for name, value in after.given.items() if value != before.rules[name]}

    @property
    def settings(self) -> list[str]:
        return settings_text(self.changes)

    def estimate(self, goal: Goal, stage: str) -> Estimate:
        return goal.entry.estimate(self.stages[stage], len(self.goals) * self.counts)

    def _verdict_at(self, stage: str, goals: Sequence[Goal] = ()) -> Verdict:
        summary = self.stages[stage]
        return worst(
            each.verdict(self.estimate(each, stage), summary) for each in goals or self.goals
        )

    def verdict(self, goals: Sequence[Goal] = ()) -> Verdict:
        """Judge some goals, by default all. With retraining, only the retrained players count."""
        _, *changed = self.stages
        stages = changed[-1:] if self.retrain else changed
        return worst(self._verdict_at(stage, goals) for stage in stages)

    def _on_disagreement(self, found: str) -> str:
        """Return a sentence if adapted players change the verdict, and otherwise ""."""
        before = self._verdict_at("after")
        after = self._verdict_at(list(self.stages)[-1])
        if before == after or (self.retrain and after != "missed"):
            return ""
        if after == "missed":
            return f"The best found is {found}, but {self._adapted} players miss the target."
        if before == "missed":
            meet = "meet it" if after == "met" else f"may meet it, which {_DOUBT}"
            only = f"Only retuned players {meet}."
            return f"With {found}, the strategies as they are miss the target. {only}"
        sides = ["the strategies as they are", "retuned players"]
        one, other = sides if before == "met" else sides[::-1]
        return f"With {found}, {one} meet the target, but {_DOUBT} that {other} do. {_ADVICE}"

    def headline(self) -> str:
        change = joined(self.settings)
        verdict = self.verdict()
        if verdict == "met":
            if not change:
                return "The rules as they are meet the target; nothing needs to change."
            trained = ", with players trained for it" if self.retrain else ""
            return f"{change} meets the target on fresh deals{trained}."
        found = change or "the rules as they are"
        if disagreement := self._on_disagreement(found):
            return disagreement
        if verdict == "unclear":
            return f"The best found is {found}, but {_DOUBT} that it meets the target. {_ADVICE}"
        sentence = f"The target is out of reach of this search: the nearest it came is {found}."
        if limits := self.outcome.purpose.at_their_limits:
            sentence += f" It used all the room in {joined(limits)}; a wider range may get nearer."
        if self._adapted in self.stages and not self.retrain:
            sentence += " Neither the strategies as they are nor retuned players meet it."
        return sentence

    def _figures(self, goals: Sequence[Goal], stage: str) -> str:
        defined = [found for goal in goals if (found := self.estimate(goal, stage)).defined]
        return from_to(defined) if defined else "not defined"

    def by_target(self) -> dict[str, list[Goal]]:
        return grouped(self.goals, lambda goal: goal.target)

    def _on_target(self, target: str, goals: Sequence[Goal]) -> str:
        first = goals[0]
        group = first.entry.measure.removesuffix("_win_rate")
        whose = f"each {group}'s " if target in EQUAL_SHARES else ""
        subject = whose + (
            first.entry.metric.replace("_", " ") if len(goals) > 1 else first.entry.label
        )
        pronoun, was, now = ("They", "were", "are") if len(goals) > 1 else ("It", "was", "is")
        before, after = (self._figures(goals, stage) for stage in ("before", "after"))
        figures = f"{pronoun} {now} {after}"
        if self.changes:
            figures = f"{pronoun} {was} {before}, and {now} now {after}"
        if self._adapted in self.stages:
            figures += f"; with {self._adapted} players, {self._figures(goals, self._adapted)}"
        return f"Wanted: {subject} {first.aim}. {figures}."

    def findings(self) -> list[str]:
        details = [self._on_target(target, goals) for target, goals in self.by_target().items()]
        before, after = (setup.consequences for setup in self.outcome.setups[:2])
        effects = [
            f"{name.replace('_', ' ')} from {format_value(before.get(name))} to {format_value(new)}"
            for name, new in after.items()
            if new != before.get(name) and name not in self.changes
        ]
        if effects:
            details.append(f"That also changes {joined(effects)}.")
        return [self.headline(), *details]
