"""The named operations on bit sets do what Python's sets do."""

from hypothesis import given
from hypothesis import strategies as st

import meeplesim as ms

SETS = st.sets(st.integers(0, 62))


def bits(members):
    return sum(2**member for member in members)


@given(SETS, SETS, st.integers(0, 62), st.booleans())
def test_they_match_pythons_sets(first, second, member, condition):
    assert ms.without(bits(first), bits(second)) == bits(first - second)
    assert ms.all_below(member) == bits(range(member))
    assert ms.only_if(member, condition) == bits({member} if condition else ())


@given(st.dictionaries(st.integers(0, 62), st.integers(-3, 3), min_size=1))
def test_every_member_that_ties_for_the_best_is_kept(measures):
    for find, pick in ((ms.with_most, max), (ms.with_least, min)):
        best = pick(measures.values())
        tied = bits(member for member in measures if measures[member] == best)
        assert find(measures, bits(measures), dict.get) == (tied, best)


def test_an_empty_set_has_a_measure_that_any_member_would_beat():
    assert ms.with_most({}, 0, dict.get) < (0, -(10**15))
    none, least = ms.with_least({}, 0, dict.get)
    assert none == 0 and least > 10**15
