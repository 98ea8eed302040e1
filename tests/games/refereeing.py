"""Plays a game on the engine and under its referee at once, and compares them move by move.

A game's *adapter* is a module with `GAME`, `referee_for(match)`, `encode(move, referee)`,
`greedy_moves(referee)` and `check_position(match, referee)`.
"""

import random
from collections import Counter
from functools import cache

import numpy as np
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from scipy import stats

from meeplesim._src.sim.define.rules import make_rules, read_settings
from meeplesim._src.sim.parts.records import bytes_of, copy_into
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.engine import Engine
from meeplesim._src.sim.play.match import Match
from meeplesim._src.strategies.lineup import make_entrants

UNLIKELY = 1e-4
"""A seeded statistical test fails below this p-value."""
MOST_POINTS = 10_000


def repeatable(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=[HealthCheck.too_slow],
    )


def points():
    """Mostly small, so that scores tie and floors matter; sometimes as large as can be."""
    return st.integers(-30, 60) | st.sampled_from([-MOST_POINTS, 0, MOST_POINTS])


def rules_for(game, players, **options):
    return make_rules(game, players, read_settings(game, options))


def seated(rules, strategy, seed=0, deal=0):
    match = Match(rules, seed, deal)
    match.seat_players(dict(enumerate(make_entrants(rules.game, [strategy] * rules.players))))
    return match


def _without_zeros(counts):
    return {name: count for name, count in counts.items() if count}


@cache
def _tally_keys(game):
    """As the referees name them, in the engine's order."""
    return [
        name if length == 1 else (name, index)
        for name, length in game.tallies.items()
        for index in range(length)
    ]


def _counters(records, keys):
    """Each seat's counters that are not 0, by name."""
    numbers = np.asarray(records).view(np.int32).reshape(len(records), -1).tolist()
    return [{key: n for key, n in zip(keys, seat, strict=True) if n} for seat in numbers]


def _check_agreement(adapter, match, referee):
    assert match.over == referee.over
    assert match.over or match.seat == referee.seat
    assert match.legal_moves() == sorted(adapter.encode(move, referee) for move in referee.moves)
    assert match.table.round == referee.rounds_done
    assert match.table.turns == referee.turns
    assert match.table.cut_short == referee.cut_short
    assert match.standings() == referee.standings()
    assert match.winners() == referee.winners()
    sources = _counters(match.state.points, match.game.sources)
    tallies = _counters(match.state.tally, _tally_keys(match.game))
    for seat, player in enumerate(referee.players):
        expected = referee.points(seat) if referee.over else player.points
        assert sources[seat] == _without_zeros(expected)
        assert tallies[seat] == _without_zeros(player.tally)
    # Reading every card is slow, and a misplaced one stays misplaced.
    if referee.turns % 5 == 1 or referee.over:
        adapter.check_position(match, referee)


def decisions(adapter, match, choose):
    """Play in step, yielding the referee before each move and once more at the end."""
    referee = adapter.referee_for(match)
    while not referee.over:
        yield referee
        move = choose(referee)
        match.apply(adapter.encode(move, referee))
        referee.play(move)
    yield referee


def _asked(adapter, match, referee, allowed):
    """The strategy's move, which must be one of those allowed."""
    by_number = {adapter.encode(move, referee): move for move in allowed}
    number = match.ask()
    assert number in by_number
    return by_number[number]


def _mixed_play(adapter, match, seed, whim):
    """Greedy's move, checked against its description; a share `whim` is then swapped for any."""
    rng = random.Random(seed)

    def choose(referee):
        move = _asked(adapter, match, referee, adapter.greedy_moves(referee))
        return rng.choice(sorted(referee.moves, key=repr)) if rng.random() < whim else move

    return choose


def check_game(adapter, rules, seed, whim=0.0, choose=None):
    """Check one whole game, and return its referee."""
    match = seated(rules, "greedy", seed)
    for referee in decisions(adapter, match, choose or _mixed_play(adapter, match, seed, whim)):
        _check_agreement(adapter, match, referee)
    return referee


def check_rows(adapter, rules, deals):
    """The compiled loop, which checks no bounds, must record what the referee sees."""
    lineup = make_entrants(rules.game, ["random"] + ["greedy"] * (rules.players - 1))
    batch = Batch.of(rules, lineup, seed=5, fixed_seats=True)
    rows = Engine(batch).play(0, deals)
    tallies = np.concatenate([rows.tally(name) for name in rules.game.tallies])
    for deal in range(deals):
        match, standings, moves = Match.of(batch, deal + 1), [], -1

        def ask(referee, match=match):
            return _asked(adapter, match, referee, referee.moves)

        for referee in decisions(adapter, match, ask):
            moves += 1
            if referee.rounds_done > len(standings):
                standings.append(referee.standings())
        assert rows.standings[:, :, 0, deal].tolist() == standings
        assert rows["score"][:, 0, deal].tolist() == referee.standings()
        assert np.flatnonzero(rows["won"][:, 0, deal]).tolist() == referee.winners()
        assert (rows["turns"][0, 0, deal], rows["decisions"][0, 0, deal]) == (referee.turns, moves)
        for seat, player in enumerate(referee.players):
            for source in rules.game.sources:
                assert rows[f"points_{source}"][seat, 0, deal] == referee.points(seat)[source]
            assert tallies[:, seat, 0, deal].tolist() == [
                player.tally[key] for key in _tally_keys(rules.game)
            ]


