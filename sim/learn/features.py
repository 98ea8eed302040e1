"""What a learner may look at, worked out from the declared state and moves.

Seats are counted from the one to move. One axis is *shared*: the game's board, or else its colours.
Each thing on that axis has a slot in the network. Features that differ only in their slot have the
same `key`, and so the same weights.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise, product

from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn.network import MOST_COLOURS, MOST_PLACES
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.boards import Board
from meeplesim._src.sim.parts.fields import Count, ListOf, OneOf, SetOf
from meeplesim._src.sim.parts.state import Leaf

AS_IT_IS, LESS_OWN, A_SEAT, FROM_THE_TOP = range(4)
"""How a feature is read: as it is, less the mover's own, as a seat, or from the end of a list."""

_BITS_AT_ONCE = 5
_TOP_OF_A_PILE = 2
_LONGEST_LIST = 8

Slots = tuple[tuple[int, Hashable], ...]
"""For each thing on an axis: its slot, or 0 if it has none, and what it is apart from that."""


@dataclass(frozen=True)
class Feature:
    """One number of the view. It is an amount, unless it has `symbols` or `members`."""

    key: Hashable
    slot: int
    leaf: Leaf
    """Its path begins with `table` or `me`."""
    index: tuple[int, ...]
    """On the leaf's first axis of seats, 0 is the mover."""
    how: int = AS_IT_IS
    depth: int = 0
    symbols: tuple[Hashable, ...] = ()
    """What each value stands for, from -1 up."""
    members: range = range(0)
    """The bits of a bit set that it reads."""


def view_leaves(game: Game) -> list[Leaf]:
    """The fields of the table and of a seat's private record."""
    parts = {"table": game.leaves("table"), "me": game.leaves("private")}
    return [replace(leaf, path=(name, *leaf.path)) for name in parts for leaf in parts[name]]


def seat_axis(leaf: Leaf) -> int | None:
    return leaf.axes.index(SEAT) if SEAT in leaf.axes else None


def _with_parts(axis: Axis) -> list[Axis]:
    return [axis, *(part for part, _ in axis.parts)]


def _can_be_shared(axis: Axis) -> bool:
    most = MOST_PLACES if isinstance(axis, Board) else MOST_COLOURS
    return axis != SEAT and 2 <= len(axis.labels) <= most


@lru_cache(16)
def shared_axis(game: Game) -> Axis | None:
    """Of the axes that moves name, a board, or else the short one that the view uses most."""
    named = (axis for kind in game.kinds for axis in kind.arguments.values())
    uses = dict.fromkeys((each for axis in named for each in _with_parts(axis)), 0)
    for leaf in view_leaves(game):
        values = [leaf.field.axis] if isinstance(leaf.field, OneOf | SetOf | ListOf) else []
        for axis in (*leaf.axes, *values):
            for each in uses.keys() & _with_parts(axis):
                uses[each] += 2 if each in leaf.axes else 1
    candidates = [axis for axis in uses if uses[axis] and _can_be_shared(axis)]
    return max(candidates, key=lambda axis: (isinstance(axis, Board), uses[axis]), default=None)


def shared_board(game: Game) -> Board | None:
    axis = shared_axis(game)
    return axis if isinstance(axis, Board) else None


def shared_places(game: Game) -> int:
    """The number of places that share their weights, which is 0 without a board."""
    board = shared_board(game)
    return len(board.labels) if board else 0


@lru_cache(256)
def _slots_on(axis: Axis, shared: Axis | None) -> Slots:
    things = range(len(axis.labels))
    parts = dict(axis.parts)
    if axis == shared:
        return tuple((1 + thing, "") for thing in things)
    if shared is None or shared not in parts:
        return tuple((0, thing) for thing in things)
    found = []
    seen = Counter[Hashable]()
    for thing, part in zip(things, parts.pop(shared), strict=True):
        rest = tuple(places[thing] for places in parts.values()) or (thing,)
        seen[part, rest] += 1
        found.append((0, thing) if part is None else (1 + part, (rest, seen[part, rest])))
    return tuple(found)


