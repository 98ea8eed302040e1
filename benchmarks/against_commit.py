"""Games a second on one core, as a ratio to those of another commit."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from io import BytesIO
from pathlib import Path

import click
from measuring import print_heading, print_row, ratios

ROOT = Path(__file__).resolve().parent.parent
CASES = {
    "lost-cities-kit": "-s random --games 20k --load examples/lost_cities_kit.py",
    "garden": "-s random --games 100k --load examples/garden.py",
    "cardcassonne": "-s greedy --games 150k",
}


def games_a_second(checkout: Path, game: str) -> float:
    arguments = ["simulate", game, *CASES[game].split(), "--workers", "1", "--seed", "1", "--json"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    output = subprocess.check_output(
        [sys.executable, checkout / "cli.py", *arguments],
        cwd=ROOT,
        env=environment,
        stderr=subprocess.DEVNULL,
    )
    result = json.loads(output)
    return float(result["games"] / result["seconds"])


@click.command(help=__doc__)
@click.argument("commit")
@click.option("--repeats", default=5)
def main(commit: str, repeats: int) -> None:
    print_heading()
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        for game in CASES:
            now, then = (partial(games_a_second, each, game) for each in (ROOT, Path(folder)))
            print_row(f"{game}, against {commit}", "", ratios(now, then, repeats))


if __name__ == "__main__":
    main()
