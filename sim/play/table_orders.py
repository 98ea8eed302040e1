"""A few orders round a large table that are as fair as all of them."""

from functools import cache

import numpy as np

Order = tuple[int, ...]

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
"""Of doubly transitive groups: PSL(2,5), AGL(1,7), PSL(2,7), AGL(1,9) and PSL(2,9)."""


def _group(seats: int) -> list[Order]:
    found = [tuple(range(seats))]
    for order in found:
        products = (tuple(order[seat] for seat in each) for each in _GENERATORS[seats])
        found += [each for each in products if each not in found]
    return found


@cache
def even_orders(seats: int) -> list[Order]:
    """Between them, any two seats hold each pair of players equally often.

    Each adds the neighbours seen least so far, so that a run may stop after any number of them.
    """
    left = _group(seats)
    pairs = np.array(left) * seats + np.roll(left, -1, axis=1)
    seen, chosen = np.zeros(seats * seats, int), []
    while left:
        met = seen[pairs]
        best = int(np.lexsort((met.sum(axis=1), met.min(axis=1), met.max(axis=1)))[0])
        seen[pairs[best]] += 1
        chosen.append(left.pop(best))
        pairs = np.delete(pairs, best, axis=0)
    return chosen
