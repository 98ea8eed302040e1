"""`assumptions`: which findings depend on a rule that is only assumed?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

from meeplesim._src.analysis.adapt.adapting import Repeats, read_adapting
from meeplesim._src.analysis.adapt.players import has_learned, run_adapted
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.findings.effects import (
    Effect,
    at_most,
    effects_of,
    grouped,
    headline_metrics,
    in_words,
    prominence,
    rare_events,
    relabelled,
)
from meeplesim._src.analysis.findings.sentences import (
    bare,
    capitalised,
    confounding_warnings,
    counted,
    joined,
    seat_names,
    spaced,
)
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.analysis.request.declarations import Quantity, StudyArguments
from meeplesim._src.analysis.stats.repeats import pooled
from meeplesim._src.analysis.studies.assumptions.claims import Claim, TryingGuesses, claims_of
from meeplesim._src.analysis.studies.compare.sections import (
    UNMOVED,
    effects_table,
    forests,
    reading_note,
)
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import ImpossibleError
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job, Outcome
from meeplesim._src.sim.results.setup import Setup

_LONGEST_VALUE_IN_A_LABEL = 24


def _job(request: StudyRequest, base: Batch) -> Job[TryingGuesses]:
    """Return a job with the base, and each plausible value of each assumed option not set."""
    rules = base.rules
    batches = [base]
    guesses = {}
    for name, option in rules.game.options.items():
        if not option.assumed or name in rules.given:
            continue
        plausible = option.plausible_for(vars(rules.namespace()))
        others = [value for value in plausible if value != rules.values[name]]
        for number, value in enumerate(others, start=1):
            text = format_value(value)
            is_short = len(text) <= _LONGEST_VALUE_IN_A_LABEL
            label = f"{name}={text}" if is_short else f"{name} #{number}"
            try:
                batches.append(replace(base, rules=rules.changed({name: value})))
                guesses[label] = name
            except ImpossibleError as error:
                request.skip(rules.players, label, error)
    labels = [entrant.label for entrant in base.entrants]
    purpose = TryingGuesses(list(guesses), labels, list(guesses.values()))
    return Job(purpose, tuple(batches), base.deals_for(request.games))


class Assumptions(Study):
    """The result of `assumptions`."""

    claims = Tabled("Each finding, and whether it holds under every guess.")
    effects = Tabled("Each guess minus the base, in every metric.")
    guesses = Tabled("The values that were tried.")

    _purposes = (TryingGuesses,)
    _outcomes: list[Outcome[TryingGuesses]]

    @cached_property
    def _by_count(self) -> list[Outcome[TryingGuesses]]:
        return pooled(self._outcomes)

    def _base_setups(self) -> list[Setup]:
        return [relabelled(each.setups[0], each.purpose.strategies) for each in self._by_count]

    @cached_property
    def _option_of(self) -> dict[str, str]:
        """The option that each guess changes, by the guess's label."""
        jobs = [outcome.purpose for outcome in self._outcomes]
        return {k: v for job in jobs for k, v in zip(job.changes, job.options, strict=True)}

    @cached_property
    def _effects(self) -> list[Effect]:
        return effects_of(self._by_count, headline_metrics)

    @cached_property
    def _claims(self) -> list[Claim]:
        return claims_of(self._by_count) if self._option_of else []

    def _heading(self) -> str:
        return f"what rests on assumed rules, {self._players_text}"

    def _subtitle(self) -> str:
        each = f"the base and {counted(len(self._option_of), 'other value')}, on the same deals"
        return self._full_subtitle(each)

    def _warnings(self) -> list[str]:
        return confounding_warnings(self._base_setups())

    def _on_figure(self, moved: list[Effect]) -> str:
        most = max(moved, key=prominence)
        options = list(dict.fromkeys(self._option_of[each.change] for each in moved))
        before, after = bare(most.base, most.value)
        return (
            f"{capitalised(in_words(most.entry))}, {before}, depends on {joined(options)}: it is "
            f"{after} with {most.change} ({most.difference.text(signed=True)})."
        )

    def _on_figures(self, effects: list[Effect]) -> Iterator[str]:
        """Describe the effects. Only the seat that moves furthest is described in full."""
        moved = sorted((each for each in effects if each.matters), key=prominence, reverse=True)
        by_entry = grouped(moved, lambda effect: effect.entry)
        seats = [entry for entry in by_entry if entry.is_seat]
        for entry in (entry for entry in by_entry if entry not in seats[1:]):
            others = [seat.index[0] for seat in seats[1:]] if entry.is_seat else []
            too = f" The win rate moves for {seat_names(others)} too." if others else ""
            yield self._on_figure(by_entry[entry]) + too
        steady = [e for e in effects if e.difference.defined and e.entry not in by_entry]
        by_name = grouped(
            (effect for effect in steady if not (seats and effect.entry.is_seat)),
            lambda e: "any seat's win rate" if e.entry.is_seat else in_words(e.entry),
        )
        if by_name:
            bounds = [
                f"{name} ({at_most([e.difference for e in alike])})"
                for name, alike in by_name.items()
            ]
            sentence = f"No guess is found to matter for {joined(bounds)}."
            if any(all(e.verdict == "unchanged" for e in alike) for alike in by_name.values()):
                sentence += f" {rare_events(min(outcome.deals for outcome in self._by_count))}"
            yield sentence

    def _findings(self) -> list[str]:
        setup = self._base_setups()[0]
        findings = [self._count_label(claim.players) + claim.sentence() for claim in self._claims]
        for players, effects in grouped(self._effects, lambda effect: effect.players).items():
            findings += (
                self._count_label(players) + figure for figure in self._on_figures(effects)
            )
        if not self._option_of:
            findings.append("These rules have no assumed option with another value to try.")
        if entered := [name for name in setup.given if setup.game.options[name].assumed]:
            findings.append(f"Taken as known, because they were set: {joined(entered)}.")
        if setup.game.assumptions:
            untried = counted(len(setup.game.assumptions), "assumed rule")
            findings.append(f"Not tried, for lack of an option: {untried}.")
        return findings

    def _closing_lines(self) -> list[str]:
        game = self._arguments.game
        advice = f"If you own the game, enter its rules for --rules: meeplesim rules {game} --toml"
        return [advice] if self._option_of else []

    def _guesses(self) -> ResultTable:
        rows: list[dict[str, Any]] = [
            {"players": setup.players, "change": label, "option": name, "value": setup.rules[name]}
            for outcome in self._by_count
            for label, name, setup in zip(
                outcome.purpose.changes, outcome.purpose.options, outcome.setups[1:], strict=True
            )
        ]
        values = {row["change"]: spaced(format_value(row["value"])) for row in rows}
        shown = ResultTable(
            "", [{"guess": label, "value": value} for label, value in values.items()]
        )
        return ResultTable("guesses", rows, shown_as=shown, in_terminal=False)

    def _sections(self) -> list[Section]:
        rows = [claim.row() for claim in self._claims]
        formats = {"depends_on": ", ".join}
        claims = ResultTable("claims", rows, "Findings under every guess", formats=formats)
        charts = forests("Each guess minus the base", self._effects)
        note = reading_note(len(self._effects))
        effects = effects_table(
            "effects", self._effects, title="Every difference", note=note, in_terminal=False
        )
        return [
            Section("What holds", [claims]),
            Section("How far the figures move", [*charts, effects], UNMOVED),
            Section("The guesses tried", [self._guesses()], "One option is changed at a time."),
        ]


@study()
def assumptions(
    game: str | Game,
    *,
    budget: Quantity = None,
    repeats: Repeats = None,
    **common: Unpack[StudyArguments],
) -> Plan[Assumptions]:
    """Repeat the headline results under other plausible values of each assumed option.

    An option that `rules` or `set` gives a value is taken as known.

    Args:
        budget: If a learned player is seated, the games to retrain it for each set of rules.
        games: Games for each set of rules; 100k by default.

    Returns:
        The tables `claims`, `effects` and `guesses`.

    Example:
        ms.assumptions(game, strategies=["expert", "greedy"], players=4).claims
    """
    request = StudyRequest(game, common)
    seats_learned = has_learned(request.entrants)
    if not seats_learned and (budget is not None or repeats is not None):
        raise InputError(
            "--budget and --repeats are for retraining a learned player, and none is seated"
        )
    adapting = read_adapting(False, False, budget, repeats, seats_learned)
    checked = {"budget": adapting.budget, "repeats": adapting.repeats} if adapting else {}
    jobs = [_job(request, base) for base in request.batch_at_each_count()]
    if not any(job.purpose.changes for job in jobs):
        adapting = None
    return Plan(request, lambda runner: run_adapted(request, runner, adapting, jobs), checked)
