"""`duel`: play two strategies until it is clear which is stronger, or that they are close."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Unpack

import numpy as np

from meeplesim._src.analysis.conduct.head_to_head import head_to_head, how_seated, on_draws
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.charts import Chart, Curves, Intervals, Mark
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import StudyRequest, parse_share
from meeplesim._src.analysis.request.declarations import Player, Share, StudyArguments
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.histogram import Histogram
from meeplesim._src.analysis.stats.sequential import Shares, Verdict
from meeplesim._src.analysis.stats.sides import (
    first_sides_share,
    games_cut_short,
    rate_per_share,
    win_rates_of_two,
)
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.faults import MOST_SEATS
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.play.jobs import Job, Outcome, Purpose, Tag
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.setup import Setup

_PARTS_OF_A_WIN = math.lcm(*range(1, MOST_SEATS + 1))
"""A win is counted in this many parts, so that any number of players can share it exactly."""
_BETWEEN_LOOKS = 1.25
"""A contest remembers how it stood each time that it has grown by this factor."""
_GAMES_BETWEEN_LOOKS = 1000


@dataclass(frozen=True)
class DuelNotes:
    alpha_each: float
    """The error rate for each player count. They add up to `alpha`."""


@dataclass(frozen=True)
class Contest:
    """Strategy 0's share of each deal's wins, as it stands and as it stood at earlier looks."""

    now: Shares
    cut_short: int
    outright: tuple[Shares, ...] = ()
    """If a game can end without a winner, the share that each strategy won."""
    earlier: tuple[Shares, ...] = ()

    def __add__(self, other: "Contest") -> "Contest":
        is_due = not self.earlier or self.now.deals >= _BETWEEN_LOOKS * self.earlier[-1].deals
        earlier = (*self.earlier, self.now) if is_due else self.earlier
        outright = tuple(map(Shares.__add__, self.outright, other.outright))
        return Contest(self.now + other.now, self.cut_short + other.cut_short, outright, earlier)


@dataclass(frozen=True)
class Duelling(Purpose[Contest]):
    mark: ClassVar[Tag] = {"summary": "contest"}

    def summarise(self, chunk: Sequence[Rows]) -> Contest:
        (rows,) = chunk
        whole = _PARTS_OF_A_WIN * rows.setup.games_per_deal
        shares = [first_sides_share(rows)]
        if rows.setup.says_who_won:
            shares += [*win_rates_of_two(rows) / rate_per_share(rows.setup)]
        now, *outright = (
            Shares(Histogram.of(np.rint(each * whole).astype(np.int64)), whole) for each in shares
        )
        return Contest(now, games_cut_short(chunk), tuple(outright))


@dataclass(frozen=True)
class _Test:
    """The sequential test at one player count."""

    setup: Setup
    margin: float
    alpha: float

    def verdict(self, shares: Shares) -> Verdict:
        return shares.verdict(self.margin / (2 * rate_per_share(self.setup)), self.alpha)

    def is_decided(self, contest: Contest) -> bool:
        return self.verdict(contest.now) != "undecided"

    def _rate(self, shares: Shares) -> Estimate:
        most = rate_per_share(self.setup)
        value, low, high = (most * share for share in (shares.mean, *shares.bounds(self.alpha)))
        return Estimate(value, low, high, "rate")

    def win_rates(self, contest: Contest) -> list[Estimate]:
        return list(map(self._rate, contest.outright or (contest.now, contest.now.opponents)))

    def difference(self, shares: Shares) -> Estimate:
        a = self._rate(shares)
        b = self._rate(shares.opponents)
        return Estimate(a.value - b.value, a.low - b.high, a.high - b.low, "rate_difference")


class Duel(Study):
    """The result of `duel`."""

    verdicts = Tabled("The win rates and the verdict at each player count.")
    verdict = Value[Any]("The verdict on the first strategy, by player count if there are several.")
    first = Value[str]("The strategy that the verdict is about.")
    second = Value[str]("Its opponent.")
    margin = Value[float]("The difference within which they count as equal.")
    alpha = Value[float]("The accepted chance of a wrong verdict.")

    _purposes = (Duelling,)
    _notes: DuelNotes
    _outcomes: list[Outcome[Duelling]]

    def _test(self, outcome: Outcome[Duelling]) -> _Test:
        margin, alpha = self._arguments.margin, self._notes.alpha_each
        return _Test(outcome.setups[0], margin, alpha)

    @cached_property
    def _verdicts(self) -> list[dict[str, Any]]:
        rows = []
        for outcome in self._outcomes:
            test = self._test(outcome)
            shares = outcome.summary.now
            first, second = test.win_rates(outcome.summary)
            rows.append(
                {
                    "players": test.setup.players,
                    "verdict": test.verdict(shares),
                    "first_win_rate": first,
                    "second_win_rate": second,
                    "difference": test.difference(shares),
                    "games": outcome.games,
                    "deals": outcome.deals,
                }
            )
        return rows

    @property
    def _names(self) -> tuple[str, str]:
        return self._arguments.first, self._arguments.second

    @property
    def _margin(self) -> str:
        return f"{100 * self._arguments.margin:g} pp"

    def _json_values(self) -> dict[str, Any]:
        asked = {name: self._run.arguments[name] for name in ("first", "second", "margin", "alpha")}
        verdicts = {row["players"]: row["verdict"] for row in self._verdicts}
        return super()._json_values() | asked | {"verdict": self._one_or_by_count(verdicts)}

    def _heading(self) -> str:
        return " against ".join(self._names)

    def _subtitle(self) -> str:
        return (
            f"{self._games:,} games; {self._players_text}, {how_seated(self._base_setups())}; "
            f"margin {self._margin}; seed {self._arguments.seed}."
        )

    def _sentence(self, row: dict[str, Any], outcome: Outcome[Duelling]) -> str:
        first, second = self._names
        difference = row["difference"]
        rates = (
            f"After {row['games']:,} games {first} wins {row['first_win_rate']} of its games and "
            f"{second} {row['second_win_rate']}, a difference of {difference}."
        )
        if row["verdict"] == "within_margin":
            return f"{first} and {second} are within {self._margin} of each other. {rates}"
        if row["verdict"] == "undecided":
            why = "at the cap on games" if outcome.finished else "when the run stopped"
            return f"Undecided {why}, which does not mean equal. {rates}"
        is_slight = max(-difference.low, difference.high) < self._arguments.margin
        slightly = f", but by less than {self._margin}" if is_slight else ""
        return f"{first} is {row['verdict']} than {second}{slightly}. {rates}"

    def _findings(self) -> list[str]:
        together = ", counting all the player counts together" if len(self._verdicts) > 1 else ""
        findings = [
            self._count_label(row["players"]) + self._sentence(row, outcome)
            for row, outcome in zip(self._verdicts, self._outcomes, strict=True)
        ]
        alpha = self._arguments.alpha
        return [
            *findings,
            *on_draws([setup for setup in self._base_setups() if not setup.has_wins]),
            f"This test errs in at most {percent(alpha)} of duels{together}. Its "
            f"{100 * (1 - alpha):g}% intervals allow for stopping early, so they are wider "
            "than usual.",
        ]

    def _evidence_chart(self, outcome: Outcome[Duelling]) -> list[Chart]:
        test = self._test(outcome)
        contest = outcome.summary
        games = outcome.setups[0].games_per_deal
        looks = [(each.deals * games, test.difference(each)) for each in contest.earlier]
        looks.append((outcome.games, test.difference(contest.now)))
        name = f"course_{test.setup.players}" if len(self._outcomes) > 1 else "course"
        title = f"How the evidence grew, {players_text(test.setup.players)}"
        chart = Curves(name, title, {"": looks}, "games", "difference in win rate", 0, "equal")
        return [chart] if contest.earlier else []

    def _sections(self) -> list[Section]:
        (first, second), rows = self._names, self._verdicts
        marks = [Mark(players_text(row["players"]), row["difference"], reference=0) for row in rows]
        readable = [row | {"verdict": row["verdict"].replace("_", " the ")} for row in rows]
        headings = {"verdict": "A is", "first_win_rate": "A wins", "second_win_rate": "B wins"}
        table = ResultTable(
            "verdicts",
            rows,
            f"A is {first}, B is {second}",
            "A win rate is for each seat or team held, so 1 in their number is a fair share.",
            shown_as=ResultTable("", readable, hidden=["deals"], headings=headings),
        )
        title = f"{first} minus {second}"
        chart = Intervals("difference", title, marks, "difference in win rate", "equal")
        charts = [course for outcome in self._outcomes for course in self._evidence_chart(outcome)]
        return [Section("Verdict", [chart, table]), Section("The course of the duel", charts)]


@study(without=["strategies", "fixed_seats"])
def duel(
    game: str | Game,
    first: Player,
    second: Player,
    *,
    margin: Share = 0.01,
    alpha: Share = 0.05,
    **common: Unpack[StudyArguments],
) -> Plan[Duel]:
    """Play two strategies until one is shown to be stronger, or both to be about equal.

    Args:
        first: The strategy that the verdict is about.
        second: Its opponent.
        margin: Call them equal within this difference in win rate; 1% by default.
        alpha: The accepted chance of a wrong verdict; 5% by default.
        games: The most games to play; 1M by default.

    Returns:
        A result whose `verdict` is "stronger", "weaker", "within_margin" or "undecided".

    Example:
        ms.duel(game, "expert", "greedy", margin="1%").verdict
    """
    request = StudyRequest(game, common, usual_games=1_000_000, usual_players=2)
    a, b = request.make_entrants([first, second])
    if a.label == b.label:
        raise InputError(f"both sides are {a.label}; a duel needs two different strategies")
    margin = parse_share(margin, "margin")
    alpha = parse_share(alpha, "alpha")
    batches = request.at_each_count(
        lambda players: head_to_head(request.rules(players), a, b, request.seed)
    )
    notes = DuelNotes(alpha_each=alpha / len(batches))
    jobs = [
        Job(
            Duelling(),
            (batch,),
            batch.deals_for(request.games),
            until=_Test(batch.setup, margin, notes.alpha_each).is_decided,
            most_chunk_deals=batch.deals_for(_GAMES_BETWEEN_LOOKS),
        )
        for batch in batches
    ]
    checked = {"first": a.label, "second": b.label, "margin": margin, "alpha": alpha}
    return Plan(request, jobs, checked, notes)
