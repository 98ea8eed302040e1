"""`skill`: how much is luck, and how much is skill?"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Unpack

import numpy as np

from meeplesim._src.analysis.conduct.conductor import Conductor, StudyArguments
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.conduct.wording import players_heading, subtitle
from meeplesim._src.analysis.findings.effects import grouped
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.charts import Intervals, Mark, by_count
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import USUAL_PLAYERS
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.sequential import EVEN
from meeplesim._src.analysis.stats.variance import CAUSES, variance_shares
from meeplesim._src.analysis.studies.skill.beginners import (
    beginners_section,
    dial_jobs,
    on_beginners,
)
from meeplesim._src.analysis.studies.skill.notes import Dial, Rung, SkillArguments
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Integer
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job, Outcome
from meeplesim._src.sim.play.seating import by_side, rotations
from meeplesim._src.sim.results.setup import Setup

_REPEATS = Integer(2, 2, 100, help="")
_EFFORT_OF_A_FULL_RUN = 1000
_MOST_THINNING = 100
"""A line-up that searches plays down to this many times fewer games."""


def _rungs(conductor: Conductor, master: bool, search: bool) -> list[Entrant]:
    rungs = conductor.named_entrants or conductor.make_entrants(list(conductor.game.ladder))
    rungs = rungs + conductor.make_entrants(
        (["master"] if master else []) + (["search"] if search else [])
    )
    labels = [rung.label for rung in rungs]
    for label in labels:
        if labels.count(label) > 1:
            raise InputError(f"{label} is on the ladder twice")
    return rungs


def _step(
    conductor: Conductor, rules: Rules, entrants: tuple[Entrant, ...], repeats: int
) -> Job[Rung]:
    """The first entrant on one side, and the last on all others. They take a lone side in turn."""
    seating = (0, *[len(entrants) - 1] * (len(rules.sides) - 1))
    turns = (
        rotations(seating)
        if len(set(seating)) > 1
        else [(n,) * len(seating) for n in range(len(entrants))]
    )
    seatings = tuple(by_side(rules, each) for each in turns)
    batch = Batch(rules, entrants, (seatings * repeats,), conductor.seed)
    thinning = min(max(batch.effort / _EFFORT_OF_A_FULL_RUN, 1), _MOST_THINNING)
    deals = batch.deals_for(max(int(conductor.games / thinning), 1))
    return Job(Rung(repeats), (batch,), deals)


@dataclass(frozen=True)
class _Step:
    """One line-up at one player count."""

    outcome: Outcome[Rung]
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
        return link.join(self.labels) if self.labels[1:] else f"{self.labels[0]} alone"

    @property
    def win_rate(self) -> Estimate:
        return self.outcome.summary.rate(-1, self.comparisons)

    @property
    def fair_share(self) -> float:
        """What the upper rung would win if it were no better."""
        setup, (*_, lower, upper) = self.setup, self.outcome.summary.means
        if not setup.says_who_won:
            return min(setup.fair_share, EVEN)
        return float(lower if setup.is_cooperative else lower + (upper - lower) * setup.fair_share)

    @property
    def edge(self) -> Estimate:
        """Above 0 if the upper rung is the stronger."""
        if not self.setup.says_who_won:
            return self.win_rate.minus(self.fair_share)
        *_, lower, upper = np.eye(len(self.outcome.summary.sums))
        return self.outcome.summary.contrast(upper - lower, self.comparisons)

    @cached_property
    def shares(self) -> dict[str, Estimate]:
        sides, first = self.setup.sides, self.setup.seatings[0][0]
        holders = [first[seats[0]] for seats in sides] if sides[1:] else range(len(self.labels))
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
        return (
            f"One {'team of ' * bool(setup.teams)}{upper} among {lower} wins {rate} of its games, "
            f"against a fair {percent(self.fair_share)}{doubt}."
        )

    def on_shares(self) -> str:
        shares, side = self.shares, "team" if self.setup.teams else "seat"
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

    _command = "skill"
    _purposes = (Rung, Dial)
    _own: SkillArguments
    _usual_games = 40_000
    _usual_players = USUAL_PLAYERS

    @classmethod
    def _conduct(
        cls,
        conductor: Conductor,
        search: bool = False,
        master: bool = False,
        replicates: int | str | None = None,
    ) -> None:
        if conductor.fixed_seats:
            raise InputError("skill always rotates the seats")
        repeats = _REPEATS.default if replicates is None else replicates
        repeats = _REPEATS.validated("replicates", repeats)
        rungs = _rungs(conductor, bool(master), bool(search))
        conductor.own = SkillArguments(bool(search), repeats, bool(master))
        lineups: list[tuple[Entrant, ...]] = [
            (upper, lower) for lower, upper in pairwise(rungs)
        ] or [tuple(rungs)]
        each_count = conductor.at_each_count(conductor.rules)
        conductor.run(
            [_step(conductor, rules, each, repeats) for rules in each_count for each in lineups]
        )
        conductor.run([job for rules in each_count for job in dial_jobs(conductor, rules, rungs)])

    @cached_property
    def _steps(self) -> list[_Step]:
        outcomes = self._outcomes_of(Rung)
        return [_Step(outcome, len(outcomes)) for outcome in outcomes]

    @property
    def _dials(self) -> list[tuple[Outcome[Dial], Outcome[Dial]]]:
        """At each player count: the games without mistakes, and those of beginners."""
        outcomes = self._outcomes_of(Dial)
        return list(zip(outcomes[::2], outcomes[1::2], strict=False))

    def _lead(self, step: _Step) -> str:
        return f"{players_text(step.players)}: " if len(self._base_setups()) > 1 else ""

    def _heading(self) -> str:
        return f"luck and skill, {players_heading(self._base_setups())}"

    def _subtitle(self) -> str:
        each = f"each deal {self._own.replicates} times in each seating"
        rungs = dict.fromkeys(label for step in self._steps for label in reversed(step.labels))
        return subtitle(self._run, self._base_setups(), each, f"the ladder {', '.join(rungs)}")

    def _findings(self) -> list[str]:
        tops = {step.players: step for step in self._steps}.values()
        climbs = [self._lead(step) + step.on_wins() for step in self._steps if step.labels[1:]]
        return [
            *(climbs or ["The ladder has one rung. Add --search, or name more with -s."]),
            *(on_beginners(*each) for each in self._dials),
            *(self._lead(step) + step.on_shares() for step in tops),
            "These shares depend on the line-up: a wider gap in skill leaves less to other causes.",
        ]

    def _ladder(self) -> Section:
        climbs = [step for step in self._steps if step.labels[1:]]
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
        panels = {
            players: Intervals(
                "",
                "",
                [Mark(step.lineup, step.win_rate, "", step.fair_share) for step in steps],
                "win rate",
                "fair share",
            )
            for players, steps in grouped(climbs, lambda step: step.players).items()
        }
        chart = by_count("ladder", "Each rung against the one below", panels)
        note = "The upper rung holds each seat or team in turn. These intervals hold all at once."
        readable = [row | {"fair_share": percent(row["fair_share"])} for row in rows]
        shown = ResultTable("", readable, headings={"name": "strategy"})
        table = ResultTable("ladder", rows, "The ladder", note, shown_as=shown)
        return Section("Skill", [chart, table] if climbs else [table])

    def _variance(self) -> Section:
        rows = [{"players": s.players, "lineup": s.lineup, **s.shares} for s in self._steps]
        panels = {
            players: Intervals(
                "",
                "",
                [Mark(c, s.shares[c], s.lineup) for s in steps for c in CAUSES],
                "share of the variance",
                bars=True,
            )
            for players, steps in grouped(self._steps, lambda step: step.players).items()
        }
        title = "What the variance of a seat's relative score comes from"
        note = (
            "Cards: what the deal gives a seat, whoever sits there. Rest: the strategies' random "
            "choices, and how a strategy suits a deal or a seat. Strategies that never choose at "
            "random replay a deal exactly, so some of the rest then counts as cards."
        )
        return Section(
            "Luck",
            [
                by_count("variance", title, panels),
                ResultTable("variance", rows, title, note, headings={"lineup": "line-up"}),
            ],
        )

    def _sections(self) -> list[Section]:
        return [self._ladder(), self._variance(), beginners_section(self._outcomes_of(Dial))]


def skill(
    game: str | Game,
    *,
    search: bool = False,
    master: bool = False,
    replicates: int | str | None = None,
    **common: Unpack[StudyArguments],
) -> Skill:
    """Play each rung of a ladder against the one below, and divide the scores' variance.

    `skill(game, players="all").variance`

    `strategies` are the rungs, weakest first; by default the game's own. `master` adds the
    game's trained player on top, and `search` that strategy, with a hundredth of the games. Each
    deal is played `replicates` times in each seating. The top rung also plays every seat, as it is
    and with mistakes, to show whether the seats are as fair among beginners.
    """
    own = {"search": search, "master": master, "replicates": replicates}
    return Skill._perform(game, own, **common)
