"""Tells a kit's move to a viewer, by making it again as plain Python and noting what happens."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from functools import cached_property
from io import StringIO
from itertools import groupby
from typing import Any

from meeplesim._src.sim.compiler.uncompiled import uncompiled
from meeplesim._src.sim.kit.components import Pile
from meeplesim._src.sim.kit.directory import description_of
from meeplesim._src.sim.kit.numbering import DONE, Argument, Decision, Numbering
from meeplesim._src.sim.kit.picture import Picture, Spot, Value
from meeplesim._src.sim.kit.schema import Schema
from meeplesim._src.sim.kit.stocks import (
    CARRIED_ON,
    EVERYONE,
    MOVED,
    REVEALED,
    ROLLED,
    SAID,
    SHOWN,
    SHUFFLED,
    Event,
    StoredPile,
    events,
)
from meeplesim._src.sim.parts.bits import contains, members
from meeplesim._src.sim.parts.move_kinds import NamedMove, name_moves
from meeplesim._src.sim.parts.moves import legal_layout, list_allowed
from meeplesim._src.sim.parts.plain import plain
from meeplesim._src.sim.parts.records import Record, allocate, bytes_of

_MOST_NAMED = 5
"""More cards than this that move at once are only counted."""
_MOST_CARD_MOVES = 7
_MOST_ALIKE = 2
_MOST_CHANGES = 12
"""Of one field, in one stage of a move."""
_MOST_ALTERNATIVES = 4


def _copy_of(state: Record) -> Record:
    copy = plain(allocate(state._raw.dtype))
    bytes_of(copy)[:] = bytes_of(state)
    return copy


class _Outcome(list[Event]):
    """The state after a move, and its events. Each `CARRIED_ON` gains the state at that moment."""

    def __init__(self, before: Record) -> None:
        super().__init__()
        self.state = _copy_of(before)

    def append(self, event: Event) -> None:
        super().append((CARRIED_ON, _copy_of(self.state)) if event[0] == CARRIED_ON else event)

    def stages(self) -> Iterator[tuple[list[Event], Record]]:
        """The move itself, and each hook or call that follows: its events, and the state after."""
        stage: list[Event] = []
        for event in self:
            if event[0] == CARRIED_ON:
                yield stage, event[1]
                stage = []
            else:
                stage.append(event)
        yield stage, self.state


def _sees(viewer: int | None, seers: int) -> bool:
    return viewer is None or contains(seers, viewer)


def _name(pile: StoredPile, mover: int) -> str:
    described = description_of(pile)
    if described.seat is None or described.seat == mover:
        return str(described.name)
    return f"seat {described.seat + 1}'s {described.name}"


def _cards(pile: StoredPile, cards: Sequence[int | None]) -> str:
    """None stands for a card that the viewer does not see."""
    described = description_of(pile)
    names = [described.cards[card] for card in cards if card is not None]
    if len(names) < len(cards) or len(set(names)) > _MOST_NAMED:
        return f"{len(cards)} {described.card_word}{'s' if len(cards) > 1 else ''}"
    counted = {name: names.count(name) for name in names}
    return ", ".join(name if count == 1 else f"{count} × {name}" for name, count in counted.items())


def _topic(event: Event) -> tuple[Any, ...]:
    """Events that follow one another and have the same topic are told as one."""
    if event[0] == MOVED:
        return MOVED, event[2]._entry
    if event[0] == SHOWN:
        return SHOWN, event[1]._entry, event[3]
    if event[0] == ROLLED:
        return ROLLED, event[1]._entry, event[3]
    return event[0], id(event)


def _moved(run: Sequence[Event], viewer: int | None, mover: int) -> str:
    target = run[0][2]
    sources = {_name(event[1], mover) for event in run}
    cards = [event[3] if _sees(viewer, event[4]) else None for event in run]
    origin = f" from {sources.pop()}" if len(sources) == 1 else ""
    return f"{_cards(target, cards)}{origin} to {_name(target, mover)}"


def _shown(run: Sequence[Event], viewer: int | None, mover: int) -> str:
    _, pile, _, seats = run[0]
    whom = "" if seats == EVERYONE else f" to seat {next(members(seats)) + 1}"
    told = f"{_name(pile, -1)} is shown{whom}"
    if not _sees(viewer, seats | pile.seers):
        return told
    names = description_of(pile).cards
    return f"{told}: {', '.join(names[event[2]] for event in run)}"


class Narration:
    def __init__(
        self,
        numbering: Numbering,
        picture: Picture,
        functions: Mapping[str, Callable[..., None]],
        schemas: Sequence[Schema],
        sources: Sequence[str],
    ) -> None:
        self.kinds = list(numbering.kinds())
        self._numbering = numbering
        self._picture = picture
        self._functions = functions
        self._sources = sources
        # A game that is sent to another process takes its schemas along in this way.
        self._schemas = schemas

    def __getstate__(self) -> dict[str, Any]:
        return {name: each for name, each in vars(self).items() if name not in vars(Narration)}

    @cached_property
    def _named(self) -> dict[int, NamedMove]:
        return name_moves(self.kinds, self._numbering.seats)

    @cached_property
    def _plain(self) -> dict[str, Callable[..., None]]:
        return {name: uncompiled(each, {}, {}) for name, each in self._functions.items()}

    def _words(self, number: int, unseen: Sequence[str] = ()) -> str:
        move = self._named[number]
        if number >= self._numbering.first_done:
            return f"{DONE} with {move.labels['what'].replace('_', ' ')}"
        labels = [
            f"{name.replace('_', ' ')} {label}"
            if label.isdigit() and len(move.labels) > 1
            else label
            for name, label in move.labels.items()
            if name not in unseen
        ]
        return f"{move.kind.name.replace('_', ' ')} {', '.join(labels)}".strip()

    def describe_move(self, table: Record, rules: Record, number: int) -> str:
        return self._words(number)

    def _outcome(self, before: Record, rules: Record, move: int) -> _Outcome:
        outcome = _Outcome(before)
        token = events.set(outcome)
        try:
            with redirect_stdout(StringIO()):  # the designer's own prints have been made once
                self._plain["apply"](outcome.state, rules, move)
        finally:
            events.reset(token)
        return outcome

    def _gives_card_away(self, argument: Argument, card: int, made: _Outcome, viewer: int) -> bool:
        """A card from a hand is secret unless it is seen; any other only if it moves unseen."""
        is_seen = is_moved = False
        for kind, pile, *rest in made:
            if kind not in (MOVED, SHOWN) or description_of(pile).cards != argument.axis.labels:
                continue
            if kind == MOVED and rest[1] == card and rest[3]:
                is_moved = True
                is_seen |= _sees(viewer, rest[2])
            elif kind == SHOWN and rest[0] == card:
                is_seen |= _sees(viewer, rest[1])
        domain = argument.domain
        is_from_hand = isinstance(domain, Pile) and domain.seen_by == "owner"
        return (is_from_hand or is_moved) and not is_seen

    def _gives_secret_away(
        self, name: str, before: Record, rules: Record, move: int, made: _Outcome, viewer: int
    ) -> bool:
        """Whether another value would have looked the same to the viewer, with other secrets."""

        def seen_in(state: Record) -> bytes:
            return bytes(bytes_of(state.table)) + bytes(bytes_of(state.private[viewer]))

        def secrets(state: Record) -> list[Any]:
            return [state._raw["private"][each.name].tolist() for each in self._schemas[0].secrets]

        legal = plain(allocate(legal_layout(self._numbering.total)))
        self._plain["legal_moves"](before.table, before.private[before.table.seat], rules, legal)
        named = self._named[move]
        alternatives = [
            other
            for other in map(self._named.__getitem__, list_allowed(legal))
            if other.kind is named.kind
            and other is not named
            and {**other.arguments, name: 0} == {**named.arguments, name: 0}
        ]
        for other in alternatives[:_MOST_ALTERNATIVES]:
            with suppress(Exception):  # a fault in a move that was not made is not this one's
                state = self._outcome(before, rules, other.number).state
                if seen_in(state) == seen_in(made.state) and secrets(state) != secrets(made.state):
                    return True
        return False

    def _decision(self, move: int) -> Decision:
        return next(each for each in reversed(self._numbering.decisions) if each.first <= move)

    def _unseen(
        self, before: Record, rules: Record, move: int, made: _Outcome, viewer: int
    ) -> list[str]:
        """The arguments that the viewer is not told."""
        decision = self._decision(move)
        if decision.move.secret is not None:
            return [each.name for each in decision.arguments if decision.move.secret]
        values = self._named[move].arguments
        may_hide = (
            bool(self._schemas[0].secrets) and decision.is_last and not decision.move.together
        )
        return [
            each.name
            for each in decision.arguments
            if self._gives_card_away(each, values[each.name], made, viewer)
            or (may_hide and self._gives_secret_away(each.name, before, rules, move, made, viewer))
        ]

    def _events_told(
        self, before: Record, rules: Record, made: _Outcome, stage: list[Event], viewer: int | None
    ) -> Iterator[str]:
        mover = before.table.seat
        runs = [list(group) for _, group in groupby(stage, _topic)]
        count = sum(run[0][0] in (MOVED, SHUFFLED) for run in runs)
        # The last ones matter most, as when a round is cleared away and the next one is dealt.
        untold = count - _MOST_CARD_MOVES + 1 if count > _MOST_CARD_MOVES else 0
        summary = f"{untold} moves of cards"
        for run in runs:
            kind, *first = run[0]
            if kind in (MOVED, SHUFFLED) and untold:
                untold -= 1
                if not untold:
                    yield summary
            elif kind == MOVED:
                yield _moved(run, viewer, mover)
            elif kind == SHUFFLED:
                yield f"{_name(first[0], mover)} is shuffled"
            elif kind == SHOWN:
                yield _shown(run, viewer, mover)
            elif kind == ROLLED and (first[2] or viewer in (None, mover)):
                yield f"{description_of(first[0])}: {', '.join(str(each[2]) for each in run)}"
            elif kind == SAID and (first[1] is None or viewer in (None, first[1])):
                yield first[0]
            elif kind == REVEALED:
                seat, move = first
                is_own = viewer is None or viewer == seat
                unseen = () if is_own else self._unseen(before, rules, move, made, viewer or 0)
                yield f"seat {seat + 1}: {self._words(move, unseen)}"
                mover = -1  # whose piles are meant must now be said each time

    def _changes_told(
        self, before: Record, after: Record, players: int, viewer: int | None
    ) -> Iterator[str]:
        def numbers(state: Record) -> dict[Spot, Value]:
            seen = [state.private[s] if viewer in (None, s) else None for s in range(players)]
            return self._picture.numbers(state.table, seen, players)

        was = numbers(before)
        changed = [(spot, now) for spot, now in numbers(after).items() if now != was[spot]]
        for name, group in groupby(changed, lambda change: change[0].name):
            changes = list(group)
            words = {now.words for _, now in changes}
            if len(changes) > _MOST_ALIKE and len(words) == 1 and not changes[0][1].is_points:
                yield f"{name}: {words.pop()} in {len(changes)} places"
            elif len(changes) > _MOST_CHANGES:
                yield f"{name}: {len(changes)} changes"
            else:
                yield from (f"{spot}: {now.since(was[spot])}" for spot, now in changes)
        for seat in range(players):
            if after.table.out[seat] and not before.table.out[seat]:
                yield f"seat {seat + 1} is out"

    def narrate(
        self, before: Record, rules: Record, move: int, viewer: int | None
    ) -> tuple[str | None, list[str]]:
        made = self._outcome(before, rules, move)
        secretly = None
        is_watched = viewer is not None and viewer != before.table.seat
        if is_watched and move < self._numbering.first_done:
            if self._decision(move).move.together:
                secretly = "choose in secret"
            elif unseen := self._unseen(before, rules, move, made, viewer or 0):
                secretly = self._words(move, unseen)
        effects = []
        earlier = before
        for stage, later in made.stages():
            told = [
                *self._events_told(before, rules, made, stage, viewer),
                *self._changes_told(earlier, later, rules.players, viewer),
            ]
            if told and earlier is not before:
                told[0] = f"then {told[0]}"
            effects += told
            earlier = later
        return secretly, effects

    def itemise_round(
        self, began: Record, ended: Record, after: Record, rules: Record, seat: int
    ) -> list[tuple[str, int | None]]:
        now = after.points[seat]._raw.tolist()
        earlier = began.points[seat]._raw.tolist() if began.table.round else [0] * len(now)
        items = zip(self._sources, now, earlier, strict=False)
        return [(name.replace("_", " "), n - was) for name, n, was in items if n != was]
