"""The commands that are not single studies. A study's command comes from its declaration."""

import sys
from typing import Any

import click

from meeplesim._src.analysis.commands.calling import FAILED, call, show
from meeplesim._src.analysis.commands.flags import FIGURES, JSON, option, shared, together

tools = click.Group()

_GAME = click.argument("game")
_DIRECTORY = click.argument("directory", metavar="DIR")
_GAME_OR_DIRECTORY = click.argument("source", metavar="GAME|DIR")
_ONE_COUNT = shared("players", help="The number of players.")
_RULES = shared("variants", "rules", "set", "load")
_WORKERS = shared("workers", "scheduler")
_OUTPUT = together(shared("report"), FIGURES, JSON)


@tools.command()
@together(_GAME, option("--budget", "N", "Games in all; by default about two minutes' worth."))
@shared("players")
@shared("strategies", help="A player to add to the panel.")
@shared("out", help="Store the studies, the player and the report; the same again carries on.")
@together(shared("seed"), _RULES, shared("plain"), _WORKERS, _OUTPUT)
def review(**arguments: Any) -> None:
    """Start here: a one-screen verdict on a game.

    Are the seats fair? How much is skill? Does it stay close? Is any route, move or card dominant
    or dead? Which options matter? And which of that depends on the players, or on a guess?

    \b
    meeplesim review cardcassonne --report review.html
    meeplesim review my-game --load my_game.py --out review
    """
    show("review", **arguments)


@tools.command()
@_GAME_OR_DIRECTORY
@click.option(
    "--field",
    "fields",
    metavar="NAME",
    multiple=True,
    help="Add a field of the view, or your function. May be repeated.",
)
@option("--save", "FILE.parquet", "Write the log there. Without this, it shows the first rows.")
@together(_ONE_COUNT, shared("strategies"))
@shared("games", help="Games to log; by default 10k, or all of a stored run's.")
@option("--batch", "N", "Which of a stored study's batches to log; 1 by default.")
@together(shared("workers", "fixed_seats", "seed"), _RULES, shared("plain"), JSON)
def decisions(**arguments: Any) -> None:
    """Log every move of every game, for your own analysis.

    \b
    meeplesim decisions cardcassonne --field cards_played --field me.hand --save log.parquet
    meeplesim decisions my-run --save log.parquet
    """
    show("decisions", **arguments)


@tools.command()
@click.argument("file", metavar="EXPERIMENTS.toml")
@shared("out", help="Store the studies and their report there; the same again carries on.")
@together(shared("seed"), _WORKERS, _OUTPUT)
def run(**arguments: Any) -> None:
    """Run the studies that a file lists, into one report.

    \b
    game = "cardcassonne"      # settings up here are shared
    [Seats]
    study = "simulate"
    players = "all"
    [Wilds]
    study = "compare"
    changes = ["no-wilds"]
    """
    show("run", **arguments)


@tools.command()
@_GAME_OR_DIRECTORY
@option("--number", "N", "The game's number in the rows; 1 by default.")
@option("--pick", "WHICH", "closest, blowout or comeback: the most extreme such game.")
@option("--batch", "N", "Which of a stored study's batches the game is in.")
@option("--deal", "N", "Instead of --number: this deal, with the strategies seated as given.")
@option("--replicate", "N", "With --deal: which of the deal's games; 1 by default.")
@option("--seat", "N", "Show only what this seat sees.")
@click.option(
    "--analyse",
    is_flag=True,
    help="Add each seat's chances, the turning points and the costly moves.",
)
@option("--rollout", "STRATEGY", "With --analyse: who plays the imagined games on.")
@option("--budget", "N", "With --analyse: the games to imagine; by default some seconds' worth.")
@together(_ONE_COUNT, shared("strategies"))
@shared("games", help="With --pick and no stored run: the games to look through.")
@together(shared("fixed_seats", "seed"), _RULES, shared("plain", "report"), JSON)
def replay(**arguments: Any) -> None:
    """Watch one game, move by move.

    \b
    meeplesim replay cardcassonne --seed 1 --report game.html
    meeplesim replay my-run --pick comeback --analyse
    """
    show("replay", **arguments)


@tools.command()
@together(_GAME, _ONE_COUNT)
@shared("strategies", help="An opponent; the last fills the remaining seats.")
@option("--seat", "N", "Your seat; 1 by default.")
@together(shared("seed"), _RULES, shared("plain"))
def play(**arguments: Any) -> None:
    """Take a seat yourself."""
    call("play", arguments)


@tools.command()
@together(_DIRECTORY, _OUTPUT)
def report(**arguments: Any) -> None:
    """Show a stored run's results, without playing."""
    show("report", **arguments)


@tools.command()
@together(_DIRECTORY, shared("games", help="Extend the run to so many games."))
@together(shared("load"), _WORKERS, _OUTPUT)
def resume(**arguments: Any) -> None:
    """Finish, repair or extend a stored run."""
    show("resume", **arguments)


@tools.command()
@together(_DIRECTORY, click.argument("file", required=False, metavar="[FILE.csv]"))
@together(option("--table", "NAME", "Write this table of results instead of the rows."), JSON)
def export(**arguments: Any) -> None:
    """Write a stored run as CSV, for a spreadsheet."""
    show("export", **arguments)


@tools.command()
@together(shared("load"), JSON)
def games(**arguments: Any) -> None:
    """List the games."""
    show("games", **arguments)


@tools.command()
@click.option("--toml", is_flag=True, help="Print a commented rules file to start from.")
@together(_GAME, shared("players"), _RULES, JSON)
def rules(toml: bool, as_json: bool, **arguments: Any) -> None:
    """List a game's options, variants and assumed rules."""
    if toml and not as_json:
        click.echo(call("rules", arguments).toml, nl=False)
    else:
        show("rules", as_json, **arguments)


@tools.command()
@together(click.argument("game", required=False), shared("load"), JSON)
def strategies(**arguments: Any) -> None:
    """List the strategies and their parameters."""
    show("strategies", **arguments)


@tools.command()
@click.argument("name")
@click.option("--from", "game", metavar="GAME", help="A built-in game to copy, for a house rule.")
@together(option("--out", "DIR", "The new folder; by default it is named after the game."), JSON)
def new(**arguments: Any) -> None:
    """Write a small game to start from, or a copy of one."""
    show("new", **arguments)


@tools.command()
@together(_GAME, shared("strategies", help="A strategy to check."), shared("players"))
@shared("games", help="Games for each check.")
@together(shared("seed"), _RULES, shared("plain", "workers"), JSON)
def check(**arguments: Any) -> None:
    """Try a game or a strategy for faults.

    \b
    meeplesim check my-game --load my_game.py
    meeplesim check cardcassonne --load mine.py -s mine
    """
    if not show("check", **arguments).passed:
        sys.exit(FAILED)
