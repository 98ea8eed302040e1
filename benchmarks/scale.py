"""Long runs: time and memory, the cost of storing, and a cluster. It needs 2 GB of disk."""

import shutil
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
from distributed import Client, LocalCluster
from measuring import print_heading, print_row, ratios, watched

import meeplesim as ms

GAME = "cardcassonne"
_CHUNKS, _CHUNK = 60, 16_000
STUDIES = {
    "moves": ("--games", 20_000),
    "decisions": ("--games", 10_000, "--save", "{}/log.parquet"),
    "train": ("--budget", 250_000, "--save", "{}/player.npz"),
}
"""The flag that sets each one's size, its usual value, and what else it needs."""


def games_a_second(game: str = GAME, **more: Any) -> float:
    usual = {"strategies": "greedy", "games": _CHUNKS * _CHUNK, "seed": 1}
    result = ms.simulate(game, **usual | more)
    return float(result.games / result.seconds)


def measure_growth(folder: Path) -> None:
    games_a_second(games="400k")  # compiles the loop for long runs
    found = {}
    for games in ("1M", "10M"):
        play = ("simulate", GAME, "-s", "greedy", "--games", games, "--seed", 1)
        found["playing", games] = watched(*play)[1:]
        found["playing and storing", games] = watched(*play, "--out", folder / games)[1:]
        found["`report`", games] = watched("report", folder / games)[1:]
    for work in dict.fromkeys(work for work, _ in found):
        (short, short_memory), (long, memory) = found[work, "1M"], found[work, "10M"]
        print_row(f"{work}: time for 10M games against 1M", "≤ 11", [long / short])
        print_row(f"{work}: peak memory for 1M games, MB", "", [short_memory])
        print_row(f"{work}: peak memory for 10M games, MB", "the same", [memory])
    size = sum(file.stat().st_size for file in (folder / "10M" / "rows").iterdir())
    print_row("bytes stored for each game", "", [size / 10**7])


def measure_storing(folder: Path, repeats: int) -> None:
    def stored(game: str) -> float:
        shutil.rmtree(folder / "run", ignore_errors=True)
        return games_a_second(game, out=folder / "run")

    for game in ms.games().games["name"]:
        games_a_second(game, games=1, out=folder / game)
        found = ratios(partial(stored, game), partial(games_a_second, game), repeats)
        print_row(f"`{game}`: throughput with `--out` against without", "≥ 0.9", found)


def _tasks_done(dask_scheduler: Any) -> tuple[int, float]:
    tasks = [each for name, each in dask_scheduler.task_prefixes.items() if "play_on" in name]
    done = sum(each.state_counts["memory"] for each in tasks)
    return done, sum(each.all_durations["compute"] for each in tasks)


def measure_cluster(repeats: int) -> None:
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **local) as cluster, Client(cluster) as client:
        games_a_second(games=1, scheduler=client)
        long = partial(games_a_second, games="4M")
        found = ratios(partial(long, scheduler=client), partial(long, workers=2), repeats)
        print_row("two Dask workers against two threads", "≥ 0.9", found)
        # The scheduler and the client both run in this process, and the workers do not.
        start = time.process_time()
        time.sleep(10)
        idling = (time.process_time() - start) / 10
        before = np.array([*_tasks_done(cluster.scheduler), time.process_time(), time.time()])
        games_a_second(games="10M", scheduler=client)
        after = np.array([*_tasks_done(cluster.scheduler), time.process_time(), time.time()])
        tasks, working, own, seconds = after - before
    cost = own - idling * seconds
    print_row("a task in a run of 10M games, seconds", "about 1", [working / tasks])
    print_row("scheduler and client: CPU for each task, ms", "", [1000 * cost / tasks])
    print_row("so threads that one core of theirs could feed", "≥ 200", [working / cost])


def measure_studies(folder: Path, share: float) -> None:
    for study, (flag, usual, *more) in STUDIES.items():
        others = (each.format(folder) for each in more)
        command = partial(watched, study, GAME, "--seed", 1, *others, flag)
        command(200)  # compiles
        short, long = (command(int(usual * share * times)) for times in (1, 10))
        size = f"{flag} {int(usual * share * 10):,}"
        print_row(f"`{study} {size}`: time against a tenth of that", "≤ 11", [long[1] / short[1]])
        print_row(f"`{study} {size}`: peak memory, MB", "< 500", [long[2]])


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["growth", "storing", "cluster", "studies"]))
@click.option("--repeats", default=5)
@click.option("--share", default=1.0, help="Of each study's usual size, for a shorter run.")
def main(parts: list[str], repeats: int, share: float) -> None:
    games_a_second(games=1)
    print_heading()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        each = {
            "growth": partial(measure_growth, folder),
            "storing": partial(measure_storing, folder, repeats),
            "cluster": partial(measure_cluster, repeats),
            "studies": partial(measure_studies, folder, share),
        }
        for part in parts or each:
            each[part]()


if __name__ == "__main__":
    main()
