"""What each route gives and costs, and its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from meeplesim._src.analysis.findings.effects import grouped
from meeplesim._src.analysis.findings.sentences import joined
from meeplesim._src.analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate, percent
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.routes.notes import Leaning
from meeplesim._src.sim.play.jobs import Outcome

Verdict: TypeAlias = Literal["dominant", "viable", "weak", "dead", "unsettled", "not reached"]

VIABLE = 0.8
"""Of the fair share of the wins."""
LEAST_SHIFT = 0.03
"""Of the points that the balanced player gets from the source."""
DEAD = 0.01
"""Of the leaning player's score."""
_GOOD, _BAD = {"dominant", "viable"}, {"weak", "dead"}
READING = (
    f"A route is viable if a player who leans towards it keeps {percent(VIABLE)} of a fair share "
    "of the wins, weak if it does not, and dominant if it wins more than a fair share. It is not "
    f"reached unless the player is shown to get more from it, by {percent(LEAST_SHIFT)} or so, "
    f"and dead if it then gives under {percent(DEAD)} of the score. "
    "The intervals include the spread between trainings, and those of a column hold all at once."
)


@dataclass(frozen=True)
class Route:
    source: str
    balanced: Summary
    leaning: Summary
    comparisons: int

    @property
    def name(self) -> str:
        return self.source.replace("_", " ")

    @property
    def players(self) -> int:
        return self.leaning.setup.players

    @property
    def fair_share(self) -> float:
        """What a balanced player wins."""
        return round(self.balanced.estimate("strategy_win_rate", 0).value, 12)

    @property
    def win_rate(self) -> Estimate:
        return self.leaning.estimate("strategy_win_rate", 0, comparisons=self.comparisons)

    def usual_points(self, source: str) -> Estimate:
        return self.balanced.estimate("strategy_points", self._place(source), 0)

    def shift(self, source: str) -> Estimate:
        """How many more points it gets from a source than the balanced player does."""
        measure = ("strategy_points", self._place(source), 0)
        return self.leaning.difference(self.balanced, *measure, comparisons=self.comparisons)

    def _place(self, source: str) -> int:
        return self.leaning.setup.game.sources.index(source)

    @property
    def verdict(self) -> Verdict:
        shift, usual = self.shift(self.source), self.usual_points(self.source).value
        if not (shift.low > 0 and shift.value >= LEAST_SHIFT * abs(usual)):
            score = abs(self.leaning.estimate("strategy_mean_score", 0).value)
            return "dead" if usual >= 0 and usual + shift.high < DEAD * score else "not reached"
        edge = self.leaning.difference(
            self.balanced, "strategy_win_rate", 0, comparisons=self.comparisons
        )
        bearable = (VIABLE - 1) * self.fair_share
        if edge.low > NEGLIGIBLE_RATE:
            return "dominant"
        return "viable" if edge.low >= bearable else "weak" if edge.high < bearable else "unsettled"


def routes_of(outcomes: Sequence[Outcome[Leaning]]) -> list[Route]:
    count = sum(len(outcome.purpose.sources) for outcome in outcomes)
    return [
        Route(source, outcome.summary[0], outcome.summary[place], count)
        for outcome in outcomes
        for place, source in enumerate(outcome.purpose.sources, start=1)
    ]


def on_one_count(routes: Sequence[Route]) -> str:
    by_verdict, told = grouped(routes, lambda route: route.verdict), []
    for verdict in ("dominant", "weak", "viable", "unsettled"):
        if alike := by_verdict.get(verdict):
            rates = joined([f"{route.name} {route.win_rate}" for route in alike])
            told.append(f"{verdict.capitalize()}: {rates}.")
    if told:
        told.append(f"A fair share of the wins is {percent(routes[0].fair_share)}.")
    if alike := by_verdict.get("dead"):
        told.append(f"Dead, as far as this training finds: {joined([r.name for r in alike])}.")
    if alike := by_verdict.get("not reached"):
        told.append(f"Leaning is not shown to get more from {joined([r.name for r in alike])}.")
    return " ".join(told)


def on_counts(routes: Sequence[Route]) -> Iterator[str]:
    """Only settled verdicts that differ are told as a change."""
    changes = []
    for name, alike in grouped(routes, lambda route: route.name).items():
        settled = [route for route in alike if route.verdict in (*_GOOD, *_BAD)]
        counts = grouped(settled, lambda route: route.verdict)
        if counts.keys() & _GOOD and counts.keys() & _BAD:
            parts = (
                f"{verdict} with {joined([str(route.players) for route in each])}"
                for verdict, each in counts.items()
            )
            changes.append(f"{name} is {' but '.join(parts)} players")
    yield (
        f"The count matters: {'; '.join(changes)}."
        if changes
        else "No route is shown to be viable at one count and weak at another."
    )
