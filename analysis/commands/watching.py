"""The commands that go through one game."""

from typing import Any

import click

from meeplesim._src.analysis.commands.calling import call, show
from meeplesim._src.analysis.commands.flags import (
    FIXED_SEATS,
    GAME,
    JSON,
    LINEUP,
    LOAD,
    ONE_COUNT,
    PAGE,
    PLAIN,
    RULES,
    SEED,
    flag,
    games_option,
    option,
    strategy_option,
    together,
)

section = click.Group(help="Follow one game")


@section.command()
@click.argument("source", metavar="GAME|DIR")
@option("--number", "N", "The game's number in the rows; 1 by default.")
@option("--pick", "WHICH", "closest, blowout or comeback: the most extreme such game.")
@option("--batch", "N", "Which of a stored study's batches the game is in.")
@option("--deal", "N", "Instead of --number: this deal, with the strategies seated as given.")
@option("--replicate", "N", "With --deal: which of the deal's games; 1 by default.")
@option("--seat", "N", "Show only what this seat sees.")
@flag("--analyse", help="Add each seat's chances, the turning points and the costly moves.")
@option("--rollout", "STRATEGY", "With --analyse: who plays the imagined games on.")
@option("--budget", "N", "With --analyse: the games to imagine; by default some seconds' worth.")
@together(ONE_COUNT, LINEUP)
@games_option("With --pick and no stored run: the games to look through.")
@together(FIXED_SEATS, SEED, RULES, LOAD, PLAIN, PAGE, JSON)
def replay(**arguments: Any) -> None:
    """Watch one game, move by move.

    \b
    meeplesim replay cardcassonne --seed 1 --report game.html
    meeplesim replay my-run --pick comeback --analyse
    """
    show("replay", **arguments)


@section.command()
@together(GAME, ONE_COUNT, strategy_option("An opponent; the last fills the remaining seats."))
@together(option("--seat", "N", "Your seat; 1 by default."), SEED, RULES, LOAD, PLAIN)
def play(**arguments: Any) -> None:
    """Take a seat yourself."""
    call("play", arguments)
