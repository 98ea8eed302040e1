"""Trains the `master` that ships with each built-in game, at every player count.

A new master plays other games than the old, so raise the version in strategies/any_game/master.py.
"""

import tempfile
from pathlib import Path
from shutil import copyfile

import click

import meeplesim as ms

STRATEGIES = Path(__file__).resolve().parent.parent / "strategies"
SEED = 1
BUDGETS = {"cardcassonne": "300k", "lost-cities-board": "140k", "lost-cities": "160k"}
"""Games at each player count."""


@click.command(help=__doc__)
@click.argument("games", nargs=-1, type=click.Choice(list(BUDGETS)))
@click.option("--workers", type=int)
def main(games: list[str], workers: int | None) -> None:
    for game in games or BUDGETS:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "master.npz")
            result = ms.train(
                game, players="all", budget=BUDGETS[game], save=file, seed=SEED, workers=workers
            )
            print(result, flush=True)
            if not result.confirmation["improved"].all():
                raise click.ClickException(f"{game}'s new master does not beat `expert` everywhere")
            copyfile(file, STRATEGIES / game.replace("-", "_") / "master.npz")


if __name__ == "__main__":
    main()
