"""The compiled loop in which a network plays whole games, to learn from them or to be measured.

In each game one side is the *focus*. It is always played by the network, and the results are its
results. The other seats go to the network too, or else to one of the rivals.
"""

import numpy as np

from meeplesim._src.sim.compiler.diagnosis import explained
from meeplesim._src.sim.compiler.machine_code import MachineCode, compiled
from meeplesim._src.sim.compiler.pointers import as_numbers, call_compiled
from meeplesim._src.sim.define import protocol as game
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn.first_layer import invalidate, observation_layout, observe
from meeplesim._src.sim.learn.model import accumulator_for
from meeplesim._src.sim.learn.network import needs_teacher
from meeplesim._src.sim.learn.trajectory import SUMS, TRAJECTORY, is_full
from meeplesim._src.sim.parts.bits import WORD_BITS, contains
from meeplesim._src.sim.parts.chance import derive, random_fraction, scaled
from meeplesim._src.sim.parts.moves import allowed
from meeplesim._src.sim.parts.records import (
    Array,
    Layout,
    Record,
    clear,
    copy_into,
    record,
)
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
"""Learn from the games; play them as the finished player would; or only keep the positions."""
MOST_RIVALS = 8

USAGE = record(
    **dict.fromkeys(("offered", "taken", "games_offered", "games_taken"), np.int64),
    **dict.fromkeys(("last_offered", "last_taken"), np.int64),  # 1 more than the deal's number
)
"""How the focus used a set of moves, in the decisions where it also had a move outside the set."""


def results_layout(played: Game) -> Layout:
    """The sums over some games. They are all floats, so that they can be added as one array."""
    return record(
        **dict.fromkeys(("games", "decisions", "stalled", "cut_short"), float),
        **dict.fromkeys(("wins", "wins_squared", "leads", "leads_squared"), float),
        **dict.fromkeys(("seat_games", "seat_wins"), (float, max(played.players))),
        points=(float, max(len(played.sources), 1)),
        learning=SUMS,
    )


def bench_layout(played: Game) -> Layout:
    """All that one thread needs to play."""
    seats = max(played.players)
    observation = observation_layout(played.state_layout)
    return record(
        state=played.state_layout,
        rules=played.rules_layout,
        legal=played.legal_layout,
        observation=observation,
        teachers=(PLAYER, seats),
        rivals=(PLAYER, MOST_RIVALS * seats),  # rival after rival, a player for each seat
        rival_count=np.int64,  # 0 for self-play
        colours=(np.int64, seats),
        accumulators=(accumulator_for(played), seats),
        magnets_accumulators=(accumulator_for(played), seats),
        # What a point from each source counts extra.
        extra_weights=(float, max(len(played.sources), 1)),
        habit_uses=(np.int64, seats),  # in this game
        habit_limit=np.int64,
        habit_pull=float,
        is_habit_enforced=np.int64,
        counted_sets=reference(np.int64, 2),  # each is a row of words, like those of `legal`
        usage=reference(USAGE, writable=True),
        trajectory=TRAJECTORY,
        watched=reference(observation, writable=True),
        results=results_layout(played),  # of the shard in play
        shard_results=reference(results_layout(played), writable=True),
        **dict.fromkeys(("mode", "has_teacher", "decide", "learn", "most_decisions"), np.int64),
        **dict.fromkeys(("seed", "first_deal", "games", "stop", "has_roles"), np.int64),
        **dict.fromkeys(("deal", "observations_seen"), np.int64),
        padding=(np.uint8, 128),  # so that no two threads write to one cache line
    )


def _lead(bench: Record, seat: int) -> float:
    """The seat's lead over the mean of the other sides, with any source counted extra."""
    lead = lead_of(bench.state, bench.rules, seat)
    points = as_numbers(bench.state.points[seat])
    for source in range(len(points)):
        lead += bench.extra_weights[source] * points[source]
    return lead


def _is_a_choice(legal: Record, words: Array) -> bool:
    """Whether some legal moves are in this set of moves, and some are not."""
    inside = 0
    outside = 0
    for word in range(len(words)):
        inside |= legal.words[word] & words[word]
        outside |= legal.words[word] & ~words[word]
    return inside != 0 and outside != 0


