"""Runs studies of the games whose truth is known, and reads their results."""

from pathlib import Path

from scipy.stats import binom

import meeplesim as ms
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.strategies.loading import load_files

DICE_FILE = Path(__file__).with_name("known_truth.py")
RACE_FILE = DICE_FILE.with_name("outcomes_truth.py")


def _study(file, command, *arguments, **more):
    usual = {"load": file, "games": 4000, "seed": 1, "workers": 1}
    usual |= {"second_level": "none"} if command == "compare" else {}
    return getattr(ms, command)(*arguments, **usual | more)


def of_dice(command, *arguments, **more):
    return _study(DICE_FILE, command, "two-dice", *arguments, **more)


def of_race(command, name, *arguments, **more):
    return _study(RACE_FILE, command, name, *arguments, **more)


def race(name):
    load_files([RACE_FILE])
    return find_game(name)


def chance(coins, heads):
    """Of at least so many."""
    return binom.sf(heads - 1, coins, 0.5)


def covers(found, column, truth):
    """With half as much room again, since the tests ask this of many 95% intervals."""
    low, value, high = (found[column + end] for end in ("_low", "", "_high"))
    return value - 1.5 * (value - low) <= truth <= value + 1.5 * (high - value)


def row(table, **wanted):
    for column, value in wanted.items():
        table = table[table[column] == value]
    assert len(table) == 1
    return table.iloc[0]


def told(result):
    return " ".join(result.findings)
