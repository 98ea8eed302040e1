"""A kit's words and picture, made from nothing but what the viewer sees."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.kit.components import Pile
from meeplesim._src.sim.kit.handles import ROLLS_KEPT
from meeplesim._src.sim.kit.inventory import Inventory
from meeplesim._src.sim.kit.moves import Move
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.bits import members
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
from meeplesim._src.sim.parts.move_kinds import NamedMove
from meeplesim._src.sim.parts.picture import Piece, Zone
from meeplesim._src.sim.parts.records import Record

_MOST_EFFECTS, _MOST_SHOWN = 8, 14
Seen = Sequence[Record | None]


@dataclass(frozen=True)
class Spot:
    """One pile or one number, of those that a name stands for."""

    label: str
    seat: int | None
    index: tuple[int, ...]

    def __str__(self) -> str:
        return self.label if self.seat is None else f"seat {self.seat + 1}'s {self.label}"


def _spots(name: str, axes: Sequence[Axis], players: int) -> Iterator[Spot]:
    is_own = SEAT in axes[:1]
    for index in product(*(range(axis.size(players)) for axis in axes)):
        labels = [axis.labels[place] for axis, place in zip(axes, index, strict=True)][is_own:]
        yield Spot(" ".join([name.replace("_", " "), *labels]), index[0] if is_own else None, index)


def _entry(holder: Any, name: str, index: tuple[int, ...]) -> Any:
    return getattr(holder, name)[index] if index else getattr(holder, name)


def _in_words(field: Field[Any], value: Any) -> str:
    if isinstance(field, OneOf | SetOf | ListOf):
        things = members(value) if isinstance(field, SetOf) else np.atleast_1d(value)
        labels = field.axis.labels
        return ", ".join(labels[each] for each in things if 0 <= each < len(labels)) or "none"
    return ("yes" if value else "no") if isinstance(field, YesNo) else f"{value:.10g}"


def _values(
    fields: Mapping[str, Field[Any]], holder: Record, players: int, within: Spot | None = None
) -> Iterator[tuple[Spot, str]]:
    for name, field in fields.items():
        for spot in () if field.bookkeeping else _spots(name, field.axes, players):
            value = _entry(holder, name, spot.index)
            if within:
                spot = Spot(f"{within.label} {spot.label}", within.seat, spot.index)
            if isinstance(field, Group):
                yield from _values(fields_of(field.declared), value, players, spot)
                continue
            if isinstance(field, ListOf) and field.length:
                value = value[: _entry(holder, field.length, spot.index)]
            yield spot, _in_words(field, value)


def _piece(cards: Cards, card: int, face_down: bool = False) -> Piece:
    name, columns = cards.labels[card], cards.table.columns
    colours = columns.get("colour") or columns.get("color") or ("",) * len(cards)
    colour = str(colours[card]) if name.lower().startswith(f"{colours[card]} ") else ""
    return Piece(name[len(colour) :].strip(), colour, face_down=face_down)


class Teller:
    def __init__(self, inventory: Inventory, moves: Sequence[Move[...]]) -> None:
        self._inventory, self._moves = inventory, {move.name: move for move in moves}
        self.named: Mapping[int, NamedMove] = {}
        self.roles: Sequence[str] = ()

    def move(self, table: Record, rules: Record, number: int) -> str:
        move = self.named[number]
        labels = [
            f"{name.replace('_', ' ')} {label}"
            if label.isdigit() and len(move.labels) > 1
            else label
            for name, label in move.labels.items()
        ]
        return f"{move.kind.name.replace('_', ' ')} {', '.join(labels)}".strip()

    def secretly(self, table: Record, rules: Record, number: int) -> str | None:
        move = self._moves[self.named[number].kind.name]
        if move.together:
            return "choose in secret"
        return move.name.replace("_", " ") if move.secret else None

    def _numbers(self, table: Record, players: int) -> dict[Spot, str]:
        points = {"standing": Count().per(SEAT)} if self._inventory.points else {}
        return {
            Spot("points", spot.seat, spot.index) if spot.label == "standing" else spot: words
            for spot, words in _values(self._inventory.fields | points, table, players)
        }

    def _cards(self, name: str, spot: Spot, table: Record, private: Seen) -> list[int] | None:
        """From the bottom up, or None if the viewer cannot look at the pile."""
        seen_by, index, holder = self._inventory.piles[name].seen_by, spot.index, table
        if seen_by == "owner":
            holder, index = private[index[0]], index[1:]
        if seen_by == "nobody" or holder is None:
            return None
        return list(_entry(holder.orders, name, index)[: _entry(table.sizes, name, spot.index)])

    def _zone(self, name: str, pile: Pile[Any], spot: Spot, table: Record, private: Seen) -> Zone:
        size, cards = _entry(table.sizes, name, spot.index), self._cards(name, spot, table, private)
        viewers = [me for me in private if me is not None]
        if cards is not None:
            pieces = [_piece(pile.cards, card) for card in cards]
            pieces = (
                pieces
                if pile.seen_by == "owner" or spot.seat is not None
                else pieces[-_MOST_SHOWN:]
            )
        elif pile.seen_by == "nobody":
            top = max((_entry(me.known_tops, name, spot.index) for me in viewers), default=-1)
            pieces = [_piece(pile.cards, top, True) if top >= 0 else Piece("")][:size]
        else:
            known = getattr(viewers[0].known, name) if viewers else []
            for place in spot.index if viewers else ():
                known = known[place]
            pieces = [_piece(pile.cards, card, True) for card in known]
            pieces += [Piece("")] * (size - len(pieces))
        note = f"{size} {pile.cards.name}s" if size > len(pieces) else ""
        return Zone(spot.label, pieces, seat=spot.seat, note=note)

    def picture(self, table: Record, private: Seen, rules: Record) -> list[Zone]:
        seats = range(rules.players)
        zones = [Zone("role", seat=s, note=self.roles[table.role[s]]) for s in seats if self.roles]
        for seat in (seat for seat in seats if table.out[seat]):
            zones.append(
                Zone("eliminated" if table.eliminated[seat] else "out", seat=seat, note="yes")
            )
        for spot, words in self._numbers(table, rules.players).items():
            zones.append(Zone(spot.label, seat=spot.seat, note=words))
        for name, pile in self._inventory.piles.items():
            spots = _spots(name, pile.axes, rules.players)
            zones += [self._zone(name, pile, spot, table, private) for spot in spots]
        return zones

    def _effects(self, before: Any, after: Any, players: int) -> Iterator[str]:
        for name in self._inventory.dice:
            (done, *_), (now, *log) = (getattr(x.table.kit, f"{name} log") for x in (before, after))
            faces = [log[roll % ROLLS_KEPT] for roll in range(max(done, now - ROLLS_KEPT), now)]
            if faces:
                yield f"{name.replace('_', ' ')}: {', '.join(map(str, faces))}"
        for name, pile in self._inventory.piles.items():
            for spot in _spots(name, pile.axes, players):
                old, new = (self._cards(name, spot, x.table, x.private) for x in (before, after))
                for card in old or ():
                    if new and card in new:
                        new.remove(card)
                if new and len(new) <= 3:
                    yield f"{', '.join(pile.cards.labels[card] for card in new)} to {spot}"
        was = self._numbers(before.table, players)
        for spot, words in self._numbers(after.table, players).items():
            if words != was[spot]:
                yield f"{spot}: {words}"
        for seat in range(players):
            if after.table.out[seat] and not before.table.out[seat]:
                yield f"seat {seat + 1} is out"

    def effects(self, before: Any, after: Any, rules: Record, move: int) -> list[str]:
        effects = list(self._effects(before, after, rules.players))
        if len(effects) > _MOST_EFFECTS:
            effects[_MOST_EFFECTS - 1 :] = [f"{len(effects) - _MOST_EFFECTS + 1} more changes"]
        return effects
