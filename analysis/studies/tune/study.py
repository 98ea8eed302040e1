"""`tune`: optimise a strategy's parameters, and confirm the gain on fresh deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Annotated, Any, Unpack

from meeplesim._src.analysis.adapt.adapting import Improvement
from meeplesim._src.analysis.adapt.optimiser import Candidate, Tuner
from meeplesim._src.analysis.conduct.head_to_head import paired_job
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.findings.sentences import counted, players_text
from meeplesim._src.analysis.output.charts import Curves, Intervals, Mark
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.tables import ResultTable, data_table
from meeplesim._src.analysis.request.arguments import StudyRequest, optional_count
from meeplesim._src.analysis.request.declarations import Form, Player, Quantity, StudyArguments
from meeplesim._src.analysis.request.vary import Vary
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.sides import merit
from meeplesim._src.analysis.stats.summary import Measuring
from meeplesim._src.analysis.studies.tune.ranges import range_text, ranges_to_tune
from meeplesim._src.sim.basics.command_line import quoted
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import ImpossibleError, Rules
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.strategies.lineup import fill_seats

_USUAL_BUDGET = 500_000


@dataclass(frozen=True)
class TuneNotes:
    ranges: dict[str, str]
    """The range of each parameter that is tuned."""
    opponents: list[str]


class _Confirmation(Improvement):
    """The strategy before and after tuning, on the same fresh deals."""

    @property
    def recommended(self) -> str:
        return (self.after if self.improved else self.before).setup.labels[0]

    def sentence(self) -> str:
        name = self.before.setup.strategies[0].name
        gain = self.gain
        setup = self.before.setup
        before, after = (s.estimate(merit(setup), 0) for s in (self.before, self.after))
        if self.after.plays_like(self.before):
            return f"No gain: the search came back to the values that {name} already has."
        does = f"wins {after} of its games" if setup.has_wins else f"scores {after}"
        rates = f"on fresh deals the tuned {name} {does}, and the untuned {before}"
        if not setup.is_cooperative:
            rates += f" (fair share {percent(self.before.fair_share())})"
        if self.improved:
            return f"Tuning gains {gain}: {rates}.{self.caveat}"
        if gain.high < 0:
            return f"No gain: {rates}, a change of {gain}. Keep the values that it has."
        return (
            f"No detectable gain: {rates}, a change of {gain}. Keep the values that it has, or "
            "try a larger --budget and more --games."
        )


class Tuning(Study):
    """The result of `tune`."""

    confirmation = Tabled("The win rate before and after, on fresh deals.")
    parameters = Tabled("Each parameter before and after.")
    generations = Tabled("The win rate along the search.")
    strategy = Value[str]("The strategy that was tuned.")
    recommended = Value[Any]("The strategy to use; by count if there are several.")

    _purposes = (Measuring, Candidate)
    _notes: TuneNotes

    @cached_property
    def _confirmations(self) -> list[_Confirmation]:
        return _Confirmation.of_each(self._outcomes_of(Measuring))

    def _has_results(self) -> bool:
        return bool(self._confirmations)

    def _base_setups(self) -> list[Setup]:
        return [each.before.setup for each in self._confirmations]

    def _json_values(self) -> dict[str, Any]:
        values = {each.players: each.recommended for each in self._confirmations}
        return super()._json_values() | {
            "strategy": self._arguments.strategy,
            "recommended": self._one_or_by_count(values),
        }

    def _heading(self) -> str:
        return f"tuning {self._base_setups()[0].strategies[0].name}"

    def _subtitle(self) -> str:
        searched = sum(outcome.games for outcome in self._outcomes_of(Candidate))
        opponents = ""
        if not self._base_setups()[-1].is_cooperative:
            opponents = f", against {sentences.joined(list(dict.fromkeys(self._notes.opponents)))}"
        return (
            f"{sentences.counted(len(self._notes.ranges), 'parameter')}"
            f"{opponents}; {self._players_text}; "
            f"{searched:,} games to search and {self._games - searched:,} to confirm; "
            f"seed {self._arguments.seed}."
        )

    def _findings(self) -> list[str]:
        findings = [
            self._count_label(each.players) + each.sentence() for each in self._confirmations
        ]
        if any(c.improved and not c.before.setup.is_cooperative for c in self._confirmations):
            findings.append("The gain is against these opponents; against others it may differ.")
        return findings

    def _closing_lines(self) -> list[str]:
        return [
            f"{self._count_label(each.players)}{'Use' if each.improved else 'Keep'}: "
            f"-s {quoted(each.recommended)}"
            for each in self._confirmations
        ]

    def _results(self) -> Section:
        rows: list[dict[str, Any]] = []
        for each in self._confirmations:
            measure = merit(each.before.setup)
            name = measure.removeprefix("strategy_")
            rows.append(
                {
                    "players": each.players,
                    f"{name}_before": each.before.estimate(measure, 0),
                    f"{name}_after": each.after.estimate(measure, 0),
                    "gain": each.gain,
                    "improved": each.improved,
                    "tuned": each.after.setup.labels[0],
                }
            )
        marks = [Mark(players_text(row["players"]), row["gain"], reference=0) for row in rows]
        axis = "change in " + ("win rate" if rows[0]["gain"].is_share else "score")
        note = "Both play the same deals, which the search never saw, so the gain is paired."
        chart = Intervals("gain", "What tuning gains", marks, axis, "no gain")
        table = ResultTable("confirmation", rows, "On fresh deals", note, hidden=["tuned"])
        return Section("Confirmation", [chart, table])

    def _parameters(self) -> Section:
        rows = [
            {
                "players": each.players,
                "parameter": name,
                "range": tried,
                "before": each.before.setup.strategies[0].params[name],
                "after": each.after.setup.strategies[0].params[name],
            }
            for each in self._confirmations
            for name, tried in self._notes.ranges.items()
        ]
        lines: dict[str, dict[str, Any]] = {}
        for row in rows:
            heading = "after" + self._count_label(row["players"], ", {}")
            line = lines.setdefault(row["parameter"], {"parameter": row["parameter"]})
            line |= {"range": row["range"], "before": format_value(row["before"])}
            line[heading] = format_value(row["after"])
        note = "A parameter that matters little drifts, so a changed value alone proves nothing."
        shown = ResultTable("", list(lines.values()))
        return Section(
            "Parameters",
            [ResultTable("parameters", rows, "Values found", note, shown_as=shown)],
            " ".join(self._closing_lines()),
        )

    def _progress(self) -> Section:
        rates: dict[tuple[int, int], list[Estimate]] = {}
        for outcome in self._outcomes_of(Candidate):
            if outcome.purpose.generation:
                place = (outcome.setups[0].players, outcome.purpose.generation)
                rates.setdefault(place, []).append(outcome.summary.win_rate.estimate())
        rows: list[dict[str, Any]] = [
            {"players": players, "generation": generation, "win_rate": _average(estimates)}
            for (players, generation), estimates in rates.items()
        ]
        series: dict[str, list[tuple[float | str, Estimate]]] = {}
        for row in rows:
            points = series.setdefault(players_text(row["players"]), [])
            points.append((row["generation"], row["win_rate"]))
        chart = Curves("generations", "The average candidate", series, "generation", "win rate")
        intro = "If the curve still rises at its end, a larger budget may find more."
        return Section("The search", [chart, data_table("generations", rows)], intro)

    def _sections(self) -> list[Section]:
        return [self._results(), self._parameters(), self._progress()]


def _average(rates: Sequence[Estimate]) -> Estimate:
    """Average the rates and their bounds. The errors do not cancel, as the deals are shared."""
    value, low, high = map(fmean, zip(*((e.value, e.low, e.high) for e in rates), strict=True))
    return Estimate(value, low, high, "rate")


@study(without=["fixed_seats"])
def tune(
    game: str | Game,
    strategy: Player,
    *,
    vary: Annotated[Vary | None, Form("PARAM[=LOW..HIGH]", list[str])] = None,
    budget: Quantity = None,
    **common: Unpack[StudyArguments],
) -> Plan[Tuning]:
    """Optimise a strategy's parameters against some opponents, and confirm the gain.

    Args:
        strategy: The strategy to tune.
        vary: The parameters to tune, each with a range if you like; by default all of them.
        budget: Games for the search at each player count; 500k by default.
        strategies: The opponents. The last one fills the remaining seats.
        games: Games for the confirmation on fresh deals; 100k by default.

    Returns:
        A result whose `recommended` is the strategy to use: the tuned one if its gain is confirmed.

    Example:
        ms.tune(game, "expert", strategies="greedy", vary={"claim_at": (1, 5)}).recommended
    """
    request = StudyRequest(game, common, extra_seats=1)
    entrant, *_ = request.make_entrants([strategy, *request.entrants])
    params = ranges_to_tune(entrant, vary)
    games = optional_count(budget, "budget") or _USUAL_BUDGET

    def rules_with_room(players: int) -> Rules:
        rules = request.rules(players)
        named, sides = len(request.named_entrants), len(rules.sides)
        if named < sides:
            return rules
        if sides == 1:
            raise ImpossibleError(f"{entrant.label} has no opponents in this game, so leave out -s")
        room = f"over {sides} {'teams' if rules.teams else 'seats'}"
        raise ImpossibleError(f"{entrant.label} and {counted(named, 'opponent')} need {room}")

    each_count = request.at_each_count(rules_with_room)

    def play(runner: Runner) -> None:
        for rules in each_count:
            opponents = fill_seats(request.entrants, max(len(rules.sides) - 1, 1))
            tuner = Tuner(runner, [(rules, opponents)], request.fresh_seed(0))
            both = [entrant, tuner.tuned(entrant, params, games, must_beat=False)]
            runner.run(
                [paired_job(Measuring(), rules, both, opponents, request.seed, request.games)]
            )

    ranges = {name: range_text(option) for name, option in params.items()}
    varied = [f"{name}={text}" for name, text in ranges.items()] if vary else []
    notes = TuneNotes(ranges, [opponent.label for opponent in request.entrants])
    return Plan(request, play, {"strategy": entrant.label, "vary": varied, "budget": games}, notes)
