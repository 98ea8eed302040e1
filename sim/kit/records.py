"""Turns what a kit declares into the typed state that every game has, and into its schemas."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.define.faults import TABLE_FIELDS
from meeplesim._src.sim.kit import joining, swaps
from meeplesim._src.sim.kit.agenda import ENTRY_LENGTH, MOST_PENDING
from meeplesim._src.sim.kit.components import Pile, Secret
from meeplesim._src.sim.kit.inventory import Fields, Inventory
from meeplesim._src.sim.kit.moves import Move
from meeplesim._src.sim.kit.numbering import Argument, Numbering
from meeplesim._src.sim.kit.schema import (
    PileSchema,
    Place,
    Reading,
    Schema,
    SecretSchema,
    StockSchema,
)
from meeplesim._src.sim.kit.stocks import CHOICES_PER_WORD, MOST_CONCEALED
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.bits import WORD_BITS
from meeplesim._src.sim.parts.fields import Count, Field, Group, Known, ListOf, OneOf, SetOf, YesNo
from meeplesim._src.sim.parts.plain import labelled
from meeplesim._src.sim.parts.state import State, Table

_SMALL = Count(0, stored_as=np.int16, is_trusted=True)
_COUNTER = Count(stored_as=np.int32)
_BOOKKEEPING = ("kit", "orders", "_present", "_agenda", "legal_now", "own_rng")


def _class(name: str, fields: Mapping[str, Any], *bases: type) -> Any:
    return type(name, bases, dict(fields))


def _group(name: str, fields: Fields) -> Field[Any]:
    return Group(_class(name, fields), bookkeeping=name in _BOOKKEEPING, is_trusted=True)


def _counts_of(cards: Cards) -> np.dtype[Any]:
    """The type of a pile's counts, which tells a record to hand them out as a pile."""
    readers = {"read_by": joining.__name__, "compiled_in": "meeplesim._src.sim.kit.compiled_state"}
    return np.dtype(np.int16, metadata={"cards": cards.labels, **readers})


def _with_labels(field: Field[Any]) -> Field[Any]:
    if isinstance(field, OneOf) and field.stored_as is np.int64:
        return replace(field, stored_as=labelled(field.axis.labels))
    return field


