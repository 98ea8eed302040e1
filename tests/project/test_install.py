"""The built package, installed somewhere awkward and run from elsewhere."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.command_line import ROOT

PARTS = ["sim", "strategies", "analysis", "package", "cli.py"]
PARTS += ["pyproject.toml", "README.md"]


def python(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def install(source, target):
    """Without the dependencies, which this environment has."""
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    python("-m", "pip", "install", *offline, "--target", target, source)


def started(target, *arguments, cwd, cache):
    environment = os.environ | {"PYTHONPATH": str(target), "MEEPLESIM_CACHE": str(cache)}
    environment["PYTHONDONTWRITEBYTECODE"] = "1"
    main = "from meeplesim import __file__ as home, __main__ as program; "
    main += f"assert home.startswith({str(target)!r}); program.main()"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    command = [sys.executable, "-c", main, *map(str, arguments)]
    return subprocess.Popen(command, cwd=cwd, env=environment, **pipes)


def listing(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.slow
def test_the_wheel_runs_the_main_job(tmp_path):
    target, desk = tmp_path / "安装 here", tmp_path / "我的 desk"
    desk.mkdir()
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    install(next(tmp_path.glob("*.whl")), target)
    assert list(target.glob("*/meeplesim*"))  # the command
    installed = listing(target)

    # Two first runs share one cache, and a third has none that it can write to.
    (tmp_path / "file").touch()
    caches = [tmp_path / "缓存 folder", tmp_path / "缓存 folder", tmp_path / "file" / "cache"]
    job = ("simulate", "lost-cities", "-s", "greedy", "--games", 1000, "--seed", 1, "--json")
    with ExitStack() as held:
        runs = [
            held.enter_context(
                started(target, *job, "--report", f"{n} 报告.html", cwd=desk, cache=c)
            )
            for n, c in enumerate(caches)
        ]
        outputs = [each.communicate() for each in runs]
    assert [each.returncode for each in runs] == [0, 0, 0], outputs
    assert len({json.dumps(json.loads(stdout)["seats"]) for stdout, _ in outputs}) == 1
    assert ["MEEPLESIM_CACHE" in stderr for _, stderr in outputs] == [False, False, True]
    assert "<img" in (desk / "2 报告.html").read_text(encoding="utf-8")

    again = started(target, *job, cwd=desk, cache=caches[0]).communicate()
    assert again[1] == "" and listing(target) == installed


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_installing_from_a_git_url(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    for part in PARTS:
        if (ROOT / part).is_dir():
            compiled = shutil.ignore_patterns("*.pyc")
            shutil.copytree(ROOT / part, source / part, symlinks=True, ignore=compiled)
        else:
            shutil.copy(ROOT / part, source)
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "all"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    install(f"git+{source.as_uri()}", tmp_path / "target")
    stdout, _ = started(tmp_path / "target", "games", cwd=tmp_path, cache=tmp_path).communicate()
    assert "Cardcassonne" in stdout
    claimed = {path.name for path in (tmp_path / "target").iterdir() if "-" not in path.name}
    assert claimed == {"meeplesim", "bin"}
