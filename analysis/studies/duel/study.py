"""`duel`: play two strategies until it is clear which is stronger, or that they are close."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

from meeplesim._src.analysis.conduct.conductor import Conductor, StudyArguments
from meeplesim._src.analysis.conduct.head_to_head import head_to_head, how_seated, on_draws
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.charts import Chart, Curves, Intervals, Mark
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import parse_share
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.sequential import Shares, Verdict
from meeplesim._src.analysis.stats.sides import rate_per_share
from meeplesim._src.analysis.studies.duel.notes import Contest, DuelArguments, Duelling, DuelNotes
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.play.jobs import Job, Outcome
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.strategies.lineup import StrategySpec

_USUAL_MARGIN = 0.01
_USUAL_ALPHA = 0.05
_GAMES_BETWEEN_LOOKS = 1000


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
        a, b = self._rate(shares), self._rate(shares.opponents)
        return Estimate(a.value - b.value, a.low - b.high, a.high - b.low, "rate_difference")


class Duel(Study):
    """The result of `duel`."""

    verdicts = Tabled("The win rates and the verdict at each player count.")
    verdict = Value[Any]("About the first strategy; by count if there are several.")
    first = Value[str]("One strategy.")
    second = Value[str]("The other.")
    margin = Value[float]("The difference within which they count as equal.")
    alpha = Value[float]("The accepted chance of a wrong verdict.")

    _command = "duel"
    _purposes = (Duelling,)
    _own: DuelArguments
    _notes: DuelNotes
    _outcomes: list[Outcome[Duelling]]
    _positional = ("game", "first", "second")
    _usual_games = 1_000_000
    _usual_players = 2

    @classmethod
    def _conduct(
        cls,
        conductor: Conductor,
        first: StrategySpec = "",
        second: StrategySpec = "",
        margin: float | str = _USUAL_MARGIN,
        alpha: float | str = _USUAL_ALPHA,
    ) -> None:
        if conductor.named_entrants or conductor.fixed_seats:
            raise InputError("a duel seats only its two strategies, and always rotates them")
        a, b = conductor.make_entrants([first, second])
        if a.label == b.label:
            raise InputError(f"both sides are {a.label}; a duel needs two different strategies")
        margin, alpha = parse_share(margin, "margin"), parse_share(alpha, "alpha")
        conductor.own = DuelArguments(a.label, b.label, margin, alpha)
        batches = conductor.at_each_count(
            lambda count: head_to_head(conductor.rules(count), a, b, conductor.seed)
        )
        conductor.notes = notes = DuelNotes(alpha / len(batches))
        conductor.run(
            [
                Job(
                    Duelling(),
                    (batch,),
                    batch.deals_for(conductor.games),
                    _Test(batch.setup, margin, notes.alpha_each).is_decided,
                    batch.deals_for(_GAMES_BETWEEN_LOOKS),
                )
                for batch in batches
            ]
        )

    def _test(self, outcome: Outcome[Duelling]) -> _Test:
        margin, alpha = self._own.margin, self._notes.alpha_each
        return _Test(outcome.setups[0], margin, alpha)

    @cached_property
    def _verdicts(self) -> list[dict[str, Any]]:
        rows = []
        for outcome in self._outcomes:
            test, shares = self._test(outcome), outcome.summary.now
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
        return self._own.first, self._own.second

    @property
    def _margin(self) -> str:
        return f"{100 * self._own.margin:g} pp"

    def _json_values(self) -> dict[str, Any]:
        verdicts = {str(row["players"]): row["verdict"] for row in self._verdicts}
        return super()._json_values() | {
            **vars(self._own),
            "verdict": verdicts if self._several_counts else self._verdicts[0]["verdict"],
        }

    def _heading(self) -> str:
        return " against ".join(self._names)

    def _subtitle(self) -> str:
        counts = players_text(row["players"] for row in self._verdicts)
        return (
            f"{self._games:,} games; {counts}, {how_seated(self._base_setups())}; "
            f"margin {self._margin}; seed {self._common.seed}."
        )

    def _sentence(self, row: dict[str, Any], outcome: Outcome[Duelling]) -> str:
        (first, second), difference = self._names, row["difference"]
        rates = (
            f"After {row['games']:,} games {first} wins {row['first_win_rate']} of its games and "
            f"{second} {row['second_win_rate']}, a difference of {difference}."
        )
        if row["verdict"] == "within_margin":
            return f"{first} and {second} are within {self._margin} of each other. {rates}"
        if row["verdict"] == "undecided":
            why = "at the cap on games" if outcome.finished else "when the run stopped"
            return f"Undecided {why}, which does not mean equal. {rates}"
        is_slight = max(-difference.low, difference.high) < self._own.margin
        slightly = f", but by less than {self._margin}" if is_slight else ""
        return f"{first} is {row['verdict']} than {second}{slightly}. {rates}"

    def _findings(self) -> list[str]:
        several = len(self._verdicts) > 1
        findings = [
            (f"{players_text(row['players'])}: " if several else "") + self._sentence(row, outcome)
            for row, outcome in zip(self._verdicts, self._outcomes, strict=True)
        ]
        alpha = self._own.alpha
        return [
            *findings,
            *on_draws([setup for setup in self._base_setups() if not setup.has_wins]),
            f"This test errs in at most {percent(alpha)} of duels"
            f"{', counting all the player counts together' * several}. Its "
            f"{100 * (1 - alpha):g}% intervals allow for stopping early, so they are wider "
            "than usual.",
        ]

    def _course(self, outcome: Outcome[Duelling]) -> list[Chart]:
        test, contest = self._test(outcome), outcome.summary
        games = outcome.setups[0].games_per_deal
        looks = [(each.deals * games, test.difference(each)) for each in contest.earlier]
        looks.append((outcome.games, test.difference(contest.now)))
        name = f"course_{test.setup.players}" if len(self._outcomes) > 1 else "course"
        title = f"How the evidence grew, {players_text(test.setup.players)}"
        chart = Curves(name, title, {"": looks}, "games", "difference in win rate", 0, "equal")
        return [chart] if contest.earlier else []

    def _sections(self) -> list[Section]:
        (first, second), rows = self._names, self._verdicts
        marks = [
            Mark(f"{players_text(row['players'])}", row["difference"], reference=0) for row in rows
        ]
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
        courses = [course for outcome in self._outcomes for course in self._course(outcome)]
        return [Section("Verdict", [chart, table]), Section("The course of the duel", courses)]


def duel(
    game: str | Game,
    first: StrategySpec,
    second: StrategySpec,
    *,
    margin: float | str = _USUAL_MARGIN,
    alpha: float | str = _USUAL_ALPHA,
    **common: Unpack[StudyArguments],
) -> Duel:
    """Play `first` against `second` until one is shown stronger, or both to be within `margin`.

    `duel(game, "expert", "greedy", margin="1%").verdict`

    The verdict is about the first: "stronger", "weaker", "within_margin", or "undecided" once
    `games`, the cap, is reached. `alpha` is the accepted chance of a wrong verdict.
    """
    own = {"first": first, "second": second, "margin": margin, "alpha": alpha}
    return Duel._perform(game, own, **common)
