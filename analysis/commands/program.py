"""The program: its sections of commands, its help, and how it ends."""

import os
import signal
import sys
from types import ModuleType
from typing import Any, NoReturn

import click

from meeplesim._src.analysis.commands.calling import BAD_INPUT, FAILED, INTERRUPTED, show
from meeplesim._src.analysis.commands.flags import FIGURES, JSON, declared, together
from meeplesim._src.analysis.commands.streams import guarded_messages, guarded_output
from meeplesim._src.analysis.commands.tools import tools
from meeplesim._src.analysis.studies.catalogue import STUDY_NAMES, find_study, study_help
from meeplesim._src.sim import __version__
from meeplesim._src.sim.basics.errors import InputError, RunError, unknown
from meeplesim._src.sim.basics.notices import say

_SECTIONS = {
    "Study a game": "review simulate skill compare sweep balance assumptions moves routes run",
    "Study its strategies": "duel tournament tune explain train",
    "Follow the moves": "replay play decisions",
    "Work with stored runs": "report resume export",
    "See what there is, and add your own": "games rules strategies new check",
}
"""The order of the help. A command that is not listed here ends the first section."""


def _fail(message: str, status: int) -> NoReturn:
    say(message)
    sys.exit(status)


def _study_command(name: str) -> click.Command:
    """Import a study, and make its command from its declared arguments."""
    from meeplesim._src.analysis.conduct.plan import declaration_of

    function = find_study(name)
    declaration = declaration_of(function)
    flags = [
        declared(each)
        for each in declaration.arguments
        if not (each.form.python_only or each.name in declaration.without)
    ]

    @click.command(name, help=study_help(name))
    @together(*flags, FIGURES, JSON)
    def command(**arguments: Any) -> None:
        show(function, **arguments)

    return command


def _summary(name: str) -> str:
    text = study_help(name) if name in STUDY_NAMES else tools.commands[name].help
    return str(text).partition("\n")[0]


class _Commands(click.Group):
    """Imports a study only when its command is used, so that the program starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*STUDY_NAMES, *tools.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in STUDY_NAMES:
            return _study_command(cmd_name)
        if cmd_name not in tools.commands and not ctx.resilient_parsing:
            raise unknown("command", cmd_name, self.list_commands(ctx))
        return tools.commands.get(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        every = self.list_commands(ctx)
        sections = [names.split() for names in _SECTIONS.values()]
        sections[0] += [name for name in every if not any(name in each for each in sections)]
        width = max(map(len, every))
        for heading, names in zip(_SECTIONS, sections, strict=True):
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), _summary(name)) for name in names])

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


def run(functions: ModuleType) -> None:
    """Run the command line. `functions` is the module with the public functions."""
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
