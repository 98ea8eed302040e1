"""The compiled loop in which a network plays whole games, and learns from them or is measured."""

import numpy as np

from meeplesim._src.sim.compiler.diagnosis import explained
from meeplesim._src.sim.compiler.machine_code import MachineCode, compiled
from meeplesim._src.sim.compiler.pointers import as_numbers, call_compiled
from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn.network import show, sight_layout
from meeplesim._src.sim.learn.tape import TAPE, is_full
from meeplesim._src.sim.parts.bits import contains
from meeplesim._src.sim.parts.chance import derive, random_fraction, scaled
from meeplesim._src.sim.parts.moves import allowed
from meeplesim._src.sim.parts.records import Layout, Record, allocate, copy_into, record
from meeplesim._src.sim.parts.references import array_in, reference
from meeplesim._src.sim.play.players import PLAYER, ask, reset
from meeplesim._src.sim.play.steps import (
    begin,
    find_legal_moves,
    lead_of,
    player_key,
    win_share,
    winners,
)

LEARN, MEASURE, WATCH = range(3)
"""Learn from the games; play them as well as it can; or only keep the positions."""

RESULTS = record(
    **dict.fromkeys(("games", "decisions", "stalled", "cut_short", "watched"), np.int64),
    # Of the one seat in each game that is sure to be the learner's.
    **dict.fromkeys(("wins", "wins_squared", "leads", "leads_squared"), float),
)


def bench_layout(played: Game) -> Layout:
    seats, sight = max(played.players), sight_layout(played.state_layout)
    return record(
        state=played.state_layout,
        rules=played.rules_layout,
        legal=played.legal_layout,
        sight=sight,
        teachers=(PLAYER, seats),
        rivals=(PLAYER, seats),
        colours=(np.int64, seats),
        lean=(float, max(len(played.sources), 1)),  # what a point from each source counts extra
        rival_share=float,  # of the other seats
        tape=TAPE,
        watched=reference(sight, writable=True),
        results=RESULTS,
        **dict.fromkeys(("mode", "has_teacher", "decide", "learn", "most_decisions"), np.int64),
        **dict.fromkeys(("seed", "first_deal", "games", "stop", "has_roles"), np.int64),
    )


def _lead(bench: Record, seat: int) -> float:
    """Over the mean of the other sides."""
    lead, points = lead_of(bench.state, bench.rules, seat), as_numbers(bench.state.points[seat])
    for source in range(len(points)):
        lead += bench.lean[source] * points[source]
    return lead


def _learners_move(bench: Record, seat: int) -> int:
    table, me, sight, tape = bench.state.table, bench.state.private[seat], bench.sight, bench.tape
    show(sight, table, me)
    sight.colours = bench.colours[seat]
    if bench.has_teacher:
        hint = ask(bench.teachers[seat], table, me, bench.rules, bench.legal)
        sight.hint = hint if allowed(bench.legal, hint) else -1
    if bench.mode == LEARN:
        if is_full(tape):
            call_compiled(bench.learn, (tape, np.int64(0)))
        move = call_compiled(bench.decide, (tape, sight, bench.legal, _lead(bench, seat)))
    else:
        noise = 1.0 if bench.mode == WATCH else 0.0
        arguments = (tape.network, sight, bench.legal, tape.rng, noise)
        move = call_compiled(tape.network.choose, arguments)
    if bench.mode == WATCH:
        watched = array_in(bench.watched)
        # Later positions overwrite earlier ones, so that long games are sampled throughout.
        late = int(random_fraction(tape.rng) * (bench.results.watched + 1))
        place = bench.results.watched if bench.results.watched < len(watched) else late
        if place < len(watched):
            copy_into(watched[place], sight)
        bench.results.watched += 1
    bench.colours[seat] = sight.colours
    return move


def _first_learner(bench: Record, deal: int) -> int:
    """The seats take turns. So do roles, and then a seat would always learn the same one."""
    players: int = bench.rules.players
    return scaled(derive(bench.seed, -1 - deal), players) if bench.has_roles else deal % players


def _seat_players(bench: Record, deal: int) -> int:
    """Returns the bit set of the learner's seats, which are whole sides."""
    bench.tape.rng.position = player_key(bench.seed, deal, 2, 0)
    learners = game.allies(bench.rules, _first_learner(bench, deal))
    for seat in range(bench.rules.players):
        reset(bench.teachers[seat], player_key(bench.seed, deal, 0, seat))
        reset(bench.rivals[seat], player_key(bench.seed, deal, 1, seat))
        bench.colours[seat] = 0
        is_learner = random_fraction(bench.tape.rng) >= bench.rival_share
        learners |= game.allies(bench.rules, seat) * is_learner
    return learners


def _play(bench: Record, learners: int) -> None:
    state, table, rules, legal = bench.state, bench.state.table, bench.rules, bench.legal
    for _ in range(bench.most_decisions):
        seat = table.seat
        if table.over or bench.stop:
            return
        if not 0 <= seat < rules.players:
            raise ValueError("the game gave the turn to a seat that is not in play")
        find_legal_moves(state, rules, legal)
        if contains(learners, seat):
            move = _learners_move(bench, seat)
        else:
            move = ask(bench.rivals[seat], table, state.private[seat], rules, legal)
        if not allowed(legal, move):
            raise ValueError("a seat had no legal move, or an opponent made an illegal one")
        game.apply(state, rules, move)
        bench.results.decisions += 1


def _finish(bench: Record, first_learner: int) -> None:
    """Nobody wins a game that stalls."""
    table, tape, results = bench.state.table, bench.tape, bench.results
    won = winners(bench.state, bench.rules) if table.over else 0
    for seat in range(bench.rules.players):
        tape.win[seat] = win_share(bench.rules, won, seat)
        tape.lead[seat] = _lead(bench, seat) / tape.aims.points
    win, lead = tape.win[first_learner], tape.lead[first_learner] * tape.aims.points
    results.games += 1
    results.stalled += not table.over
    results.cut_short += table.cut_short
    results.wins, results.wins_squared = results.wins + win, results.wins_squared + win * win
    results.leads, results.leads_squared = results.leads + lead, results.leads_squared + lead * lead
    if bench.mode == LEARN:
        call_compiled(bench.learn, (tape, np.int64(-1)))


def play_games(bench: Record) -> int:
    for deal in range(bench.first_deal, bench.first_deal + bench.games):
        begin(bench.state, bench.rules, bench.seed, deal)
        _play(bench, _seat_players(bench, deal))
        if bench.stop:
            break
        _finish(bench, _first_learner(bench, deal))
    return 0


def compile_self_play(played: Game) -> MachineCode:
    examples, title = (allocate(bench_layout(played)),), f"self-play for {played.name}"
    with explained(play_games, played.bindings, f"game {played.name}"):
        return compiled(
            play_games, examples, played.bindings, checked=not played.built_in, title=title
        )
