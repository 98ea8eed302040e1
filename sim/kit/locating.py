"""Fills the directory of a state, a view or a strategy's record, from that record's layout."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np

from meeplesim._src.sim.kit import handles as h
from meeplesim._src.sim.kit.agenda import Agenda
from meeplesim._src.sim.kit.directory import HANDLES, Directory, Entry, Handle
from meeplesim._src.sim.kit.schema import PileSchema, Schema, StockSchema
from meeplesim._src.sim.kit.secrets import OwnSecret, Secrets, StoredSecret
from meeplesim._src.sim.kit.stocks import (
    EVERYONE,
    NOBODY,
    PileDescription,
    Stock,
    Stocks,
    StoredPile,
)
from meeplesim._src.sim.parts.records import Array, Layout, Record, bytes_of, field_names, notes_on

HOMES = {"everyone": "table", "owner": "private", "nobody": "hidden"}
"""The part of the state that holds a pile's cards, by who sees them."""
Index = tuple[int, ...]
_IN_PLAY = (h.PileInPlay, h.PileRow, h.PileGrid)
_SEEN = (h.SeenPile, h.SeenRow, h.SeenGrid)
_RECORDED = (h.RecordedPile, h.RecordedRow, h.RecordedGrid)
"""Each has the classes for no axis, for one and for two."""


@dataclass
class Located:
    directory: Directory
    handles: dict[str, tuple[str, Entry]]
    """By name: the record that is its home, and its entry."""
    labels: dict[str, tuple[str, ...]]
    """The names of each pile's cards."""

    @cached_property
    def address(self) -> int:
        return self.directory.load()

    def handle(self, entry: Entry, home: Record, table: Record) -> Handle:
        """One of them for plain Python."""
        addresses = [int(bytes_of(each).ctypes.data) for each in (home, table)]
        handle = HANDLES[entry.kind](addresses[0], addresses[1], self.address + 4 * entry.place)
        handle.records = home, table
        return handle


def _blank(layout: Layout) -> Array:
    return np.zeros((), layout)


def _at(numbers: Array, index: Index) -> Array:
    """A view, even of one number."""
    return numbers[(*index, ...)]


def _stream(*what: object) -> int:
    """From names, so that adding a component leaves the luck of the others as it was."""
    return zlib.crc32(repr(what).encode()) >> 1


