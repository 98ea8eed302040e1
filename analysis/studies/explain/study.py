"""`explain`: what does a strong player do differently, and which of that is worth copying?"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Unpack

from meeplesim._src.analysis.adapt.optimiser import Candidate
from meeplesim._src.analysis.conduct.head_to_head import paired_job
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings.sentences import counted, joined, players_text
from meeplesim._src.analysis.output.charts import Intervals, Mark
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.panel.costs import Costs, rounded
from meeplesim._src.analysis.request.arguments import StudyRequest, optional_count
from meeplesim._src.analysis.request.declarations import (
    Form,
    OptionalPlayer,
    Player,
    Quantity,
    StudyArguments,
)
from meeplesim._src.analysis.stats.estimates import Estimate
from meeplesim._src.analysis.stats.sides import merit
from meeplesim._src.analysis.stats.summary import Summaries, Summary
from meeplesim._src.analysis.studies.explain.guesses import Tip
from meeplesim._src.analysis.studies.explain.search import ComparingPlayers, TipSearch, following
from meeplesim._src.analysis.studies.moves.jobs import CountingMoves, counting_job
from meeplesim._src.sim.basics.command_line import quoted
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Integer
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.move_rules.kinds import KindReader
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.probes.splits import parts_of
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.strategies.lineup import fill_seats

_USUAL_TIPS = 5
_TIPS = Integer(_USUAL_TIPS, 0, 20, help="")
_SECONDS_FOR_A_TIP, _MOST_GAMES_FOR_A_TIP = 30, 2_000_000
_SECONDS_FOR_A_PLAYER, _MOST_GAMES_FOR_A_PLAYER = 2, 40_000
_MOST_HABITS_SHOWN = 12
_RARE = 0.02
"""A kind of move that neither player makes so often in a game is not shown."""


@dataclass(frozen=True)
class ExplainNotes:
    opponents: list[str]
    tips: list[Tip] = field(default_factory=list)


def _watching_jobs(
    rules: Rules, players: list[Entrant], opponents: list[Entrant], seed: int, games: int
) -> list[Job[Any]]:
    """Return the jobs that measure both players, and count their moves, on the same deals."""
    paired = paired_job(ComparingPlayers("players"), rules, players, opponents, seed, games)
    parts = parts_of(paired.batches[0], KindReader(rules.game, {}, rules.values).usual())
    return [paired, *(counting_job(batch, parts, games) for batch in paired.batches)]


class Explanation(Study):
    """The result of `explain`."""

    tips = Tabled("Each tip: its sentence, its rule for `like`, and its worth.")
    habits = Tabled("How often each player makes each kind of move.")
    sources = Tabled("Each player's points from each source.")
    strategy = Value[str]("The weaker player with all the tips, as `-s` takes it.")
    opponents = Value[list[str]]("The opponents in all these games.")

    _purposes = (ComparingPlayers, CountingMoves, Candidate)
    _notes: ExplainNotes

    def _paired(self, step: str) -> Summaries | None:
        outcomes = self._outcomes_of(ComparingPlayers)
        return next((each.summary for each in outcomes if each.purpose.step == step), None)

    @cached_property
    def _players(self) -> tuple[Summary, Summary]:
        """The summaries of the weak player and of the strong one."""
        weak, strong = self._outcomes_of(ComparingPlayers)[0].summary
        return weak, strong

    def _has_results(self) -> bool:
        return len(self._outcomes_of(CountingMoves)) == 2

    def _base_setups(self) -> list[Setup]:
        return [self._players[0].setup]

    def _result_of(self, summary: Summary) -> Estimate:
        return summary.estimate(merit(summary.setup), 0)

    def _wins_or_scores(self, summary: Summary) -> str:
        return f"{'wins' if summary.setup.has_wins else 'scores'} {self._result_of(summary)}"

    @cached_property
    def _tips(self) -> list[dict[str, Any]]:
        if not (played := self._paired("tips")):
            return []
        tips = self._notes.tips
        base, *others = played
        alone = others[: len(tips)]
        together = [alone[0], *others[len(tips) :]]
        measure = merit(base.setup)
        return [
            {
                "tip": tip.sentence,
                "use": tip.use,
                "rule": tip.rule,
                "worth": by_itself.difference(base, measure, 0),
                "worth_with_earlier": with_earlier.difference(base, measure, 0),
            }
            for tip, by_itself, with_earlier in zip(tips, alone, together, strict=True)
        ]

    @property
    def _advised(self) -> Summary:
        played = self._paired("tips")
        return played[-1] if played else self._players[0]

    @cached_property
    def _habits(self) -> list[dict[str, Any]]:
        weak, strong = self._outcomes_of(CountingMoves)
        rows = []
        for place, kind in enumerate(weak.purpose.kinds):
            row: dict[str, Any] = {"kind": kind}
            for column, measure in (("pick_rate", "pick_rate"), ("per_game", "taken")):
                for who, outcome in (("strategy", strong), ("versus", weak)):
                    row[f"{who}_{column}"] = outcome.summary[measure].estimate((place,))
            rows.append(row)
        return rows

    @cached_property
    def _striking_habits(self) -> list[dict[str, Any]]:
        """The kinds of move whose pick rates clearly differ, the largest difference first."""

        def gap(row: dict[str, Any]) -> float:
            one, other = row["strategy_pick_rate"], row["versus_pick_rate"]
            is_common = max(row["strategy_per_game"].value, row["versus_per_game"].value) > _RARE
            if not (is_common and one.defined and other.defined):
                return 0
            return float(max(one.low - other.high, other.low - one.high))

        rows = sorted((row for row in self._habits if gap(row) > 0), key=gap, reverse=True)
        return rows[:_MOST_HABITS_SHOWN]

    @cached_property
    def _sources(self) -> list[dict[str, Any]]:
        weak, strong = self._players
        return [
            {
                "source": source,
                "strategy_points": strong.estimate("strategy_points", place, 0),
                "versus_points": weak.estimate("strategy_points", place, 0),
                "difference": strong.difference(weak, "strategy_points", place, 0),
            }
            for place, source in enumerate(weak.setup.game.sources)
        ]

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {
            "strategy": self._advised.setup.labels[0],
            "opponents": self._notes.opponents,
        }

    def _heading(self) -> str:
        return f"what {self._arguments.strategy} does differently from {self._arguments.versus}"

    def _subtitle(self) -> str:
        players = players_text(self._players[0].setup.players)
        return f"{players}; {self._games:,} games; seed {self._arguments.seed}."

    def _findings(self) -> list[str]:
        weak, strong = self._players
        first, second = self._arguments.strategy, self._arguments.versus
        rivals = joined(self._notes.opponents)
        among = "" if weak.setup.is_cooperative else f" among {rivals}"
        findings = [
            f"In one seat{among}, {first} {self._wins_or_scores(strong)} and "
            f"{second} {self._wins_or_scores(weak)}."
        ]
        if self._striking_habits:
            row = self._striking_habits[0]
            findings.append(
                f"They differ most in {row['kind']}. When it is on offer, {first} chooses it "
                f"{row['strategy_pick_rate']} of the time, and {second} {row['versus_pick_rate']}."
            )
        best = max(self._sources, key=lambda row: row["difference"].value, default=None)
        if best and best["difference"].low > 0:
            source = best["source"].replace("_", " ")
            findings.append(f"{first} gains most from {source}: {best['difference']} points.")
        for number, row in enumerate(self._tips, 1):
            findings.append(f"Tip {number}: {row['tip']} By itself it is worth {row['worth']}.")
        if self._tips:
            tips = counted(len(self._tips), "tip")
            findings.append(
                f"With {tips}, {second} {self._wins_or_scores(self._advised)} on fresh deals."
            )
            if among:
                findings.append(
                    f"The tips were found and measured against {rivals}. Against other players "
                    "they may be worth less, or do harm; name those with -s."
                )
        elif self._arguments.tips and not self._run.partial:
            findings.append(f"No tip was found that clearly helps {second}. Try a larger --budget.")
        return findings

    def _closing_lines(self) -> list[str]:
        return [f"Use: -s {quoted(self._advised.setup.labels[0])}"] if self._tips else []

    def _tips_section(self) -> Section:
        marks = [
            Mark(f"tip {number}", row[key], series, reference=0)
            for number, row in enumerate(self._tips, 1)
            for key, series in (("worth", "by itself"), ("worth_with_earlier", "with earlier tips"))
        ]
        axis = "change in " + ("win rate" if self._players[0].setup.has_wins else "score")
        table = ResultTable(
            "tips",
            self._tips,
            f"Tips for {self._arguments.versus}",
            "A worth is the gain over playing without tips, on deals that the search never saw.",
            hidden=["tip"],
            signed=["worth", "worth_with_earlier"],
            headings={"worth": "worth by itself", "worth_with_earlier": "with earlier tips"},
        )
        charts = [Intervals("tips", "What each tip is worth", marks, axis, "no gain")]
        return Section("Tips", [*charts, table] if marks else [table])

    def _sections(self) -> list[Section]:
        names = {"strategy": self._arguments.strategy, "versus": self._arguments.versus}
        columns = {"pick_rate": "picks", "per_game": "a game", "points": "points"}
        headings = {
            f"{who}_{key}": f"{name} {words}"
            for who, name in names.items()
            for key, words in columns.items()
        }
        marks = [
            Mark(row["kind"], row[f"{who}_pick_rate"], name)
            for row in self._striking_habits
            for who, name in names.items()
        ]
        habits = ResultTable(
            "habits",
            self._habits,
            "Where they differ most",
            "A pick rate is how often a kind of move is chosen when it is on offer.",
            shown_as=ResultTable("", self._striking_habits, headings=headings),
        )
        scoring = [row for row in self._sources if not row["difference"].is_always_zero]
        sources = ResultTable(
            "sources",
            self._sources,
            "Points in a game, by source",
            shown_as=ResultTable("", scoring, headings=headings, signed=["difference"]),
        )
        chart = Intervals("habits", "How often each chooses a move", marks, "pick rate")
        return [
            self._tips_section(),
            Section("Moves", [chart, habits] if marks else [habits]),
            Section("Points", [sources]),
        ]


@study(without=["fixed_seats"])
def explain(
    game: str | Game,
    strategy: Player,
    *,
    versus: OptionalPlayer = None,
    tips: Annotated[int, Form("N", int)] = _USUAL_TIPS,
    budget: Quantity = None,
    **common: Unpack[StudyArguments],
) -> Plan[Explanation]:
    """Say what a strong player does differently from a weaker one, and find tips for the weaker.

    Args:
        strategy: The strong player.
        versus: The weaker player; by default the game's default strategy.
        tips: The most tips to find; 5 by default. It stops sooner if it finds no more that help.
        budget: Games for the search, for all the tips together.
        strategies: The opponents; by default the weaker player.
        games: Games that measure each tip on fresh deals; 100k by default.

    Returns:
        The tables `tips`, `habits` and `sources`, and `strategy`, which follows all the tips.

    Example:
        ms.explain(game, "master", versus="expert", players=4).tips
    """
    request = StudyRequest(game, common, extra_seats=1)
    if len(request.counts) > 1:
        raise InputError("tips differ with the number of players, so give --players one number")
    usual = request.game.default_strategy
    strong, weak = request.make_entrants([strategy, usual if versus is None else versus])
    if strong.label == weak.label:
        raise InputError(f"both players are {weak.label}; name another one with --versus")
    most = int(_TIPS.validated("tips", tips))
    games = optional_count(budget, "budget")
    rules = request.rules(request.counts[0])
    opponents = fill_seats(request.named_entrants or [weak], max(len(rules.sides) - 1, 1))
    notes = ExplainNotes(list(dict.fromkeys(each.label for each in opponents)))

    def play(runner: Runner) -> None:
        costs = Costs(request, [rules])
        seed = request.seed
        usual_effort = max(each.effort for each in (weak, *opponents))
        effort = max(usual_effort, strong.effort)
        watched = costs.games_to_play(_SECONDS_FOR_A_PLAYER, effort, _MOST_GAMES_FOR_A_PLAYER)
        watched = min(rounded(watched), request.games)
        runner.run(_watching_jobs(rules, [weak, strong], opponents, seed, watched))

        for_a_tip = costs.games_to_play(_SECONDS_FOR_A_TIP, usual_effort, _MOST_GAMES_FOR_A_TIP)
        for_a_tip = rounded(for_a_tip if games is None else games / max(most, 1))
        TipSearch(request, runner, rules, strong, weak, opponents, for_a_tip, notes.tips).find(most)
        if notes.tips:
            alone = [[tip] for tip in notes.tips]
            together = [notes.tips[: count + 1] for count in range(1, len(notes.tips))]
            players = [following(rules, weak, each) for each in ([], *alone, *together)]
            runner.run(
                [
                    paired_job(
                        ComparingPlayers("tips"), rules, players, opponents, seed, request.games
                    )
                ]
            )

    checked = {"strategy": strong.label, "versus": weak.label, "tips": most, "budget": games}
    return Plan(request, play, checked, notes)
