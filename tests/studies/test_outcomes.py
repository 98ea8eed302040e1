"""Solo, cooperative and team games, and those that nobody need win."""

import dataclasses
import json
import re

import pytest
from scipy.stats import binom

import meeplesim as ms
from meeplesim._src.sim.basics.errors import InputError
from tests.storage.runs import numbers
from tests.studies.reading import RACE_FILE, chance, covers, of_race, race, row, told

CARELESS = "caller:care=0"


def test_a_cooperative_game_has_a_chance_of_winning_at_each_count_and_no_fair_share():
    result = of_race("simulate", "rescue", players="all")
    for players in range(1, 5):
        truth = chance(4 * players, 3 * players)
        assert covers(row(result.chances, players=players), "win_chance", truth)
    assert re.match(
        r"The chance of winning falls with the count: 3\d.* with 1 player, .* [34]\.\d.* with 4 pl",
        result.findings[0],
    )
    level = of_race("simulate", "rescue", players="1,2", set="goal=0", strategies="random")
    assert "not shown to depend" in level.findings[0] and "random play" in level.findings[1]
    assert not re.search(r"fair|favoured|runner-up|1 players", repr(result))
    assert "seat_gap" not in set(result.metrics["metric"])


def test_each_seat_of_a_winning_side_has_a_whole_win():
    together = of_race("simulate", "rescue", games=500, rows=True).rows.groupby("game")["win"]
    assert set(together.sum()) == {0, 4}
    rows = of_race("simulate", "partners", games=500, rows=True).rows
    scores = rows.groupby(["game", "team"], observed=True)["score"].transform("sum")
    rivals = rows.groupby("game")["score"].transform("sum") - scores
    assert (rows["win"] == (scores > rivals) + (scores == rivals) / 2).all()
    assert rows["team"].tolist()[:4] == ["Us", "Them", "Us", "Them"]


def test_options_move_the_chance_of_winning():
    found = of_race("compare", "rescue", "goal=3", players=2)
    assert found.findings[0].startswith("goal=3 raises the chance of winning from 1")
    assert covers(row(found.effects, metric="win_chance"), "value", chance(8, 4))
    first = of_race("sweep", "rescue", vary="goal=2..4", players=2).findings[0]
    assert first.startswith("The chance of winning falls from 9")
    aim = {"targets": "win_chance=64%", "tolerance": "3%", "budget": 20_000, "no_retune": True}
    balanced = of_race("balance", "rescue", vary="goal=1..5", players=2, **aim)
    assert balanced.verdict == "met" and balanced.changes["after"].tolist() == [3]


def test_where_nobody_need_win_the_fair_share_is_what_the_average_seat_wins():
    result, nobody = of_race("simulate", "summit"), (1 - chance(4, 3)) ** 4
    assert covers(row(result.metrics, metric="win_chance"), "value", 1 - nobody)
    assert result.seats["fair_share"][0] == pytest.approx((1 - nobody) / 4, abs=0.005)
    assert re.match(r"Nobody wins 2\d.* No seat is detectably favoured", told(result))
    assert "Seat 3 wins" in told(of_race("simulate", "summit", set="bonus=0,0,1,0"))
    aim = {"targets": "seats", "tolerance": "3%", "budget": 20_000, "no_retune": True}
    mended = of_race("balance", "summit", vary="bonus[2]=0..2", set="bonus=0,2,0,0", **aim)
    assert mended.verdict == "met" and mended.changes["after"][0] == (0, 0, 0, 0)


def test_teams_are_reported_in_place_of_seats():
    result = of_race("simulate", "partners", set="bonus=0,0,0,1")
    # With a point in hand, they win if their 8 coins less the others' 8 come to 0 or more.
    truth = chance(16, 8) + binom.pmf(7, 16, 0.5) / 2
    assert covers(row(result.teams, name="Them"), "win_rate", truth)
    assert re.match(r"Them \(seats 2 and 4\) wins 6\d.*against a fair 50%", result.findings[0])
    assert "Seat" not in told(result)
    effects = of_race("compare", "partners", "bonus=0,0,0,1")
    assert effects.findings[0].startswith("bonus=0,0,0,1 lowers Us's win rate from")
    assert row(effects.effects, metric="team_gap").verdict == "higher"


