"""Runs jobs, chunk by chunk, and merges their summaries in order.

Chunks are cut by the job alone and merged in order, so no result, and no decision to stop early,
depends on the number of workers.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

from sim import notices
from sim.engine import Control, Engine
from sim.jobs import Job, Outcome, Summariser
from sim.rows import Rows
from sim.threads import Threads

_CHUNKS_IN_FLIGHT_PER_WORKER = 3
_SECONDS_BETWEEN_LOOKS = 0.1


@dataclass(frozen=True)
class _Chunk:
    job: Job
    outcome: Outcome
    deals: range
    future: Future[tuple[Any, Sequence[Rows]]]


class Runner:
    """Plays the jobs of one study. `outcomes` holds what has been merged, even after Ctrl-C."""

    def __init__(self, summarise: Summariser, workers: int, *, keep_rows: bool = False) -> None:
        self._summarise, self._workers, self._keep_rows = summarise, workers, keep_rows
        self.outcomes: list[Outcome] = []
        self.seconds = 0.0
        """Spent playing and summarising, without compiling."""

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        engines = [[Engine(batch) for batch in job.batches] for job in jobs]
        outcomes = [Outcome(job.tag, tuple(batch.setup for batch in job.batches)) for job in jobs]
        self.outcomes += outcomes
        # Plain Python gains nothing from threads, and a debugger needs the main one.
        in_python = any(batch.uses_python for job in jobs for batch in job.batches)
        threads, control = Threads(0 if in_python else self._workers), Control()

        def submitted() -> Iterator[_Chunk]:
            for job, its_engines, outcome in zip(jobs, engines, outcomes, strict=True):
                for deals in job.chunks():
                    if outcome.finished:
                        break
                    work = partial(self._play, job, its_engines, deals, control)
                    yield _Chunk(job, outcome, deals, threads.submit(work))

        games = sum(job.deals * job.games_per_deal for job in jobs)
        in_flight = 1 if in_python else self._workers * _CHUNKS_IN_FLIGHT_PER_WORKER
        started = time.perf_counter()
        try:
            with notices.progress(games) as show:
                self._merge_in_order(submitted(), in_flight, lambda: show(control.games_played()))
        finally:
            control.stop()
            threads.close()
            self.seconds += time.perf_counter() - started
        return outcomes

    def _play(
        self, job: Job, engines: Sequence[Engine], deals: range, control: Control
    ) -> tuple[Any, Sequence[Rows]]:
        rows = [engine.play(deals.start, len(deals), control) for engine in engines]
        return self._summarise(job.tag, rows), rows if self._keep_rows else ()

    def _merge_in_order(
        self, chunks: Iterator[_Chunk], in_flight: int, show_progress: Callable[[], None]
    ) -> None:
        waiting: deque[_Chunk] = deque()
        while True:
            while len(waiting) < in_flight and (chunk := next(chunks, None)):
                waiting.append(chunk)
            if not waiting:
                return
            chunk = waiting.popleft()
            if chunk.outcome.finished:
                chunk.future.cancel()
                continue
            while not wait([chunk.future], _SECONDS_BETWEEN_LOOKS).done:
                show_progress()
            show_progress()
            summary, rows = chunk.future.result()
            job, outcome = chunk.job, chunk.outcome
            outcome.add(len(chunk.deals), summary)
            outcome.rows += [rows] if rows else []
            has_enough = job.until is not None and job.until(outcome.summary)
            outcome.finished = has_enough or outcome.deals == job.deals
