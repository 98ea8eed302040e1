"""All that a comparison measured, with its changes ranked by their effect."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from meeplesim._src.analysis.adapt.second_level import EffectPair
from meeplesim._src.analysis.findings.effects import Comparing, Effect, grouped, is_gap_between
from meeplesim._src.analysis.findings.sentences import with_players
from meeplesim._src.analysis.stats.estimates import Estimate
from meeplesim._src.analysis.stats.ranking import Ranking
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.play.jobs import Outcome
from meeplesim._src.sim.results.setup import Setup

FEW_CHANGES = 3
"""Up to this many changes are described in full. More are described briefly."""
_LONGEST_VALUE = 24


@dataclass(frozen=True)
class Level(Comparing):
    level: Literal["first", "second"]
    """Whether the line-up asked for plays, or the second level."""


def _without_gaps(effects: Sequence[Effect]) -> Sequence[Effect]:
    """Drop the gaps between win rates if those rates are present, or they would count twice."""
    entries = {effect.entry for effect in effects}
    return [effect for effect in effects if not is_gap_between(effect.entry, entries)]


def _size(effects: Sequence[Effect]) -> Estimate:
    """Bound the size of the largest effect, in multiples of what is negligible."""
    known = [effect for effect in _without_gaps(effects) if effect.difference.defined]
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
    """One outcome for each player count."""
    effects: list[Effect]
    headlines: list[Effect]
    second_level: str
    at_second_level: list[Effect]
    nudged: dict[str, str]

    @cached_property
    def by_change(self) -> dict[str, list[Effect]]:
        """The headline effects of each change."""
        return {change: [] for change in self.asked} | grouped(self.headlines, lambda e: e.change)

    @cached_property
    def ranking(self) -> Ranking:
        """The ranking of the changes in `asked`, by their largest effects."""
        return Ranking.apart([_size(effects) for effects in self.by_change.values()])

    @cached_property
    def changes(self) -> list[str]:
        """The changes' labels, with the largest effect first."""
        return [self.asked[place] for place in self.ranking.order]

    @cached_property
    def options(self) -> dict[str, list[str]]:
        """Each nudged option's changes, largest effect first."""
        return grouped((c for c in self.changes if c in self.nudged), self.nudged.__getitem__)

    def ranking_of(self, groups: Sequence[Sequence[str]]) -> Ranking:
        """Rank groups of changes, each by the largest effect in it."""
        effects = ([e for change in group for e in self.by_change[change]] for group in groups)
        return Ranking.apart(list(map(_size, effects)))

    def largest(self, change: str) -> Effect | None:
        moved = (effect for effect in _without_gaps(self.by_change[change]) if effect.matters)
        return max(moved, key=lambda e: (round(e.weight, 6), e.difference.value), default=None)

    @cached_property
    def at_both_levels(self) -> list[EffectPair]:
        second = {(each.players, each.change, each.entry): each for each in self.at_second_level}
        keyed = (((e.players, e.change, e.entry), e) for e in self.headlines)
        return [(effect, second[key]) for key, effect in keyed if key in second]

    def summaries(self, change: str) -> Iterator[tuple[Summary, Summary]]:
        """Yield the base's summary and the change's, at each count where the change was played."""
        for outcome in self.outcomes:
            if change in outcome.purpose.changes:
                yield outcome.summary[0], outcome.summary[outcome.purpose.changes.index(change) + 1]

    def where(self, counts: Sequence[int]) -> str:
        """Return a phrase that names these player counts. It is empty if only one was played."""
        if len(self.outcomes) == 1:
            return ""
        is_everywhere = len(set(counts)) == len(self.outcomes)
        return " at every count" if is_everywhere else f" {with_players(counts)}"


def side_effects(base: Setup, changed: Setup) -> list[str]:
    """Describe what a change alters without setting it, such as the number of rounds."""
    followers = {name: v for name, v in changed.rules.items() if name not in changed.given}
    before = base.rules | base.consequences
    found = []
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
