"""`moves`: what is each kind of move, and each card at the deal, worth?"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias, Unpack

from meeplesim._src.analysis.adapt.arguments import Count
from meeplesim._src.analysis.adapt.levels import second_level_of
from meeplesim._src.analysis.conduct.conductor import Conductor, StudyArguments
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.conduct.wording import players_heading, subtitle
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.panel.convening import Panel
from meeplesim._src.analysis.panel.costs import budget_for
from meeplesim._src.analysis.request.functions import names_and_functions
from meeplesim._src.analysis.studies.moves import plan, sentences
from meeplesim._src.analysis.studies.moves.evidence import Evidence
from meeplesim._src.analysis.studies.moves.notes import (
    Dealing,
    MovesArguments,
    MovesNotes,
    Weighing,
)
from meeplesim._src.analysis.studies.moves.sections import sections
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import parse_count
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.play.probes.gauges import MoveFunction
from meeplesim._src.sim.play.probes.kinds import KindReader
from meeplesim._src.sim.play.probes.parts import parts_of
from meeplesim._src.strategies.lineup import StrategySpec

KindSpec: TypeAlias = str | MoveFunction

_USUAL_REPLAYS = 1_500_000
_FEWEST_GAMES, _MOST_GAMES = 200, 100_000
HANDS_FOR_EACH_GAME = 10
"""A deal's effect cannot be paired, so it needs more games; they are not played again."""


def _usual_games(batch: Batch, kinds: int) -> int:
    games = _USUAL_REPLAYS / (kinds * batch.seatings[0][0].count(0) * max(batch.effort, 1))
    return int(float(f"{min(max(games, _FEWEST_GAMES), _MOST_GAMES):.2g}"))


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
    strategy = Value[str]("The one that was barred.")

    _command = "moves"
    _purposes = (Weighing, Dealing)
    _own: MovesArguments
    _notes: MovesNotes

    @classmethod
    def _conduct(
        cls,
        conductor: Conductor,
        kinds: KindSpec | Sequence[KindSpec] | None = None,
        second_level: StrategySpec | bool | None = None,
        challenge: bool = False,
        budget: Count = None,
    ) -> None:
        if budget is not None and not challenge:
            raise InputError("--budget is the games for each challenger, so it needs --challenge")
        training = None if budget is None else parse_count(budget, "budget")
        texts, functions = names_and_functions(conductor, kinds, "kind")
        second = second_level_of(conductor, True if second_level is None else second_level)
        conductor.own = MovesArguments(
            texts,
            second.label if second else "none",
            bool(challenge),
            training,
        )
        conductor.notes = notes = MovesNotes()
        batches = conductor.at_each_count(lambda count: conductor.batch(conductor.rules(count)))
        readers = [KindReader(conductor.game, functions, batch.rules.values) for batch in batches]
        splits = [list(map(reader.read, texts)) or reader.usual() for reader in readers]
        conductor.begin()
        parts = list(map(parts_of, batches, splits))
        games = conductor.games_given or _usual_games(batches[-1], len(parts[-1]))
        conductor.games = games
        if challenge:
            allowance = budget_for(conductor, [batch.rules for batch in batches], training)
            for batch, each in zip(batches, parts, strict=True):
                panel = Panel(conductor, batch.rules, allowance, plan.agenda_of(each))
                notes.inquiries.append(panel.inquiry)
        jobs: list[Job[Any] | None] = []
        for batch, each in zip(batches, parts, strict=True):
            jobs.append(plan.weighing(batch, each, games, is_second=False))
        if not texts:
            jobs += [plan.dealing(batch, games * HANDS_FOR_EACH_GAME) for batch in batches]
        for batch, each in zip(batches, parts, strict=True) if second else ():
            again = conductor.batch(batch.rules, [second] if second else None)
            jobs.append(plan.weighing(again, each, -(-games // 2), is_second=True))
        conductor.run(list(filter(None, jobs)))

    @cached_property
    def _evidence(self) -> Evidence:
        weighings, dealings = self._outcomes_of(Weighing), self._outcomes_of(Dealing)
        own, inquiries = self._own, self._notes.inquiries
        return Evidence(weighings, dealings, own.second_level, inquiries)

    def _json_values(self) -> dict[str, Any]:
        return super()._json_values() | {"strategy": self._base_setups()[0].labels[0]}

    def _heading(self) -> str:
        setups = self._base_setups()
        return f"what moves are worth to {setups[0].labels[0]}, {players_heading(setups)}"

    def _subtitle(self) -> str:
        each = f"{self._outcomes[0].games:,} of them played again for each kind and seat"
        return subtitle(self._run, self._base_setups(), each)

    def _findings(self) -> list[str]:
        return sentences.findings(self._evidence)

    def _warnings(self) -> list[str]:
        no_wins = "This game does not say when it is won, so only the worth in points tells."
        has_wins = all(setup.has_wins for setup in self._base_setups())
        return ([no_wins] if not has_wins else []) + list(sentences.warnings(self._evidence))

    def _closing_lines(self) -> list[str]:
        return [sentences.READING]

    def _sections(self) -> list[Section]:
        return sections(self._evidence)


def moves(
    game: str | Game,
    kinds: KindSpec | Sequence[KindSpec] | None = None,
    *,
    second_level: StrategySpec | bool | None = None,
    challenge: bool = False,
    budget: Count = None,
    **common: Unpack[StudyArguments],
) -> Moves:
    """Find what each kind of move is worth, by barring one seat from it on the same deals.

    `moves(game).moves`, or `moves(game, ["claim by round", "claim(row=red)", my_function])`

    `kinds` are names, narrowed as `NAME(FIELD=VALUE, ...)` or split as `NAME by FIELD`, or
    functions of a view and a move. By default they are the game's own with their usual splits, and
    the cards at the deal are weighed too. The first of `strategies` is the one that is barred.
    It then makes its next-best move, so it must choose among the legal moves. All is repeated with
    `second_level` in every seat, by default a neighbour on the game's ladder; "none" turns that
    off. Each of `games` is played freely, and again for each kind and seat; by default they are as
    many as make about 1.5M of those replays.

    All that describes one strategy's habits. `challenge` also convenes a panel of players, as in
    `review`, and finds which kinds are dominant or dead in the game itself. It trains each
    challenger for `budget` games, and the panel's own training grows with that.
    """
    own: dict[str, Any] = {"kinds": kinds, "second_level": second_level}
    own |= {"challenge": challenge, "budget": budget}
    return Moves._perform(game, own, **common)
