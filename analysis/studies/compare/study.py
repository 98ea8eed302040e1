"""`compare`: what does a rule change do?"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from statistics import median
from typing import Any, Literal, Unpack

from analysis.adapt.challenge import Candidate
from analysis.conduct.conductor import Conductor, StudyArguments
from analysis.conduct.study import Study
from analysis.conduct.wording import confounding_warnings, players_heading, subtitle
from analysis.findings import metrics, sentences
from analysis.findings.effects import Effect, effects_of, headline_metrics, relabelled
from analysis.output.document import Section
from analysis.request.changes import Change, ChangeSpec, read_changes
from analysis.studies.compare import sections as compare_sections
from analysis.studies.compare import sentences as compare_sentences
from analysis.studies.compare.notes import CompareArguments, CompareNotes, Level
from sim.basics.errors import InputError
from sim.basics.spelling import folded, parse_count
from sim.define.game import Game
from sim.define.rules import ImpossibleError
from sim.define.strategy import Entrant
from sim.games.catalogue import game_names
from sim.play.batch import Batch
from sim.play.jobs import Job, Outcome
from sim.play.setup import Setup
from strategies.lineup import StrategySpec

_USUAL_BUDGET = 200_000
_TUNING_DEALS = 0


def _second_level(conductor: Conductor, asked: StrategySpec | bool | None) -> Entrant | None:
    """By default the rung above the line-up's best, or the one below if that is the top."""
    if asked is False or (isinstance(asked, str) and folded(asked) == "none"):
        return None
    if asked is not None and asked is not True:
        entrant = conductor.make_entrants(asked)[0]
        if {each.label for each in conductor.entrants} == {entrant.label}:
            raise InputError(f"the second level, {entrant.label}, is the line-up itself")
        return entrant
    ladder, seated = (
        list(conductor.game.ladder),
        {entrant.strategy.name for entrant in conductor.entrants},
    )
    best = max((rung for rung, name in enumerate(ladder) if name in seated), default=None)
    neighbours = ladder[-1:] if best is None else ladder[best + 1 :][:1] or ladder[:best][-1:]
    return conductor.make_entrants(neighbours)[0] if neighbours else None


def _job(
    conductor: Conductor, level: Literal["first", "second"], base: Batch, changes: Sequence[Change]
) -> Job[Level] | None:
    """The base and each possible change, all in the base's seatings."""
    batches, players = {}, base.rules.players
    for change in changes:
        try:
            rules = change.rules(conductor, players)
            entrants = change.entrants(base.entrants, conductor.plain)
            batches[change.label] = replace(base, rules=rules, entrants=entrants)
        except ImpossibleError as error:
            if level == "first":
                conductor.skip(players, change.label, error)
        except InputError as error:
            raise InputError(f"{change.label}: {error}") from None
    labels = [entrant.label for entrant in base.entrants]
    purpose = Level(list(batches), labels, level)
    return (
        Job(purpose, (base, *batches.values()), base.deals_for(conductor.games))
        if batches
        else None
    )


def _retuned(conductor: Conductor, job: Job[Level], budget: int) -> Job[Level]:
    """Every batch is tuned equally hard on the same deals, which the comparison does not use."""
    from analysis.adapt.optimiser import retuned

    batches = []
    for batch in job.batches:
        seating = batch.seatings[0][0]
        lineup = [batch.entrants[index] for index in seating]
        tuned = retuned(conductor, batch.rules, lineup, budget, conductor.fresh_seed(_TUNING_DEALS))
        entrants = tuple(tuned[seating.index(index)] for index in range(len(batch.entrants)))
        batches.append(replace(batch, entrants=entrants))
    return replace(job, batches=tuple(batches))