def check_uniform_choices(adapter, rules, strategy, games):
    """Ask again and again in a few positions of each kind. Returns the kinds of move met."""
    match, met = seated(rules, strategy), Counter()
    statistic = freedom = 0

    def allowed(referee):
        return adapter.greedy_moves(referee) if strategy == "greedy" else referee.moves

    for deal in range(games):
        match.restart(0, deal)
        play = decisions(adapter, match, lambda now: _asked(adapter, match, now, allowed(now)))
        for referee in play:
            moves = set() if referee.over else allowed(referee)
            kind = frozenset(move[0] for move in moves)
            if len(moves) > 1 and met[kind] < 4:
                met[kind] += 1
                counts = Counter(match.ask() for _ in range(40 * len(moves)))
                assert set(counts) == {adapter.encode(move, referee) for move in moves}
                test = stats.chisquare(list(counts.values()))
                assert test.pvalue > UNLIKELY
                statistic, freedom = statistic + test.statistic, freedom + len(moves) - 1
    assert stats.chi2.sf(statistic, freedom) > UNLIKELY
    return set().union(*met)


def random_positions(match, seed):
    """Play at random, pausing before each move and at the end."""
    rng = random.Random(seed)
    while not match.over:
        yield match
        match.apply(rng.choice(match.legal_moves()))
    yield match


def resampled(match, seat, key, into):
    """Make `into` a copy of the match in which all that the seat cannot see is drawn afresh."""
    copy_into(into.state, match.state)
    into.resample(seat, key)
    return into


def table_bytes(match):
    """The public table's memory, padding and stale entries included."""
    return match.view_bytes(0)[: match.game.state_layout["table"].itemsize]


def check_fields_are_wide_enough(limits):
    for field, largest, entries in limits:
        assert np.iinfo(field.base).max >= largest, (field, largest)
        assert field.itemsize // field.base.itemsize >= entries, (field, entries)


def ends_of_ranges(game):
    """Each numeric option at the bottom and at the top of its range, then just outside it."""
    for name, option in game.options.items():
        if not hasattr(option, "high"):
            continue
        for end, beyond in ((option.low, option.low - 1), (option.high, option.high + 1)):
            if hasattr(option, "rows"):
                yield name, [[end]] * option.rows, [[beyond]] * option.rows
            elif hasattr(option, "longest"):
                yield name, [end] * option.longest, [beyond] * option.longest
            else:
                yield name, end, beyond


def check_resampling(match, cards, hand_sizes, seed):
    """All through a game: a guess looks the same to its seat, has every card, and can be played.

    `cards(match)` counts every card, and `hand_sizes(match)` those of each hand.
    """
    guess, rng = Match(match.rules), random.Random(seed)
    for number, _ in enumerate(random_positions(match, seed)):
        seat = rng.choice([match.seat, rng.randrange(match.rules.players)])
        resampled(match, seat, number, into=guess)
        assert guess.view_bytes(seat) == match.view_bytes(seat)
        assert seat != match.seat or guess.legal_moves() == match.legal_moves()
        assert guess.standings() == match.standings()
        assert cards(guess) == cards(match)
        assert hand_sizes(guess) == hand_sizes(match)
        if number % 60 == 7:
            *_, ended = random_positions(guess, number)
            assert cards(ended) == cards(match)
            totals = [sum(ended.points(each).values()) for each in range(match.rules.players)]
            assert totals == ended.standings()


def check_guesses_ignore_the_truth(match, seat):
    """Two worlds that look alike to the seat give the same guess for the same key."""
    other_world = resampled(match, seat, 1, into=Match(match.rules))
    guesses = [resampled(world, seat, 2, Match(match.rules)) for world in (match, other_world)]
    assert _state_bytes(other_world) != _state_bytes(match)
    assert _state_bytes(guesses[0]) == _state_bytes(guesses[1]) != _state_bytes(other_world)


def _state_bytes(match):
    return bytes_of(match.state._raw).tobytes()


def check_drawn_from(drawn, pool):
    """The cards drawn are spread as those of the pool are."""
    counts = Counter(drawn)
    assert set(counts) == set(+pool)
    expected = [len(drawn) * pool[card] / pool.total() for card in counts]
    assert stats.chisquare(list(counts.values()), expected).pvalue > UNLIKELY
