"""A player that `train` saved."""

from meeplesim._src.sim.define.strategy import strategy
from meeplesim._src.sim.parts.moves import View

from ._learned_play import PlayerFile, effort, learned_move, memory, parameters

PARAMS = parameters(PlayerFile(None, help="The file that `train` saved."))


@strategy(params=PARAMS, memory=memory, effort=effort)
def learned(view: View) -> int:
    """Plays as the network in its file has learned to. `train` makes the file."""
    return learned_move(view)
