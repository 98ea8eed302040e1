"""The findings that can be put without a figure, and whether each survives every guess."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from analysis.findings import metrics
from analysis.findings.sentences import NEGLIGIBLE, joined
from analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate
from analysis.stats.summary import Summary
from analysis.studies.assumptions.notes import Guessing
from sim.play.jobs import Outcome
from sim.play.setup import Setup

Question = Callable[[Summary, int], str | None]
"""Given a summary and the number of comparisons: the answer, or None if the games leave it open."""


@dataclass(frozen=True)
class Claim:
    players: int
    text: str
    """The base's answer to a question."""
    contrary: dict[str, str]
    """The guesses with another answer, and that answer."""
    open: list[str]
    """The guesses under which the games give no clear answer."""

    @property
    def verdict(self) -> str:
        return "depends" if self.contrary else "unsettled" if self.open else "holds"

    def sentence(self) -> str:
        if self.contrary:
            others = [f"with {guess}, {answer}" for guess, answer in self.contrary.items()]
            return f"Depends on a guess: {self.text}; but {'; '.join(others)}."
        if self.open:
            return (
                f"No guess overturns that {self.text}; {joined(self.open)} would need more games."
            )
        return f"Holds under every guess: {self.text}."

    def row(self) -> dict[str, Any]:
        return {
            "players": self.players,
            "finding": self.text,
            "verdict": self.verdict,
            "depends_on": list(self.contrary),
        }


def _side(difference: Estimate, above: str, below: str, level: str) -> str | None:
    if abs(difference.value) + difference.margin < NEGLIGIBLE_RATE:
        return level
    return (above if difference.value > 0 else below) if difference.excludes(0) else None


def _on_seats(summary: Summary, comparisons: int) -> str | None:
    return _side(
        summary.estimate("seat_advantage", comparisons=comparisons),
        "the first seat wins more often than the last",
        "the last seat wins more often than the first",
        f"the first and the last seat are within {NEGLIGIBLE} of each other",
    )


def _on_strategy(index: int, summary: Summary, comparisons: int) -> str | None:
    rate = summary.estimate("strategy_win_rate", index, comparisons=comparisons)
    name = summary.setup.labels[index]
    answers = (f"{name} wins {how} its fair share" for how in ("over", "under", "about"))
    return _side(rate.minus(1 / summary.setup.players), *answers)


def _on_sources(summary: Summary, comparisons: int) -> str | None:
    entries = metrics.source_metrics(summary.setup)
    edges = {each.of: each.estimate(summary, comparisons * len(entries)) for each in entries}
    best, second, *_ = sorted(edges, key=lambda source: -edges[source].value)
    is_clear = edges[best].low > edges[second].high
    return f"winners gain most from {best.replace('_', ' ')}" if is_clear else None


def _questions(setup: Setup) -> Iterator[Question]:
    strategies = len(setup.strategies)
    # Of two strategies, one's win rate gives the other's.
    yield from (partial(_on_strategy, i) for i in range(strategies - (strategies <= 2)))
    if strategies == 1 or setup.games_per_deal > 1:
        yield _on_seats
    if len(setup.game.sources) > 1:
        yield _on_sources


def claims_of(outcomes: Sequence[Outcome[Guessing]]) -> list[Claim]:
    """Each outcome has the base, and then the guesses that its tag names as `changes`."""
    asked = [(each, question) for each in outcomes for question in _questions(each.setups[0])]
    comparisons, claims = sum(len(outcome.setups) for outcome, _ in asked), []
    for outcome, question in asked:
        base, *others = (question(summary, comparisons) for summary in outcome.summary)
        if base is not None:
            answers = dict(zip(outcome.purpose.changes, others, strict=True))
            contrary = {guess: each for guess, each in answers.items() if each and each != base}
            unclear = [guess for guess, each in answers.items() if each is None]
            claims.append(Claim(outcome.setups[0].players, base, contrary, unclear))
    return claims
