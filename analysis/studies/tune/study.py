"""`tune`: optimise a strategy's parameters, and confirm the gain on fresh deals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, Unpack

from meeplesim._src.analysis.adapt.challenge import Candidate
from meeplesim._src.analysis.adapt.optimiser import Tuner, challenge
from meeplesim._src.analysis.conduct.conductor import Conductor, StudyArguments
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.charts import Curves, Intervals, Mark
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate, percent
from meeplesim._src.analysis.stats.sides import merit
from meeplesim._src.analysis.stats.summary import Measuring, Summary
from meeplesim._src.analysis.studies.tune.notes import TuneArguments, TuneNotes
from meeplesim._src.analysis.studies.tune.ranges import range_text, ranges_to_tune
from meeplesim._src.sim.basics.command_line import quoted
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import format_value, parse_count
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import ImpossibleError, Rules
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.strategies.lineup import StrategySpec, fill_seats

_USUAL_BUDGET = 500_000


@dataclass(frozen=True)
class _Confirmation:
    """The strategy before and after tuning, on the same fresh deals."""

    before: Summary
    after: Summary
    comparisons: int

    @property
    def players(self) -> int:
        return self.before.setup.players

    @property
    def gain(self) -> Estimate:
        measure = merit(self.before.setup)
        return self.after.difference(self.before, measure, 0, comparisons=self.comparisons)

    @property
    def improved(self) -> bool:
        return self.gain.low > 0

    @property
    def recommended(self) -> str:
        return (self.after if self.improved else self.before).setup.labels[0]

    def sentence(self) -> str:
        name, gain = self.before.setup.strategies[0].name, self.gain
        setup = self.before.setup
        before, after = (s.estimate(merit(setup), 0) for s in (self.before, self.after))
        if self.after.plays_like(self.before):
            return f"No gain: the search came back to the values that {name} already has."
        does = f"wins {after} of its games" if setup.has_wins else f"scores {after}"
        rates = f"on fresh deals the tuned {name} {does}, and the untuned {before}"
        rates += (
            f" (fair share {percent(self.before.fair_share())})" if not setup.is_cooperative else ""
        )
        if self.improved:
            trifle = f" That is negligible: under {sentences.NEGLIGIBLE}."
            is_slight = gain.is_share and gain.high < NEGLIGIBLE_RATE
            return f"Tuning gains {gain}: {rates}.{trifle * is_slight}"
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
    strategy = Value[str]("The one that was tuned.")
    recommended = Value[Any]("The strategy to use; by count if there are several.")

    _command = "tune"
    _purposes = (Measuring, Candidate)
    _own: TuneArguments
    _notes: TuneNotes
    _positional = ("game", "strategy")
    _extra_seats = 1

    @classmethod
    def _conduct(
        cls,
        conductor: Conductor,
        strategy: StrategySpec = "",
        vary: Any = None,
        budget: int | float | str | None = None,
    ) -> None:
        if conductor.fixed_seats:
            raise InputError("tune always rotates the seats")
        entrant, *_ = conductor.make_entrants([strategy, *conductor.entrants])
        params = ranges_to_tune(entrant, vary)
        games = _USUAL_BUDGET if budget is None else parse_count(budget, "budget")
        ranges = {name: range_text(option) for name, option in params.items()}
        varied = [f"{name}={text}" for name, text in ranges.items() if vary]
        conductor.own = TuneArguments(entrant.label, varied, games)
        conductor.notes = TuneNotes(ranges, [opponent.label for opponent in conductor.entrants])

        def rules_with_room(players: int) -> Rules:
            rules, named = conductor.rules(players), len(conductor.named_entrants)
            if named >= (sides := len(rules.sides)):
                room = f"over {sides} {'teams' if rules.teams else 'seats'}"
                raise ImpossibleError(
                    f"{entrant.label} and {sentences.counted(named, 'opponent')} need {room}"
                    if sides > 1
                    else f"{entrant.label} has no opponents in this game, so leave out -s"
                )
            return rules

        for rules in conductor.at_each_count(rules_with_room):
            opponents = fill_seats(conductor.entrants, max(len(rules.sides) - 1, 1))
            tuner = Tuner(conductor, [(rules, opponents)], conductor.fresh_seed(0))
            best = tuner.tuned(entrant, params, games, must_beat=False)
            batches = tuple(
                challenge(rules, each, opponents, conductor.seed) for each in (entrant, best)
            )
            conductor.run([Job(Measuring(), batches, batches[0].deals_for(conductor.games))])

    @cached_property
    def _confirmations(self) -> list[_Confirmation]:
        played = [outcome.summary for outcome in self._outcomes_of(Measuring)]
        return [_Confirmation(before, after, len(played)) for before, after in played]

    def _has_results(self) -> bool:
        return bool(self._confirmations)

    def _base_setups(self) -> list[Setup]:
        return [each.before.setup for each in self._confirmations]

    def _json_values(self) -> dict[str, Any]:
        values = {str(each.players): each.recommended for each in self._confirmations}
        return super()._json_values() | {
            "strategy": self._own.strategy,
            "recommended": values if self._several_counts else self._confirmations[0].recommended,
        }

    def _heading(self) -> str:
        return f"tuning {self._base_setups()[0].strategies[0].name}"

    def _subtitle(self) -> str:
        searched = sum(outcome.games for outcome in self._outcomes_of(Candidate))
        setups = self._base_setups()
        opponents = f", against {sentences.joined(list(dict.fromkeys(self._notes.opponents)))}"
        opponents *= not setups[-1].is_cooperative
        return (
            f"{sentences.counted(len(self._notes.ranges), 'parameter')}"
            f"{opponents}; {players_text(setup.players for setup in setups)}; "
            f"{searched:,} games to search and {self._games - searched:,} to confirm; "
            f"seed {self._common.seed}."
        )

    def _prefix(self, players: int) -> str:
        return f"{players_text(players)}: " if len(self._confirmations) > 1 else ""

    def _findings(self) -> list[str]:
        findings = [self._prefix(each.players) + each.sentence() for each in self._confirmations]
        if any(c.improved and not c.before.setup.is_cooperative for c in self._confirmations):
            findings.append("The gain is against these opponents; against others it may differ.")
        return findings

    def _closing_lines(self) -> list[str]:
        return [
            f"{self._prefix(each.players)}{'Use' if each.improved else 'Keep'}: "
            f"-s {quoted(each.recommended)}"
            for each in self._confirmations
        ]

    def _results(self) -> Section:
        rows: list[dict[str, Any]] = [
            {
                "players": each.players,
                **{
                    f"{merit(s.setup).removeprefix('strategy_')}_{when}": s.estimate(
                        merit(s.setup), 0
                    )
                    for when, s in (("before", each.before), ("after", each.after))
                },
                "gain": each.gain,
                "improved": each.improved,
                "tuned": each.after.setup.labels[0],
            }
            for each in self._confirmations
        ]
        marks = [Mark(f"{players_text(row['players'])}", row["gain"], reference=0) for row in rows]
        axis = "change in " + ("win rate" if rows[0]["gain"].is_share else "score")
        note = "Both play the same deals, which the search never saw, so the gain is paired."
        return Section(
            "Confirmation",
            [
                Intervals("gain", "What tuning gains", marks, axis, "no gain"),
                ResultTable("confirmation", rows, "On fresh deals", note, hidden=["tuned"]),
            ],
        )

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
            heading = f"after, {players_text(row['players'])}" if self._prefix(0) else "after"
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
            points = series.setdefault(f"{players_text(row['players'])}", [])
            points.append((row["generation"], row["win_rate"]))
        return Section(
            "The search",
            [
                Curves("generations", "The average candidate", series, "generation", "win rate"),
                ResultTable("generations", rows, in_terminal=False, in_report=False),
            ],
            "If the curve still rises at its end, a larger budget may find more.",
        )

    def _sections(self) -> list[Section]:
        return [self._results(), self._parameters(), self._progress()]


def _average(rates: Sequence[Estimate]) -> Estimate:
    """The candidates share their deals, so their errors are not counted on to cancel."""
    value, low, high = map(fmean, zip(*((e.value, e.low, e.high) for e in rates), strict=True))
    return Estimate(value, low, high, "rate")


def tune(
    game: str | Game,
    strategy: StrategySpec,
    *,
    vary: str | Iterable[str] | Mapping[str, Any] | None = None,
    budget: int | float | str | None = None,
    **common: Unpack[StudyArguments],
) -> Tuning:
    """Optimise the parameters of a `strategy` against the opponents in `strategies`.

    `tune(game, "expert", strategies="greedy", vary={"claim_at": (1, 5)})`

    `vary` names the parameters to tune, by default all, each with a range if wanted. `budget` is
    the games for the search at each player count, and `games` those for the confirmation.
    `result.recommended` is the strategy to use: the tuned one, if its gain was confirmed.
    """
    own = {"strategy": strategy, "vary": vary, "budget": budget}
    return Tuning._perform(game, own, **common)
