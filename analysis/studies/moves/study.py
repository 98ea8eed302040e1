"""`moves`: what is each kind of move, and each card at the deal, worth?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Annotated, Any, TypeAlias, Unpack

from meeplesim._src.analysis.adapt.second_level import SecondLevel, read_second_level
from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.panel.convening import Panel
from meeplesim._src.analysis.panel.costs import budget_for
from meeplesim._src.analysis.panel.inquiry import Inquiry
from meeplesim._src.analysis.request.arguments import StudyRequest, optional_count
from meeplesim._src.analysis.request.declarations import Form, Quantity, StudyArguments
from meeplesim._src.analysis.request.functions import names_and_functions
from meeplesim._src.analysis.studies.moves import sentences
from meeplesim._src.analysis.studies.moves.evidence import Evidence
from meeplesim._src.analysis.studies.moves.jobs import (
    BarringMoves,
    ComparingHands,
    agenda_of,
    barring_job,
    hands_job,
)
from meeplesim._src.analysis.studies.moves.sections import sections
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.move_rules.gauges import MoveFunction
from meeplesim._src.sim.move_rules.kinds import KindReader
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.probes.splits import Part, parts_of
from meeplesim._src.sim.run.runner import Runner

KindSpec: TypeAlias = str | MoveFunction

_USUAL_REPLAYS = 1_500_000
_FEWEST_GAMES, _MOST_GAMES = 200, 100_000
HANDS_FOR_EACH_GAME = 10
"""A hand's effect cannot be measured in pairs, so it gets this many times as many games."""


def _usual_games(batch: Batch, kinds: int) -> int:
    games = _USUAL_REPLAYS / (kinds * batch.seatings[0][0].count(0) * max(batch.effort, 1))
    return int(float(f"{min(max(games, _FEWEST_GAMES), _MOST_GAMES):.2g}"))


@dataclass(frozen=True)
class MovesNotes:
    inquiries: list[Inquiry] = field(default_factory=list)
    """With `challenge`, one for each player count."""


class Moves(Study):
    """The result of `moves`."""

    moves = Tabled("Each kind of move: how often it is offered and taken, and its worth.")
    highlights = Tabled("The whole kinds, and the parts of them that stand out.")
    picks = Tabled("Each card's pick rate and worth.")
    cards = Tabled("What holding each card at the deal is worth.")
    hands = Tabled("What each kind of hand at the deal is worth.")
    counts = Tabled("How often a barred move was replaced, and how often it had to stand.")
    second_level = Tabled("Each kind's worth at the second level of skill.")
    trials = Tabled("With `challenge`: each kind's challengers, and the panel's verdict.")
    panel = Tabled("With `challenge`: the members of the panel, and which of them vote.")
    attacks = Tabled("With `challenge`: what a player gains who sets out to exploit the panel.")
    strategy = Value[str]("The strategy that was barred.")

    _purposes = (BarringMoves, ComparingHands)
    _notes: MovesNotes

    @cached_property
    def _evidence(self) -> Evidence:
        barred, dealt = self._outcomes_of(BarringMoves), self._outcomes_of(ComparingHands)
        own = self._arguments
        inquiries = self._notes.inquiries
        return Evidence(barred, dealt, own.second_level, inquiries)

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {"strategy": self._base_setups()[0].labels[0]}

    def _heading(self) -> str:
        setups = self._base_setups()
        return f"what moves are worth to {setups[0].labels[0]}, {self._players_text}"

    def _subtitle(self) -> str:
        each = f"{self._outcomes[0].games:,} of them played again for each kind and seat"
        return self._full_subtitle(each)

    def _findings(self) -> list[str]:
        return sentences.findings(self._evidence)

    def _warnings(self) -> list[str]:
        no_wins = "This game does not say when it is won, so only the worth in points tells."
        has_wins = all(setup.has_wins for setup in self._base_setups())
        return ([no_wins] if not has_wins else []) + list(sentences.warnings(self._evidence))

    def _closing_lines(self) -> list[str]:
        return [sentences.READING_NOTE]

    def _sections(self) -> list[Section]:
        return sections(self._evidence)


@study()
def moves(
    game: str | Game,
    kinds: Annotated[KindSpec | Sequence[KindSpec] | None, Form("NAME", list[str])] = None,
    *,
    second_level: SecondLevel = None,
    challenge: bool = False,
    budget: Quantity = None,
    **common: Unpack[StudyArguments],
) -> Plan[Moves]:
    """Find what each kind of move is worth, by barring one seat from it on the same deals.

    The barred seat makes its next-best move, so its strategy must choose among the legal moves.

    Args:
        kinds: The kinds of move to measure: NAME, NAME(FIELD=VALUE, ...), NAME by FIELD, or a
            function of a view and a move. By default the game's own, and the cards at the deal.
        challenge: Also train a panel of players and its challengers, to find which kinds are
            dominant or dead in the game itself, and not only for one strategy.
        budget: With `challenge`, the games for training each challenger.
        strategies: The strategy of each seat in turn. The first is the one that is barred.
        games: Games to play again for each kind and seat; by default about a minute's worth.

    Returns:
        The findings, and tables such as `moves`, `picks` and `cards`.

    Example:
        ms.moves(game, ["claim by round", "claim(row=red)"]).moves
    """
    request = StudyRequest(game, common)
    if budget is not None and not challenge:
        raise InputError("--budget is the games for each challenger, so it needs --challenge")
    training = optional_count(budget, "budget")
    texts, functions = names_and_functions(request, kinds, "kind")
    second = read_second_level(request, second_level)
    batches = request.batch_at_each_count()
    readers = [KindReader(request.game, functions, batch.rules.values) for batch in batches]
    splits = [list(map(reader.read, texts)) or reader.usual() for reader in readers]
    notes = MovesNotes()

    @cache
    def parts() -> list[tuple[Batch, Sequence[Part]]]:
        """Pair each batch with its kinds. Trial games show which values a split has."""
        return list(zip(batches, map(parts_of, batches, splits), strict=True))

    def count_games() -> int:
        batch, its_parts = parts()[-1]
        return request.games_given or _usual_games(batch, len(its_parts))

    def play(runner: Runner) -> None:
        games = count_games()
        if challenge:
            allowance = budget_for(request, [batch.rules for batch in batches], training)
            for batch, each in parts():
                panel = Panel(request, runner, batch.rules, allowance, agenda_of(each))
                notes.inquiries.append(panel.inquiry)
        jobs: list[Job[Any] | None] = [barring_job(b, each, games, "first") for b, each in parts()]
        if not texts:
            jobs += [hands_job(batch, games * HANDS_FOR_EACH_GAME) for batch in batches]
        if second:
            for batch, each in parts():
                again = request.batch(batch.rules, [second])
                jobs.append(barring_job(again, each, math.ceil(games / 2), "second"))
        runner.run(list(filter(None, jobs)))

    level = second.label if second else "none"
    checked = {"kinds": texts, "second_level": level, "budget": training}
    return Plan(request, play, checked, notes, count_games)
