"""The baselines' results match those of an independent implementation in C."""

import numpy as np
import pytest

from meeplesim._src.sim.define.rules import make_rules, read_settings
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.engine import Engine
from meeplesim._src.strategies.lineup import make_entrants

GAMES = 100_000
THEIR_GAMES = 400_000
STANDARD_ERRORS = 3.9
"""With 63 comparisons, chance alone passes this less than one time in a hundred."""

# The game, its seats, the options changed, and by seat: win rate, mean score, standard deviation.
EXPECTED = [
    (
        "cardcassonne",
        ["random"] * 4,
        {},
        [0.2493, 0.2500, 0.2491, 0.2515],
        [160.23, 160.31, 160.32, 160.98],
        [83.1, 83.2, 83.1, 83.4],
    ),
    (
        "cardcassonne",
        ["greedy"] * 4,
        {},
        [0.2467, 0.2479, 0.2527, 0.2527],
        [175.14, 175.26, 175.55, 175.64],
        [25.2, 25.2, 25.3, 25.2],
    ),
    (
        "cardcassonne",
        ["greedy", "random"],
        {"face_down_cards": 0},
        [1.0, 0.0],
        [507.17, 173.86],
        [61.7, 44.4],
    ),
    (
        "lost-cities-board",
        ["greedy"] * 4,
        {},
        [0.2692, 0.2592, 0.2403, 0.2313],
        [112.18, 110.09, 106.07, 103.96],
        [75.6, 75.2, 74.4, 73.9],
    ),
    (
        "lost-cities-board",
        ["greedy"] * 3,
        {"direction": "either"},
        [0.3457, 0.3319, 0.3223],
        [269.77, 266.66, 264.26],
        [102.1, 101.7, 101.1],
    ),
    (
        "lost-cities-board",
        ["random"] * 4,
        {"score_floor": False},
        [0.2537, 0.2521, 0.2474, 0.2467],
        [-87.43, -87.83, -88.62, -88.80],
        [67.5, 67.5, 67.6, 67.3],
    ),
]


def check_close(ours, theirs, spread, last_digit):
    """`spread` is one game's standard deviation; their figures are rounded to `last_digit`."""
    error = spread * np.sqrt(1 / GAMES + 1 / THEIR_GAMES)
    assert (np.abs(ours - theirs) <= STANDARD_ERRORS * error + last_digit / 2).all(), (ours, theirs)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seats", "options", "wins", "means", "deviations"), EXPECTED)
def test_the_figures_are_met_within_sampling_error(name, seats, options, wins, means, deviations):
    game = find_game(name)
    rules = make_rules(game, len(seats), read_settings(game, options))
    batch = Batch.of(rules, make_entrants(game, seats), seed=1, fixed_seats=True)
    rows = Engine(batch).play(0, GAMES)
    assert (rows.points.sum(axis=0) == rows["score"]).all()
    assert (rows["rounds"] == rules.rounds).all()
    assert not rows["cut_short"].any()

    win, score = rows.win[:, 0], rows["score"][:, 0]
    deviation = score.std(axis=1)
    squares = (score - score.mean(axis=1, keepdims=True)) ** 2
    check_close(win.mean(axis=1), wins, win.std(axis=1), last_digit=0.0001)
    check_close(score.mean(axis=1), means, deviation, last_digit=0.01)
    check_close(deviation, deviations, squares.std(axis=1) / (2 * deviation), last_digit=0.1)
