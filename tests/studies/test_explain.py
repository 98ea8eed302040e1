"""`explain` finds what a better player knows."""

import pytest

import meeplesim as ms
from tests.command_line import refusal, run_json
from tests.small import EXAMPLES


def test_it_finds_a_planted_rule_and_its_strategy_can_be_seated():
    strong = "greedy:never=[cash]"
    weak = "greedy:never=[keep],prefer=[claim(cards_played<1)]"
    arguments = ["cardcassonne", "--players", 4, "--seed", 1, "--games", 4000]
    found = run_json(
        "explain",
        *arguments,
        strong,
        "--versus",
        weak,
        "--tips",
        1,
        "--budget",
        "40k",
        "--out",
        "x",
    )
    (tip,) = found["tips"]
    assert (tip["use"], tip["rule"].partition("(")[0]) in {("never", "claim"), ("prefer", "play")}
    assert tip["worth_ci"][0] > 0.1
    assert found["opponents"] == [weak]

    seated = run_json("simulate", *arguments, "-s", found["strategy"], "-s", weak)
    assert seated["strategies"][0]["win_rate"] == pytest.approx(0.25 + tip["worth"], abs=0.03)
    assert run_json("report", "x")["tips"] == found["tips"]

    habits = {row["kind"]: row for row in found["habits"]}
    assert (habits["cash"]["strategy_pick_rate"], habits["cash"]["versus_pick_rate"]) == (0, 1)


@pytest.mark.slow
def test_it_finds_the_strong_card_of_a_users_game():
    load = EXAMPLES / "garden.py"
    strong = "random:prefer=[plant(card=Orchid)]"
    result = ms.explain("garden", strong, load=load, tips=1, budget="30k", games=4000, seed=1)
    (tip,) = result.tips.to_dict("records")
    assert tip["worth_low"] > 0
    assert "Orchid" in result.sources.set_index("source")["difference"].idxmax()


def test_it_needs_two_players_and_one_table():
    assert "--versus" in refusal("explain", "cardcassonne", "expert")
    assert "one number" in refusal("explain", "cardcassonne", "greedy", "--players", "all")
