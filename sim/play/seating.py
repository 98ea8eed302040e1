"""Who sits where: the seatings that give every strategy the same seats and neighbours."""

from collections import Counter
from functools import cache
from itertools import permutations
from math import factorial, prod

import numpy as np

from meeplesim._src.sim.define.rules import Rules

Seating = tuple[int, ...]
"""The strategy in each seat, as an index into the batch's entrants."""
Seatings = tuple[tuple[Seating, ...], ...]
"""The seatings in which a deal is played. The deals take the outer entries in turn."""
Order = tuple[int, ...]
"""A permutation of the seats."""

_MOST_ORDERS = 24
_GENERATORS: dict[int, tuple[Order, ...]] = {
    6: ((1, 2, 3, 4, 0, 5), (5, 4, 2, 3, 1, 0)),
    7: ((1, 2, 3, 4, 5, 6, 0), (0, 3, 6, 2, 5, 1, 4)),
    8: ((1, 2, 3, 4, 5, 6, 0, 7), (7, 6, 3, 2, 5, 4, 1, 0)),
    9: ((1, 2, 0, 4, 5, 3, 7, 8, 6), (0, 4, 8, 5, 6, 1, 7, 2, 3)),
    10: (
        (1, 2, 0, 4, 5, 3, 7, 8, 6, 9),
        (0, 3, 6, 2, 5, 8, 1, 4, 7, 9),
        (9, 2, 1, 3, 7, 8, 6, 4, 5, 0),
    ),
}
"""For each table size, permutations that generate a doubly transitive group: PSL(2,5), AGL(1,7),
PSL(2,7), AGL(1,9) and PSL(2,9)."""


def rotations(seating: Seating) -> tuple[Seating, ...]:
    """The seating as given, then with everyone moved on by one seat, by two, and so on."""
    return tuple(seating[-shift:] + seating[:-shift] for shift in range(len(seating)))


def by_side(rules: Rules, seating: Seating) -> Seating:
    """Turn a strategy for each team into a strategy for each seat."""
    held = {seat: who for who, seats in zip(seating, rules.sides, strict=True) for seat in seats}
    return tuple(held[seat] for seat in range(rules.players))


def balanced_seatings(seating: Seating) -> Seatings:
    """The seatings that remove the effects of seat and neighbour from a line-up.

    Each deal is played in every rotation. With three or more strategies, successive deals also
    seat them in different orders. A large table has more orders than a run could get through, so
    it uses the balanced subset from `balanced_orders`.
    """
    strategies = len(set(seating))
    if strategies == 1:
        return ((seating,),)
    if strategies == 2:
        return (rotations(seating),)
    count = factorial(len(seating) - 1) // prod(map(factorial, Counter(seating[1:]).values()))
    if count > _MOST_ORDERS:
        chosen = balanced_orders(len(seating))
        return tuple(rotations(tuple(seating[who] for who in order)) for order in chosen)
    orders = dict.fromkeys((seating[0], *rest) for rest in permutations(seating[1:]))
    return tuple(map(rotations, orders))


def _group(seats: int) -> list[Order]:
    """Every permutation that the generators for this table size produce."""
    found = [tuple(range(seats))]
    for order in found:
        products = (tuple(order[seat] for seat in each) for each in _GENERATORS[seats])
        found += [each for each in products if each not in found]
    return found


@cache
def balanced_orders(seats: int) -> list[Order]:
    """A set of seating orders in which any two seats hold each pair of players equally often.

    They are sorted so that each order adds the neighbours seen least so far. A run that stops
    after only some of them is therefore still nearly balanced.
    """
    left = _group(seats)
    pairs = np.array(left) * seats + np.roll(left, -1, axis=1)
    times_seen = np.zeros(seats * seats, int)
    chosen = []
    while left:
        met = times_seen[pairs]
        best = int(np.lexsort((met.sum(axis=1), met.min(axis=1), met.max(axis=1)))[0])
        times_seen[pairs[best]] += 1
        chosen.append(left.pop(best))
        pairs = np.delete(pairs, best, axis=0)
    return chosen
