"""The command line: each command parses its arguments, calls one function, and prints."""

import os
import signal
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import click

import meeplesim
from sim import __version__
from sim.basics.errors import InputError, RunError, unknown

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130


def _value(flag: str, metavar: str, help: str) -> Decorator:
    return click.option(flag, metavar=metavar, help=help)


def _values(*names: str, metavar: str, help: str) -> Decorator:
    return click.option(*names, metavar=metavar, multiple=True, help=f"{help} May be repeated.")


def _flag(*names: str, help: str) -> Decorator:
    return click.option(*names, is_flag=True, help=help)


def _together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _strategies(help: str) -> Decorator:
    return _values("-s", "--strategy", "strategies", metavar="NAME[:PARAM=VALUE,...]", help=help)


def _games(help: str) -> Decorator:
    return _value("--games", "N", f"{help} Reads 1000000, 1e6, 1M or 50k.")


GAME = click.argument("game")
DIRECTORY = click.argument("directory", metavar="DIR")
PLAYERS = _value("--players", "N", "Players: a number, or several as 2,3,4 or 2-5 or all.")
ONE_COUNT = _value("--players", "N", "The number of players.")
LINEUP = _strategies("One seat's strategy; the last fills the remaining seats.")
SEED = click.option("--seed", type=int, metavar="N", help="By default one is drawn, and printed.")
FIXED_SEATS = _flag("--fixed-seats", help="Do not rotate the strategies through the seats.")
LOAD = _values("--load", metavar="FILE.py", help="Load your own strategies or game.")
PLAIN = _flag("--plain", help="Run your own strategies as plain Python: slow, but debuggable.")
JSON = _flag("--json", "as_json", help="Print one JSON object instead of tables.")
REPORT = _value("--report", "FILE.html", "Also write a self-contained HTML report.")
METRICS = _values("--metric", "metrics", metavar="NAME", help="Judge only this metric.")
REPEATS = _value("--repeats", "N", "Independent tunings or trainings; 8 by default.")
ADAPT = _together(
    _flag("--retune", help="First tune the strategies to each set of rules, equally hard."),
    _flag("--retrain", help="First train a player for each set of rules, equally hard."),
    _value("--budget", "N", "Games for each tuning or training."),
    REPEATS,
)
RULES = _together(
    _values("--variant", "variants", metavar="NAME", help="Apply a named variant."),
    _value("--rules", "FILE.toml", "Apply a rules file, after the variants."),
    _values("--set", metavar="OPTION=VALUE", help="Set one option, after the rules file."),
)
WORKERS = _together(
    click.option("--workers", type=int, metavar="N", help="Threads. By default, one a core."),
    _value("--scheduler", "ADDRESS", "Play on a Dask cluster."),
)
OUT = _value("--out", "DIR", "Store every game there, for `report`, `resume` and `replay`.")
STUDY = _together(SEED, RULES, LOAD, PLAIN, WORKERS, OUT, REPORT, JSON)


def _second_level(help: str) -> Decorator:
    return _value("--second-level", "STRATEGY", f"Repeat with this strategy in every seat{help}")


def _call(function: str, arguments: dict[str, Any]) -> Any:
    """Arguments that were not given are left to the function's own defaults."""
    given = {name: value for name, value in arguments.items() if value not in (None, ())}
    lists = {name: list(value) for name, value in given.items() if isinstance(value, tuple)}
    return getattr(meeplesim, function)(**given | lists)


def _say(message: str) -> None:
    from sim.basics.notices import say

    say(message)


def _print(result: Any, as_json: bool) -> None:
    if as_json:
        click.echo(result.to_json())
    else:
        result._show(sys.stdout)
    for warning in result.warnings:
        _say(f"Warning: {warning}")


