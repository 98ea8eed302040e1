"""Ranks, the gap between the best and the worst, and the spread between repeats. All seeded."""

from functools import partial

import numpy as np
import pytest

from meeplesim._src.analysis.stats.estimates import Estimate, interval
from meeplesim._src.analysis.stats.gaps import change_in_gap, widest_gap
from meeplesim._src.analysis.stats.moments import Moments, PerDeal
from meeplesim._src.analysis.stats.ranking import Ranking, pair_count
from meeplesim._src.analysis.stats.spread import disagreement, with_spread

SIMULATIONS, DEALS = 300, 1000
FAIR, ONE_AHEAD, TWO_CLOSE = [0.25] * 4, [0.22, 0.34, 0.22, 0.22], [0.29, 0.28, 0.22, 0.21]


def wins(luck, chances):
    winners = np.searchsorted(np.cumsum(chances), luck)
    return PerDeal(winners == np.arange(len(chances))[:, None], 1.0, "rate", is_ranked=True)


def contrast(moments, a, b, comparisons):
    return moments.contrast(a, b).estimate((), comparisons)


def change(after, before, a, b, comparisons):
    return after.contrast(a, b).difference(before.contrast(a, b), (), comparisons)


def lucks(seed):
    return np.random.default_rng(seed).random((SIMULATIONS, DEALS))


@pytest.mark.parametrize("chances", [FAIR, ONE_AHEAD, TWO_CLOSE])
def test_the_gap_is_covered_although_its_seats_are_picked(chances):
    pairs = [partial(contrast, Moments.of(wins(luck, chances))) for luck in lucks(1)]
    gaps = [widest_gap(4, each, 1) for each in pairs]
    assert np.mean([gap.excludes(np.ptp(chances)) for gap in gaps]) <= 0.05
    assert max(gap.high - gap.low for gap in gaps) < 0.14


@pytest.mark.parametrize(
    ("old", "new"), [(FAIR, ONE_AHEAD), (TWO_CLOSE, TWO_CLOSE[::-1]), (ONE_AHEAD, TWO_CLOSE)]
)
def test_a_change_in_the_gap_is_covered(old, new):
    found = []
    for luck in lucks(2)[:100]:
        base = wins(luck, old)
        before, after = Moments.of(base), Moments.of(wins(luck, new), base)
        pairs = partial(contrast, before), partial(contrast, after), partial(change, after, before)
        found.append(change_in_gap(4, *pairs, 1))
    assert np.mean([each.excludes(np.ptp(new) - np.ptp(old)) for each in found]) <= 0.05
    assert max(each.high - each.low for each in found) < 0.3


def test_a_ranking_parts_equals_in_at_most_one_run_in_twenty():
    def tiers(luck):
        moments = Moments.of(wins(luck, [0.2, 0.4, 0.2, 0.2]))
        ranking = Ranking.of(
            moments.sums[:, 0], lambda a, b: contrast(moments, a, b, pair_count(4)).low > 0
        )
        return ranking.tiers if ranking.are_level([0, 2, 3]) else None

    assert np.mean([tiers(luck) == [[1], [0, 2, 3]] for luck in lucks(3)]) >= 0.95


def test_a_ranking_tells_only_what_is_shown():
    ends = [(4, 6), (9, 10), (0, 1), (5.5, 7.5), (7, 8), (-2, 4.5)]
    ranking = Ranking.apart([Estimate((low + high) / 2, low, high) for low, high in ends])
    assert ranking.order == (1, 4, 3, 0, 5, 2) and ranking.contenders == [1]
    assert ranking.tiers == [[1], [0, 2, 3, 4, 5]]
    assert ranking.are_level([3, 4]) and not ranking.are_level([0, 3, 4])
    assert [ranking.rank(entry) for entry in ranking.order] == [1, 2, 2, 3, 4, 5]


def repeats(rng, spread):
    """Eight repeats around a truth of 0, each measured with a standard error of 1."""
    values = rng.normal(0, spread, 8) + rng.normal(0, 1, 8)
    whole = interval(values.mean(), 1 / 8, 8000, "points")
    return whole, [interval(value, 1, 1000, "points") for value in values]


@pytest.mark.parametrize("spread", [0, 1, 10])
def test_an_interval_includes_the_spread_between_repeats(spread):
    rng = np.random.default_rng(4)
    runs = [repeats(rng, spread) for _ in range(1000)]
    assert 0.015 <= np.mean([with_spread(*run, 1).excludes(0) for run in runs]) <= 0.065
    assert (np.mean([whole.excludes(0) for whole, _ in runs]) > 0.1) == (spread > 0)


def test_repeats_are_said_to_disagree_only_beyond_chance():
    rng = np.random.default_rng(5)
    alike, unlike = ([disagreement(repeats(rng, s)[1], 1) for _ in range(1000)] for s in (0, 5))
    assert 0.03 <= np.mean(np.array(alike) > 0) <= 0.07
    assert np.mean(np.square(unlike)) == pytest.approx(25, rel=0.1)
