"""`match`: one game, stepped from Python."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from numbers import Integral
from typing import Any, Self, Unpack

from meeplesim._src.analysis.output.pictures import picture_as_text
from meeplesim._src.analysis.request.arguments import Request, seat_index
from meeplesim._src.analysis.request.declarations import TableArguments
from meeplesim._src.analysis.tools.positions.chances import Chances, rollouts_for
from meeplesim._src.analysis.tools.positions.readable import move_name, readable
from meeplesim._src.analysis.tools.watch.narrator import Narrator, outcome_sentence, seat_titles
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, match_name, parse_count
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.play.match import Match
from meeplesim._src.sim.positions.stacking import stacked_start
from meeplesim._src.sim.run.threads import interruptibly
from meeplesim._src.strategies.lineup import StrategySpec, fill_seats


class LiveMatch:
    """A game in progress. Seats count from 1. Printing it shows the table, everything open."""

    def __init__(self, request: Request, match: Match) -> None:
        self._request = request
        self._match = match
        self._history = list[str]()
        self._entrants = fill_seats(request.entrants, match.rules.players)

    @property
    def seed(self) -> int:
        return self._request.seed

    @property
    def over(self) -> bool:
        return self._match.over

    @property
    def seat(self) -> int | None:
        """The seat to move; None once the game is over."""
        return None if self.over else self._match.seat + 1

    @property
    def moves(self) -> list[str]:
        """The legal moves, by name."""
        return [move_name(self._match.game, move) for move in self._match.legal_moves()]

    @property
    def history(self) -> list[str]:
        """The moves that were made, by name."""
        return list(self._history)

    @property
    def scores(self) -> list[int]:
        """Each seat's score if the game ended now."""
        return self._match.standings()

    @property
    def winners(self) -> list[int]:
        """The seats that share the win; none before the end."""
        return [seat + 1 for seat in self._match.winners()] if self.over else []

    def _number(self, move: str | int) -> int:
        if self.over:
            raise InputError("the game is over")
        legal = self._match.legal_moves()
        narrator = Narrator(self._match, None)
        if isinstance(move, Integral) and not isinstance(move, bool):
            if move not in legal:
                raise InputError(f"move {move} is not legal here; {', '.join(map(str, legal))} are")
            return int(move)
        names = dict(zip(self.moves, legal, strict=True))
        worded = [each for each in legal if folded(narrator.words(each)) == folded(str(move))]
        return worded[0] if len(worded) == 1 else names[match_name(str(move), names, "legal move")]

    def describe(self, move: str | int) -> str:
        """A legal move in the game's own words."""
        return Narrator(self._match, None).words(self._number(move))

    def _strategys_move(self) -> int:
        match = self._match
        if match.over:
            raise InputError("the game is over")
        if match.seat not in match.players:
            match.seat_players({match.seat: self._entrants[match.seat]})
        return interruptibly(match.choose, in_python=match.uses_python)

    def play(self, move: str | int | None = None) -> str:
        """Make a move, given by its name, its words or its number, and return its name.

        Without one, the seat's strategy chooses.
        """
        number = self._strategys_move() if move is None else self._number(move)
        self._match.apply(number)
        self._history.append(move_name(self._match.game, number))
        return self._history[-1]

    def view(self, seat: int | str | None = None) -> dict[str, dict[str, Any]]:
        """What a seat knows, by default the one to move: the fields of `table` and of `me`."""
        rules = self._match.rules
        if seat is None and self.over:
            raise InputError("the game is over, so say whose view: view(1)")
        index = self._match.seat if seat is None else seat_index(seat, rules.players)
        table, me = self._match.view(index)
        return {"table": readable(rules, "table", table), "me": readable(rules, "private", me)}

    def chances(
        self, games: int | float | str | None = None, *, rollout: StrategySpec | None = None
    ) -> Chances:
        """Each legal move's chance of winning, for all that the seat to move knows.

        `games` are imagined for each move, 2,000 by default. `rollout` plays them on in every
        seat; by default it is the game's default strategy.
        """
        rollouts = rollouts_for(self._request, self._match.rules, rollout)
        return Chances(self._match, rollouts, self.seed, games)

    def copy(self) -> Self:
        """An independent game in the same position, which would go on alike."""
        return deepcopy(self, {id(self._request): self._request})

    __copy__ = copy

    def __repr__(self) -> str:
        match = self._match
        narrator = Narrator(self._match, None)
        names = seat_titles([entrant.label for entrant in self._entrants], match)
        table = picture_as_text(narrator.picture(narrator.now().position), names)
        if self.over:
            return table + outcome_sentence(match, names)
        return f"{table}Seat {self.seat} to move: {', '.join(self.moves)}"


def match(
    game: str | Game,
    *,
    deal: int | str = 1,
    hands: Mapping[int, Sequence[str | int]] | None = None,
    **table: Unpack[TableArguments],
) -> LiveMatch:
    """Start one game, to step through it and ask about its positions.

    `match(game, seed=1, hands={1: ["red 2", "red 3"]}).chances()`

    `deal` is one of the seed's deals, as `replay` numbers them. `hands` gives, by seat, some or
    all of the cards that it is dealt; the rest lie at random.
    """
    request = Request(game, **table)
    rules = request.rules(request.only_count())
    number = parse_count(deal, "deal") - 1
    started = Match(rules, request.seed, number)
    if hands is not None:
        given = hands.values() if isinstance(hands, Mapping) else [None]
        if not all(isinstance(hand, list | tuple) for hand in given):
            raise InputError(f"hands gives a list of cards by seat, as {{1: [...]}}, not {hands!r}")
        by_seat = {seat_index(seat, rules.players): hand for seat, hand in hands.items()}
        started.set_state(stacked_start(rules, request.seed, number, by_seat))
    return LiveMatch(request, started)
