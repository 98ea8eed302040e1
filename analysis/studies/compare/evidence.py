"""All that a comparison measured, with its changes ranked by their effect."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from meeplesim._src.analysis.adapt.second_level import EffectPair
from meeplesim._src.analysis.findings.effects import Comparing, Effect, grouped, is_repeated
from meeplesim._src.analysis.findings.sentences import with_players
from meeplesim._src.analysis.stats.estimates import Estimate
from meeplesim._src.analysis.stats.ranking import Ranking
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.play.jobs import Outcome
from meeplesim._src.sim.results.setup import Setup

FEW_CHANGES = 3
"""Up to so many changes are told in full; more are told briefly."""
_LONGEST_VALUE = 24


@dataclass(frozen=True)
class Level(Comparing):
    level: Literal["first", "second"]
    """Whether the line-up asked for plays, or the second level."""


def _telling(effects: Sequence[Effect]) -> Sequence[Effect]:
    """Beside the win rates themselves, the gaps between them would count twice."""
    entries = {effect.entry for effect in effects}
    return [effect for effect in effects if not is_repeated(effect.entry, entries)]


def _size(effects: Sequence[Effect]) -> Estimate:
    """Of the largest effect, whichever it is. Its value is the least that is shown."""
    known = [effect for effect in _telling(effects) if effect.difference.defined]
    least = max((effect.weight for effect in known), default=0.0)
    mosts = (
        e.in_thresholds(e.difference.most) if e.difference.is_bounded else math.inf for e in known
    )
    return Estimate(least, least, max(mosts, default=math.inf))


@dataclass(frozen=True)
class Evidence:
    asked: list[str]
    """The changes that were played, in the order given."""
    outcomes: list[Outcome[Level]]
    """One for each player count."""
    effects: list[Effect]
    headlines: list[Effect]
    second_level: str
    at_second_level: list[Effect]
    nudged: dict[str, str]

    @cached_property
    def by_change(self) -> dict[str, list[Effect]]:
        """The headline effects."""
        return {change: [] for change in self.asked} | grouped(self.headlines, lambda e: e.change)

    @cached_property
    def ranking(self) -> Ranking:
        """Of `asked`."""
        return Ranking.apart([_size(effects) for effects in self.by_change.values()])

    @cached_property
    def changes(self) -> list[str]:
        """Largest effect first."""
        return [self.asked[place] for place in self.ranking.order]

    @cached_property
    def options(self) -> dict[str, list[str]]:
        """Each nudged option's changes, largest effect first."""
        return grouped((c for c in self.changes if c in self.nudged), self.nudged.__getitem__)

    def ranking_of(self, groups: Sequence[Sequence[str]]) -> Ranking:
        """Of groups of changes, each as large as its largest."""
        effects = ([e for change in group for e in self.by_change[change]] for group in groups)
        return Ranking.apart(list(map(_size, effects)))

    def largest(self, change: str) -> Effect | None:
        moved = (effect for effect in _telling(self.by_change[change]) if effect.matters)
        return max(moved, key=lambda e: (round(e.weight, 6), e.difference.value), default=None)

    @cached_property
    def at_both_levels(self) -> list[EffectPair]:
        second = {(each.players, each.change, each.entry): each for each in self.at_second_level}
        keyed = (((e.players, e.change, e.entry), e) for e in self.headlines)
        return [(effect, second[key]) for key, effect in keyed if key in second]

    def summaries(self, change: str) -> Iterator[tuple[Summary, Summary]]:
        """The base's and the change's, at each count where the change was played."""
        for outcome in self.outcomes:
            if change in outcome.purpose.changes:
                yield outcome.summary[0], outcome.summary[outcome.purpose.changes.index(change) + 1]

    def where(self, counts: Sequence[int]) -> str:
        """Which player counts a statement is about; nothing if there is only one."""
        if len(self.outcomes) == 1:
            return ""
        is_everywhere = len(set(counts)) == len(self.outcomes)
        return " at every count" if is_everywhere else f" {with_players(counts)}"


def side_effects(base: Setup, changed: Setup) -> list[str]:
    """What follows from a change although it does not set it, such as a round fewer."""
    followers = {name: v for name, v in changed.rules.items() if name not in changed.given}
    before, found = base.rules | base.consequences, []
    for name, value in (followers | changed.consequences).items():
        if (old := before.get(name, value)) == value:
            continue
        if name == "rounds":
            rounds = "a round" if abs(value - old) == 1 else f"{abs(value - old)} rounds"
            found.append(f"{rounds} {'more' if value > old else 'fewer'} ({value}, not {old})")
        elif len(format_value(value) + format_value(old)) > _LONGEST_VALUE:
            found.append(f"other {name}")
        elif name in followers:
            found.append(f"{name}={format_value(value)} (not {format_value(old)})")
        else:
            found.append(f"{name}: {format_value(value)} (not {format_value(old)})")
    return found
