"""The balance studies and the ways to rank strategies."""

import json
import re

import pytest

import meeplesim as ms
from tests.command_line import run
from tests.small import EXAMPLES, SMALL_STUDIES, small_study
from tests.storage.runs import numbers
from tests.studies import trades
from tests.studies.reading import row

CARDS, BOARD = "cardcassonne", "lost-cities-board"
QUICK = {"strategies": "greedy", "seed": 1}


def test_a_variant_equal_to_the_base_differs_by_exactly_0():
    result = ms.compare(CARDS, "joker_points=10", strategies=["expert", "greedy"], games=400)
    differences = result.effects[["difference", "difference_low", "difference_high"]].dropna()
    assert len(differences) > 30 and (differences == 0).all(axis=None)
    assert "exactly 0" in result.findings[0]


def test_compare_measures_a_known_effect_and_what_pairing_saved():
    result = ms.compare(CARDS, {"richer": {"joker_points": 30}}, games=4000, **QUICK)
    score = row(result.effects, metric="mean_score")
    jokers = ms.simulate(CARDS, games=4000, **QUICK).points
    # greedy ignores the option, so it plays the very same games.
    assert score.difference == pytest.approx(2 * row(jokers, by="strategy", source="jokers").points)
    assert score.verdict == "higher" and score.pairing_gain > 10
    assert result.games_saved > 0 and "Pairing saved about" in result.findings[-1]


def test_compare_names_side_effects_and_bounds_what_it_cannot_detect():
    (finding, *_) = ms.compare(CARDS, "no-wilds", games=1000, **QUICK).findings
    assert "a round fewer (5, not 6)" in finding
    assert finding.startswith("no-wilds: no detectable effect on any seat's win rate (at most ±")


def test_more_comparisons_widen_the_intervals():
    def width(*changes):
        effects = ms.compare(CARDS, *changes, games=500, second_level="none", **QUICK).effects
        found = row(effects, change="no-wilds", metric="winning_margin")
        return found.difference_high - found.difference_low

    assert width("no-wilds", *(f"jokers={n}" for n in range(3, 12))) > 1.1 * width("no-wilds")


def test_compare_flags_an_effect_that_depends_on_skill():
    result = ms.compare(BOARD, "hand_size=10", games=3000, seed=1)
    assert row(result.levels, metric="mean_score").agreement == "opposite"
    assert any("skill levels disagree" in finding for finding in result.findings)
    assert "with other computer players" in result.warnings[0] and "reverse" in result.warnings[0]


def test_compare_runs_the_counts_at_which_a_change_is_possible():
    result = ms.compare(CARDS, "rounds=8", "jokers=3", players="2-4", games=100, **QUICK)
    assert set(result.changes.query("change == 'rounds=8'")["players"]) == {2, 3}
    assert [(each["what"], each["players"]) for each in result.skipped] == [("rounds=8", 4)]


def test_retuning_gives_the_base_and_each_change_the_same_budget():
    arguments = {"strategies": ["late", "greedy"], "games": 200, "second_level": "none", "seed": 1}
    result = ms.compare(CARDS, "joker_points=10", retune=True, budget=4000, repeats=2, **arguments)
    tuned = result.retuned.query("strategy == 'late' and repeat == 1")["tuned"]
    assert len(tuned) == 2 and tuned.nunique() == 1 and tuned.iloc[0].startswith("late:")
    assert (result.effects["difference"].dropna() == 0).all()


@pytest.mark.parametrize(
    ("vary", "setting", "options"),
    [
        ("hand_size=6..8", "hand_size=7", {"hand_size": 7}),
        ("point_tiles[2]=0,40", "point_tiles[2]=40", {"point_tiles": [5, 40, 10, 10, 10, 15, 15]}),
        ("point_tiles*=1,0.5", "point_tiles*=0.5", {"point_tiles": [3, 3, 5, 5, 5, 8, 8]}),
        ("direction=ascending,either", "direction=either", {"direction": "either"}),
    ],
)
def test_a_cell_of_a_sweep_is_that_simulation(vary, setting, options):
    cells = ms.sweep(BOARD, vary=vary, metrics="mean_score", games=200, **QUICK).cells
    alone = ms.simulate(BOARD, set=options, games=200, **QUICK).metrics
    assert row(cells, setting=setting).value == row(alone, metric="mean_score").value


