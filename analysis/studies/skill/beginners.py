"""Are the seats as fair among players who make mistakes as among those who make none?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from meeplesim._src.analysis.adapt.training import is_random
from meeplesim._src.analysis.findings import metrics
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.tables import ResultTable, side_by_side
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.summary import Summaries, Summary, summarise
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.jobs import Job, Outcome, Purpose, Tag
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.strategies.advised import Advised
from meeplesim._src.strategies.like import make_advice

BEGINNERS_MISTAKES = 0.3
_MOST_EFFORT = 1000
"""A strategy that searches is too slow for this question."""


@dataclass(frozen=True)
class MakingMistakes(Purpose[Summaries]):
    """One strategy in every seat, making its next-best move at this share of its choices."""

    mark: ClassVar[Tag] = {"summary": "dial"}
    mistakes: float

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk, with_histograms=False)


def beginner_jobs(
    request: StudyRequest, rules: Rules, rungs: Sequence[Entrant]
) -> list[Job[MakingMistakes]]:
    """Return jobs for the top rung with and without mistakes, if the seats are rivals."""
    quick = [each for each in rungs if each.effort < _MOST_EFFORT]
    if not quick or is_random(quick[-1]):
        return []
    if not _sides(request.batch(rules, quick[-1:]).setup):
        return []
    advice = make_advice(mistakes=BEGINNERS_MISTAKES)
    beginner = Advised.of(rules.game, quick[-1], advice, plain=request.plain)
    return [
        Job(MakingMistakes(mistakes), (request.batch(rules, [player]),), request.games)
        for mistakes, player in ((0.0, quick[-1]), (BEGINNERS_MISTAKES, beginner))
    ]


def _sides(setup: Setup) -> list[metrics.MetricEntry]:
    return metrics.seat_metrics(setup) or metrics.team_metrics(setup)


def gap_of(summary: Summary) -> Estimate:
    """The best seat's win rate, or team's, minus the worst one's."""
    return summary.estimate("team_gap" if summary.setup.team_names else "seat_gap")


def on_beginners(steady: Outcome[MakingMistakes], erring: Outcome[MakingMistakes]) -> str:
    (before,), (after,) = steady.summary, erring.summary
    side = "team" if before.setup.team_names else "seat"
    return (
        f"With {players_text(before.setup.players)}, the gap between the best and the worst {side} "
        f"is {gap_of(before)} when {before.setup.labels[0]} plays them all, and {gap_of(after)} "
        f"among beginners, who make its next-best move at {percent(erring.purpose.mistakes)} of "
        "their choices."
    )


def beginners_section(outcomes: Sequence[Outcome[MakingMistakes]]) -> Section:
    rows = [
        {
            "players": outcome.setups[0].players,
            "mistakes": outcome.purpose.mistakes,
            "side": entry.of,
            "win_rate": entry.estimate(outcome.summary[0]),
        }
        for outcome in outcomes
        for entry in _sides(outcome.setups[0])
    ]
    readable = [row | {"mistakes": f"{row['mistakes']:.0%}"} for row in rows]
    shown = side_by_side(readable, "mistakes", "win_rate", "with {} mistakes")
    table = ResultTable("beginners", rows, "Win rates among beginners", shown_as=shown)
    return Section("Beginners", [table])
