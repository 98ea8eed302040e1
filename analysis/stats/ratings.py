"""Bradley–Terry ratings from the pairings of a round robin, and the cycles that they cannot show.

The model says that the log odds of one entrant's winning against another are the difference of
their strengths. The fit takes no account of the order of the games.
"""

import math
from collections.abc import Collection
from itertools import combinations

import numpy as np

from meeplesim._src.analysis.stats.deal_means import DealMeans
from meeplesim._src.analysis.stats.estimates import Estimate, interval
from meeplesim._src.sim.parts.records import Array

POINTS = 400 / math.log(10)
"""Rating points for one unit of log odds: as in chess, 400 points are odds of ten to one."""

_MOST_STEPS = 200
_HOPELESS = 0.02


def pairs(entrants: int) -> list[tuple[int, int]]:
    """Return every pair of entrants, in the order in which they are played."""
    return list(combinations(range(entrants), 2))


class Ratings:
    """Ratings fitted by Newton's method. The average rating of the `anchors` is 0."""

    def __init__(self, entrants: int, pairings: DealMeans) -> None:
        from scipy.special import expit

        self._deals = deals = pairings.deals
        self._each = np.eye(entrants)
        design = np.array([self._each[a] - self._each[b] for a, b in pairs(entrants)])
        # One drawn deal is added to each pairing, with the variance of so rare an event. That
        # keeps the rating of an entrant that never wins finite, and its interval wide.
        shares = (pairings.sums + 0.5) / (deals + 1)
        noise = pairings.covariance + np.eye(len(shares)) * 0.5 / (deals + 1) ** 2

        self._strengths = np.zeros(entrants)
        for _ in range(_MOST_STEPS):
            expected = expit(design @ self._strengths)
            information = design.T * (expected * (1 - expected)) @ design
            # How each strength follows each share. It gives both Newton's step and the intervals.
            sensitivity = np.linalg.solve(information + 1 / entrants, design.T)
            step = sensitivity @ (shares - expected)
            self._strengths += step / max(1, np.abs(step).max())
            if np.abs(step).max() < 1e-9:
                break
        self._covariance = sensitivity @ noise @ sensitivity.T

        # An entrant that hardly ever wins has a vague rating, which must not blur all the others.
        best_shares = np.where(design.T > 0, shares, np.where(design.T < 0, 1 - shares, 0)).max(1)
        contends = best_shares >= _HOPELESS
        self.anchors = contends if contends.sum() > 1 else np.full(entrants, True)

    def _estimate(self, weights: Array, comparisons: int) -> Estimate:
        value = float(weights @ self._strengths) * POINTS
        variance = float(weights @ self._covariance @ weights) * POINTS**2
        return interval(value, variance, self._deals, "points", comparisons)

    def rating(self, entrant: int) -> Estimate:
        return self._estimate(self._each[entrant] - self.anchors / self.anchors.sum(), 1)

    def gap(self, entrant: int, other: int, comparisons: int = 1) -> Estimate:
        return self._estimate(self._each[entrant] - self._each[other], comparisons)

    def expected_share(self, entrant: int, other: int) -> float:
        from scipy.special import expit

        return float(expit(self._strengths[entrant] - self._strengths[other]))


def cycles(entrants: int, beats: Collection[tuple[int, int]]) -> list[tuple[int, ...]]:
    """Return the shortest cycle through each (winner, loser) that has one, shorter cycles first.

    In a cycle each entrant beats the next, and the last beats the first.
    """
    from scipy.sparse.csgraph import shortest_path

    graph = np.zeros((entrants, entrants))
    for winner, loser in beats:
        graph[winner, loser] = 1
    steps, before = shortest_path(graph, unweighted=True, return_predecessors=True)
    found = set()
    for winner, loser in beats:
        if math.isfinite(steps[loser, winner]):
            ring = [winner]
            while ring[0] != loser:
                ring.insert(0, int(before[loser, ring[0]]))
            first = ring.index(min(ring))
            found.add(tuple(ring[first:] + ring[:first]))
    return sorted(found, key=lambda ring: (len(ring), ring))