def _located(slot: int, slots: Slots, thing: int) -> tuple[int, Hashable]:
    """The slot of a feature that names one more thing, and that thing's part of its key.

    The first thing that has a slot decides. Of a later one, the key says whether it has the same.
    """
    own_slot, name = slots[thing]
    if slot and own_slot:
        return slot, (name, own_slot == slot)
    return slot or own_slot, (name, bool(own_slot))


def _of_a_choice(base: Feature, axis: Axis, shared: Axis | None) -> Iterator[Feature]:
    if axis == SEAT and base.how == AS_IT_IS and base.leaf.name != "table.seat":
        base = replace(base, how=A_SEAT)
    slots = _slots_on(axis, shared)
    located = [_located(base.slot, slots, thing) for thing in range(len(slots))]
    for slot in sorted({base.slot, *(slot for slot, _ in located)}):
        symbols = tuple(name if its == slot else "elsewhere" for its, name in located)
        none = "none" if slot == base.slot else "elsewhere"
        yield replace(base, key=(base.key, bool(slot)), slot=slot, symbols=(none, *symbols))


def _of_a_set(base: Feature, axis: Axis, shared: Axis | None, seats: int) -> Iterator[Feature]:
    slots = _slots_on(axis, shared)
    located = [_located(base.slot, slots, thing) for thing in range(axis.size(seats))]
    for slot, run in groupby(range(len(located)), lambda thing: located[thing][0]):
        things = list(run)
        parts = -(-len(things) // _BITS_AT_ONCE)
        ends = [things[0] + len(things) * part // parts for part in range(parts + 1)]
        for start, end in pairwise(ends):
            key = (base.key, tuple(name for _, name in located[start:end]))
            yield replace(base, key=key, slot=slot, members=range(start, end))


def _of_an_entry(base: Feature, shared: Axis | None, seats: int) -> Iterator[Feature]:
    field = base.leaf.field
    if isinstance(field, OneOf):
        yield from _of_a_choice(base, field.axis, shared)
    elif isinstance(field, SetOf):
        yield from _of_a_set(base, field.axis, shared, seats)
    elif isinstance(field, ListOf):
        for place in range(min(field.longest, _TOP_OF_A_PILE if base.slot else _LONGEST_LIST)):
            one = replace(base, key=(base.key, place), index=(*base.index, place))
            if field.length:
                one = replace(one, index=(*base.index, 0), how=FROM_THE_TOP, depth=place)
            yield from _of_a_choice(one, field.axis, shared)
    else:
        yield base
        is_score = isinstance(field, Count) and field.high is None and base.leaf.dtype.kind == "i"
        if is_score and base.leaf.axes == (SEAT,) and base.index != (0,):
            yield replace(base, key=(base.key, "lead"), how=LESS_OWN)


def features_of(game: Game, players: int) -> list[Feature]:
    """Every feature of the fields that are not marked as bookkeeping."""
    shared = shared_axis(game)
    found: list[Feature] = []
    for leaf in (leaf for leaf in view_leaves(game) if not leaf.field.bookkeeping):
        slots_by_axis = [_slots_on(axis, shared) for axis in leaf.axes]
        for index in product(*(range(axis.size(players)) for axis in leaf.axes)):
            slot = 0
            names = []
            for slots, thing in zip(slots_by_axis, index, strict=True):
                slot, name = _located(slot, slots, thing)
                names.append(name)
            base = Feature((leaf.name, *names), slot, leaf, index)
            found += _of_an_entry(base, shared, max(game.players))
    return found


def move_features(game: Game) -> dict[int, tuple[tuple[Hashable, ...], int, int]]:
    """For each move: its key, which begins with its kind; its slot; and any second slot."""
    shared = shared_axis(game)
    found = {}
    for number, move in game.named_moves.items():
        slot = 0
        second_slot = 0
        names = []
        for argument, axis in move.kind.arguments.items():
            slots = _slots_on(axis, shared)
            own_slot, _ = slots[move.arguments[argument]]
            slot, name = _located(slot, slots, move.arguments[argument])
            if own_slot not in (0, slot):
                second_slot = own_slot
            names.append(name)
        found[number] = ((move.kind.name, *names), slot, second_slot)
    return found
