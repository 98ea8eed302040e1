"""Hunting artifacts."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import Number, best_move, strategy

from ._plain_play import nearness, plain_worth


class Params:
    greed = Number(3, 0, 15, help="The extra values that it skips to reach an artifact.")


def _worth(view: lc.View[Params], move: int) -> float:
    owned = view.table.artifacts[view.table.seat]
    pays = lc.artifact_points(view.rules, owned + 1) > lc.artifact_points(view.rules, owned)
    return plain_worth(view, move) + view.params.greed * pays * nearness(view, move, lc.ARTIFACT)


@strategy("lost-cities-board", params=Params)
def artifact_hunter(view: lc.View[Params]) -> int:
    """Heads for the nearest artifacts, as long as one more would score."""
    return best_move(view, _worth)
