"""The arguments and flags that commands share, so that an idea is spelled alike everywhere."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def option(flag: str, metavar: str, help: str) -> Decorator:
    return click.option(flag, metavar=metavar, help=help)


def repeated(*names: str, metavar: str, help: str) -> Decorator:
    return click.option(*names, metavar=metavar, multiple=True, help=f"{help} May be repeated.")


def flag(*names: str, help: str) -> Decorator:
    return click.option(*names, is_flag=True, help=help)


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def strategy_option(help: str) -> Decorator:
    return repeated("-s", "--strategy", "strategies", metavar="NAME[:PARAM=VALUE,...]", help=help)


def games_option(help: str) -> Decorator:
    return option("--games", "N", f"{help} Reads 1000000, 1e6, 1M or 50k.")


GAME = click.argument("game")
DIRECTORY = click.argument("directory", metavar="DIR")
PLAYERS = option("--players", "N", "Players: a number, or several as 2,3,4 or 2-5 or all.")
ONE_COUNT = option("--players", "N", "The number of players.")
LINEUP = strategy_option("One seat's strategy; the last fills the remaining seats.")
SEED = click.option("--seed", type=int, metavar="N", help="By default one is drawn, and printed.")
FIXED_SEATS = flag("--fixed-seats", help="Do not rotate the strategies through the seats.")
LOAD = repeated("--load", metavar="FILE.py", help="Load your own strategies or game.")
PLAIN = flag("--plain", help="Run your own strategies as plain Python: slow, but debuggable.")
JSON = flag("--json", "as_json", help="Print one JSON object instead of tables.")
PAGE = option("--report", "FILE.html", "Also write a self-contained HTML report.")
REPORT = together(
    PAGE,
    option("--figures", "DIR", "Also save each figure there."),
    option("--figure-format", "svg|png", "Of the saved figures; svg by default."),
)
METRICS = repeated("--metric", "metrics", metavar="NAME", help="Judge only this metric.")
REPEATS = option("--repeats", "N", "Independent tunings or trainings; 8 by default.")
ADAPT = together(
    flag("--retune", help="First tune the strategies to each set of rules, equally hard."),
    flag("--retrain", help="First train a player for each set of rules, equally hard."),
    option("--budget", "N", "Games for each tuning or training."),
    REPEATS,
)
RULES = together(
    repeated("--variant", "variants", metavar="NAME", help="Apply a named variant."),
    option("--rules", "FILE.toml", "Apply a rules file, after the variants."),
    repeated("--set", metavar="OPTION=VALUE", help="Set one option, after the rules file."),
)
THREADS = click.option("--workers", type=int, metavar="N", help="Threads. By default, one a core.")
WORKERS = together(THREADS, option("--scheduler", "ADDRESS", "Play on a Dask cluster."))
OUT = option("--out", "DIR", "Store every game there, for `report`, `resume` and `replay`.")
STUDY = together(SEED, RULES, LOAD, PLAIN, WORKERS, OUT, REPORT, JSON)


def second_level_option(help: str) -> Decorator:
    return option("--second-level", "STRATEGY", f"Repeat with this strategy in every seat{help}")
