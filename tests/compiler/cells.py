"""Users' code as a notebook's cell holds it, compiled without a game around it."""

import itertools
import linecache
from textwrap import dedent

from meeplesim._src.sim.compiler.diagnosis import explained, refuse_unseeded_chance
from meeplesim._src.sim.compiler.machine_code import compiled

HEAD = (
    "import collections, dataclasses, enum, functools, math, operator, pathlib, random, types\n"
    "import numba, numba.extending, numpy as np\n"
    "from typing import NamedTuple\n"
)
_numbers = itertools.count()


def cell(source, head=HEAD):
    """Its names, once it has run."""
    file, source = f"<cell-{next(_numbers)}>", head + dedent(source)
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    names = {"__name__": "__main__"}
    exec(compile(source, file, "exec"), names)
    return names


def machine_code(function, *examples):
    refuse_unseeded_chance(function, {}, "it")
    with explained(function, {}, "it"):
        return compiled(function, examples or (0,), {}, checked=True, title="it").call
