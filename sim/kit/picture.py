"""A kit's picture of a position, made from nothing but what the viewer sees."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.kit.components import Pile
from meeplesim._src.sim.kit.inventory import Inventory
from meeplesim._src.sim.kit.numbering import Numbering
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.bits import members
from meeplesim._src.sim.parts.boards import Board
from meeplesim._src.sim.parts.fields import (
    Count,
    Field,
    Group,
    ListOf,
    OneOf,
    SetOf,
    YesNo,
    fields_of,
)
from meeplesim._src.sim.parts.picture import Piece, Zone
from meeplesim._src.sim.parts.records import Record

_MOST_SHOWN = 14
Seen = Sequence[Record | None]
"""Each seat's private record, or None if the viewer does not see it."""


@dataclass(frozen=True)
class Spot:
    """One pile or one number, of those that a name stands for."""

    name: str
    labels: tuple[str, ...] = ()
    seat: int | None = None
    index: tuple[int, ...] = ()
    place: tuple[Board, int] | None = None

    @property
    def label(self) -> str:
        return " ".join([self.name, *self.labels])

    def __str__(self) -> str:
        label = (
            f"{self.label} at {self.place[0].labels[self.place[1]]}" if self.place else self.label
        )
        return label if self.seat is None else f"seat {self.seat + 1}'s {label}"


def _spots(name: str, axes: Sequence[Axis], players: int) -> Iterator[Spot]:
    """The first axis of seats says whose it is, and the first board where it lies."""
    for index in product(*(range(axis.size(players)) for axis in axes)):
        labels = []
        seat = place = None
        for axis, at in zip(axes, index, strict=True):
            if axis == SEAT and seat is None:
                seat = at
            elif isinstance(axis, Board) and place is None:
                place = axis, at
            else:
                labels.append(axis.labels[at])
        yield Spot(name.replace("_", " "), tuple(labels), seat, index, place)


def _entry(holder: Any, name: str, index: tuple[int, ...]) -> Any:
    return getattr(holder, name)[index] if index else getattr(holder, name)


def _in_words(field: Field[Any], value: Any) -> str:
    if isinstance(field, OneOf | SetOf | ListOf):
        things = members(value) if isinstance(field, SetOf) else np.atleast_1d(value)
        labels = field.axis.labels
        return ", ".join(labels[each] for each in things if 0 <= each < len(labels)) or "none"
    if isinstance(field, YesNo):
        return "yes" if value else "no"
    return f"{value:.10g}"


@dataclass(frozen=True)
class Value:
    words: str
    field: Field[Any] = dataclasses.field(compare=False)
    number: Any = dataclasses.field(compare=False)
    is_points: bool = False

    def since(self, earlier: "Value") -> str:
        """In words, with its gain or loss."""
        if self.is_points:
            gain = self.number - earlier.number
            return f"{gain:+} point" if abs(gain) == 1 else f"{gain:+} points"
        if isinstance(self.field, Count):
            return f"{earlier.words} to {self.words}"
        return self.words


def _values(
    fields: Mapping[str, Field[Any]], holder: Record, players: int, within: Spot | None = None
) -> Iterator[tuple[Spot, Value]]:
    for name, field in fields.items():
        for spot in () if field.bookkeeping else _spots(name, field.axes, players):
            value = _entry(holder, name, spot.index)
            if within:
                label = f"{within.label} {spot.name}"
                spot = Spot(label, spot.labels, within.seat, spot.index, within.place or spot.place)
            if isinstance(field, Group):
                yield from _values(fields_of(field.declared), value, players, spot)
                continue
            if isinstance(field, ListOf) and field.length:
                value = value[: _entry(holder, field.length, spot.index)]
            yield spot, Value(_in_words(field, value), field, value)


def _piece(cards: Cards, card: int, face_down: bool = False) -> Piece:
    name = cards.labels[card]
    columns = cards.table.columns
    colours = columns.get("colour") or columns.get("color") or ("",) * len(cards)
    colour = str(colours[card]) if name.lower().startswith(f"{colours[card]} ") else ""
    return Piece(name[len(colour) :].strip(), colour, face_down=face_down)


def _on_board(spot: Spot, value: Value) -> Iterator[tuple[Board, int, Piece]]:
    """The piece that stands for a number on a board, or for a place that a field holds."""
    field = value.field
    if isinstance(field, OneOf) and isinstance(field.axis, Board) and not spot.place:
        if value.number >= 0:
            yield field.axis, int(value.number), Piece(spot.label, shape="figure", seat=spot.seat)
    elif spot.place and value.words not in ("0", "no", "none"):
        if isinstance(field, OneOf) and field.axis == SEAT:
            initial = spot.label[:1].upper()
            yield *spot.place, Piece(spot.label, shape="tile", seat=int(value.number), face=initial)
        elif isinstance(field, YesNo):
            yield *spot.place, Piece(spot.label, shape="figure", seat=spot.seat)
        else:
            text = f"{value.words} {spot.label}" if isinstance(field, Count) else value.words
            yield *spot.place, Piece(text, shape="tile", seat=spot.seat, face=value.words)


