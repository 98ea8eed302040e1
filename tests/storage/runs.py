"""What the tests of stored runs share."""

import json
import subprocess
import time
from contextlib import contextmanager
from glob import glob

import pandas as pd

import meeplesim as ms
from tests.command_line import PROGRAM

GAME = "cardcassonne"
SMALL_CHUNK = 400

# Its declared effort makes chunks small, also in a process of its own.
MINE = """
import meeplesim as ms

CHOICE = 0


@ms.strategy("cardcassonne", effort=lambda params: 40)
def mine(view):
    moves = ms.legal_moves(view)
    return moves[CHOICE]
"""
MINE_LINEUP = (GAME, "--load", "mine.py", "-s", "mine", "-s", "greedy", "--seed", 1, "--workers", 1)


def simulate(out=None, **arguments):
    usual = {"strategies": ["greedy", "random"], "players": 3, "games": 1500, "seed": 1}
    return ms.simulate(GAME, out=out, **usual | {"workers": 1} | arguments)


def rows_of(folder):
    """By the line that the manual gives."""
    files = sorted(glob(f"{folder}/rows/*.parquet"))  # noqa: PTH207
    return pd.concat(map(pd.read_parquet, files), ignore_index=True)


def chunk_files(folder):
    return sorted((folder / "rows").glob("*.parquet"))


def contents(folder):
    """Every chunk's name and bytes."""
    return {path.name: path.read_bytes() for path in chunk_files(folder)}


def numbers(result):
    """All that a result says, but for the time that it took."""
    plain = result if isinstance(result, dict) else result.to_dict()
    return {key: value for key, value in plain.items() if key != "seconds"}


@contextmanager
def edited_manifest(folder):
    path = folder / "manifest.json"
    manifest = json.loads(path.read_bytes())
    yield manifest
    path.write_text(json.dumps(manifest), encoding="utf-8")


@contextmanager
def started(*arguments, program=PROGRAM, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
    with subprocess.Popen([*program, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, process):
    deadline = time.monotonic() + 240
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)
