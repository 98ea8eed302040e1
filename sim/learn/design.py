"""Designs an untrained model: which features to read, and a row of weights for each value.

Sample positions show which features ever change, and over what range.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from meeplesim._src.sim.compiler.vectors import LANES
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn.adam import LINEAGE
from meeplesim._src.sim.learn.features import (
    A_SEAT,
    FROM_THE_TOP,
    LESS_OWN,
    Feature,
    features_of,
    move_features,
    seat_axis,
    view_leaves,
)
from meeplesim._src.sim.learn.model import READING, Model, form_of, length_of
from meeplesim._src.sim.parts.bits import WORD_BITS, lowest, size_of
from meeplesim._src.sim.parts.fields import Count
from meeplesim._src.sim.parts.records import Array
from meeplesim._src.sim.parts.state import Leaf

_RAREST = 0.002
"""A feature that has its usual value in all but this share of positions is left out."""
_MOST_PROBES, _MOST_ROWS = 900, 20_000
_LONGEST_LOOKUP = 512
_STEPS, _FINE_STEPS, _FEW_KEYS = 24, 128, 20
_FIRST_SPREAD = 0.12
_DERIVED = (LESS_OWN, FROM_THE_TOP)


def _entries(leaf: Leaf, index: Sequence[int | Array], observations: Array, players: int) -> Array:
    numbers, axis = observations, seat_axis(leaf)
    for name in leaf.path:
        numbers = numbers[name]
    turned = [(observations["seat"] + i) % players if n == axis else i for n, i in enumerate(index)]
    picked = np.ascontiguousarray(numbers[np.arange(len(observations)), *turned])
    return picked.view(f"i{picked.itemsize}").astype(np.int64)


def observe(feature: Feature, observations: Array, leaves: dict[str, Leaf], players: int) -> Array:
    """The whole number that a feature reads in each observation, before any bits are taken."""
    leaf, index = feature.leaf, feature.index
    if feature.how == FROM_THE_TOP:
        place = (
            _entries(length_of(leaf, leaves), index[:-1], observations, players) - 1 - feature.depth
        )
        things = _entries(
            leaf, (*index[:-1], place.clip(0, leaf.shape[-1] - 1)), observations, players
        )
        return np.where((place >= 0) & (place < leaf.shape[-1]), things, -1)
    numbers = _entries(leaf, index, observations, players)
    if feature.how == LESS_OWN:
        return numbers - _entries(leaf, (0,), observations, players)
    if feature.how == A_SEAT:
        return np.where(numbers >= 0, (numbers - observations["seat"]) % players, numbers)
    return numbers


@dataclass
class _Sampled:
    """The features that share a key, and what each was in the samples."""

    features: list[Feature]
    numbers: Array

    def values(self) -> Array:
        """As small whole numbers, which mean the same for all the features."""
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
        return float(1 - np.unique(self.values(), return_counts=True)[1].max() / self.numbers.size)


def _as_bit_sets(feature: Feature, numbers: Array) -> list[Feature]:
    """In a bare record, a number that is too large to be an amount is taken for a bit set."""
    is_amount = not (feature.symbols or feature.members) and feature.leaf.dtype.kind != "f"
    if not is_amount or np.abs(numbers).max() < 1 << 20:
        return [feature]
    starts = () if feature.how == LESS_OWN else range(0, 8 * feature.leaf.dtype.itemsize, 4)
    return [replace(feature, key=(feature.key, n), members=range(n, n + 4)) for n in starts]


def _sampled(game: Game, players: int, observations: Array) -> list[_Sampled]:
    """Those that vary, the most varied first, as far as there is room."""
    leaves = {leaf.name: leaf for leaf in view_leaves(game)}
    by_key: dict[Hashable, list[tuple[Feature, Array]]] = defaultdict(list)
    for declared in features_of(game, players):
        numbers = observe(declared, observations, leaves, players)
        for feature in _as_bit_sets(declared, numbers):
            by_key[feature.key].append((feature, numbers))
    groups = [_Sampled([f for f, _ in x], np.stack([n for _, n in x])) for x in by_key.values()]
    varieties = [group.variety() for group in groups]
    kept, probes, derived = [], 0, set[Hashable]()
    for place in sorted(range(len(groups)), key=lambda place: -varieties[place]):
        features = groups[place].features
        more = {(f.leaf.name, f.index, f.depth) for f in features if f.how in _DERIVED}
        has_room = (
            probes + len(features) <= _MOST_PROBES and len(derived | more) <= net.MOST_DERIVED
        )
        if varieties[place] > _RAREST and has_room:
            kept.append(groups[place])
            probes, derived = probes + len(features), derived | more
    return kept


class _Designer:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.lineage: list[tuple[int, int, float]] = [(0, 0, 1.0)] * net.FIXED_ROWS
        self.spread = [0.0] * net.FIXED_ROWS
        self.fields: dict[str, tuple[int, ...]] = {}
        self.readings: list[tuple[int, ...]] = []
        self.lookup: list[int] = []

    def row(self, parent: int = 0, second: int = 0, pace: float = 1, is_seen: bool = False) -> int:
        """One for a value that was never seen starts as its parents, so that it does no harm."""
        self.lineage.append((parent, second, pace))
        self.spread.append(_FIRST_SPREAD * pace * is_seen)
        return len(self.lineage) - 1

    def read(self, feature: Feature, bits: range, low: int, rows: Sequence[int]) -> None:
        self.fields.setdefault(feature.leaf.name, form_of(feature.leaf))
        field = list(self.fields).index(feature.leaf.name)
        entry = _entry_of(feature)
        where = (field, entry, feature.how, feature.depth, bits.start, len(bits), feature.slot)
        self.readings.append((*where, low, low + len(rows) - 1, len(self.lookup)))
        self.lookup += rows

    def add_sets(self, group: _Sampled) -> None:
        """A set's row is that of its lowest member, plus that of the rest, plus a little."""
        rows, seen = [0], set(np.unique(group.values()).tolist())
        for members in range(1, 1 << len(group.features[0].members)):
            first = 1 << lowest(members)
            if size_of(members) == 1:
                rows.append(self.row(is_seen=any(each & members for each in seen)))
            else:
                rows.append(self.row(rows[first], rows[members ^ first], 0.4))
        half = len(rows) // 2  # the top bit is read as a sign
        for feature in group.features:
            self.read(feature, feature.members, -half, rows[half:] + rows[:half])

    def add_choices(self, group: _Sampled) -> None:
        counts = Counter(group.values().reshape(-1).tolist())
        usual = counts.most_common(1)[0][0]
        rows = {
            symbol: 0 if code == usual else self.row(is_seen=code in counts)
            for code, symbol in enumerate(group.symbols())
        }
        for feature in group.features:
            self.read(feature, _all_bits(feature), -1, [rows[each] for each in feature.symbols])

    def add_amounts(self, group: _Sampled, steps: int) -> None:
        """Each step has a row in common with all the steps beyond it, seen from the usual amount,
        beneath its own. So trends are learned quickly, and exceptions are still possible."""
        bits = _all_bits(group.features[0])
        low, high = _likely_range(group)
        dropped = ((high - low) // _LONGEST_LOOKUP).bit_length()
        numbers, low, high = group.numbers.reshape(-1) >> dropped, low >> dropped, high >> dropped
        even = np.linspace(low, high, steps + 1).round()
        starts = np.unique([*even, *np.quantile(numbers, np.linspace(0, 1, steps)).round()])
        starts = starts[(starts >= low) & (starts <= high)]
        counts = np.bincount(starts.searchsorted(numbers.clip(low, high), "right") - 1)
        usual, pace = int(counts.argmax()), min(1, 1.5 / np.count_nonzero(counts) ** 0.5)
        rows = {usual: 0}
        for step in (*range(usual + 1, len(starts)), *range(usual - 1, -1, -1)):
            is_seen = step < len(counts) and bool(counts[step])
            rows[step] = self.row(rows[step - 1 if step > usual else step + 1], 0, pace, is_seen)
        rows = {step: self.row(row, is_seen=True) for step, row in rows.items()}
        table = [rows[step] for step in starts.searchsorted(np.arange(low, high + 1), "right") - 1]
        for feature in group.features:
            self.read(feature, bits[dropped:], low, table)

    def moves(self, game: Game) -> Array:
        """The moves of a kind have a row in common, beneath their own."""
        moves, rows = np.zeros(game.moves, net.MOVE), dict[Hashable, int]()

        def row_for(use: str, key: tuple[Hashable, ...]) -> int:
            if (use, key) not in rows:
                parent = row_for(use, key[:1]) if len(key) > 1 else 0
                rows[use, key] = self.row(parent)
            return rows[use, key]

        for number, (key, slot, second) in move_features(game).items():
            second_row = row_for("second", key) if second else 0
            moves[number] = (slot, row_for("first", key), second, second_row, row_for("hint", key))
        return moves

    def weights(self) -> Array:
        spread = np.array(self.spread)
        spread[net.CONTEXT : net.WHOLE_BIAS] = (1 / LANES) ** 0.5
        spread[net.POOLED : net.SUMMARY] /= 2
        weights = self.random.standard_normal((len(spread), LANES)) * spread[:, None]
        for row, (parent, second, _) in enumerate(self.lineage):
            weights[row] += weights[parent] + weights[second]
        return weights.astype(np.float16)


def _entry_of(feature: Feature) -> int:
    return int(np.ravel_multi_index(feature.index, feature.leaf.shape))


def _all_bits(feature: Feature) -> range:
    return range(WORD_BITS if feature.how in _DERIVED else 8 * feature.leaf.dtype.itemsize)


def _likely_range(group: _Sampled) -> tuple[int, int]:
    """Wider than in the samples, since a better player gets further."""
    low, high, field = (
        int(group.numbers.min()),
        int(group.numbers.max()),
        group.features[0].leaf.field,
    )
    if not isinstance(field, Count) or group.features[0].leaf.dtype.kind == "f":
        return low, high
    more = (high - low) // 2 + 1
    low, high = low - more * (low < 0), high + more
    return low, high if field.high is None else max(min(high, field.high), low)


def _add_groups(designer: _Designer, groups: Sequence[_Sampled]) -> Array:
    """Give each group its rows, as far as there is room. Returns all the readings, by slot."""
    for group in groups:
        if len(designer.lineage) > _MOST_ROWS:
            break
        if group.features[0].members:
            designer.add_sets(group)
        elif group.features[0].symbols:
            designer.add_choices(group)
        else:
            designer.add_amounts(group, _FINE_STEPS if len(groups) <= _FEW_KEYS else _STEPS)
    readings = np.array(designer.readings, READING)
    return readings[np.argsort(readings["slot"], kind="stable")]


def untrained(game: Game, players: int, observations: Array, trust: float, seed: int) -> Model:
    """A model with random weights, which reads whatever varies in the observations."""
    designer = _Designer(seed)
    moves = designer.moves(game)
    readings = _add_groups(designer, _sampled(game, players, observations))
    return Model(
        fields=designer.fields,
        colours=int(np.bitwise_or.reduce(observations["colours"])),
        trust=trust,
        readings=readings,
        lookup=np.array(designer.lookup, np.int32),
        moves=moves,
        lineage=np.array(designer.lineage, LINEAGE),
        weights=designer.weights(),
    )


def extended(model: Model, game: Game, players: int, observations: Array) -> Model:
    """The model, reading also the entries that the game has gained. It plays as it did before."""
    designer = _Designer(0)
    designer.fields = dict(model.fields)
    designer.lineage = model.lineage.tolist()
    designer.readings = model.readings.tolist()
    designer.lookup = model.lookup.tolist()
    names = list(model.fields)
    known = {(names[field], entry) for field, entry in model.readings[["field", "entry"]].tolist()}

    room, groups = net.MOST_PROBES - len(model.readings), []
    for group in _sampled(game, players, observations):
        new = [
            place
            for place, each in enumerate(group.features)
            if (each.leaf.name, _entry_of(each)) not in known and each.how not in _DERIVED
        ]
        if 0 < len(new) <= room:
            features = [replace(group.features[place], slot=0) for place in new]
            groups.append(_Sampled(features, group.numbers[new]))
            room -= len(new)
    readings = _add_groups(designer, groups)
    new_rows = np.zeros((len(designer.lineage) - len(model.lineage), LANES), np.float16)
    return replace(
        model,
        fields=designer.fields,
        readings=readings,
        lookup=np.array(designer.lookup, np.int32),
        lineage=np.array(designer.lineage, LINEAGE),
        weights=np.concatenate([model.weights, new_rows]),
        new_fields=False,
    )


def blind(game: Game, trust: float) -> Model:
    """A model that reads nothing, and so plays at random or leans on its teacher."""
    designer = _Designer(0)
    moves, nothing = designer.moves(game), np.zeros(0, np.int32)
    lineage = np.array(designer.lineage, LINEAGE)
    return Model({}, 0, trust, np.zeros(0, READING), nothing, moves, lineage, designer.weights())
