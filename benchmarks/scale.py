"""Long runs: time and memory, the cost of storing, and a cluster. It needs 2 GB of disk."""

import shutil
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import click
import psutil
from distributed import Client, LocalCluster
from measuring import print_heading, print_row, ratios, watched

import meeplesim as ms

GAME = "cardcassonne"
_CHUNKS, _CHUNK = 60, 16_000


def games_a_second(game: str = GAME, **more: Any) -> float:
    usual = {"strategies": "greedy", "games": _CHUNKS * _CHUNK, "seed": 1}
    result = ms.simulate(game, **usual | more)
    return float(result.games / result.seconds)


def measure_growth(folder: Path) -> None:
    found = {}
    for games in ("1M", "10M"):
        play = ("simulate", GAME, "-s", "greedy", "--games", games, "--seed", 1)
        found["playing", games] = watched(*play)[1:]
        found["playing and storing", games] = watched(*play, "--out", folder / games)[1:]
        found["`report`", games] = watched("report", folder / games)[1:]
    for work in dict.fromkeys(work for work, _ in found):
        (short, _), (long, memory) = found[work, "1M"], found[work, "10M"]
        print_row(f"{work}: time for 10M games against 1M", "≤ 11", [long / short])
        print_row(f"{work}: peak memory for 10M games, MB", "< 500", [memory])
    size = sum(file.stat().st_size for file in (folder / "10M" / "rows").iterdir())
    print_row("bytes stored for each game", "", [size / 10**7])


def measure_storing(folder: Path, repeats: int) -> None:
    def stored(game: str) -> float:
        shutil.rmtree(folder / "run", ignore_errors=True)
        return games_a_second(game, out=folder / "run")

    for game in ms.games().games["name"]:
        games_a_second(game, games=1, out=folder / game)
        found = ratios(partial(stored, game), partial(games_a_second, game), repeats)
        print_row(f"`{game}`: throughput with `--out` against without", "≥ 0.75", found)


def measure_cluster(repeats: int) -> None:
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **local) as cluster, Client(cluster) as client:
        games_a_second(scheduler=client)
        remote, threads = (
            partial(games_a_second, scheduler=client),
            partial(games_a_second, workers=2),
        )
        print_row("two Dask workers against two threads", "≥ 0.8", ratios(remote, threads, repeats))
        # The scheduler and the client both run in this process, and the workers do not.
        costs = []
        for _ in range(repeats):
            before = time.process_time()
            remote()
            costs.append((time.process_time() - before) / _CHUNKS * 1000)
        print_row("scheduler and client: CPU for each chunk, ms", "", costs)
        before = psutil.net_io_counters().bytes_sent
        remote()
        sent = psutil.net_io_counters().bytes_sent - before
        print_row("loopback traffic for each chunk, kB", "", [sent / _CHUNKS / 1000])
    print_row("a worker's time for each chunk, ms", "", [1000 * _CHUNK / games_a_second(workers=1)])


@click.command(help=__doc__)
@click.option("--repeats", default=5)
def main(repeats: int) -> None:
    games_a_second(games=1)
    print_heading()
    with tempfile.TemporaryDirectory() as folder:
        measure_growth(Path(folder))
        measure_storing(Path(folder), repeats)
    measure_cluster(repeats)


if __name__ == "__main__":
    main()
