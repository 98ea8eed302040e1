"""Designs an untrained model: which features to read, and a row of weights for each value.

Sample positions show which features ever change, and over what range.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from meeplesim._src.sim.compiler.vectors import LANES
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn.adam import PARENTS
from meeplesim._src.sim.learn.features import (
    A_SEAT,
    FROM_THE_TOP,
    LESS_OWN,
    Feature,
    features_of,
    move_features,
    seat_axis,
    shared_board,
    shared_places,
    view_leaves,
)
from meeplesim._src.sim.learn.first_layer import MOST_DERIVED
from meeplesim._src.sim.learn.model import READING, Model, form_of, length_of, most_readings
from meeplesim._src.sim.parts.bits import WORD_BITS, lowest, size_of
from meeplesim._src.sim.parts.boards import Board
from meeplesim._src.sim.parts.fields import Count
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.parts.state import Leaf

_RAREST = 0.002
"""A feature that has its usual value in all but this share of positions is left out."""
_MOST_FEATURES = 900
"""Besides those of a board's places, each of which can have `_MOST_FEATURES_A_PLACE`."""
_MOST_FEATURES_A_PLACE = 32
_MOST_ROWS = 20_000
_LONGEST_LOOKUP = 512
# An amount's range is cut into steps, and more finely in a game with few groups of features.
_STEPS = 24
_FINE_STEPS = 128
_FEW_GROUPS = 20
_INITIAL_SPREAD = 0.12
_PACE_OF_A_PLACE = 0.3
"""What sets one place apart is learned more slowly than what holds for all."""
_DERIVED = (LESS_OWN, FROM_THE_TOP)


def _entries(leaf: Leaf, index: Sequence[int | Array], observations: Array, players: int) -> Array:
    """One entry of a field in each observation, with seats counted from the mover."""
    axis = seat_axis(leaf)
    numbers = observations
    for name in leaf.path:
        numbers = numbers[name]
    turned = [(observations["seat"] + i) % players if n == axis else i for n, i in enumerate(index)]
    picked = np.ascontiguousarray(numbers[np.arange(len(observations)), *turned])
    return picked.view(f"i{picked.itemsize}").astype(np.int64)


def _numbers_of(
    feature: Feature, observations: Array, leaves: dict[str, Leaf], players: int
) -> Array:
    """The whole number that a feature reads in each observation, before any bits are taken."""
    leaf = feature.leaf
    index = feature.index
    if feature.how == FROM_THE_TOP:
        length = _entries(length_of(leaf, leaves), index[:-1], observations, players)
        place = length - 1 - feature.depth
        within_list = place.clip(0, leaf.shape[-1] - 1)
        things = _entries(leaf, (*index[:-1], within_list), observations, players)
        return np.where((place >= 0) & (place < leaf.shape[-1]), things, -1)
    numbers = _entries(leaf, index, observations, players)
    if feature.how == LESS_OWN:
        return numbers - _entries(leaf, (0,), observations, players)
    if feature.how == A_SEAT:
        return np.where(numbers >= 0, (numbers - observations["seat"]) % players, numbers)
    return numbers


@dataclass
class _Group:
    """Features that share a key, and each one's numbers in the sample positions."""

    features: list[Feature]
    numbers: Array

    def values(self) -> Array:
        """The numbers as small codes, which mean the same for all the features."""
        if self.features[0].members:
            first = np.array([[each.members.start] for each in self.features])
            return (self.numbers >> first) & ((1 << len(self.features[0].members)) - 1)
        if self.features[0].symbols:
            codes = {symbol: code for code, symbol in enumerate(self.symbols())}
            tables = np.array([[codes[s] for s in each.symbols] for each in self.features])
            return np.take_along_axis(tables, (self.numbers + 1).clip(0, tables.shape[1] - 1), 1)
        return self.numbers

    def symbols(self) -> list[Hashable]:
        return list(dict.fromkeys(symbol for each in self.features for symbol in each.symbols))

    def variety(self) -> float:
        """The share of the values that differ from the most common one."""
        return float(1 - np.unique(self.values(), return_counts=True)[1].max() / self.numbers.size)


