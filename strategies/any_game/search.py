"""A Monte Carlo player for any game.

The rollout strategy's own move is the *favourite*, and the other legal moves are its *rivals*.
All are played out in the same imagined worlds, and the worse half of the rivals drops out, stage
by stage. A playout is judged mostly by the lead, which says more than who won it. But the game is
played to win, so wins are counted too, and a move that clearly wins more often has the last word.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Integer, Number
from meeplesim._src.sim.define.strategy import strategy
from meeplesim._src.sim.parts.bits import highest
from meeplesim._src.sim.parts.chance import next_key, shuffle
from meeplesim._src.sim.parts.moves import View, is_legal
from meeplesim._src.sim.parts.records import Layout, Record, record
from meeplesim._src.sim.play.players import Assistant
from meeplesim._src.sim.play.steps import refuse_unsampled

from ._playouts import imagine_world, lead, own_move, play_out, share_of_win

_PLAYOUTS_PER_RIVAL = 4
_PLAYOUTS_PER_PILOT = 64
_FEWEST_WORLDS_TO_GIVE_UP = 10
_HOPELESS = 2.0
"""A rival that trails the favourite by so many standard errors drops out at once."""
_CLEARLY = 1.5
"""By so many standard errors a move must win more often, to be taken over a better average."""
_EFFORT_PER_PLAYOUT, _USUAL_ROUNDS = 300, 5


@dataclass(frozen=True)
class _Rollout(Assistant):
    def validated(self, name: str, value: Any) -> Any:
        entrant = super().validated(name, value)
        # One decision would take minutes, and could not be interrupted.
        if entrant.strategy is search:
            raise InputError(f"{name} must be a strategy that does not search itself")
        return entrant


PARAMS = {
    "playouts": Integer(1000, 1, 20_000, help="The most playouts for one decision."),
    "rollout": _Rollout(None, help="The strategy that plays every seat in a playout."),
    "horizon": Integer(100, 1, 100, help="The most rounds in a playout, this one included."),
    "depth": Integer(1000, 1, 2000, help="The most moves in a playout; then the standings count."),
    "caution": Number(
        0.7, 0, 10, help="By how many standard errors a move must beat the rollout strategy's."
    ),
}


def _memory(game: Game) -> Layout:
    refuse_unsampled(game, "search")
    return record(
        world=game.state_layout,
        players_key=np.int64,
        state=game.state_layout,
        legal=game.legal_layout,
        playouts=np.int64,  # in this decision
        worlds=np.int64,
        unfinished=np.int64,  # playouts that stopped before the end
        rivals=(np.int32, game.moves),
        # By move: sums over the worlds, of its result less the favourite's.
        gain=(float, game.moves),
        gain_squared=(float, game.moves),
        wins=(float, game.moves),  # by move, in the playouts that reached the end
    )


def _effort(params: Mapping[str, Any]) -> float:
    rollout = params["rollout"]
    per_playout = _EFFORT_PER_PLAYOUT * (rollout.strategy.effort(rollout.values) if rollout else 1)
    return float(per_playout * params["playouts"] * min(params["horizon"], _USUAL_ROUNDS))


def _list_rivals(view: View, favourite: int) -> int:
    """How many there are. If the budget cannot try them all, a random few stand."""
    memory, count = view.memory, 0
    memory.wins[favourite] = 0.0
    for move in range(len(memory.gain)):
        if move != favourite and is_legal(view, move):
            memory.rivals[count] = move
            memory.gain[move] = memory.gain_squared[move] = memory.wins[move] = 0.0
            count += 1
    shuffle(memory.rivals, count, next_key(view.rng))
    return min(count, view.params.playouts // _PLAYOUTS_PER_RIVAL)


def _variance(total: float, total_of_squares: float, count: int) -> float:
    return max(0.0, total_of_squares - total * total / max(count, 1)) / max(count - 1, 1)


def _points_for_a_win(view: View, favourite: int) -> float:
    """A win counts as one standard deviation of the lead, whatever the game's scale of points."""
    pilots = view.params.playouts // _PLAYOUTS_PER_PILOT
    total = total_of_squares = 0.0
    for _ in range(pilots):
        imagine_world(view, next_key(view.rng))
        play_out(view, favourite)
        points = lead(view)
        total, total_of_squares = total + points, total_of_squares + points * points
    return max(math.sqrt(_variance(total, total_of_squares, pilots)), 1.0)


def _result(view: View, move: int, points_for_a_win: float) -> float:
    play_out(view, move)
    share = share_of_win(view)
    if view.memory.state.table.over:
        view.memory.wins[move] += share
    else:
        view.memory.unfinished += 1
    return lead(view) + points_for_a_win * share


