"""What a study is handed to play its jobs with."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from typing import Any

from meeplesim._src.analysis.conduct.run import CommonArguments, Nothing, Run
from meeplesim._src.analysis.request.arguments import PathLike, Request, TableArguments
from meeplesim._src.sim.basics.spelling import parse_count
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.options import Integer
from meeplesim._src.sim.parts.chance import derive
from meeplesim._src.sim.play.jobs import Job, Outcome, Why
from meeplesim._src.sim.run.cluster import Cluster
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.sim.run.threads import usable_cores
from meeplesim._src.sim.storage.writing import Store

_WORKERS = Integer(1, 1, 1024, help="")
_ONLY_CHECKING = ContextVar("only_checking", default=False)


class _CheckedError(Exception):
    """Ends a study at the point where it would begin to play."""


def planned(perform: Callable[[], object]) -> Run:
    """Have a study check its arguments, and play nothing. Returns its run, without outcomes."""
    before = _ONLY_CHECKING.set(True)
    try:
        perform()
    except _CheckedError as stop:
        run: Run = stop.args[0]
        return run
    finally:
        _ONLY_CHECKING.reset(before)
    raise AssertionError("the study never began")


class StudyArguments(TableArguments, total=False):
    """How much is played, where, and where the results go."""

    games: int | float | str | None
    workers: int | None
    scheduler: Any
    out: PathLike | None
    report: PathLike | None


def seed_for(seed: int, purpose: int) -> int:
    """A seed for other deals than this seed's, the same whenever it is asked for."""
    return derive(seed, purpose + 1) & (2**63 - 1)


def worker_count(asked: int | None) -> int:
    return usable_cores() if asked is None else int(_WORKERS.validated("workers", asked))


class Conductor(Request):
    """A request that can be played."""

    def __init__(
        self,
        game: str | Game,
        given: Any,
        usual_games: int = 1,
        usual_players: int | None = None,
        extra_seats: int = 0,
    ) -> None:
        table = {name: given[name] for name in given if name in TableArguments.__annotations__}
        super().__init__(game, usual_players, extra_seats, **table)
        games = given.get("games")
        self.games_given = None if games is None else parse_count(games)
        self.games = self.games_given or usual_games
        self.runner = Runner(worker_count(given.get("workers")))
        self.own: object = Nothing()
        """The study's own arguments, checked. It sets them, and its notes, before it plays."""
        self.notes: object = Nothing()
        self.is_finished = False

    @contextmanager
    def equipped(
        self, command: str, out: PathLike | Store | None, scheduler: Any
    ) -> Iterator[None]:
        """Play into a folder, or on a cluster, or both. `resume` passes its open `Store`."""
        with ExitStack() as held:
            if scheduler is not None:
                self.runner.cluster = held.enter_context(closing(Cluster(scheduler)))
            if out is not None:
                store = out if isinstance(out, Store) else Store(out)
                self.runner.store = held.enter_context(closing(store))
                store.study = lambda: self.so_far().as_stored(command)
                if store.is_resumed:
                    self.needs_python |= store.before.study.needs_python
            yield

    def so_far(self) -> Run:
        store, seconds = self.runner.store, self.runner.seconds
        if store is not None:
            seconds = store.earlier_seconds + (seconds if store.has_advanced else 0)
        return Run(
            common=CommonArguments(**self.arguments(), games=self.games),
            own=self.own,
            notes=self.notes,
            needs_python=self.needs_python,
            skipped=self.skipped,
            seconds=seconds,
            partial=not self.is_finished,
            outcomes=self.runner.outcomes,
        )

    def save(self) -> None:
        if self.runner.store is not None:
            self.runner.store.save()

    def begin(self) -> None:
        """All is checked. A study says so before it plays or trains by other means than `run`."""
        if _ONLY_CHECKING.get():
            raise _CheckedError(self.so_far())

    def run(self, jobs: Sequence[Job[Why]]) -> list[Outcome[Why]]:
        self.begin()
        return self.runner.run(jobs)

    def fresh_seed(self, purpose: int) -> int:
        return seed_for(self.seed, purpose)
