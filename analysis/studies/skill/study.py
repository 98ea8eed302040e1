"""`skill`: how much is luck, and how much is skill?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, Unpack

import numpy as np

from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.output.charts import Mark, intervals_by_count
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import (
    USUAL_PLAYERS,
    Request,
    StudyRequest,
    first_duplicate,
)
from meeplesim._src.analysis.request.declarations import Quantity, StudyArguments
from meeplesim._src.analysis.stats.deal_means import DealMeans
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.sequential import EVEN
from meeplesim._src.analysis.stats.sides import games_cut_short, win_rates_of_two
from meeplesim._src.analysis.stats.variance import CAUSES, variance_shares, variance_terms
from meeplesim._src.analysis.studies.skill.beginners import (
    MakingMistakes,
    beginner_jobs,
    beginners_section,
    on_beginners,
)
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Integer
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job, Outcome, Purpose, Tag
from meeplesim._src.sim.play.seating import by_side, rotations
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.run.runner import Runner

_REPLICATES = Integer(2, 2, 100, help="")
_EFFORT_OF_A_FULL_RUN = 1000
_MOST_THINNING = 100
"""A line-up that searches plays down to this many times fewer games."""


@dataclass(frozen=True)
class LadderStep(Purpose[DealMeans]):
    mark: ClassVar[Tag] = {"summary": "rung"}
    repeats: int

    def summarise(self, chunk: Sequence[Rows]) -> DealMeans:
        """Sum the terms of the scores' variance, and then the win rates of strategies 1 and 0."""
        (rows,) = chunk
        scores, held = rows.side_means(rows["score"]), rows.of_sides(rows["strategy"])
        terms = variance_terms(scores, held, self.repeats)
        return DealMeans.of(
            np.vstack([terms, win_rates_of_two(rows)[::-1]]), games_cut_short(chunk)
        )


def _rungs(request: Request, master: bool, search: bool) -> list[Entrant]:
    rungs = list(request.named_entrants or request.make_entrants(list(request.game.ladder)))
    if master:
        rungs += request.make_entrants("master")
    if search:
        rungs += request.make_entrants("search")
    if label := first_duplicate(rung.label for rung in rungs):
        raise InputError(f"{label} is on the ladder twice")
    return rungs


def _step(
    request: StudyRequest, rules: Rules, entrants: tuple[Entrant, ...], repeats: int
) -> Job[LadderStep]:
    """Return the job that gives the first entrant each side in turn, and the last all others."""
    seating = (0, *[len(entrants) - 1] * (len(rules.sides) - 1))
    turns = (
        rotations(seating)
        if len(set(seating)) > 1
        else [(n,) * len(seating) for n in range(len(entrants))]
    )
    seatings = tuple(by_side(rules, each) for each in turns)
    batch = Batch(rules, entrants, (seatings * repeats,), request.seed)
    thinning = min(max(batch.effort / _EFFORT_OF_A_FULL_RUN, 1), _MOST_THINNING)
    deals = batch.deals_for(max(int(request.games / thinning), 1))
    return Job(LadderStep(repeats), (batch,), deals)


