"""Sorts what a `Kit` declares, and finds the faults in it."""

import inspect
from collections.abc import Iterator
from typing import Any

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.define.options import Option
from meeplesim._src.sim.kit.components import Die, Kit, Pile, Points, Secret, Tally
from meeplesim._src.sim.kit.locating import HOMES
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.fields import Field, OneOf, SetOf, attributes_of

Fields = dict[str, Field[Any]]
_KINDS = (Field, Option, Cards, Pile, Die, Points, Tally)
PHASE_NAMES = {"phase"}
AGENDA_NAMES = {"ask", "then", "active", "asked", "answers", "answers_left", "about"}
STEP_NAMES = {"chosen"}
"""The kit needs each of these sets of names only in a game that uses that feature."""
_FREE = {"say", "rivals", "seats_from"}
"""A field of one of these names takes the place of the method."""
_TAKEN = {*vars(Kit), *Kit.__annotations__} - PHASE_NAMES - AGENDA_NAMES - _FREE
_TAKEN |= {"standing", "kit", "sizes", "tops", "orders", "known", "known_tops"}
_TAKEN |= {"has_chosen", "own_choice", "legal_now", "own_rng", "acting"}


def _faults(declared: type[Kit]) -> Iterator[str]:
    for base in (each for each in declared.__mro__ if each not in Kit.__mro__):
        for name, value in vars(base).items():
            if name.startswith("_") and isinstance(value, _KINDS):
                yield f"{name} cannot begin with _"
            elif name.startswith("_") or (isinstance(value, Axis) and not isinstance(value, Cards)):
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
        self.names = {name for kind in _KINDS for name in attributes_of(declared, kind)}
        self.secrets: dict[str, Secret] = attributes_of(declared, Secret)
        fields = attributes_of(declared, Field)
        self.fields: Fields = {name: f for name, f in fields.items() if name not in self.secrets}
        """Those that everyone sees."""
        self.options: dict[str, Option] = attributes_of(declared, Option)
        self.cards: dict[str, Cards] = attributes_of(declared, Cards)
        self.piles: dict[str, Pile[Any]] = attributes_of(declared, Pile)
        self.dice: dict[str, Die] = attributes_of(declared, Die)
        self.points: dict[str, Points] = attributes_of(declared, Points)
        self.tallies: dict[str, Tally] = attributes_of(declared, Tally)
        for fault in (*_faults(declared), *self._pile_faults(), *self._secret_faults()):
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

    def _secret_faults(self) -> Iterator[str]:
        for name, secret in self.secrets.items():
            if secret.axes[:1] != (SEAT,) or len(secret.axes) > 2:
                yield f"{name} is seen by its owner, so it needs .per(SEAT) or .per(SEAT, axis)"

    @property
    def has_secrets(self) -> bool:
        return bool(self.secrets) or any(each.seen_by == "owner" for each in self.points.values())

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
        axes = [axis for each in (self.fields | self.secrets).values() for axis in each.axes]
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
