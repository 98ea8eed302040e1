"""Each use of numba's internals still does what it is for. docs/compiler.md lists them."""

import platform
import re
import subprocess
import sys
from itertools import product
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager
from numba.core.registry import CPUDispatcher

from meeplesim._src.sim.compiler import libraries, link, pipeline
from meeplesim._src.sim.compiler.libraries import HelperLibrary
from meeplesim._src.sim.compiler.machine_code import _only_reads
from meeplesim._src.sim.compiler.reach import reads
from meeplesim._src.sim.parts.records import allocate, record
from tests.compiler.cells import cell

RECORD = allocate(record(n=int))


def result_of(source, *examples, checked=False):
    return link.compile_now(cell(source)["f"], examples, {}, checked)


def test_a_helper_gets_no_machine_code(monkeypatch):
    monkeypatch.setattr(link, "_helpers", {})
    result = result_of("def g(r): return r.n + 1\ndef f(r): return g(r)", RECORD)
    (helper,) = link._helpers.values()
    (compiled,) = helper.overloads.values()
    assert isinstance(compiled.library, HelperLibrary)
    assert not result.library.get_pointer_to_function(compiled.fndesc.mangled_name)
    assert result.entry_point(RECORD) == 1


def test_only_checked_code_counts_from_an_arrays_end():
    source, numbers = "def f(numbers, place): return numbers[place]", np.arange(4)
    for checked, expected in ((False, 0), (True, 3)):
        result = result_of(source, numbers, 0, checked=checked)
        assert result.entry_point(numbers[1:], -1) == expected


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="others may not unroll")
def test_loops_are_not_unrolled_in_our_code_but_are_in_others():
    source = "def f(n, key):\n for i in range(n): key = (key ^ i) * 1234567\n return key"
    ours, theirs = result_of(source, 0, 0), numba.njit("i8(i8, i8)")(cell(source)["f"])
    (their_result,) = theirs.overloads.values()

    def steps(result):
        function = result.library.get_function(result.fndesc.llvm_func_name)
        return len(re.findall(r"mul .*1234567", str(function)))

    assert steps(ours) == 1 < steps(their_result)


def test_llvm_tells_a_record_that_is_read_from_one_that_is_written():
    result = result_of("def f(one, other):\n other.n = one.n\n return 0", RECORD, RECORD)
    assert _only_reads(result) == (True, False)


def test_symbols_are_numbered_from_a_random_start():
    assert result_of("def f(n): return n", 0).fndesc.uid > 2**20


def test_cached_code_shares_no_symbol_of_numbas():
    result = result_of("def f(n): return np.arange(n).sum()", 0, checked=True)
    defined = result.library.get_defined_functions()
    shared = {each.name for each in defined if each.linkage != binding.Linkage.internal}
    ours = {result.fndesc.llvm_func_name, result.fndesc.llvm_cpython_wrapper_name}
    assert {name for name in shared if name.startswith("_ZN")} == ours


@pytest.mark.parametrize(
    ("ours", "numbas"),
    [
        (libraries.HelperLibrary, JITCodeLibrary),
        (libraries.EntryLibrary, JITCodeLibrary),
        (pipeline.WideningDispatcher, CPUDispatcher),
        (pipeline._Passes, PassManager),
    ],
)
def test_each_method_that_we_replace_still_exists(ours, numbas):
    assert all(hasattr(numbas, name) for name in vars(ours) if "__" not in name)


def test_one_of_our_helpers_is_compiled_once_for_all_whole_numbers(monkeypatch):
    monkeypatch.setattr(link, "_helpers", {})
    source = "from meeplesim import only\ndef f(r, n): return only(3) + only(r.small) + only(n)"
    small = allocate(record(small=np.int8))
    assert result_of(source, small, 0, checked=True).entry_point(small, 4) == 8 + 1 + 16
    (helper,) = link._helpers.values()
    assert len(helper.overloads) == 1


INDEXING = """
    def f(r, row, column):
        r.grid[row, column] += 5
        r.grid[row][column] += min(row, 9) + max(r.weight, 0) + int(r.weight)
        return r.grid[row, column] + r.inner[row].n + r.grid[1, 2]
"""