def _try_in_a_new_world(view: View, favourite: int, rivals: int, points_for_a_win: float) -> None:
    memory = view.memory
    imagine_world(view, next_key(view.rng))
    memory.worlds += 1
    to_beat = _result(view, favourite, points_for_a_win)
    for place in range(rivals):
        move = memory.rivals[place]
        gain = _result(view, move, points_for_a_win) - to_beat
        memory.gain[move] += gain
        memory.gain_squared[move] += gain * gain


def _gain(memory: Record, place: int, errors: float) -> float:
    """A rival's mean gain over the favourite, plus so many standard errors."""
    move, worlds = memory.rivals[place], memory.worlds
    variance = _variance(memory.gain[move], memory.gain_squared[move], worlds)
    return memory.gain[move] / worlds + errors * math.sqrt(variance / worlds)


def _keep_best_rivals(view: View, count: int) -> int:
    """Put the better half first, less any that are hopeless, and say how many those are."""
    memory, rivals, caution = view.memory, view.memory.rivals, view.params.caution
    may_give_up = memory.worlds >= _FEWEST_WORLDS_TO_GIVE_UP
    for kept in range((count + 1) // 2):
        best, best_gain = -1, -np.inf
        for place in range(kept, count):
            gain = _gain(memory, place, -caution)
            if gain > best_gain and not (may_give_up and _gain(memory, place, _HOPELESS) <= 0):
                best, best_gain = place, gain
        if best < 0:
            return kept
        rivals[kept], rivals[best] = rivals[best], rivals[kept]
    return (count + 1) // 2


def _keep_winners(memory: Record, favourite: int, kept: int, count: int) -> int:
    """Also keep the rival that has won most, and any that has always won. Says how many stay."""
    rivals, most_wins = memory.rivals, memory.wins[favourite]
    for place in range(kept):
        most_wins = max(most_wins, memory.wins[rivals[place]])
    best = -1
    for place in range(kept, count):
        wins = memory.wins[rivals[place]]
        if wins == memory.worlds:
            rivals[kept], rivals[place] = rivals[place], rivals[kept]
            kept, most_wins, best = kept + 1, wins, -1
        elif wins > most_wins:
            most_wins, best = wins, place
    if best < 0:
        return kept
    rivals[kept], rivals[best] = rivals[best], rivals[kept]
    return kept + 1


def _wins_more(memory: Record, move: int, other: int) -> bool:
    """Whether the move always won and the other did not, or else won clearly more often."""
    rate, others = memory.wins[move] / memory.worlds, memory.wins[other] / memory.worlds
    variance = (rate * (1 - rate) + others * (1 - others)) / memory.worlds
    # A playout that stopped early is no loss, so then only a certain win says anything.
    is_clear = not memory.unfinished and rate - others > _CLEARLY * math.sqrt(variance)
    return others < rate and (rate == 1 or is_clear)


def _final_choice(view: View, favourite: int, rivals: int) -> int:
    memory, chosen, best_gain, winner = view.memory, favourite, 0.0, favourite
    for place in range(rivals):
        move, gain = memory.rivals[place], _gain(memory, place, -view.params.caution)
        if gain > best_gain:
            chosen, best_gain = move, gain
        if memory.wins[move] > memory.wins[winner]:
            winner = move
    return winner if _wins_more(memory, winner, chosen) else chosen


@strategy(params=PARAMS, memory=_memory, effort=_effort, version=2)
def search(view: View) -> int:
    """Tries each move in many imagined games that fit what it can see.

    Another strategy plays those games out, and its own move stands unless one does clearly better.
    """
    memory, params = view.memory, view.params
    memory.playouts = memory.worlds = memory.unfinished = 0
    favourite = own_move(view, next_key(view.rng))
    rivals = _list_rivals(view, favourite)
    if rivals == 0:
        return favourite
    points_for_a_win = _points_for_a_win(view, favourite)
    # At least two stages, so that an obvious decision stops early.
    for stages_left in range(max(highest(rivals - 1) + 1, 2), 0, -1):
        worlds = (params.playouts - memory.playouts) // stages_left // (rivals + 1)
        for _ in range(worlds if memory.worlds else max(worlds, 1)):
            _try_in_a_new_world(view, favourite, rivals, points_for_a_win)
        rivals = _keep_winners(memory, favourite, _keep_best_rivals(view, rivals), rivals)
        if rivals == 0:
            return favourite
    return _final_choice(view, favourite, rivals)
