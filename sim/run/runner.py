"""Runs jobs, chunk by chunk, and merges their summaries in order.

Chunks are cut by the job alone and merged in order, so no result, and no decision to stop early,
depends on the number of workers, on where they are, or on whether the run was resumed.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice, takewhile
from typing import Any, TypeAlias, TypeVar

from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.play.engine import Control, Engine
from meeplesim._src.sim.play.jobs import Job, Outcome, SetbackError, Why, chunks
from meeplesim._src.sim.play.same_games import plays_the_same_games
from meeplesim._src.sim.run.chunk import Chunk, play_chunk, reread_chunk
from meeplesim._src.sim.run.cluster import Cluster
from meeplesim._src.sim.run.python_check import check_against_python
from meeplesim._src.sim.run.replay_check import ReplayCheck
from meeplesim._src.sim.run.threads import Threads
from meeplesim._src.sim.storage.chunks import DamagedError
from meeplesim._src.sim.storage.manifest import StoredJob
from meeplesim._src.sim.storage.reading import StoredChunks
from meeplesim._src.sim.storage.writing import Store

_TASKS_IN_FLIGHT_PER_WORKER = 3
_SECONDS_BETWEEN_LOOKS = 0.1

Done = TypeVar("Done")
Chunks: TypeAlias = list[Chunk]
Submit: TypeAlias = Callable[[list[range]], Future[Chunks]]
"""Submits a task: one chunk of a job, or on a cluster several in a row."""


class Runner:
    """Plays the jobs of one study. `outcomes` holds what has been merged, even after Ctrl-C."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self.store: Store | None = None
        """If set, the chunks that it has are read instead of played, and the rest are added."""
        self.cluster: Cluster | None = None
        """If set, chunks are played there."""
        self.replay_check = ReplayCheck()
        self.outcomes: list[Outcome[Any]] = []
        self._seconds = self._started = 0.0
        self._show: Callable[[int], None] | None = None
        self._games_before = 0

    @property
    def seconds(self) -> float:
        """The time spent playing and summarising, without compiling."""
        return self._seconds + (time.perf_counter() - self._started if self._started else 0)

    @contextmanager
    def progress(self, games: int, verb: str = "Playing") -> Iterator[Callable[[int], None]]:
        """One bar for all that is run inside it. Yields a function to report a run's games to."""
        if self._show is not None:
            yield self._show
            return
        with notices.progress(games, verb) as show:
            self._games_before = 0
            self._show = lambda done: show(min(games, self._games_before + done))
            try:
                yield self._show
            finally:
                self._show = None

    def run(self, jobs: Sequence[Job[Why]]) -> list[Outcome[Why]]:
        if self.cluster:
            self.cluster.connect()
        # Plain Python gains nothing from threads, and a debugger needs the main one.
        in_python = any(batch.uses_python for job in jobs for batch in job.batches)
        self._threads = Threads(0 if in_python else self.workers)
        self._control = Control()
        self._in_flight: deque[tuple[Outcome[Any], Future[Chunks]]] = deque()
        try:
            return self._run(jobs)
        finally:
            for _, future in self._in_flight:
                future.cancel()
            self._control.stop()
            self._threads.close()
            self._seconds = self.seconds
            self._started = 0.0

    def _admitted(self, jobs: Sequence[Job[Any]]) -> Sequence[StoredJob | None]:
        if self.store is None:
            return [None] * len(jobs)
        check = partial(
            self.replay_check.check, self.store.folder, self._control, self._run_on_a_thread
        )
        stored = self.store.admit(jobs, check)
        self._control.games_finished.clear()
        return stored

    def _run_on_a_thread(self, work: Callable[[], Done]) -> Done:
        """Do the work on a thread and wait for it, so that Ctrl-C still works."""
        future: Future[Done] = self._threads.submit(work)
        return self._awaited(future)

    def _run(self, jobs: Sequence[Job[Why]]) -> list[Outcome[Why]]:
        stored = self._admitted(jobs)
        submits = list(map(self._prepared, jobs, stored))
        outcomes = [Outcome(job.purpose, job.setups, job=job) for job in jobs]
        for outcome, each in zip(outcomes, stored, strict=True):
            if self.store and each:
                outcome.rows = StoredChunks(self.store.folder, each)
        self.outcomes += outcomes

        self._upcoming = chain.from_iterable(map(self._submitted, jobs, stored, outcomes, submits))
        self._started = time.perf_counter()
        with self.progress(sum(job.deals * job.games_per_deal for job in jobs)):
            for under_way in zip(jobs, stored, outcomes, submits, strict=True):
                self._complete(*under_way)
        self._games_before += sum(outcome.games for outcome in outcomes)
        return outcomes

    def _prepared(self, job: Job[Any], stored: StoredJob | None) -> Submit:
        if self.cluster:
            return self.cluster.prepare(
                job, stored, self.store.shared_folder() if self.store else None
            )
        engines = job.engines()
        for engine in (each for each in engines if type(each) is Engine):
            check_against_python(engine)
        play = partial(play_chunk, job, stored, engines, self._control)
        return lambda task: self._on_a_thread(partial(play, *task))

    def _on_a_thread(self, work: Callable[[], Chunk]) -> Future[Chunks]:
        return self._threads.submit(lambda: [work()])

    def _submitted(
        self, job: Job[Any], stored: StoredJob | None, outcome: Outcome[Any], submit: Submit
    ) -> Iterator[tuple[Outcome[Any], Future[Chunks]]]:
        # A stored job keeps its chunks, however this release would cut them.
        size = (stored or job).chunk_deals
        waiting = chunks(job.deals, size)
        for deals in waiting:
            if outcome.finished:
                return
            if self.store and stored and deals.stop <= stored.deals_stored:
                read = partial(reread_chunk, job.purpose, self.store.folder, stored, deals.start)
                yield outcome, self._on_a_thread(read)
            else:
                count = self.cluster.deals_in_a_task(job, deals) // size if self.cluster else 1
                yield outcome, submit([deals, *islice(waiting, max(count - 1, 0))])

    def _next_future(self) -> Future[Chunks]:
        """Return the next task that is still needed, and keep the workers busy with later ones."""
        while self._in_flight and self._in_flight[0][0].finished:
            self._in_flight.popleft()[1].cancel()
        workers = self.cluster.threads if self.cluster else self._threads.count
        room = max(1, workers * _TASKS_IN_FLIGHT_PER_WORKER) - len(self._in_flight)
        self._in_flight += islice(self._upcoming, max(0, room))
        return self._in_flight.popleft()[1]

    def _awaited(self, future: Future[Done]) -> Done:
        try:
            while True:
                is_done = wait([future], _SECONDS_BETWEEN_LOOKS).done
                if self._show:
                    self._show(self._control.games_played())
                if self.cluster:
                    self.cluster.watch(future)
                if is_done:
                    return future.result()
        finally:
            future.cancel()

    def _complete(
        self, job: Job[Any], stored: StoredJob | None, outcome: Outcome[Any], submit: Submit
    ) -> None:
        while not outcome.finished:
            try:
                task = self._awaited(self._next_future())
            except DamagedError as damage:
                notices.warn(f"{damage}; playing it again")
                deals = range(outcome.deals, job.deals)[: (stored or job).chunk_deals]
                task = self._awaited(submit([deals]))
            for chunk in takewhile(lambda _: not outcome.finished, task):
                self._merge(chunk, stored, outcome)
                if self.cluster:
                    self.cluster.note_speed(job, chunk)
                if self.cluster or (stored and chunk.file is None):
                    self._control.games_finished.append(len(chunk.deals) * job.games_per_deal)
                if outcome.repeats_its_rows and outcome.has_no_chance is None:
                    outcome.has_no_chance = plays_the_same_games(job.batches)
                    if stored:
                        stored.has_no_chance = outcome.has_no_chance
                has_enough = job.until is not None and (
                    outcome.is_counted_once or job.until(outcome.summary)
                )
                outcome.finished = has_enough or outcome.deals >= job.deals
        if self.store and stored:
            self.store.finish(stored, outcome.deals)

    def _merge(self, chunk: Chunk, stored: StoredJob | None, outcome: Outcome[Any]) -> None:
        add = partial(outcome.add, len(chunk.deals), chunk.summary, chunk.rows, chunk.repetition)
        if not (self.store and stored and chunk.file):
            add()
            return
        try:
            self.store.put(stored, chunk.deals, chunk.file)
            add()
        except (KeyboardInterrupt, SetbackError):
            # The results so far must count what the folder holds, wherever the cut came.
            is_counted = outcome.deals == chunk.deals.stop
            if not is_counted and self.store.holds(stored, chunk.deals):
                add()
            raise
