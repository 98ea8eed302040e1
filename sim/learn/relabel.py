"""Lets a model follow cards, and other things, by name when a game numbers them differently.

A model refers to things by number. Sorting a card table, or adding a card, changes the numbers, so
a player's file also keeps the names that they had in training.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.vectors import LANES
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn.adam import PARENTS
from meeplesim._src.sim.learn.features import A_SEAT, AS_IT_IS, view_leaves
from meeplesim._src.sim.learn.model import READING, Model, form_of
from meeplesim._src.sim.parts.axes import Axis
from meeplesim._src.sim.parts.fields import ListOf, OneOf, SetOf
from meeplesim._src.sim.parts.state import Leaf


class ChangedError(Exception):
    """The game has changed in a way that names cannot bridge. The message says what changed."""


@dataclass(frozen=True)
class Names:
    """What a game's numbers stand for."""

    fields: dict[str, list[list[str]]]
    """For each field: the labels along each of its axes, and then those of its values, if any."""
    arguments: dict[str, list[list[str]]]
    """For each kind of move: the labels of each of its arguments."""
    moves: list[tuple[int, str, list[int]]]
    """Each move's number, kind and arguments."""


def _axes_of(leaf: Leaf) -> list[Axis]:
    if isinstance(leaf.field, OneOf | SetOf | ListOf):
        return [*leaf.axes, leaf.field.axis]
    return list(leaf.axes)


def names_in(game: Game, order: Sequence[str] = ()) -> Names:
    """The game's names. An axis whose labels are all in `order` is taken to be in that order."""

    def labels(axis: Axis) -> list[str]:
        is_listed = set(axis.labels) <= set(order)
        return sorted(axis.labels, key=order.index) if is_listed else list(axis.labels)

    moves = game.named_moves.values()
    return Names(
        fields={leaf.name: list(map(labels, _axes_of(leaf))) for leaf in view_leaves(game)},
        arguments={m.kind.name: list(map(labels, m.kind.arguments.values())) for m in moves},
        moves=[(m.number, m.kind.name, list(map(int, m.arguments.values()))) for m in moves],
    )