class _Record:
    """The fields of the table, a private record or the hidden one, and its groups of fields."""

    def __init__(self, *groups: str) -> None:
        self.fields = Fields()
        self.groups = {name: Fields() for name in (*groups, "orders", "_present", "kit")}
        self.kit = self.groups["kit"]

    def add_cards(self, name: str, cards: Cards, axes: tuple[Axis, ...], *, is_hand: bool) -> None:
        counts = _counts_of(cards)
        self.fields[name] = replace(_SMALL, axes=(*axes, cards), high=cards.most, stored_as=counts)
        words = Axis("word", -(-len(cards) // CHOICES_PER_WORD))
        self.groups["_present"][name] = Count(axes=(*axes, words))
        if not is_hand:
            self.groups["orders"][name] = ListOf(cards, cards.most, stored_as=np.uint8, axes=axes)

    def all_fields(self) -> Fields:
        return self.fields | {name: _group(name, f) for name, f in self.groups.items() if f}


class Records:
    def __init__(self, inventory: Inventory, numbering: Numbering) -> None:
        self._inventory = inventory
        self._numbering = numbering
        self._table = _Record("sizes", "tops", "_agenda")
        self._private = _Record("known", "known_tops", "chosen")
        self._hidden = _Record()
        self._add_numbers()
        for name, cards in inventory.stocks.items():
            self._add_stock(name, cards)
        for name, pile in inventory.piles.items():
            self._add_pile(name, pile)
        self._add_flow()

    def _add_numbers(self) -> None:
        inventory = self._inventory
        table = self._table.fields
        table["out"] = table["eliminated"] = YesNo(stored_as=np.uint8).per(SEAT)
        table |= {name: _with_labels(field) for name, field in inventory.fields.items()}
        for name, secret in inventory.secrets.items():
            self._private.fields[name] = replace(secret, axes=secret.axes[1:], stored_as=np.int32)
        if inventory.points:
            table["standing"] = Count().per(SEAT)
        for name, points in inventory.points.items():
            axes = (points.cards,) if points.cards else ()
            if points.seen_by == "owner":
                self._private.fields[name] = Secret(axes=axes)
            else:
                is_told_by_standing = bool(points.cards) or len(inventory.points) < 2
                table[name] = replace(_COUNTER, axes=(SEAT, *axes), bookkeeping=is_told_by_standing)
        self._table.kit["players"] = self._table.kit["_observers"] = Count(stored_as=np.uint8)
        self._hidden.kit["acting"] = _COUNTER
        for name in inventory.dice:
            self._table.kit[name] = _COUNTER.per(SEAT)
        if inventory.has_secrets:
            self._table.kit["_decisions"] = _COUNTER
            self._hidden.kit["_is_imagined"] = YesNo()

    def _add_stock(self, name: str, cards: Cards) -> None:
        seats = self._numbering.seats
        piles = [p for p in self._inventory.piles_of(cards).values() if p.seen_by != "everyone"]
        concealed = 1 + sum(prod(axis.size(seats) for axis in pile.axes) for pile in piles)
        if concealed > MOST_CONCEALED:
            raise InputError(f"{name} can lie in at most {MOST_CONCEALED - 1} concealed piles")
        some_piles = SetOf(Axis("pile", MOST_CONCEALED))
        self._table.kit[f"{name} first"] = _SMALL.per(Axis("boundary", len(cards) + 1))
        self._private.kit[f"{name} maybe"] = some_piles.per(Axis("copy", cards.most))
        self._private.kit[f"{name} mixed"] = some_piles.per(Axis("pile", concealed))
        swap = Axis("entry", swaps.room_for(cards.most, seats))
        self._hidden.kit[f"{name} swap"] = Count().per(swap)
        self._private.kit[f"{name} nowhere"] = _SMALL.per(cards)

    def _add_pile(self, name: str, pile: Pile[Any]) -> None:
        cards = pile.cards
        axes = pile.axes
        self._table.groups["sizes"][name] = replace(_SMALL, axes=axes, high=cards.most)
        self._hidden.kit[name] = replace(_COUNTER, axes=axes)
        top = OneOf(cards, stored_as=np.int16, axes=axes)
        if pile.seen_by == "everyone":
            self._table.add_cards(name, cards, axes, is_hand=False)
            self._table.groups["tops"][name] = top
            return
        known = Known(0, cards.most, stored_as=_counts_of(cards), axes=(*axes, cards))
        self._private.groups["known"][name] = known
        if pile.seen_by == "owner":
            self._private.add_cards(name, cards, axes[1:], is_hand=True)
            return
        self._hidden.add_cards(name, cards, axes, is_hand=False)
        self._private.groups["known_tops"][name] = top
        self._private.kit[name] = replace(_SMALL, axes=(*axes, Axis("place", cards.most)))

    def _add_flow(self) -> None:
        numbering = self._numbering
        table = self._table.fields
        if numbering.phases:
            phases = Axis("phase", [each.name for each in numbering.phases])
            table["phase"] = _with_labels(OneOf(phases, is_trusted=True))
            table["_stage"] = replace(_COUNTER, bookkeeping=True)
        if numbering.has_agenda:
            moves = Axis("move", [move.name for move in numbering.moves][:CHOICES_PER_WORD])
            table["active"] = OneOf(SEAT, stored_as=np.int32, is_trusted=True)
            table["asked"] = SetOf(moves, is_trusted=True)
            table["answers"] = table["answers_left"] = table["about"] = Count()
            entries = Count().per(Axis("entry", MOST_PENDING), Axis("part", ENTRY_LENGTH))
            agenda = self._table.groups["_agenda"]
            agenda.update(entries=entries, checksum=Count(), depth=_COUNTER, added=_COUNTER)
            self._table.kit["_may_stop"] = YesNo()
        for decision in (each for each in numbering.steps if not each.is_last):
            (argument,) = decision.arguments
            chosen = OneOf(argument.axis, stored_as=np.int32)
            self._private.groups["chosen"][f"{decision.move.name}_{argument.name}"] = chosen
            self._private.kit["_next_step"] = self._private.kit["_combination"] = Count()
        if numbering.has_together:
            self._table.kit["has_chosen"] = YesNo().per(SEAT)
            self._private.kit["own_choice"] = Count()
        if numbering.has_together or self._inventory.has_secrets:
            words = Count().per(Axis("word", -(-numbering.total // WORD_BITS)))
            self._hidden.kit["legal_now"] = _group("legal_now", {"words": words})
            self._hidden.kit["own_rng"] = _group("own_rng", {"position": Count()})

    def typed_state(self) -> Any:
        parts = (
            _class("Table", self._table.all_fields(), Table),
            _class("Private", self._private.all_fields()),
            _class("Hidden", self._hidden.all_fields()),
            _class("Points", dict.fromkeys(self._inventory.sources(), Count())),
            _class("Tally", dict.fromkeys(self._inventory.tallies, Count())),
        )
        generic: Any = State
        return generic[parts]

    def _places(self, *, is_live: bool, has_roles: bool) -> dict[str, Place]:
        places = {name: Place("table", name) for name in TABLE_FIELDS}
        for name, field in self._table.fields.items():
            if name not in self._inventory.piles and name != "standing":
                places[name] = Place("table", name, field.axes[:1] == (SEAT,))
        if has_roles:
            places["role"] = Place("table", "role", is_by_seat=True)
        places["_active"] = Place("table", "active" if self._numbering.has_agenda else "seat")
        if "active" not in self._inventory.names:
            places["active"] = places["_active"]
        if is_live:
            places["tally"] = Place("me", "tally", is_by_seat=True)
            secrets = (each.name for each in self._secrets())
            return places | {name: Place("private", name, is_by_seat=True) for name in secrets}
        if self._inventory.piles:
            places["sizes"] = Place("table", "sizes")
        known = (name for name in ("known", "known_tops") if self._private.groups[name])
        return places | {name: Place("me", name) for name in known}

    def _secrets(self) -> tuple[SecretSchema, ...]:
        room = np.iinfo(np.int32)
        return tuple(
            SecretSchema(
                name,
                int(room.min if each.low is None else max(each.low, room.min)),
                int(room.max if each.high is None else min(each.high, room.max)),
            )
            for name, each in self._private.fields.items()
            if isinstance(each, Secret)
        )

    def _stock(self, holder: str, cards: Cards) -> StockSchema:
        seats = self._numbering.seats
        piles = (
            PileSchema(
                name,
                pile.seen_by,
                SEAT in pile.axes,
                tuple(axis.labels[: axis.size(seats)] for axis in pile.axes),
            )
            for name, pile in self._inventory.piles_of(cards).items()
        )
        return StockSchema(holder, cards.labels, cards.name, tuple(piles))

    def _reading(self, argument: Argument, is_first: bool = False) -> Reading:
        domain = argument.domain
        has_labels = not isinstance(domain, range) and argument.axis != SEAT
        is_hand = isinstance(domain, Pile) and domain.seen_by == "owner"
        hand = self._inventory.name_of(domain) if isinstance(domain, Pile) and is_hand else ""
        labels = argument.axis.labels if has_labels else ()
        return Reading(0, argument.step, argument.size, labels, is_first, hand)

    def _move_readings(self, move: Move[...]) -> dict[str, tuple[Reading, ...]]:
        arguments = self._numbering.arguments_of(move)
        own = {each.name: self._reading(each, each is arguments[0]) for each in arguments}
        return {
            f"rule of {move.name}": tuple(own.values()),
            f"when of {move.name}": tuple(own[name] for name in move.tested),
            **{f"{move.name} {name}": (each,) for name, each in own.items()},
        }

    def _call_readings(self, function: Any) -> tuple[Reading, ...]:
        """A number has the labels that the moves' arguments of the same name have."""
        arguments = [
            a for move in self._numbering.moves for a in self._numbering.arguments_of(move)
        ]
        readings = []
        for place, name in enumerate(list(inspect.signature(function).parameters)[1:]):
            labels = {self._reading(each).labels for each in arguments if each.name == name}
            readings.append(Reading(place, 1, 0, labels.pop() if len(labels) == 1 else ()))
        return tuple(readings)

    def schema(self, *, is_live: bool, has_roles: bool) -> Schema:
        inventory = self._inventory
        numbering = self._numbering
        readings = {f"call of {f.__name__}": self._call_readings(f) for f in numbering.later}
        later = {f.__name__: len(readings[f"call of {f.__name__}"]) for f in numbering.later}
        for move in numbering.moves:
            readings |= self._move_readings(move)
        return Schema(
            is_live=is_live,
            fields=self._places(is_live=is_live, has_roles=has_roles),
            stocks=tuple(self._stock(*each) for each in inventory.stocks.items()),
            dice={name: die.faces for name, die in inventory.dice.items()},
            sources=tuple(inventory.sources().values()),
            secrets=self._secrets(),
            has_phases=bool(numbering.phases),
            asked={move.name: numbering.set_of([move]) for move in numbering.asked},
            later=later,
            readings=readings,
        )
