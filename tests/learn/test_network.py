"""The network's fast paths against plain arithmetic, and what it shares across a board."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import meeplesim as ms
from meeplesim._src.analysis.adapt.training import Course
from meeplesim._src.sim.compiler.vectors import LANES
from meeplesim._src.sim.define.attachments import Attachment
from meeplesim._src.sim.define.rules import make_rules
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.sim.learn import float_network
from meeplesim._src.sim.learn import network as net
from meeplesim._src.sim.learn.arena import Arena
from meeplesim._src.sim.learn.model import Network, accumulator_for
from meeplesim._src.sim.learn.player_file import read_player
from meeplesim._src.sim.learn.self_play import LEARN
from meeplesim._src.sim.parts.chance import STREAM
from meeplesim._src.sim.parts.records import allocate
from meeplesim._src.strategies.catalogue import master_file
from meeplesim._src.strategies.lineup import make_entrant
from tests.learn.conftest import simulate, train
from tests.solved import siege

GAME = find_game("cardcassonne")
RULES = make_rules(GAME, 4, {})
MINES = {"game": "mines", "load": Path(__file__).with_name("mines.py"), "seed": 1}


@pytest.fixture(scope="module")
def model():
    return read_player(Attachment(master_file(GAME).read_bytes()), GAME).models[4][0]


@pytest.fixture(scope="module")
def observations(model):
    with closing(Arena(RULES, make_entrant(GAME, "expert"), 0)) as arena:
        arena.seat(model)
        return arena.watch(seed=1, games=6, most_positions=2000)[0]


def choices(model, observations, accumulators):
    """The network's move in each observation, if every move were legal."""
    network = Network(model, GAME, 4)
    evaluate = float_network.evaluate if model.plays_in_floats else net.evaluate
    choose = net.compile_choice(evaluate).call
    legal = allocate(GAME.legal_layout)
    for move in GAME.named_moves:
        legal["words"][move // 64] |= np.int64(1) << move % 64
    rng = allocate(STREAM)
    pairs = zip(observations.copy(), accumulators, strict=True)
    return np.array([choose(network.record, seen, sums, legal, rng, 0.0) for seen, sums in pairs])


def test_an_updated_first_layer_gives_the_moves_of_a_fresh_one(model, observations):
    fresh = np.zeros(len(observations), accumulator_for(GAME))
    of_seats = np.zeros(4, accumulator_for(GAME))
    updated = choices(model, observations, [of_seats[seat] for seat in observations["seat"]])
    assert (updated == choices(model, observations, fresh)).all()
    assert len(set(updated)) > 20


def test_whole_numbers_change_hardly_any_move(model, observations):
    accumulators = np.zeros(len(observations), accumulator_for(GAME))
    in_floats = choices(replace(model, plays_in_floats=True), observations, accumulators)
    assert (choices(model, observations, accumulators) == in_floats).mean() > 0.98


def test_sampling_decisions_leaves_the_gradient_as_it_was():
    with closing(Course(RULES, make_entrant(GAME, "master"), 1, 0)) as course:
        next(course.trainer.learn(8000))
        arena = course.arena
        gradients = arena.prepare_to_learn(course.trainer.model())

        def critics_gradient(least_sampled):
            objective = arena.benches["trajectory"]["objective"]
            objective["least_sampled"] = least_sampled
            objective["gradient_scale"] = 256
            # A critic that is far off has a gradient that stands out from the luck of the games.
            objective["fair_share"] = 3
            objective["td_lambda"] = 1
            gradients[:] = 0
            arena.play(LEARN, 1, 0, 400)
            return gradients[0].reshape(-1, LANES).astype(float)

        whole = critics_gradient(1)
        error = critics_gradient(0.2) - whole
    upper_layers, first_layer = slice(1, net.FIXED_ROWS), slice(net.FIXED_ROWS, None)
    for rows in (upper_layers, first_layer):
        assert 0 < np.linalg.norm(error[rows]) < 0.1 * np.linalg.norm(whole[rows])


@pytest.mark.parametrize("seed", [2, 3])
def test_a_seat_learns_although_its_only_position_is_the_usual_one(seed):
    """If one seat of Siege stayed at random, the other would always choose the north gate."""
    with closing(Course(make_rules(siege.GAME, 2, {}), None, seed, 0)) as course:
        for _ in course.learn(30_000):
            pass
        course.arena.count_usage([[move] for move in siege.GAME.named_moves])
        assert max(course.arena.measure(1, 4000).usage["taken"]) < 0.5 * 4000


def test_a_teacher_without_memory_is_not_asked_about_a_forced_move():
    Path("picky.py").write_text(
        "import meeplesim as ms\n"
        "@ms.strategy('nim', params={'strict': ms.Flag(False, help='')})\n"
        "def picky(view):\n"
        "    if view.table.matches == 1 and view.params.strict:\n"
        "        raise ValueError('there was no choice')\n"
        "    return 1\n"
    )
    load = [Path(__file__).with_name("nim.py"), "picky.py"]
    train(teacher="picky", load=load, budget=80, games=2)
    assert simulate("learned:file=bot.npz,teacher=[picky:strict=true]", load=load).games == 2000
    with pytest.raises(ms.RunError, match="there was no choice"):
        simulate("picky:strict=true", load=load)


def test_a_player_shares_what_it_learns_across_the_places_of_a_board():
    ms.train(**MINES, save="bot.npz", teacher="none", budget=12_000, games=2)
    rates = ms.simulate(**MINES, strategies=["learned:file=bot.npz", "richest"], games=2000)
    assert rates.strategies["win_rate"][0] > 0.45
    with np.load("bot.npz") as file:
        readings = file["2/readings"]
        assert len(set(readings["slot"])) == 1 + 61
        # Apart from each place's own constant, a few tables of rows serve all the places.
        assert len(set(readings["lookup"])) < 61 + 20
