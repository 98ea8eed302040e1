"""Plays on at random from real positions, and from the games that a seat imagines in them."""

import numpy as np

from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.parts.chance import STREAM, derive, next_key, random_below
from meeplesim._src.sim.parts.moves import count_allowed, list_allowed, random_allowed
from meeplesim._src.sim.parts.records import Array, Layout, Record, copy_into, record
from meeplesim._src.sim.play.steps import begin, find_legal_moves, imagine, winners

REAL, IMAGINED, UNCOUNTED = range(3)
"""The games played on from a position. The last is the real one with an imagined game's points
and tallies."""
FINISHED, STUCK = range(2)
MOST_MOVES = 5000
_HABITUAL_MOVES, _ONE_WHIM_IN = 300, 8


def bench_layout(played: Game) -> Layout:
    return record(
        states=(played.state_layout, 3),
        rules=played.rules_layout,
        legal=played.legal_layout,
        rng=STREAM,
        seed=np.int64,
        first_deal=np.int64,
        usual_length=np.int64,
        onlooker=np.bool_,  # whether the seat that imagines is one that is not to move
        # Where it is, to explain a failure.
        deal=np.int64,
        decision=np.int64,
        seat=np.int64,
        side=np.int64,
    )


def continuation_layout(played: Game) -> Layout:
    """What can be seen of a game that was played on. No decisions means that there was none."""
    table, seats = played.state_layout["table"], max(played.players)
    return record(
        decisions=np.int32,
        choices=np.int32,
        moves=(np.int16, played.moves),
        late=table,  # before the move that ends the round, which may clear the table
        final=table,
        standings=(np.int64, seats),
        winners=np.int64,
    )


def _has_move(bench: Record, state: Record) -> bool:
    if not 0 <= state.table.seat < bench.rules.players:
        return False
    find_legal_moves(state, bench.rules, bench.legal)
    return count_allowed(bench.legal) > 0


def _habitual_move(legal: Record, habit: int) -> int:
    moves = list_allowed(legal)
    best = moves[0]
    for move in moves:
        if derive(habit, move) > derive(habit, best):
            best = move
    return int(best)


def _play_on(bench: Record, state: Record, key: int, continuation: Record) -> int:
    """In half the deals, everyone favours the same moves, which leads to the extremes of a game."""
    rng, table, first_round = bench.rng, state.table, state.table.round
    rng.position = key
    habit = next_key(rng)
    while not table.over and continuation.decisions < MOST_MOVES:
        if not _has_move(bench, state):
            return STUCK
        move = random_allowed(bench.legal, rng)
        if (
            habit & 1
            and continuation.decisions < _HABITUAL_MOVES
            and random_below(rng, _ONE_WHIM_IN)
        ):
            move = _habitual_move(bench.legal, habit)
        if table.round == first_round:
            copy_into(continuation.late, table)
        continuation.decisions += 1
        continuation.choices += count_allowed(bench.legal)
        continuation.moves[move] += 1
        game.apply(state, bench.rules, move)
    copy_into(continuation.final, table)
    for seat in range(bench.rules.players):
        continuation.standings[seat] = game.standing(state, bench.rules, seat)
    continuation.winners = winners(state, bench.rules)
    return FINISHED


def play_continuations(bench: Record, continuations: Array) -> int:
    """Fill `continuations[deal - first_deal, side]` in, from one random position of each deal."""
    rules, rng = bench.rules, bench.rng
    real, imagined, uncounted = bench.states[REAL], bench.states[IMAGINED], bench.states[UNCOUNTED]
    for place in range(len(continuations)):
        bench.deal, bench.side, bench.decision = bench.first_deal + place, REAL, 0
        begin(real, rules, bench.seed, bench.deal)
        rng.position = derive(derive(bench.seed, -1), bench.deal)
        for _ in range(random_below(rng, bench.usual_length)):
            if real.table.over:
                break
            if not _has_move(bench, real):
                return STUCK
            game.apply(real, rules, random_allowed(bench.legal, rng))
            bench.decision += 1
        if real.table.over:
            continue
        seat = real.table.seat
        if bench.onlooker:
            seat = (seat + 1 + random_below(rng, rules.players - 1)) % rules.players
        bench.seat, bench.side = seat, IMAGINED
        imagine(imagined, real.table, real.private[seat], rules, seat, next_key(rng))
        copy_into(uncounted, real)
        copy_into(uncounted.points, imagined.points)
        copy_into(uncounted.tally, imagined.tally)
        key = next_key(rng)
        for side in range(3):
            bench.side = side
            if _play_on(bench, bench.states[side], key, continuations[place, side]) == STUCK:
                return STUCK
    return FINISHED