@dataclass(frozen=True)
class _StepResult:
    """One line-up at one player count."""

    outcome: Outcome[LadderStep]
    comparisons: int

    @property
    def setup(self) -> Setup:
        return self.outcome.setups[0]

    @property
    def players(self) -> int:
        return self.setup.players

    @property
    def labels(self) -> list[str]:
        return self.setup.labels

    @property
    def lineup(self) -> str:
        link = " beside " if self.setup.is_cooperative else " among "
        return link.join(self.labels) if len(self.labels) > 1 else f"{self.labels[0]} alone"

    @property
    def win_rate(self) -> Estimate:
        return self.outcome.summary.rate(-1, self.comparisons)

    @property
    def fair_share(self) -> float:
        """What the upper rung would win if it were no better."""
        setup = self.setup
        *_, lower, upper = self.outcome.summary.means
        if not setup.says_who_won:
            return min(setup.fair_share, EVEN)
        return float(lower if setup.is_cooperative else lower + (upper - lower) * setup.fair_share)

    @property
    def edge(self) -> Estimate:
        """The upper rung's advantage, which is positive if it is the stronger."""
        if not self.setup.says_who_won:
            return self.win_rate.minus(self.fair_share)
        *_, lower, upper = np.eye(len(self.outcome.summary.sums))
        return self.outcome.summary.contrast(upper - lower, self.comparisons)

    @cached_property
    def shares(self) -> dict[str, Estimate]:
        sides = self.setup.sides
        first = self.setup.seatings[0][0]
        holders = (
            [first[seats[0]] for seats in sides] if len(sides) > 1 else range(len(self.labels))
        )
        return variance_shares(self.outcome.summary, len(sides), holders)

    def on_wins(self) -> str:
        (upper, lower), setup, rate = self.labels, self.setup, self.win_rate
        doubt = "" if self.edge.low > 0 else ", so it is not shown to be the stronger"
        doubt = ", so it is the weaker" if self.edge.high < 0 else doubt
        if not setup.has_wins:
            return f"{upper} outscores {lower} in {rate} of deals, with ties as halves{doubt}."
        if setup.is_cooperative:
            theirs = self.outcome.summary.rate(-2, self.comparisons)
            return f"{upper} wins {rate} of games, and {lower} {theirs} of the same ones{doubt}."
        who = f"team of {upper}" if setup.teams else upper
        return (
            f"One {who} among {lower} wins {rate} of its games, "
            f"against a fair {percent(self.fair_share)}{doubt}."
        )

    def on_shares(self) -> str:
        shares = self.shares
        side = "team" if self.setup.teams else "seat"
        if not shares["cards"].defined:
            return f"With {self.lineup}, every seat had the same score in every game."
        causes = [f"the strategy {shares['strategy']}, "] if len(self.labels) > 1 else []
        score = "the score"
        if not self.setup.is_cooperative:
            causes.append(f"the seat {shares['seat']}, ")
            score = f"a {side}'s score relative to its table"
        return (
            f"With {self.lineup}, the deal explains {shares['cards']} of the variance in {score}, "
            f"{''.join(causes)}and the course of play the remaining {shares['rest']}."
        )


