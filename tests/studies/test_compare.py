"""`compare`'s ranking, its chosen metrics, its nudges, and two stored runs."""

import shlex

import pytest

import meeplesim as ms
from meeplesim._src.sim.play import batch
from tests.command_line import refusal, run_json
from tests.studies.reading import of_dice, row, told

FIGURES = ["difference", "difference_low", "difference_high"]


def width(effect):
    return effect.difference_high - effect.difference_low


def test_changes_are_ranked_by_their_effect_and_equals_share_a_rank():
    changes = ["salt=1", "prize=1", "prize=4", "colour=blue", "prize=7"]  # +0, 7, 16, 5 and 7
    result = of_dice("compare", changes, metrics="mean_score")
    ranks = dict(zip(result.ranking["change"], result.ranking["rank"], strict=True))
    assert list(ranks.items()) == [
        ("prize=4", 1), ("prize=1", 2), ("prize=7", 2), ("colour=blue", 4), ("salt=1", 5)
    ]  # fmt: skip
    assert result.findings[0] == "Of the 5 changes, prize=4 has the largest effect."
    assert "Not found to move any headline metric: salt=1." in told(result)


def test_who_wins_comes_before_a_larger_effect_on_the_scores():
    result = of_dice("compare", "faces=40", "bonus=0,1,0", "prize=4")
    assert result.findings[0].startswith("bonus=0,1,0 raises seat 2's win rate from")
    assert result.findings[1].startswith("faces=40: no detectable effect on any seat's win rate")
    assert result.findings[2].startswith("prize=4")
    (axes,) = result.plot().axes
    drawn = [line.get_xdata()[0] for line in axes.lines if len(line.get_xdata()) == 1]
    favoured = row(result.effects, change="bonus=0,1,0", metric="win_rate", of="seat 2")
    assert axes.get_xlabel() == "win rate (%)" and max(drawn) == pytest.approx(100 * favoured.value)


def test_no_change_is_called_the_largest_among_equals():
    result = of_dice("compare", "prize=3", "prize=5", "prize=1", "salt=1", metrics="mean_score")
    assert "the largest effect is that of one of prize=3 and prize=5" in result.findings[0]


def test_chosen_metrics_are_judged_alone_with_narrower_intervals():
    every, one = (of_dice("compare", "faces=12", metrics=names) for names in (None, "mean_score"))
    assert one.comparisons == 1 and one.effects["metric"].tolist() == ["mean_score"]
    wide, narrow = (row(each.effects, metric="mean_score") for each in (every, one))
    assert narrow.difference == wide.difference and width(narrow) < 0.7 * width(wide)
    assert narrow.difference_low < 2 < narrow.difference_high


def test_nudging_moves_every_option_both_ways_within_its_range():
    result = of_dice("compare", nudge=True, set="prize=2", metrics="mean_score", games=1000)
    steps = result.ranking.groupby("option")["change"].agg(set).to_dict()
    assert steps == {
        "rounds": {"rounds=2"},
        "salt": {"salt=1"},
        "faces": {"faces=8", "faces=12"},
        "bonus": {"bonus=[1]"},
        "jackpots": {"jackpots=1"},
        "toll": {"toll=1"},
        "prize": {"prize=1", "prize=3"},
        "colour": {"colour=green", "colour=blue"},
    }
    assert result.findings[0] == "Of the 8 options, rounds has the largest effect."
    assert run_json(*shlex.split(result.command)[1:])["ranking"] == result.to_dict()["ranking"]


def test_runs_on_the_same_deals_compare_as_if_played_together(monkeypatch):
    of_dice("simulate", out="a", games=3000)
    monkeypatch.setattr(batch, "_CHUNK_GAMES", 700)
    of_dice("simulate", out="b", games=2000, set="faces=12")
    stored, live = ms.compare("a", "b"), of_dice("compare", "faces=12", games=2000)
    assert stored.paired and "Of the 3,000 games in a, the 2,000 on shared" in stored.warnings[0]
    assert stored.effects[FIGURES].to_numpy() == pytest.approx(live.effects[FIGURES].to_numpy())
    assert run_json(*shlex.split(stored.command)[1:])["effects"] == stored.to_dict()["effects"]
    assert "</html>" in stored.to_html()


def test_runs_on_other_deals_are_not_paired():
    of_dice("simulate", out="a")
    for folder, seed in (("shared", 1), ("apart", 2)):
        of_dice("simulate", out=folder, set="colour=blue", seed=seed)
    paired, apart = (ms.compare("a", other, metrics="mean_score") for other in ("shared", "apart"))
    assert not apart.paired and apart.games_saved is None
    (exact,), (noisy,) = (each.effects.itertuples() for each in (paired, apart))
    assert exact.difference == pytest.approx(5) and width(exact) < 0.01
    # Two means of 16,000 scores, each of two dice (16.5) and a pick (1.25).
    assert width(noisy) == pytest.approx(2 * 1.96 * (2 * 17.75 / 16_000) ** 0.5, rel=0.05)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a"], "give exactly one more"),
        (["a", "a", "a"], "give exactly one more"),
        (["a", "three"], "no number of players in common"),
        (["a", "swept"], "holds a run of sweep"),
        (["a", "a", "--games", 5], "leave out games"),
        (["a", "a", "--metric", "mean_scor"], "mean_score"),
        (["a", "missing"], "missing"),
    ],
)
def test_runs_that_cannot_be_compared(arguments, message):
    of_dice("simulate", out="a", games=5)
    of_dice("simulate", out="three", games=5, players=3)
    of_dice("sweep", out="swept", games=5, vary="salt=1,2")
    assert message in refusal("compare", *arguments)
