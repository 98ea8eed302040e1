"""Users' games as plain Python, and the line of a failure in one."""

import subprocess
import sys
from pathlib import Path

import pytest

import meeplesim as ms
from tests.command_line import ROOT, run

LANTERNS = ROOT / "examples" / "lantern_market.py"
TABLE = {"players": 2, "games": 20, "seed": 1}


def edited(old, new):
    """The example with one edit, and the number of the line where the edit ends."""
    source = LANTERNS.read_text(encoding="utf-8")
    assert source.count(old) == 1
    Path("game.py").write_text(source.replace(old, new), encoding="utf-8")
    return "game.py", (source.partition(old)[0] + new).count("\n") + 1


@pytest.mark.parametrize("lineup", [["thrifty", "random"], ["search:playouts=8", "thrifty"]])
def test_the_rows_are_those_of_the_compiled_game(lineup):
    table = TABLE | {"load": LANTERNS, "strategies": lineup, "rows": True, "set": "rounds=3"}
    compiled, plain = (ms.simulate("lantern-market", plain=p, **table) for p in (False, True))
    assert plain.rows.equals(compiled.rows)


def test_a_copy_of_a_built_in_game_plays_its_games():
    ms.new("house", game="lost-cities")
    table = TABLE | {"strategies": ["expert", "random"], "games": 4, "rows": True}
    copy = ms.simulate("house", load="house", plain=True, **table)
    assert copy.rows.equals(ms.simulate("lost-cities", **table).rows)


def test_nothing_is_compiled_and_any_python_works():
    file, _ = edited("    table.bids += 1", "    table.bids += 1; print({'bid': f'{move:03}'})")
    program = (
        "import sys; import meeplesim as ms;"
        f"ms.simulate('lantern-market', load={file!r}, plain=True, games=2, players=2,"
        "strategies=['thrifty', 'random']); assert 'numba' not in sys.modules"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("{'bid': '00") == 2 * 2 * 6


def test_the_debugger_stops_in_the_game(monkeypatch):
    stops = []
    monkeypatch.setattr(sys, "breakpointhook", lambda: stops.append(sys._getframe(1).f_lineno))
    file, line = edited("    table.bids += 1", "    table.bids += 1; breakpoint()")
    ms.replay("lantern-market", load=file, plain=True, seed=1)
    assert set(stops) == {line}


@pytest.mark.parametrize(
    ("old", "new", "arguments"),
    [
        ("table.spent[move] += 1", "table.spent[move + 1] += 1", ["simulate"]),
        ("table.spent[move] += 1", "table.spent[move + 1] += 1", ["simulate", "--plain"]),
        ("table.spent[move] += 1", "table.spent[move + 1] += 1", ["replay"]),
        ("if me.hand[value]:", "if me.hand[value] / (5 - table.round):", ["simulate", "--plain"]),
        ("table.score[seat]\n\n", "table.score[seat * 9]", ["simulate", "--plain"]),
        # Only `sample` comes here, in the games that search imagines.
        ("hand[value] if known", "hand[value + 1] if known", ["simulate", "-s", "search"]),
    ],
)
def test_a_failure_names_its_line(old, new, arguments):
    file, line = edited(old, new)
    done = run(*arguments, "lantern-market", "--load", file, "--players", 5, "--seed", 1)
    assert done.returncode == 1 and f"game.py, line {line}:" in done.stderr, done.stderr


def test_a_fault_that_nothing_raises_names_the_function():
    file, _ = edited("return state.table.score[seat]", "return state.table.score[seat] << 31")
    with pytest.raises(ms.RunError, match=r"(?s)score beyond .* line \d+: def standing"):
        ms.simulate("lantern-market", load=file, plain=True, **TABLE)
