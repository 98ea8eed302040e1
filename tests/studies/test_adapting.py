"""Studies whose players are fitted to each set of rules, several times over."""

import os
import shlex

import pytest

import meeplesim as ms
from meeplesim._src.analysis.adapt import players
from meeplesim._src.strategies import catalogue
from meeplesim._src.strategies.any_game import master
from tests.command_line import refusal, run_json
from tests.storage.runs import numbers
from tests.studies.reading import chance, covers, of_dice, of_race, row, told

HASTY = {"retune": True, "budget": 300, "players": 2, "set": "toll=2"}
"""A pick costs one seat what it gives the other, so each tuning ends somewhere else."""
ONE_PARAMETER = "picker:spread=1,name=0"
RUNS = int(os.environ.get("RUNS", "20"))
"""Set RUNS for a longer simulation."""


def runs_with_a_false_verdict(seeds, **arguments):
    runs = (of_dice("compare", "salt=1", seed=seed, **HASTY | arguments) for seed in seeds)
    return sum(result.effects["verdict"].isin(["higher", "lower"]).any() for result in runs)


@pytest.mark.slow
def test_a_change_that_does_nothing_gets_a_false_verdict_in_at_most_one_run_in_twenty():
    false = runs_with_a_false_verdict(range(RUNS), repeats=3)
    print(f"{false} of {RUNS} runs had a false verdict")
    assert false <= RUNS / 20


def test_one_tuning_alone_gives_false_verdicts_and_a_warning():
    assert runs_with_a_false_verdict(range(6), repeats=1) >= 2
    assert "may be its luck" in of_dice("compare", "salt=1", repeats=1, **HASTY).warnings[0]


def test_tuning_is_flagged_until_it_settles():
    assert "The tuning has not settled" in of_dice("compare", "salt=1", **HASTY).warnings[0]
    ample = HASTY | {"budget": 20_000, "repeats": 3, "set": "toll=0", "strategies": ONE_PARAMETER}
    settled = of_dice("compare", "salt=1", **ample)
    assert settled.warnings == [] and settled.retuned["tuned"].str.contains("least=10").all()


def test_retuned_players_answer_a_change_that_untuned_ones_ignore():
    """With a toll of 3 in two of three seats, high picks stop paying."""
    table = {"metrics": "mean_pick", "players": 3, "strategies": ONE_PARAMETER}
    adapt = {"retune": True, "budget": 10_000, "repeats": 3}
    assert of_dice("compare", "toll=3", **table).effects["verdict"].tolist() == ["unchanged"]
    cells = of_dice("sweep", vary="toll=0,3", **table | adapt).cells
    effect = row(of_dice("compare", "toll=3", **table | adapt).effects, metric="mean_pick")
    assert cells["value"].tolist() == [effect.base, effect.value]
    assert effect.base > 9 and effect.value < 1 and effect.verdict == "lower"


def test_balance_says_when_only_retuned_players_meet_the_target():
    """Two dice of 11 faces give 10 points, and tuned players pick 10 more."""
    aim = {"targets": "mean_score=20", "vary": "faces=9..11", "budget": 200_000, "repeats": 3}
    result = of_dice("balance", strategies=ONE_PARAMETER, players=2, games=20_000, **aim)
    assert result.verdict == "missed"
    assert result.findings[0] == (
        "With faces=11, the strategies as they are miss the target. Only retuned players meet it."
    )


def test_balance_says_when_retuned_players_miss_the_target():
    aim = {"targets": "mean_score=10", "vary": "faces=9..11", "budget": 30_000, "repeats": 4}
    result = of_dice("balance", strategies=ONE_PARAMETER, players=2, games=40_000, **aim)
    assert result.verdict == "missed"
    assert "is faces=11, but retuned players miss the target" in told(result)


@pytest.mark.parametrize(
    ("command", "own"), [("compare", {"changes": "toll=1"}), ("sweep", {"vary": "toll=0,1"})]
)
def test_a_stored_run_keeps_its_players_and_tunes_none_again(command, own, monkeypatch):
    whole = of_dice(command, repeats=2, **HASTY | own)
    assert numbers(run_json(*shlex.split(whole.command)[1:])) == numbers(whole)
    live = of_dice(command, repeats=2, games=2000, out="run", **HASTY | own)
    monkeypatch.delattr(players, "retuned")
    assert ms.load("run").to_dict() == live.to_dict()
    assert numbers(ms.resume("run", games=4000)) == numbers(whole)


