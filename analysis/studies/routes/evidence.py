"""What each route gives and costs, and its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from meeplesim._src.analysis.conduct.upgrade import NO_PANEL
from meeplesim._src.analysis.findings.effects import grouped
from meeplesim._src.analysis.findings.sentences import joined
from meeplesim._src.analysis.panel.inquiry import MEANINGS, Finding, Inquiry, Verdict
from meeplesim._src.analysis.panel.telling import on_finding
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.routes.jobs import Leaning
from meeplesim._src.sim.play.jobs import Outcome

READING_NOTE = (
    "Each win rate is that of one player who leans towards the source, among the panel's players. "
    "A large source is distorted most by leaning, so a low win rate does not make it weak. The "
    "intervals include the spread between trainings, and those of a column hold all at once."
)
_GOOD, _BAD = {"dominant", "necessary", "viable"}, {"dead"}


@dataclass(frozen=True)
class Route:
    source: str
    balanced: Summary
    leaning: Summary
    comparisons: int
    finding: Finding | None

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
        return self.finding.verdict if self.finding else "unsettled"


def routes_of(outcomes: Sequence[Outcome[Leaning]], inquiries: Sequence[Inquiry]) -> list[Route]:
    count = sum(len(outcome.purpose.sources) for outcome in outcomes)
    findings = {(each.players, found.name): found for each in inquiries for found in each.sources}
    return [
        Route(
            source,
            outcome.summary[0],
            outcome.summary[place],
            count,
            findings.get((outcome.setups[0].players, source)),
        )
        for outcome in outcomes
        for place, source in enumerate(outcome.purpose.sources, start=1)
    ]


def on_one_count(routes: Sequence[Route], inquiry: Inquiry | None) -> Iterator[str]:
    by_verdict = grouped(routes, lambda route: route.verdict)
    yield " ".join(
        f"{verdict.capitalize()}: {joined([route.name for route in by_verdict[verdict]])}."
        for verdict in MEANINGS
        if verdict in by_verdict
    )
    if inquiry is None:
        yield f"This is unsettled, because {NO_PANEL}."
    else:
        if inquiry.doubt:
            yield f"This is unsettled, because {inquiry.doubt}. A larger --budget may help."
        for finding in (each for each in inquiry.sources if each.trials):
            yield on_finding(finding, inquiry, is_source=True)
    rates = joined([f"{route.win_rate} with {route.name}" for route in routes])
    fair = percent(routes[0].fair_share)
    yield f"A player who leans towards one source wins {rates}; {fair} is fair."


def on_counts(routes: Sequence[Route]) -> Iterator[str]:
    """Say which routes are viable at one player count and dead at another."""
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
        else "No route is shown to be viable at one count and dead at another."
    )
