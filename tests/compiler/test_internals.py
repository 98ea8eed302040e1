"""Each use of numba's internals still does what it is for. docs/compiler.md lists them."""

import platform
import re

import numba
import numpy as np
import pytest
from numba.core.bytecode import FunctionIdentity
from numba.core.codegen import JITCodeLibrary

from meeplesim._src.sim.compiler import link
from meeplesim._src.sim.compiler.machine_code import _only_reads
from meeplesim._src.sim.compiler.pipeline import Unfinished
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
    assert all(hasattr(JITCodeLibrary, name) for name in vars(Unfinished) if "__" not in name)
    assert isinstance(compiled.library, Unfinished)
    assert not result.library.get_pointer_to_function(compiled.fndesc.mangled_name)
    assert result.entry_point(RECORD) == 1


def test_only_checked_code_counts_from_an_arrays_end():
    source, numbers = "def f(numbers, place): return numbers[place]", np.arange(4)
    for checked, expected in ((False, 0), (True, 3)):
        result = result_of(source, numbers, 0, checked=checked)
        assert result.entry_point(numbers[1:], -1) == expected


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="x86 has the switches")
def test_loops_are_not_unrolled_in_our_code_and_are_again_in_others():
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
    assert FunctionIdentity.from_function(result_of).unique_id > 2**20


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
