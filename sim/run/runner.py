"""Runs jobs, chunk by chunk, and merges their summaries in order.

Chunks are cut by the job alone and merged in order, so no result, and no decision to stop early,
depends on the number of workers, on where they are, or on whether the run was resumed.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sim.basics import notices
from sim.play.engine import Control
from sim.play.jobs import Job, Outcome, Summariser, chunks
from sim.run.cluster import Cluster
from sim.run.threads import Threads
from sim.run.work import Harvest, Work
from sim.storage.chunks import DamagedError
from sim.storage.manifest import StoredJob
from sim.storage.reading import StoredChunks, read_chunk
from sim.storage.writing import Store

_CHUNKS_IN_FLIGHT_PER_WORKER = 3
_SECONDS_BETWEEN_LOOKS = 0.1


@dataclass(frozen=True)
class _Errand:
    """A job on its way."""

    job: Job
    outcome: Outcome
    stored: StoredJob | None
    work: Work
    submit: Callable[[range], Future[Harvest]]


@dataclass
class _Chunk:
    errand: _Errand
    deals: range
    future: Future[Harvest]
    is_read: bool


def _reread(folder: Path, job: StoredJob, work: Work, deals: range) -> Harvest:
    return work.harvest(read_chunk(folder, job, deals.start))


class Runner:
    """Plays the jobs of one study. `outcomes` holds what has been merged, even after Ctrl-C."""

    def __init__(self, summarise: Summariser, workers: int, *, keep_rows: bool = False) -> None:
        self._summarise, self._workers, self._keep_rows = summarise, workers, keep_rows
        self.store: Store | None = None
        """If set, the chunks that it has are read instead of played, and the rest are added."""
        self.cluster: Cluster | None = None
        """If set, chunks are played there."""
        self.outcomes: list[Outcome] = []
        self._seconds, self._started = 0.0, 0.0
        self._show: Callable[[int], None] | None = None
        self._games_before = 0

    @property
    def seconds(self) -> float:
        """Spent playing and summarising, without compiling."""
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

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        if self.cluster:
            self.cluster.connect()
        # Plain Python gains nothing from threads, and a debugger needs the main one.
        in_python = any(batch.uses_python for job in jobs for batch in job.batches)
        self._threads, self._control = Threads(0 if in_python else self._workers), Control()
        stored = self.store.admit(jobs) if self.store else [None] * len(jobs)
        errands = list(map(self._prepare, jobs, stored))
        outcomes = [errand.outcome for errand in errands]
        self.outcomes += outcomes

        self._started = time.perf_counter()
        try:
            with self.progress(sum(job.deals * job.games_per_deal for job in jobs)) as show:
                self._merge_in_order(self._submitted(errands), show)
        finally:
            self._control.stop()
            self._threads.close()
            self._seconds, self._started = self.seconds, 0.0
        self._games_before += sum(outcome.games for outcome in outcomes)
        return outcomes

    def _prepare(self, job: Job, stored: StoredJob | None) -> _Errand:
        outcome = Outcome(job.tag, tuple(batch.setup for batch in job.batches))
        if self.store and stored:
            outcome.rows = StoredChunks(self.store.folder, stored)
        keep_rows, shelf = self._keep_rows and not stored, stored.shelf if stored else None
        work = Work(job.tag, job.batches, self._summarise, keep_rows, shelf)
        if self.cluster:
            return _Errand(job, outcome, stored, work, self.cluster.prepare(work))
        play = partial(work.play, work.engines(), control=self._control)
        return _Errand(
            job, outcome, stored, work, lambda deals: self._threads.submit(partial(play, deals))
        )

    def _submitted(self, errands: Sequence[_Errand]) -> Iterator[_Chunk]:
        for errand in errands:
            job, stored = errand.job, errand.stored
            # A stored job keeps its chunks, however this release would cut them.
            for deals in chunks(job.deals, (stored or job).chunk_deals):
                if errand.outcome.finished:
                    break
                if self.store and stored and deals.stop <= stored.deals_stored:
                    read = partial(_reread, self.store.folder, stored, errand.work, deals)
                    yield _Chunk(errand, deals, self._threads.submit(read), is_read=True)
                else:
                    yield _Chunk(errand, deals, errand.submit(deals), is_read=False)

    def _most_in_flight(self) -> int:
        workers = self.cluster.threads if self.cluster else self._threads.count
        return max(1, workers * _CHUNKS_IN_FLIGHT_PER_WORKER)

    def _merge_in_order(self, submitted: Iterator[_Chunk], show: Callable[[int], None]) -> None:
        waiting: deque[_Chunk] = deque()
        try:
            while True:
                while len(waiting) < self._most_in_flight() and (chunk := next(submitted, None)):
                    waiting.append(chunk)
                if not waiting:
                    return
                if waiting[0].errand.outcome.finished:
                    waiting[0].future.cancel()
                else:
                    self._merge(waiting[0], self._awaited(waiting[0], show))
                waiting.popleft()
        finally:
            for chunk in waiting:
                chunk.future.cancel()

    def _awaited(self, chunk: _Chunk, show: Callable[[int], None]) -> Harvest:
        while True:
            is_done = wait([chunk.future], _SECONDS_BETWEEN_LOOKS).done
            show(self._control.games_played())
            if self.cluster:
                self.cluster.watch(chunk.future)
            if not is_done:
                continue
            try:
                return chunk.future.result()
            except DamagedError as damage:
                notices.warn(f"{damage}; playing it again")
                chunk.future, chunk.is_read = chunk.errand.submit(chunk.deals), False

    def _merge(self, chunk: _Chunk, harvest: Harvest) -> None:
        job, outcome, stored = chunk.errand.job, chunk.errand.outcome, chunk.errand.stored
        if self.store and stored and harvest.file is not None:
            self.store.put(stored, chunk.deals, harvest.file)
        outcome.add(len(chunk.deals), harvest.summary, harvest.rows)
        if self.cluster or chunk.is_read:
            self._control.games_finished.append(len(chunk.deals) * job.games_per_deal)
        has_enough = job.until is not None and job.until(outcome.summary)
        outcome.finished = has_enough or outcome.deals == job.deals
        if self.store and stored and outcome.finished:
            self.store.finish(stored, outcome.deals)
