"""`simulate`, from the command line and from Python."""

import shlex

import numpy as np
import pandas as pd
import pytest

import meeplesim as ms
from meeplesim._src.sim.play import batch
from tests.command_line import run, run_json, run_process
from tests.small import GAMES


def rows(game="cardcassonne", **arguments):
    usual = {"strategies": ["greedy", "random"], "games": 600, "seed": 1, "rows": True}
    return ms.simulate(game, **usual | arguments).rows


@pytest.mark.parametrize("game", GAMES)
def test_rows_depend_on_the_seed_alone(game, monkeypatch):
    alone = rows(game, workers=1)
    monkeypatch.setattr(batch, "_CHUNK_GAMES", 14)
    pd.testing.assert_frame_equal(rows(game, workers=2), alone)
    assert (rows(game, seed=2)["score"] != alone["score"]).mean() > 0.5
    assert alone.groupby("deal")["score"].agg(tuple).nunique() > 290


@pytest.mark.parametrize("game", GAMES)
def test_sources_standings_and_wins_add_up(game):
    table = rows(game, set={"seat_bonus": [0, 7]})
    assert (table.filter(regex="^points_").sum(axis=1) == table["score"]).all()
    assert (table.filter(like="standing_").iloc[:, -1] == table["score"]).all()
    assert np.allclose(table.groupby("game")["win"].sum(), 1)
    best = table.groupby("game")["score"].transform("max")
    assert (table["score"] == best)[table["win"] > 0].all()


def test_the_summary_is_that_of_the_rows(monkeypatch):
    monkeypatch.setattr(batch, "_CHUNK_GAMES", 100)
    lineup = ["expert", "greedy", "expert"]
    result = ms.simulate("lost-cities-board", strategies=lineup, games=900, seed=1, rows=True)
    for table, key in ((result.seats, "seat"), (result.strategies, "strategy")):
        groups = result.rows.groupby(key, observed=True)
        assert np.allclose(table["win_rate"], groups["win"].mean())
        assert np.allclose(table["mean_score"], groups["score"].mean())
        assert np.allclose(table["score_sd"], groups["score"].std(ddof=0))
    assert result.decisions == result.rows.groupby("game")["decisions"].first().sum()


def test_each_deal_is_played_in_every_rotation_and_orders_vary():
    table = rows(strategies=["expert", "greedy", "random"], games=10)
    seatings = table.groupby(["deal", "game"])["strategy"].agg(lambda s: "".join(x[0] for x in s))
    assert seatings[1].tolist() == ["egr", "reg", "gre"]
    assert seatings[2].tolist() == ["erg", "ger", "rge"]
    assert len(seatings) == 12
    fixed = rows(fixed_seats=True, games=10)
    assert (fixed["strategy"] == "greedy").tolist() == [True, False] * 10


def test_the_usual_players_strategy_and_seed():
    assert run_json("simulate", "cardcassonne", "--games", 1)["players"] == 4
    assert run_json("simulate", "lost-cities", "--games", 1)["strategies"][0]["name"] == "expert"
    drawn = run_json("simulate", "cardcassonne", "-s", "greedy", "-s", "random", "--games", 2)
    assert drawn["players"] == 2 and f"--seed {drawn['seed']}" in drawn["command"]


@pytest.mark.parametrize("text", ["2000", "2_000", "2,000", "2e3", "2k", "0.002M"])
def test_spellings_of_a_count(text):
    assert run_json("simulate", "lost-cities", "-s", "greedy", "--games", text)["games"] == 2000


def test_games_are_rounded_up_and_the_output_says_so():
    done = run("simulate", "cardcassonne", "-s", "greedy", "-s", "random", "--games", 5)
    assert "6 games (5, rounded up to whole rotations)" in done.stdout


def test_what_is_true_by_construction_is_no_finding():
    findings = ms.simulate("cardcassonne", strategies="greedy", games=500, seed=1).findings
    assert not any("greedy" in finding for finding in findings)


def test_the_first_finding_is_computed_from_the_seats():
    result = ms.simulate("lost-cities-board", strategies="greedy", games=20_000, seed=1)
    first, second, third, last = (f"{rate:.1%}" for rate in result.seats["win_rate"])
    early, late = (" to ".join(sorted(pair)) for pair in ((first, second), (third, last)))
    assert result.findings[0].startswith(f"Seats 3 and 4 win {late}, each ± 0.6, against a fair")
    assert f"seats 1 and 2 are equal as far as these games show, with {early}" in result.findings[0]


def test_the_printed_command_reproduces_the_run(tmp_path):
    file = tmp_path / "my rules.toml"
    file.write_text("jokers = 6\njoker_points = 1", encoding="utf-8")
    arguments = {"variants": "open-cards", "rules": file, "set": {"joker_points": 30}, "games": 50}
    first = ms.simulate("cardcassonne", strategies=["expert:claim_at=1", "greedy"], **arguments)
    again = run_json(*shlex.split(first.command)[1:])
    assert again["seats"] == first.to_dict()["seats"]
    used = dict(zip(first.rules["option"], first.rules["value"], strict=True))
    assert (used["face_down_cards"], used["jokers"], used["joker_points"]) == (0, 6, 30)


def test_an_impossible_count_is_named_and_the_others_run():
    lineup = ["-s", "expert", "-s", "greedy", "-s", "random"]
    result = run_json("simulate", "cardcassonne", *lineup, "--players", "all", "--games", 60)
    assert result["players"] == [3, 4, 5] and "impossible with 2 players" in result["warnings"][0]
    assert {row["fair_share"] for row in result["seats"]} == {1 / 3, 1 / 4, 1 / 5}


def test_games_that_hit_the_turn_limit_are_warned_of():
    result = ms.simulate("lost-cities", strategies="greedy", set="turn_limit=5", games=10)
    assert "In 10 of 10 games a round hit the turn limit" in result.warnings[0]


def test_a_second_run_compiles_nothing():
    command = ("simulate", "cardcassonne", "-s", "greedy", "--games", 10)
    run_process(*command)
    assert run_process(*command).stderr == ""


def test_a_games_own_metrics_are_split_by_strategy():
    lineup = ["greedy", "expert"]
    result = ms.simulate("cardcassonne", strategies=lineup, players=4, games=400, seed=1, rows=True)
    cashed = result.game_metrics_by_strategy.query("metric == 'off_colour_cashed'")
    tallies = result.rows.groupby("strategy", observed=True).sum(numeric_only=True)
    shares = tallies["tally_off_colour_cashed"] / tallies["tally_off_colour_choices"]
    assert cashed.set_index("strategy")["value"].to_dict() == pytest.approx(shares.to_dict())
    assert shares["greedy"] == 1 > shares["expert"]
