"""Information-set MCTS, the rival design to `search`, which strength.py measures against it."""

import math

from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Integer, Number
from meeplesim._src.sim.define.strategy import strategy
from meeplesim._src.sim.parts.bits import contains
from meeplesim._src.sim.parts.chance import next_key
from meeplesim._src.sim.parts.moves import View, allowed, count_allowed, list_allowed
from meeplesim._src.sim.parts.records import Layout, Record, clear, record
from meeplesim._src.sim.play.players import Assistant, ask, reset
from meeplesim._src.sim.play.steps import find_legal_moves, imagine, winners

_PLAYOUTS = 1000
_ROOT = 0
_NODE = record(
    move=int, seat=int, parent=int, child=int, sibling=int, visits=int, chances=int, reward=float
)
PARAMS = {
    "playouts": Integer(_PLAYOUTS, 1, _PLAYOUTS, help="Playouts for one decision."),
    "rollout": Assistant(None, help="The strategy that plays on below the tree."),
    "exploration": Number(30, 0, 1000, help="The weight of UCB's bonus, in points."),
    "win": Number(30, 0, 1000, help="The points that a win counts for."),
}


def _memory(played: Game) -> Layout:
    nodes = (_NODE, _PLAYOUTS + 1)
    return record(state=played.state_layout, legal=played.legal_layout, nodes=nodes, used=int)


def _descend(view: View, parent: int) -> int:
    """A new child for a legal move that has none yet, or else the most promising one."""
    memory, nodes = view.memory, view.memory.nodes
    best, best_bound, tried, child = _ROOT, -math.inf, 0, nodes[parent].child
    while child:
        node = nodes[child]
        if allowed(memory.legal, node.move):
            node.chances, tried = node.chances + 1, tried + 1
            bonus = view.params.exploration * math.sqrt(math.log(node.chances) / node.visits)
            if node.reward / node.visits + bonus > best_bound:
                best, best_bound = child, node.reward / node.visits + bonus
        child = node.sibling
    if tried == count_allowed(memory.legal):
        return best
    for move in list_allowed(memory.legal):
        child = nodes[parent].child
        while child and nodes[child].move != move:
            child = nodes[child].sibling
        if not child:
            memory.used += 1
            node = nodes[memory.used]
            node.move, node.seat, node.parent, node.chances = (
                move,
                memory.state.table.seat,
                parent,
                1,
            )
            node.sibling, nodes[parent].child = nodes[parent].child, memory.used
            break
    return int(memory.used)


def _reward(view: View, state: Record, seat: int) -> float:
    lead = 2 * game.standing(state, view.rules, seat)
    for other in range(view.rules.players):
        lead -= game.standing(state, view.rules, other)
    return float(
        lead + view.params.win * state.table.over * contains(winners(state, view.rules), seat)
    )


def _iterate(view: View) -> None:
    memory, rules, state = view.memory, view.rules, view.memory.state
    imagine(state, view.table, view.me, rules, view.table.seat, next_key(view.rng))
    for seat in range(rules.players):
        reset(view.params.rollout[seat], next_key(view.rng))
    leaf, table = _ROOT, state.table
    while not table.over and table.round == view.table.round:
        find_legal_moves(state, rules, memory.legal)
        if leaf == _ROOT or memory.nodes[leaf].visits:
            leaf = _descend(view, leaf)
            move = memory.nodes[leaf].move
        else:
            player, me = view.params.rollout[table.seat], state.private[table.seat]
            move = ask(player, table, me, rules, memory.legal)
        game.apply(state, rules, move)
    while leaf != _ROOT:
        node = memory.nodes[leaf]
        node.visits, node.reward = node.visits + 1, node.reward + _reward(view, state, node.seat)
        leaf = node.parent


@strategy(params=PARAMS, memory=_memory, effort=lambda params: 300 * params["playouts"])
def ismcts(view: View) -> int:
    """Grows one tree over many imagined games of two players, to the end of the round."""
    if count_allowed(view.legal) == 1:
        return int(list_allowed(view.legal)[0])
    nodes = view.memory.nodes
    clear(nodes)
    view.memory.used = 0
    for _ in range(view.params.playouts):
        _iterate(view)
    best = child = nodes[_ROOT].child
    while child:
        best = child if nodes[child].visits > nodes[best].visits else best
        child = nodes[child].sibling
    return int(nodes[best].move)
