"""`estimate` and users' metrics, against a game whose figures can be worked out on paper."""

import pickle
import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest

import meeplesim as ms
from meeplesim._src.sim.play import batch
from tests.command_line import run_json
from tests.small import SMALL_STUDIES, small_study
from tests.studies import known_truth

TOY = {"game": "two-dice", "load": known_truth.__file__, "players": 2, "seed": 1, "workers": 1}
TWINS = ["picker", "picker:name=1"]
METRIC = """
import meeplesim as ms

@ms.metric
def high(rows):
    "The share of seats whose left die is high."
    return rows.points_left >= {}
"""


def holds(row, truth, column="estimate"):
    return row[f"{column}_low"] <= truth <= row[f"{column}_high"]


@pytest.mark.slow
def test_intervals_cover_the_truth_although_a_deals_games_share_their_dice():
    totals = [sum(each) for each in product(range(10), range(10), range(4)) if each[0] >= 7]
    covered, naive = [], []
    for seed in range(100):
        given = TOY | {"players": 4, "seed": seed, "strategies": TWINS}
        result = ms.simulate(games=800, rows=True, **given)
        mean = result.estimate("score", where="points_left >= 7").iloc[0]
        rate = result.estimate("points_right > 7").iloc[0]
        covered.append([holds(mean, np.mean(totals)), holds(rate, 0.2)])
        scores = result.rows.query("points_left >= 7").score
        naive.append(abs(scores.mean() - np.mean(totals)) < 1.96 * scores.sem())
    assert all(0.90 <= share <= 0.99 for share in np.mean(covered, axis=0))
    assert np.mean(naive) < 0.8


def test_it_agrees_with_pandas_and_with_the_built_in_tables():
    result = ms.simulate(games=600, rows=True, strategies=TWINS, **TOY)
    found = result.estimate("win", by={"seat": "seat", "rich": "score > 10"}, where="deal > 5")
    rows = result.rows.query("deal > 5")
    groups = rows.groupby(["seat", rows.score > 10]).win
    assert list(found) == ["seat", "rich", "estimate", "estimate_low", "estimate_high", "rows"]
    assert np.allclose(found.estimate, groups.mean()) and found.rows.tolist() == [*groups.size()]
    ours = result.estimate("win", by="seat")[["estimate", "estimate_low", "estimate_high"]]
    assert np.allclose(ours, result.seats[["win_rate", "win_rate_low", "win_rate_high"]])
    best = result.estimate(lambda rows: rows.groupby("game").score.max()).estimate[0]
    assert best == pytest.approx(result.rows.groupby("game").score.max().mean())
    assert result.estimate("win", where="score < 0").empty


@pytest.mark.parametrize("command", SMALL_STUDIES)
def test_every_study_answers_alike_live_and_stored(command):
    live = small_study(command).estimate("score", by="seat")
    small_study(command, out="run")
    pd.testing.assert_frame_equal(ms.load("run").estimate("score", by="seat"), live)
    assert len(live) and not live.iloc[:, :-4].duplicated().any()


def test_each_set_of_rules_gets_its_own_rows():
    result = ms.compare(changes="faces=2", second_level="none", games=2000, **TOY)
    found = result.estimate("points_left").set_index("change")
    assert holds(found.loc["(base)"], 4.5) and holds(found.loc["faces=2"], 0.5)
    for name, faces in (("a", 10), ("b", 2)):
        ms.simulate(set={"faces": faces}, games=2000, out=name, **TOY)
    stored = ms.compare("a", "b").estimate("points_left")
    assert stored.run.tolist() == ["a", "b"] and np.allclose(stored.estimate, found.estimate)


