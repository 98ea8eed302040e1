"""Pig against its published solution."""

import runpy

import pytest

import meeplesim as ms
from tests.small import EXAMPLES

PUBLISHED = 0.5306


@pytest.fixture(scope="module")
def pig():
    return runpy.run_path(EXAMPLES / "pig.py", run_name="pig")


def test_value_iteration_gives_the_first_seat_the_published_chance(pig):
    assert round(pig["CHANCE"][0, 0, 0], 4) == PUBLISHED


def test_optimal_play_gives_it_too(pig):
    result = ms.simulate(pig["GAME"], strategies=[pig["optimal"]], games=400_000, seed=1, workers=1)
    first = result.seats.iloc[0]
    assert first.win_rate_low < PUBLISHED < first.win_rate_high < first.win_rate_low + 0.0035
