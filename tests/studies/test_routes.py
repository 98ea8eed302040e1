"""`routes`, on a game whose routes are known."""

import pytest

import meeplesim as ms
from meeplesim._src.analysis.panel import workshop
from tests.command_line import refusal
from tests.studies import trades

TRADES = {"game": "trades", "load": trades.__file__, "seed": 1, "workers": 1}


@pytest.mark.slow
def test_a_route_that_is_always_worse_is_dead_and_the_better_one_dominant():
    result = ms.routes(players=3, budget=6000, repeats=3, lean=4, games=10_000, **TRADES)
    rows = result.routes.set_index("source")
    assert rows.verdict["mining"] == "dead" and rows.win_rate_high["mining"] < 0.25
    assert rows.verdict["farming"] == "dominant" and rows.verdict["inheritance"] == "viable"
    assert "Dead: mining" in result.findings[0]
    shifts = result.shifts.set_index(["route", "source"])["shift"]
    assert shifts["mining", "mining"] == pytest.approx(4 * (5 + 2.5), rel=0.1)
    assert shifts["mining", "farming"] == pytest.approx(-4 * (10 + 2.5), rel=0.1)


@pytest.mark.slow
def test_a_stored_run_is_extended_without_training_again(monkeypatch):
    asked = {"sources": "Mining", "players": 3, "budget": 200, "repeats": 2} | TRADES
    longer = ms.routes(games=1200, **asked).to_dict()["routes"]
    ms.routes(games=600, out="run", **asked)
    monkeypatch.setattr(workshop, "Course", None)
    assert ms.resume("run", games=1200).to_dict()["routes"] == longer


def test_bad_input_is_refused():
    asked = ["routes", "trades", "--load", trades.__file__]
    assert "did you mean 'mining'" in refusal(*asked, "--source", "minig")
    assert "lean must be" in refusal(*asked, "--lean", "1")
    assert "--plain" in refusal(*asked, "--plain")
