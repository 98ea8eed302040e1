"""Runs studies of the game whose truth is known, and reads their results."""

from pathlib import Path

import meeplesim as ms

DICE_FILE = Path(__file__).with_name("known_truth.py")


def of_dice(command, *arguments, **more):
    usual = {"load": DICE_FILE, "games": 4000, "seed": 1, "workers": 1}
    usual |= {"second_level": "none"} if command == "compare" else {}
    return getattr(ms, command)("two-dice", *arguments, **usual | more)


def row(table, **wanted):
    for column, value in wanted.items():
        table = table[table[column] == value]
    assert len(table) == 1
    return table.iloc[0]


def told(result):
    return " ".join(result.findings)