def _is_in(words: Array, move: int) -> bool:
    return contains(words[move // WORD_BITS], move % WORD_BITS)


def _count_usage(bench: Record, move: int) -> None:
    sets = array_in(bench.counted_sets)
    this_game = bench.deal + 1
    for index in range(len(sets)):
        if not _is_a_choice(bench.legal, sets[index]):
            continue
        usage = array_in(bench.usage)[index]
        usage.offered += 1
        if usage.last_offered != this_game:
            usage.games_offered += 1
            usage.last_offered = this_game
        if _is_in(sets[index], move):
            usage.taken += 1
            if usage.last_taken != this_game:
                usage.games_taken += 1
                usage.last_taken = this_game


def _keep_observation(bench: Record) -> None:
    """Keep a reservoir sample of the observations, so that long games are sampled throughout."""
    watched = array_in(bench.watched)
    place = bench.observations_seen
    if place >= len(watched):
        place = int(random_fraction(bench.trajectory.rng) * (bench.observations_seen + 1))
    if place < len(watched):
        copy_into(watched[place], bench.observation)
    bench.observations_seen += 1


def _networks_move(bench: Record, seat: int, is_focus: bool) -> int:
    table = bench.state.table
    me = bench.state.private[seat]
    observation = bench.observation
    trajectory = bench.trajectory
    legal = bench.legal
    observe(observation, table, me)
    observation.colours = bench.colours[seat]
    if bench.has_teacher and needs_teacher(trajectory.network, bench.teachers[seat], legal):
        hint = ask(bench.teachers[seat], table, me, bench.rules, legal)
        if allowed(legal, hint):
            observation.hint = hint

    habit = array_in(trajectory.habit)
    has_habit = bench.habit_uses[seat] < bench.habit_limit and _is_a_choice(legal, habit)
    if has_habit and is_focus and bench.is_habit_enforced:
        for word in range(len(habit)):
            legal.words[word] &= habit[word]
    trajectory.habit_pull = bench.habit_pull if has_habit else 0.0

    accumulator = bench.accumulators[seat]
    if bench.mode == LEARN:
        if is_full(trajectory):
            call_compiled(bench.learn, (trajectory, np.int64(0)))
        magnets = bench.magnets_accumulators[seat]
        lead = _lead(bench, seat)
        move = call_compiled(
            bench.decide, (trajectory, observation, accumulator, magnets, legal, lead)
        )
    else:
        noise = 1.0 if bench.mode == WATCH else trajectory.network.noise
        arguments = (trajectory.network, observation, accumulator, legal, trajectory.rng, noise)
        move = call_compiled(trajectory.network.choose, arguments)
    if bench.mode == WATCH:
        _keep_observation(bench)
    bench.colours[seat] = observation.colours
    if move >= 0:
        if has_habit and _is_in(habit, move):
            bench.habit_uses[seat] += 1
        if is_focus:
            _count_usage(bench, move)
    return move


def _focus_seat(bench: Record, deal: int) -> int:
    """The seats take turns. With roles, which also rotate, the seat is drawn at random instead."""
    players: int = bench.rules.players
    return scaled(derive(bench.seed, -1 - deal), players) if bench.has_roles else deal % players


def _play(bench: Record, deal: int, focus: int) -> None:
    state = bench.state
    table = state.table
    rules = bench.rules
    legal = bench.legal
    bench.trajectory.rng.position = player_key(bench.seed, deal, 2, 0)
    rival = scaled(player_key(bench.seed, deal, 2, 1), bench.rival_count) * len(bench.teachers)
    for seat in range(rules.players):
        if bench.has_teacher:
            reset(bench.teachers[seat], player_key(bench.seed, deal, 0, seat))
        if bench.rival_count:
            reset(bench.rivals[rival + seat], player_key(bench.seed, deal, 1, seat))
        bench.colours[seat] = 0
        bench.habit_uses[seat] = 0
        invalidate(bench.accumulators[seat])
        invalidate(bench.magnets_accumulators[seat])

    focus_side = game.allies(rules, focus)
    for _ in range(bench.most_decisions):
        seat = table.seat
        if table.over or bench.stop:
            return
        if not 0 <= seat < rules.players:
            raise ValueError("the game gave the turn to a seat that is not in play")
        find_legal_moves(state, rules, legal)
        is_focus = contains(focus_side, seat)
        if is_focus or not bench.rival_count:
            move = _networks_move(bench, seat, is_focus)
        else:
            move = ask(bench.rivals[rival + seat], table, state.private[seat], rules, legal)
        if not allowed(legal, move):
            raise ValueError("a seat had no legal move, or an opponent made an illegal one")
        game.apply(state, rules, move)
        bench.results.decisions += 1


def _finish(bench: Record, focus: int) -> None:
    """Add up the results of a game, and learn from it. Nobody wins a game that stalls."""
    table = bench.state.table
    trajectory = bench.trajectory
    results = bench.results
    won = winners(bench.state, bench.rules) if table.over else 0
    for seat in range(bench.rules.players):
        trajectory.win[seat] = win_share(bench.rules, won, seat)
        trajectory.lead[seat] = _lead(bench, seat) / trajectory.objective.lead_unit
    win = trajectory.win[focus]
    lead = trajectory.lead[focus] * trajectory.objective.lead_unit
    results.games += 1
    results.stalled += not table.over
    results.cut_short += table.cut_short
    results.wins += win
    results.wins_squared += win * win
    results.leads += lead
    results.leads_squared += lead * lead
    results.seat_games[focus] += 1
    results.seat_wins[focus] += win
    points = as_numbers(bench.state.points[focus])
    for source in range(len(points)):
        results.points[source] += points[source]
    if bench.mode == LEARN:
        call_compiled(bench.learn, (trajectory, np.int64(-1)))


def play_shards(benches: Array, thread: int, first: int, end: int) -> int:
    """Play the deals of these shards on one thread's bench, and keep each shard's results.

    It is given an array, because numpy takes a long time to hand over a large record by itself.
    """
    bench = benches[thread]
    shard_results = array_in(bench.shard_results)
    shards = len(shard_results)
    for shard in range(first, end):
        clear(bench.results)
        clear(bench.trajectory.sums)
        for number in range(bench.games * shard // shards, bench.games * (shard + 1) // shards):
            bench.deal = bench.first_deal + number
            begin(bench.state, bench.rules, bench.seed, bench.deal)
            focus = _focus_seat(bench, bench.deal)
            _play(bench, bench.deal, focus)
            if bench.stop:
                return 0
            _finish(bench, focus)
        copy_into(bench.results.learning, bench.trajectory.sums)
        copy_into(shard_results[shard], bench.results)
    return 0


def compile_self_play(played: Game) -> MachineCode:
    examples = (np.zeros(1, bench_layout(played)), 0, 0, 0)
    title = f"self-play for {played.name}"
    with explained(play_shards, played.bindings, f"game {played.name}"):
        return compiled(
            play_shards, examples, played.bindings, checked=not played.built_in, title=title
        )