def _nest(
    directory: Directory,
    classes: tuple[type[Handle], ...],
    shape: Index,
    piles: list[tuple[PileDescription, dict[str, Any]]],
    **of_outermost: Any,
) -> Entry:
    """Add piles, and the rows that hold them. Each pile is its description and its parts."""
    entries = directory.reserve(classes[0], len(piles))
    for entry, (description, parts) in zip(entries, piles, strict=True):
        directory.fill(entry, description, **parts)
    for kind, length in zip(classes[1:], shape[::-1], strict=False):
        rows = directory.reserve(kind, len(entries) // length)
        for place, row in enumerate(rows):
            items = entries[place * length : (place + 1) * length]
            directory.fill(row, items=items, length=length)
        entries = rows
    return directory.fill(entries[0], **of_outermost) if shape else entries[0]


def _indices(pile: PileSchema) -> Iterator[Index]:
    return product(*(range(len(labels)) for labels in pile.labels))


def _described(stock: StockSchema, pile: PileSchema, index: Index) -> PileDescription:
    labels = [labels[place] for labels, place in zip(pile.labels, index, strict=True)]
    seat = index[0] if pile.is_by_seat else None
    name = " ".join([pile.name.replace("_", " "), *labels[pile.is_by_seat :]])
    return PileDescription(name, seat, stock.labels, stock.card_word)


def _contents(record: Array, name: str, index: Index) -> dict[str, Array]:
    """The parts of a pile that lie in the record that holds its cards."""
    parts = {"counts": _at(record[name], index)}
    for part, group in (("present", "_present"), ("order", "orders")):
        if group in field_names(record.dtype) and name in field_names(record[group].dtype):
            parts[part] = _at(record[group][name], index)
    return parts


class _Locator:
    """The handles that the state and a view both have."""

    def __init__(self, schema: Schema, table: Array, *others: Array) -> None:
        self.schema = schema
        self.table = table
        self.players = table["kit"]["players"]
        self.directory = Directory(*others)
        self.handles: dict[str, tuple[str, Entry]] = {}

    def located(self) -> Located:
        labels = {pile.name: each.labels for each in self.schema.stocks for pile in each.piles}
        return Located(self.directory, self.handles, labels)

    def add_scores(self, private: Array | None, **more: Array) -> None:
        """Without the private records, only the points that everyone sees are counted."""
        secret_names = {each.name for each in self.schema.secrets}
        sources = []
        for name, place in self.schema.sources:
            holder = private if name in secret_names else self.table
            if holder is not None:
                points = holder[name] if holder[name].ndim == 1 else holder[name][:, place]
                sources.append({"points": points, "is_secret": name in secret_names})
        entries = self.directory.reserve(h.Source, len(sources))
        for entry, parts in zip(entries, sources, strict=True):
            self.directory.fill(entry, **parts)
        sheet = self.directory.add(
            h.ScoreSheet, sources=entries, source_count=len(entries), players=self.players, **more
        )
        self.handles["_scores"] = "table", sheet


class _StateLocator(_Locator):
    """The table lies at the start of the state, so it is the home of every handle."""

    def __init__(self, schema: Schema, layout: Layout, rules: Layout) -> None:
        self.state = _blank(layout)
        self.rules = _blank(rules)
        super().__init__(schema, self.state["table"], self.state, self.rules)
        stocks = self.directory.reserve(Stock, len(schema.stocks))
        for entry, stock in zip(stocks, schema.stocks, strict=True):
            self._fill_stock(entry, stock)
        self._add("_stocks", Stocks, each=stocks, count=len(stocks))
        for name, faces in schema.dice.items():
            self._add_die(name, faces)
        standings = {"standings": self.table["standing"]} if schema.sources else {}
        self.add_scores(self.state["private"], points=self.state["points"], **standings)
        self._add_secrets()
        if "_agenda" in field_names(self.table.dtype):
            self._add_agenda()

    def _add(self, name: str, kind: type[Handle], description: Any = None, **parts: Any) -> None:
        self.handles[name] = "table", self.directory.add(kind, description, **parts)

    def _stored_parts(self, pile: PileSchema, index: Index) -> dict[str, Any]:
        private = self.state["private"]
        by_seat = (slice(None), *index)
        parts: dict[str, Any] = _contents(self.state[HOMES[pile.seen_by]], pile.name, index)
        parts["size"] = _at(self.table["sizes"][pile.name], index)
        parts["uses"] = _at(self.state["hidden"]["kit"][pile.name], index)
        parts["stream"] = _stream(pile.name, index)
        if pile.seen_by == "everyone":
            return parts | {"seers": EVERYONE, "top": _at(self.table["tops"][pile.name], index)}
        parts["known"] = private["known"][pile.name][by_seat]
        if pile.seen_by == "owner":
            return parts | {"seers": 1 << index[0], "is_hand": True}
        parts["pins"] = private["kit"][pile.name][by_seat]
        parts["known_top"] = private["known_tops"][pile.name][by_seat]
        return parts | {"seers": NOBODY, "is_face_down": True}

    def _fill_stock(self, entry: Entry, stock: StockSchema) -> None:
        holder = stock.holder
        piles = sorted(stock.piles, key=lambda pile: pile.seen_by == "everyone")
        spots = [(pile, index) for pile in piles for index in _indices(pile)]
        stored = self.directory.reserve(StoredPile, 1 + len(spots))
        self.directory.fill(stored[0], known=self.state["private"]["kit"][f"{holder} nowhere"])
        in_play: dict[PileSchema, list[Any]] = {pile: [] for pile in piles}
        for number, (pile, index) in enumerate(spots, start=1):
            description = _described(stock, pile, index)
            parts = self._stored_parts(pile, index)
            self.directory.fill(stored[number], description, stock=entry, index=number, **parts)
            own: dict[str, Any] = {
                n: parts[n] for n in ("size", "counts", "present", "order") if n in parts
            }
            own["form"] = h.SORTED if pile.seen_by == "owner" else h.ORDERED
            own |= {"kinds": len(stock.labels), "stored": stored[number], "stock": entry.place}
            own["observers"] = self.table["kit"]["_observers"]
            in_play[pile].append((description, own))
        for pile, each in in_play.items():
            outermost = {"is_by_seat": pile.is_by_seat, "players": self.players}
            if len(pile.labels) == 1:
                outermost["are_hands"] = pile.seen_by == "owner"
            shape = tuple(map(len, pile.labels))
            nested = _nest(self.directory, _IN_PLAY, shape, each, **outermost)
            self.handles[pile.name] = "table", nested
        swap = self.state["hidden"]["kit"][f"{holder} swap"]
        self.directory.fill(
            entry,
            kinds=len(stock.labels),
            stream=_stream(holder),
            piles=stored,
            pile_count=len(stored),
            concealed_count=1 + sum(pile.seen_by != "everyone" for pile, _ in spots),
            first_pile=stored[1 + spots.index((stock.piles[0], ()))],
            first_copy=self.table["kit"][f"{holder} first"],
            key=self.state["key"],
            players=self.players,
            observers=self.table["kit"]["_observers"],
            out=self.table["out"],
            maybe_in=self.state["private"]["kit"][f"{holder} maybe"],
            mixed_with=self.state["private"]["kit"][f"{holder} mixed"],
            swap=swap,
            swap_length=len(swap),
            copies_at=self.directory.offset_of(self.rules[holder]["count"]) // 4,
        )

    def _add_die(self, name: str, faces: tuple[int, ...]) -> None:
        self._add(
            name,
            h.DieInPlay,
            name.replace("_", " "),
            faces=list(faces),
            sides=len(faces),
            stream=_stream(name),
            key=self.state["key"],
            rolls=self.table["kit"][name],
            seat=self.table["seat"],
            acting=self.state["hidden"]["kit"]["acting"],
        )

    def _add_secrets(self) -> None:
        entries = self.directory.reserve(StoredSecret, len(self.schema.secrets))
        for entry, (name, low, high) in zip(entries, self.schema.secrets, strict=True):
            values = self.state["private"][name]
            self.directory.fill(entry, values=values, length=values[0].size, low=low, high=high)
        self._add("_secrets", Secrets, each=entries, count=len(entries), players=self.players)

    def _add_agenda(self) -> None:
        agenda = self.table["_agenda"]
        start = self.directory.offset_of(agenda) // 4
        self._add(
            "_agenda",
            Agenda,
            **{name: agenda[name] for name in field_names(agenda.dtype)},
            players=self.players,
            table=self.table,
            own_start=start,
            own_end=start + agenda.nbytes // 4,
            table_end=self.table.nbytes // 4,
        )


class _ViewLocator(_Locator):
    def __init__(self, schema: Schema, table: Layout, me: Layout) -> None:
        self.me = _blank(me)
        blank_table = _blank(table)
        super().__init__(schema, blank_table, blank_table, self.me)
        for stock in schema.stocks:
            for pile in stock.piles:
                add = self._add_own_hand if pile.seen_by == "owner" else self._add_pile
                add(stock, pile)
        for name, *_ in schema.secrets:
            values = self.me[name]
            length = len(values) if values.ndim else 0
            own = self.directory.add(OwnSecret, values=values, length=length, seat=self.seat)
            self.handles[name] = "me", own
        self.add_scores(None)

    @property
    def seat(self) -> Array:
        return self.table["seat"]

    def _add_pile(self, stock: StockSchema, pile: PileSchema) -> None:
        piles = []
        for index in _indices(pile):
            parts = {"size": _at(self.table["sizes"][pile.name], index), "form": h.FACE_DOWN}
            if pile.seen_by == "everyone":
                parts |= _contents(self.table, pile.name, index) | {"form": h.ORDERED}
            piles.append((_described(stock, pile, index), parts | {"kinds": len(stock.labels)}))
        shape = tuple(map(len, pile.labels))
        outermost = {"is_by_seat": pile.is_by_seat, "players": self.players}
        self.handles[pile.name] = "table", _nest(self.directory, _SEEN, shape, piles, **outermost)

    def _add_own_hand(self, stock: StockSchema, pile: PileSchema) -> None:
        piles = []
        shape = tuple(map(len, pile.labels[1:]))
        for index in np.ndindex(shape):
            parts: dict[str, Any] = {"form": h.SORTED, "kinds": len(stock.labels)}
            parts |= _contents(self.me, pile.name, index)
            if not shape:
                parts |= {"sizes": self.table["sizes"][pile.name], "seat": self.seat}
                parts["players"] = self.players
            piles.append((_described(stock, pile, (0, *index)), parts))
        classes = (h.CountedPile, h.CountedRow) if shape else (h.OwnHand,)
        self.handles[pile.name] = "me", _nest(self.directory, classes, shape, piles)


@cache
def locate(schema: Schema, table: Layout, me: Layout, rules: Layout) -> Located:
    if schema.is_live:
        return _StateLocator(schema, me, rules).located()
    return _ViewLocator(schema, table, me).located()


def cards_in(layout: Layout) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """The fields of a record that count the cards of piles, each with the names of those cards."""
    notes = {name: notes_on(layout[name]) for name in field_names(layout)}
    return tuple((name, each["cards"]) for name, each in notes.items() if "cards" in each)


def locate_recorded(layout: Layout) -> Located:
    return locate_piles(layout, cards_in(layout))


@cache
def locate_piles(layout: Layout, cards: tuple[tuple[str, tuple[str, ...]], ...]) -> Located:
    """The piles of one record that a strategy gets."""
    record = _blank(layout)
    directory = Directory(record)
    handles = {}
    for name, labels in cards:
        piles = []
        shape = record[name].shape[:-1]
        for index in np.ndindex(shape):
            parts: dict[str, Any] = _contents(record, name, index)
            parts |= {"kinds": len(labels), "form": h.SORTED if "present" in parts else h.COUNTED}
            if "sizes" in field_names(layout):
                parts |= {"size": _at(record["sizes"][name], index), "form": h.ORDERED}
            piles.append((PileDescription(name, None, labels, "card"), parts))
        handles[name] = "table", _nest(directory, _RECORDED, shape, piles)
    return Located(directory, handles, dict(cards))
