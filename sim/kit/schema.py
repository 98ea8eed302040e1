"""What a kit's state, or a seat's view of it, offers the rules. It is plain data."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from meeplesim._src.sim.basics.errors import unknown
from meeplesim._src.sim.kit.components import Kit

BEGINNING, UNDER_WAY, ENDING, ENDED = range(4)
"""How far the current phase is."""

SCHEMAS: dict[str, "Schema"] = {}
"""By their digests."""


class Place(NamedTuple):
    """Where a field lies: in `table`, `rules` or `me`, or in each seat's `private` record."""

    record: str
    name: str
    is_by_seat: bool = False
    """Whether its first axis is cut down to the seats in play."""


class PileSchema(NamedTuple):
    name: str
    seen_by: str
    is_by_seat: bool
    labels: tuple[tuple[str, ...], ...]
    """Of each of its axes."""


class StockSchema(NamedTuple):
    holder: str
    """The name of the cards in the class."""
    labels: tuple[str, ...]
    card_word: str
    piles: tuple[PileSchema, ...]


class SecretSchema(NamedTuple):
    name: str
    low: int
    high: int


class Reading(NamedTuple):
    """An argument is `numbers[number] // step % size`, or that number itself if the size is 0."""

    number: int
    step: int
    size: int
    labels: tuple[str, ...]
    is_first: bool = False
    """Whether it is the move's first argument, for which no remainder need be taken."""
    hand: str = ""
    """The mover's hand, if it is a card from that."""


@dataclass(frozen=True, eq=False)
class Schema:
    is_live: bool
    """Whether it is the state, and not a seat's view."""
    fields: dict[str, Place]
    stocks: tuple[StockSchema, ...]
    dice: dict[str, tuple[int, ...]]
    sources: tuple[tuple[str, int], ...]
    """For each source of points: its field, and its entry there."""
    secrets: tuple[SecretSchema, ...]
    has_phases: bool
    asked: dict[str, int]
    """The moves that a seat can be asked for, each as a bit set."""
    later: dict[str, int]
    """The functions that `then` can call, each with how many numbers it takes."""
    readings: dict[str, tuple[Reading, ...]]
    digest: str = ""

    def __post_init__(self) -> None:
        digest = hashlib.sha256(repr(self).encode()).hexdigest()[:16]
        self.__setstate__({"digest": digest})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        SCHEMAS.setdefault(self.digest, self)

    def place_of(self, name: str, of_rules: Collection[str]) -> Place | None:
        if name in self.fields:
            return self.fields[name]
        return Place("rules", name, is_by_seat=name == "team") if name in of_rules else None

    def may_write(self, name: str) -> bool:
        place = self.fields.get(name)
        is_own = place is not None and place.name == name and name not in self._read_only
        return self.is_live and is_own and self.fields[name].record == "table"

    @property
    def _read_only(self) -> tuple[str, ...]:
        has_agenda = "_active" in self.fields and self.fields["_active"].name == "active"
        return ("active", "asked", "answers", "answers_left", "about") if has_agenda else ()

    def writes_of(self, name: str) -> list[tuple[str, int | None]]:
        """The table's fields that an assignment sets, each to a number or to the given value."""
        writes: list[tuple[str, int | None]] = [(name, None)]
        if name == "seat" and self._read_only:
            writes.append(("active", None))
        if name == "seat" and self.has_phases:
            writes.append(("phase", 0))
        if name in ("seat", "phase") and self.has_phases:
            writes.append(("_stage", BEGINNING))
        return writes

    def question(self, moves: Sequence[str], keywords: Collection[str]) -> int:
        """The bit set of the moves in a call of `ask`. It raises if the call is faulty."""
        names = [name.rstrip("_") for name in moves]
        if not names or not all(name in self.asked for name in names):
            raise TypeError(
                "state.ask takes a seat and then one or more moves, each written out by its name "
                "and with @move(...) above it, as in state.ask(seat, discard, times=2)"
            )
        if "times" in keywords and "up_to" in keywords:
            raise TypeError("state.ask takes times= or up_to=, but not both")
        return sum({self.asked[name] for name in names})

    def call(self, function: str, numbers: int) -> int:
        """The number of the function in a call of `then`. It raises if the call is faulty."""
        if function not in self.later:
            raise TypeError(
                "state.then takes a function that is defined outside the rule and written out by "
                "its name, as in state.then(clean_up, seat); ask for a move with state.ask"
            )
        if numbers != self.later[function]:
            wanted = self.later[function]
            raise TypeError(f"{function} takes {wanted} numbers after the state, not {numbers}")
        return list(self.later).index(function)

    def why_not(self, name: str, known: Sequence[str], *, to_write: bool) -> str:
        """Why a name cannot be read or written."""
        if not self.is_live and (name in ("ask", "then", "say") or name in self.dice):
            return f"a view is only for looking: it cannot use {name}"
        if name not in known:
            methods = [each for each in vars(Kit) if not each.startswith("_")]
            return str(unknown("field", name, [*known, *methods]))
        if not (to_write and self.is_live):
            return f"a view is only for looking: it cannot set {name}"
        if any(name == pile.name for stock in self.stocks for pile in stock.piles):
            return f"{name} cannot be assigned to; piles change by draw, move and shuffle"
        if name in self.fields and self.fields[name].is_by_seat:
            return f"{name} has a number for each seat; set {name}[seat]"
        if name in self.fields or name in self.dice:
            return f"{name} is kept by the kit, and cannot be assigned to"
        return f"{name} is one of the rules, which do not change during a game"
