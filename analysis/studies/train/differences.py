"""Finds what a best response does differently from the strategy that it exploits."""

from contextlib import closing

from meeplesim._src.analysis.adapt.training import Course, arena_with
from meeplesim._src.analysis.adapt.usage import move_sets, usages_of
from meeplesim._src.analysis.studies.train.notes import Difference
from meeplesim._src.sim.define.strategy import Entrant

_MOST_NAMED = 3
_FEWEST_CHANCES = 100
_LEAST_DIFFERENCE = 0.1


def differences(course: Course, rival: Entrant, games: int) -> list[Difference]:
    """The kinds of move whose pick rates differ most. The rival plays among its own kind."""
    sets = move_sets(course.rules)
    moves = [each.moves for each in sets]
    course.arena.count_usage(moves)
    own = usages_of(course.arena.measure(0, games))
    with closing(arena_with(course.rules, rival, workers=0)) as arena:
        arena.count_usage(moves)
        theirs = usages_of(arena.measure(0, games))
    found = []
    for each, one, other in zip(sets, own, theirs, strict=True):
        # A move that the rival never gets to make is a difference too.
        is_measured = one.offered >= _FEWEST_CHANCES and not 0 < other.offered < _FEWEST_CHANCES
        if is_measured and abs(one.pick_rate - other.pick_rate) >= _LEAST_DIFFERENCE:
            found.append(Difference(each.name, one.pick_rate, other.pick_rate))
    found.sort(
        key=lambda each: (
            each.own_rate < each.opponents_rate,
            -abs(each.own_rate - each.opponents_rate),
        )
    )
    return found[:_MOST_NAMED]
