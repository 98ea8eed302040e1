"""What the fields of a game's positions should never hold."""

from collections.abc import Iterator, Sequence

import numpy as np

from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.fields import SetOf
from meeplesim._src.sim.parts.records import Array, Record
from meeplesim._src.sim.parts.state import Leaf

_SEED_BITS = 16
_FEWEST_SCRAMBLES = 4


def _fields(
    rules: Rules, positions: Sequence[Record], parts: Sequence[str]
) -> Iterator[tuple[str, Leaf, Array]]:
    """Each field, with its numbers by position. Those of empty seats are left out."""
    states = np.array([position._raw for position in positions], rules.game.state_layout)
    for part in parts:
        records = states[part][:, : rules.players] if part == "private" else states[part]
        for leaf in rules.game.leaves(part):
            seated = (slice(rules.players if axis == SEAT else None) for axis in leaf.axes)
            index = (*[slice(None)] * records.ndim, *seated)
            yield f"{part}.{leaf.name}", leaf, leaf.of(records)[index]


def seeds_in_view(rules: Rules, positions: Sequence[Record]) -> Iterator[str]:
    """A field that holds the game's key, or whose every change scrambles it, as a seed's does."""
    key = positions[0].key
    for name, leaf, values in _fields(rules, positions, ("table", "private")):
        if values.dtype.kind not in "iu" or isinstance(leaf.field, SetOf):
            continue
        # By size, since a step below 0 flips every bit too.
        numbers = np.abs(values.astype(np.int64)).view(np.uint64)
        changed = numbers[1:] != numbers[:-1]
        flips, sizes = (numbers[1:] ^ numbers[:-1])[changed], np.bitwise_count(numbers[1:][changed])
        width = int(np.bitwise_or.reduce(flips, initial=np.uint64(0))).bit_length()
        # A hand that is passed on changes many bits too, but it is a sparse set.
        is_scrambled = (
            len(flips) >= _FEWEST_SCRAMBLES
            and width >= _SEED_BITS
            and np.bitwise_count(flips).min() >= width / 4
            and np.bitwise_count(flips).mean() >= 0.44 * width
            and 0.44 * width <= sizes.mean() <= 0.56 * width
        )
        if is_scrambled or (values == key).any():
            yield f"{name} holds a seed, from which a seat can work out chance; keep it in `hidden`"
