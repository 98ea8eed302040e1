"""What a seat holds at the deal, as numbers: its cards, how many of each sort, and the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import and_

import numpy as np

from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.fields import Known, ListOf, OneOf, SetOf
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.parts.state import Leaf

_MOST_HOLDINGS = 512


@dataclass(frozen=True)
class Holding:
    group: str
    """Such as "card", or "colour" for the number of cards of each colour."""
    name: str
    is_card: bool


def _field(private: Array, path: tuple[str, ...]) -> Array:
    for name in path:
        private = private[name]
    return private


def _card_axis(leaf: Leaf) -> Axis | None:
    if isinstance(leaf.field, SetOf | ListOf | OneOf):
        return leaf.field.axis
    # A bare record's array may hold counts of cards as well as their numbers.
    last = leaf.axes[-1] if leaf.axes else SEAT
    return None if last == SEAT or last.name.startswith("one of") else last


def _copies(private: Array, leaf: Leaf, cards: int) -> Array:
    """`[hand, card]`."""
    values = _field(private, leaf.path).astype(np.int64)
    if isinstance(leaf.field, SetOf):
        values = values[..., None] >> np.arange(cards) & 1
    elif isinstance(leaf.field, ListOf | OneOf):
        if isinstance(leaf.field, ListOf) and leaf.field.length:
            length = _field(private, (*leaf.path[:-1], leaf.field.length))
            values = np.where(np.arange(leaf.field.longest) < length[..., None], values, -1)
        values = values[..., None] == np.arange(cards)
    return values.reshape(len(private), -1, cards).sum(1)


def _sorts(rules: Rules, cards: dict[Axis, Array]) -> Iterator[tuple[Holding, Array]]:
    """Axes that share a part are taken for one deck, whose sorts are the parts that all have."""
    parts = {axis: dict(axis.parts_under(rules.values)) for axis in cards}
    for part in dict.fromkeys(part for axis in cards for part in parts[axis]):
        having = [axis for axis in cards if part in parts[axis]]
        deck = [axis for axis in cards if any(parts[axis].keys() & parts[a] for a in having)]
        if part not in reduce(and_, (parts[axis].keys() for axis in deck)):
            continue
        sorts = np.arange(len(part.labels))
        counts = sum(cards[axis] @ (np.array(parts[axis][part])[:, None] == sorts) for axis in deck)
        yield Holding("longest", f"most cards of one {part.name}", False), np.max(counts, axis=1)
        for label, count in zip(part.labels, np.transpose(counts), strict=True):
            yield Holding(part.name, f"cards with {part.name} {label}", False), count


def _holdings(rules: Rules, private: Array) -> Iterator[tuple[Holding, Array]]:
    leaves = [leaf for leaf in rules.game.leaves("private") if not leaf.field.bookkeeping]
    leaves = [leaf for leaf in leaves if not isinstance(leaf.field, Known)]
    # The kit's `chosen` holds a move that is half made, and nothing that a seat was dealt.
    leaves = [leaf for leaf in leaves if not (leaf.path[0] == "chosen" and leaf.field.is_trusted)]
    cards: dict[Axis, Array] = {}
    for leaf in leaves:
        if axis := _card_axis(leaf):
            cards[axis] = cards.get(axis, 0) + _copies(private, leaf, len(axis.labels))
    for axis, copies in cards.items():
        for label, count in zip(axis.labels, copies.T, strict=True):
            yield Holding(axis.name, label, True), count
    yield from _sorts(rules, cards)
    for leaf in leaves:
        if not _card_axis(leaf) and leaf.dtype.kind != "f":
            for index in product(*map(range, leaf.shape)):
                name = leaf.name + (str(list(index)) if index else "")
                yield Holding("field", name, False), _field(private, leaf.path)[(..., *index)]


def holdings_of(rules: Rules) -> list[Holding]:
    found = _holdings(rules, np.zeros(1, rules.game.private))
    return [holding for holding, _ in found][:_MOST_HOLDINGS]


def count_holdings(rules: Rules, private: Array) -> Array:
    """`[holding, hand]`, from an array of private records."""
    counts = [count for _, count in _holdings(rules, private)][:_MOST_HOLDINGS]
    return np.clip(np.array(counts, np.int64), -(2**31), 2**31 - 1).astype(np.int32)