class Comparison(Study):
    """The result of `compare`."""

    _command = "compare"
    _purposes = (Level, Candidate)
    _own: CompareArguments
    _notes: CompareNotes
    _positional = ("game", "changes")

    @classmethod
    def _conduct(
        cls,
        conductor: Conductor,
        changes: ChangeSpec = (),
        second_level: StrategySpec | bool | None = None,
        retune: bool = False,
        budget: int | float | str | None = None,
    ) -> None:
        read, second = read_changes(conductor.game, changes), _second_level(conductor, second_level)
        if budget is not None and not retune:
            raise InputError("--budget is the games for each retuning, so it needs --retune")
        games_to_tune = parse_count(_USUAL_BUDGET if budget is None else budget, "budget")
        if any(change.game.name not in game_names() for change in read):
            conductor.needs_python = True
        conductor.own = CompareArguments(
            changes=[change.text for change in read],
            second_level=second.label if second else "none",
            retune=bool(retune),
            budget=games_to_tune if retune else None,
        )
        conductor.notes = CompareNotes([change.label for change in read])

        bases = conductor.at_each_count(lambda players: conductor.batch(conductor.rules(players)))
        jobs = [job for base in bases if (job := _job(conductor, "first", base, read))]
        if not jobs:
            conductor.refuse_as_impossible()
        repeats = [
            _job(conductor, "second", conductor.batch(base.rules, [second]), read)
            for base in bases
            if second
        ]
        if retune:
            jobs = [_retuned(conductor, job, games_to_tune) for job in jobs]
        conductor.run([*jobs, *filter(None, repeats)])

    def _level(self, level: str) -> list[Outcome[Level]]:
        return [each for each in self._outcomes_of(Level) if each.purpose.level == level]

    def _has_results(self) -> bool:
        return bool(self._level("first"))

    def _base_setups(self) -> list[Setup]:
        return [relabelled(o.setups[0], o.purpose.strategies) for o in self._level("first")]

    @cached_property
    def _effects(self) -> list[Effect]:
        return effects_of(self._level("first"), metrics.all_metrics)

    @cached_property
    def _headlines(self) -> list[Effect]:
        order = headline_metrics(self._base_setups()[0])
        chosen = [effect for effect in self._effects if effect.entry in order]
        return sorted(chosen, key=lambda effect: order.index(effect.entry))

    @cached_property
    def _evidence(self) -> compare_sentences.Evidence:
        played = {label for outcome in self._level("first") for label in outcome.purpose.changes}
        return compare_sentences.Evidence(
            changes=[label for label in self._notes.changes if label in played],
            outcomes=self._level("first"),
            effects=self._effects,
            headlines=self._headlines,
            second_level=self._own.second_level,
            repeats=effects_of(self._level("second"), headline_metrics),
        )

    @cached_property
    def _pairing_gain(self) -> float:
        gains = [e.pairing_gain for e in self._headlines if math.isfinite(e.pairing_gain)]
        return median(gains) if gains else math.nan

    @property
    def _games_saved(self) -> int | None:
        games = sum(outcome.games for outcome in self._level("first"))
        return None if math.isnan(self._pairing_gain) else round((self._pairing_gain - 1) * games)

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {
            "comparisons": len(self._effects),
            "pairing_gain": self._pairing_gain,
            "games_saved": self._games_saved,
        }

    def _heading(self) -> str:
        changes = sentences.counted(len(self._evidence.changes), "change")
        return f"{changes} against the base, {players_heading(self._base_setups())}"

    def _subtitle(self) -> str:
        each = f"{self._level('first')[0].summary[0].games:,} for each set of rules"
        if budget := self._own.budget:
            each += f", after retuning on up to {budget:,}"
        return subtitle(self._run, self._base_setups(), f"{each}, on the same deals")

    def _warnings(self) -> list[str]:
        return confounding_warnings(self._base_setups())

    def _findings(self) -> list[str]:
        return [
            *compare_sentences.on_changes(self._evidence),
            *compare_sentences.on_second_level(self._evidence),
            *compare_sentences.on_pairing(self._pairing_gain, self._games_saved),
        ]

    def _closing_lines(self) -> list[str]:
        return [compare_sections.reading_note(len(self._effects))]

    def _sections(self) -> list[Section]:
        return compare_sections.sections(self._evidence, self._own.retune)


def compare(
    game: str | Game,
    changes: ChangeSpec = (),
    *more_changes: ChangeSpec,
    second_level: StrategySpec | bool | None = None,
    retune: bool = False,
    budget: int | float | str | None = None,
    **common: Unpack[StudyArguments],
) -> Comparison:
    """Play each change on the same deals as the base, and measure what it does.

    `compare(game, ["no-wilds", "joker_points=20"], players="all", seed=1)`
    `compare(game, {"Rich jokers": {"joker_points": 20}, "House": "house.toml"})`

    A change is a variant, a rules file, options, or a copy of the game. The headline effects are
    repeated with `second_level` in every seat, by default a neighbour on the game's ladder; "none"
    turns that off. With `retune`, the line-up is first tuned to each set of rules, for `budget`
    games each. The other arguments are those of `simulate`, and describe the base.
    """
    own = {"second_level": second_level, "retune": retune, "budget": budget}
    return Comparison._perform(game, {"changes": [changes, *more_changes]} | own, **common)
