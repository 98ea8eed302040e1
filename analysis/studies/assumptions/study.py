"""`assumptions`: which findings depend on a rule that is only assumed?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

from analysis.conduct.conductor import Conductor, StudyArguments
from analysis.conduct.study import Study
from analysis.conduct.wording import capitalised, confounding_warnings, players_heading, subtitle
from analysis.findings.effects import (
    Effect,
    at_most,
    bare,
    effects_of,
    grouped,
    headline_metrics,
    in_words,
)
from analysis.findings.sentences import counted, joined
from analysis.output.document import Section
from analysis.output.tables import Table
from analysis.studies.assumptions.claims import Claim, claims_of
from analysis.studies.assumptions.notes import Guessing
from analysis.studies.compare.sections import effects_table, forest, reading_note
from sim.basics.spelling import format_value
from sim.define.game import Game
from sim.define.rules import ImpossibleError
from sim.play.batch import Batch
from sim.play.jobs import Job, Outcome

_LONGEST_VALUE_IN_A_LABEL = 24


def _job(conductor: Conductor, base: Batch) -> Job[Guessing]:
    """The base, and each other plausible value of each assumed option that the user left alone."""
    rules, batches, guesses = base.rules, [base], {}
    for name, option in rules.game.options.items():
        plausible = option.plausible_for(vars(rules.namespace())) if option.assumed else ()
        others = [value for value in plausible if value != rules.values[name]]
        for number, value in enumerate([] if name in rules.given else others, start=1):
            text = format_value(value)
            is_short = len(text) <= _LONGEST_VALUE_IN_A_LABEL
            label = f"{name}={text}" if is_short else f"{name} #{number}"
            try:
                batches.append(replace(base, rules=rules.changed({name: value})))
                guesses[label] = name
            except ImpossibleError as error:
                conductor.skip(rules.players, label, error)
    labels = [entrant.label for entrant in base.entrants]
    purpose = Guessing(list(guesses), labels, list(guesses.values()))
    return Job(purpose, tuple(batches), base.deals_for(conductor.games))


class Assumptions(Study):
    """The result of `assumptions`."""

    _command = "assumptions"
    _purposes = (Guessing,)
    _outcomes: list[Outcome[Guessing]]

    @classmethod
    def _conduct(cls, conductor: Conductor) -> None:
        bases = conductor.at_each_count(lambda players: conductor.batch(conductor.rules(players)))
        conductor.run([_job(conductor, base) for base in bases])

    @cached_property
    def _option_of(self) -> dict[str, str]:
        """By each guess's label."""
        jobs = [outcome.purpose for outcome in self._outcomes]
        return {k: v for job in jobs for k, v in zip(job.changes, job.options, strict=True)}

    @cached_property
    def _effects(self) -> list[Effect]:
        return effects_of(self._outcomes, headline_metrics)

    @cached_property
    def _claims(self) -> list[Claim]:
        return claims_of(self._outcomes) if self._option_of else []

    def _lead(self, players: int) -> str:
        return f"{players} players: " * (len(self._outcomes) > 1)

    def _heading(self) -> str:
        return f"what rests on assumed rules, {players_heading(self._base_setups())}"

    def _subtitle(self) -> str:
        each = f"the base and {counted(len(self._option_of), 'other value')}, on the same deals"
        return subtitle(self._run, self._base_setups(), each)

    def _warnings(self) -> list[str]:
        return confounding_warnings(self._base_setups())

    def _on_figures(self) -> Iterator[str]:
        for players, effects in grouped(self._effects, lambda effect: effect.players).items():
            steady = []
            for entry, alike in grouped(effects, lambda effect: effect.entry).items():
                defined = [each.difference for each in alike if each.difference.defined]
                if moved := [effect for effect in alike if effect.matters]:
                    most = max(moved, key=lambda effect: abs(effect.difference.value))
                    options = list(dict.fromkeys(self._option_of[each.change] for each in moved))
                    before, after = bare(most.base, most.value)
                    yield (
                        f"{self._lead(players)}{capitalised(in_words(entry))}, {before}, "
                        f"depends on {joined(options)}: it is {after} with "
                        f"{most.change} ({most.difference.text(signed=True)})."
                    )
                elif defined:
                    steady.append(f"{in_words(entry)} ({at_most(defined)})")
            if steady:
                yield f"{self._lead(players)}No guess is found to matter for {joined(steady)}."

    def _findings(self) -> list[str]:
        setup = self._base_setups()[0]
        findings = [self._lead(claim.players) + claim.sentence() for claim in self._claims]
        findings += self._on_figures()
        if not self._option_of:
            findings.append("These rules have no assumed option with another value to try.")
        if entered := [name for name in setup.given if setup.game.options[name].assumed]:
            findings.append(f"Taken as known, because they were set: {joined(entered)}.")
        if setup.game.assumptions:
            untried = counted(len(setup.game.assumptions), "assumed rule")
            findings.append(f"Not tried, for lack of an option: {untried}.")
        return findings

    def _closing_lines(self) -> list[str]:
        game = self._common.game
        advice = f"If you own the game, enter its rules for --rules: meeplesim rules {game} --toml"
        return [advice] if self._option_of else []

    def _guesses(self) -> Table:
        rows: list[dict[str, Any]] = [
            {"players": setup.players, "change": label, "option": name, "value": setup.rules[name]}
            for outcome in self._outcomes
            for label, name, setup in zip(
                outcome.purpose.changes, outcome.purpose.options, outcome.setups[1:], strict=True
            )
        ]
        values = {row["change"]: format_value(row["value"]).replace(",", ", ") for row in rows}
        shown = Table("", [{"guess": label, "value": value} for label, value in values.items()])
        return Table("guesses", rows, shown_as=shown, in_terminal=False)

    def _sections(self) -> list[Section]:
        rows = [claim.row() for claim in self._claims]
        readable = [row | {"depends_on": ", ".join(row["depends_on"])} for row in rows]
        claims = Table("claims", rows, "Findings under every guess", shown_as=Table("", readable))
        several = len(self._outcomes) > 1
        chart = forest(
            "Each guess minus the base", self._effects, lambda e: f"{e.players} players" * several
        )
        note = reading_note(len(self._effects))
        effects = effects_table("effects", self._effects, note=note, in_terminal=False)
        return [
            Section("What holds", [claims]),
            Section("How far the figures move", [chart, effects] if self._effects else [effects]),
            Section("The guesses tried", [self._guesses()], "One option is changed at a time."),
        ]


def assumptions(game: str | Game, **common: Unpack[StudyArguments]) -> Assumptions:
    """Repeat the headline results under other plausible values of each assumed option.

    `assumptions(game, strategies=["expert", "greedy"], players=4).claims`

    An option that `rules` or `set` gives a value is taken as known. `games` is for each guess.
    """
    return Assumptions._perform(game, {}, **common)
