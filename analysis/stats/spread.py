"""Adds the spread between independent tunings or trainings to an interval.

Each repeat has players and deals of its own. The repeat is then the unit of observation.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from meeplesim._src.analysis.stats.estimates import CONFIDENCE, Estimate, critical_value


def with_spread(whole: Estimate, repeats: Sequence[Estimate], comparisons: int) -> Estimate:
    """Widen the interval of `whole`, which pools all the repeats, by the spread between them."""
    values = [each.value for each in repeats if each.defined]
    if len(values) < 2:
        return Estimate(whole.value, math.nan, math.nan, whole.unit)
    squares = sum((value - whole.value) ** 2 for value in values)
    error = math.sqrt(squares / (len(values) * (len(values) - 1))) if np.ptp(values) else 0.0
    margin = critical_value(len(values), comparisons) * error
    low, high = min(whole.low, whole.value - margin), max(whole.high, whole.value + margin)
    if whole.unit == "rate":
        low, high = max(low, 0.0), min(high, 1.0)
    return replace(whole, low=low, high=high, error=max(whole.error, error))


def disagreement(repeats: Sequence[Estimate], comparisons: int) -> float:
    """The standard deviation between repeats, beyond what their deals explain.

    It is 0 unless a chi-squared test shows that there is any.
    """
    from scipy.special import chdtri

    known = [each for each in repeats if each.is_bounded]
    if len(known) < 2:
        return 0.0
    between = float(np.var([each.value for each in known], ddof=1))
    within = float(np.mean([each.error**2 for each in known]))
    freedom = len(known) - 1
    by_chance = within * chdtri(freedom, (1 - CONFIDENCE) / comparisons) / freedom
    return math.sqrt(between - within) if between > by_chance else 0.0
