"""Roles, and the leads in a game without rounds."""

import csv
import dataclasses
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binom

import meeplesim as ms
from meeplesim._src.sim.basics.errors import RunError
from tests.studies.reading import chance, covers, of_race, race, row, told

STRONG_WITCH = {"might": [0, 2, 0, 0]}


@pytest.mark.parametrize(("players", "ways"), [(2, 12), (3, 24), (4, 24)])
def test_roles_take_every_seat_with_every_strategy_and_rival_equally_often(players, ways):
    table = {"players": players, "strategies": ["random", "caller"], "rows": True}
    rows = of_race("simulate", "factions", games=ways * players, **table).rows
    casts = rows.groupby("game")["role"].agg(tuple).value_counts()
    assert len(casts) == ways and set(casts) == {players}
    for _, own in rows.groupby("strategy", observed=True):
        counts = own.groupby(["role", "seat"], observed=False).size()
        assert counts.nunique() == 1 and len(counts) == 4 * players


def test_a_strong_role_is_not_taken_for_a_strong_seat_nor_the_reverse():
    strong_role = of_race("simulate", "factions", set=STRONG_WITCH).findings
    assert re.match(
        r"Witch wins (79|8\d).*against a fair 25%.* are equal as far as", strong_role[0]
    )
    assert strong_role[1].startswith("No seat is detectably favoured")
    strong_seat = of_race("simulate", "factions", set="bonus=2,0").findings
    assert strong_seat[0].startswith("No role is detectably off")
    assert re.match(r"Seat 1 wins (79|8\d)", strong_seat[1])


def test_match_ups_are_measured_and_drawn():
    result = of_race("simulate", "factions", players=2, set=STRONG_WITCH, games=12_000)
    truth = chance(8, 3) + binom.pmf(2, 8, 0.5) / 2
    assert covers(row(result.roles, name="Witch"), "win_rate", truth)
    assert covers(row(result.matchups, name="Knight", against="Witch"), "win_share", 1 - truth)
    assert covers(row(result.matchups, name="Monk", against="Knight"), "win_share", 0.5)
    assert "Of the 6 match-ups, 3 are uneven. Where Witch meets" in told(result)
    labels = [text.get_text() for text in result.plot("matchups").axes[0].get_yticklabels()]
    assert labels == ["Knight", "Witch", "=Rogue", "Monk"]


def test_equal_roles_are_called_unequal_in_at_most_one_run_in_twenty():
    table = {"players": 3, "games": 300, "set": "bonus=1,0"}
    runs = [told(of_race("simulate", "factions", seed=seed, **table)) for seed in range(20)]
    assert sum("No role is detectably off" not in each for each in runs) <= 3


def test_a_change_to_a_role_leads_a_comparison_and_balance_undoes_it():
    result = of_race("compare", "factions", "might=0,2,0,0")
    assert result.findings[0].startswith("might=0,2,0,0 raises Witch's win rate from 2")
    assert row(result.effects, metric="role_gap").verdict == "higher"
    aim = {"targets": "roles", "tolerance": "3%", "budget": 20_000, "no_retune": True}
    mended = of_race("balance", "factions", vary="might[2]=0..3", set=STRONG_WITCH, **aim)
    assert mended.verdict == "met" and mended.changes["after"][0] == (0, 0, 0, 0)
    assert "each role's win rate within 3 pp of 25%" in told(mended)


def test_in_a_cooperative_game_a_role_is_judged_against_the_average():
    together = {"cooperative": True, "won": race("rescue").won}
    game = dataclasses.replace(race("factions"), **together)
    result = of_race("simulate", game, players=2, set=STRONG_WITCH, games=6000)
    assert covers(row(result.roles, name="Witch"), "win_rate", chance(8, 4))
    assert covers(row(result.matchups, name="Knight", against="Monk"), "win_share", chance(8, 6))
    assert "Witch wins 6" in told(result) and "against an average of" in told(result)


def test_roles_are_stored_by_name_and_stay_text_in_a_spreadsheet():
    live = of_race("simulate", "factions", players="2,4", games=24, rows=True)
    of_race("simulate", "factions", players="2,4", games=12, out="run")
    assert ms.resume("run", games=24).rows.equals(live.rows)
    ms.export("run", "rows.csv")
    lines = csv.DictReader(Path("rows.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {line["role"] for line in lines} == {"Knight", "Witch", "'=Rogue", "Monk"}
    first = live.rows["role"][0]
    assert f"Seat 1 ({first}, caller)" in repr(ms.replay("run", number=1))


def test_a_role_that_is_none_of_the_games_is_an_error():
    def start(state, rules):
        state.table.role[1] = 7

    with pytest.raises(RunError, match=r"table\.role"):
        game = dataclasses.replace(race("factions"), start=start)
        ms.simulate(game, strategies="random", plain=True, games=1)


@pytest.mark.parametrize("laps", [10, 30, 200])
def test_standings_are_taken_at_each_tenth_of_a_game_after_equal_turns(laps):
    options = {"laps": laps, "coins": 0, "bonus": [0, 1, 2]}
    rows = of_race("simulate", "race", players=3, set=options, games=1, rows=True).rows
    taken = rows[[f"standing_at_{share}" for share in range(10, 100, 10)]].to_numpy()
    assert (taken == np.outer([1, 2, 3], taken[0])).all()
    assert taken[0] == pytest.approx(np.arange(1, 10) * laps / 10, abs=laps * 0.025)


def test_a_race_has_leads_comebacks_and_tension():
    result = of_race("simulate", "race", players=2, set="laps=10", games=8000, rows=True)
    # Each half of the game moves the gap by 40 coins, less 20.
    gaps = np.arange(1, 21)
    holds = chance(40, 21 - gaps) + binom.pmf(20 - gaps, 40, 0.5) / 2
    truth = np.average(holds, weights=binom.pmf(20 + gaps, 40, 0.5))
    assert covers(row(result.metrics, metric="leader_wins"), "value", truth)
    assert covers(row(result.leads, share_played=0.5), "comeback_rate", 1 - truth)
    assert result.leads["leader_wins"].is_monotonic_increasing
    assert "Whoever leads at halfway wins 7" in told(result)

    courses = result.rows.filter(like="standing").to_numpy().reshape(-1, 2, 10)
    gap = courses[:, 0] - courses[:, 1]
    is_behind = gap * gap[:, -1:] <= 0
    last_behind = np.where(is_behind, np.arange(1, 11), 0).max(1)
    tension = np.minimum(last_behind + 1, 10).mean() / 10
    assert row(result.metrics, metric="tension").value == pytest.approx(tension)
    assert result.leads["lead"].tolist() == pytest.approx(np.abs(gap).mean(0)[:-1])


def test_a_head_start_lowers_the_tension():
    effects = of_race("compare", "race", "bonus=1,0", players=2, set="laps=10").effects
    verdicts = dict(zip(effects["metric"], effects["verdict"], strict=True))
    assert [verdicts[m] for m in ("tension", "comeback_rate", "lead_changes")] == ["lower"] * 3


def test_a_standing_that_exists_only_at_the_end_still_plays():
    def standing(state, rules, seat):
        return state.table.score[seat] // int(state.table.over)

    game = dataclasses.replace(race("race"), standing=standing)
    result = ms.simulate(game, strategies="random", set="laps=4", games=50, seed=1, workers=1)
    assert np.isnan(row(result.metrics, metric="leader_wins").value)
