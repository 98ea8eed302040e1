"""Tests whether games played on from imagined positions look like those from real ones.

Each deal gives a pair of games. For an event such as "`table.spent[3]` ends above 5", only the
pairs in which it happens in just one game count. If `sample` is fair, that is the imagined one
about half the time. An exact binomial test says whether it is more lopsided than is allowed,
and Bonferroni's correction covers all the events that were looked at.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.parts.fields import SetOf
from meeplesim._src.sim.parts.records import Array

Trait = tuple[str, Array]
"""Its name, and its value by pair and side."""

_WHEN = {"late": "just before the round ends", "final": "at the end"}


class Allowance(NamedTuple):
    """An event may favour one side by these odds, or by this share of all the pairs."""

    odds: float
    share: float = 0


@dataclass(frozen=True)
class Mismatch:
    p_value: float
    """Corrected for all the events."""
    trait: str
    threshold: float
    real: int
    imagined: int
    pairs: int
    """So many real and imagined games, of so many, are above the threshold."""

    def __str__(self) -> str:
        side, real, imagined = "above", self.real, self.imagined
        if real + imagined > self.pairs:
            side, real, imagined = "at most", self.pairs - real, self.pairs - imagined
        return (
            f"{self.trait} is {side} {self.threshold:g} in {imagined:,} of {self.pairs:,} games "
            f"played on from what sample invents, but in {real:,} from the real position"
        )


def _summaries(name: str, values: Array) -> Iterator[Trait]:
    """An array as a whole, in which a card too many shows wherever it lies."""
    ordered = np.sort(values, axis=-1)
    yield f"the sum of {name}", values.sum(axis=-1, dtype=float)
    yield f"the least of {name}", ordered[..., 0]
    yield f"the most of {name}", ordered[..., -1]
    yield f"the count of zeros in {name}", (values == 0).sum(axis=-1)
    yield f"the count of repeats in {name}", (ordered[..., 1:] == ordered[..., :-1]).sum(axis=-1)


def _entries(name: str, values: Array, after: str = "") -> Iterator[Trait]:
    if np.array_equal(values[:, 0], values[:, 1]):
        return
    for index in np.ndindex(values.shape[2:]):
        label = f"{name}[{', '.join(map(str, index))}]" if index else name
        yield label + after, values[(..., *index)]
    if values.ndim > 2:
        yield from _summaries(name + after, values.reshape(*values.shape[:2], -1))


def traits(game: Game, continuations: Array) -> Iterator[Trait]:
    """The public traits that differ between the two sides of `continuations[pair, side]`."""
    yield from _entries("standing", continuations["standings"], " at the end")
    yield from _entries("the set of winners", continuations["winners"])
    yield from _entries("the number of decisions left", continuations["decisions"])
    yield from _entries("the number of legal moves met", continuations["choices"])
    yield from _entries("uses of move", continuations["moves"])
    for part, when in _WHEN.items():
        for leaf in game.leaves("table"):
            name, values = f"table.{leaf.name}", np.ascontiguousarray(leaf.of(continuations[part]))
            yield from _entries(name, values, f" {when}")
            # In a bare record, any whole number may be a bit set.
            if isinstance(leaf.field, SetOf) or (game.state is None and values.dtype.kind == "i"):
                joined = np.bitwise_or.reduce(values.reshape(*values.shape[:2], -1), axis=-1)
                yield from _entries(f"the size of {name}", np.bitwise_count(values), f" {when}")
                yield from _entries(f"the size of all {name}", np.bitwise_count(joined), f" {when}")


def worst_mismatch(found: Iterator[Trait], allowances: Sequence[Allowance]) -> Mismatch | None:
    """The event that goes most clearly beyond one of the allowances, either way."""
    worst, least_p, events = None, 1.0, 0
    for name, values in found:
        real, imagined = values[values[:, 0] != values[:, 1]].T
        if not len(real):
            continue
        thresholds = np.unique([real, imagined])[:-1]

        def crossing(low: Array, high: Array, at: Array = thresholds) -> Array:
            rising = low < high
            above_low, above_high = (np.sort(each[rising]) for each in (low, high))
            return above_low.searchsorted(at, "right") - above_high.searchsorted(at, "right")

        up, down = crossing(real, imagined), crossing(imagined, real)
        for odds, share in allowances:
            events += 2 * len(thresholds)
            p = bdtrc(np.maximum(up, down) - 1, up + down, odds / (1 + odds))
            p[abs(up - down) <= share * len(values)] = 1
            if p.min(initial=1) < least_p:
                least_p, worst = float(p.min()), (name, thresholds[p.argmin()], values)
    if worst is None:
        return None
    name, threshold, values = worst
    in_real, in_imagined = (values > threshold).sum(axis=0).tolist()
    return Mismatch(least_p * events, name, float(threshold), in_real, in_imagined, len(values))
