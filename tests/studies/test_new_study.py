"""The study that the guide for contributors shows needs nothing but its own folder."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Unpack

import pytest

from meeplesim._src.analysis.conduct.plan import Plan, study
from meeplesim._src.analysis.request.declarations import Quantity, StudyArguments
from meeplesim._src.analysis.studies.simulate.study import Simulation
from tests.command_line import ROOT
from tests.project.test_docs import BLOCK

PROGRAM = """
import meeplesim as ms
asked = {"players": 2, "games": 50, "seed": 1, "within": 20}
live = ms.closeness("lost-cities", **asked)
margins = ms.simulate("lost-cities", players=2, games=50, seed=1, rows=True).rows.groupby("game")
assert live.close_games.close[0] == (margins.score.max() - margins.score.min() <= 20).sum() > 0
assert ms.load("run").command == live.command and "--within 20" in live.command
assert ms.run("list.toml")["closeness"].findings == ms.load("run").findings == live.findings
assert ms.resume("run", games=80).games == 80
"""


def test_a_new_folder_gives_a_function_a_command_a_stored_run_and_an_experiment():
    for folder in ("sim", "strategies", "analysis", "package"):
        shutil.copytree(ROOT / folder, Path("copy", folder), symlinks=True)
    guide = (ROOT / "docs" / "contributing.md").read_text(encoding="utf-8")
    code = {file: text for _, file, _, text in BLOCK.findall(guide)}
    folder = Path("copy/analysis/studies/closeness")
    folder.mkdir()
    (folder / "__init__.py").write_text(code["closeness_help.py"], encoding="utf-8")
    (folder / "study.py").write_text(code["closeness_study.py"], encoding="utf-8")
    settings = "game = 'lost-cities'\ngames = 50\nseed = 1\n[closeness]\nwithin = 20\n"
    Path("list.toml").write_text(settings, encoding="utf-8")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(Path("copy/package").absolute())}
        done = subprocess.run(
            [sys.executable, *arguments], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "How often is a game won" in python("-m", "meeplesim", "--help")
    command = "-m meeplesim closeness lost-cities --within 20 --games 50 --seed 1 --out run --json"
    assert json.loads(python(*command.split()))["close_games"][0]["players"] == 2
    python("-c", PROGRAM)


def test_an_argument_without_help_is_refused_when_the_study_is_declared():
    with pytest.raises(TypeError, match="vague's depth needs a Form, and a line under Args"):

        @study()
        def vague(game, depth: Quantity = 1, **common: Unpack[StudyArguments]) -> Plan[Simulation]:
            """Leave an argument unexplained."""
