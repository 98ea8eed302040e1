"""Chooses a second level of skill, at which a study repeats its headline."""

from meeplesim._src.analysis.request.arguments import Request
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import folded
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.strategies.lineup import StrategySpec


def second_level_of(
    request: Request, asked: StrategySpec | bool, retrain: bool = False
) -> Entrant | None:
    """True asks for the rung above the line-up's best, or the one below if that is the top.

    A trained player counts as above them all.
    """
    if asked is False or (isinstance(asked, str) and folded(asked) == "none"):
        return None
    if asked is not True:
        entrant = request.make_entrants(asked)[0]
        if not retrain and {each.label for each in request.entrants} == {entrant.label}:
            raise InputError(f"the second level, {entrant.label}, is the line-up itself")
        return entrant
    ladder, seated = list(request.game.ladder), {e.strategy.name for e in request.entrants}
    best = max((rung for rung, name in enumerate(ladder) if name in seated), default=None)
    neighbours = (
        ladder[-1:] if retrain or best is None else ladder[best + 1 :][:1] or ladder[:best][-1:]
    )
    return request.make_entrants(neighbours)[0] if neighbours else None
