"""`moves`, against a game whose truth is known by counting."""

import re
from functools import cache

import numpy as np
import pytest

import meeplesim as ms
from tests.small import EXAMPLES
from tests.studies import boast
from tests.studies.boast import BOAST, GEM, NAP, REST, WORK, every_game, true_gain


def weighed(kinds=None, **more):
    given = {"players": 3, "games": 6000, "seed": 1, "second_level": "none", "workers": 1}
    return ms.moves("boast", kinds, load=boast.__file__, **given | more)


@cache
def usual():
    return weighed(second_level="random")


def holds(row, column, truth):
    return row[f"{column}_low"] <= truth <= row[f"{column}_high"]


def test_a_move_that_only_leaders_are_offered_wins_often_and_yet_is_harmful():
    result = usual()
    row = result.moves.set_index("kind").loc["boast"]
    assert row.win_rate_when_taken_low > 0.5
    assert row.worth_high < 0 and holds(row, "worth", -true_gain(3, {BOAST: WORK}))
    assert holds(row, "worth_points", -true_gain(3, {BOAST: WORK}, of=2))
    assert (row.verdict, row.offered) == ("harmful", row.taken)
    assert any("not because of it" in finding for finding in result.findings)


def test_a_strategys_habits_are_named():
    rows = usual().moves.set_index("kind")
    verdicts = {
        "work": "relied on",
        "nap": "never used",
        "rest": "never used",
        "fly": "never offered",
    }
    assert rows.verdict.drop("boast").to_dict() == verdicts
    assert holds(rows.loc["work"], "worth", -true_gain(3, {WORK: REST}))
    assert holds(rows.loc["nap"], "always", true_gain(3, {WORK: NAP, BOAST: NAP}))
    assert rows.loc["nap"].worth == 0
    second = usual().second_level.set_index("kind")
    assert second.loc["nap"].second_verdict == "harmful"
    assert any(f.startswith("With random") and "nap is harmful" in f for f in usual().findings)


def test_intervals_cover_the_truth():
    truth = -true_gain(2, {BOAST: WORK})
    rows = [weighed("boast", players=2, games=500, seed=seed).moves.iloc[0] for seed in range(60)]
    assert sum(holds(row, "worth", truth) for row in rows) >= 54
    spread = np.std([row.worth for row in rows])
    assert np.mean([row.worth_high - row.worth for row in rows]) < 3 * spread


def test_a_card_is_not_credited_with_the_luck_of_the_seat_that_gets_it():
    rows, (cards, wins, _) = usual().cards.set_index("card"), every_game(3)
    has_badge, has_gem = cards == boast.BADGE, cards == GEM
    plain_difference = wins[has_badge].mean() - wins[~has_badge].mean()
    centred = has_badge - has_badge.mean(0)
    within_seats = (centred * wins).sum() / (centred**2).sum()
    assert holds(rows.loc["badge"], "worth", within_seats)
    assert not holds(rows.loc["badge"], "worth", plain_difference)
    assert holds(rows.loc["gem"], "worth", wins[has_gem].mean() - wins[~has_gem].mean())
    assert holds(rows.loc["gem"], "held", 0.25)


def test_a_strategy_that_ignores_the_bar_gets_no_worth():
    stubborn = weighed("boast", strategies="proud:stubborn=1")
    row = stubborn.moves.iloc[0]
    assert row.verdict == "not measured"
    assert np.isnan(row.worth)
    assert "no second choice" in stubborn.warnings[0]


def test_where_nothing_else_is_legal_the_move_stands_and_is_counted():
    row = weighed("any", games=100).moves.iloc[0]
    assert (row.offered, row.no_choice, row.stood, row.worth) == (300, 300, 300, 0)
    assert row.verdict == "forced"


def test_only_the_first_strategy_is_counted_and_barred():
    row = weighed("work", strategies=["proud", "random"], games=300).moves.iloc[0]
    assert row.offered == 300 and row.replaced == row.taken


def test_a_split_shares_out_a_kind_and_a_function_can_name_the_same_moves():
    kinds = ["work", "work by score", "work(hand[gem]>0)", "gem_holder_works", "work(score=3..4)"]
    rows = weighed(kinds, games=500).moves.set_index("kind")
    parts = rows[rows.split == "work by score"]
    assert parts.value.tolist() == ["0", "1", "3", "4", "6", "7"]
    assert parts.taken.sum() == rows.taken["work"]
    assert rows.taken["work(score=3..4)"] == parts.taken.iloc[2:4].sum()
    same = rows.loc[["work(hand[gem]>=1)", "gem_holder_works"], ["offered", "taken", "worth"]]
    assert same.iloc[0].tolist() == same.iloc[1].tolist() and same.taken.iloc[0] > 0


def test_a_function_that_fails_is_named_with_its_line():
    def divides(view, move):
        return 1 // view.table.score[view.table.seat]

    with pytest.raises(ms.RunError, match=r"function divides failed.*test_moves\.py, line \d+"):
        weighed(divides, games=50)


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("bost", "boast"),
        ("work by scor", "score"),
        ("work(score=high)", "whole number"),
        ("work(score=4..3)", "backwards"),
        ("work(hand>0)", "pick one, as in hand[gem]"),
        ("work(score", "write it as"),
        (lambda view, move: True, "made with def"),
    ],
)
def test_a_bad_kind_is_refused_with_its_cause(kind, said):
    with pytest.raises(ms.InputError, match=re.escape(said)):
        weighed(kind)


def test_a_stored_run_gives_the_same_and_can_be_extended():
    def tables(result):
        return {key: result.to_dict()[key] for key in ("moves", "cards", "second_level")}

    live = weighed(games=300, second_level="random", out="run")
    assert tables(ms.load("run")) == tables(live)
    longer = weighed(games=600, second_level="random", workers=2)
    assert tables(ms.resume("run", games=600)) == tables(longer)


def test_a_game_that_names_no_kinds_has_one_for_each_move():
    result = ms.moves("lantern-market", load=EXAMPLES / "lantern_market.py", games=200, seed=1)
    rows = result.to_dict()["moves"]
    assert [row["kind"] for row in rows] == [f"move {number}" for number in range(10)]
    assert rows[0].keys() >= {"offered", "taken", "win_rate_when_taken", "worth", "worth_ci"}
    assert sum(row["taken"] for row in rows) == 200 * 4 * 6
    assert "hand[9]" in set(result.hands.hand) and "worth" in result.figures


def test_probes_leave_the_games_as_they_are():
    given = {"players": 3, "games": 50, "seed": 2}
    ms.moves("cardcassonne", "claim by cards_played", second_level="none", out="run", **given)
    free = ms.simulate("cardcassonne", rows=True, **given).rows
    taken = ms.load("run").moves.taken
    assert taken.tolist() == [free[f"tally_claims_{cards}"].sum() for cards in range(len(taken))]
    assert taken.sum() == free.rounds.sum()
