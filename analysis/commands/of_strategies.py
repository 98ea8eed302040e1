"""The commands that rank and improve strategies."""

from typing import Any

import click

from meeplesim._src.analysis.commands.calling import show
from meeplesim._src.analysis.commands.flags import (
    GAME,
    ONE_COUNT,
    PLAYERS,
    STUDY,
    games_option,
    option,
    repeated,
    strategy_option,
    together,
)

section = click.Group(help="Study its strategies")


@section.command()
@together(GAME, click.argument("first", metavar="A"), click.argument("second", metavar="B"))
@option("--margin", "SHARE", "Call them equal within this difference; 1% by default.")
@option("--alpha", "SHARE", "The accepted chance of a wrong verdict; 5% by default.")
@together(PLAYERS, games_option("The most games to play."), STUDY)
def duel(**arguments: Any) -> None:
    """Play two strategies until it is clear which is stronger.

    \b
    meeplesim duel cardcassonne expert greedy
    """
    show("duel", **arguments)


@section.command()
@together(GAME, PLAYERS, strategy_option("An entrant; by default all the game's heuristics."))
@together(games_option("Games for each pairing."), STUDY)
def tournament(**arguments: Any) -> None:
    """Rank strategies, each against each."""
    show("tournament", **arguments)


@section.command()
@together(GAME, click.argument("strategy"))
@strategy_option("An opponent; the last fills the remaining seats.")
@repeated("--vary", metavar="PARAM[=LOW..HIGH]", help="A parameter to tune; by default all.")
@option("--budget", "N", "Games for the search; 500k by default.")
@together(PLAYERS, games_option("Games for the confirmation on fresh deals."), STUDY)
def tune(**arguments: Any) -> None:
    """Optimise a strategy's parameters.

    \b
    meeplesim tune cardcassonne expert -s greedy --set joker_points=30
    """
    show("tune", **arguments)


@section.command()
@together(GAME, click.argument("strategy"))
@option("--versus", "STRATEGY", "The weaker player; by default the game's default.")
@option("--tips", "N", "The most tips to find; 5 by default.")
@strategy_option("An opponent; by default the weaker player.")
@option("--budget", "N", "Games for the search.")
@together(ONE_COUNT, games_option("Games to measure each tip on fresh deals."), STUDY)
def explain(**arguments: Any) -> None:
    """Say what a strong player does differently, and find tips.

    \b
    meeplesim explain cardcassonne master --versus expert --tips 5
    """
    show("explain", **arguments)


@section.command()
@together(GAME, click.option("--save", metavar="NAME.npz", required=True, help="Where it goes."))
@option("--teacher", "STRATEGY", "Start from this, or none; by default the game's default.")
@option("--against", "STRATEGY", "Learn to exploit this strategy, instead of by self-play.")
@option("--budget", "N", "Games of training; by default about three minutes on two cores.")
@together(PLAYERS, games_option("Games for the confirmation on fresh deals."), STUDY)
def train(**arguments: Any) -> None:
    """Let a player teach itself the game.

    Seat it with -s learned:file=NAME.npz, and go on training with --teacher learned:file=NAME.npz.

    \b
    meeplesim train cardcassonne --players 3 --save bot.npz
    """
    show("train", **arguments)
