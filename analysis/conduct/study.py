"""The one mechanism behind every command that plays games.

A study has two halves. `_conduct` decides what to play, and hands jobs to the conductor. Everything
else reads only the finished `Run`, which is plain data and summaries. So a live run, an
interrupted one and a stored one all give their results by the same path.
"""

from abc import abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack, get_type_hints

from meeplesim._src.analysis.conduct.conductor import Conductor, StudyArguments, worker_count
from meeplesim._src.analysis.conduct.estimating import By, estimate
from meeplesim._src.analysis.conduct.failure import failure_report
from meeplesim._src.analysis.conduct.run import Nothing, Run, purpose_of
from meeplesim._src.analysis.conduct.wording import changed_rules
from meeplesim._src.analysis.findings import provenance
from meeplesim._src.analysis.findings.players import about_players, figure_source
from meeplesim._src.analysis.findings.unsuited import unsuited_warnings
from meeplesim._src.analysis.output.document import Document, Section
from meeplesim._src.analysis.output.members import Tabled, Value
from meeplesim._src.analysis.output.result import Result
from meeplesim._src.analysis.request.arguments import IN_PYTHON, refuse_unknown
from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.paths import writable_file
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.play.failures import GameError
from meeplesim._src.sim.play.jobs import Outcome, Purpose, SetbackError, Why
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.results.user_metrics import Expression
from meeplesim._src.sim.storage.manifest import FILE
from meeplesim._src.sim.storage.reading import StoredChunks, StoredRun, resume_command

