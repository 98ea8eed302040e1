"""The studies' sentences, read against a game whose truth is known."""

import re

import pytest

import meeplesim as ms
from tests.studies.reading import DICE_FILE, of_dice, row, told

EQUAL = "equal as far as these games show"
FAIR = {"bonus": [0, 0, 0, 0]}
TWINS = [f"picker:name={number}" for number in range(4)]


@pytest.mark.parametrize(
    ("bonus", "pattern"),
    [
        ([0], r"No seat is detectably favoured: each is within [\d.]+ pp of a fair 25%\.$"),
        ([3, 0], rf"Seat 1 wins 4\d.*fair 25%; seats 2 to 4 are {EQUAL}, with"),
        ([0, 8, 0], rf"Seat 2 wins (79|80).*; seats 1, 3 and 4 are {EQUAL}, with"),
        ([5, 5, 0, 5], rf"Seat 3 wins \d\..*; seats 1, 2 and 4 are {EQUAL}, with"),
        ([4, 4, 0], rf"Seats (1 and 2|3 and 4) win .*{EQUAL}; seats (3 and 4|1 and 2) are {EQUAL}"),
        ([9, 5, 3, 0], r"Seat 1 wins .*; seat 4 does worst, with [^;]*$"),
    ],
)
def test_seats_are_ranked_only_as_far_as_they_differ(bonus, pattern):
    assert re.match(pattern, of_dice("simulate", set={"bonus": bonus}).findings[0])


def test_equal_sources_are_called_equal():
    sentence = of_dice("simulate").findings[-1]
    assert sentence.startswith(
        f"Winners gain most on the others from left and right, which are {EQUAL}"
    )
    assert ", then from other: " in sentence


def test_equal_strategies_are_called_equal():
    sentence = of_dice("simulate", strategies=["picker:least=4", *TWINS[1:3]]).findings[0]
    assert sentence.startswith("picker:least=4 wins 6")
    assert sentence.endswith(f"picker:name=1 and picker:name=2 are {EQUAL}.")


def test_the_least_fair_count_is_named_first_and_the_counts_follow_in_order():
    findings = of_dice("simulate", players="4,2,3", set={"bonus": [0, 0, 0, 6]}).findings
    assert findings[0].startswith("The game is least fair with 4 players")
    assert findings[1].startswith("2 players: No seat is detectably favoured")
    assert findings[2].startswith("3 players: No seat is detectably favoured")
    assert findings[3].startswith("4 players: Seat 4 wins 6")


def test_no_count_is_called_the_least_fair_among_fair_ones():
    findings = of_dice("simulate", players="2-4", set=FAIR).findings
    assert findings[0] == "No seat is detectably favoured at any player count."


def test_a_middle_seat_leads_a_comparison():
    result = of_dice("compare", "bonus=1,8,0")
    assert re.match(r"bonus=1,8,0 raises seat 2's win rate from 2\d.* to 7\d", result.findings[0])
    gap = row(result.effects, metric="seat_gap")
    assert gap.verdict == "higher" and gap.difference_low > 0.6


def test_a_middle_seat_leads_a_sweep():
    first = of_dice("sweep", vary="bonus[2]=0,4,8", set=FAIR).findings[0]
    assert re.match(r"Seat 2's win rate rises from 2\d.* at bonus\[2\]=0 to (79|80).*=8\.", first)


def test_a_middle_seat_that_depends_on_a_guess_is_named(tmp_path):
    guess = 'assumed="Unseen.", plausible=[[6, 9, 0]], help="Points for each seat."'
    source = DICE_FILE.read_text(encoding="utf-8").replace('help="Points for each seat."', guess)
    (tmp_path / "guessed.py").write_text(source.replace("IntegerList([0]", "IntegerList([6, 0]"))
    result = of_dice("assumptions", load=tmp_path / "guessed.py")
    assert row(result.claims, finding="seat 2 wins under its fair share").verdict == "depends"
    assert row(result.claims, finding="seat 3 wins under its fair share").verdict == "holds"
    assert (
        row(result.claims, finding="winners gain most from the scoring of “other”").verdict
        == "holds"
    )
    assert next(each for each in result.findings if "depends on bonus" in each).startswith("Seat 2")


