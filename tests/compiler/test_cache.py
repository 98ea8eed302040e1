"""The cache never serves other code than was asked for, and never ends the process."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from meeplesim._src.sim.compiler import cache, link
from meeplesim._src.sim.compiler import machine_code as machine
from meeplesim._src.sim.compiler.identity import begin_request, identify
from meeplesim._src.sim.games.catalogue import built_in_folders, find_game
from meeplesim._src.sim.play import loop, players
from meeplesim._src.strategies.catalogue import find_strategy, strategy_names
from tests.command_line import ROOT
from tests.compiler.cells import cell, machine_code


@pytest.fixture(autouse=True)
def own_cache(monkeypatch):
    monkeypatch.setenv("MEEPLESIM_CACHE", str(Path("cache").resolve()))
    monkeypatch.setattr(machine, "_loaded", {})


def entries():
    return sorted(Path("cache").glob("[!h]*"))


def afresh(source, number=1):
    machine._loaded.clear()
    return machine_code(cell(source)["f"])(number)


def _needing_a_missing_symbol(entry, other):
    parts, only_reads, _ = pickle.loads(cache.read(entry.name))
    cache.write(entry.name, pickle.dumps((parts, only_reads, ["no_such_symbol"])))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda entry, other: entry.write_bytes(b""),
        lambda entry, other: entry.write_bytes(entry.read_bytes()[:-9]),
        lambda entry, other: entry.write_bytes(other.read_bytes()),
        lambda entry, other: cache.write(entry.name, b"no pickle"),
        lambda entry, other: cache.write(entry.name, pickle.dumps(((), (), []))),
        _needing_a_missing_symbol,
    ],
)
def test_a_bad_entry_is_compiled_again_and_mended(spoil, capsys):
    afresh("def f(n): return n + 1")
    (other,) = entries()
    afresh("def f(n): return n + 2")
    (entry,) = set(entries()) - {other}
    spoil(entry, other)
    capsys.readouterr()
    assert afresh("def f(n): return n + 2") == afresh("def f(n): return n + 2") == 3
    assert capsys.readouterr().err.count("Compiling") == 1


def test_an_edited_ufunc_or_overload_plays_and_is_not_stored():
    ufunc = "@numba.vectorize(['int64(int64)'])\ndef g(n): return n + {}\n"
    overload = "def g(n): pass\n@numba.extending.overload(g)\ndef _(n): return lambda n: n + {}\n"
    for helper in (ufunc, overload):
        assert [afresh(helper.format(n) + "def f(n): return g(n)") for n in (1, 2)] == [2, 3]
    assert not entries()


def test_what_cannot_be_hashed_is_compiled_again_for_each_request():
    function = cell("""
        def g(n): pass
        @numba.extending.overload(g)
        def _(n):
            more = int(open("more.txt").read())
            return lambda n: n + more
        def f(n): return g(n)
    """)["f"]
    Path("more.txt").write_text("1")
    first = machine_code(function)
    assert machine_code(function) is first
    begin_request()
    assert machine_code(function) is not first and not entries()


RECURSIONS = [
    "def g(n, mine): return 1 if n == 0 else g(n - 1, False) + 1 if mine else g(n - 1, True) * 2",
    "def g(n, _):\n if n == 0: return 1\n return (h(n - 1) * 3 + 1) % 7\n"
    "def h(n):\n if n == 0: return 2\n return g(n - 1, n) + 1",
    "def g(n, total):\n if n == 0: return total\n return g(n - 1, total + n)",
]


@pytest.mark.parametrize("helper", RECURSIONS)
def test_recursion_works_and_stops_when_it_runs_away(helper):
    function = cell(f"{helper}\ndef f(n): return g(n, n > 2) + g(3, True)")["f"]
    code = machine_code(function)
    with pytest.raises(RecursionError):
        code(-1)
    assert [code(n) for n in (0, 5, 40)] == [function(n) for n in (0, 5, 40)]
    assert not entries()


def test_numbas_settings_are_heeded():
    allocates = "cell('def f(n): return sum([n, n])')['f']"
    script = f"from tests.compiler.cells import *; machine_code({allocates})(1)"

    def said(**settings):
        command, settings = [sys.executable, "-c", script], os.environ | settings
        return subprocess.run(command, cwd=ROOT, env=settings, capture_output=True, text=True)

    assert "Compiling" in said(NUMBA_ENABLE_AVX="1").stderr
    warm = said(NUMBA_ENABLE_AVX="1", NUMBA_NUM_THREADS="1")
    assert (warm.returncode, warm.stderr) == (0, "")
    assert "Compiling" in said(NUMBA_ENABLE_AVX="0").stderr
    assert "InputError: NUMBA_DISABLE_JIT is set" in said(NUMBA_DISABLE_JIT="1").stderr


def test_an_edit_compiles_only_the_helpers_that_it_touches(monkeypatch):
    source = """
        def same(n):
            if n > 5: raise KeyError("too many")
            print(n, "again")
            return np.arange(n).sum()
        def edited(n): return same(n) + {}
        def f(n): return edited(n)
    """
    afresh(source.format(1))
    monkeypatch.setattr(link, "_helpers", {})
    assert afresh(source.format(2), 3) == 5
    hits = {each.py_func.__name__: len(each.stats.cache_hits) for each in link._helpers.values()}
    assert hits == {"same": 1, "edited": 0}
    with pytest.raises(KeyError, match="too many"):
        afresh(source.format(2), 6)


@pytest.mark.parametrize("name", built_in_folders())
def test_all_built_in_code_can_be_stored(name):
    game = find_game(name)
    strategies = [find_strategy(game, each) for each in strategy_names(game)]
    for strategy in (each for each in strategies if each.built_in):
        bindings = {**game.bindings, "choose": strategy.choose}
        for entry in (players._enter, loop.play_chunk, loop.play_round):
            assert identify(entry, bindings).may_be_stored and not identify(entry, bindings).users
