"""The gap between the highest and the lowest of several rates, whichever they are.

The widest of many noisy gaps looks wider than it is. So these intervals are built from those of
every pair, which hold all at once: then they hold for the truly widest pair, too.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import TypeAlias

from meeplesim._src.analysis.stats.estimates import Estimate, undefined
from meeplesim._src.analysis.stats.ranking import pair_count

Pairs: TypeAlias = Callable[[int, int, int], Estimate]
"""A function of `(a, b, comparisons)` that estimates entry a minus entry b."""


def _both_ways(entries: int, pairs: Pairs, comparisons: int) -> dict[tuple[int, int], Estimate]:
    comparisons *= pair_count(entries)
    found = {(a, b): pairs(a, b, comparisons) for a, b in combinations(range(entries), 2)}
    return found | {(b, a): each.negated() for (a, b), each in found.items()}


def _widest(pairs: dict[tuple[int, int], Estimate]) -> Estimate:
    if not (pairs and all(each.defined for each in pairs.values())):
        return undefined("rate_difference")
    low, high = max(e.low for e in pairs.values()), max(e.high for e in pairs.values())
    return replace(max(pairs.values(), key=lambda each: each.value), low=max(low, 0.0), high=high)


def widest_gap(entries: int, pairs: Pairs, comparisons: int) -> Estimate:
    return _widest(_both_ways(entries, pairs, comparisons))


def change_in_gap(
    entries: int, before: Pairs, after: Pairs, change: Pairs, comparisons: int
) -> Estimate:
    """Estimate the widest gap after a change minus the widest gap before it.

    `change` gives the paired change in each pair's own gap.

    It is at least the change of the pair that was widest, and at most that of the pair that now
    is. Where those pairs are in doubt, the two gaps' own intervals may bound it better.
    """
    old, new, moved = (_both_ways(entries, e, 3 * comparisons) for e in (before, after, change))
    was, now = _widest(old), _widest(new)
    value = now.value - was.value
    if not (was.is_bounded and now.is_bounded):
        return replace(undefined("rate_difference"), value=value)
    low = min(moved[pair].low for pair in old if old[pair].high >= was.low)
    high = max(moved[pair].high for pair in new if new[pair].high >= now.low)
    low, high = max(low, now.low - was.high), min(high, now.high - was.low)
    return Estimate(value, low, high, "rate_difference", max(e.error for e in moved.values()))
