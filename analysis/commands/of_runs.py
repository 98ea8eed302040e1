"""The commands for runs that were stored with --out."""

from typing import Any

import click

from meeplesim._src.analysis.commands.calling import show
from meeplesim._src.analysis.commands.flags import (
    DIRECTORY,
    JSON,
    LOAD,
    REPORT,
    WORKERS,
    games_option,
    option,
    together,
)

section = click.Group(help="Work with stored runs")


@section.command()
@together(DIRECTORY, REPORT, JSON)
def report(**arguments: Any) -> None:
    """Show a stored run's results, without playing."""
    show("report", **arguments)


@section.command()
@together(DIRECTORY, games_option("Extend the run to so many games."), LOAD, WORKERS, REPORT, JSON)
def resume(**arguments: Any) -> None:
    """Finish, repair or extend a stored run."""
    show("resume", **arguments)


@section.command()
@together(DIRECTORY, click.argument("file", required=False, metavar="[FILE.csv]"))
@option("--table", "NAME", "Write this table of results instead of the rows.")
@JSON
def export(**arguments: Any) -> None:
    """Write a stored run as CSV, for a spreadsheet."""
    show("export", **arguments)
