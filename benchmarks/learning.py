"""What `train` reaches by default, how far players can be exploited, and how training scales.

It takes about half an hour on two cores. Win rates are one seat's, rotated, on fresh deals.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from measuring import hardware, print_heading, print_row, ratios, share_text

import meeplesim as ms
from meeplesim._src.analysis.adapt.training import Course
from meeplesim._src.sim.define.rules import make_rules
from meeplesim._src.sim.games.catalogue import find_game
from meeplesim._src.strategies.lineup import make_entrant

SEED = 7
CARDS = "cardcassonne"
PIG = {"load": Path(__file__).resolve().parent.parent / "examples" / "pig.py", "seed": SEED}
DEFAULT_TARGETS = {2: "88%", 3: "55%", 4: "37%", 5: "50%"}


def timed_training(game: str, file: Path, **more: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    result = ms.train(game, save=file, **{"seed": SEED} | more)
    return result.confirmation.iloc[0], time.perf_counter() - start


def defaults(file: Path) -> None:
    print("| game | players | training games | seconds | target | wins |\n" + "|---" * 6 + "|")
    for players, target in DEFAULT_TARGETS.items():
        row, seconds = timed_training(CARDS, file, players=players)
        work = f"{players} | {row['training_games']:,} | {seconds:.0f}"
        print(f"| `{CARDS}` | {work} | {target} | {share_text(row, 'win_rate')} |", flush=True)


def pig(file: Path) -> None:
    row, seconds = timed_training("pig", file, teacher="none", **PIG)
    match = ms.simulate("pig", strategies=[f"learned:file={file}", "optimal"], games="400k", **PIG)
    wins = share_text(match.strategies.iloc[0], "win_rate")
    print(f"| `pig`, against `optimal` | 2 | {row['training_games']:,} | {seconds:.0f} ", end="")
    print(f"| 48.5% | {wins} |")


def exploiting(file: Path) -> None:
    """The target: the gain against `master` is under half of that against `expert`."""
    print("| players | a best response to | wins | gain |\n" + "|---" * 4 + "|")
    for players in (2, 4):
        for rival in ("expert", "master"):
            row, _ = timed_training(CARDS, file, players=players, against=rival, budget="60k")
            shares = (share_text(row, column) for column in ("win_rate", "gain"))
            print(f"| {players} | `{rival}` |", " | ".join(shares), "|", flush=True)


def scaling(file: Path) -> None:
    """With the default budget's steps, since small ones leave the threads less to share."""
    game = find_game(CARDS)
    rules, teacher = make_rules(game, 4, {}), make_entrant(game, "expert")

    def seconds(workers: int) -> float:
        course = Course(rules, teacher, SEED, workers)
        steps = course.trainer.learn(250_000)
        next(steps)
        start = time.perf_counter()
        for _ in range(60):
            next(steps)
        course.close()
        return time.perf_counter() - start

    print_heading()
    found = ratios(partial(seconds, 1), partial(seconds, 2), 7)
    print_row("`train`: two cores against one", "≥ 1.7", found)


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part for part in (defaults, pig, exploiting, scaling)
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: list[str]) -> None:
    print(hardware())
    with tempfile.TemporaryDirectory() as folder:
        for part in parts or PARTS:
            print()
            PARTS[part](Path(folder, "player.npz"))


if __name__ == "__main__":
    main()