def test_a_sweep_of_a_parameter_and_an_option_says_its_size_first():
    vary = ["--vary", "early.after_cards=0..2", "--vary", "rounds=5,10,11"]
    done = run("sweep", CARDS, "-s", "early", "-s", "greedy", *vary, "--games", 100)
    assert done.stderr.startswith("Sweeping 6 cells: 600 games in all.")
    assert "rounds=11 is impossible with 2 players" in done.stderr
    assert "early (varied)" in " ".join(done.stdout.split())


def test_skill_climbs_the_ladder_and_its_shares_add_up():
    result = ms.skill(BOARD, games=4000, seed=1)
    assert result.ladder[["name", "against"]].to_numpy().tolist() == [
        ["greedy", "random"],
        ["expert", "greedy"],
    ]
    assert (result.ladder["win_rate_low"] > 0.55).all()
    shares = result.variance[["cards", "seat", "strategy", "rest"]]
    assert shares.sum(axis=1).tolist() == pytest.approx([1, 1], abs=0.005)
    assert (result.variance["cards_low"] > 0).all()
    assert "depend on the line-up" in result.findings[-1]


def test_assumptions_tries_every_assumed_option_that_was_not_set():
    result = ms.assumptions(CARDS, strategies=["expert", "greedy"], games=2000, seed=1)
    assumed = ms.rules(CARDS).options.query("assumed")["option"]
    assert set(result.guesses["option"]) == set(assumed)
    assert row(result.claims, finding="expert wins over its fair share").verdict == "holds"
    assert any(
        "average score" in each and "depends on animal_points" in each for each in result.findings
    )
    known = ms.assumptions(CARDS, set="animal_points=3,6,9", games=100, **QUICK)
    assert set(known.guesses["option"]) == set(assumed) - {"animal_points"}


def test_a_finding_that_a_guess_overturns_is_named(tmp_path):
    file = tmp_path / "guessed.py"
    guess = 'ms.Integer(1, 0, 10, assumed="Unknown.", plausible=[2, 10], help='
    source = (EXAMPLES / "lantern_market.py").read_text(encoding="utf-8")
    file.write_text(source.replace("ms.Integer(1, 0, 10, help=", guess), encoding="utf-8")
    claims = ms.assumptions("lantern-market", load=file, games=5000, seed=1).claims
    found = row(claims, finding="winners gain most from the scoring of “lanterns”")
    assert (found.verdict, found.depends_on) == ("depends", ["savings=10"])


@pytest.mark.slow
def test_balance_evens_out_the_seats_and_writes_the_rules(tmp_path):
    file, search = tmp_path / "even.toml", {"vary": "seat_bonus=0..20", "budget": 300_000}
    result = ms.balance(BOARD, targets="seats", save=file, games=60_000, **search, **QUICK)
    assert result.verdict == "met" and result.targets["before"].max() > 0.26
    fresh = ms.simulate(BOARD, rules=file, strategies="greedy", games=60_000, seed=2).seats
    assert (fresh["win_rate"] - 0.25).abs().max() < 0.01


@pytest.mark.parametrize(("turns", "verdict", "after"), [(96, "met", 4), (500, "missed", None)])
def test_balance_meets_a_length_or_says_that_it_cannot(turns, verdict, after):
    search = {"vary": "rounds=1..6", "budget": 2000, "games": 200}
    result = ms.balance(CARDS, targets={"turns": turns}, **search, **QUICK)
    assert result.verdict == verdict
    assert [each["after"] for each in result.to_dict()["changes"]] == [after] * bool(after)
    assert ("out of reach" in result.findings[0]) == (verdict == "missed")


@ms.strategy(trades.GAME, params={"trade": ms.Integer(0, 0, 2, help="Its only move.")})
def always(view):
    """It uses no chance, so every order of entry plays the same games."""
    return view.params.trade


