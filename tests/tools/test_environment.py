"""The PettingZoo and Gymnasium environments."""

import copy
import pickle
from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import meeplesim as ms
from tests.small import EXAMPLES, GAMES


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice against observations with masks
@pytest.mark.parametrize("game", [*GAMES, "lantern-market"])
def test_pettingzoos_own_tests_pass(game):
    make = partial(ms.env, game, load=EXAMPLES / "lantern_market.py", render_mode="ansi", seed=1)
    api_test(make(), num_cycles=200)
    seed_test(make, num_cycles=100)


def test_it_plays_the_game_that_replay_shows_and_rewards_the_winner():
    table = {"players": 3, "seed": 7, "set": "rounds=2"}
    replay = ms.replay("cardcassonne", strategies="greedy", number=2, **table)
    env = ms.env("cardcassonne", **table)
    env.reset()
    env.reset()
    for move in replay.moves.itertuples():
        assert (
            env.agent_selection == f"seat_{move.seat}" and env.last()[0]["action_mask"][move.move]
        )
        assert move.text.startswith(env.unwrapped.describe(move.move))
        env.step(move.move)
    assert [info["score"] for info in env.infos.values()] == replay.seats["score"].tolist()
    assert list(env.rewards.values()) == replay.seats["won"].astype(float).tolist()


def test_an_agent_sees_only_its_own_hand_and_cannot_move_illegally():
    env = ms.env("lost-cities")
    env.reset(seed=1)
    first, second = (env.observe(agent) for agent in env.agents)
    differing = {
        name
        for name, part in env.unwrapped.observation_fields.items()
        if (first["observation"][part] != second["observation"][part]).any()
    }
    assert {"seat", "me.cards"} <= differing <= {"seat", "me.cards", "me.spares"}
    assert not second["action_mask"].any()
    with pytest.raises(ms.InputError, match="not legal"):
        env.step(int(np.argmin(first["action_mask"])))


@pytest.mark.parametrize("game", [*GAMES, "lantern-market"])
def test_gymnasiums_own_checks_pass(game):
    env = ms.env(game, against="random", load=EXAMPLES / "lantern_market.py", seed=1)
    check_env(env, skip_render_check=True)
    assert env.observation_space.dtype == np.float32


def test_features_keep_every_card_and_count_seats_from_the_observers():
    env = ms.env("lost-cities", observation="features", set="seat_bonus=[0,15]")
    fields, match = env.unwrapped.observation_fields, env.unwrapped._match
    for seed in range(5):
        env.reset(seed=seed)
        for seat, agent in enumerate(env.agents):
            seen = env.observe(agent)["observation"]
            held = np.flatnonzero(seen[fields["me.cards"]]).tolist()
            assert held == list(ms.members(match.state.private[seat].cards))
    match.table.total[:] = 0, 15
    first, second = (
        env.observe(agent)["observation"][fields["table.total"]] for agent in env.agents
    )
    assert first.tolist() == [0, 1, 1] and second.tolist() == [1, 0, -1]


def test_one_agent_takes_each_seat_in_turn_and_is_rewarded_at_the_end():
    table = {"set": "rounds=1", "players": 3, "seed": 7}
    env = ms.env("cardcassonne", against="greedy", **table)
    assert [env.reset()[1]["seat"] for _ in range(4)] == [1, 2, 3, 1]
    replay = ms.replay("cardcassonne", strategies="greedy", deal=2, **table)
    env.reset(seed=7)
    env.reset()
    steps = [env.step(move) for move in replay.moves.query("seat == 2")["move"]]
    assert [step[2] for step in steps] == [False] * (len(steps) - 1) + [True]
    assert steps[-1][4]["score"] == replay.seats["score"][1]
    assert sum(step[1] for step in steps) == replay.seats["won"][1] / replay.seats["won"].sum()
    illegal = int(np.argmin(env.reset()[1]["action_mask"]))
    assert env.step(illegal)[1:3] == (-1, True)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike(copied):
    def seen_next(env):
        return [env.step(int(np.argmax(env.action_masks())))[0].tolist() for _ in range(5)]

    alone = ms.env("lantern-market", against="random", load=EXAMPLES / "lantern_market.py", seed=1)
    alone.reset()
    assert seen_next(copied(alone)) == seen_next(alone)
    together = ms.env("lost-cities", seed=1)
    together.reset()
    twin = copied(together)
    twin.step(int(np.argmax(twin.last()[0]["action_mask"])))
    assert (twin.last()[0]["observation"] != together.last()[0]["observation"]).any()
