"""Divides the variance of a seat's score, relative to its table, among its causes.

Each deal is played several times over in a balanced set of seatings. A seat's mean in one repeat,
times its mean in another, estimates the square of what the deal gives that seat: the strategies'
own luck is independent between repeats, and so drops out.
"""

import numpy as np

from analysis.stats.deal_means import DealMeans
from analysis.stats.estimates import Estimate, interval, undefined
from sim.parts.records import Array

CAUSES = ("cards", "seat", "strategy", "rest")
_TOTAL, _DEAL_AND_SEAT, _FIRST_SEAT = range(3)


def variance_terms(scores: Array, strategies: Array, repeats: int) -> Array:
    """`[term, deal]`, from two arrays `[seat, game, deal]` whose games go repeat by repeat."""
    relative = scores - scores.mean(axis=0)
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


def variance_shares(terms: DealMeans, seating: tuple[int, ...]) -> dict[str, Estimate]:
    """Each cause's share. `terms` begins with the means of `variance_terms`."""
    means, covariance, seats = terms.means, terms.covariance, len(seating)
    if means[_TOTAL] == 0:
        return dict.fromkeys(CAUSES, undefined("rate"))
    # Each part is `linear @ means + squared @ means**2`.
    one, nothing = np.eye(len(means)), np.zeros(len(means))
    by_seat = one[_FIRST_SEAT:][:seats].mean(axis=0)
    by_strategy = one[_FIRST_SEAT + seats :][list(seating)].mean(axis=0)
    parts = {
        "cards": (one[_DEAL_AND_SEAT], -by_seat),
        "seat": (nothing, by_seat),
        "strategy": (nothing, by_strategy),
        "rest": (one[_TOTAL] - one[_DEAL_AND_SEAT], -by_strategy),
    }
    shares = {}
    for cause, (linear, squared) in parts.items():
        # The square of an estimate is too large by its variance.
        share = (linear @ means + squared @ (means**2 - covariance.diagonal())) / means[_TOTAL]
        gradient = linear + 2 * squared * means - share * one[_TOTAL]
        # Near 0 a square has no slope, and its curvature is what makes it uncertain.
        variance = gradient @ covariance @ gradient + 2 * squared @ covariance**2 @ squared
        clipped = min(max(float(share), 0.0), 1.0)
        shares[cause] = interval(clipped, variance / means[_TOTAL] ** 2, terms.deals, "rate")
    return shares
