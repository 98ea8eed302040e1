"""What a learner may look at, worked out from the declared state and moves.

Seats are counted from the one to move. One axis is taken as the game's colours: what differs only
by colour has the same `key`, and so the same weights, in the slot of its colour.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, product

from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn.network import MOST_COLOURS
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.fields import Count, ListOf, OneOf, SetOf
from meeplesim._src.sim.parts.state import Leaf

AS_IT_IS, LESS_OWN, A_SEAT, FROM_THE_TOP = range(4)
"""How a feature is read: also less the mover's own, as a seat, or from the end of a list."""

_BITS_AT_ONCE = 5
_TOP_OF_A_PILE, _LONGEST_LIST = 2, 8


@dataclass(frozen=True)
class Feature:
    """One number of the view: an amount, unless it has `symbols` or `members`."""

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
    """These bits of a bit set."""


def view_leaves(game: Game) -> list[Leaf]:
    parts = {"table": game.leaves("table"), "me": game.leaves("private")}
    return [replace(leaf, path=(name, *leaf.path)) for name in parts for leaf in parts[name]]


def seat_axis(leaf: Leaf) -> int | None:
    return leaf.axes.index(SEAT) if SEAT in leaf.axes else None


def _with_parts(axis: Axis) -> list[Axis]:
    return [axis, *(part for part, _ in axis.parts)]


def colour_axis(game: Game) -> Axis | None:
    """Of the short axes that moves name, the one along which most of the view is laid out."""
    named = (axis for kind in game.kinds for axis in kind.arguments.values())
    votes = dict.fromkeys((each for axis in named for each in _with_parts(axis)), 0)
    for leaf in view_leaves(game):
        values = [leaf.field.axis] if isinstance(leaf.field, OneOf | SetOf | ListOf) else []
        for axis in (*leaf.axes, *values):
            for each in votes.keys() & _with_parts(axis):
                votes[each] += 1 + (each in leaf.axes)
    fitting = [a for a in votes if votes[a] and a != SEAT and 2 <= len(a.labels) <= MOST_COLOURS]
    return max(fitting, key=votes.__getitem__, default=None)


@cache
def _coloured(axis: Axis, colours: Axis | None) -> tuple[tuple[int, Hashable], ...]:
    """For each thing on the axis: the slot of its colour, and what it is apart from that."""
    things, parts = range(len(axis.labels)), dict(axis.parts)
    if axis == colours:
        return tuple((1 + thing, "") for thing in things)
    if colours is None or colours not in parts:
        return tuple((0, thing) for thing in things)
    found, seen = [], Counter[Hashable]()
    for thing, colour in zip(things, parts.pop(colours), strict=True):
        rest = tuple(places[thing] for places in parts.values()) or (thing,)
        seen[colour, rest] += 1
        found.append((0, thing) if colour is None else (1 + colour, (rest, seen[colour, rest])))
    return tuple(found)


def _placed(slot: int, axis: Axis, thing: int, colours: Axis | None) -> tuple[int, Hashable]:
    """The first colour that is met gives the slot. A later one is the same, or another."""
    own_slot, name = _coloured(axis, colours)[thing]
    return slot or own_slot, (name, own_slot == slot if slot and own_slot else bool(own_slot))


def _of_a_choice(base: Feature, axis: Axis, colours: Axis | None) -> Iterator[Feature]:
    if axis == SEAT and base.how == AS_IT_IS and base.leaf.name != "table.seat":
        base = replace(base, how=A_SEAT)
    placed = [_placed(base.slot, axis, thing, colours) for thing in range(len(axis.labels))]
    for slot in sorted({base.slot, *(slot for slot, _ in placed)}):
        symbols = tuple(name if its == slot else "elsewhere" for its, name in placed)
        none = "none" if slot == base.slot else "elsewhere"
        yield replace(base, key=(base.key, bool(slot)), slot=slot, symbols=(none, *symbols))


def _of_a_set(base: Feature, axis: Axis, colours: Axis | None, seats: int) -> Iterator[Feature]:
    placed = [_placed(base.slot, axis, thing, colours) for thing in range(axis.size(seats))]
    for slot, run in groupby(range(len(placed)), lambda thing: placed[thing][0]):
        things = list(run)
        parts = -(-len(things) // _BITS_AT_ONCE)
        ends = [things[0] + len(things) * part // parts for part in range(parts + 1)]
        for members in map(range, ends, ends[1:]):
            key = (base.key, tuple(placed[thing][1] for thing in members))
            yield replace(base, key=key, slot=slot, members=members)


def _of_an_entry(base: Feature, colours: Axis | None, seats: int) -> Iterator[Feature]:
    field = base.leaf.field
    if isinstance(field, OneOf):
        yield from _of_a_choice(base, field.axis, colours)
    elif isinstance(field, SetOf):
        yield from _of_a_set(base, field.axis, colours, seats)
    elif isinstance(field, ListOf):
        for place in range(min(field.longest, _TOP_OF_A_PILE if base.slot else _LONGEST_LIST)):
            one = replace(base, key=(base.key, place), index=(*base.index, place))
            if field.length:
                one = replace(one, index=(*base.index, 0), how=FROM_THE_TOP, depth=place)
            yield from _of_a_choice(one, field.axis, colours)
    else:
        yield base
        is_score = isinstance(field, Count) and field.high is None and base.leaf.dtype.kind == "i"
        if is_score and base.leaf.axes == (SEAT,) and base.index != (0,):
            yield replace(base, key=(base.key, "lead"), how=LESS_OWN)


def features_of(game: Game, players: int) -> list[Feature]:
    colours, found = colour_axis(game), list[Feature]()
    for leaf in (leaf for leaf in view_leaves(game) if not leaf.field.bookkeeping):
        for index in product(*(range(axis.size(players)) for axis in leaf.axes)):
            slot, names = 0, []
            for axis, thing in zip(leaf.axes, index, strict=True):
                slot, name = _placed(slot, axis, thing, colours)
                names.append(name)
            base = Feature((leaf.name, *names), slot, leaf, index)
            found += _of_an_entry(base, colours, max(game.players))
    return found


def move_features(game: Game) -> dict[int, tuple[tuple[Hashable, ...], int, int]]:
    """By move: its key, which begins with its kind; its slot; and that of any second colour."""
    colours, found = colour_axis(game), {}
    for number, move in game.named_moves.items():
        slot, second, names = 0, 0, []
        for argument, axis in move.kind.arguments.items():
            own_slot = _coloured(axis, colours)[move.arguments[argument]][0]
            slot, name = _placed(slot, axis, move.arguments[argument], colours)
            second = own_slot if own_slot not in (0, slot) else second
            names.append(name)
        found[number] = ((move.kind.name, *names), slot, second)
    return found
