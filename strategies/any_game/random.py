"""The weakest baseline."""

from meeplesim._src.sim.toolkit import View, random_move, strategy


@strategy()
def random(view: View) -> int:
    """Makes a uniformly random legal move. A baseline: it never changes."""
    return random_move(view)
