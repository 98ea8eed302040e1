"""Finds the gauge that a name in a rule stands for, such as `row`, `hand[red]` or `held`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded, match_name, shielded
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.option_parts import card_names
from meeplesim._src.sim.move_rules.gauges import (
    HELD,
    OWNED,
    Cell,
    Gauge,
    OfFunction,
    OfMove,
    OfView,
    fields_of_view,
    move_gauges,
    terms_of,
)
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.bits import WORD_BITS
from meeplesim._src.sim.parts.fields import Count, Known, ListOf, OneOf, SetOf, YesNo
from meeplesim._src.sim.parts.move_kinds import NamedMove
from meeplesim._src.sim.parts.state import Leaf

_INDEXED = re.compile(r"([^\[]*)(?:\[(.*)\])?\s*", re.DOTALL)
_Pick: TypeAlias = int | OfMove
"""A fixed place on an axis, or the place that the move names."""


def _dimensions(leaf: Leaf) -> list[tuple[Axis, int]]:
    """Each axis with its stride in bits. A set's members, or a list's places, come last."""
    axes = [*leaf.axes]
    strides = [8 * stride for stride in leaf.strides]
    if isinstance(leaf.field, ListOf):
        axes.append(Axis("place", range(1, leaf.field.longest + 1)))
    elif isinstance(leaf.field, SetOf):
        axes = [*axes, leaf.field.axis]
        strides = [*strides, 1]
    return list(zip(axes, strides, strict=True))


def _cell(part: str, leaf: Leaf, offset: int, bits_per_seat: int) -> Cell:
    """The entry that lies `offset` bits into a field."""
    is_flag = isinstance(leaf.field, YesNo | SetOf)
    bits = 1 if is_flag else 8 * leaf.dtype.itemsize
    keeps_sign = not is_flag and (leaf.dtype.kind == "i" or bits == WORD_BITS)
    mask = -1 if keeps_sign else 2**bits - 1
    return Cell(part == "private", 8 * leaf.offset + offset, bits_per_seat, bits, mask)


def _card_fields(game: Game, name: str) -> list[tuple[str, Leaf]]:
    """The fields that count the mover's cards: those in its hand, or all that it owns."""

    def counts_cards(leaf: Leaf, *outer: Axis) -> bool:
        axes = [axis for axis, _ in _dimensions(leaf)]
        is_count = isinstance(leaf.field, Count | SetOf) and not leaf.field.bookkeeping
        return is_count and len(axes) == len(outer) + 1 and axes[:-1] == list(outer)

    private = game.leaves("private")
    hands = [leaf for leaf in private if counts_cards(leaf) and not isinstance(leaf.field, Known)]
    found = [("private", leaf) for leaf in hands if _dimensions(leaf)[-1][0] != SEAT]
    if name == OWNED:
        hand_names = {leaf.name for leaf in hands}
        for leaf in private:
            is_deck = isinstance(leaf.field, Known) and leaf.path[-1] not in hand_names
            if is_deck and counts_cards(leaf, SEAT):
                found.append(("private", leaf))
        # A group holds what others know of a hand, or the like, and not further cards.
        piles = [leaf for leaf in game.leaves("table") if len(leaf.path) == 1]
        cards = {axis for kind in game.kinds for axis in kind.arguments.values()}
        cards |= {_dimensions(leaf)[-1][0] for leaf in hands}
        for leaf in piles:
            is_pile = isinstance(leaf.field, Count) and counts_cards(leaf, SEAT)
            is_of_cards = leaf.axes and (type(leaf.axes[-1]) is not Axis or leaf.axes[-1].parts)
            if is_pile and is_of_cards and leaf.axes[-1] in cards:
                found.append(("table", leaf))
    return found


def _sorts(axis: Axis, options: Mapping[str, Any]) -> dict[Axis, Sequence[int | None]]:
    """The ways to sort an axis's things: each by itself, and by each of its parts."""
    return {axis: range(len(axis.labels)), **dict(axis.parts_under(options))}


