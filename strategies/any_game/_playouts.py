"""Plays an imagined game on from one move, and says how well it went."""

from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.parts.bits import all_below
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.moves import View, allowed
from meeplesim._src.sim.parts.records import Record, copy_into
from meeplesim._src.sim.play.players import ask, reset
from meeplesim._src.sim.play.steps import find_legal_moves, imagine, lead_of, win_share, winners


def _rollout_move(view: View, table: Record, me: Record, legal: Record) -> int:
    move = ask(view.params.rollout[table.seat], table, me, view.rules, legal)
    if not allowed(legal, move):
        raise ValueError("the rollout strategy made an illegal move")
    return move


def own_move(view: View, key: int) -> int:
    """The move that the rollout strategy would make in this seat."""
    reset(view.params.rollout[view.table.seat], key)
    return _rollout_move(view, view.table, view.me, view.legal)


def imagine_world(view: View, key: int) -> None:
    """Invent all that the seat cannot see. Playouts start from this world until the next one."""
    imagine(view.memory.world, view.table, view.me, view.rules, view.table.seat, derive(key, 0))
    view.memory.players_key = derive(key, 1)


def play_out(view: View, move: int) -> None:
    """Make the move in a copy of the world, and let the rollout strategy play every seat on.

    The strategies' random streams belong to the world, so that all moves meet the same luck.
    """
    memory, rules, params = view.memory, view.rules, view.params
    state, table = memory.state, memory.state.table
    memory.playouts += 1
    copy_into(state, memory.world)
    for seat in range(rules.players):
        reset(params.rollout[seat], derive(memory.players_key, seat))
    last_round = table.round + params.horizon
    for depth in range(1, params.depth + 1):
        game.apply(state, rules, move)
        if table.over or table.round >= last_round or depth == params.depth:
            return
        if not 0 <= table.seat < rules.players:
            raise ValueError("an imagined game gave the turn to a seat that is not in play")
        find_legal_moves(state, rules, memory.legal)
        move = _rollout_move(view, table, state.private[table.seat], memory.legal)


def lead(view: View) -> float:
    """How far the last playout left the seat's side ahead of the others' mean."""
    return lead_of(view.memory.state, view.rules, view.table.seat)


def share_of_win(view: View) -> float:
    """The seat's share of the win in the last playout; a fair one if it stopped before the end."""
    state, rules, seat = view.memory.state, view.rules, view.table.seat
    if not state.table.over:
        return min(win_share(rules, all_below(rules.players), seat), 0.5)
    return win_share(rules, winners(state, rules), seat)
