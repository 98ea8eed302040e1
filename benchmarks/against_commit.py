"""This checkout against another commit, as ratios of CPU time measured side by side.

Without any PARTS it measures them all, which takes about a quarter of an hour. Linux only.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import click
from measuring import (
    RULE_EDIT,
    cpu_seconds,
    cpu_seconds_after_edit,
    output_of,
    print_heading,
    print_row,
    ratios,
    ratios_on_one_core,
)

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Checkout:
    """A commit's files, with a scratch folder that also holds its compile cache."""

    files: Path
    scratch: Path

    @property
    def _environment(self) -> dict[str, str]:
        return {"PYTHONPATH": "", "MEEPLESIM_CACHE": str(self.scratch / "cache")}

    def timed(self, command: str, *more: Any) -> Any:
        """What `timed_command.py` says of the command."""
        script = Path(__file__).with_name("timed_command.py")
        words = [sys.executable, script, self.files, *command.split(), *more, "--seed", 1]
        return json.loads(output_of(words, self._environment))

    def cpu_seconds(self, command: str, *more: Any) -> float:
        words = [sys.executable, self.files / "cli.py", *command.split(), *more]
        return cpu_seconds(words, self._environment)


def checkouts(commit: str, folder: Path) -> tuple[Checkout, Checkout]:
    """This checkout, and that of the commit, which is unpacked into the folder."""
    then = Checkout(folder / "files", folder / "then")
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(then.files, filter="data")
    return Checkout(ROOT, folder / "now"), then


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
    village = checkout.scratch / "village"
    simulate = partial(checkout.cpu_seconds, "simulate village --games 1000 --load", village)
    if not village.exists():
        checkout.scratch.mkdir(exist_ok=True)
        checkout.cpu_seconds("new village --out", village)
        simulate()
    return cpu_seconds_after_edit(village / "game.py", *RULE_EDIT, simulate)


PARTS: dict[str, tuple[str, Callable[[Checkout], float]]] = {
    "cardcassonne": (
        "games a second: Cardcassonne under `greedy`",
        lambda each: games_a_second(each, "cardcassonne -s greedy --games 600k"),
    ),
    "lost-cities-kit": (
        "games a second: Lost Cities on the kit under `random`",
        lambda each: games_a_second(
            each, "lost-cities-kit -s random --games 64k", "lost_cities_kit.py"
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
        now, then = checkouts(commit, Path(folder))
        for part in parts or PARTS:
            work, measure = PARTS[part]
            # An edit is timed as a whole process, which only works for one process at a time.
            compare = ratios if part == "edit" else ratios_on_one_core
            if part not in ("edit", "compiling"):
                compare(partial(measure, now), partial(measure, then), 1)  # This compiles.
            found = compare(partial(measure, now), partial(measure, then), repeats)
            print_row(f"{work}, against {commit}", "", found)


if __name__ == "__main__":
    main()
