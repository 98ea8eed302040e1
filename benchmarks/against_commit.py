"""This checkout against another commit, as ratios of CPU time measured side by side.

Without any PARTS it measures them all, which takes about half an hour. Unix only.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any

import click
from measuring import print_heading, print_row, ratios

ROOT = Path(__file__).resolve().parent.parent
_fresh_numbers = count(10)


@dataclass(frozen=True)
class Checkout:
    """A commit's files, with a scratch folder that also holds its compile cache."""

    files: Path
    scratch: Path

    def _python(self, *arguments: Any) -> bytes:
        # Users have Python's cached bytecode, so both commits get it too.
        unwanted = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
        environment = {name: value for name, value in os.environ.items() if name not in unwanted}
        environment["MEEPLESIM_CACHE"] = str(self.scratch / "cache")
        self.scratch.mkdir(exist_ok=True)
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.scratch, env=environment, capture_output=True, check=False
        )
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr.decode()}")
        return done.stdout

    def timed(self, command: str, *more: Any) -> dict[str, Any]:
        """What `timed_command.py` says of the command."""
        script = Path(__file__).with_name("timed_command.py")
        found: dict[str, Any] = json.loads(
            self._python(script, self.files, *command.split(), *more, "--seed", 1)
        )
        return found

    def cpu_seconds(self, command: str) -> float:
        """The CPU time of the command's whole process."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self._python(self.files / "cli.py", *command.split())
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def games_a_second(checkout: Checkout, arguments: str, example: str = "") -> float:
    """On one core, with summarising included and start-up left out."""
    load = ["--load", checkout.files / "examples" / example] if example else []
    result = checkout.timed(f"simulate {arguments} --workers 1", *load)["result"]
    return float(result["games"] / result["seconds"])


def seconds_compiling(checkout: Checkout) -> float:
    """In the README's first command, with an empty cache. Fewer games need the same code."""
    shutil.rmtree(checkout.scratch / "cache", ignore_errors=True)
    return float(checkout.timed("review cardcassonne --budget 20k")["compiling"])


def seconds_after_an_edit(checkout: Checkout) -> float:
    """From changing a rule of the game that `new` writes to the result of 1,000 games."""
    rules = checkout.scratch / "village" / "game.py"
    simulate = "simulate village --load village --games 1000"
    if not rules.exists():
        checkout.cpu_seconds("new village --out village")
        checkout.cpu_seconds(simulate)
    original = rules.read_text(encoding="utf-8")
    edited = original.replace("state.die.roll()", f"min(state.die.roll(), {next(_fresh_numbers)})")
    if edited == original:
        raise RuntimeError("the game no longer has the rule that is to be edited")
    rules.write_text(edited, encoding="utf-8")
    seconds = checkout.cpu_seconds(simulate)
    rules.write_text(original, encoding="utf-8")
    return seconds


PARTS: dict[str, tuple[str, Callable[[Checkout], float]]] = {
    "cardcassonne": (
        "games a second: Cardcassonne under `greedy`",
        lambda each: games_a_second(each, "cardcassonne -s greedy --games 400k"),
    ),
    "lost-cities-kit": (
        "games a second: Lost Cities on the kit under `random`",
        lambda each: games_a_second(
            each, "lost-cities-kit -s random --games 48k", "lost_cities_kit.py"
        ),
    ),
    "garden": (
        "games a second: Garden on the kit under `random`",
        lambda each: games_a_second(each, "garden -s random --games 160k", "garden.py"),
    ),
    "edit": ("time from an edit of a rule to the first result", seconds_after_an_edit),
    "compiling": ("time spent compiling in the README's first command", seconds_compiling),
}


@click.command(help=__doc__)
@click.argument("commit")
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--repeats", default=5)
def main(commit: str, parts: list[str], repeats: int) -> None:
    print_heading()
    with tempfile.TemporaryDirectory() as folder:
        now = Checkout(ROOT, Path(folder, "now"))
        then = Checkout(Path(folder, "files"), Path(folder, "then"))
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(then.files, filter="data")
        for part in parts or PARTS:
            work, measure = PARTS[part]
            found = ratios(partial(measure, now), partial(measure, then), repeats)
            print_row(f"{work}, against {commit}", "", found)


if __name__ == "__main__":
    main()
