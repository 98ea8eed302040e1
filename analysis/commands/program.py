"""The program: its sections of commands, its help, and how it ends."""

import os
import signal
import sys
from types import ModuleType
from typing import Any, NoReturn

import click

from meeplesim._src.analysis.commands import designing, of_games, of_runs, of_strategies, watching
from meeplesim._src.analysis.commands.calling import BAD_INPUT, FAILED, INTERRUPTED
from meeplesim._src.analysis.commands.streams import guarded_messages, guarded_output
from meeplesim._src.sim import __version__
from meeplesim._src.sim.basics.errors import InputError, RunError, unknown
from meeplesim._src.sim.basics.notices import say

_SECTIONS = [each.section for each in (of_games, of_strategies, watching, of_runs, designing)]


def _fail(message: str, status: int) -> NoReturn:
    say(message)
    sys.exit(status)


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for section in _SECTIONS:
            with formatter.section(str(section.help)):
                lines = section.commands.items()
                formatter.write_dl([(n.ljust(width), c.get_short_help_str(80)) for n, c in lines])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and not ctx.resilient_parsing:
            raise unknown("command", cmd_name, self.commands)
        return self.commands.get(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:  # click would reduce it to "Aborted!"
            _fail(str(interrupt) or "Interrupted.", INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[command for section in _SECTIONS for command in section.commands.values()],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="meeplesim")
def commands() -> None:
    """Find out how a tabletop game is balanced, by playing it millions of times.

    \b
    Start with:  meeplesim simulate cardcassonne --report report.html
    """


def run(functions: ModuleType) -> None:
    """Each command calls its namesake among `functions`."""
    # A request to terminate is handled like Ctrl-C: partial results, and nothing half written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The workers use the cores; numpy's idle threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with guarded_messages():
        try:
            with guarded_output():
                words = sys.argv[1:] or ["--help"]
                commands(words, prog_name="meeplesim", standalone_mode=False, obj=functions)
        except click.ClickException as error:
            _fail(f"Error: {error.format_message()}", BAD_INPUT)
        except InputError as error:
            _fail(f"Error: {error}", BAD_INPUT)
        except RunError as error:
            _fail(f"Error: {error}", FAILED)
        except click.Abort:
            _fail("Interrupted.", INTERRUPTED)
