"""Explains, in each function's help, the arguments that many functions share."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any, get_args

_SHARED = {
    "game": "A game's name, or a `Game`.",
    "directory": "The folder of a run that was stored with `out`.",
    "players": 'A number, or several: [2, 3], "2-5" or "all".',
    "strategies": 'A name such as "expert:claim_at=2", a function, a pair of one and its '
    "parameters, or a list of those. In a line-up the last fills the remaining seats.",
    "seed": "Fixes every deal and choice. By default one is drawn, and kept in the result.",
    "variants": "The names of variants to apply.",
    "rules": "A rules file, applied after the variants.",
    "set": 'Options, applied last: {"hand_size": 5} or "hand_size=5".',
    "fixed_seats": "Do not rotate the strategies through the seats.",
    "load": "Files or folders with your own games and strategies.",
    "plain": "Run your own code as plain Python: slow, but `print` and the debugger work.",
    "games": 'How many to play: 50_000, "50k" or "1M".',
    "workers": "Threads; by default one a core. Results do not depend on it.",
    "scheduler": "A Dask scheduler's address, or a `distributed.Client`, to play on.",
    "out": "A new folder in which to store every game.",
    "report": "An HTML file to write the report to.",
}
_HEADING = "Arguments that mean the same everywhere, unless the text above says more:"


def argument_names(function: Callable[..., Any]) -> list[str]:
    names: list[str] = []
    for each in inspect.signature(function).parameters.values():
        unpacked = get_args(each.annotation) if each.kind is each.VAR_KEYWORD else ()
        names += unpacked[0].__annotations__ if unpacked else [each.name]
    return names


def add_shared_arguments(function: Callable[..., Any]) -> None:
    text, own = inspect.getdoc(function) or "", inspect.signature(function).parameters
    # A function's own `out` or `games` may mean something else, which its text then says.
    shared = [
        name
        for name in argument_names(function)
        if name in _SHARED and not (name in own and re.search(f"`{name}`|\\n +{name}: ", text))
    ]
    if shared and _HEADING not in text:
        lines = (f"- `{name}`: {_SHARED[name]}" for name in shared)
        wrapped = (textwrap.fill(line, 96, subsequent_indent="  ") for line in lines)
        function.__doc__ = "\n".join([text, "", _HEADING, "", *wrapped])
