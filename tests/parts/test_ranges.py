"""The test of declared ranges, compiled and plain."""

import json
from itertools import product

import numpy as np
import pytest

from meeplesim._src.sim.parts.records import allocate, record
from tests.compiler.cells import cell, machine_code

SOURCE = """
from meeplesim._src.sim.parts.ranges import all_within
def f(fields): return int(all_within(fields, 2, {runs!r}))
"""


@pytest.mark.parametrize(("low", "high"), [(0, 7), (-1, 6), (0, 10), (3, 3), (0, 32767)])
@pytest.mark.parametrize("length", [3, 20])
def test_any_one_number_outside_its_range_is_noticed(low, high, length):
    runs = json.dumps({2: [(0, length, "int16", low, high)]})
    plain = cell(SOURCE.format(runs=runs))["f"]
    fields = allocate(record(numbers=(np.int16, length)))
    compiled = machine_code(plain, fields)
    values = [-32768, low - 1, low, high, min(high + 1, 32767), 32767]
    for others, value, place in product((low, high), values, (0, length - 1)):
        fields["numbers"] = others
        fields["numbers"][place] = value
        assert compiled(fields) == plain(fields) == (low <= value <= high)
