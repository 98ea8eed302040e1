"""Many paths, and hardly a discard."""

from sim.toolkit import Number, View, best_move, strategy

from ._plain_play import opens_path, plain_worth

PARAMS = {"eagerness": Number(4, 0, 15, help="The extra values that it skips to open a path.")}


def _worth(view: View, move: int) -> float:
    return plain_worth(view, move) + view.params.eagerness * opens_path(view, move)


@strategy("lost-cities-board", params=PARAMS)
def many_paths(view: View) -> int:
    """Opens every path that it can, so that nearly every card moves a figure."""
    return best_move(view, _worth)