class Gauges:
    """Finds the gauges of some of a game's moves."""

    def __init__(
        self,
        game: Game,
        moves: Sequence[NamedMove],
        functions: Mapping[str, OfFunction],
        options: Mapping[str, Any],
    ) -> None:
        self._game = game
        self._numbers = [move.number for move in moves]
        self.of_moves = move_gauges(moves, options)
        self._options = options
        self._fields = fields_of_view(game)
        self.terms = {
            name: term
            for name, term in terms_of(game).items()
            if term.moves is None or not term.moves.isdisjoint(self._numbers)
        }
        self._functions = {**self.terms, **functions}

    def one(self, text: str) -> Gauge:
        """Along an axis that is not indexed, it reads the mover's entry, or the move's."""
        return next(self._found(text, every_entry=False))

    def all(self, text: str) -> list[Gauge]:
        """Along an axis that is not indexed, the mover's entry, or else one gauge for each."""
        return list(self._found(text, every_entry=True))

    def _found(self, text: str, every_entry: bool) -> Iterator[Gauge]:
        spelled = _INDEXED.fullmatch(shielded(text, card_names(self._game.options)))
        known = list(dict.fromkeys([*self._functions, *self.of_moves, *self._fields, HELD, OWNED]))
        name = match_name(spelled[1].strip() if spelled else text, known, "argument or field")
        indexes = [each.strip() for each in spelled[2].split(",")] if spelled and spelled[2] else []
        is_number = name in self._functions or name in self.of_moves
        if is_number and not indexes:
            yield self._functions.get(name) or self.of_moves[name]
        elif name in self._fields:
            if self._is_counted_by_part(name, indexes):
                yield self._count(name, [self._fields[name]], indexes)
            else:
                yield from self._entries(name, indexes, every_entry)
        elif name in (HELD, OWNED):
            yield self._count(name, _card_fields(self._game, name), indexes)
        else:
            raise InputError(f"{name} is one number, so it takes no [index]")

    def _index(self, axis: Axis, text: str) -> tuple[str, _Pick] | None:
        """What the text picks on the axis, if anything: a label, or an argument of the move."""
        for place, label in enumerate(axis.labels[: axis.size(max(self._game.players))]):
            if folded(text) == folded(label):
                return label, place
        for name, gauge in self.of_moves.items():
            if folded(text) == folded(name) and gauge.axis == axis:
                return name, gauge
        return None

    def _is_counted_by_part(self, name: str, indexes: list[str]) -> bool:
        """Whether this is such as `hand[red]`, where `hand` has an entry for each card."""
        leaf = self._fields[name][1]
        axes = [axis for axis, _ in _dimensions(leaf)]
        if len(indexes) != 1 or not isinstance(leaf.field, Count | SetOf):
            return False
        if axes[:-1] not in ([], [SEAT]) or any(self._index(axis, indexes[0]) for axis in axes):
            return False
        return bool(axes) and any(
            self._index(part, indexes[0]) for part, _ in axes[-1].parts_under(self._options)
        )

    def _sort_picked(
        self, name: str, axes: list[Axis], indexes: list[str]
    ) -> tuple[str, Axis, _Pick]:
        """The word, the sort and the place on it that an index picks; by default the move's."""
        sorts = list(dict.fromkeys(sort for axis in axes for sort in _sorts(axis, self._options)))
        if len(indexes) > 1:
            raise InputError(f"{name} takes one [index]")
        if not indexes:
            for gauge in self.of_moves.values():
                if gauge.axis in sorts:
                    return "", gauge.axis, gauge
            raise InputError(
                f"the move names no card; say which to count, as in {name}[{sorts[0].labels[0]}]"
            )
        found = [(picked, sort) for sort in sorts if (picked := self._index(sort, indexes[0]))]
        if not found:
            raise InputError(f"{name} has no entry {indexes[0]!r}")
        if len(found) > 1:
            meanings = " or a ".join(sort.name for _, sort in found)
            raise InputError(f"{name}[{indexes[0]}] could mean a {meanings}; count in a function")
        (word, pick), sort = found[0]
        return word, sort, pick

    def _count(self, name: str, fields: list[tuple[str, Leaf]], indexes: list[str]) -> OfView:
        """How many of the mover's cards in these fields are of one sort, such as one colour."""
        if not fields:
            raise InputError(f"{self._game.name} declares no cards that {name} could count")
        axes = [_dimensions(leaf)[-1][0] for _, leaf in fields]
        word, sort, pick = self._sort_picked(name, axes, indexes)
        having = {
            part
            for axis in axes
            if sort in _sorts(axis, self._options)
            for part in _sorts(axis, self._options)
        }
        by_place: dict[int | None, list[Cell]] = {}
        for (part, leaf), axis in zip(fields, axes, strict=True):
            if sort not in _sorts(axis, self._options):
                if (
                    having & _sorts(axis, self._options).keys()
                ):  # so it holds cards of the same deck
                    raise InputError(f"{name} cannot count by {sort.name} in {self._game.name}")
                continue
            *outer, (_, stride) = _dimensions(leaf)
            bits_per_seat = outer[0][1] if outer else 0
            for card, place in enumerate(_sorts(axis, self._options)[sort]):
                by_place.setdefault(place, []).append(
                    _cell(part, leaf, card * stride, bits_per_seat)
                )
        places = dict.fromkeys(self._numbers, pick) if isinstance(pick, int) else pick.values
        shared = {place: tuple(by_place.get(place, ())) for place in set(places.values())}
        cells = {move: shared[place] for move, place in places.items()}
        return OfView(f"{name}[{word}]" if word else name, (), cells, 16, np.dtype(np.int16))

    def _picks(
        self, name: str, leaf: Leaf, indexes: list[str], every_entry: bool
    ) -> Iterator[list[tuple[str, _Pick | None]]]:
        """For each axis, the entries to read, each with its word. None is the mover's."""
        has_mover = False
        for axis, _ in _dimensions(leaf):
            alike = [gauge for gauge in self.of_moves.values() if gauge.axis == axis]
            if indexes and (picked := self._index(axis, indexes[0])):
                del indexes[0]
                yield [picked]
            elif axis == SEAT and not has_mover:
                has_mover = True
                yield [("", None)]
            elif every_entry:
                labels = axis.labels[: axis.size(max(self._game.players))]
                yield [(label, place) for place, label in enumerate(labels)]
            elif alike:
                yield [("", alike[0])]
            elif not indexes:
                raise InputError(
                    f"{name} has an entry for each {axis.name}, and the move has no {axis.name}; "
                    f"pick one, as in {name}[{axis.labels[0]}]"
                )
        if indexes:
            raise InputError(f"{name} has no entry {indexes[0]!r}")

    def _entries(self, name: str, indexes: list[str], every_entry: bool) -> Iterator[OfView]:
        part, leaf = self._fields[name]
        is_flag = isinstance(leaf.field, YesNo | SetOf)
        labels = leaf.field.axis.labels if isinstance(leaf.field, OneOf | ListOf) else ()
        for picks in product(*self._picks(name, leaf, indexes, every_entry)):
            offsets = dict.fromkeys(self._numbers, 0)
            per_seat = 0
            for (_, pick), (_, stride) in zip(picks, _dimensions(leaf), strict=True):
                if pick is None:
                    per_seat += stride
                    continue
                at = dict.fromkeys(offsets, pick) if isinstance(pick, int) else pick.values
                offsets = {move: offsets[move] + stride * at[move] for move in offsets.keys() & at}
            shared = {each: (_cell(part, leaf, each, per_seat),) for each in set(offsets.values())}
            words = ", ".join(word for word, _ in picks if word)
            yield OfView(
                name=f"{name}[{words}]" if words else name,
                labels=("no", "yes") if is_flag else labels,
                cells={move: shared[offset] for move, offset in offsets.items()},
                bits=1 if is_flag else 8 * leaf.dtype.itemsize,
                dtype=np.dtype(bool) if is_flag else leaf.dtype,
                shift=int(leaf.path == ("round",) and part == "table"),
            )
