"""The commands that list what there is, and help to write more."""

import sys
from typing import Any

import click

from meeplesim._src.analysis.commands.calling import FAILED, call, show
from meeplesim._src.analysis.commands.flags import (
    GAME,
    JSON,
    LOAD,
    PLAIN,
    PLAYERS,
    RULES,
    SEED,
    THREADS,
    flag,
    games_option,
    option,
    strategy_option,
    together,
)

section = click.Group(help="See what there is, and add your own")


@section.command()
@together(LOAD, JSON)
def games(**arguments: Any) -> None:
    """List the games."""
    show("games", **arguments)


@section.command()
@together(GAME, flag("--toml", help="Print a commented rules file to start from."))
@together(PLAYERS, RULES, LOAD, JSON)
def rules(toml: bool, as_json: bool, **arguments: Any) -> None:
    """List a game's options, variants and assumed rules."""
    if toml and not as_json:
        click.echo(call("rules", arguments).toml, nl=False)
    else:
        show("rules", as_json, **arguments)


@section.command()
@together(click.argument("game", required=False), LOAD, JSON)
def strategies(**arguments: Any) -> None:
    """List the strategies and their parameters."""
    show("strategies", **arguments)


@section.command()
@click.argument("name")
@click.option("--from", "game", metavar="GAME", help="A built-in game to copy, for a house rule.")
@together(option("--out", "DIR", "The new folder; by default it is named after the game."), JSON)
def new(**arguments: Any) -> None:
    """Write a small game to start from, or a copy of one."""
    show("new", **arguments)


@section.command()
@together(GAME, strategy_option("A strategy to check."), PLAYERS)
@games_option("Games for each check.")
@together(SEED, RULES, LOAD, PLAIN, THREADS, JSON)
def check(**arguments: Any) -> None:
    """Try a game or a strategy for faults.

    \b
    meeplesim check my-game --load my_game.py
    meeplesim check cardcassonne --load mine.py -s mine
    """
    if not show("check", **arguments).passed:
        sys.exit(FAILED)