def _varying_groups(game: Game, players: int, observations: Array) -> list[_Group]:
    """The groups of features that vary, the most varied first, as far as there is room."""
    leaves = {leaf.name: leaf for leaf in view_leaves(game)}
    by_key: dict[Hashable, list[tuple[Feature, Array]]] = defaultdict(list)
    for feature in features_of(game, players):
        by_key[feature.key].append((feature, _numbers_of(feature, observations, leaves, players)))
    groups = [_Group([f for f, _ in x], np.stack([n for _, n in x])) for x in by_key.values()]
    by_variety = sorted(((each.variety(), each) for each in groups), key=lambda pair: -pair[0])

    places = shared_places(game)
    room = {"general": _MOST_FEATURES, "places": _MOST_FEATURES_A_PLACE * places}
    derived: set[Hashable] = set()
    kept = []
    for variety, group in by_variety:
        features = group.features
        sort = "places" if places and features[0].slot else "general"
        # What is true of only one place at a time, such as being chosen, is not thereby rare.
        is_rare = variety <= (_RAREST / places if sort == "places" else _RAREST)
        more = {(f.leaf.name, f.index, f.depth) for f in features if f.how in _DERIVED}
        if not is_rare and len(features) <= room[sort] and len(derived | more) <= MOST_DERIVED:
            kept.append(group)
            room[sort] -= len(features)
            derived |= more
    return kept


