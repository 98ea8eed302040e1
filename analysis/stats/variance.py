"""Divides the variance of a seat's score, relative to its table, among its causes.

Each deal is played several times over in a balanced set of seatings. A seat's mean in one repeat,
times its mean in another, estimates the square of what the deal gives that seat: the strategies'
own luck is independent between repeats, and so drops out.
"""

from collections.abc import Sequence

import numpy as np

from meeplesim._src.analysis.stats.deal_means import DealMeans
from meeplesim._src.analysis.stats.estimates import Estimate, interval, undefined
from meeplesim._src.sim.parts.records import Array

CAUSES = ("cards", "seat", "strategy", "rest")
_TOTAL, _DEAL_AND_SEAT, _FIRST_SEAT = range(3)


def variance_terms(scores: Array, strategies: Array, repeats: int) -> Array:
    """Return the terms of the variance as `[term, deal]`.

    The two arrays are `[seat, game, deal]`, and their games go repeat by repeat.

    A team counts as one seat. With only one, there is no table to measure its score from.
    """
    relative = scores - scores.mean(axis=0) if len(scores) > 1 else scores.astype(float)
    seats, games, deals = relative.shape
    by_repeat = relative.reshape(seats, repeats, games // repeats, deals).mean(axis=2)
    pairs = by_repeat.sum(axis=1) ** 2 - (by_repeat**2).sum(axis=1)
    holds = [strategies == index for index in range(strategies.max() + 1)]
    return np.stack(
        [
            (relative**2).mean(axis=(0, 1)),
            pairs.mean(axis=0) / (repeats * (repeats - 1)),
            *by_repeat.mean(axis=1),
            *((relative * each).sum(axis=(0, 1)) / each.sum(axis=(0, 1)) for each in holds),
        ]
    )


def variance_shares(terms: DealMeans, seats: int, holders: Sequence[int]) -> dict[str, Estimate]:
    """Estimate each cause's share of the variance.

    `terms` begins with the means of `variance_terms`. `holders` lists each strategy as often as it
    is seated.
    """
    means, covariance = terms.means, terms.covariance
    # Each part is `linear @ means + squared @ means**2`.
    one, nothing = np.eye(len(means)), np.zeros(len(means))
    by_seat = one[_FIRST_SEAT:][:seats].mean(axis=0)
    by_strategy = one[_FIRST_SEAT + seats :][list(holders)].mean(axis=0)
    centre = by_seat * (seats == 1)  # a lone seat's score varies about its own mean
    total = means[_TOTAL] - centre @ (means**2 - covariance.diagonal())
    if total <= 1e-12 * means[_TOTAL]:
        return dict.fromkeys(CAUSES, undefined("rate"))
    parts = {
        "cards": (one[_DEAL_AND_SEAT], -by_seat),
        "seat": (nothing, by_seat - centre),
        "strategy": (nothing, by_strategy - centre),
        "rest": (one[_TOTAL] - one[_DEAL_AND_SEAT], centre - by_strategy),
    }
    shares = {}
    for cause, (linear, squared) in parts.items():
        # The square of an estimate is too large by its variance.
        share = (linear @ means + squared @ (means**2 - covariance.diagonal())) / total
        gradient = linear + 2 * squared * means - share * (one[_TOTAL] - 2 * centre * means)
        # Near 0 a square has no slope, and its curvature is what makes it uncertain.
        variance = gradient @ covariance @ gradient + 2 * squared @ covariance**2 @ squared
        clipped = min(max(float(share), 0.0), 1.0)
        shares[cause] = interval(clipped, variance / total**2, terms.deals, "rate")
    return shares
