"""Reads a stored run, a chunk at a time. It writes nothing, and needs none of the run's code."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from meeplesim._src.sim.basics.command_line import command_line
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.storage import chunks
from meeplesim._src.sim.storage.chunks import DamagedError, chunk_path
from meeplesim._src.sim.storage.manifest import StoredJob, read_manifest

_MOST_NAMED = 10


def resume_command(folder: Path) -> str:
    path = f".{os.sep}{folder}" if str(folder).startswith("-") else str(folder)
    return command_line("resume", {"directory": path}, ["directory"])


def damage_message(folder: Path, faults: Sequence[str]) -> str:
    more = f"; and {len(faults) - _MOST_NAMED:,} more" if len(faults) > _MOST_NAMED else ""
    return (
        f"in {folder}, {'; '.join(faults[:_MOST_NAMED])}{more}. "
        f"To play those games again: {resume_command(folder)}"
    )


def _contents(folder: Path, job: StoredJob, first_deal: int) -> bytes:
    try:
        return (folder / chunk_path(job.number, first_deal)).read_bytes()
    except FileNotFoundError:
        raise DamagedError("is missing") from None
    except OSError as error:
        raise DamagedError(f"cannot be read ({error.strerror})") from None


def read_chunk(folder: Path, job: StoredJob, first_deal: int) -> list[Rows]:
    """A `Rows` for each batch of the job. A `DamagedError` names the file."""
    try:
        chunk = chunks.decode(job, first_deal, _contents(folder, job, first_deal))
        if chunk[0].deals < min(job.chunk_deals, job.deals_stored - first_deal):
            raise DamagedError("has too few deals")
    except DamagedError as error:
        raise DamagedError(f"{chunk_path(job.number, first_deal)} {error}") from None
    return chunk


def chunk_files(folder: Path) -> Iterator[tuple[int, int]]:
    """The job's number and the first deal of each chunk that is there."""
    for path in (folder / chunks.FOLDER).glob("*.parquet"):
        if found := chunks.NAME.fullmatch(path.name):
            yield int(found[1]), int(found[2]) - 1


@dataclass(frozen=True)
class StoredChunks(Sequence[Sequence[Rows]]):
    """A job's chunks, each read when it is asked for."""

    folder: Path
    job: StoredJob

    def __len__(self) -> int:
        return len(self.job.chunk_starts())

    def __getitem__(self, index: int) -> list[Rows]:  # type: ignore[override]
        try:
            return read_chunk(self.folder, self.job, self.job.chunk_starts()[index])
        except DamagedError as error:
            raise RunError(damage_message(self.folder, [str(error)])) from None


class StoredRun:
    """A run's folder. Batches are numbered from 1, as in the rows; deals from 0, as in `Rows`."""

    def __init__(self, directory: str | os.PathLike[str]) -> None:
        self.name = Path(directory).expanduser()
        """The folder as it was given, for messages."""
        self.folder = self.name.absolute()
        self.resume_command = resume_command(self.name)
        self.manifest = read_manifest(self.name)
        self.study = self.manifest.study
        self._count_late_chunks()
        self.jobs = [job for job in self.manifest.jobs if not job.set_aside]
        self.setups: dict[int, Setup] = {
            number: setup
            for job in self.jobs
            for number, setup in zip(job.batches, job.setups, strict=True)
        }

    def _count_late_chunks(self) -> None:
        """Count the chunks that a killed or running study wrote after its last manifest."""
        last: dict[int, int] = {}
        for number, start in chunk_files(self.folder):
            last[number] = max(start, last.get(number, 0))
        for job in self.manifest.jobs:
            first_deal = last.get(job.number)
            if job.finished or first_deal is None or first_deal >= job.deals:
                continue
            deals = min(job.chunk_deals, job.deals - first_deal)
            with suppress(DamagedError):  # whoever reads the chunk will name it
                contents = _contents(self.folder, job, first_deal)
                deals = min(deals, chunks.deals_in(job, first_deal, contents))
            job.deals_stored = max(job.deals_stored, first_deal + deals)
            job.finished = job.deals_stored == job.deals

    def job_of(self, batch: int) -> StoredJob:
        for job in self.jobs:
            if batch in job.batches:
                return job
        raise InputError(f"{self.name} has batches 1 to {len(self.setups)}, and no batch {batch}")

    def games(self, batch: int) -> int:
        """How many of the batch's games are stored."""
        return self.job_of(batch).deals_stored * self.setups[batch].games_per_deal

    def chunks(self, batch: int) -> Iterator[Rows]:
        job = self.job_of(batch)
        return (chunk[batch - job.first_batch] for chunk in StoredChunks(self.folder, job))

    def chunk_with(self, batch: int, deal: int) -> Rows:
        job = self.job_of(batch)
        chunk = StoredChunks(self.folder, job)[deal // job.chunk_deals]
        return chunk[batch - job.first_batch]

    def working_directory(self) -> Path:
        """Where the paths among the arguments start from, even if the project has been moved."""
        origin = self.manifest.origin
        arguments = self.study.arguments
        beside = origin.working_directory_from_run
        candidates = [origin.working_directory, beside and self.folder / beside, Path.cwd()]
        folders = [Path(each).resolve() for each in candidates if each and Path(each).is_dir()]
        files = [*arguments.get("load", []), *filter(None, [arguments.get("rules")])]
        return max(
            folders, key=lambda each: sum((each / Path(f).expanduser()).exists() for f in files)
        )