def test_teams_may_differ_by_count_and_in_size():
    result = of_race("simulate", "partners", players="all", strategies=["caller", "caller:care=4"])
    assert result.teams["name"].tolist() == ["Fox", "Geese", "Us", "Them"]
    assert told(result).count("No strategy is detectably off") == 3
    assert "2 players: No seat is detectably favoured" in told(result)


def test_a_duel_and_a_tournament_seat_whole_teams():
    duel = of_race("duel", "partners", "caller", CARELESS, players=4, out="run")
    rows = ms.load("run").estimate("seat > 0", by=["team", "strategy", "game % 2"])
    assert len(rows) == 4
    truth = chance(16, 7) + binom.pmf(6, 16, 0.5) / 2
    assert duel.verdict == "stronger" and covers(duel.verdicts.iloc[0], "first_win_rate", truth)
    matrix = of_race("tournament", "partners", strategies=["caller", CARELESS], players=4).matrix
    assert covers(row(matrix, name="caller"), "win_share", truth)


def test_without_rivals_strategies_are_compared_by_their_chances_on_the_same_deals():
    better, worse = chance(8, 6), chance(8, 8)
    found = of_race("duel", "rescue", CARELESS, "caller", players=2).verdicts.iloc[0]
    assert found.verdict == "weaker" and covers(found, "difference", worse - better)
    assert covers(found, "first_win_rate", worse) and covers(found, "second_win_rate", better)
    field = ["caller:care=2", CARELESS, "caller"]
    ratings = of_race("tournament", "rescue", strategies=field, players=2).ratings
    assert ratings["name"].tolist() == ["caller", "caller:care=2", CARELESS]
    assert covers(ratings.iloc[0], "win_chance", better)
    assert covers(ratings.iloc[2], "win_chance", worse)


def test_skill_without_rivals_divides_the_variance_of_the_score():
    """Four coins give 1, and half of the games have a point more, which gives a quarter."""
    result = of_race("skill", "rescue", strategies=[CARELESS, "caller"], players=1, games=20_000)
    shares = result.variance.iloc[0]
    assert covers(shares, "cards", 0.8) and covers(shares, "strategy", 0.2)
    assert re.match(r"caller wins 3\d.* of games, and caller:care=0 [56]\.", result.findings[0])


def test_a_game_that_nobody_wins_is_a_draw_in_a_duel():
    found = of_race("duel", "summit", "caller", "caller:care=4", set="goal=5", margin="5%")
    assert found.verdict == "within_margin"
    assert covers(found.verdicts.iloc[0], "second_win_rate", (1 - (15 / 16) ** 2) / 2)


def test_a_solo_game_without_a_goal_is_judged_by_its_score():
    assert "judged by its score alone" in of_race("simulate", "race", players=1).findings[0]
    assert of_race("duel", "race", "caller", CARELESS, players=1).verdict == "stronger"
    tuned = of_race("tune", "race", CARELESS, players=1, budget=10_000)
    assert tuned.recommended == "caller:care=4" and "scores 3.0" in tuned.findings[0]


@pytest.mark.parametrize("name", ["rescue", "partners"])
def test_tuning_plays_for_the_whole_side(name):
    assert of_race("tune", name, CARELESS, budget=4000).recommended == "caller:care=4"


GREEDY = {"players": 2, "set": {"greed": 3, "goal": 3}}
"""Calling 0 scores most, and loses the game."""


def test_search_plays_to_win_together_although_another_move_scores_more():
    result = of_race("simulate", "rescue", strategies="search:playouts=200", games=300, **GREEDY)
    assert covers(result.chances.iloc[0], "win_chance", chance(8, 4))


