"""How a picture's zones are grouped, in the terminal and on the page alike."""

from collections.abc import Sequence
from itertools import groupby

from sim.parts.picture import Zone


def groups(zones: Sequence[Zone], seat: int | None) -> list[list[Zone]]:
    """The zones before a seat, or in the middle: the paths of a board together, others alone."""
    here = (zone for zone in zones if zone.seat == seat)
    grouped: list[list[Zone]] = []
    for labels, alike in groupby(here, lambda zone: [space.label for space in zone.spaces]):
        run = list(alike)
        grouped += [run] if labels else [[zone] for zone in run]
    return grouped
