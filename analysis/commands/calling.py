"""Calls a command's function, and prints its result."""

import sys
from collections.abc import Callable
from typing import Any

import click

from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.notices import say, warn
from meeplesim._src.sim.basics.spelling import match_name

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130


def call(function: str | Callable[..., Any], arguments: dict[str, Any]) -> Any:
    """Call a function, or the public one of that name. Flags that were not given are left out."""
    if isinstance(function, str):
        function = getattr(click.get_current_context().obj, function)
    assert callable(function)
    given = {name: value for name, value in arguments.items() if value not in (None, ())}
    lists = {name: list(value) for name, value in given.items() if isinstance(value, tuple)}
    return function(**given | lists)


def _print(result: Any, as_json: bool) -> None:
    if as_json:
        click.echo(result.to_json())
    else:
        result._show(sys.stdout)
    for warning in result.warnings:
        warn(warning)


def _figure_format(folder: str | None, asked: str | None) -> str:
    """Check the folder and the format before anything is played, and return the format."""
    from meeplesim._src.analysis.output.result import FIGURE_FORMATS, writable_folder

    if folder is None:
        raise InputError("--figure-format needs --figures DIR")
    kind = match_name(asked or FIGURE_FORMATS[0], FIGURE_FORMATS, "figure format")
    writable_folder(folder, "the figures")
    return kind


def show(function: str | Callable[..., Any], as_json: bool = False, **arguments: Any) -> Any:
    """Call a function and print its result. After an interrupt, print the results so far."""
    folder, kind = arguments.pop("figures", None), arguments.pop("figure_format", None)
    if folder is not None or kind is not None:
        kind = _figure_format(folder, kind)
    try:
        result = call(function, arguments)
    except (KeyboardInterrupt, RunError) as stop:
        if (so_far := getattr(stop, "result", None)) is not None:
            _print(so_far, as_json)
        raise
    _print(result, as_json)
    if arguments.get("report"):
        say(f"Wrote {arguments['report']}")
    if folder is not None:
        say(f"Wrote {len(result.save_figures(folder, kind))} figures to {folder}")
    return result
