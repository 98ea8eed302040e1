"""Checks whether each yes-or-no finding holds under other values of the assumed options."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from meeplesim._src.analysis.findings.effects import Comparing, main_win_rates
from meeplesim._src.analysis.findings.metrics import MetricEntry, seat_metrics, source_metrics
from meeplesim._src.analysis.findings.sentences import NEGLIGIBLE, joined, seats_are_confounded
from meeplesim._src.analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.sim.play.jobs import Outcome
from meeplesim._src.sim.results.setup import Setup


@dataclass(frozen=True)
class TryingGuesses(Comparing):
    """A job in which each change is another plausible value of an assumed option."""

    options: list[str]
    """The option that each change sets."""


@dataclass(frozen=True)
class _Answer:
    text: str
    figure: Estimate | None = None

    def contradicts(self, other: "_Answer") -> bool:
        """Two wordings contradict each other only if their intervals do not overlap."""
        if self.text == other.text or self.figure is None or other.figure is None:
            return self.text != other.text
        return self.figure.low > other.figure.high or other.figure.low > self.figure.high


Question = Callable[[Summary, int], _Answer | None]
"""Takes a summary and the number of comparisons. It returns None if the games cannot tell."""


@dataclass(frozen=True)
class Claim:
    players: int
    text: str
    """The base's answer to a question."""
    contrary: dict[str, str]
    """The guesses with another answer, and that answer."""
    unsettled: list[str]
    """The guesses under which the games give no clear answer."""

    @property
    def verdict(self) -> str:
        return "depends" if self.contrary else "unsettled" if self.unsettled else "holds"

    def sentence(self) -> str:
        if self.contrary:
            others = [f"with {guess}, {answer}" for guess, answer in self.contrary.items()]
            return f"Depends on a guess: {self.text}; but {'; '.join(others)}."
        if self.unsettled:
            guesses = joined(self.unsettled)
            return f"No guess overturns that {self.text}; {guesses} would need more games."
        return f"Holds under every guess: {self.text}."

    def row(self) -> dict[str, Any]:
        return {
            "players": self.players,
            "finding": self.text,
            "verdict": self.verdict,
            "depends_on": list(self.contrary),
        }


def _on_win_rate(entry: MetricEntry, summary: Summary, comparisons: int) -> _Answer | None:
    edge = entry.estimate(summary, comparisons).minus(summary.fair_share(entry.measure))
    if edge.is_bounded and edge.most < NEGLIGIBLE_RATE:
        return _Answer(f"{entry.of} wins its fair share, to within {NEGLIGIBLE}", edge)
    how = "over" if edge.value > 0 else "under"
    return _Answer(f"{entry.of} wins {how} its fair share", edge) if edge.excludes(0) else None


def _on_sources(summary: Summary, comparisons: int) -> _Answer | None:
    best, *tied = summary.ranking("winners_edge", comparisons).contenders
    source = summary.setup.game.sources[best].replace("_", " ")
    return None if tied else _Answer(f"winners gain most from the scoring of “{source}”")


def _questions(setup: Setup) -> Iterator[Question]:
    # Of two seats, one's win rate gives the other's.
    seats = [] if seats_are_confounded(setup) else seat_metrics(setup)
    for entry in (*main_win_rates(setup), *(seats[:1] if setup.players == 2 else seats)):
        yield partial(_on_win_rate, entry)
    if len(source_metrics(setup)) > 1:
        yield _on_sources


def claims_of(outcomes: Sequence[Outcome[TryingGuesses]]) -> list[Claim]:
    """Answer each question for the base, and compare that with its answer under each guess."""
    asked = [(each, question) for each in outcomes for question in _questions(each.setups[0])]
    comparisons = sum(len(outcome.setups) for outcome, _ in asked)
    claims = []
    for outcome, question in asked:
        base, *others = (question(summary, comparisons) for summary in outcome.summary)
        if base is not None:
            answers = dict(zip(outcome.purpose.changes, others, strict=True))
            contrary = {
                g: each.text for g, each in answers.items() if each and each.contradicts(base)
            }
            agreeing = [g for g, each in answers.items() if each and each.text == base.text]
            unsettled = [guess for guess in answers if guess not in (*contrary, *agreeing)]
            claims.append(Claim(outcome.setups[0].players, base.text, contrary, unsettled))
    return claims
