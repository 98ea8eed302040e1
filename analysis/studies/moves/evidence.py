"""Reads the sums as estimates, and says what each kind of move is to the strategy that was barred.

Those verdicts describe one strategy's habits. Only a panel's challengers can show that a move is
dominant or dead.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from meeplesim._src.analysis.panel.inquiry import Inquiry
from meeplesim._src.analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate, exactly, undefined
from meeplesim._src.analysis.studies.moves.jobs import LEVELS, BarringMoves, ComparingHands
from meeplesim._src.sim.play.jobs import Outcome

Verdict: TypeAlias = Literal[
    "never offered",
    "forced",
    "not measured",
    "harmful",
    "relied on",
    "underused",
    "never used",
    "valuable",
    "negligible",
    "not detected",
]

SELDOM = 0.01
"""A kind counts as never used if it is picked less often than this, and is worth less."""
_SMALL_PART = 0.1
"""A kind is relied on if always taking it costs less than this part of its worth."""
_MOSTLY_ITS_OWN = 0.1
"""A worth is given only if fewer of the replacing moves than this were made at random."""
FEWEST_HANDS = 30


@dataclass(frozen=True)
class KindResult:
    """One kind of move, for one line-up."""

    outcome: Outcome[BarringMoves]
    place: int

    @property
    def players(self) -> int:
        return self.outcome.setups[0].players

    @property
    def name(self) -> str:
        return self.outcome.purpose.kinds[self.place]

    @property
    def split(self) -> str:
        return self.outcome.purpose.splits[self.place]

    @property
    def value(self) -> str:
        return self.outcome.purpose.values[self.place]

    def count(self, name: str) -> int:
        return self.outcome.summary.total(name, self.place)

    def estimate(self, name: str, comparisons: int = 1) -> Estimate:
        return self.outcome.summary[name].estimate((self.place,), comparisons)

    @property
    def choices(self) -> int:
        return self.count("offered") - self.count("no_choice")

    def worth(self, comparisons: int = 1, of: str = "win") -> Estimate:
        found = self.estimate(f"barred_{of}", comparisons)
        if not self.count("offered"):
            return exactly(0, found.unit)
        if self.lacks_second_choice("barred"):
            return undefined(found.unit)
        return found.negated()

    def always(self, comparisons: int = 1) -> Estimate:
        found = self.estimate("always_win", comparisons)
        is_known = self.choices and not self.lacks_second_choice("always")
        return found if is_known else undefined(found.unit)

    def lacks_second_choice(self, rule: str) -> bool:
        """Whether the strategy ignores the restriction, so that chance had to move for it.

        The games then show what random moves cost, and not what the kind of move is worth.
        """
        return self.count(f"{rule}_by_stand_in") > _MOSTLY_ITS_OWN * self.count(f"{rule}_replaced")

    def verdict(self, comparisons: int) -> Verdict:
        if not self.choices:
            return "forced" if self.count("offered") else "never offered"
        if self.lacks_second_choice("barred"):
            return "not measured"
        worth, always = self.worth(comparisons), self.always(comparisons)
        if worth.high < 0 and worth.low < -NEGLIGIBLE_RATE:
            return "harmful"
        # Never taking it against always taking it: what the strategy does lies between.
        gains = always.low > 0 and always.high > NEGLIGIBLE_RATE
        costs_little = always.low > -max(NEGLIGIBLE_RATE, _SMALL_PART * worth.low)
        picked = self.estimate("pick_rate", comparisons)
        costs_little |= picked.low > 1 - SELDOM and always.high >= 0
        if worth.low > NEGLIGIBLE_RATE and costs_little:
            return "relied on"
        if gains:
            return "underused"
        if max(picked.high, worth.high) < SELDOM and worth.low <= 0 and always.high < 0:
            return "never used"
        if max(-worth.low, worth.high) < NEGLIGIBLE_RATE:
            return "negligible"
        return "valuable" if worth.low > 0 else "not detected"


@dataclass(frozen=True)
class HandResult:
    """A card, or so many of a sort, in the hand that a seat is dealt."""

    outcome: Outcome[ComparingHands]
    place: int
    level: int

    @property
    def players(self) -> int:
        return self.outcome.setups[0].players

    @property
    def name(self) -> str:
        return self.outcome.purpose.holdings[self.place]

    @property
    def is_card(self) -> bool:
        return self.place < self.outcome.purpose.cards

    @property
    def amount(self) -> str:
        ends = {0: "below 0", len(LEVELS) - 1: f"{LEVELS[-1]} or more"}
        return ends.get(self.level, str(LEVELS[self.level]))

    @property
    def label(self) -> str:
        if not self.is_card and self.name.startswith("cards with "):
            noun = "card" if self.amount == "1" else "cards"
            return f"{self.amount} {noun}{self.name.removeprefix('cards')}"
        return self.name if self.is_card else f"{self.name}: {self.amount}"

    def estimate(self, name: str, comparisons: int = 1) -> Estimate:
        return self.outcome.summary[f"{name} {self.place}"].estimate((self.level,), comparisons)

    @property
    def is_measurable(self) -> bool:
        """Whether enough hands have it, and enough lack it, at the same seats."""
        spread = self.outcome.summary[f"win {self.place}"].sums[self.level, 1]
        return bool(spread >= FEWEST_HANDS)


def _held(outcome: Outcome[ComparingHands]) -> Iterator[HandResult]:
    for place in range(len(outcome.purpose.holdings)):
        for level in range(1 if place < outcome.purpose.cards else len(LEVELS)):
            yield HandResult(outcome, place, level)


@dataclass(frozen=True)
class Evidence:
    barred: list[Outcome[BarringMoves]]
    dealt: list[Outcome[ComparingHands]]
    second_level: str
    inquiries: list[Inquiry]

    def _all(self, level: str) -> list[KindResult]:
        outcomes = [each for each in self.barred if each.purpose.level == level]
        return [KindResult(o, place) for o in outcomes for place in range(len(o.purpose.kinds))]

    @cached_property
    def kinds(self) -> list[KindResult]:
        """The kinds at the first level of skill, except parts of a split that never came up."""
        return [each for each in self._all("first") if not each.split or each.count("offered")]

    @cached_property
    def _repeats(self) -> dict[tuple[int, str], KindResult]:
        return {(each.players, each.name): each for each in self._all("second")}

    def repeat(self, kind: KindResult) -> KindResult | None:
        """The same kind at the second level."""
        return self._repeats.get((kind.players, kind.name))

    @cached_property
    def comparisons(self) -> int:
        """The number of tests. Each kind that is a choice is tested barred, and always taken."""
        return 2 * sum(each.choices > 0 for each in self.kinds)

    @cached_property
    def _verdicts(self) -> dict[int, Verdict]:
        kinds = (*self.kinds, *self._repeats.values())
        return {id(each): each.verdict(self.comparisons) for each in kinds}

    def habit(self, kind: KindResult) -> Verdict:
        return self._verdicts[id(kind)]

    def verdict(self, kind: KindResult) -> str:
        """Return the panel's verdict if that is dominant or dead, and else the strategy's habit."""
        findings = (
            f for each in self.inquiries if each.players == kind.players for f in each.moves
        )
        tried = next((each.verdict for each in findings if each.name == kind.name), None)
        return tried if tried in ("dominant", "dead") else self.habit(kind)

    @cached_property
    def holdings(self) -> list[HandResult]:
        return [each for outcome in self.dealt for each in _held(outcome) if each.is_measurable]

    @property
    def counts(self) -> list[int]:
        return list(dict.fromkeys(each.players for each in self.kinds))