def test_a_stored_run_is_read_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(batch, "_CHUNK_GAMES", 2000)
    peaks = []
    for games in (8000, 8000, 80_000):
        result = ms.simulate(games=games, out=f"run{len(peaks)}", **TOY)
        tracemalloc.start()
        assert result.estimate("win", by="seat").rows.sum() == 2 * games
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 2 * peaks[1]


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"expression": "scor"}, "did you mean 'score'"),
        ({"expression": lambda rows: rows.scor}, "did you mean 'score'"),
        ({"expression": "strategy"}, "must give numbers"),
        ({"expression": "score >"}, "cannot work out"),
        ({"expression": "score.mean()"}, "a value for each row"),
        ({"expression": "score / points_left"}, "divide by 0"),
        ({"expression": "win", "where": "score"}, "true or false"),
        ({"expression": "win", "where": "deal > deal.mean()"}, "only one deal's rows"),
        ({"expression": 3}, "neither an expression"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(asked, said):
    with pytest.raises(ms.InputError, match=said):
        ms.simulate(games=200, **TOY).estimate(**asked)


def test_a_result_pickles_without_its_code():
    copy = pickle.loads(pickle.dumps(ms.simulate(games=50, **TOY)))
    with pytest.raises(ms.InputError, match="out="):
        copy.estimate("win")


def test_a_metric_works_in_compare_sweep_and_balance():
    @ms.metric(unit="points")
    def left_when_even(rows):
        return rows.points_left.where(rows.points_right % 2 == 0)

    def lucky(rows):
        return rows.points_left >= 5

    both = ms.compare(changes="faces=20", metrics=[lucky, "left_when_even"], games=4000, **TOY)
    effects = both.effects.set_index("metric")
    assert holds(effects.loc["lucky"], 0.25, "difference")
    assert holds(effects.loc["left_when_even"], 5, "difference")
    assert "raises lucky from" in both.findings[0] and " pp" in both.findings[0]
    cells = ms.sweep(vary="faces=10,25", metrics=lucky, games=4000, **TOY).cells
    assert holds(cells.iloc[0], 0.5, "value") and holds(cells.iloc[1], 0.8, "value")
    aim = {"targets": {lucky: "37.5%"}, "vary": "faces=6..12", "budget": "60k", "no_retune": True}
    assert ms.balance(games=40_000, **aim, **TOY).changes.after.tolist() == [8]


def test_a_loaded_metric_is_stored_with_the_rows_and_an_edit_is_noticed(tmp_path):
    (file := tmp_path / "mine.py").write_text(METRIC.format(5))
    asked = ["compare", "two-dice", "faces=20", "--load", known_truth.__file__, "--load", file]
    asked += ["--metric", "high", "--seed", 1, "--games"]
    live = run_json(*asked, 300, "--out", "run")
    assert live["definitions"][0]["definition"] == "The share of seats whose left die is high."
    with pytest.raises(ms.InputError, match="unknown metric 'high'"):
        ms.compare(changes="faces=20", metrics="high", **TOY)
    assert ms.resume("run", games=600).to_dict()["effects"] == run_json(*asked, 600)["effects"]
    file.write_text(METRIC.format(6))
    with pytest.raises(ms.InputError, match="the metric high has changed"):
        ms.resume("run", games=900)
    file.unlink()
    assert holds(ms.load("run").effects.iloc[0], 0.25, "difference")
    assert "metric_high" in pd.read_csv(ms.export("run", "rows.csv").files[0])


def test_a_metric_may_not_take_a_built_in_name_or_read_other_deals():
    def mean_pick(rows):
        return rows.score

    with pytest.raises(ms.InputError, match="both named mean_pick"):
        ms.sweep(vary="faces=2,3", metrics=mean_pick, **TOY)
    games_own = ms.sweep(vary="faces=2,3", metrics="mean_pick", **TOY)
    assert set(games_own.cells["metric"]) == {"mean_pick"}

    def above_average(rows):
        return rows.score - rows.score.mean()

    with pytest.raises(ms.InputError, match="only one deal's rows"):
        ms.sweep(vary="faces=2,3", metrics=above_average, games=100, **TOY)
