"""Sorts what a `Kit` declares, and turns it into the typed state that every game has."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.define.options import Option
from meeplesim._src.sim.kit import swaps
from meeplesim._src.sim.kit.components import Die, Kit, Pile, Points, Tally
from meeplesim._src.sim.kit.handles import ROLLS_KEPT
from meeplesim._src.sim.kit.memory import AT_ONCE, MOST_CONCEALED
from meeplesim._src.sim.kit.seen import COUNTS
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.fields import (
    Count,
    Field,
    Group,
    Known,
    ListOf,
    OneOf,
    SetOf,
    YesNo,
    attributes_of,
)
from meeplesim._src.sim.parts.state import State, Table

Fields = dict[str, Field[Any]]
HOMES = {"everyone": "table", "owner": "private", "nobody": "hidden"}
_KINDS = (Field, Option, Cards, Pile, Die, Points, Tally)
_TAKEN = {*vars(Kit), *Kit.__annotations__, "standing", "kit"}
_TAKEN |= {"sizes", "tops", "orders", "known", "known_tops"}
_TAKEN |= {"has_chosen", "own_choice", "legal_now", "own_rng", "acting"}


def _class(name: str, fields: Mapping[str, Any], *bases: type) -> Any:
    return type(name, bases, dict(fields))


def _groups(**groups: Fields) -> Fields:
    return {
        name: Group(_class(name, fields), bookkeeping=name in ("kit", "orders"), is_trusted=True)
        for name, fields in groups.items()
        if fields
    }


def _faults(declared: type[Kit]) -> Iterator[str]:
    for base in (each for each in declared.__mro__ if each not in Kit.__mro__):
        for name, value in vars(base).items():
            if name.startswith("_") and isinstance(value, _KINDS):
                yield f"{name} cannot begin with _"
            elif name.startswith("_") or isinstance(value, Axis) > isinstance(value, Cards):
                continue
            elif name in _TAKEN:
                yield f"the kit has its own {name}; choose another name"
            elif inspect.isfunction(value) or isinstance(value, property):
                yield f"write {name} outside the class, as a function of the state"
            elif not isinstance(value, _KINDS):
                yield (
                    f"{name} must be a field such as Count(), an option such as Integer(...), "
                    "Cards, a Pile, a Die, Points() or a Tally; put a constant outside the class"
                )
        for name in inspect.get_annotations(base).keys() - vars(base).keys():
            yield f"{name} must be a field, as in {name} = Count()"


class Inventory:
    def __init__(self, declared: type[Kit]) -> None:
        if not (isinstance(declared, type) and issubclass(declared, Kit)):
            raise InputError(f"it is assembled from a subclass of Kit, not from {declared!r}")
        self.fields: Fields = attributes_of(declared, Field)
        self.options: dict[str, Option] = attributes_of(declared, Option)
        self.cards: dict[str, Cards] = attributes_of(declared, Cards)
        self.piles: dict[str, Pile[Any]] = attributes_of(declared, Pile)
        self.dice: dict[str, Die] = attributes_of(declared, Die)
        self.points: dict[str, Points] = attributes_of(declared, Points)
        self.tallies: dict[str, Tally] = attributes_of(declared, Tally)
        for fault in (*_faults(declared), *self._pile_faults()):
            raise InputError(fault)

    def _pile_faults(self) -> Iterator[str]:
        holders: dict[str, Pile[Any] | Points] = {**self.piles, **self.points}
        for name, each in holders.items():
            if each.cards is not None and not any(each.cards is c for c in self.cards.values()):
                yield f"the cards of {name} must be in the class too, as in cards = Cards(...)"
        for name, pile in self.piles.items():
            if pile.seen_by == "owner" and SEAT not in pile.axes:
                yield f"{name} is seen by its owner, so it needs .per(SEAT)"
            if (first := self.name_of(pile)) != name:
                yield f"{first} and {name} each need a Pile(...) of their own"
        for cards in self.cards.values():
            first = next(iter(self.piles_of(cards)), "")
            if first and self.piles[first].axes:
                yield f"the cards start in the first pile, so declare a single one before {first}"

    def name_of(self, pile: Pile[Any]) -> str:
        for name, each in self.piles.items():
            if each is pile:
                return name
        raise InputError("a move takes a card from a pile that is not in the class")

    def home(self, pile: str) -> str:
        """The part of the state that holds the pile's cards."""
        return HOMES[self.piles[pile].seen_by]

    def piles_of(self, cards: Cards) -> dict[str, Pile[Any]]:
        return {name: pile for name, pile in self.piles.items() if pile.cards is cards}

    @property
    def stocks(self) -> dict[str, Cards]:
        """The sets of cards that lie in piles."""
        return {name: cards for name, cards in self.cards.items() if self.piles_of(cards)}

    def all_options(self) -> dict[str, Option]:
        options = dict(self.options)
        axes = [axis for each in self.fields.values() for axis in each.axes]
        axes += [axis for each in self.piles.values() for axis in each.axes]
        axes += [each.axis for each in self.fields.values() if isinstance(each, OneOf | SetOf)]
        for holder, cards in self.cards.items():
            for axis in axes:
                cards.meet(axis)
            cells = cards.options(holder)
            for name in options.keys() & cells.keys():
                raise InputError(f"two tables both have {name}; give each card its own name")
            options |= cells
        return options

    def sources(self) -> dict[str, tuple[str, int]]:
        """For each source of points, by its name in reports: its field, and its entry there."""
        entries = [
            (label, (name, card))
            for name, points in self.points.items()
            for card, label in enumerate(points.cards.labels if points.cards else [name])
        ]
        labels = [label for label, _ in entries]
        is_clear = len(set(labels)) == len(labels) and not any(x.startswith("_") for x in labels)
        return {
            label if is_clear or not self.points[at[0]].cards else f"{at[0]} {label}": at
            for label, at in entries
        }

    def _table_fields(self) -> Fields:
        flags = YesNo(stored_as=np.uint8).per(SEAT)
        fields: Fields = {"out": flags, "eliminated": flags, **self.fields}
        if self.points:
            fields["standing"] = Count().per(SEAT)
        for name, points in self.points.items():
            along = Count(
                stored_as=np.int32, bookkeeping=bool(points.cards) or len(self.points) < 2
            )
            fields[name] = along.per(SEAT, points.cards) if points.cards else along.per(SEAT)
        return fields

    def typed_state(self, words_of_moves: int, seats: int) -> Any:
        """`words_of_moves` is the room for a set of legal moves, if any are made together."""
        table, private, hidden = self._table_fields(), Fields(), Fields()
        sizes, tops, known, known_tops = Fields(), Fields(), Fields(), Fields()
        orders = {"everyone": Fields(), "owner": Fields(), "nobody": Fields()}
        public: Fields = {"players": Count(stored_as=np.uint8)}
        own, secret = Fields(), Fields()
        small = Count(0, stored_as=np.int16, is_trusted=True)
        counter = Count(stored_as=np.int32)
        for name, cards in self.stocks.items():
            public[f"{name} first"] = small.per(Axis("boundary", len(cards) + 1))
            copies = Axis("copy", cards.most + -cards.most % AT_ONCE)
            own[f"{name} maybe"] = SetOf(Axis("pile", MOST_CONCEALED)).per(copies)
            sizes[f"{name} spare"] = replace(small, bookkeeping=True)
            hidden[f"{name} spare"] = replace(small.per(cards), bookkeeping=True)
            orders["nobody"][f"{name} spare"] = ListOf(cards, cards.most, stored_as=np.uint8)
            secret[f"{name} spare"] = counter
            secret[f"{name} swap"] = Count().per(Axis("entry", swaps.room_for(cards.most, seats)))
        for name, pile in self.piles.items():
            cards, axes = pile.cards, pile.axes
            inner = axes[1:] if pile.seen_by == "owner" else axes
            home = {"everyone": table, "owner": private, "nobody": hidden}[pile.seen_by]
            home[name] = replace(small, axes=(*inner, cards), high=cards.most, stored_as=COUNTS)
            orders[pile.seen_by][name] = ListOf(cards, cards.most, stored_as=np.uint8, axes=inner)
            sizes[name] = replace(small, axes=axes, high=cards.most)
            secret[name] = replace(counter, axes=axes)
            if pile.seen_by == "everyone":
                tops[name] = OneOf(cards, stored_as=np.int16, axes=axes)
            else:
                known[name] = Known(0, cards.most, stored_as=COUNTS, axes=(*axes, cards))
            if pile.seen_by == "nobody":
                known_tops[name] = OneOf(cards, stored_as=np.int16, axes=axes)
                own[name] = replace(small, axes=(*axes, Axis("place", cards.most)))
        for name in self.dice:
            public[name] = counter.per(SEAT)
            public[f"{name} log"] = counter.per(Axis("roll", 1 + ROLLS_KEPT))
        if words_of_moves:
            secret["acting"] = counter
            public["has_chosen"], own["own_choice"] = YesNo().per(SEAT), Count()
            words = Count().per(Axis("word", words_of_moves))
            secret |= _groups(legal_now={"words": words}, own_rng={"position": Count()})
        table |= _groups(sizes=sizes, tops=tops, orders=orders["everyone"], kit=public)
        private |= _groups(known=known, known_tops=known_tops, orders=orders["owner"], kit=own)
        hidden |= _groups(orders=orders["nobody"], kit=secret)
        parts = (
            _class("Table", table, Table),
            _class("Private", private),
            _class("Hidden", hidden),
            _class("Points", dict.fromkeys(self.sources(), Count())),
            _class("Tally", dict.fromkeys(self.tallies, Count())),
        )
        generic: Any = State
        return generic[parts]