def test_balance_can_aim_at_the_gap_between_seats():
    aim = {"targets": "seat_gap=0", "tolerance": "5%", "budget": 40_000, "no_retune": True}
    result = of_dice("balance", vary="bonus[2]=0..4", set={"bonus": [2, 0, 2]}, games=20_000, **aim)
    assert result.verdict == "met" and result.changes["after"][0] == (2, 2, 2)


def test_an_event_too_rare_to_be_seen_is_not_ruled_out():
    result = of_dice("compare", "jackpots=1", games=1000)
    score, truth = row(result.effects, metric="mean_score"), 100 / 100_000
    assert score.difference == 0 and score.difference_low < truth < score.difference_high
    assert "A rare event, in up to 1 deal in 333, could have gone unseen." in result.findings[0]


@pytest.mark.parametrize(
    ("vary", "pattern"),
    [
        ("prize=0..4", r"rises from [^;]* at prize=0 to [^;]* at prize=4\.$"),
        ("prize=4..8", r"falls from [^;]* at prize=4 to [^;]* at prize=8\.$"),
        ("prize=8,6,4", r"falls from [^;]* at prize=4 to [^;]* at prize=8\.$"),
        ("prize=0..8:2", r"rises from .* at prize=0 to .*=4; it falls from .*=4 to .*=8\.$"),
        ("colour=red,green,blue", r"depends on colour: it is 10\..* and 15\..* at colour=blue\.$"),
    ],
)
def test_a_sweep_tells_the_direction_along_its_axis(vary, pattern):
    first = of_dice("sweep", vary=vary, metrics="mean_score").findings[0]
    assert re.match(f"The average score {pattern}", first)


def test_a_sweep_is_repeated_at_a_second_level():
    """A later seat's toll costs 1.5 points with the low picker, and 7.5 with `random`."""
    result = of_dice("sweep", vary="toll=0,1", metrics="mean_score", players=2, second_level=True)
    found = row(result.levels, metric="mean_score")
    assert (found.difference, found.second_difference) == pytest.approx((-0.75, -3.75), abs=0.1)
    assert found.agreement == "differs in size" and "skill levels disagree" in told(result)


def test_a_tournament_names_no_winner_among_equals():
    first = of_dice("tournament", strategies=[*TWINS[:3], "picker:spread=1"]).findings[0]
    assert first.startswith(
        f"No clear winner: the ratings of {', '.join(TWINS[:2])} and {TWINS[2]}"
    )


def test_a_champions_closest_match_is_named_only_if_it_is_closer():
    field = ["picker:least=4", *TWINS[:2]]
    assert "closest" not in of_dice("tournament", strategies=field).findings[0]
    first = of_dice("tournament", strategies=[*field, "picker:least=3"]).findings[0]
    assert "Its closest match is with picker:least=3" in first


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "arguments", "claim"),
    [
        ("simulate", {"players": "3-5"}, r"players: Seats? \d"),
        ("simulate", {"strategies": TWINS}, r"of its games, against"),
        ("compare", {"changes": ["salt=1", "salt=2"]}, r"raises|lowers"),
        ("sweep", {"vary": "salt=1..3"}, r"rises|falls"),
        ("tournament", {"strategies": TWINS}, r"beats|rates highest"),
    ],
)
def test_where_nothing_differs_at_most_one_run_in_twenty_claims_it(command, arguments, claim):
    """30 runs with a true rate of 5% give over 4 claims less than twice in a hundred times."""
    runs = (of_dice(command, games=400, seed=seed, **arguments) for seed in range(30))
    assert sum(bool(re.search(claim, told(result))) for result in runs) <= 4


def test_a_game_in_which_nobody_scores_has_results():
    result = ms.simulate("lost-cities", set="expedition_cost=45", games=20, seed=1, workers=1)
    assert row(result.metrics, metric="tie_rate").value == 1
    assert "The average score is 0" in repr(result) and "</html>" in result.to_html()


def test_a_games_own_metric_is_in_the_terminal():
    assert re.search(r"(?i)mean pick +1\.(49|50)\d* ± ", repr(of_dice("simulate", games=20_000)))
