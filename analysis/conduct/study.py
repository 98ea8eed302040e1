"""The base class of every study's result.

A result reads only its `Run`, which is plain data and summaries. So a live run, an interrupted run
and a stored run all give their results by the same code.
"""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar

from meeplesim._src.analysis.conduct.estimating import By, estimate
from meeplesim._src.analysis.findings import provenance
from meeplesim._src.analysis.findings.players import about_players, figure_source, unsuited_warnings
from meeplesim._src.analysis.findings.sentences import (
    counted,
    lineups_text,
    players_text,
    settings_text,
)
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.result import Result
from meeplesim._src.analysis.request.arguments import IN_PYTHON, worker_count
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.play.jobs import Outcome, Purpose, Why
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.results.user_metrics import Expression

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class Run:
    """Everything that a study's result is made from, whether it was just played or was stored."""

    command: str
    arguments: dict[str, Any]
    positional: list[str]
    """The names of the arguments that the command takes without a flag."""
    notes: Any
    needs_python: bool
    skipped: list[dict[str, Any]]
    seconds: float
    partial: bool
    outcomes: list[Outcome[Any]]


class Study(Result):
    """The result of a command that plays games."""

    rules = Tabled("Every option's value, and whether it is assumed.")
    game = Value[str]("The game's name.")
    players = Value[Any]("The player count; a list if several were asked for.")
    games = Value[int]("The number of games that were played.")
    seed = Value[int]("The seed, with which the same request gives the same results.")
    seconds = Value[float]("The time spent playing and summarising, without start-up or compiling.")
    partial = Value[bool]("Whether the run was cut off.")
    command = Value[str]("The command line that reproduces it.")
    skipped = Value[list[dict[str, Any]]]("What could not be played, and why.")

    _purposes: ClassVar[tuple[type[Purpose[Any]], ...]]
    """The purposes of all the jobs that the study may play."""
    _notes: object
    """A study with notes annotates this with their dataclass.

    A field added later needs a default.
    """

    def __init__(self, run: Run, workers: int | None = None) -> None:
        self._run = run
        self._arguments = SimpleNamespace(**run.arguments)
        self._notes = run.notes
        self._outcomes = [outcome for outcome in run.outcomes if outcome.deals]
        self._workers = workers

    def estimate(
        self, expression: Expression, by: By = None, where: Expression | None = None
    ) -> "pd.DataFrame":
        """Estimate the mean of anything in the rows, with a 95% interval over deals.

        A stored run is read a chunk at a time. A live run that kept no rows is played again.

        Args:
            expression: A column, an expression of columns, or a function of a table of rows.
            by: What to group the rows by: the same, a list of them, or a mapping from names.
            where: A condition that picks the rows.

        Returns:
            A table with a row for each group in each line-up and set of rules. Its columns
            include `estimate`, `estimate_low`, `estimate_high` and `rows`.

        Example:
            result.estimate("win", by="seat", where="score > 60")
        """
        return estimate(self._played(), expression, by, where, worker_count(self._workers))

    def _played(self) -> list[Outcome[Any]]:
        return self._outcomes

    def _outcomes_of(self, kind: type[Why]) -> list[Outcome[Why]]:
        return [outcome for outcome in self._outcomes if type(outcome.purpose) is kind]

    @abstractmethod
    def _findings(self) -> list[str]:
        """Return the main results as sentences, the most important first."""

    @abstractmethod
    def _sections(self) -> list[Section]:
        """Return the tables and charts."""

    def _has_results(self) -> bool:
        """Whether an interrupted run got far enough to say anything."""
        return bool(self._outcomes)

    def _heading(self) -> str:
        """Return what the title says after the game's name."""
        return ""

    def _subtitle(self) -> str:
        return f"{self._games:,} games, seed {self._arguments.seed}."

    def _warnings(self) -> list[str]:
        return []

    def _closing_lines(self) -> list[str]:
        """Return last lines for the terminal, such as a value to paste."""
        return []

    def _interrupt_message(self) -> str:
        """Return a message for Ctrl-C, if the usual advice to resume does not apply."""
        return ""

    def _count_label(self, players: int, form: str = "{}: ") -> str:
        """Name a player count, as in `3 players: `. It is empty if there is only one count."""
        return form.format(players_text(players)) if len(self._base_setups()) > 1 else ""

    def _one_or_by_count(self, values: Mapping[int, Any]) -> Any:
        """Return a JSON value: the only value, or a mapping if several counts were asked for."""
        if self._several_counts:
            return {str(players): value for players, value in values.items()}
        return next(iter(values.values()))

    @property
    def _players_text(self) -> str:
        return players_text(setup.players for setup in self._base_setups())

    @property
    def _changed_rules(self) -> list[str]:
        """The variants, the rules file and the options that were asked for."""
        arguments = self._arguments
        file = [arguments.rules] if arguments.rules else []
        return [*arguments.variants, *file, *settings_text(arguments.set)]

    def _full_subtitle(self, remark: str = "", lineup: str = "", asked: str = "") -> str:
        """Say how many games were played, by whom, and under which rules."""
        games = counted(self._games, "game") + (f" ({asked})" if asked else "")
        games += f" in {self._run.seconds:.1f} s"
        parts = (
            f"{games} ({remark})" if remark else games,
            lineup or lineups_text(self._base_setups()),
            ", ".join(self._changed_rules),
            f"seed {self._arguments.seed}.",
        )
        return "; ".join(filter(None, parts))

    def _base_setups(self) -> list[Setup]:
        """Return the rules to list as the ones used: by default the first at each player count."""
        setups: dict[int, Setup] = {}
        for outcome in self._outcomes:
            setups.setdefault(outcome.setups[0].players, outcome.setups[0])
        return list(setups.values())

    @property
    def _several_counts(self) -> bool:
        """Whether several player counts were asked for, even if only one could be played."""
        return isinstance(self._arguments.players, str)

    @property
    def _games(self) -> int:
        return sum(outcome.games for outcome in self._outcomes)

    @property
    def _command_line(self) -> str:
        return command_line(self._run.command, self._run.arguments, self._run.positional)

    def _json_values(self) -> dict[str, Any]:
        counts = [setup.players for setup in self._base_setups()]
        return {
            "game": self._arguments.game,
            "players": counts if self._several_counts else counts[0],
            "games": self._games,
            "seed": self._arguments.seed,
            "seconds": self._run.seconds,
            "partial": self._run.partial,
            "command": self._command_line,
            "skipped": self._run.skipped,
        }

    def _all_warnings(self) -> list[str]:
        warnings = ["Partial results: the run did not finish."] if self._run.partial else []
        warnings += provenance.skipped_warnings(self._run.skipped)
        played = [setup for outcome in self._outcomes for setup in outcome.setups]
        warnings += unsuited_warnings(played)
        if repeated := sum(each.games for each in self._outcomes if each.is_counted_once):
            warnings.append(
                f"In {repeated:,} of {self._games:,} games, neither the rules nor the players left "
                "anything to chance, so the same games were played again and again. Each counts "
                "once, and shows only what these players do."
            )
        if cut := sum(outcome.summary.cut_short for outcome in self._outcomes):
            warnings.append(
                f"In {cut:,} of {self._games:,} games a round hit the turn limit, and was scored "
                "as it stood. The strategies may be stalling."
            )
        return warnings + self._warnings()

    def _compose(self) -> Document:
        setups = self._base_setups()
        title = ": ".join(filter(None, [setups[0].game.title, self._heading()]))
        command = self._command_line + (IN_PYTHON if self._run.needs_python else "")
        played = [setup for outcome in self._outcomes for setup in outcome.setups] or setups
        return Document(
            title=title + (" (partial results)" if self._run.partial else ""),
            subtitle=self._subtitle(),
            warnings=self._all_warnings(),
            findings=self._findings(),
            sections=[*self._sections(), provenance.rules_section(setups)],
            assumed=provenance.assumed_rules(setups),
            footer=[
                *provenance.assumed_line(setups),
                f"Reproduce: {command}",
                *self._closing_lines(),
            ],
            seed=self._arguments.seed,
            command=command,
            about_players=about_players(played),
            source=figure_source(self._depicted(played), self._games, self._changed_rules),
        )

    def _depicted(self, played: list[Setup]) -> list[Setup]:
        """Return the setups whose players the figures' captions name."""
        return played
