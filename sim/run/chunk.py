"""What a worker does with some deals, whether it is a thread here or a process on a cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from meeplesim._src.sim.play.engine import Control, Engine
from meeplesim._src.sim.play.jobs import Job, Purpose
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.user_metrics import with_metrics
from meeplesim._src.sim.storage.chunks import encode
from meeplesim._src.sim.storage.drafts import Contents
from meeplesim._src.sim.storage.manifest import StoredJob
from meeplesim._src.sim.storage.reading import read_chunk


@dataclass(frozen=True)
class Chunk:
    """Some deals of a job, played or read. It is all that leaves a worker."""

    deals: range
    summary: Any
    rows: Sequence[Rows] = ()
    file: Contents | None = None
    """For the run's folder, unless that has it already."""
    seconds: float = 0
    """That a cluster's worker spent on it."""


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
    if stored:
        return Chunk(deals, summary, file=encode(stored, rows))
    return Chunk(deals, summary, rows if job.keep_rows else ())


def reread_chunk(purpose: Purpose[Any], folder: Path, stored: StoredJob, first_deal: int) -> Chunk:
    rows = read_chunk(folder, stored, first_deal)
    return Chunk(range(first_deal, first_deal + rows[0].deals), purpose.summarise(rows))
