"""Works out where everything lies in an assembled game's records, and spells that out."""

import json
import zlib
from itertools import product
from math import prod
from typing import Any

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.define.faults import TABLE_FIELDS
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.kit import memory as m
from meeplesim._src.sim.kit import swaps
from meeplesim._src.sim.kit.components import Pile
from meeplesim._src.sim.kit.inventory import HOMES, Inventory
from meeplesim._src.sim.kit.joining import Spelling, Sum
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.records import Layout, field_names


def _place(layout: Layout, *path: str, index: tuple[int, ...] = ()) -> int:
    """In bytes. `index` runs along the arrays on the way, and is 0 beyond its end."""
    place, left = 0, list(index)
    for name in path:
        fields: Any = layout.base.fields
        layout, offset = fields[name][:2]
        strides = np.empty(layout.shape, layout.base).strides
        place += offset + sum(left.pop(0) * stride for stride in strides if left)
    return place


def _stream(*what: object) -> int:
    """From names, so that adding a component leaves the luck of the others as it was."""
    return zlib.crc32(repr(what).encode()) >> 1


class Planner:
    def __init__(self, inventory: Inventory, game: Game) -> None:
        self.inventory, self.game, self.seats = inventory, game, max(game.players)
        self.private_size = game.state_layout["private"].base.itemsize
        self.first_numbers: dict[str, int] = {}
        self.plans = {name: self._plan(name, cards) for name, cards in inventory.stocks.items()}

    def _at(self, *path: str, index: tuple[int, ...] = ()) -> int:
        """From the start of the state, which is that of the table."""
        return _place(self.game.state_layout, *path, index=index)

    def _row(self, name: str, seen_by: str, index: tuple[int, ...]) -> list[int]:
        row, home = [0] * m.ROW, HOMES[seen_by]
        is_hand = seen_by == "owner"
        row[m.SEERS] = 1 << index[0] if is_hand else {"everyone": m.EVERYONE}.get(seen_by, m.NOBODY)
        row[m.ORDER] = self._at(home, "orders", name, index=index)
        row[m.COUNTS] = self._at(home, name, index=index)
        row[m.SIZE] = self._at("table", "sizes", name, index=index)
        row[m.USES], row[m.STREAM] = (
            self._at("hidden", "kit", name, index=index),
            _stream(name, index),
        )
        if seen_by == "everyone":
            row[m.TOP] = self._at("table", "tops", name, index=index)
        elif name in self.inventory.piles:
            row[m.KNOWN] = self._at("private", "known", name, index=(0, *index))
            if not is_hand:
                row[m.PINS] = self._at("private", "kit", name, index=(0, *index))
                row[m.KNOWN_TOP] = self._at("private", "known_tops", name, index=(0, *index))
        return row

    def _shape(self, pile: Pile[Any]) -> list[int]:
        return [axis.size(self.seats) for axis in pile.axes]

    def _plan(self, holder: str, cards: Cards) -> list[int]:
        piles, rows = self.inventory.piles_of(cards), [self._row(f"{holder} spare", "nobody", ())]
        for name in sorted(piles, key=lambda name: piles[name].seen_by == "everyone"):
            self.first_numbers[name] = len(rows)
            indices = product(*map(range, self._shape(piles[name])))
            rows += [self._row(name, piles[name].seen_by, index) for index in indices]
        header = [0] * m.HEADER
        header[m.KINDS], header[m.PILES] = len(cards), len(rows)
        header[m.CONCEALED] = sum(row[m.SEERS] != m.EVERYONE for row in rows)
        if header[m.CONCEALED] > m.MOST_CONCEALED:
            raise InputError(f"{holder} can lie in at most {m.MOST_CONCEALED - 1} concealed piles")
        header[m.FIRST_PILE], header[m.SPARE] = self.first_numbers[next(iter(piles))], 0
        header[m.PRIVATE_SIZE], header[m.KEY] = self.private_size, self._at("key")
        header[m.PLAYERS], header[m.OUT] = (
            self._at("table", "kit", "players"),
            self._at("table", "out"),
        )
        header[m.FIRST_COPY] = self._at("table", "kit", f"{holder} first")
        header[m.MAYBE] = self._at("private", "kit", f"{holder} maybe")
        header[m.SWAP] = self._at("hidden", "kit", f"{holder} swap")
        header[m.SWAP_ROOM] = swaps.room_for(cards.most, self.seats)
        return header + [number for row in rows for number in row]

    def _pile(self, name: str, plan: Sum, is_live: bool) -> tuple[str, list[Sum]]:
        pile = self.inventory.piles[name]
        home, number = {"table": 1}, {"one": self.first_numbers[name]}
        lengths = [{"players": 1} if a == SEAT else {"one": len(a.labels)} for a in pile.axes]
        if not is_live and pile.seen_by == "nobody":
            home = {}
        elif not is_live and pile.seen_by == "owner":
            home = {"me": 1, "one": -self._at("private"), "seat": -self.private_size}
            number["seat"], lengths = prod(self._shape(pile)[1:]), lengths[1:]
        if len(lengths) == 1:
            lengths.append({"one": int(pile.seen_by == "owner")})
        kind = "PileGrid" if len(pile.axes) == 2 else "PileRow" if pile.axes else "PileInPlay"
        if not is_live and pile.seen_by == "owner":
            kind = "PileRow" if kind == "PileGrid" else "PileInPlay"
        return kind, [{"table": 1}, home, plan, {"one": int(is_live)}, number, *lengths]

    def _fields(self, is_live: bool) -> dict[str, tuple[str, bool]]:
        inventory, layout = self.inventory, self.game.state_layout
        by_seat = [
            "out",
            "eliminated",
            *inventory.points,
            *(["role"] if self.game.role_names else []),
        ]
        fields = dict.fromkeys(TABLE_FIELDS, ("table", False))
        fields |= dict.fromkeys(by_seat, ("table", True))
        fields |= {name: ("table", f.axes[:1] == (SEAT,)) for name, f in inventory.fields.items()}
        fields |= {name: ("rules", name == "team") for name in field_names(self.game.rules_layout)}
        if is_live:
            return fields | {"tally": ("me", True)}
        extras = {"sizes": "table", "known": "private", "known_tops": "private"}
        return fields | {
            name: ("table" if part == "table" else "me", False)
            for name, part in extras.items()
            if name in field_names(layout[part].base)
        }

    def spelled(self, *, is_live: bool) -> str:
        inventory = self.inventory
        spelling = Spelling(
            is_live=is_live, fields=self._fields(is_live), handles={}, constants=[], labels=[]
        )
        handles = spelling["handles"]

        def constant(numbers: list[int], labels: tuple[str, ...] = ()) -> Sum:
            spelling["constants"].append(numbers)
            spelling["labels"].append(list(labels))
            return {str(len(spelling["labels"]) - 1): 1}

        def address(*path: str) -> Sum:
            return {"table": 1, "one": self._at(*path)}

        for holder, cards in inventory.stocks.items():
            plan = constant(self.plans[holder], cards.labels)
            handles |= {name: self._pile(name, plan, is_live) for name in inventory.piles_of(cards)}
            copies = {"rules": 1, "one": _place(self.game.rules_layout, holder, "count")}
            handles[f"_{holder}"] = "Stock", [{"table": 1}, plan, copies, {"one": _stream(holder)}]
        has_together = "has_chosen" in field_names(self.game.state_layout["table"]["kit"])
        for name, die in inventory.dice.items():
            key, sides = address("key") if is_live else {}, {"one": len(die.faces)}
            parts = [key, {"one": _stream(name)}, constant(list(die.faces)), sides]
            parts += [address("table", "kit", name), address("table", "kit", f"{name} log")]
            acting = address("hidden", "kit", "acting") if is_live and has_together else {}
            handles[name] = "DieInPlay", [*parts, {"seat": 1}, acting]
        places = [
            self._at("table", name, index=(seat, entry))
            for name, entry in inventory.sources().values()
            for seat in (0, 1)
        ]
        places[1::2] = np.subtract(places[1::2], places[::2]).tolist()
        parts = [{"table": 1}, {"players": 1}, {"one": len(places) // 2}, constant([*places, 0])]
        standings = address("table", "standing") if places else {}
        handles["_scores"] = "ScoreSheet", [*parts, standings, address("points")]
        return json.dumps(spelling)