TEMPTED = {"players": 2, "strategies": "random", "retrain": True, "budget": 15_000, "repeats": 3}
"""With `greed`, one call in four loses the game, until the players learn to leave it."""


@pytest.mark.slow
def test_retrained_players_avoid_a_trap_that_the_line_up_falls_into():
    table = TEMPTED | {"set": "goal=3", "metrics": "win_chance", "second_level": "random"}
    result = of_race("compare", "rescue", "greed=3", **table)
    effect, levels = (row(each, metric="win_chance") for each in (result.effects, result.levels))
    assert covers(effect, "value", chance(8, 4)) and effect.verdict != "lower"
    assert levels.second_difference_high < 0 and levels.agreement == "at one level only"
    said = " ".join(repr(result).split())
    assert "3 independent trainings of 15,000 games); a trained player in every" in said


@pytest.mark.slow
def test_balance_with_trained_players_finds_the_goal_that_suits_them():
    """Trained players win 64% of games with a goal of 3, where `random` would win 26%."""
    aim = {"targets": "win_chance=64%", "tolerance": "10%", "vary": "goal=1..5", "budget": 750_000}
    result = of_race("balance", "rescue", **TEMPTED | aim)
    assert (
        result.findings[0] == "goal=3 meets the target on fresh deals, with players trained for it."
    )
    assert not any("other rules" in warning for warning in result.warnings)


@pytest.mark.slow
def test_a_stored_run_keeps_its_trained_players(monkeypatch):
    small = TEMPTED | {"budget": 200, "repeats": 2}
    whole = of_race("compare", "rescue", "goal=3", games=400, **small)
    assert numbers(run_json(*shlex.split(whole.command)[1:])) == numbers(whole)
    effect = row(whole.effects, metric="win_chance")
    cells = of_race(
        "sweep", "rescue", vary="goal=4,3", metrics="win_chance", games=400, **small
    ).cells
    assert cells["value"].tolist() == [effect.base, effect.value]
    of_race("compare", "rescue", "goal=3", games=200, out="run", **small)
    monkeypatch.setattr(players, "trained", lambda *_: pytest.fail("it trained again"))
    assert numbers(ms.resume("run", games=400)) == numbers(whole)
    assert "These are the stored row's scores." in ms.replay("run", batch=2).findings


@pytest.mark.slow
def test_master_is_a_top_rung_a_second_level_and_the_start_of_retraining(monkeypatch, tmp_path):
    table = {"players": 2, "set": "goal=3"}
    of_race("train", "rescue", save="best.npz", teacher="none", budget=20_000, games=2, **table)
    for module in (catalogue, master, players):
        monkeypatch.setattr(module, "master_file", lambda game: tmp_path / "best.npz")
    top = of_race("skill", "rescue", strategies="random", master=True, **table).ladder.iloc[-1]
    assert top["name"] == "master" and covers(top, "win_rate", chance(8, 4))
    again = of_race(
        "compare", "rescue", "goal=4", strategies="random", second_level="master", **table
    )
    assert covers(
        row(again.levels, metric="win_chance"), "second_difference", chance(8, 6) - chance(8, 4)
    )
    starts = []
    train = players.trained
    monkeypatch.setattr(players, "trained", lambda *a: starts.append(a[1].label) or train(*a))
    barely = {"retrain": True, "budget": 16, "repeats": 2, "metrics": "win_chance"}
    retrained = of_race("compare", "rescue", "salt=1", **table | barely)
    assert covers(retrained.effects.iloc[0], "base", chance(8, 4))
    assert starts == ["master"] * 4


def test_strategies_without_parameters_are_said_not_to_be_retuned():
    result = of_dice("compare", "salt=1", strategies="random", **HASTY)
    assert result.warnings[0].startswith("Nothing was retuned")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--retune --retrain", "not both"),
        ("--retrain -s greedy -s expert", "at most one -s"),
        ("--repeats 3", "needs --retune or --retrain"),
        ("--budget 5k", "needs --retune or --retrain"),
        ("--retune --repeats 0", "repeats must be a whole number from 1"),
    ],
)
def test_flags_that_do_not_fit_together(flags, message):
    assert message in refusal("compare", "cardcassonne", "no-wilds", *flags.split())