class Skill(Study):
    """The result of `skill`."""

    ladder = Tabled("Each rung's win rate among the rung below.")
    variance = Tabled("The shares of the scores' variance that come from cards, seat and strategy.")
    beginners = Tabled("Each seat's win rate when the top rung plays well, and with mistakes.")

    _purposes = (LadderStep, MakingMistakes)

    @cached_property
    def _steps(self) -> list[_StepResult]:
        outcomes = self._outcomes_of(LadderStep)
        return [_StepResult(outcome, len(outcomes)) for outcome in outcomes]

    @property
    def _without_and_with_mistakes(
        self,
    ) -> list[tuple[Outcome[MakingMistakes], Outcome[MakingMistakes]]]:
        """At each player count: the games without mistakes, and those of beginners."""
        outcomes = self._outcomes_of(MakingMistakes)
        return list(zip(outcomes[::2], outcomes[1::2], strict=False))

    def _heading(self) -> str:
        return f"luck and skill, {self._players_text}"

    def _subtitle(self) -> str:
        each = f"each deal {self._arguments.replicates} times in each seating"
        rungs = dict.fromkeys(label for step in self._steps for label in reversed(step.labels))
        return self._full_subtitle(each, f"the ladder {', '.join(rungs)}")

    def _findings(self) -> list[str]:
        tops = {step.players: step for step in self._steps}.values()
        climbs = [
            self._count_label(step.players) + step.on_wins()
            for step in self._steps
            if len(step.labels) > 1
        ]
        return [
            *(climbs or ["The ladder has one rung. Add --search, or name more with -s."]),
            *(on_beginners(*each) for each in self._without_and_with_mistakes),
            *(self._count_label(step.players) + step.on_shares() for step in tops),
            "These shares depend on the line-up: a wider gap in skill leaves less to other causes.",
        ]

    def _ladder(self) -> Section:
        climbs = [step for step in self._steps if len(step.labels) > 1]
        rows: list[dict[str, Any]] = [
            {
                "players": step.players,
                "name": step.labels[0],
                "against": step.labels[1],
                "win_rate": step.win_rate,
                "fair_share": step.fair_share,
                "games": step.outcome.games,
            }
            for step in climbs
        ]
        marks = [(s.players, Mark(s.lineup, s.win_rate, "", s.fair_share)) for s in climbs]
        title = "Each rung against the one below"
        chart = intervals_by_count("ladder", title, marks, "win rate", "fair share")
        note = "The upper rung holds each seat or team in turn. These intervals hold all at once."
        shown: dict[str, Any] = {
            "headings": {"name": "strategy"},
            "formats": {"fair_share": percent},
        }
        table = ResultTable("ladder", rows, "The ladder", note, **shown)
        return Section("Skill", [chart, table] if climbs else [table])

    def _variance(self) -> Section:
        rows = [{"players": s.players, "lineup": s.lineup, **s.shares} for s in self._steps]
        marks = [
            (step.players, Mark(cause, step.shares[cause], step.lineup))
            for step in self._steps
            for cause in CAUSES
        ]
        title = "What the variance of a seat's relative score comes from"
        note = (
            "Cards: what the deal gives a seat, whoever sits there. Rest: the strategies' random "
            "choices, and how a strategy suits a deal or a seat. Strategies that never choose at "
            "random replay a deal exactly, so some of the rest then counts as cards."
        )
        chart = intervals_by_count("variance", title, marks, "share of the variance", bars=True)
        table = ResultTable("variance", rows, title, note, headings={"lineup": "line-up"})
        return Section("Luck", [chart, table])

    def _sections(self) -> list[Section]:
        return [
            self._ladder(),
            self._variance(),
            beginners_section(self._outcomes_of(MakingMistakes)),
        ]


@study(without=["fixed_seats"])
def skill(
    game: str | Game,
    *,
    search: bool = False,
    master: bool = False,
    replicates: Quantity = None,
    **common: Unpack[StudyArguments],
) -> Plan[Skill]:
    """Play each rung of a ladder against the one below, and divide the scores' variance by cause.

    The top rung also plays in every seat, with and without mistakes, to show whether the seats are
    as fair among beginners.

    Args:
        search: Add the strategy search to the top of the ladder. It is slow, so it plays less.
        master: Add the game's trained player to the top of the ladder.
        replicates: How often each deal is played in each seating; 2 by default.
        strategies: The rungs of the ladder, weakest first; by default the game's own.
        games: Games for each line-up; 40k by default.

    Returns:
        The tables `ladder`, `variance` and `beginners`.

    Example:
        ms.skill(game, players="all").variance
    """
    request = StudyRequest(game, common, usual_games=40_000, usual_players=USUAL_PLAYERS)
    asked = _REPLICATES.default if replicates is None else replicates
    repeats = _REPLICATES.validated("replicates", asked)
    rungs = _rungs(request, master, search)
    lineups: list[tuple[Entrant, ...]] = [(upper, lower) for lower, upper in pairwise(rungs)]
    lineups = lineups or [tuple(rungs)]
    each_count = request.at_each_count(request.rules)

    def play(runner: Runner) -> None:
        runner.run(
            [_step(request, rules, each, repeats) for rules in each_count for each in lineups]
        )
        runner.run([job for rules in each_count for job in beginner_jobs(request, rules, rungs)])

    return Plan(request, play, {"replicates": repeats})