class _Designer:
    """Collects a model's rows of weights, and the readings that pick them."""

    def __init__(self, game: Game, seed: int) -> None:
        self._game = game
        self._places = shared_places(game)
        self._random = np.random.default_rng(seed)
        self._spreads = [0.0] * net.FIXED_ROWS
        self._starts: dict[tuple[int, ...], int] = {}
        self.parents: list[tuple[int, int, float]] = [(0, 0, 1.0)] * net.FIXED_ROWS
        self.fields: dict[str, tuple[int, ...]] = {}
        self.readings: list[tuple[int, ...]] = []
        self.lookup: list[int] = []

    def _row(self, parent: int = 0, second: int = 0, pace: float = 1, is_seen: bool = False) -> int:
        """Add a row. One for a value that was never seen starts as the sum of its parents."""
        self.parents.append((parent, second, pace))
        self._spreads.append(_INITIAL_SPREAD * pace if is_seen else 0)
        return len(self.parents) - 1

    def _read(self, feature: Feature, bits: range, low: int, rows: Sequence[int]) -> None:
        """Add a reading that picks these rows for the numbers from `low` up."""
        self.fields.setdefault(feature.leaf.name, form_of(feature.leaf))
        field = list(self.fields).index(feature.leaf.name)
        start = self._starts.setdefault(tuple(rows), len(self.lookup))
        if start == len(self.lookup):
            self.lookup += rows
        where = (field, _entry_of(feature), feature.how, feature.depth, bits.start, len(bits))
        self.readings.append((*where, feature.slot, low, low + len(rows) - 1, start))

    def _add_sets(self, group: _Group, features: Sequence[Feature]) -> None:
        """A set's row is that of its lowest member, plus that of the rest, plus a little."""
        seen = set(np.unique(group.values()).tolist())
        rows = [0]
        for members in range(1, 1 << len(features[0].members)):
            first = 1 << lowest(members)
            if size_of(members) == 1:
                rows.append(self._row(is_seen=any(each & members for each in seen)))
            else:
                rows.append(self._row(rows[first], rows[members ^ first], 0.4))
        half = len(rows) // 2  # the top bit is read as a sign
        for feature in features:
            self._read(feature, feature.members, -half, rows[half:] + rows[:half])

    def _add_choices(self, group: _Group, features: Sequence[Feature]) -> None:
        """Each symbol has a row, except for the most common."""
        counts = np.bincount(group.values().reshape(-1), minlength=len(group.symbols()))
        rows = {
            symbol: 0 if code == counts.argmax() else self._row(is_seen=counts[code] > 0)
            for code, symbol in enumerate(group.symbols())
        }
        for feature in features:
            self._read(feature, _all_bits(feature), -1, [rows[each] for each in feature.symbols])

    def _add_amounts(self, group: _Group, features: Sequence[Feature], steps: int) -> None:
        """Each step of an amount inherits from the step before it, seen from the usual amount.

        So trends are learned quickly. A further row for each step still allows exceptions.
        """
        low, high = _likely_range(group)
        dropped_bits = ((high - low) // _LONGEST_LOOKUP).bit_length()
        numbers = group.numbers.reshape(-1) >> dropped_bits
        low >>= dropped_bits
        high >>= dropped_bits
        even = np.linspace(low, high, steps + 1).round()
        starts = np.unique([*even, *np.quantile(numbers, np.linspace(0, 1, steps)).round()])
        starts = starts[(starts >= low) & (starts <= high)]
        counts = np.bincount(starts.searchsorted(numbers.clip(low, high), "right") - 1)
        usual = int(counts.argmax())
        pace = min(1, 1.5 / np.count_nonzero(counts) ** 0.5)
        trends = {usual: 0}
        for step in (*range(usual + 1, len(starts)), *range(usual - 1, -1, -1)):
            is_seen = step < len(counts) and bool(counts[step])
            trends[step] = self._row(trends[step + (-1 if step > usual else 1)], 0, pace, is_seen)
        rows = {step: self._row(trend, is_seen=True) for step, trend in trends.items()}
        if self._places and features[0].slot:
            rows[usual] = 0  # so that the many empty places cost nothing
        table = [rows[step] for step in starts.searchsorted(np.arange(low, high + 1), "right") - 1]
        for feature in features:
            self._read(feature, _all_bits(feature)[dropped_bits:], low, table)

    def add(self, group: _Group, features: Sequence[Feature], steps: int) -> None:
        """Give features like the group's one new set of rows between them, if there is room."""
        has_room = len(self.readings) + len(features) <= most_readings(self._places)
        if not features or not has_room or len(self.parents) > _MOST_ROWS:
            return
        if features[0].members:
            self._add_sets(group, features)
        elif features[0].symbols:
            self._add_choices(group, features)
        else:
            self._add_amounts(group, features, steps)

    def add_places(self, board: Board) -> None:
        """Give each place a constant row, which inherits from its parts, such as its terrain."""
        seat = next(leaf for leaf in view_leaves(self._game) if leaf.name == "table.seat")
        of_parts: dict[Hashable, int] = defaultdict(self._row)
        for place in range(len(board.labels)):
            parents = [of_parts[part, values[place]] for part, values in board.parts[:2]]
            first, second, *_ = *parents, 0, 0
            row = self._row(first, second, _PACE_OF_A_PLACE)
            any_number = Feature("place", 1 + place, seat, ())
            self._read(any_number, _all_bits(any_number), 0, [row])

    def add_moves(self) -> Array:
        """Give each move its rows, which inherit from a row for its kind."""
        moves = np.zeros(self._game.moves, net.MOVE)
        rows: dict[Hashable, int] = {}

        def row_for(use: str, key: tuple[Hashable, ...]) -> int:
            if (use, key) not in rows:
                parent = row_for(use, key[:1]) if len(key) > 1 else 0
                rows[use, key] = self._row(parent)
            return rows[use, key]

        for number, (key, slot, second) in move_features(self._game).items():
            second_row = row_for("second", key) if second else 0
            moves[number] = (slot, row_for("first", key), second, second_row, row_for("hint", key))
        return moves

    def arrays(self) -> dict[str, Array]:
        return {
            "readings": np.array(self.readings, READING),
            "lookup": np.array(self.lookup, np.int32),
            "parents": np.array(self.parents, PARENTS),
        }

    def random_weights(self) -> Array:
        spreads = np.array(self._spreads)
        spreads[net.CONTEXT : net.WHOLE_BIAS] = (1 / LANES) ** 0.5
        spreads[net.POOLED : net.SUMMARY] /= 2
        # The most usual position may pick no row. Without biases, it would activate nothing.
        spreads[net.SLOT_BIAS : net.FIXED_ROWS] = _INITIAL_SPREAD
        weights = self._random.standard_normal((len(spreads), LANES)) * spreads[:, None]
        for row, (parent, second, _) in enumerate(self.parents):
            weights[row] += weights[parent] + weights[second]
        return weights.astype(np.float16)


def _entry_of(feature: Feature) -> int:
    return int(np.ravel_multi_index(feature.index, feature.leaf.shape))


def _all_bits(feature: Feature) -> range:
    return range(WORD_BITS if feature.how in _DERIVED else 8 * feature.leaf.dtype.itemsize)


def _likely_range(group: _Group) -> tuple[int, int]:
    """An amount's range, wider than in the samples, since a better player gets further."""
    low = int(group.numbers.min())
    high = int(group.numbers.max())
    field = group.features[0].leaf.field
    if not isinstance(field, Count) or group.features[0].leaf.dtype.kind == "f":
        return low, high
    more = (high - low) // 2 + 1
    high += more
    if low < 0:
        low -= more
    return low, high if field.high is None else max(min(high, field.high), low)


def _seen_from_next_door(features: Sequence[Feature], board: Board) -> list[Feature]:
    """Each feature of a place, once in the slot of each place that it adjoins, either way."""
    adjoining = [set(neighbours) for neighbours in board.adjacency]
    for place, neighbours in enumerate(board.adjacency):
        for neighbour in neighbours:
            adjoining[neighbour].add(place)
    return [
        replace(feature, slot=1 + place)
        for feature in features
        if feature.slot
        for place in sorted(adjoining[feature.slot - 1])
    ]


def _steps_for(groups: Sequence[_Group]) -> int:
    return _FINE_STEPS if len(groups) <= _FEW_GROUPS else _STEPS


def untrained(
    game: Game, players: int, observations: Array, teacher_bonus: float, seed: int
) -> Model:
    """A model with random weights, which reads whatever varies in the observations."""
    designer = _Designer(game, seed)
    moves = designer.add_moves()
    groups = _varying_groups(game, players, observations)
    for group in groups:
        designer.add(group, group.features, _steps_for(groups))
    if board := shared_board(game):
        designer.add_places(board)
        for group in groups:
            designer.add(group, _seen_from_next_door(group.features, board), _STEPS)
    return Model(
        fields=designer.fields,
        colours=int(np.bitwise_or.reduce(observations["colours"])),
        teacher_bonus=teacher_bonus,
        moves=moves,
        weights=designer.random_weights(),
        places=shared_places(game),
        **designer.arrays(),
    )


def extended(model: Model, game: Game, players: int, observations: Array) -> Model:
    """The model, reading also the entries that the game has gained. It plays as it did before."""
    designer = _Designer(game, 0)
    designer.fields = dict(model.fields)
    designer.parents = model.parents.tolist()
    designer.readings = model.readings.tolist()
    designer.lookup = model.lookup.tolist()
    names = list(model.fields)
    known = {(names[field], entry) for field, entry in model.readings[["field", "entry"]].tolist()}

    groups = []
    for group in _varying_groups(game, players, observations):
        new = [
            place
            for place, each in enumerate(group.features)
            if (each.leaf.name, _entry_of(each)) not in known and each.how not in _DERIVED
        ]
        if new:
            features = [replace(group.features[place], slot=0) for place in new]
            groups.append(_Group(features, group.numbers[new]))
    for group in groups:
        designer.add(group, group.features, _steps_for(groups))
    new_rows = np.zeros((len(designer.parents) - len(model.parents), LANES), np.float16)
    weights = np.concatenate([model.weights, new_rows])
    return replace(
        model, fields=designer.fields, weights=weights, new_fields=False, **designer.arrays()
    )


def blind(game: Game, teacher_bonus: float) -> Model:
    """A model that reads nothing, and so plays at random or leans on its teacher."""
    designer = _Designer(game, 0)
    moves = designer.add_moves()
    return Model(
        fields={},
        colours=0,
        teacher_bonus=teacher_bonus,
        moves=moves,
        weights=np.zeros((len(designer.parents), LANES), np.float16),
        places=shared_places(game),
        **designer.arrays(),
    )
