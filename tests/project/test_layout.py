"""The shape of the source tree."""

import ast
import re
import subprocess
import sys

import pytest

from sim.games.catalogue import built_in_folders
from tests.command_line import ROOT

LAYERS = ["sim", "strategies", "analysis", "meeplesim", "cli"]
UNIX_ONLY = {"fcntl", "resource", "termios", "pty", "pwd", "grp", "tty"}


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_point_down_and_none_is_unix_only(layer):
    files = [*(ROOT / layer).rglob("*.py"), *ROOT.glob(f"{layer}.py")]
    imported = {name.partition(".")[0] for file in files for name in imports(file)}
    assert imported and not imported & {*LAYERS[LAYERS.index(layer) + 1 :], *UNIX_ONLY}


def test_only_a_games_own_folders_name_it():
    names = "|".join(folder.replace("_", ".") for folder in built_in_folders().values())
    shared = [
        # The commands' help has examples.
        *(file for file in (ROOT / "analysis").rglob("*.*") if file.parent.name != "commands"),
        *(file for file in ROOT.glob("sim/**/*.py") if file.parent.parent.name != "games"),
        *ROOT.glob("strategies/*.py"),
    ]
    for file in (file for file in shared if file.suffix != ".pyc"):
        assert not re.search(names, file.read_text(encoding="utf-8"), re.IGNORECASE), file


@pytest.mark.parametrize("arguments", ["--help", "simulate cardcassonne -s gredy"])
def test_help_and_refusals_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", ROOT / "meeplesim.py", *arguments.split()]
    imported = subprocess.run(command, capture_output=True, text=True).stderr
    assert "click" in imported
    assert not re.search(r"\| +(numba|pandas|scipy|matplotlib|pyarrow)$", imported, re.MULTILINE)
