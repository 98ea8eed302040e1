"""Each legal move's chance of winning."""

from typing import Any

from meeplesim._src.analysis.findings.sentences import counted, players_text
from meeplesim._src.analysis.output.charts import Intervals, Mark
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.result import Result
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import Request
from meeplesim._src.analysis.stats.estimates import Estimate, Unit, interval
from meeplesim._src.analysis.tools.positions.readable import move_name
from meeplesim._src.analysis.tools.watch.narrator import Narrator
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import parse_count
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.match import Match
from meeplesim._src.sim.positions.rollouts import SHARE, Question, Rollouts
from meeplesim._src.sim.run.threads import usable_cores
from meeplesim._src.strategies.lineup import StrategySpec

_USUAL_GAMES, _FEWEST_GAMES, _MOST_GAMES = 2000, 20, 1_000_000


def mean(values: Array, unit: Unit = "rate", comparisons: int = 1) -> Estimate:
    """Estimate the mean of independent rollouts."""
    variance = float(values.var(ddof=1)) if len(values) > 1 else 0.0
    return interval(float(values.mean()), variance / len(values), len(values), unit, comparisons)


def rollouts_for(request: Request, rules: Rules, rollout: StrategySpec | None) -> Rollouts:
    (entrant,) = request.make_entrants([rollout or rules.game.default_strategy])
    return Rollouts(rules, entrant, usable_cores())


def quick_games(rollouts: Rollouts) -> int:
    """Return a number of games that takes about a moment, and is the same on every machine."""
    return Batch.of(rollouts.rules, [rollouts.rollout] * rollouts.rules.players, 0).chunk_deals


class Chances(Result):
    """The result of a match's `chances`."""

    moves = Tabled("Each legal move's `chance`, best first, and its `loss` against the best.")
    seat = Value[int]("The seat to move.")
    games = Value[int]("The number of games that were imagined for each move.")
    rollout = Value[str]("The strategy that played them on.")

    def __init__(
        self, match: Match, rollouts: Rollouts, seed: int, games: int | float | str | None = None
    ) -> None:
        if match.over:
            raise InputError("the game is over, so there is no move to weigh")
        usual = max(_FEWEST_GAMES, min(_USUAL_GAMES, quick_games(rollouts)))
        self._games = usual if games is None else parse_count(games)
        if self._games > _MOST_GAMES:
            raise InputError(f"games must be at most {_MOST_GAMES:,} for each move")
        self._title = match.game.title
        self._seat = match.seat
        self._rollout = rollouts.rollout.label
        self._players = match.rules.players
        moves = match.legal_moves()
        narrator = Narrator(match, match.seat)
        key = derive(derive(seed, -2), match.moves_made)
        (answer,) = rollouts.answers(
            [Question(match.snapshot(), match.seat, key, self._games, moves)]
        )
        shares = answer[:, :, match.seat, SHARE].T
        ranked = sorted(zip(moves, shares, strict=True), key=lambda each: -each[1].mean())
        # The best is picked from the same games, so the intervals hold for every pair at once.
        best = ranked[0][1]
        pairs = len(moves) * (len(moves) - 1) // 2
        self.rows: list[dict[str, Any]] = [
            {
                "move": move,
                "name": move_name(match.game, move),
                "text": narrator.words(move),
                "chance": mean(share),
                "loss": mean(best - share, "rate_difference", pairs),
            }
            for move, share in ranked
        ]

    def _json_values(self) -> dict[str, Any]:
        return {"seat": self._seat + 1, "games": self._games, "rollout": self._rollout}

    def _sentence(self) -> str:
        best, *others = self.rows
        lead = f"{best['text']}, which wins {best['chance']}"
        if not others:
            return f"The only move is to {lead}."
        if close := sum(not row["loss"].excludes(0) for row in others):
            return f"These games cannot tell {counted(close + 1, 'move')} apart; one is to {lead}."
        return f"The best move is to {lead}."

    def _compose(self) -> Document:
        shown = [self.rows[0] | {"loss": ""}, *self.rows[1:]]
        marks = [Mark(row["text"], row["chance"]) for row in self.rows]
        table = ResultTable(
            "moves",
            self.rows,
            note="`loss` is against the first move, in the same imagined games. Its interval "
            "allows for that move having been picked as the best.",
            shown_as=ResultTable("", shown, hidden=["move"]),
        )
        chart = Intervals("chances", "Each move's chance of winning", marks, "chance of winning")
        return Document(
            f"{self._title}: seat {self._seat + 1}'s chances",
            f"{self._games:,} games from each move, imagined from what the seat knows and played "
            f"on by {self._rollout}.",
            findings=[self._sentence()],
            sections=[Section("Moves", [table, chart])],
            source=f"{self._title}, {players_text(self._players)}. {self._games:,} imagined games "
            f"from each move, by computer players ({self._rollout}).",
        )
