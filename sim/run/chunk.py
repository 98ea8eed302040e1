"""What a worker does with some deals, whether it is a thread here or a process on a cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from meeplesim._src.sim.play.engine import Control, Engine
from meeplesim._src.sim.play.jobs import Job, Purpose
from meeplesim._src.sim.play.same_games import Repetition, cycle_length, first_deals, repeated_rows
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.user_metrics import with_metrics
from meeplesim._src.sim.storage.chunks import encode
from meeplesim._src.sim.storage.manifest import StoredJob
from meeplesim._src.sim.storage.reading import read_chunk
from meeplesim._src.sim.storage.writing import Contents


@dataclass(frozen=True)
class Chunk:
    """Some deals of a job, played or read. It is all that leaves a worker."""

    deals: range
    summary: Any
    rows: Sequence[Rows] = ()
    file: Contents | None = None
    """The Parquet file to store, unless the run has it already."""
    seconds: float = 0
    """The time that a cluster's worker spent on it."""
    repetition: Repetition | None = None


def _repetition(purpose: Purpose[Any], chunk: Sequence[Rows]) -> Repetition | None:
    if (rows := repeated_rows(chunk)) is None:
        return None
    deals = cycle_length([each.setup for each in chunk]) - chunk[0].first_deal
    if deals <= 0:
        return Repetition(rows, None)
    return Repetition(rows, purpose.summarise([first_deals(each, deals) for each in chunk]))


def play_chunk(
    job: Job[Any],
    stored: StoredJob | None,
    engines: Sequence[Engine],
    control: Control,
    deals: range,
) -> Chunk:
    rows = [
        with_metrics(engine.play(deals.start, len(deals), control), batch.metrics)
        for engine, batch in zip(engines, job.batches, strict=True)
    ]
    summary = job.purpose.summarise(rows)
    repetition = _repetition(job.purpose, rows)
    if stored:
        return Chunk(deals, summary, file=encode(stored, rows), repetition=repetition)
    return Chunk(deals, summary, rows if job.keep_rows else (), repetition=repetition)


def reread_chunk(purpose: Purpose[Any], folder: Path, stored: StoredJob, first_deal: int) -> Chunk:
    rows = read_chunk(folder, stored, first_deal)
    deals = range(first_deal, first_deal + rows[0].deals)
    return Chunk(deals, purpose.summarise(rows), repetition=_repetition(purpose, rows))
