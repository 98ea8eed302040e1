"""Options, their entries and their scales are set alike everywhere, by one validator."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import meeplesim as ms
from meeplesim._src.analysis.request.arguments import Request
from meeplesim._src.analysis.request.changes import read_changes
from meeplesim._src.analysis.request.vary import read_axes, rules_at
from tests.command_line import PROGRAM, refusal, run
from tests.storage.runs import numbers

BOARD = "lost-cities-board"
USUAL = Request(BOARD).rules(2).values["step_points"]


def by_set(setting):
    return Request(BOARD, set=setting).rules(2)


def by_change(setting, **base):
    request = Request(BOARD, **base)
    return read_changes(request.game, setting)[0].rules(request, 2)


def by_file(text):
    Path("house.toml").write_text(text, encoding="utf-8")
    return Request(BOARD, rules="house.toml").rules(2)


def by_vary(setting):
    request = Request(BOARD)
    (axis,) = read_axes(request, setting)
    return rules_at(request, 2, [axis], axis.values)


@pytest.mark.parametrize("read", [by_set, by_change, by_file, by_vary])
@pytest.mark.parametrize(
    ("setting", "table"),
    [
        ("step_points[9]=60", (*USUAL[:8], 60)),
        ("Step-Points [ 1 ] = 7", (7, *USUAL[1:])),
        ("step_points*=2", tuple(2 * points for points in USUAL)),
    ],
)
def test_a_part_of_a_table(read, setting, table):
    assert read(setting).given == {"step_points": table} and table != USUAL


def test_a_part_changes_what_the_earlier_layers_gave():
    assert by_set(["step_points[1]=7", "step_points*=0"]).values["step_points"] == (7, *[0] * 8)
    twice = by_change("step_points*=2", set="step_points*=2").values["step_points"]
    assert twice == tuple(4 * points for points in USUAL)
    whole = f"step_points={list(USUAL)}"
    assert by_change(whole, set="step_points[9]=60").values["step_points"] == USUAL
    assert by_file(f"step_points[9]=60\n[players.2]\n{whole}").values["step_points"] == USUAL


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("step_points[0]=1", "counted from 1"),
        ("step_points[99]=1", "counted from 1"),
        ("step_points[1]=x", "step_points[1] must be a whole number"),
        ("hand_size[1]=1", "has no entry [1]"),
        ("step_points[1]*=2", "only a whole table"),
        ("hand_size*=1000", "hand_size must be"),
        ("step_pints[1]=1", "did you mean 'step_points'"),
    ],
)
def test_a_wrong_part_is_refused(setting, cause):
    assert cause in refusal("simulate", BOARD, "--set", setting)


def test_the_command_reproduces_a_part_and_a_label_that_starts_with_a_dash():
    few = ("-s", "greedy", "--games", 20, "--second-level", "none", "--set", "hand_size*=0.9")
    first = json.loads(
        run("compare", "--json", *few, "--", "lost-cities", "-10%: hand_size=6").stdout
    )
    _, command, *words = shlex.split(first["command"])
    assert numbers(json.loads(run(command, "--json", *words).stdout)) == numbers(first)


WHOLE, TABLE = ms.Integer(1, 0, 9, help=""), ms.IntegerList((1, 2), 0, 9, longest=3, help="")


@pytest.mark.parametrize(
    ("option", "spellings", "value", "refused"),
    [
        (WHOLE, [7, 7.0, "007", " 7 ", np.int8(7)], 7, [True, 7.5, 10, "nan", None, [7], ""]),
        (ms.Number(0, 0, 1, help=""), [".5", "5e-1", np.float32(0.5)], 0.5, ["inf", False, "½"]),
        (ms.Flag(False, help=""), [True, 1, "Yes", "ON", "true"], True, [2, "maybe", {}, None]),
        (ms.Choice("a-b", ["a-b", "3"], help=""), ["A_B", '"a b"'], "a-b", ["c", 0, ["a-b"]]),
        (TABLE, ["1,2", [1.0, "2"], range(1, 3), np.arange(1, 3)], (1, 2), [[], "1,2,3,4", {1}]),
    ],
)
def test_a_value_is_read_as_people_write_it(option, spellings, value, refused):
    assert {repr(option.validated("it", each)) for each in spellings} == {repr(value)}
    assert option.may_default_to(value)
    for each in refused:
        with pytest.raises(ms.InputError, match="it must be"):
            option.validated("it", each)


def test_checking_a_value_imports_nothing_heavy():
    command = [
        sys.executable,
        "-X",
        "importtime",
        *PROGRAM[1:],
        "rules",
        BOARD,
        "--set",
        "rounds=2",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "click" in done.stderr and "pydantic" not in done.stderr
