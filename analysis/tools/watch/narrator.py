"""Tells a game move by move, as one seat sees it or with everything open."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, NamedTuple

from meeplesim._src.analysis.findings.sentences import joined
from meeplesim._src.sim.basics.errors import RunError
from meeplesim._src.sim.compiler.diagnosis import what_was_raised
from meeplesim._src.sim.define.game import Game, Item
from meeplesim._src.sim.parts.picture import Zone
from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.records import Record
from meeplesim._src.sim.play.default_picture import draw_records
from meeplesim._src.sim.play.match import Match

NOT_ITEMISED = "not itemised"
_UNSEEN_MOVE = "make a move that the others cannot see"


class Position(NamedTuple):
    """All that a viewer sees. The game's words and pictures are made from nothing else."""

    table: Record
    private: Sequence[Record | None]


@dataclass(frozen=True)
class Move:
    number: int
    seat: int
    move: int | None
    """None if the viewer may not know it."""
    words: str
    effects: Sequence[str]

    @property
    def text(self) -> str:
        return self.words + (f" ({'; '.join(self.effects)})" if self.effects else "")


@dataclass(frozen=True)
class SeatScore:
    """One seat's scoring in one round."""

    seat: int
    items: Sequence[Item]
    points: int
    total: int
    standing: int | None
    """Its score if the game ended now, where that differs and the viewer may know it."""


@dataclass(frozen=True)
class Frame:
    """A moment of the game: a round's start or the game's end, or else a move."""

    round: int
    position: Position
    heading: str = ""
    move: Move | None = None
    scoring: Sequence[SeatScore] = ()
    scoring_heading: str = ""
    to_move: int | None = None


def seat_titles(labels: Sequence[str], match: Match | None = None) -> list[str]:
    """With each seat's role and team, if there is a match to tell them."""
    roles, teams = (match.roles(), match.rules.teams) if match else ((), ())
    teams = teams if len(set(teams)) > 1 else ()
    parts = zip_longest(roles, teams, labels)
    return [f"Seat {n} ({', '.join(filter(None, each))})" for n, each in enumerate(parts, start=1)]


def outcome_sentence(match: Match, names: Sequence[str]) -> str:
    scores, winners, rules = match.standings(), match.winners(), match.rules
    best, who = max(scores), joined([names[seat] for seat in winners])
    if len(rules.sides) == 1:
        points = joined(list(map(str, scores if len(set(scores)) > 1 else scores[:1])))
        verb = "finish" if match.game.won is None else "win" if winners else "lose"
        does = (
            f"players {verb}" if scores[1:] else f"player {verb}{'es' if verb == 'finish' else 's'}"
        )
        return f"The {does}, with {points} points."
    if not winners:
        return "Nobody wins."
    if teams := list(dict.fromkeys(rules.teams[seat] for seat in winners if rules.teams)):
        return f"The win {'is shared by' if teams[1:] else 'goes to'} {joined(teams)}."
    if match.game.won is not None:
        return f"{who} {'share the win' if winners[1:] else 'wins'}."
    if len(winners) > 1:
        return f"{who} share the win, with {best} points."
    others = [score for seat, score in enumerate(scores) if seat not in winners]
    how = "on the tie-break" if best == max(others) else f"{best - max(others)} ahead"
    return f"{who} wins with {best} points, {how}."


