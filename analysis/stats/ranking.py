"""Ranks entries only as far as their intervals prove an order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from meeplesim._src.analysis.stats.estimates import Estimate


def pair_count(entries: int) -> int:
    return entries * (entries - 1) // 2


@dataclass(frozen=True)
class Ranking:
    """A partial order. It is as reliable as the simultaneous intervals that it was made from."""

    order: tuple[int, ...]
    """The entries by their measured values, highest first. This order may be due to noise."""
    above: frozenset[tuple[int, int]]
    """Each pair (higher, lower) that is proven, directly or by transitivity."""

    @classmethod
    def of(cls, values: Sequence[float], is_above: Callable[[int, int], bool]) -> "Ranking":
        """Rank by a test. `is_above` gets each pair, with the entry that measured higher first."""
        order = sorted(range(len(values)), key=lambda entry: -values[entry])
        below: dict[int, set[int]] = {}
        for place in reversed(range(len(order))):
            entry = order[place]
            below[entry] = set()
            for other in order[place + 1 :]:
                if other not in below[entry] and is_above(entry, other):
                    below[entry] |= {other, *below[other]}
        return cls(tuple(order), frozenset((a, b) for a in order for b in below[a]))

    @classmethod
    def apart(cls, estimates: Sequence[Estimate]) -> "Ranking":
        """Rank without covariances, by whether the intervals overlap."""
        values = [each.value for each in estimates]
        return cls.of(values, lambda a, b: estimates[a].low > estimates[b].high)

    @property
    def tiers(self) -> list[list[int]]:
        """The smallest groups such that each entry is above all in the later groups."""
        tiers: list[list[int]] = [[]]
        for place, entry in enumerate(self.order, start=1):
            tiers[-1].append(entry)
            if all((a, b) in self.above for a in tiers[-1] for b in self.order[place:]):
                tiers.append([])
        return [sorted(tier) for tier in tiers if tier]

    def are_level(self, entries: Sequence[int]) -> bool:
        """Whether none of them is shown to be above another."""
        return not any({(a, b), (b, a)} & self.above for a, b in combinations(entries, 2))

    @property
    def contenders(self) -> list[int]:
        """The entries that nothing is shown to be above. The truly highest is among them."""
        return [entry for entry in sorted(self.order) if not self._number_above(entry)]

    def _number_above(self, entry: int) -> int:
        return sum((other, entry) in self.above for other in self.order)

    def rank(self, entry: int) -> int:
        """Return the best rank that the entry can have. Entries that are level share a rank."""
        return 1 + min(map(self._number_above, self.order[self.order.index(entry) :]))
