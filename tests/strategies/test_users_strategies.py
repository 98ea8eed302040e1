"""Users' strategies, from files and from notebook cells."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import meeplesim as ms
from tests.command_line import PROGRAM, refusal, run, run_json
from tests.small import EXAMPLES

HEAD = """\
import numpy as np
import meeplesim as ms
from meeplesim import cardcassonne as cc
@ms.strategy("cardcassonne", memory=ms.record(turns=int, small=np.int8))
def mine(view):
"""
MINE = ("cardcassonne", "--load", "mine.py", "-s", "mine", "-s", "greedy", "--seed", 1)


def write(*lines, file="mine.py", head=HEAD):
    """The first of the lines is line 6."""
    Path(file).write_text(head + "".join(f"    {line}\n" for line in lines), encoding="utf-8")


def seats(*more):
    return run_json("simulate", *MINE, "--games", 6, *more)["seats"]


def test_the_example_beats_random_play():
    file = EXAMPLES / "snatcher.py"
    table = {"load": file, "strategies": ["snatcher", "random"], "games": 200, "seed": 1}
    assert ms.simulate("cardcassonne", **table).strategies["win_rate_low"][0] > 0.9


def test_plain_python_plays_the_same_games_with_memory_chance_and_print():
    write(
        "view.memory.turns += 1",
        "view.memory.small = 50",
        "if view.memory.turns == 1: print('new game', view.memory.small * 3)",
        "moves = ms.legal_moves(view)",
        "return moves[(view.memory.turns + ms.random_below(view.rng, 3)) % len(moves)]",
    )
    command = ("simulate", *MINE, "--games", 6, "--workers", 1, "--json")
    compiled, plain = (run(*command, *more).stdout for more in ((), ("--plain",)))
    assert compiled.count("new game 150\n") == plain.count("new game 150\n") == 6
    assert compiled.partition('"seats"')[2] == plain.partition('"seats"')[2] != ""


def test_an_edit_is_never_served_from_the_cache():
    head = "import helper\n" + HEAD
    results = []
    for own, helpers in (("0", "0"), ("1", "0"), ("1", "1"), ("0", "0")):
        write(f"return ms.legal_moves(view)[-{own} + helper.place()]", head=head)
        Path("helper.py").write_text(f"def place(): return {helpers}\n", encoding="utf-8")
        results.append(seats())
    assert results[0] != results[1] != results[2] == results[0] == results[3]


def test_a_later_call_does_not_meet_what_an_earlier_one_loaded():
    write("return ms.random_move(view)")
    assert "mine" in run("strategies", "--load", "mine.py").stdout
    assert "unknown strategy 'mine'" in refusal("simulate", "cardcassonne", "-s", "mine")


def test_a_notebook_cell_follows_the_globals_that_it_reads():
    cell = {"__name__": "__main__", "PLACE": 0}
    exec(HEAD + "    return ms.legal_moves(view)[PLACE]", cell)

    def scores():
        result = ms.simulate("cardcassonne", strategies=[cell["mine"], "greedy"], games=6, seed=1)
        return result.seats["mean_score"].tolist()

    first = scores()
    cell["PLACE"] = -1
    assert scores() != first


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("return cc.claim(0)", "made the illegal move 23 in deal 1, round 1"),
        ("return 10**6", "made the illegal move 1000000"),
        ("return view.table.herd[7, 0]", "IndexError"),
        ("return cc.unseen(view, 99)", "IndexError"),
        ("return 1 // view.table.round", "ZeroDivisionError"),
        ("if view.table.round: return 0", "must return a move"),
    ],
)
def test_a_failure_names_the_strategy_the_position_and_the_command(line, told):
    write(line)
    done = run("simulate", *MINE, "--json")
    first = next(line for line in done.stderr.splitlines() if line.startswith("Error:"))
    assert (done.returncode, done.stdout) == (1, "")
    assert first.startswith("Error: strategy mine (seat 1)") and told in first
    assert ("mine.py, line 6" in first) == told.endswith("Error")
    assert "blue row:" in done.stderr and "The legal moves:" in done.stderr
    command = done.stderr.rpartition("To see that game: meeplesim ")[2]
    again = run(*shlex.split(command), "--plain")
    assert again.returncode == 1 and first in again.stderr


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("return view.table.hurd[0, 0]", "did you mean 'herd'? ("),
        ("return open('x').read()", "mine.py, line 6: return open"),
        ("return ms.random_move(view) / 1", "must return a move"),
        ("return np.random.choice(ms.legal_moves(view))", "ignores the seed"),
        ("return (", "mine.py, line 6"),
    ],
)
def test_what_cannot_be_compiled_gets_a_short_message(line, told):
    write(line)
    done = run("simulate", *MINE)
    message = done.stderr.splitlines()[-1]
    assert done.returncode == 2 and message.startswith("Error: ") and told in message


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("def mine", "def greedy", "a built-in strategy's name"),
        ('"cardcassonne",', '"carcassonne",', "declared for 'carcassonne'"),
        ("(view)", "(view, more)", "a function of one argument"),
        ("memory=", 'params={"a": 3}, memory=', "must be declared"),
        ("memory=", 'params={"a": ms.Integer(9, 0, 5, help="")}, memory=', "the default of a"),
        ("@ms", "# @ms", "declares no game, and no strategy"),
        ("import numpy as np", "raise SystemExit('no')", "mine.py, line 1"),
    ],
)
def test_a_faulty_declaration_is_refused(old, new, told):
    write("return 0", head=HEAD.replace(old, new))
    assert told in refusal("simulate", *MINE)


def test_one_name_in_two_files_is_refused():
    write("return 0")
    write("return 1", file="other.py")
    assert "declared twice" in refusal("simulate", *MINE, "--load", "other.py")


def test_writing_to_the_view_changes_no_game_and_check_finds_it():
    write("return ms.random_move(view)")
    honest = seats()
    write(
        "view.table.score[view.table.seat] += 9",
        "view.rules.jokers = 0",
        "return ms.random_move(view)",
    )
    assert seats() == honest
    done = run("check", *MINE[:5], "--players", 2, "--games", 10)
    assert done.returncode == 1 and "it wrote to view.table and view.rules" in done.stdout


@pytest.mark.parametrize(
    "line", ["view.me.cards = 0", "view.table.herd[0][:] = 9", "ms.clear(view.table.unclaimed)"]
)
def test_no_way_of_writing_reaches_the_game(line):
    write("return ms.random_move(view)")
    honest = seats()
    write(line, "return ms.random_move(view)")
    assert seats() == honest


def test_check_finds_a_strategy_that_does_not_reproduce():
    write(
        "CALLS.append(1)",
        "return ms.legal_moves(view)[-(len(CALLS) % 7 == 0)]",
        head="CALLS = []\n" + HEAD,
    )
    result = ms.check(
        "cardcassonne", load="mine.py", strategies="mine", plain=True, games=4, players=2
    )
    assert result.checks.query("result == 'failed'")["check"].tolist() == ["reproduces"]


def test_a_file_named_like_one_of_our_packages():
    write("return ms.random_move(view)", file="strategies.py")
    assert "mine" in ms.strategies("cardcassonne", load="strategies.py").strategies["name"].tolist()
    in_notebook = "import meeplesim as ms, strategies; ms.strategies(); print(strategies.mine.name)"
    done = subprocess.run([sys.executable, "-c", in_notebook], capture_output=True, text=True)
    assert done.stdout == "mine\n", done.stderr


def test_runaway_recursion_names_the_strategy_and_its_line():
    down = "def down(n): return 0 if n == 0 else (down(n - 1) * 3 + 1) % 7\n"
    write("return ms.random_move(view) + down(-1)", head=down + HEAD)
    done = run("simulate", *MINE, "--games", 2)
    assert done.returncode == 1 and "strategy mine (seat 1) failed" in done.stderr
    assert "RecursionError" in done.stderr and "mine.py, line 1" in done.stderr


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
@pytest.mark.parametrize("command", ["replay", "check"])
def test_ctrl_c_ends_a_strategy_that_never_does(command):
    loop = "while ms.random_below(view.rng, 5) < 9: view.memory.turns += 1"
    write("print('looping')", loop, "return 0")
    words = [*PROGRAM, command, *map(str, MINE[:5]), "--players", "2"]
    settings = os.environ | {"PYTHONUNBUFFERED": "1"}
    # A test run in the background would hand down that the signal is ignored.
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, env=settings, text=True, **heed
    ) as process:
        try:
            assert "looping" in process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()


def test_an_edit_to_an_object_that_a_strategy_reads_refuses_to_resume():
    head = "import types\nSTYLE = types.SimpleNamespace(place=0)\n" + HEAD
    write("return ms.legal_moves(view)[STYLE.place]", head=head)
    run_json("simulate", *MINE, "--plain", "--games", 2, "--out", "run")
    write("return ms.legal_moves(view)[STYLE.place]", head=head.replace("=0", "=-1"))
    assert "strategy mine has changed" in refusal("resume", "run", "--games", 4)


def test_a_run_that_reads_a_file_as_it_plays_cannot_be_resumed():
    Path("place.txt").write_text("0")
    write("with open('place.txt') as file: return ms.legal_moves(view)[int(file.read())]")
    run_json("simulate", *MINE, "--plain", "--games", 2, "--out", "run")
    assert "cannot be checked for changes (open in mine()" in refusal("resume", "run", "--games", 4)