class Picture:
    def __init__(self, inventory: Inventory, numbering: Numbering, roles: Sequence[str]) -> None:
        self._inventory = inventory
        self._numbering = numbering
        self._roles = roles

    def numbers(self, table: Record, private: Seen, players: int) -> dict[Spot, Value]:
        """All the numbers that the viewer sees."""
        inventory = self._inventory
        found = dict(_values(inventory.fields, table, players))
        for name, secret in inventory.secrets.items():
            for spot in _spots(name, secret.axes, players):
                if (me := private[spot.index[0]]) is not None:
                    number = _entry(me, name, spot.index[1:])
                    found[spot] = Value(str(number), secret, number)
        for name, source in inventory.points.items():
            for spot in _spots(name, [SEAT], players):
                (seat,) = spot.index
                if source.seen_by == "everyone":
                    points = int(np.sum(table._raw[name][seat]))
                elif (me := private[seat]) is not None:
                    points = int(np.sum(me._raw[name]))
                else:
                    continue
                found[spot] = Value(str(points), Count(), points, is_points=True)
        return found

    def _known_cards(self, name: str, spot: Spot, viewer: Record | None) -> list[int]:
        counts = viewer._raw["known"][name][spot.index] if viewer else np.zeros(0, int)
        return list(np.repeat(np.arange(len(counts)), counts))

    def _pieces(self, name: str, spot: Spot, table: Record, private: Seen) -> list[Piece]:
        pile: Pile[Any] = self._inventory.piles[name]
        size = _entry(table.sizes, name, spot.index)
        viewers = [me for me in private if me is not None]
        if pile.seen_by == "everyone":
            cards = list(_entry(table.orders, name, spot.index)[:size])
            if spot.seat is None and len(cards) > _MOST_SHOWN and cards == sorted(cards):
                # A supply that was never shuffled is better told by its counts.
                kinds = sorted(set(cards))
                return [Piece(f"{cards.count(c)} × {pile.cards.labels[c]}") for c in kinds]
            shown = cards if spot.seat is not None else cards[-_MOST_SHOWN:]
            return [_piece(pile.cards, card) for card in shown]
        if pile.seen_by == "nobody":
            top = max((_entry(me.known_tops, name, spot.index) for me in viewers), default=-1)
            return [_piece(pile.cards, top, True) if top >= 0 else Piece("")][:size]
        if (owner := private[spot.index[0]]) is not None:
            return [_piece(pile.cards, card) for card in _entry(owner, name, spot.index[1:])]
        known = self._known_cards(name, spot, next(iter(viewers), None))
        return [_piece(pile.cards, card, True) for card in known] + [Piece("")] * (
            size - len(known)
        )

    def _status(self, table: Record, players: int) -> Iterator[Zone]:
        numbering = self._numbering
        if numbering.phases and not table.over:
            yield Zone("phase", note=numbering.phases[table.phase].name)
        if numbering.asked and table.asked:
            moves = " or ".join(numbering.moves[each].name for each in members(table.asked))
            often = f"{'up to ' if table.kit._may_stop else ''}{table.answers_left} more"
            yield Zone("asked to", seat=table.seat, note=f"{moves.replace('_', ' ')} ({often})")
        for seat in range(players):
            if self._roles:
                yield Zone("role", seat=seat, note=self._roles[table.role[seat]])
            if table.out[seat]:
                yield Zone("eliminated" if table.eliminated[seat] else "out", seat=seat, note="yes")

    def draw(self, table: Record, private: Seen, rules: Record) -> list[Zone]:
        zones = list(self._status(table, rules.players))
        boards: dict[Board, list[list[Piece]]] = {}

        def places_on(board: Board) -> list[list[Piece]]:
            return boards.setdefault(board, [[] for _ in board])

        lines: dict[tuple[str, int | None], list[str]] = {}
        for spot, value in self.numbers(table, private, rules.players).items():
            if value.is_points:
                lines.setdefault(("points", spot.seat), []).append(f"{value.words} {spot.name}")
            elif spot.place:
                places_on(spot.place[0])
            else:
                words = " ".join([*spot.labels, value.words])
                lines.setdefault((spot.name, spot.seat), []).append(words)
            for board, place, piece in _on_board(spot, value):
                places_on(board)[place].append(piece)
        zones += [Zone(name, seat=seat, note=", ".join(v)) for (name, seat), v in lines.items()]
        for name, pile in self._inventory.piles.items():
            for spot in _spots(name, pile.axes, rules.players):
                pieces = self._pieces(name, spot, table, private)
                size = _entry(table.sizes, name, spot.index)
                if spot.place:
                    places_on(spot.place[0])[spot.place[1]] += pieces
                else:
                    note = f"{size} {pile.cards.name}s" if size > len(pieces) else ""
                    zones.append(Zone(spot.label, pieces, seat=spot.seat, note=note))
        maps = [
            Zone("map", list(map(Zone, board.labels, pieces)), board=board)
            for board, pieces in boards.items()
        ]
        return maps + zones
