"""Makes click's flags from declared arguments, so that an idea is spelled alike everywhere."""

import re
from collections.abc import Callable
from typing import Any

import click

from meeplesim._src.analysis.request.declarations import SHARED, Argument
from meeplesim._src.sim.basics.command_line import flag_for

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    """Combine decorators into one. Their flags appear in the help in this order."""

    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def option(flag: str, metavar: str, help: str) -> Decorator:
    return click.option(flag, metavar=metavar, help=help)


def declared(argument: Argument, help: str = "") -> Decorator:
    """Return the flag, or the positional argument, for an argument of a function."""
    name, form = argument.name, argument.form
    if argument.is_positional and form.is_repeated:
        return click.argument(name, nargs=-1, metavar=f"{form.metavar}...")
    if argument.is_positional:
        return click.argument(name)
    flags = ["-s", "--strategy"] if name == "strategies" else [flag_for(name)]
    # The help names other arguments as Python does, in backticks.
    help = re.sub(r"`(\w+)`", lambda found: flag_for(found[1]), help or argument.help)
    if form.stored is bool:
        return click.option(*flags, name, is_flag=True, help=help)
    return click.option(
        *flags,
        name,
        metavar=form.metavar,
        multiple=form.is_repeated,
        required=argument.is_required,
        help=f"{help} May be repeated." if form.is_repeated else help,
    )


def shared(*names: str, help: str = "") -> Decorator:
    """Return the flags for some shared arguments. `help` replaces their usual help."""
    return together(*(declared(SHARED[name], help) for name in names))


# These flags are no arguments of a function. They say what to do with its result.
JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not tables.")
FIGURES = together(
    option("--figures", "DIR", "Also save each figure there."),
    option("--figure-format", "svg|png", "The format of the saved figures; svg by default."),
)
