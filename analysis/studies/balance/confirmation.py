"""What fresh deals say of the rules that `balance` found at one player count."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from analysis.findings.sentences import joined
from analysis.stats.estimates import Estimate
from analysis.stats.summary import Summary
from analysis.studies.balance.notes import BalanceArguments, Confirming
from analysis.studies.balance.targets import Goal, Verdict, read_goals, worst
from sim.basics.spelling import format_value
from sim.play.jobs import Outcome

STAGES = ("before", "after", "retuned")
"""The batches of a confirmation. The last is played only if retuning changed a strategy."""


@dataclass(frozen=True)
class Confirmation:
    outcome: Outcome[Confirming]
    arguments: BalanceArguments
    counts: int
    """How many player counts are judged at once."""

    @property
    def players(self) -> int:
        return self.outcome.setups[0].players

    @cached_property
    def goals(self) -> list[Goal]:
        targets, tolerance = self.arguments.targets, self.arguments.tolerance
        return read_goals(self.outcome.setups[0], targets, tolerance)

    @cached_property
    def stages(self) -> dict[str, Summary]:
        return dict(zip(STAGES, self.outcome.summary, strict=False))

    @property
    def _last(self) -> str:
        return list(self.stages)[-1]

    @cached_property
    def changes(self) -> dict[str, Any]:
        """The options that were set to something new."""
        before, after = self.outcome.setups[:2]
        return {name: value for name, value in after.given.items() if value != before.rules[name]}

    @property
    def settings(self) -> list[str]:
        return [f"{name}={format_value(value)}" for name, value in self.changes.items()]

    def estimate(self, goal: Goal, stage: str) -> Estimate:
        return goal.entry.estimate(self.stages[stage], len(self.goals) * self.counts)

    def verdict(self, stage: str = "", goals: Sequence[Goal] = ()) -> Verdict:
        """By default for all the goals, with the strategies retuned."""
        stage = stage or self._last
        return worst(goal.verdict(self.estimate(goal, stage)) for goal in goals or self.goals)

    def headline(self) -> str:
        change, verdict = joined(self.settings), self.verdict()
        if verdict == "met":
            if not change:
                return "The rules as they are meet the target; nothing needs to change."
            return f"{change} meets the target on fresh deals."
        found = change or "leaving the rules as they are"
        if verdict == "unclear":
            return (
                f"The best found is {found}, but fresh deals neither confirm nor rule out that it "
                "meets the target. Try more --games and --budget, or a wider --tolerance."
            )
        if self.verdict("after") != "missed":
            return (
                f"The best found is {found}, but it misses the target once strategies are retuned."
            )
        sentence = f"The target is out of reach of this search: the nearest it came is {found}."
        if limits := self.outcome.purpose.at_their_limits:
            sentence += f" It used all the room in {joined(limits)}; a wider range may get nearer."
        return sentence

    def _furthest(self, goals: Sequence[Goal], stage: str) -> str:
        defined = [goal for goal in goals if self.estimate(goal, stage).defined]
        if not defined:
            return "not defined"
        goal = max(defined, key=lambda each: abs(each.distance(self.stages[stage])[0]))
        return f"{self.estimate(goal, stage)}" + f" ({goal.entry.of})" * (len(goals) > 1)

    def by_target(self) -> dict[str, list[Goal]]:
        grouped: dict[str, list[Goal]] = {}
        for goal in self.goals:
            grouped.setdefault(goal.target, []).append(goal)
        return grouped

    def _on_target(self, target: str, goals: Sequence[Goal]) -> str:
        first = goals[0]
        whose = {"seats": "each seat's ", "strategies": "each strategy's "}.get(target, "")
        subject = whose + (first.entry.metric.replace("_", " ") if goals[1:] else first.entry.label)
        it = "The furthest off" if goals[1:] else "It"
        figures = f"{it} is {self._furthest(goals, 'after')}"
        if self.changes:
            figures = (
                f"{it} was {self._furthest(goals, 'before')}, and is now "
                f"{self._furthest(goals, 'after')}"
            )
        if "retuned" in self.stages:
            figures += f"; with retuned strategies, {self._furthest(goals, 'retuned')}"
        return f"Wanted: {subject} {first.aim}. {figures}."

    def findings(self) -> list[str]:
        details = [self._on_target(target, goals) for target, goals in self.by_target().items()]
        before, after = (setup.consequences for setup in self.outcome.setups[:2])
        if effects := [
            f"{name.replace('_', ' ')} from {format_value(before.get(name))} to {format_value(new)}"
            for name, new in after.items()
            if new != before.get(name) and name not in self.changes
        ]:
            details.append(f"That also changes {joined(effects)}.")
        return [self.headline(), *details]