@pytest.mark.parametrize("checked", [False, True])
def test_our_short_code_for_arrays_and_numbers_does_what_numbas_does(checked):
    layout = record(weight=np.float32, grid=(np.int16, 3, 4), inner=(RECORD.dtype, 3))
    ours = result_of(INDEXING, allocate(layout), 0, 0, checked=checked).entry_point
    theirs = numba.njit(cell(INDEXING)["f"])
    one, other = allocate(layout), allocate(layout)
    for each in (one, other):
        each["weight"], each["inner"]["n"] = 2, [10, 20, 30]
    for row, column in product(range(-3 if checked else 0, 3), range(-4 if checked else 0, 4)):
        assert ours(one, row, column) == theirs(other, row, column)
        assert np.array_equal(one["grid"], other["grid"])
    for row, column in [(3, 0), (0, 4), (-4, 0), (0, -5)] if checked else ():
        with pytest.raises(IndexError):
            ours(one, row, column)


RANGES = """
    def f(r, start, stop):
        total = 0
        last = -1
        for last in range(start, stop):
            total = 3 * total + last
        kept = range(stop)
        for one, other in zip(kept, range(r.small, stop, 2)):
            total += one * other
        for place, number in enumerate(range(stop, start, -1)):
            for inner in range(r.small):
                total += place * number - inner
        return 100 * total + last + len(kept) + len(range(start, stop))
"""


@pytest.mark.parametrize("checked", [False, True])
def test_our_short_code_for_ranges_does_what_python_does(checked):
    small = allocate(record(small=np.int8))
    ours = result_of(RANGES, small, 0, 0, checked=checked).entry_point
    pythons = cell(RANGES)["f"]
    for size, start, stop in product((-1, 0, 3), range(-3, 4), range(-3, 6)):
        small["small"] = size
        assert ours(small, start, stop) == pythons(SimpleNamespace(small=size), start, stop)


def test_a_write_to_one_field_is_known_to_leave_another_alone():
    source = "def f(r, at):\n before = r.n\n r.row[at] = 1\n return r.n - before"
    result = result_of(source, allocate(record(row=(np.int64, 4), n=int)), 0)
    assert "load" not in str(result.library.get_function(result.fndesc.llvm_func_name))


ALIASES = """
    def f(r, same, at):
        r.grid[1, 2] = 1
        r.grid[at][2] += 10
        r.grid[:, 2][at] += 100
        same.grid[at, 2] += 1000
        r.n = 1
        same.n += 1
        r.inner[0].n = 5
        same.inner[at - 1].n += 1
        return r.grid[1, 2] + 10_000 * r.n + 100_000 * r.inner[0].n
"""


@pytest.mark.parametrize("checked", [False, True])
def test_a_write_under_another_name_is_seen(checked):
    fields = allocate(record(grid=(np.int64, 3, 4), n=int, inner=(RECORD.dtype, 3)))
    ours = result_of(ALIASES, fields, fields, 0, checked=checked).entry_point
    assert ours(fields, fields, 1) == 621_111


def test_bytecode_tells_every_name_that_is_read():
    many = " + ".join(f"x.a{number}" for number in range(300))  # the later ones need two bytes
    names = cell(f"""
        A = B = C = 1
        def outer(near):
            def f(x):
                return {many}, [A for _ in x], (B for _ in x), lambda: C, near, np.linalg.norm(x)
            return f
    """)
    found = set(reads(names["outer"](1), {}))
    assert found == {("A",), ("B",), ("C",), ("near",), ("np", "linalg", "norm")}


BEFORE_AND_AFTER = """
import sys, types
import numba, numpy as np

def contents():
    modules = [m for name, m in list(sys.modules.items()) if name.startswith(("numba", "llvmlite"))]
    classes = [each for m in modules for each in vars(m).values() if isinstance(each, type)]
    found = {
        (owner.__name__, id(owner), name): value
        for owner in (*modules, *classes)
        for name, value in vars(owner).items()
        if isinstance(value, types.FunctionType | type)
    }
    return found | {name: value for name, value in vars(numba.config).items() if name.isupper()}

def last(numbers):
    return np.add(numbers, 1)[-1]

numba.njit(last)(np.arange(3))
before = contents()

import meeplesim as ms
from meeplesim._src.sim.compiler.link import compile_now

for checked in (False, True):
    compile_now(ms.only, (0,), {}, checked)
after = contents()
assert not (changed := [key for key in before if after[key] is not before[key]]), changed
theirs = numba.njit(last)
assert theirs(np.arange(3)) == 3
assert theirs.overloads[theirs.signatures[0]].fndesc.uid < 2**20
"""


def test_numba_stays_as_it_was_for_other_code():
    subprocess.run([sys.executable, "-c", BEFORE_AND_AFTER], check=True)
