"""The one mechanism behind every command that plays games.

A study has two halves. `_conduct` decides what to play, and hands jobs to the lab. Everything
else reads only the finished `Run`, which is plain data and summaries. So a live run, an
interrupted one and a stored one all give their results by the same path.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self, Unpack

from analysis.findings import provenance
from analysis.output.document import Document, Section
from analysis.output.result import Result
from analysis.request.arguments import IN_PYTHON, PathLike, Request, TableArguments, refuse_unknown
from analysis.stats.light import summarise_by_tag
from analysis.tools.watch.failure import failure_report
from sim.basics.command_line import command_line
from sim.basics.errors import RunError
from sim.basics.paths import writable_file
from sim.basics.spelling import parse_count
from sim.define.game import Game
from sim.define.options import Integer
from sim.parts.chance import derive
from sim.play.failures import GameError
from sim.play.jobs import Job, Outcome, SetbackError
from sim.play.setup import Setup
from sim.run.cluster import Cluster
from sim.run.runner import Runner
from sim.run.threads import usable_cores
from sim.storage.manifest import Account
from sim.storage.reading import resume_command
from sim.storage.writing import Store

_WORKERS = Integer(1, 1, 1024, help="")


class StudyArguments(TableArguments, total=False):
    """How much is played, where, and where the results go."""

    games: int | float | str | None
    workers: int | None
    scheduler: Any
    out: PathLike | None
    report: PathLike | None


@dataclass
class Run(Account):
    """All that a study's result is made from."""

    outcomes: list[Outcome] = field(default_factory=list)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a study. `result` holds the results so far, if there are any."""

    def __init__(self, result: "Study | None", message: str = "Interrupted.") -> None:
        super().__init__(message)
        self.result = result


def seed_for(seed: int, purpose: int) -> int:
    """A seed for other deals than this seed's, the same whenever it is asked for."""
    return derive(seed, purpose + 1) & (2**63 - 1)


class Lab(Request):
    """A request that can be played."""

    def __init__(self, study: type["Study"], game: str | Game, given: Any, keep_rows: bool) -> None:
        table = {name: given[name] for name in given if name in TableArguments.__annotations__}
        super().__init__(game, study._usual_players, study._extra_seats, **table)
        games, workers = given.get("games"), given.get("workers")
        self.games_given = None if games is None else parse_count(games)
        self.games = self.games_given or study._usual_games
        if workers is not None and (type(workers) is not int or not 1 <= workers <= _WORKERS.high):
            workers = _WORKERS.validated("workers", workers)
        self.runner = Runner(summarise_by_tag, workers or usable_cores(), keep_rows=keep_rows)
        self.own_arguments: dict[str, Any] = {}
        """The study's own arguments as plain data. It fills them in before it plays."""
        self.notes: dict[str, Any] = {}
        self.is_finished = False
        self._command = study._command

    @contextmanager
    def equipped(self, out: PathLike | Store | None, scheduler: Any) -> Iterator[None]:
        """Play into a folder, or on a cluster, or both. `resume` passes its open `Store`."""
        with ExitStack() as held:
            if scheduler is not None:
                self.runner.cluster = held.enter_context(closing(Cluster(scheduler)))
            if out is not None:
                store = out if isinstance(out, Store) else Store(out)
                self.runner.store = held.enter_context(closing(store))
                store.account = self.record
                self.needs_python |= store.is_resumed and store.before.account.needs_python
            yield

    def record(self) -> Run:
        """The run as it stands."""
        store, seconds = self.runner.store, self.runner.seconds
        if store is not None:
            seconds = store.earlier_seconds + (seconds if store.has_advanced else 0)
        return Run(
            command=self._command,
            arguments=self.arguments() | {"games": self.games} | self.own_arguments,
            needs_python=self.needs_python,
            notes=self.notes,
            skipped=self.skipped,
            seconds=seconds,
            partial=not self.is_finished,
            outcomes=self.runner.outcomes,
        )

    def save(self) -> None:
        if self.runner.store is not None:
            self.runner.store.save()

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        return self.runner.run(jobs)

    def fresh_seed(self, purpose: int) -> int:
        return seed_for(self.seed, purpose)


class Study(Result):
    """The result of a command that plays games."""

    _command: ClassVar[str]
    _positional: ClassVar[tuple[str, ...]] = ("game",)
    _usual_games: ClassVar[int] = 100_000
    _usual_players: ClassVar[int | None] = None
    _extra_seats: ClassVar[int] = 0

    def __init__(self, run: Run) -> None:
        self._run = run
        self._outcomes = [outcome for outcome in run.outcomes if outcome.deals]

    @classmethod
    @abstractmethod
    def _conduct(cls, lab: Lab, *arguments: Any, **own: Any) -> None:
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
        return f"{self._games:,} games, seed {self._run.arguments['seed']}."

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
        keep_rows: bool,
        /,
        **given: Unpack[StudyArguments],
    ) -> Self:
        refuse_unknown(given, [*StudyArguments.__annotations__, *own])
        lab = Lab(cls, game, given, keep_rows)
        with lab.equipped(given.get("out"), given.get("scheduler")):
            path = given.get("report")
            report = None if path is None else writable_file(path, "the report")
            try:
                cls._conduct(lab, **own)
                lab.is_finished = True
                lab.save()
            except (KeyboardInterrupt, RunError) as stop:
                with suppress(RunError):  # the chunks on a full disk speak for themselves
                    lab.save()
                raise cls._explained(stop, lab, report) from stop.__cause__
        result = cls(lab.record())
        if report is not None:
            result.save_report(report)
        return result

    @classmethod
    def _explained(cls, stop: BaseException, lab: Lab, report: Path | None) -> BaseException:
        """The interrupt or the failure, with the results so far and the way to carry on."""
        so_far = cls(lab.record())
        result = so_far if so_far._has_results() else None
        store = lab.runner.store
        resume = resume_command(store.name) if store and store.can_resume else None
        if store and resume and lab.needs_python:
            resume = f"meeplesim.resume({str(store.name)!r})"
        if isinstance(stop, GameError):
            stop.args = (failure_report(stop, lab),)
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
    def _games(self) -> int:
        return sum(outcome.games for outcome in self._outcomes)

    @property
    def _command_line(self) -> str:
        return command_line(self._command, self._run.arguments, self._positional)

    def _facts(self) -> dict[str, Any]:
        counts = [setup.players for setup in self._base_setups()]
        asked_for_several = isinstance(self._run.arguments["players"], str)
        return {
            "game": self._run.arguments["game"],
            "players": counts if asked_for_several else counts[0],
            "games": self._games,
            "seed": self._run.arguments["seed"],
            "seconds": self._run.seconds,
            "partial": self._run.partial,
            "command": self._command_line,
            "skipped": self._run.skipped,
        }

    def _all_warnings(self) -> list[str]:
        warnings = ["Partial results: the run did not finish."] if self._run.partial else []
        warnings += provenance.skipped_warnings(self._run.skipped)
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
            seed=self._run.arguments["seed"],
            command=command,
        )