@contextmanager
def _blaming(game: Game, hook: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        problem = what_was_raised(error)
        raise RunError(f"the {hook} function of {game.name} failed with {problem}") from error


class Narrator:
    """Makes the moves of a match, and says what the viewer, a seat or None, learns from each."""

    def __init__(self, match: Match, viewer: int | None) -> None:
        self.match, self.game, self.viewer = match, match.game, viewer
        self._seats = range(match.rules.players)
        self._state = self._round_began = match.snapshot()
        self._totals = [0 for _ in self._seats]
        self._rules = self._fresh_rules()

    def _fresh_rules(self) -> Record:
        return plain(self.match.rules.packed())

    def _hook(self, name: str, *arguments: Any) -> Any:
        with _blaming(self.game, name):
            return getattr(self.game, name)(*arguments)

    def _seen(self, state: Record) -> Position:
        seen = [state.private[s] if self.viewer in (None, s) else None for s in self._seats]
        return Position(state.table, seen)

    def picture(self, position: Position) -> list[Zone]:
        if self.game.draw is None:
            return draw_records(*position)
        zones = self._hook("draw", *position, self._rules)
        if not isinstance(zones, list | tuple) or not all(isinstance(z, Zone) for z in zones):
            raise RunError(f"the draw function of {self.game.name} must return a list of Zones")
        return list(zones)

    def words(self, move: int) -> str:
        """A legal move, as the seat to move would put it."""
        return str(self._hook("describe_move", self._state.table, self._rules, move))

    def now(self) -> Frame:
        """The position as it is, headed as a round's start or as the end."""
        table, position = self._state.table, self._seen(self._state)
        if table.over:
            return Frame(max(table.round, 1), position, "The end")
        rounds = self.match.rules.rounds
        heading = f"Round {table.round + 1} of {rounds}" if rounds > 1 else "The start"
        return Frame(table.round + 1, position, heading, to_move=table.seat)

    def make(self, move: int) -> list[Frame]:
        """The move's frame and, if it ends a round, the frame of what follows."""
        before, words = self._state, self.words(move)
        if self.game.narrate is None:
            secretly = self._secret_words(move)
        ended = self.match.snapshot()
        self.match.apply(move)
        after = self._state = self.match.snapshot()
        ends_round = after.table.over or after.table.round > before.table.round
        if ends_round and self.game.freeze_round is not None:
            self._hook("freeze_round", ended, self._fresh_rules(), move)
        else:
            ended = after
        position = self._seen(ended)
        if self.game.narrate is None:
            seen = self._seen(before)
            effects = self._hook("describe_effects", seen, position, self._rules, move)
        else:
            secretly, effects = self._hook("narrate", before, self._rules, move, self.viewer)
        told = Move(
            self.match.moves_made,
            before.table.seat,
            None if secretly else move,
            secretly or words,
            [effects] if isinstance(effects, str) else [str(each) for each in effects or ()],
        )
        frame = Frame(before.table.round + 1, position, move=told)
        if not ends_round:
            return [replace(frame, to_move=after.table.seat)]
        scoring = self._scoring(ended, after)
        self._round_began = after
        heading = f"Scoring of round {frame.round}"
        if frame.round > 1 and self.viewer is not None and not self.game.itemise_round:
            heading = "Scoring of the whole game"  # since the earlier rounds were not shown
        return [replace(frame, scoring=scoring, scoring_heading=heading), self.now()]

    def _secret_words(self, move: int) -> str | None:
        """What the viewer is told instead of the move, if it is secret."""
        if self.viewer is None or self.viewer == self._state.table.seat:
            return None
        if self.game.describe_secretly is not None:
            words = self._hook("describe_secretly", self._state.table, self._rules, move)
            return None if words is None else str(words)
        return _UNSEEN_MOVE if self._looks_like_another(move, self.viewer) else None

    def _looks_like_another(self, move: int, viewer: int) -> bool:
        def after(tried: int) -> tuple[bytes, int]:
            with self.match.trying():
                self.match.apply(tried)
                return self.match.view_bytes(viewer), self.match.table.round

        seen, rounds = after(move)
        # Clearing the table wipes out the traces of open moves too; itemising shows them all.
        if self.game.itemise_round and rounds > self._state.table.round:
            return False
        return any(after(other)[0] == seen for other in self.match.legal_moves() if other != move)

    def _scoring(self, ended: Record, after: Record) -> list[SeatScore]:
        # Points are no part of a seat's view, unless the game says so by itemising them.
        is_open = self.viewer is None or after.table.over
        if not (is_open or self.game.itemise_round):
            return []
        scoring = []
        for seat, standing in enumerate(self.match.standings()):
            by_source = self.match.points(seat)
            total = sum(by_source.values()) if by_source and not after.table.over else standing
            items, points = self._items(ended, after, seat), total - self._totals[seat]
            if rest := points - sum(item_points or 0 for _, item_points in items):
                items.append((NOT_ITEMISED if items or by_source else "points", rest))
            shown = standing if is_open and standing != total else None
            scoring.append(SeatScore(seat, items, points, total, shown))
            self._totals[seat] = total
        return scoring

    def _items(self, ended: Record, after: Record, seat: int) -> list[Item]:
        began = self._round_began
        if self.game.itemise_round is not None:
            items = self._hook("itemise_round", began, ended, after, self._rules, seat)
            with _blaming(self.game, "itemise_round"):
                return [(str(text), None if n is None else int(n)) for text, n in items]
        was_told = self.viewer is None and began.table.round > 0
        return [
            (source.replace("_", " "), points)
            for source, total in self.match.points(seat).items()
            if (
                points := total
                - int(began.points[seat]._raw[self.match.game.sources.index(source)]) * was_told
            )
        ]
