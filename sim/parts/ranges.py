"""Tests whether the numbers in a record lie within their ranges."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from meeplesim._src.sim.parts.primitive import primitive
from meeplesim._src.sim.parts.records import Record, bytes_of


class Run(NamedTuple):
    """Whole numbers that lie side by side in a record, and share a range."""

    offset: int
    length: int
    dtype: str
    low: int
    high: int


@cache
def read_runs(text: str) -> dict[int, list[Run]]:
    """By player count. They are passed as text, which is a constant to the compiler."""
    return {int(count): [Run(*each) for each in runs] for count, runs in json.loads(text).items()}


@primitive
def all_within(state: Record, players: int, runs: str) -> bool:
    memory = bytes_of(state)
    for run in read_runs(runs)[players]:
        numbers = np.frombuffer(memory, run.dtype, run.length, run.offset).tolist()
        if min(numbers) < run.low or max(numbers) > run.high:
            return False
    return True
