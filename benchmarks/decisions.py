"""What logging every decision costs, and how long `moves` and `review` take by default."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
from measuring import print_heading, print_row, ratios, watched

import meeplesim as ms

GAMES = ("cardcassonne", "lost-cities-board", "lost-cities")


def per_cpu_second(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1 / (time.process_time() - start)


@click.command()
@click.option("--repeats", default=3, help="Of each ratio.")
@click.option("--whole", is_flag=True, help="Also time `moves` and `review`: ten minutes.")
def main(repeats: int, whole: bool) -> None:
    print_heading()
    with tempfile.TemporaryDirectory() as folder:
        for game in GAMES:
            play = partial(ms.simulate, game, games=20_000, seed=1, workers=1)
            file = Path(folder) / "log.parquet"
            log = partial(ms.decisions, game, games=20_000, seed=1, workers=1, save=file)
            play(games=10), log(games=10)  # compiles
            found = ratios(partial(per_cpu_second, log), partial(per_cpu_second, play), repeats)
            print_row(f"{game}: logging to Parquet against playing, `expert`", "≥ 0.25", found)
    for game in GAMES if whole else ():
        for command, target, small in (("moves", "60", "--games"), ("review", "120", "--budget")):
            watched(command, game, small, 10, "--seed", 1)  # compiles
            _, seconds, memory = watched(command, game, "--seed", 1)
            print_row(f"{game}: `{command}`, seconds", f"about {target}", [seconds])
            print_row(f"{game}: `{command}`, peak memory in MB", "< 500", [memory])


if __name__ == "__main__":
    main()
