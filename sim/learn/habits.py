"""Looks for a simple habit that beats a network's own play.

Trial and error finds a good move only if it pays soon. A move that pays only when it is made six
times over is never tried six times in a row. So the learner also plays whole games in which it
must keep to one kind of move, and takes up the habit if that wins more.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence

from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn.arena import ALWAYS, Arena, Habit, Mean
from meeplesim._src.sim.parts.axes import SEAT
from meeplesim._src.sim.parts.chance import derive

_LIMITS = (ALWAYS, 2)
_MOST_SETS = 400
_FEWEST_GAMES = 24
"""For a habit in the first round. Fewer would tell nothing."""
_LEAST_GAIN = 0.02

# In shares of the decisions in which a move is on offer.
_NEGLECTED = 0.05
_USUAL = 0.9


def _sets_of_moves(game: Game) -> list[frozenset[int]]:
    """Each kind of move, and then each kind with one of its arguments fixed."""
    wholes: dict[Hashable, set[int]] = defaultdict(set)
    parts: dict[Hashable, set[int]] = defaultdict(set)
    for number, move in game.named_moves.items():
        wholes[move.kind.name].add(number)
        for argument, axis in move.kind.arguments.items():
            if axis != SEAT:
                parts[move.kind.name, argument, move.arguments[argument]].add(number)
    sets = dict.fromkeys(map(frozenset, [*wholes.values(), *parts.values()]))
    return list(sets)[:_MOST_SETS]


def _candidates(arena: Arena, seed: int, games: int) -> list[Habit]:
    """The habits that the network does not have yet, those furthest from its play first."""
    sets = _sets_of_moves(arena.rules.game)
    arena.count_usage(sets)
    usage = arena.measure(seed, games).usage
    arena.count_usage([])
    rates = {
        moves: taken / offered
        for moves, taken, offered in zip(sets, usage["taken"], usage["offered"], strict=True)
        if offered and taken < _USUAL * offered
    }
    # Two moves that are useless apart may be strong together.
    neglected = frozenset[int]().union(*(each for each in rates if rates[each] < _NEGLECTED))
    if neglected:
        rates[neglected] = 0
    in_order = sorted(rates, key=rates.__getitem__)
    return [Habit(moves, limit) for limit in _LIMITS for moves in in_order]


def _result(arena: Arena, habit: Habit | None, seed: int, games: int) -> Mean:
    arena.set_habit(habit, enforced=True)
    result = arena.measure(seed, games).result
    arena.set_habit(None)
    return result


def _best_of(arena: Arena, habits: Sequence[Habit], seed: int, games: int) -> Habit:
    """Successive halving: each round drops the worse two thirds, and plays the rest longer."""
    rounds = math.ceil(math.log(len(habits) + 0.5, 3))
    habits = habits[: max(games // rounds // _FEWEST_GAMES, 1)]
    while len(habits) > 1:
        seed = derive(seed, len(habits))
        each = games // rounds // len(habits)
        results = {habit: _result(arena, habit, seed, each).value for habit in habits}
        in_order = sorted(habits, key=lambda habit: -results[habit])
        habits = in_order[: math.ceil(len(habits) / 3)]
    return habits[0]


def winning_habit(arena: Arena, seed: int, games: int) -> Habit | None:
    """A habit with which the seated network clearly does better, found in about so many games."""
    if games < 6 * _FEWEST_GAMES:
        return None
    candidates = _candidates(arena, derive(seed, 0), games // 10)
    if not candidates:
        return None
    best = _best_of(arena, candidates, derive(seed, 1), games * 6 // 10)
    # The best of many looks better than it is, so it is judged on fresh deals.
    with_it, without = (_result(arena, each, derive(seed, 2), games // 6) for each in (best, None))
    return best if with_it.exceeds(without, _LEAST_GAIN) else None
