"""The PettingZoo environment."""

from functools import partial

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import meeplesim as ms
from tests.small import EXAMPLES, GAMES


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
