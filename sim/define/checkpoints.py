"""Follows the standings through a game that has no rounds, to give them at each tenth of it.

They are taken whenever the turn has passed once for each player, so that nobody leads only for
having just moved. The game's length is not known ahead: when the record is full, every other entry
is dropped, and they are taken half as often.
"""

from typing import Any

import numpy as np

from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.parts.records import Layout, Record, record

STAGES = 9
"""The tenths of a game, without its end."""
START = -1
_ROOM = 40


def checkpoints_layout(seats: int) -> Layout:
    """`standings[n]` holds those after `n * stride` passes of the turn."""
    counters = dict.fromkeys(("stages", "passes", "stride", "kept"), np.int64)
    return record(**counters, standings=(np.int32, _ROOM + 1, seats))


def _keep_standings(checkpoints: Record, state: Record, rules: Record) -> None:
    checkpoints.kept += 1
    try:
        for seat in range(rules.players):
            checkpoints.standings[checkpoints.kept, seat] = game.standing(state, rules, seat)
    except Exception:  # a score such as an average may not exist yet, and then nobody leads
        for seat in range(rules.players):
            checkpoints.standings[checkpoints.kept, seat] = 0
    if checkpoints.kept == _ROOM:
        checkpoints.kept, checkpoints.stride = _ROOM // 2, 2 * checkpoints.stride
        for place in range(1, checkpoints.kept + 1):
            for seat in range(rules.players):
                checkpoints.standings[place, seat] = checkpoints.standings[2 * place, seat]


def _follow(checkpoints: Record, state: Record, rules: Record, mover: int) -> None:
    if mover == START:
        checkpoints.passes, checkpoints.kept, checkpoints.stride = 0, 0, rules.players
    elif checkpoints.stages and state.table.seat != mover and not state.table.over:
        checkpoints.passes += 1
        if checkpoints.passes == (checkpoints.kept + 1) * checkpoints.stride:
            _keep_standings(checkpoints, state, rules)


def _ignore(checkpoints: Record, state: Record, rules: Record, mover: int) -> None:
    return


def standing_at(checkpoints: Record, stage: int, seat: int) -> int:
    """The one taken nearest to the stage, which counts from 0. At the start, all are level."""
    passes = (stage + 1) * (checkpoints.passes + 1) / (STAGES + 1)
    return int(
        checkpoints.standings[min(int(passes / checkpoints.stride + 0.5), checkpoints.kept), seat]
    )


def checkpoint_bindings(*, has_rounds: bool) -> dict[str, Any]:
    return {"follow_checkpoints": _ignore if has_rounds else _follow}
