"""`env`: any game as a PettingZoo environment."""

from typing import Any, Unpack

from analysis.request.arguments import Request, TableArguments
from sim.basics.errors import InputError, missing_extra
from sim.define.game import Game


def env(
    game: str | Game, *, render_mode: str | None = None, **table: Unpack[TableArguments]
) -> Any:
    """A PettingZoo AEC environment with action masks, in which agents hold all the seats.

    `env(game, players=3, variants="open-cards", render_mode="ansi")`
    """
    if table.get("strategies") or table.get("fixed_seats"):
        raise InputError("agents hold all the seats of an environment, so it takes no strategies")
    if render_mode not in (None, "ansi", "human"):
        raise InputError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
    request = Request(game, **table)
    rules = request.rules(request.only_count())
    try:
        from pettingzoo.utils import OrderEnforcingWrapper
    except ImportError:
        raise missing_extra("env", "pettingzoo") from None
    from analysis.tools.env.aec import GameEnvironment

    return OrderEnforcingWrapper(GameEnvironment(rules, request.seed, render_mode))