def _new_places(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    """Where each old label is now. If as many are gone as are new, they were renamed."""
    places = {label: place for place, label in enumerate(new)}
    gone = [label for label in old if label not in places]
    fresh = [place for label, place in places.items() if label not in old]
    if len(gone) == len(fresh):
        places |= dict(zip(gone, fresh, strict=True))
    return [places.get(label) for label in old]


class _Relabeller:
    def __init__(self, model: Model, then: Names, now: Names) -> None:
        self._model = model
        self._then = then
        self._now = now
        self.lookup: list[int] = model.lookup.tolist()
        self.parents: list[int] = []
        """Of each row that is added. It starts with its parent's weights."""
        self._rows_for_labels: dict[tuple[Any, ...], int] = {}

    def _new_row(self, parent: int = 0) -> int:
        self.parents.append(parent)
        return len(self._model.parents) + len(self.parents) - 1

    def _with_rows(self, reading: Any, low: int, rows: Sequence[int]) -> Any:
        reading = reading.copy()
        reading["low"] = low
        reading["high"] = low + len(rows) - 1
        reading["lookup"] = len(self.lookup)
        self.lookup += rows
        return reading

    def _of_a_choice(self, reading: Any, places: Sequence[int | None], count: int) -> Any:
        """The rows stand for "none" and then for each label."""
        old = self._model.lookup[reading["lookup"] :][: len(places) + 1].tolist()
        known = dict(zip(places, old[1:], strict=True))
        rows = [old[0]]
        for place in range(count):
            key = (int(reading["field"]), int(reading["entry"]), int(reading["depth"]), place)
            if place not in known and key not in self._rows_for_labels:
                self._rows_for_labels[key] = self._new_row()
            rows.append(known[place] if place in known else self._rows_for_labels[key])
        return self._with_rows(reading, -1, rows)

    def _of_a_set(self, reading: Any, places: Sequence[int | None]) -> Iterator[Any]:
        """Neighbours in a set are read together. If they are parted, each is read alone."""
        first = int(reading["first_bit"])
        bits = int(reading["bits"])
        moved = places[first : first + bits]
        if moved == list(range(first, first + bits)):
            yield reading
            return
        for bit, place in enumerate(moved):
            if place is not None:
                alone = -(1 << bit) if bit == bits - 1 else 1 << bit  # the top bit is a sign
                row = self._model.lookup[reading["lookup"] - reading["low"] + alone]
                single = self._with_rows(reading, -1, [int(row), 0])
                single["first_bit"] = place
                single["bits"] = 1
                yield single

    def readings(self, reading: Any, leaf: Leaf) -> Iterator[Any]:
        """What becomes of one reading. Nothing does if what it read is gone."""
        *shape, size = self._model.fields[leaf.name]
        then = self._then.fields[leaf.name]
        now = self._now.fields[leaf.name]
        if len(then) != len(now) or len(shape) != len(leaf.shape):
            raise ChangedError(leaf.name)
        places = list(map(_new_places, then, now))
        index: list[Any] = list(np.unravel_index(reading["entry"], shape))
        for axis in range(len(leaf.axes)):
            index[axis] = places[axis][index[axis]]
        if any(i is None or i >= end for i, end in zip(index, leaf.shape, strict=True)):
            return
        reading = reading.copy()
        reading["entry"] = np.ravel_multi_index(index, leaf.shape)
        is_to_the_top = reading["first_bit"] + reading["bits"] == 8 * size
        if reading["how"] in (AS_IT_IS, A_SEAT) and is_to_the_top:
            reading["bits"] = 8 * leaf.dtype.itemsize - reading["first_bit"]
        if len(now) == len(leaf.axes) or then[-1] == now[-1]:
            yield reading
        elif isinstance(leaf.field, SetOf):
            yield from self._of_a_set(reading, places[-1])
        else:
            yield self._of_a_choice(reading, places[-1], len(now[-1]))

    def moves(self, count: int) -> Any:
        """A new move starts with what the moves of its kind have in common."""
        model = self._model
        then = self._then
        now = self._now
        sizes = [{kind: len(its) for kind, its in each.arguments.items()} for each in (then, now)]
        if sizes[0] != sizes[1]:
            raise ChangedError("the moves")
        places = {
            kind: list(map(_new_places, labels, now.arguments[kind]))
            for kind, labels in then.arguments.items()
        }
        known = {}
        of_kind = {}
        for number, kind, arguments in then.moves:
            moved = (its[value] for its, value in zip(places[kind], arguments, strict=True))
            known[kind, *moved] = of_kind[kind] = model.moves[number]
        moves = np.zeros(count, net.MOVE)
        for number, kind, arguments in now.moves:
            if (kind, *arguments) in known:
                moves[number] = known[kind, *arguments]
                continue
            moves["slot"][number] = of_kind[kind]["slot"]
            for row in ("row", "hint_row"):
                parent = model.parents["parent"][of_kind[kind][row]]
                moves[row][number] = self._new_row(int(parent))
        return moves


def relabelled(model: Model, then: Names, game: Game, leaves: Mapping[str, Leaf]) -> Model:
    """The same model, with the game's present numbers in place of those that `then` describes."""
    for name in model.fields:
        if name not in leaves:
            raise ChangedError(name)
    now = names_in(game)
    forms = {name: form_of(leaves[name]) for name in model.fields}
    if then == now and forms == model.fields:
        return model
    relabeller = _Relabeller(model, then, now)
    fields = list(model.fields)
    moves = relabeller.moves(game.moves)
    readings = [
        new
        for reading in model.readings
        for new in relabeller.readings(reading, leaves[fields[reading["field"]]])
    ]
    parents = relabeller.parents
    new_rows = np.array([(parent, 0, 1) for parent in parents], PARENTS)
    return replace(
        model,
        fields=forms,
        readings=np.array(readings, READING),
        lookup=np.array(relabeller.lookup, np.int32),
        moves=moves,
        parents=np.concatenate([model.parents, new_rows]),
        weights=np.concatenate([model.weights, model.weights[parents].reshape(-1, LANES)]),
        new_fields=model.new_fields or forms != model.fields,
    )
