"""`play`: a person takes a seat in the terminal."""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Unpack

from meeplesim._src.analysis.findings import provenance
from meeplesim._src.analysis.findings.sentences import counted, players_text
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import Request, seat_index
from meeplesim._src.analysis.request.declarations import TableArguments
from meeplesim._src.analysis.tools.positions.chances import Chances, rollouts_for
from meeplesim._src.analysis.tools.positions.hindsight import Hindsight
from meeplesim._src.analysis.tools.positions.verdicts import Verdicts
from meeplesim._src.analysis.tools.watch.narrator import (
    Frame,
    Narrator,
    outcome_sentence,
    seat_titles,
)
from meeplesim._src.analysis.tools.watch.text import Screen
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.spelling import ascii_punctuation
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.play.match import Match
from meeplesim._src.sim.positions.rollouts import Rollouts, without_chances
from meeplesim._src.sim.run.threads import Value, interruptibly
from meeplesim._src.strategies.lineup import fill_seats


class _Session:
    def __init__(self, request: Request, match: Match, seat: int, names: Sequence[str]) -> None:
        self._request, self._match, self._seat, self._names = request, match, seat, names
        self._narrator, self._screen = Narrator(match, seat), Screen(sys.stdout, names)
        self._moves, self._frames = list[int](), list[Frame]()

    def _patiently(self, work: Callable[[], Value]) -> Value:
        return interruptibly(work, in_python=self._match.uses_python)

    @cached_property
    def _rollouts(self) -> Rollouts:
        return rollouts_for(self._request, self._match.rules, None)

    def _hint(self, moves: Sequence[int]) -> None:
        """Both the chances and `search` are given only this seat's view."""
        chances = Chances(self._match, self._rollouts, self._request.seed)
        rows = [
            {"number": moves.index(row["move"]) + 1, "move": row["text"], "chance": row["chance"]}
            for row in chances.rows
        ]
        wins = f"you win, if {self._rollouts.rollout.label} plays on for all"
        self._screen.table(ResultTable("", rows, headings={"number": "", "chance": wins}))
        if self._seat not in self._match.players:
            self._match.seat_players({self._seat: self._request.make_entrants("search")[0]})
        hint = self._patiently(self._match.choose)
        words = self._narrator.words(hint)
        self._screen.line(f"search would choose {moves.index(hint) + 1}: {words}")

    def _review(self) -> None:
        seed = self._request.seed
        start = Match(self._match.rules, seed)
        found = Hindsight(start, self._moves, self._rollouts, self._seat, seed)
        Verdicts(found, self._seat, self._frames).show(self._screen)

    def _advise(self, advice: Callable[[], None]) -> None:
        """A game that cannot be imagined can still be played."""
        try:
            advice()
        except (InputError, RunError) as error:
            self._screen.paragraph(f"Sorry: {error}")

    def _typed(self, prompt: str) -> str | None:
        try:
            return ascii_punctuation(input(prompt)).strip()
        except EOFError:
            self._screen.line()
            return None

    def _asked(self, moves: Sequence[int]) -> int | None:
        """The person's move, or None if they leave."""
        numbered = {str(number): move for number, move in enumerate(moves, start=1)}
        self._screen.line()
        self._screen.picture(self._narrator.picture(self._narrator.now().position), self._seat)
        self._screen.line()
        for number, move in numbered.items():
            self._screen.line(f"{number:>4}. {self._narrator.words(move)}")
        while True:
            typed = self._typed(f"Your move (1 to {len(moves)}, h for a hint, q to quit): ")
            answer = "q" if typed is None else typed.rstrip(".").lower()
            if answer in numbered:
                return numbered[answer]
            if answer in ("q", "quit", "exit"):
                return None
            if answer in ("h", "hint", "?"):
                self._advise(partial(self._hint, moves))
            else:
                self._screen.line(f"{typed!r} is not one of the moves.")

    def _next_move(self) -> int | None:
        if self._match.seat != self._seat:
            return self._patiently(self._match.choose)
        moves = self._match.legal_moves()
        return moves[0] if len(moves) == 1 else self._asked(moves)

    def _tell(self, frames: Sequence[Frame]) -> None:
        self._frames += frames
        for frame in frames:
            self._screen.frame(frame)

    def run(self) -> list[int] | None:
        self._tell([self._narrator.now()])
        while not self._match.over:
            move = self._next_move()
            if move is None:
                self._screen.line("You have left the game.")
                return None
            self._moves.append(move)
            self._tell(self._patiently(partial(self._narrator.make, move)))
        scores = self._match.standings()
        self._screen.standings(scores)
        self._screen.line(outcome_sentence(self._match, self._names))
        if not without_chances(self._match.rules):
            answer = self._typed("See where it was won, and your costly moves? (y/n) ")
            if (answer or "").lower() in ("y", "yes"):
                self._advise(self._review)
        return scores


def play(
    game: str | Game, *, seat: int | str = 1, **table: Unpack[TableArguments]
) -> list[int] | None:
    """Play one game yourself, against `strategies`. A move that is forced is made for you.

    You take `seat`. Returns the final scores by seat, or None if you leave early.
    """
    request = Request(game, extra_seats=1, **table)
    rules = request.rules(request.only_count())
    mine = seat_index(seat, rules.players)
    if len(request.named_entrants) >= rules.players:
        opponents = counted(len(request.entrants), "opponent")
        raise InputError(f"you and {opponents} do not fit into {rules.players} seats")
    others = [other for other in range(rules.players) if other != mine]
    opponents_by_seat = dict(
        zip(others, fill_seats(request.entrants, len(others) or 1), strict=False)
    )
    match = Match(rules, request.seed)
    match.seat_players(opponents_by_seat)
    labels = [opponents_by_seat[s].label if s != mine else "you" for s in range(rules.players)]
    screen = Screen(sys.stdout, labels)
    screen.line(
        f"{request.game.title}: {players_text(rules.players)}; seed {request.seed}.", "bold"
    )
    for line in provenance.assumed_line([request.batch(rules).setup]):
        screen.paragraph(line, "dim")
    return _Session(request, match, mine, seat_titles(labels, match)).run()
