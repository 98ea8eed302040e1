"""`routes`, on a game whose routes are known."""

import pytest

import meeplesim as ms
from meeplesim._src.analysis.adapt import players
from tests.command_line import refusal
from tests.studies import trades

TRADES = {"game": "trades", "load": trades.__file__, "seed": 1, "workers": 1}


@pytest.mark.slow
def test_a_route_is_viable_at_one_count_and_weak_at_another():
    result = ms.routes(players="all", budget=4000, repeats=4, lean=4, games=20_000, **TRADES)
    rows = result.routes.set_index(["players", "source"])
    assert rows.verdict[3, "mining"] == "weak" and rows.win_rate_high[3, "mining"] < 0.25
    assert rows.verdict[3, "farming"] == "not reached"  # the balanced player farms already
    assert rows.verdict[2, "mining"] == "viable"
    assert "mining is viable with 2 but weak with 3 players" in result.findings[0]
    assert set(rows.verdict[:, "inheritance"]) == {"not reached"}
    assert rows["shift"][3, "mining"] == pytest.approx(4 * (5 + 2.5), rel=0.1)
    shifts = result.shifts.set_index(["players", "route", "source"])["shift"]
    assert shifts[3, "mining", "farming"] == pytest.approx(-4 * (10 + 2.5), rel=0.1)


def test_a_stored_run_is_extended_without_training_again(monkeypatch):
    asked = {"sources": "Mining", "players": 3, "budget": 200, "repeats": 2} | TRADES
    longer = ms.routes(games=1200, **asked).to_dict()["routes"]
    ms.routes(games=600, out="run", **asked)
    monkeypatch.setattr(players, "trained", None)
    assert ms.resume("run", games=1200).to_dict()["routes"] == longer


def test_bad_input_is_refused():
    asked = ["routes", "trades", "--load", trades.__file__]
    assert "did you mean 'mining'" in refusal(*asked, "--source", "minig")
    assert "lean must be" in refusal(*asked, "--lean", "1")
    assert "one -s" in refusal(*asked, "-s", "random", "-s", "search")
