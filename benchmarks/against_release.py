"""Compares this tree's speed with a release's, and checks that both play the same games.

    python benchmarks/against_release.py 9b6df62

RELEASE is a commit, or a folder that holds one. Each side runs `simulate` on one thread, in a
process of its own, and they take turns. A ratio is the release's time for playing and summarising
over this tree's, so above 1 is faster. Run it on an idle machine.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import click
from measuring import hardware, ratios

ROOT = Path(__file__).resolve().parent.parent
GAMES = ["cardcassonne", "lost-cities", "lost-cities-board"]

# It uses only what every release has.
SERVER = """
import hashlib, sys
import meeplesim as ms

for line in sys.stdin:
    want, game, strategy, games = line.split()
    arguments = dict(strategies=strategy, games=int(games), seed=1, workers=1)
    if want == "rows":
        rows = ms.simulate(game, rows=True, **arguments).rows
        columns = sorted(rows.filter(regex="^(score|turns|win|points_|standing_|tally_)"))
        print(hashlib.sha256(rows[columns].to_csv().encode()).hexdigest(), flush=True)
    else:
        print(ms.simulate(game, **arguments).seconds, flush=True)
"""


class Side:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, "-c", SERVER],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(folder), "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def ask(self, *question: object) -> str:
        assert self.process.stdin and self.process.stdout
        print(*question, file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            raise click.ClickException(f"{self.folder} failed on {question}")
        return answer

    def seconds(self, *work: object) -> float:
        return float(self.ask("seconds", *work))


@contextmanager
def unpacked(release: str) -> Iterator[Path]:
    if Path(release, "meeplesim.py").is_file():
        yield Path(release).resolve()
        return
    archive = subprocess.run(["git", "archive", "--", release], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise click.BadParameter(f"{release} is neither a commit nor a folder with meeplesim.py")
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


@click.command(help=__doc__)
@click.argument("release")
@click.option("--game", "games", multiple=True, default=GAMES, type=click.Choice(GAMES))
@click.option("-s", "strategies", multiple=True, default=["greedy", "expert"])
@click.option("--games", "count", default=400_000, help="For one measurement.")
@click.option("--repeats", default=5, type=click.IntRange(2))
def main(release: str, games: list[str], strategies: list[str], count: int, repeats: int) -> None:
    print(
        f"{hardware()}\n\n| game | strategy | same games | speed | middle half |\n"
        + "|---" * 5
        + "|"
    )
    with unpacked(release) as folder:
        old, new = Side(folder), Side(ROOT)
        with old.process, new.process:
            for game in games:
                for strategy in strategies:
                    same = len({side.ask("rows", game, strategy, 2000) for side in (old, new)}) == 1
                    work = (game, strategy, count)
                    found = ratios(
                        partial(old.seconds, *work), partial(new.seconds, *work), repeats
                    )
                    low, _, high = quantiles(found)
                    cells = [game, strategy, "yes" if same else "NO", f"{median(found):.2f}"]
                    print("|", " | ".join(cells), f"| {low:.2f} to {high:.2f} |", flush=True)


if __name__ == "__main__":
    main()
