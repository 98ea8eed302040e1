"""The compiled loop that plays a chunk of games and writes down their results.

`play_round` and `play_chunk` are compiled apart, so that editing a move recompiles only the first.
"""

import numpy as np

from meeplesim._src.sim.compiler.pointers import as_numbers, call_compiled
from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.define.checkpoints import START, checkpoints_layout, standing_at
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.parts.bits import contains
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.parts.moves import allowed
from meeplesim._src.sim.parts.records import Array, Layout, Record, copy_into, record
from meeplesim._src.sim.play.players import PLAYER, reset
from meeplesim._src.sim.play.steps import begin, find_legal_moves, player_key, winners
from meeplesim._src.sim.results.rows import (
    CUT_SHORT,
    DECISIONS,
    FIXED_COLUMNS,
    ROUNDS,
    SCORE,
    STRATEGY,
    TURNS,
    WON,
)

FINISHED, STOPPED, ILLEGAL_MOVE = range(3)
NO_SUCH_SEAT, NO_SUCH_ROLE, ENDLESS, TOO_MANY_ROUNDS, HUGE_SCORE = range(3, 8)
MOST_DECISIONS = 20_000_000
LARGEST_SCORE = 2**31 - 1
ASKING = -(2**63)
"""`bench.move` while a strategy thinks, which tells its exceptions from the game's."""
SKIPPED = -1
"""A seating that begins with this is not played."""
FIRST_SOURCE = len(FIXED_COLUMNS)


def bench_layout(played: Game) -> Layout:
    """The *bench* is a worker's memory. Python reads it for progress and to explain a failure."""
    return record(
        state=played.state_layout,
        rules=played.rules_layout,
        legal=played.legal_layout,
        players=(PLAYER, max(played.players)),
        play_round=np.int64,  # the address of its machine code
        seed=np.int64,
        first_deal=np.int64,
        deals=np.int64,
        most_rounds=np.int64,
        stop=np.int64,
        games_done=np.int64,
        decisions=np.int64,
        move=np.int64,
        next_draw=np.int64,
        roles=np.int64,
        checkpoints=checkpoints_layout(max(played.players)),
    )


def play_round(bench: Record, number: int) -> int:
    """Play on until round `number`, counted from 0, or the whole game is over."""
    state = bench.state
    table = bench.state.table
    rules = bench.rules
    legal = bench.legal
    while (table.round <= number) & (not table.over):
        seat = table.seat
        if bench.stop | (bench.decisions == MOST_DECISIONS):
            return STOPPED if bench.stop else ENDLESS
        if not 0 <= seat < rules.players:
            return NO_SUCH_SEAT
        find_legal_moves(state, rules, legal)
        bench.move = ASKING
        move = game.ask(bench.players[seat], table, state.private[seat], rules, legal)
        bench.move = move
        if not allowed(legal, move):
            return ILLEGAL_MOVE
        game.apply(state, rules, move)
        bench.decisions += 1
        game.follow_checkpoints(bench.checkpoints, state, rules, seat)
    return FINISHED


def play_trusted_round(bench: Record, number: int) -> int:
    """As `play_round`, where all the code is built in. It checks only that each move is legal."""
    state = bench.state
    table = bench.state.table
    rules = game.rules_in_force(bench.rules)
    legal = bench.legal
    if bench.stop:
        return STOPPED
    while table.round <= number and not table.over:
        seat = table.seat
        # Nothing reads this. The compiler reuses it for the strategy's first random number, which
        # the processor can then work out while it finds the legal moves.
        bench.next_draw = derive(bench.players[seat].rng.position, 0)
        find_legal_moves(state, rules, legal)
        move = game.ask(bench.players[seat], table, state.private[seat], rules, legal)
        if not allowed(legal, move):
            bench.move = move
            return ILLEGAL_MOVE
        game.apply(state, rules, move)
        bench.decisions += 1
        game.follow_checkpoints(bench.checkpoints, state, rules, seat)
    return FINISHED


