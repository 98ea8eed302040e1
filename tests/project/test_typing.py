"""What editors, type checkers and `help` see of the installed wheel."""

import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import meeplesim as ms
from meeplesim._src.analysis.output.members import Value
from meeplesim._src.analysis.request.declarations import arguments_of
from meeplesim._src.sim.games.catalogue import built_in_folders
from tests.command_line import ROOT
from tests.project.test_docs import BLOCK, PAGES
from tests.project.test_install import install, python

MISTAKES = """\
import meeplesim as ms
result = ms.simulate("cardcassonne", players=3)
ms.simulat("cardcassonne")  # wrong
ms.simulate("cardcassonne", playrs=3)  # wrong
result.seatz  # wrong
ms.cardcassonne.clam(1)  # wrong
ms.cardcassonne.claim(result.deals)
ms.cardcassonne.claim(result.game)  # wrong
result.seats.head()


def mine(view: ms.cardcassonne.View) -> int:
    size: int = view.table.unclaimed[0].size + view.rules.hand_size
    size += view.table.unclaimed[0].sise  # wrong
    return size + view.rules.handsize  # wrong
"""
FUNCTIONS = [name for name in ms._HOMES if inspect.isfunction(getattr(ms, name))]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """The manual's examples and the mistakes, beside an environment that has only the wheel of
    meeplesim, and this one's libraries."""
    folder = tmp_path_factory.mktemp("desk")
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    python("-m", "venv", "--without-pip", folder / "env")
    site = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "env"}))
    install(next(folder.glob("*.whl")), site)
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    for page in PAGES:
        blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
        code = [code for marker, _, kind, code in blocks if kind == "python" and not marker]
        name = page.stem.replace("-", "_").lower()
        (folder / f"page_{name}.py").write_text("\n".join(code), encoding="utf-8")
    for example in ROOT.glob("examples/*.py"):
        (folder / example.name).write_bytes(example.read_bytes())
    (folder / "mistakes.py").write_text(MISTAKES)
    return folder


def checked(desk, *checker):
    interpreter = Path(sysconfig.get_path("scripts", "venv", {"base": desk / "env"}), "python")
    files = [file.name for file in desk.glob("*.py")]
    command = [*checker, interpreter, *files]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, cwd=desk, env=environment, capture_output=True, text=True).stdout


def mypy_errors(desk):
    untyped_libraries = "--disable-error-code=import-untyped"
    output = checked(desk, sys.executable, "-m", "mypy", untyped_libraries, "--python-executable")
    return re.findall(r"^(\S+):(\d+): error: (.*)", output, re.MULTILINE)


def pyright_errors(desk):
    if not shutil.which("pyright"):
        assert not os.environ.get("CI"), "this test needs pyright"
        pytest.skip("no pyright on the PATH")
    found = json.loads(checked(desk, "pyright", "--outputjson", "--pythonpath"))
    return [
        (Path(each["file"]).name, each["range"]["start"]["line"] + 1, each["message"])
        for each in found["generalDiagnostics"]
        if each["severity"] == "error"
    ]


@pytest.mark.slow
@pytest.mark.parametrize("errors_in", [mypy_errors, pyright_errors])
def test_a_checker_accepts_the_manual_and_flags_mistakes(desk, errors_in):
    errors = errors_in(desk)
    assert [error for error in errors if error[0] != "mistakes.py"] == []
    wrong = {number for number, line in enumerate(MISTAKES.splitlines(), 1) if "wrong" in line}
    assert {int(line) for _, line, _ in errors} == wrong


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_explains_every_argument(name):
    function = getattr(ms, name)
    explained = re.findall(r"`(\w+)`", function.__doc__)
    explained += re.findall(r"^ +(\w+): ", function.__doc__, re.MULTILINE)  # under Args
    assert [each.name for each in arguments_of(function) if each.name not in explained] == []


def test_help_explains_every_table(capsys):
    result = ms.simulate("lost-cities", games=10)
    help(result)
    shown = capsys.readouterr().out
    for name in result.tables:
        member = getattr(type(result), name)
        assert isinstance(member, Value) and re.search(rf"  {name}\n.*{member.__doc__[:30]}", shown)


def test_every_built_in_game_has_its_module():
    assert set(built_in_folders().values()) <= set(ms.__all__)
