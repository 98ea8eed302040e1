"""A game with house rules keeps the players of the game that it is built on."""

import pytest

import meeplesim as ms
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.strategies.loading import load_files
from tests.small import EXAMPLES

LOAD = [EXAMPLES / "catch_up.py", EXAMPLES / "snatcher.py"]


@pytest.mark.slow
def test_the_bonus_is_a_source_of_points_and_makes_comebacks_likelier():
    result = ms.compare(
        "cardcassonne", "catch-up", load=LOAD, games=4000, seed=1, second_level="none"
    )
    effects = result.effects.set_index("metric")
    assert effects.loc["comeback_rate", "difference_low"] > 0

    rows = ms.simulate("catch-up", load=LOAD, games=200, seed=1, rows=True).rows
    assert rows.filter(regex="^points_").sum(axis=1).equals(rows["score"].astype("int64"))
    assert (rows.groupby("game")["points_house_rules"].sum() >= 50).all()


def test_the_last_player_starts_and_the_replay_itemises_the_bonus():
    match = ms.match("catch-up", load=LOAD, players=3, seed=2)
    for finished in range(1, 5):
        while match.view()["table"]["round"] <= finished:
            match.play()
        assert match.seat == 1 + match.scores.index(min(match.scores))

    told = str(ms.replay("catch-up", load=LOAD, seed=1))
    assert "house rule" in told
    assert "not itemised" not in told


@pytest.mark.slow
def test_master_and_a_users_strategy_can_be_seated():
    lineup = ["master", "snatcher", "expert"]
    result = ms.simulate("catch-up", load=LOAD, strategies=lineup, players=4, games=400, seed=1)
    assert result.strategies["win_rate"][0] > 0.4
    assert any("master" in warning for warning in result.warnings)


@pytest.mark.slow
def test_a_game_of_the_kit_plays_as_before_but_for_the_bonus():
    def first_seat(table, rules, seat, standings):
        return 3 if seat == 0 else 0

    load_files([EXAMPLES / "garden.py"])
    garden = find_game("garden")
    games = (garden, ms.house_rules(garden, "head-start", bonus=first_seat))
    before, after = (ms.simulate(game, games=50, seed=1, rows=True).rows for game in games)
    assert ((after["score"] - before["score"]) == 3 * (before["seat"] == 1)).all()


def test_a_rule_of_the_wrong_form_is_refused():
    with pytest.raises(ms.InputError, match=r"bonus must be a function of \(table, rules, seat"):
        ms.house_rules("cardcassonne", "other", bonus=lambda seat: 1)
    with pytest.raises(ms.InputError, match="needs a bonus, a starter or both"):
        ms.house_rules("cardcassonne", "other")
