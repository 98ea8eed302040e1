"""Each example has one imbalance. A trained player finds it, and `balance` mends it."""

import pytest

import meeplesim as ms
from tests.small import EXAMPLES


def trained(name, players, budget=6000):
    """The arguments of a study in which a newly trained player takes every seat."""
    game = {"game": name, "load": EXAMPLES / f"{name}.py", "players": players, "seed": 1}
    assert ms.train(**game, save="bot.npz", budget=budget, games=500).confirmation.improved.all()
    return game | {"strategies": "learned:file=bot.npz", "games": 4000}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["garden", "caravan", "dykes", "pig"])
def test_it_passes_check(name):
    assert ms.check(name, load=EXAMPLES / f"{name}.py", players=2, games=200, seed=1).passed


@pytest.mark.slow
def test_the_orchid_is_too_strong():
    garden = trained("garden", 3)
    moves = ms.moves(**garden | {"games": 3000}, kinds="plant by card", second_level="none").moves
    assert list(moves[moves.verdict == "relied on"].kind) == ["plant(card=Orchid)"]
    aim = {"targets": "orchid_wins=35%", "tolerance": "3%", "budget": 20_000}
    mended = ms.balance(**garden, **aim, vary="Orchid.points=1..9")
    assert mended.verdict == "met"
    assert int(mended.changes.after[0]) < 9


@pytest.mark.slow
def test_the_smiths_are_too_strong():
    caravan = trained("caravan", 4, budget=40_000)
    roles = ms.simulate(**caravan).roles.set_index("name")
    assert roles.win_rate_low["Smiths"] > roles.win_rate_high.drop("Smiths").max()
    aim = {"targets": "roles", "tolerance": "6%", "budget": 20_000}
    assert ms.balance(**caravan, **aim, vary="pair_bonus=0..60").verdict == "met"


@pytest.mark.slow
def test_training_measures_each_role_alike():
    caravan = {"load": EXAMPLES / "caravan.py", "players": 4, "set": "pair_bonus=200"}
    for seed in range(3):
        result = ms.train("caravan", **caravan, seed=seed, save="a.npz", budget=80, games=2000)
        measured = result.learning_curve.win_rate.iloc[-1]
        assert measured == pytest.approx(result.confirmation.win_rate[0], abs=0.1)


@pytest.mark.slow
def test_the_dykes_are_too_hard_to_hold_alone():
    dykes = trained("dykes", "1,4")
    alone, together = ms.simulate(**dykes).chances.itertuples()
    assert alone.win_chance_high < 0.55 < 0.8 < together.win_chance_low
    aim = {"players": 1, "targets": "win_chance=70%", "tolerance": "5%", "budget": 20_000}
    assert ms.balance(**dykes | aim, vary="tide_chance=0..100").verdict == "met"
