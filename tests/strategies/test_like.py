"""Strategies with advice, and what helps to write one in Python."""

from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim import cardcassonne as cc
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.strategies.catalogue import strategy_names
from tests.command_line import refusal, run_json
from tests.small import GAMES

is_claim = ms.move_reader("cardcassonne", "claim")
row_of = ms.move_reader("cardcassonne", "row")


def scores(strategy, game="cardcassonne", **more):
    lineup = [strategy, "greedy"]
    return ms.simulate(game, strategies=lineup, games=200, seed=1, rows=True, **more).rows["score"]


def log_of(strategy, *fields):
    return ms.decisions("cardcassonne", fields, strategies=strategy, games=60, seed=1).rows


def test_a_rule_that_never_applies_changes_no_game():
    idle = ms.like("expert", never=["claim(cards_played>100)"])
    assert scores(idle).equals(scores("expert"))


def test_never_holds_unless_nothing_else_is_legal():
    claims = log_of("expert:never=[claim]", "cards_played").query("kind == 'claim'")
    assert set(claims["cards_played"]) == {5}


def test_the_first_preference_that_has_a_legal_move_applies():
    hasty = ms.like("random", prefer=["claim(row=red, cards_played>=2)", "play"])
    claims = log_of(hasty, "cards_played", "row").query("kind == 'claim'")
    assert set(claims["cards_played"]) == {2}
    assert set(claims["row"]) == {"red"}


def too_soon(view, move):
    return is_claim(move) and view.table.cards_played[view.table.seat] < 3


def test_a_function_is_a_rule_like_any_other():
    as_text = ms.like("expert", never="claim(cards_played<3)")
    assert scores(ms.like("expert", never=too_soon)).equals(scores(as_text))
    assert not scores(as_text).equals(scores("expert"))


def test_mistakes_are_a_dial_from_expert_to_better_than_random():
    def win_rate(strategy):
        result = ms.simulate(
            "cardcassonne", strategies=[strategy, "expert"], players=4, games=6000, seed=1
        )
        return result.strategies["win_rate"][0]

    rates = [win_rate(s) for s in ("expert:mistakes=10%", "expert:mistakes=0.5", "random")]
    assert 0.25 > rates[0] > rates[1] > rates[2]


def test_a_number_in_a_rule_can_be_swept():
    patient = ms.like("expert", never="claim(cards_played<3)", name="patient")
    assert scores((patient, {"cards_played": 0})).equals(scores("expert"))
    swept = ms.sweep(
        "cardcassonne",
        vary="patient.cards_played=0,4",
        strategies=[patient, "expert"],
        games=400,
        seed=1,
    )
    assert swept.games >= 800


def test_a_stored_run_keeps_the_advice():
    advice = "expert:never=[claim(cards_played<3)],mistakes=15%"
    live = run_json("simulate", "cardcassonne", "-s", advice, "--games", 200, "--out", "run")
    assert run_json("report", "run")["seats"] == live["seats"]
    assert run_json("resume", "run")["strategies"][0]["name"] == advice


def test_a_bad_rule_is_refused_with_its_cause():
    message = refusal("simulate", "cardcassonne", "-s", "expert:never=[claim(cards_plaid<3)]")
    assert "cards_plaid" in message
    assert "cards_played" in message


HEURISTICS = [
    pytest.param(game, name, marks=() if name in ("greedy", "expert") else pytest.mark.slow)
    for game in GAMES
    for name in strategy_names(find_game(game))
    if name not in ("random", "search", "master")
]


@pytest.mark.parametrize(("game", "name"), HEURISTICS)
def test_every_heuristic_has_a_next_best_move(game, name, capsys, recwarn):
    scores(f"{name}:mistakes=50%", game)
    said = capsys.readouterr().err + "".join(str(each.message) for each in recwarn)
    assert "second choice" not in said


@ms.strategy("cardcassonne")
def stubborn(view):
    """Takes no notice of the legal moves, where it can claim."""
    if view.table.phase == cc.TURN and cc.has_meeple(view.table, view.table.seat):
        return cc.claim(cc.RED)
    return ms.random_move(view)


def test_a_strategy_without_a_next_best_move_is_named(capsys, recwarn):
    scores(ms.like(stubborn, mistakes=0.5))
    said = capsys.readouterr().err + "".join(str(each.message) for each in recwarn)
    assert "stubborn does not always have a second choice" in said


def test_thin_openings_cost_expert_about_what_they_cost_an_edited_one():
    """An `expert` whose code was edited to follow this rule loses 5.6 ± 1.0 points."""
    rule = "play|open_with_researcher(opens, held[colour]<3)"
    lineup = [ms.like("expert", never=rule), "expert"]
    result = ms.simulate("lost-cities-board", strategies=lineup, players=4, games=12_000, seed=1)
    assert 0.25 - result.strategies["win_rate"][0] == pytest.approx(0.056, abs=0.02)


class Params:
    adviser = ms.Assistant("expert", help="Whose move it usually makes.")


@ms.strategy("cardcassonne", params=Params)
def shuns_red(view):
    move = ms.ask(view, view.params.adviser)
    if is_claim(move) and row_of(move) == cc.RED:
        return cc.claim(cc.BLUE)
    return move


@pytest.mark.parametrize("plain", [False, True])
def test_a_strategy_can_ask_another_and_read_its_move(plain):
    games = {"games": 4 if plain else 60, "seed": 1, "plain": plain}
    player = (shuns_red, {"adviser": "expert:never=[claim(cards_played<2)]"})
    log = ms.decisions("cardcassonne", ["cards_played", "row"], strategies=[player], **games).rows
    claims = log.query("kind == 'claim'")
    assert set(claims["row"]) == {"blue", "yellow", "green"}
    assert claims["cards_played"].min() == 2


def test_an_experiment_file_can_tune_a_number_in_a_rule():
    Path("list.toml").write_text(
        'game = "cardcassonne"\nseed = 1\n[tune]\nstrategies = "greedy"\nbudget = 8000\n'
        'games = 2000\nstrategy = "greedy:prefer=[claim(row_cards>=2)]"\nvary = "row_cards=1..9"\n',
        encoding="utf-8",
    )
    tuning = ms.run("list.toml")["tune"]
    assert tuning.confirmation["improved"][0]
    assert tuning.parameters["after"][0] > 2
