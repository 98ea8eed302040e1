"""Whether a game can be imagined from a seat's view, as `search` and playouts need."""

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.parts.records import field_names


def missing_sampler(game: Game) -> str | None:
    """What is wrong, if the game keeps secrets and nothing invents them."""
    secrets = [
        f"{part}.{name}"
        for part in ("private", "hidden")
        for name in field_names(getattr(game, part))
    ]
    if not secrets or game.bindings["sample"] is not Game.sample:
        return None
    return (
        f"it has no sample function to invent what a seat cannot see ({', '.join(secrets)}), so "
        "that would all be 0 in an imagined game; give Game one, even if it has nothing to do"
    )


def refuse_unsampled(game: Game, who: str) -> None:
    if problem := missing_sampler(game):
        raise InputError(f"{who} cannot imagine {game.name}: {problem}")