def test_training_learns_to_win_together_and_is_confirmed_by_the_chance_of_winning():
    result = of_race("train", "rescue", save="bot.npz", teacher="random", budget=20_000, **GREEDY)
    found = result.confirmation.iloc[0]
    assert found.improved and covers(found, "win_rate", chance(8, 4))
    assert "in every seat, it wins 6" in result.findings[0]


def test_an_environment_rewards_each_seat_of_the_winning_side_in_full():
    pytest.importorskip("pettingzoo")
    for goal, reward in ((0, 1), (99, 0)):
        game = ms.env("rescue", load=RACE_FILE, players=2, set={"goal": goal})
        game.reset(seed=1)
        game.step(1)
        game.step(1)
        assert list(game.rewards.values()) == [reward, reward]


@pytest.mark.parametrize(
    ("name", "table", "sentence"),
    [
        ("rescue", {"set": "goal=0"}, "The players win, with"),
        ("rescue", {"set": "goal=99"}, "The players lose, with"),
        ("summit", {"set": "goal=99"}, "Nobody wins"),
        ("partners", {"set": "bonus=9,0,9,0"}, "The win goes to Us."),
    ],
)
def test_a_replay_says_who_won(name, table, sentence):
    assert sentence in told(ms.replay(name, load=RACE_FILE, seed=1, **table))


def test_a_game_that_seems_cooperative_but_does_not_say_so_is_flagged():
    level = of_race("simulate", "race", set="coins=0", games=100)
    assert "cooperative=True" in level.warnings[0]
    assert of_race("simulate", "race", games=100).warnings == []


SMALL = {
    "simulate": {"strategies": "caller"},
    "compare": {"changes": ["goal=3", "laps=3"]},
    "sweep": {"vary": "goal=3,4"},
    "skill": {},
    "balance": {"vary": "goal=3,4", "targets": "mean_score=3", "budget": 100, "repeats": 2},
    "tournament": {"strategies": ["caller", "random", CARELESS]},
    "duel": {"first": "caller", "second": "random"},
    "tune": {"strategy": CARELESS, "budget": 50},
}


@pytest.mark.slow
@pytest.mark.parametrize("command", SMALL)
@pytest.mark.parametrize("name", ["race", "rescue", "summit", "partners", "factions"])
def test_every_study_of_every_kind_of_game_is_shown_and_stored(name, command):
    result = of_race(command, name, players="all", games=30, out="run", **SMALL[command])
    assert json.loads(result.to_json())["findings"] == result.findings != []
    assert not re.search(r"\b(nan|inf|1 players)\b", repr(result))
    assert numbers(ms.load("run")) == numbers(result)


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        ("balance", {"targets": "seats", "vary": "goal=1..3"}, "win or lose together; try"),
        ("balance", {"targets": "roles", "vary": "goal=1..3"}, "rescue has no roles"),
        ("sweep", {"metrics": "seat_gap", "vary": "goal=1..3"}, "seat_gap does not apply"),
        ("tune", {"strategy": "caller", "strategies": "random"}, "no opponents in this game"),
        ("train", {"save": "bot.npz", "against": "caller"}, "no opponents in this game"),
    ],
)
def test_what_needs_rivals_is_refused_without_them(command, arguments, message):
    with pytest.raises(InputError, match=message):
        of_race(command, "rescue", **arguments)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"teams": 0}, "teams must be their number"),
        ({"teams": "AB"}, "teams must be their number"),
        ({"teams": 2, "cooperative": True}, "one or the other"),
        ({"teams": lambda rules: ["A", "B"]}, "for each of 4 seats"),
        ({"won": lambda state: True}, r"won must be a function of \(state, rules, seat\)"),
        ({"roles": ["A", "B"]}, "from 4 to 32 roles, not 2"),
        ({"roles": "ABCD"}, "list of different names"),
        ({"roles": ["A", "A", "B", "C"]}, "list of different names"),
    ],
)
def test_a_faulty_declaration_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        ms.simulate(dataclasses.replace(race("race"), **changes), strategies="random")
