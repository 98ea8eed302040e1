"""`env`: any game as a PettingZoo or Gymnasium environment."""

from collections.abc import Sequence
from typing import Any, Unpack

from meeplesim._src.analysis.findings.sentences import counted
from meeplesim._src.analysis.request.arguments import Request, seat_index
from meeplesim._src.analysis.request.declarations import TableArguments
from meeplesim._src.sim.basics.errors import InputError, missing_extra
from meeplesim._src.sim.basics.spelling import match_name
from meeplesim._src.sim.define.game import Game
from meeplesim._src.strategies.lineup import StrategySpec, fill_seats


def env(
    game: str | Game,
    *,
    against: StrategySpec | Sequence[StrategySpec] | None = None,
    seat: int | str | None = None,
    observation: str | None = None,
    render_mode: str | None = None,
    **table: Unpack[TableArguments],
) -> Any:
    """A PettingZoo AEC environment with action masks, in which agents hold all the seats.

    `env(game, players=3, observation="features")`, `env(game, against="expert")`

    With `against`, it is a Gymnasium environment for one agent. Those strategies take the other
    seats; a solo game takes `[]`. The agent takes `seat`, or else each seat in turn. `observation`
    is "features", the default with `against`, or "records". `render_mode` is "ansi", "human" or
    None.
    """
    if table.get("strategies") or table.get("fixed_seats"):
        raise InputError(
            "agents hold all the seats of an environment, so it takes no strategies; "
            "for one agent, name its opponents with against="
        )
    if render_mode not in (None, "ansi", "human"):
        raise InputError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
    if seat is not None and against is None:
        raise InputError("seat is the seat of the one agent, so it needs against=")
    table["strategies"] = against
    request = Request(game, extra_seats=int(against is not None), **table)
    rules = request.rules(request.only_count())
    try:
        from pettingzoo.utils import OrderEnforcingWrapper
    except ImportError:
        raise missing_extra("env", "pettingzoo") from None
    from meeplesim._src.analysis.tools.env.aec import GameEnvironment
    from meeplesim._src.analysis.tools.env.observations import OBSERVATIONS
    from meeplesim._src.analysis.tools.env.one_agent import OneAgentEnvironment

    usual = "records" if against is None else "features"
    kind = match_name(observation or usual, OBSERVATIONS, "observation")
    if against is None:
        return OrderEnforcingWrapper(GameEnvironment(rules, request.seed, kind, render_mode))
    if against and len(request.named_entrants) >= rules.players:
        named = counted(len(request.entrants), "opponent")
        raise InputError(f"the agent and {named} do not fit into {rules.players} seats")
    opponents = fill_seats(request.entrants, rules.players - 1) if rules.players > 1 else []
    index = None if seat is None else seat_index(seat, rules.players)
    return OneAgentEnvironment(rules, request.seed, kind, render_mode, opponents, index)