def _run(function: str, as_json: bool = False, **arguments: Any) -> Any:
    try:
        result = _call(function, arguments)
    except (KeyboardInterrupt, RunError) as stop:
        if (so_far := getattr(stop, "result", None)) is not None:
            _print(so_far, as_json)
        raise
    _print(result, as_json)
    if arguments.get("report"):
        _say(f"Wrote {arguments['report']}")
    return result


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and not ctx.resilient_parsing:
            raise unknown("command", cmd_name, self.commands)
        return self.commands.get(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:  # click would reduce it to "Aborted!"
            _fail(str(interrupt) or "Interrupted.", INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="meeplesim")
def commands() -> None:
    """Find out how a tabletop game is balanced, by playing it millions of times.

    \b
    Start with:  meeplesim simulate cardcassonne --report report.html
    """


@commands.command()
@_together(GAME, PLAYERS, LINEUP, _games("Games at each player count; 100k by default."))
@_value("--precision", "SHARE", "Play until each win rate is known to ± this, such as 0.1%.")
@_together(FIXED_SEATS, STUDY)
def simulate(**arguments: Any) -> None:
    """Who wins, by how much, and is any seat favoured?

    \b
    meeplesim simulate cardcassonne --games 1M --report report.html
    meeplesim simulate lost-cities-board --players all -s expert -s greedy
    """
    _run("simulate", **arguments)


@commands.command()
@_together(GAME, click.argument("changes", nargs=-1, metavar="CHANGE..."))
@_flag("--nudge", help="Add a step down and a step up in every option, to see which matter.")
@METRICS
@_together(PLAYERS, LINEUP, _games("Games for the base, and for each change."))
@_second_level(", such as `master`, or `none`. By default, a neighbour on the game's ladder.")
@_together(ADAPT, FIXED_SEATS, STUDY)
def compare(**arguments: Any) -> None:
    """What does a rule change do?

    Each CHANGE is played on the same deals as the base. It is a named variant, a rules file,
    OPTION=VALUE, or a loaded copy of the game. Join several with ';', and put 'LABEL: ' in front
    to name one. --variant, --rules and --set change the base, and so every CHANGE too. The
    largest effect comes first. Two folders from `simulate --out` are compared without playing.

    \b
    meeplesim compare cardcassonne open-cards no-wilds joker_points=20
    meeplesim compare cardcassonne --nudge --metric seat_gap
    meeplesim compare RUN_A RUN_B
    """
    _run("compare", **arguments)


@commands.command()
@_together(GAME, _values("--vary", metavar="NAME=VALUES", help="What to vary; one or two."))
@_together(METRICS, PLAYERS, LINEUP, _games("Games for each value."))
@_together(_second_level(", such as `master`."), ADAPT, FIXED_SEATS, STUDY)
def sweep(**arguments: Any) -> None:
    """Follow the metrics along one or two options or parameters.

    \b
    --vary hand_size=3..7            a range; 0..30:10 goes in steps of 10
    --vary direction=ascending,either
    --vary 'step_points[9]=40,50,60' one entry of a table, counted from 1
    --vary 'animal_points*=0.5,1,2'  a whole table, scaled
    --vary STRATEGY.PARAM=1..5       a parameter of a seated strategy
    """
    _run("sweep", **arguments)


@commands.command()
@_together(GAME, PLAYERS, _strategies("A rung of the ladder; by default the game's own."))
@_flag("--master", help="Add the game's trained player to the top of the ladder.")
@_flag("--search", help="Add `search` to the top of the ladder. It is slow.")
@_value("--replicates", "N", "How often each deal is replayed in each seating.")
@_together(_games("Games for each line-up."), STUDY)
def skill(**arguments: Any) -> None:
    """How much is luck, and how much is skill?"""
    _run("skill", **arguments)


@commands.command()
@_together(GAME, PLAYERS, LINEUP, _games("Games for each set of rules."), FIXED_SEATS, STUDY)
def assumptions(**arguments: Any) -> None:
    """Which findings depend on a rule that is only assumed?"""
    _run("assumptions", **arguments)


@commands.command()
@_together(GAME, _values("--vary", metavar="NAME=VALUES", help="What may change, as in sweep."))
@_values("--target", "targets", metavar="TARGET", help="seats, strategies, or METRIC=VALUE.")
@_value("--tolerance", "SHARE", "How near is near enough; 1% by default.")
@_value("--budget", "N", "Games for the search; 1M by default.")
@_value("--save", "FILE.toml", "Where to write the rules file.")
@_flag("--no-retune", help="Confirm with the strategies as they are.")
@_flag("--retrain", help="Search with trained players, and train anew for the rules found.")
@REPEATS
@_together(PLAYERS, LINEUP, _games("Games for the confirmation."), FIXED_SEATS, STUDY)
def balance(**arguments: Any) -> None:
    """Search for the options that meet a target.

    \b
    meeplesim balance lost-cities-board --target seats --vary seat_bonus=0..20
    """
    _run("balance", **arguments)


@commands.command()
@_together(GAME, PLAYERS, _strategies("An entrant; by default all the game's heuristics."))
@_together(_games("Games for each pairing."), STUDY)
def tournament(**arguments: Any) -> None:
    """Rank strategies, each against each."""
    _run("tournament", **arguments)


@commands.command()
@_together(GAME, click.argument("first", metavar="A"), click.argument("second", metavar="B"))
@_value("--margin", "SHARE", "Call them equal within this difference; 1% by default.")
@_value("--alpha", "SHARE", "The accepted chance of a wrong verdict; 5% by default.")
@_together(PLAYERS, _games("The most games to play."), STUDY)
def duel(**arguments: Any) -> None:
    """Play two strategies until it is clear which is stronger.

    \b
    meeplesim duel cardcassonne expert greedy
    """
    _run("duel", **arguments)


@commands.command()
@_together(GAME, click.argument("strategy"))
@_strategies("An opponent; the last fills the remaining seats.")
@_values("--vary", metavar="PARAM[=LOW..HIGH]", help="A parameter to tune; by default all.")
@_value("--budget", "N", "Games for the search; 500k by default.")
@_together(PLAYERS, _games("Games for the confirmation on fresh deals."), STUDY)
def tune(**arguments: Any) -> None:
    """Optimise a strategy's parameters.

    \b
    meeplesim tune cardcassonne expert -s greedy --set joker_points=30
    """
    _run("tune", **arguments)


@commands.command()
@_together(DIRECTORY, REPORT, JSON)
def report(**arguments: Any) -> None:
    """Show a stored run's results, without playing."""
    _run("report", **arguments)


@commands.command()
@_together(DIRECTORY, _games("Extend the run to so many games."), LOAD, WORKERS, REPORT, JSON)
def resume(**arguments: Any) -> None:
    """Finish, repair or extend a stored run."""
    _run("resume", **arguments)


@commands.command()
@_together(DIRECTORY, click.argument("file", required=False, metavar="[FILE.csv]"))
@_value("--table", "NAME", "Write this table of results instead of the rows.")
@JSON
def export(**arguments: Any) -> None:
    """Write a stored run as CSV, for a spreadsheet."""
    _run("export", **arguments)


@commands.command()
@click.argument("source", metavar="GAME|DIR")
@_value("--number", "N", "The game's number in the rows; 1 by default.")
@_value("--pick", "WHICH", "closest, blowout or comeback: the most extreme such game.")
@_value("--batch", "N", "Which of a stored study's batches the game is in.")
@_value("--deal", "N", "Instead of --number: this deal, with the strategies seated as given.")
@_value("--replicate", "N", "With --deal: which of the deal's games; 1 by default.")
@_value("--seat", "N", "Show only what this seat sees.")
@_together(ONE_COUNT, LINEUP, _games("With --pick and no stored run: the games to look through."))
@_together(FIXED_SEATS, SEED, RULES, LOAD, PLAIN, REPORT, JSON)
def replay(**arguments: Any) -> None:
    """Watch one game, move by move.

    \b
    meeplesim replay cardcassonne --seed 1 --report game.html
    meeplesim replay my-run --pick comeback
    """
    _run("replay", **arguments)


@commands.command()
@_together(GAME, ONE_COUNT, _strategies("An opponent; the last fills the remaining seats."))
@_together(_value("--seat", "N", "Your seat; 1 by default."), SEED, RULES, LOAD, PLAIN)
def play(**arguments: Any) -> None:
    """Take a seat yourself."""
    _call("play", arguments)


@commands.command()
@_together(GAME, _strategies("A strategy to check."), PLAYERS, _games("Games for each check."))
@_together(SEED, RULES, LOAD, PLAIN, JSON)
def check(**arguments: Any) -> None:
    """Try a game or a strategy for faults.

    \b
    meeplesim check my-game --load my_game.py
    meeplesim check cardcassonne --load mine.py -s mine
    """
    if not _run("check", **arguments).passed:
        sys.exit(FAILED)


@commands.command()
@click.argument("name")
@click.option("--from", "game", required=True, metavar="GAME", help="The built-in game to copy.")
@_together(_value("--out", "DIR", "The new folder; by default it is named after the copy."), JSON)
def new(**arguments: Any) -> None:
    """Write an editable copy of a game, for a house rule."""
    _run("new", **arguments)


@commands.command()
@_together(LOAD, JSON)
def games(**arguments: Any) -> None:
    """List the games."""
    _run("games", **arguments)


@commands.command()
@_together(GAME, _flag("--toml", help="Print a commented rules file to start from."))
@_together(PLAYERS, RULES, LOAD, JSON)
def rules(toml: bool, as_json: bool, **arguments: Any) -> None:
    """List a game's options, variants and assumed rules."""
    if toml and not as_json:
        click.echo(_call("rules", arguments).toml, nl=False)
    else:
        _run("rules", as_json, **arguments)


@commands.command()
@_together(click.argument("game", required=False), LOAD, JSON)
def strategies(**arguments: Any) -> None:
    """List the strategies and their parameters."""
    _run("strategies", **arguments)


def _fail(message: str, status: int) -> NoReturn:
    _say(message)
    sys.exit(status)


def main() -> None:
    # A request to terminate is handled like Ctrl-C: partial results, and nothing half written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The workers use the cores; numpy's idle threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        commands(prog_name="meeplesim", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as nothing_asked:
        click.echo(nothing_asked.format_message())
    except click.ClickException as error:
        _fail(f"Error: {error.format_message()}", BAD_INPUT)
    except InputError as error:
        _fail(f"Error: {error}", BAD_INPUT)
    except RunError as error:
        _fail(f"Error: {error}", FAILED)
    except click.Abort:
        _fail("Interrupted.", INTERRUPTED)