def call_play_round(bench: Record, number: int) -> int:
    return call_compiled(bench.play_round, (bench, number))


def _note_standings(bench: Record, out: Array, number: int, replicate: int, place: int) -> int:
    """Write down each seat's standing after round `number`."""
    column = out.shape[0] - bench.most_rounds + number
    for seat in range(bench.rules.players):
        standing = game.standing(bench.state, bench.rules, seat)
        if not -LARGEST_SCORE <= standing <= LARGEST_SCORE:
            return HUGE_SCORE
        out[column, seat, replicate, place] = standing
    return FINISHED


def _seat_players(bench: Record, roster: Array, seating: Array, deal: int, replicate: int) -> None:
    for seat in range(bench.rules.players):
        copy_into(bench.players[seat], roster[seating[seat], seat])
        reset(bench.players[seat], player_key(bench.seed, deal, replicate, seat))


def _begin_game(bench: Record, deal: int) -> None:
    bench.decisions = 0
    bench.move = 0
    begin(bench.state, bench.rules, bench.seed, deal)
    game.follow_checkpoints(bench.checkpoints, bench.state, bench.rules, START)


def _note_result(bench: Record, out: Array, seating: Array, replicate: int, place: int) -> int:
    """Write down the rest of each seat's row, once the last round has been played."""
    state = bench.state
    table = state.table
    if not table.over or table.round > bench.most_rounds:
        return TOO_MANY_ROUNDS
    won = winners(state, bench.rules)
    first_stage = out.shape[0] - 1 - bench.checkpoints.stages
    for seat in range(bench.rules.players):
        out[STRATEGY, seat, replicate, place] = seating[seat]
        out[SCORE, seat, replicate, place] = game.standing(state, bench.rules, seat)
        out[WON, seat, replicate, place] = contains(won, seat)
        out[ROUNDS, seat, replicate, place] = max(table.round, 1)
        out[TURNS, seat, replicate, place] = table.turns if table.turns else bench.decisions
        out[DECISIONS, seat, replicate, place] = bench.decisions
        out[CUT_SHORT, seat, replicate, place] = table.cut_short
        points = as_numbers(state.points[seat])
        tallies = as_numbers(state.tally[seat])
        for index in range(len(points)):
            out[FIRST_SOURCE + index, seat, replicate, place] = points[index]
        for index in range(len(tallies)):
            out[FIRST_SOURCE + len(points) + index, seat, replicate, place] = tallies[index]
        if bench.roles:
            role = game.role(state, seat)
            if not 0 <= role < bench.roles:
                return NO_SUCH_ROLE
            out[FIRST_SOURCE + len(points) + len(tallies), seat, replicate, place] = role
        for stage in range(bench.checkpoints.stages):
            out[first_stage + stage, seat, replicate, place] = standing_at(
                bench.checkpoints, stage, seat
            )
    return FINISHED


def play_chunk(bench: Record, roster: Array, seatings: Array, out: Array) -> int:
    """Play each of the bench's deals in each of its seatings.

    `roster[strategy, seat]` is a player, `seatings[deal % cycle, replicate, seat]` a strategy,
    and `out[column, seat, replicate, deal - first_deal]` a result.
    """
    for place in range(bench.deals):
        deal = bench.first_deal + place
        for replicate in range(seatings.shape[1]):
            seating = seatings[deal % seatings.shape[0], replicate]
            if seating[0] != SKIPPED:
                _seat_players(bench, roster, seating, deal, replicate)
                _begin_game(bench, deal)
                for number in range(bench.most_rounds):
                    status = call_play_round(bench, number)
                    if status == FINISHED:
                        status = _note_standings(bench, out, number, replicate, place)
                    if status != FINISHED:
                        return status
                status = _note_result(bench, out, seating, replicate, place)
                if status != FINISHED:
                    return status
            bench.games_done += 1
    return FINISHED
