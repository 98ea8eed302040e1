"""Each name stands for the code that the user meant."""

import copy
import os
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.strategies.catalogue import find_strategy
from meeplesim._src.strategies.lineup import make_entrant
from meeplesim._src.strategies.loading import load_files
from tests.command_line import ROOT
from tests.small import EXAMPLES

BOT = "import meeplesim as ms\n{}\n@ms.strategy('lost-cities')\ndef {}(view): return {}\n"


@pytest.fixture(autouse=True)
def forgotten_afterwards():
    yield
    load_files([])


def write(file, text):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(text, encoding="utf-8")


def answer(name):
    return find_strategy(find_game("lost-cities"), name)(None)


@pytest.mark.parametrize(
    ("helper", "imports", "read"),
    [
        ("helpers.py", "from helpers import N", "N"),
        ("helpers.py", "import helpers", "helpers.N"),
        ("helpers.py", "from .helpers import N", "N"),
        ("helpers.py", "def n():\n import helpers\n return helpers.N", "n()"),
        ("helpers.py", "import importlib\nN = importlib.import_module('helpers').N", "N"),
        ("lib/deep.py", "import lib.deep", "lib.deep.N"),
        ("analysis.py", "from analysis import N", "N"),
        ("sim.py", "import sim", "sim.N"),
        ("strategies/more.py", "from strategies.more import N", "N"),
    ],
)
def test_each_file_meets_its_own_neighbours(helper, imports, read, monkeypatch):
    # pytest puts the repository on the path, which no installation does.
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each != str(ROOT)])
    for number, folder in enumerate("ab"):
        write(f"{folder}/{helper}", f"N = {number}")
        write(f"{folder}/bot.py", BOT.format(imports, folder, read))
    load_files(["a/bot.py", "b/bot.py"])
    assert (answer("a"), answer("b")) == (0, 1)


def test_a_file_that_is_loaded_and_imported_declares_its_strategy_once():
    write("a.py", BOT.format("", "a", 1))
    write("b.py", BOT.format("from a import a", "b", "a(view) + 1"))
    load_files(["b.py", "a.py"])
    assert (answer("a"), answer("b")) == (1, 2)


@pytest.mark.parametrize(
    "source",
    [
        BOT.format("", "mine", 1) + "other = ms.strategy(name='mine')(lambda view: 2)",
        BOT.format("", "mine", 1) + "other = ms.strategy(name='Mine')(lambda view: 2)",
        "import meeplesim as ms\n"
        "def make(n): return ms.strategy('lost-cities', name='mine')(lambda view: n)\n"
        "one, two = make(1), make(2)",
    ],
)
def test_one_name_for_two_strategies_is_refused(source):
    write("bots.py", source)
    with pytest.raises(InputError, match="declared twice"):
        load_files(["bots.py"])


def test_two_games_may_each_have_a_strategy_of_one_name():
    other = "other = ms.strategy('cardcassonne', name='mine')(lambda view: 2)"
    write("bots.py", BOT.format("", "mine", 1) + other)
    load_files(["bots.py"])
    assert answer("mine") == 1


def test_an_imported_game_finds_the_strategies_beside_it():
    game = runpy.run_path(str(EXAMPLES / "lantern_market.py"))["GAME"]
    result = ms.simulate(game, games=2, plain=True)
    assert result.strategies["name"].tolist() == ["thrifty"]


def test_an_edit_under_autoreload_plays():
    write("bots.py", BOT.format("", "mine", 1))
    cells = [
        "%load_ext autoreload",
        "%autoreload 2",
        "import sys; sys.path.append('.')\nfrom bots import mine",
        "from meeplesim._src.analysis.request.arguments import Request",
        "def plays(): return Request('lost-cities', strategies=mine).entrants[0].strategy(None)",
        "print(plays())",
        f"open('bots.py', 'w').write({BOT.format('', 'mine', 22)!r})\n"
        "import os; os.utime('bots.py', (2e9, 2e9))",
        "print(plays())",
    ]
    shell = "from IPython import InteractiveShell as S; run = S.instance().run_cell"
    command = [sys.executable, "-c", f"{shell}\nfor cell in {cells!r}: run(cell)"]
    settings = os.environ | {"IPYTHONDIR": "ipython"}
    assert subprocess.check_output(command, env=settings, text=True).split() == ["1", "22"]


def test_a_strategy_from_before_a_reload_gets_a_warning(capsys):
    module = {"__name__": "bots"}
    exec(BOT.format("", "mine", 1), module)
    old = module["mine"]
    exec(BOT.format("", "mine", 2), module)
    assert make_entrant(find_game("lost-cities"), old).strategy is old
    assert "from before bots was reloaded" in capsys.readouterr().err


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_strategies_and_games_can_be_copied(copied):
    write("helpers.py", "N = 7")
    write("bot.py", BOT.format("import helpers", "mine", "helpers.N"))
    load_files(["bot.py"])
    game = find_game("lost-cities")
    mine, expert = (find_strategy(game, name) for name in ("mine", "expert"))
    load_files([])
    assert copied(mine)(None) == 7 and copied(expert) is expert and copied(game) is game
