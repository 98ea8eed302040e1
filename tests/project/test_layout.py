"""The shared code knows no particular game, and the command line starts quickly."""

import re
import subprocess
import sys

import pytest

from meeplesim._src.sim.games.catalogue import built_in_folders
from tests.command_line import ROOT


def test_only_a_games_own_folders_name_it():
    names = "|".join(folder.replace("_", ".") for folder in built_in_folders().values())
    shared = [
        *((ROOT / "analysis").rglob("*.*")),
        *(file for file in ROOT.glob("sim/**/*.py") if file.parent.parent.name != "games"),
        *ROOT.glob("strategies/*.py"),
    ]
    help_with_examples = [
        *ROOT.glob("analysis/commands/*"),
        *ROOT.glob("analysis/studies/*/__init__.py"),
    ]
    for file in (
        each for each in shared if each.suffix != ".pyc" and each not in help_with_examples
    ):
        assert not re.search(names, file.read_text(encoding="utf-8"), re.IGNORECASE), file


@pytest.mark.parametrize("arguments", ["--help", "simulate cardcassonne -s gredy"])
def test_help_and_refusals_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", ROOT / "cli.py", *arguments.split()]
    imported = subprocess.run(command, capture_output=True, text=True).stderr
    assert "click" in imported
    assert not re.search(r"\| +(numba|pandas|scipy|matplotlib|pyarrow)$", imported, re.MULTILINE)