if TYPE_CHECKING:
    import pandas as pd


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a study. `result` holds the results so far, if there are any."""

    def __init__(self, result: Result | None, message: str = "Interrupted.") -> None:
        super().__init__(message)
        self.result: Any = result


class Study(Result):
    """The result of a command that plays games."""

    rules = Tabled("Every option's value, and whether it is assumed.")
    game = Value[str]("The game's name.")
    players = Value[Any]("The player count; a list if several were asked for.")
    games = Value[int]("How many were played.")
    seed = Value[int]("With it, the same request gives the same results.")
    seconds = Value[float]("Spent playing and summarising, without start-up or compiling.")
    partial = Value[bool]("Whether the run was cut off.")
    command = Value[str]("The command line that reproduces it.")
    skipped = Value[list[dict[str, Any]]]("What could not be played, and why.")

    _command: ClassVar[str]
    _positional: ClassVar[tuple[str, ...]] = ("game",)
    _usual_games: ClassVar[int] = 100_000
    _usual_players: ClassVar[int | None] = None
    _extra_seats: ClassVar[int] = 0
    _purposes: ClassVar[tuple[type[Purpose[Any]], ...]]
    """Those of all the jobs that it may play."""
    _own: object
    """Annotated by each study with the dataclass of its own arguments, if it has any."""
    _notes: object
    """Likewise, for whatever else it keeps. In either, a field added later needs a default."""
    _workers: int | None = None

    def __init__(self, run: Run) -> None:
        self._run, self._common, self._own, self._notes = run, run.common, run.own, run.notes
        self._outcomes = [outcome for outcome in run.outcomes if outcome.deals]

    def estimate(
        self, expression: Expression, by: By = None, where: Expression | None = None
    ) -> "pd.DataFrame":
        """The mean of anything in the rows, with a 95% interval that takes the deal as the unit.

        `estimate("win", by="seat", where="points_animals > 60")`

        Each argument is a column, an expression of columns, or a function of a pandas table of
        rows. `by` may be a list, or a mapping from names. The answer has a row for each group in
        each line-up and set of rules, with `estimate`, `estimate_low`, `estimate_high` and `rows`.
        A stored run is read a chunk at a time; a live one that kept no rows is played again.
        """
        return estimate(self._played(), expression, by, where, worker_count(self._workers))

    def _played(self) -> list[Outcome[Any]]:
        return self._outcomes

    def _outcomes_of(self, kind: type[Why]) -> list[Outcome[Why]]:
        return [outcome for outcome in self._outcomes if type(outcome.purpose) is kind]

    @classmethod
    def _unread_run(cls, stored: StoredRun) -> Run:
        """With an empty outcome for each job."""
        hints = get_type_hints(cls)
        own, notes = (Nothing if hints[n] is object else hints[n] for n in ("_own", "_notes"))
        try:
            outcomes = [
                Outcome(
                    purpose_of(job.tag, cls._purposes),
                    job.setups,
                    rows=StoredChunks(stored.folder, job),
                )
                for job in stored.jobs
            ]
            return Run.from_stored(stored.study, own, notes, outcomes)
        except ValueError as error:
            raise InputError(
                f"{stored.name / FILE} is damaged, or a later release wrote it: an entry is "
                f"missing, or is impossible for {cls._command}"
            ) from error

    @classmethod
    @abstractmethod
    def _conduct(cls, conductor: Conductor, *arguments: Any, **own: Any) -> None:
        """Check the study's own arguments, and play. The same request plays the same jobs."""

    @abstractmethod
    def _findings(self) -> list[str]: ...

    @abstractmethod
    def _sections(self) -> list[Section]: ...

    def _has_results(self) -> bool:
        """Whether an interrupted run got far enough to say anything."""
        return bool(self._outcomes)

    def _heading(self) -> str:
        """What the title says after the game's name."""
        return ""

    def _subtitle(self) -> str:
        return f"{self._games:,} games, seed {self._common.seed}."

    def _warnings(self) -> list[str]:
        return []

    def _closing_lines(self) -> list[str]:
        """For the terminal, such as a value to paste."""
        return []

    def _base_setups(self) -> list[Setup]:
        """The rules to list as the ones used: by default the first played at each player count."""
        setups: dict[int, Setup] = {}
        for outcome in self._outcomes:
            setups.setdefault(outcome.setups[0].players, outcome.setups[0])
        return list(setups.values())

    @classmethod
    def _perform(
        cls,
        game: str | Game,
        own: dict[str, Any],
        /,
        **given: Unpack[StudyArguments],
    ) -> Self:
        refuse_unknown(given, [*StudyArguments.__annotations__, *own])
        conductor = Conductor(game, given, cls._usual_games, cls._usual_players, cls._extra_seats)
        with conductor.equipped(cls._command, given.get("out"), given.get("scheduler")):
            path = given.get("report")
            report = None if path is None else writable_file(path, "the report")
            try:
                cls._conduct(conductor, **own)
                conductor.is_finished = True
                conductor.save()
            except (KeyboardInterrupt, RunError) as stop:
                with suppress(RunError):  # the chunks on a full disk speak for themselves
                    conductor.save()
                conductor.runner.replay_check.tell()
                raise cls._explained(stop, conductor, report) from stop.__cause__
        conductor.runner.replay_check.tell()
        result = cls(conductor.so_far())
        result._workers = given.get("workers")
        if report is not None:
            result.save_report(report)
        return result

    @classmethod
    def _explained(
        cls, stop: BaseException, conductor: Conductor, report: Path | None
    ) -> BaseException:
        """The interrupt or the failure, with the results so far and the way to carry on."""
        so_far = cls(conductor.so_far())
        result = so_far if so_far._has_results() else None
        store = conductor.runner.store
        resume = resume_command(store.name) if store and store.can_resume else None
        if store and resume and conductor.needs_python:
            resume = f"meeplesim.resume({str(store.name)!r})"
        if isinstance(stop, GameError):
            stop.args = (failure_report(stop, conductor),)
        if isinstance(stop, RunError):
            if resume and isinstance(stop, SetbackError):
                stop.args = (f"{stop}. Once that is mended, carry on with: {resume}",)
            stop.result = result
            return stop
        if result is not None and report is not None:
            result.save_report(report)
        if resume:
            return Interrupted(result, f"Interrupted. To carry on: {resume}")
        hint = "" if store else " With --out DIR, a run can be resumed."
        return Interrupted(result, f"Interrupted; nothing was stored.{hint}")

    @property
    def _several_counts(self) -> bool:
        """Whether they were asked for, even if only one could be played."""
        return isinstance(self._common.players, str)

    @property
    def _games(self) -> int:
        return sum(outcome.games for outcome in self._outcomes)

    @property
    def _command_line(self) -> str:
        return command_line(self._command, self._run.arguments, self._positional)

    def _json_values(self) -> dict[str, Any]:
        counts = [setup.players for setup in self._base_setups()]
        return {
            "game": self._common.game,
            "players": counts if self._several_counts else counts[0],
            "games": self._games,
            "seed": self._common.seed,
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
        command = self._command_line + IN_PYTHON * self._run.needs_python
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
            seed=self._common.seed,
            command=command,
            about_players=about_players(played),
            source=figure_source(self._depicted(played), self._games, changed_rules(self._run)),
        )

    def _depicted(self, played: list[Setup]) -> list[Setup]:
        """The setups whose players the figures' captions name."""
        return played
