"""Calls a command's function, and prints its result."""

import sys
from typing import Any

import click

from sim.basics.errors import RunError
from sim.basics.notices import say, warn

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130


def call(function: str, arguments: dict[str, Any]) -> Any:
    """Arguments that were not given are left to the function's own defaults."""
    given = {name: value for name, value in arguments.items() if value not in (None, ())}
    lists = {name: list(value) for name, value in given.items() if isinstance(value, tuple)}
    return getattr(click.get_current_context().obj, function)(**given | lists)


def _print(result: Any, as_json: bool) -> None:
    if as_json:
        click.echo(result.to_json())
    else:
        result._show(sys.stdout)
    for warning in result.warnings:
        warn(warning)


def show(function: str, as_json: bool = False, **arguments: Any) -> Any:
    try:
        result = call(function, arguments)
    except (KeyboardInterrupt, RunError) as stop:
        if (so_far := getattr(stop, "result", None)) is not None:
            _print(so_far, as_json)
        raise
    _print(result, as_json)
    if arguments.get("report"):
        say(f"Wrote {arguments['report']}")
    return result
