"""Trains the panel that ships with each built-in game: `master` and two independent players.

Each is trained at every player count. A new master plays other games than the old one, so raise
the version in strategies/any_game/master.py.
"""

import tempfile
from pathlib import Path
from shutil import copyfile

import click

import meeplesim as ms

STRATEGIES = Path(__file__).resolve().parent.parent / "strategies"
BUDGETS = {"cardcassonne": 300_000, "lost-cities-board": 140_000, "lost-cities": 160_000}
"""The games that master is trained for at each player count."""
PLAYERS = {"master": (1, 1.0), "panel-2": (2, 0.4), "panel-3": (3, 0.4)}
"""Each player's seed, and its share of master's budget."""
GOING_ON = 0.25
"""The share of its budget for which a player goes on from the one that ships."""


def train(game: str, player: str, go_on: bool, workers: int | None) -> None:
    shipped = STRATEGIES / game.replace("-", "_") / f"{player}.npz"
    seed, share = PLAYERS[player]
    teacher = None
    if go_on:
        teacher = f"learned:file={shipped}"
        share *= GOING_ON
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, shipped.name)
        budget = round(share * BUDGETS[game])
        settings = {"players": "all", "seed": seed, "workers": workers, "games": 4000}
        print(ms.train(game, save=file, teacher=teacher, budget=budget, **settings), flush=True)
        lineup = [f"learned:file={file}", "expert"]
        rates = ms.simulate(game, strategies=lineup, **settings).strategies
        rates = rates[rates["name"] != "expert"]
        if (rates["win_rate_low"] <= 1 / rates["players"]).any():
            raise click.ClickException(f"{game}'s {player} does not beat `expert` everywhere")
        copyfile(file, shipped)


@click.command(help=__doc__)
@click.argument("games", nargs=-1, type=click.Choice(list(BUDGETS)))
@click.option("--player", "players", multiple=True, type=click.Choice(list(PLAYERS)))
@click.option("--go-on", is_flag=True, help="Go on from the players that ship.")
@click.option("--workers", type=int)
def main(games: list[str], players: list[str], go_on: bool, workers: int | None) -> None:
    for game in games or BUDGETS:
        for player in players or PLAYERS:
            train(game, player, go_on, workers)


if __name__ == "__main__":
    main()
