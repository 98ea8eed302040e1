"""Who sits beside whom."""

from collections import Counter
from itertools import permutations

import pytest

from meeplesim._src.sim.define.faults import MOST_SEATS
from meeplesim._src.sim.play.seating import balanced_seatings


def pairs(deals, gap):
    return Counter((seating[0], seating[gap]) for deal in deals for seating in deal)


@pytest.mark.parametrize("seats", range(3, MOST_SEATS + 1))
def test_each_strategy_sits_equally_often_at_each_distance_from_each_other(seats):
    deals = balanced_seatings(tuple(range(seats)))
    assert len(deals) <= 360
    for gap in range(1, seats):
        counts = pairs(deals, gap)
        assert set(counts) == set(permutations(range(seats), 2))
        assert len(set(counts.values())) == 1


@pytest.mark.parametrize("seats", range(6, MOST_SEATS + 1))
def test_neighbours_are_balanced_wherever_a_run_stops(seats):
    deals = balanced_seatings(tuple(range(seats)))
    for played in range(1, len(deals)):
        counts = pairs(deals[:played], 1)
        met = [counts[pair] for pair in permutations(range(seats), 2)]
        assert max(met) - min(met) <= 3


def test_a_strategy_with_several_seats_is_a_neighbour_in_proportion():
    counts = pairs(balanced_seatings((0, 1, 2, 3, 3, 3, 3)), 1)
    assert counts[0, 3] == counts[3, 2] == 4 * counts[0, 1] == 4 * counts[2, 1]