def test_a_tournament_does_not_depend_on_the_order_of_entry():
    entered = [(always, {"trade": trade}) for trade in (trades.BEG, trades.FARM, trades.MINE)]
    table = {"set": "mine_wage=5", "games": 400, "seed": 1}
    one, other = (
        ms.tournament(trades.GAME, strategies=s, **table) for s in (entered, entered[::-1])
    )
    assert one.ratings["name"].tolist() == other.ratings["name"].tolist()
    assert one.ratings["name"].tolist()[1:] == ["always:trade=1", "always:trade=2"]
    columns = ["rating", "rating_low", "rating_high"]
    assert one.ratings[columns].to_numpy() == pytest.approx(other.ratings[columns].to_numpy())
    assert one.ratings["rating"].is_monotonic_decreasing and one.ratings["rating"][0] > 100
    assert one.matrix["win_share"].tolist() == pytest.approx(other.matrix["win_share"].tolist())


def test_a_tournament_names_rock_paper_scissors():
    result = ms.tournament(CARDS, strategies=["greedy", "late", "bluffer"], games=4000, seed=1)
    assert result.cycles["cycle"].tolist() == [["bluffer", "greedy", "late"]]
    assert "Rock, paper, scissors: bluffer beats greedy" in result.findings[1]


@pytest.mark.parametrize(
    ("first", "second", "games", "verdict"),
    [
        ("expert", "greedy", None, "stronger"),
        ("random", "greedy", None, "weaker"),
        ("late", "late:windfall=60", None, "within_margin"),
        ("late", "late:windfall=60", 100, "undecided"),
    ],
)
def test_a_duel(first, second, games, verdict):
    result = ms.duel(CARDS, first, second, margin="5%", games=games, seed=1)
    assert result.verdict == verdict and result.games < 20_000


def test_tuning_finds_a_gain_that_holds_on_other_deals():
    arguments = {"strategies": "greedy", "budget": 20_000, "games": 2000, "seed": 1}
    result = ms.tune(CARDS, "crowds:claim_at=5", vary="claim_at=5..80", **arguments)
    assert result.confirmation["gain_low"][0] > 0.2
    again = ms.simulate(
        CARDS, strategies=[result.recommended, "greedy"], players=4, games=2000, seed=2
    )
    assert again.strategies["win_rate"][0] > result.confirmation["win_rate_before"][0] + 0.2


@pytest.mark.parametrize("command", SMALL_STUDIES)
def test_every_study_is_stored_reported_and_extended(command, tmp_path):
    whole = small_study(command, games=400)
    live = small_study(command, games=200, out=tmp_path / "run")
    assert ms.load(tmp_path / "run").to_dict() == live.to_dict()
    assert numbers(ms.resume(tmp_path / "run", games=400)) == numbers(whole)


@pytest.mark.parametrize("command", SMALL_STUDIES)
def test_every_study_puts_player_counts_side_by_side(command):
    result = small_study(command, players="2-3")
    tables = [table for name, table in result.tables.items() if name != "rules"]
    assert result.players == [2, 3]
    assert any(set(table.get("players", [])) == {2, 3} for table in tables)


@pytest.mark.parametrize("command", SMALL_STUDIES)
def test_every_study_copes_with_a_single_deal(command):
    result = small_study(command, games=1)
    assert json.loads(result.to_json())["findings"] == result.findings != []
    assert not re.search(r"\b(nan|inf)\b", repr(result))
    claims = r"\b(raises|lowers|rises|falls|beats|does best|does worst|is stronger|Tuning gains)\b"
    assert not re.search(claims, " ".join(result.findings))


def test_skill_gives_the_seats_among_beginners_also_with_more_rungs_than_seats():
    ladder = ["random", "greedy", "expert"]
    result = ms.skill(CARDS, strategies=ladder, players=2, games=400, seed=1)
    rates = result.beginners.groupby("mistakes")["win_rate"]
    assert rates.sum().to_dict() == pytest.approx({0: 1, 0.3: 1})
    assert rates.first().nunique() == 2
