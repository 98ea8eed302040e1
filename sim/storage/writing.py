"""Writes a run so that, whenever it is cut off, what is on the disk can be resumed.

The manifest names a job before any of its chunks is written. Chunks are written in order, each
under a draft name and then renamed. So the folder always holds the start of the unbroken run.
"""

import hashlib
import json
import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from meeplesim._src.sim import __version__
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.basics.paths import draft_name, located, locked, replacing
from meeplesim._src.sim.define.cards import files_among
from meeplesim._src.sim.play.jobs import Job, SetbackError
from meeplesim._src.sim.storage import attachments, chunks
from meeplesim._src.sim.storage.differences import change, code_change, unvouched_code
from meeplesim._src.sim.storage.manifest import (
    FILE,
    Manifest,
    Origin,
    StoredJob,
    StoredStudy,
    as_json,
    manifest_text,
)
from meeplesim._src.sim.storage.reading import StoredRun, chunk_files, resume_command

DRAFT = re.compile(r"\.[0-9a-f]{12}\.part")

Contents: TypeAlias = bytearray | str
"""A chunk's file, or the name of the draft that holds it."""


@dataclass(frozen=True)
class SharedFolder:
    """Lets a cluster's worker write its chunks straight into the run's folder, as drafts.

    `mark` is a file of a random name that exists while the run is open. A worker that sees it
    shares the disk, and not merely a folder's name.
    """

    mark: str

    def leave(self, contents: bytearray) -> Contents:
        """Write a draft and return its name, or return the contents if that is not possible."""
        draft = Path(self.mark).with_name(draft_name())
        with suppress(OSError):
            if Path(self.mark).exists():
                draft.write_bytes(contents)
                if Path(self.mark).exists():
                    return draft.name
        with suppress(OSError):
            draft.unlink()
        return contents


def _remove_drafts(folder: Path) -> None:
    for path in (*folder.glob(".*.part"), *folder.glob(f"{chunks.FOLDER}/.*.part")):
        if DRAFT.fullmatch(path.name):
            path.unlink(missing_ok=True)


LOCK = ".lock"
_SECONDS_BETWEEN_SAVES = 10


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    try:
        with replacing(path) as draft:
            yield draft
    except RunError as error:
        raise SetbackError(str(error)) from error


def _origin(folder: Path) -> Origin:
    origin = Origin()
    with suppress(OSError, ValueError):  # a deleted folder; on Windows, another drive
        origin.working_directory = str(start := Path(located(".")).resolve())
        origin.working_directory_from_run = Path(
            os.path.relpath(start, folder.resolve())
        ).as_posix()
    return origin


def _refuse_unless_empty(name: Path) -> None:
    """A run that never stored a game may be replaced. Nothing else may."""
    inside = [*name.iterdir(), *(name / chunks.FOLDER).glob("*")] if name.is_dir() else []
    others = {path.name for path in inside if path.name != LOCK and not DRAFT.fullmatch(path.name)}
    if not others:
        return
    try:
        jobs = StoredRun(name).manifest.jobs
    except InputError:
        raise InputError(f"{name} is not empty; give --out a new or empty folder") from None
    if others - {FILE, chunks.FOLDER, attachments.FOLDER} or any(job.deals_stored for job in jobs):
        raise InputError(
            f"{name} already holds a run; give --out a new folder, or finish or extend that run "
            f"with: {resume_command(name)}"
        )


class Store:
    """The one writer of a run's folder. It holds the folder's lock until it is closed."""

    def __init__(self, directory: str | os.PathLike[str], *, resume: bool = False) -> None:
        if not isinstance(directory, str | os.PathLike) or not os.fspath(directory):
            raise InputError(f"a run is stored in a folder, and {directory!r} does not name one")
        self.name = Path(directory).expanduser()
        self.folder = self.name.absolute()
        self.is_resumed = resume
        self._lock: Any = None
        self._mark: Path | None = None
        self._made: list[Path] = []
        try:
            self._claim()
            # Only under the lock is the folder sure to stay as it is seen.
            if resume:
                self.before = StoredRun(self.name)
            else:
                _refuse_unless_empty(self.name)
            _remove_drafts(self.folder)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                reason = error.strerror or error
                raise InputError(f"cannot store a run in {self.name}: {reason}") from None
            raise
        self._origin = self.before.manifest.origin if resume else _origin(self.folder)
        self._jobs = self.before.manifest.jobs if resume else []
        self._jobs_seen = 0
        self._is_unvouched = False
        self.earlier_seconds = self.before.study.seconds if resume else 0.0
        self.has_advanced = False
        """Whether there is anything that the folder did not have before."""
        self._saved_at = time.monotonic()
        self.study: Callable[[], StoredStudy]
        """The study sets this. It is asked whenever the manifest is written."""

    def _claim(self) -> None:
        if self.is_resumed:
            StoredRun(self.name)
        elif self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"cannot store a run in {self.name}: it is a file")
        elif not (self.folder / LOCK).exists():
            _refuse_unless_empty(self.name)
        self._made = [each for each in (self.folder, *self.folder.parents) if not each.exists()]
        self.folder.mkdir(parents=True, exist_ok=True)
        made, self._made = self._made, []  # what another process is using must not be removed
        self._lock = locked(self.folder / LOCK, self.name)
        self._made = made

    def shared_folder(self) -> SharedFolder:
        if self._mark is None:
            self._mark = self.folder / draft_name()
            with suppress(OSError):  # storing the first chunk then says what is wrong
                self._mark.touch()
        return SharedFolder(str(self._mark))

    def close(self) -> None:
        if self._mark and self._lock:
            with suppress(OSError):
                self._mark.unlink()
                _remove_drafts(self.folder)
        lock = self._lock
        self._lock = None
        if lock is not None:
            lock.release()
        if (self.folder / FILE).exists() or not self._made:
            return
        with suppress(OSError):  # a request that was refused leaves nothing behind
            (self.folder / LOCK).unlink(missing_ok=True)
            for folder in self._made:
                folder.rmdir()

    @property
    def can_resume(self) -> bool:
        has_begun = (self.is_resumed or self.has_advanced) and (self.folder / FILE).exists()
        return has_begun and not self._is_unvouched

    def _note_on_versions(self) -> str:
        if self._origin.toolkit_version == __version__:
            return ""
        return (
            f". meeplesim {self._origin.toolkit_version} began this run, and may have planned the "
            "study differently; report and export still read it"
        )

    def _is_same(self, stored: StoredJob, job: Job[Any]) -> bool:
        """Compare a job with the stored one. Refuse a change that no extension explains."""
        compare = code_change if stored.set_aside else change
        pairs = list(zip(stored.setups, job.setups, strict=False))
        for pair in pairs:
            if cause := unvouched_code(pair[0]) or unvouched_code(pair[1]) or compare(*pair):
                raise InputError(cause + self._note_on_versions())
        same = len(job.batches) == len(stored.setups) and job.deals >= stored.deals
        same = same and json.loads(as_json(job.purpose.tag)) == stored.tag
        if not same and not stored.set_aside:
            raise InputError(
                f"the study now plans other games than meeplesim {self._origin.toolkit_version} "
                f"stored as job {stored.number}"
            )
        return same and not any(change(*pair) for pair in pairs)

    def _add(self, job: Job[Any]) -> None:
        setups = job.setups
        tag = job.purpose.tag
        for cause in filter(None, map(unvouched_code, setups)):
            if not self._is_unvouched:
                notices.warn(f"this run cannot be resumed or extended: {cause}")
            self._is_unvouched = True
        entrants = (entrant for batch in job.batches for entrant in batch.entrants)
        files = [each for entrant in entrants for each in entrant.attachments]
        for game in {batch.rules.game for batch in job.batches}:
            files += files_among(game.options)
        for file in files:
            path = self.folder / attachments.FOLDER / file.digest
            if not path.exists():
                with _replacing(path) as draft:
                    path.parent.mkdir(exist_ok=True)
                    draft.write_bytes(file.content)
        first_batch = self._jobs[-1].batches.stop if self._jobs else 1
        identity = hashlib.sha256(repr((first_batch, setups)).encode()).hexdigest()[:32]
        place = (len(self._jobs) + 1, identity, first_batch, setups)
        self._jobs.append(StoredJob(*place, tag, job.deals, job.chunk_deals))

    def _drop_jobs_from(self, index: int) -> None:
        if index < len(self._jobs):
            del self._jobs[index:]
            self._remove(lambda number, first_deal: number > index)

    def _remove(self, is_stale: Callable[[int, int], bool]) -> None:
        for chunk in sorted(chunk_files(self.folder), reverse=True):
            if is_stale(*chunk):
                (self.folder / chunks.chunk_path(*chunk)).unlink()

    def admit(
        self, jobs: Sequence[Job[Any]], replay: Callable[[StoredJob, Job[Any]], None]
    ) -> list[StoredJob]:
        """Find each job among the stored ones, or add it. If any is refused, nothing is written."""
        first = self._jobs_seen
        has_news = False
        matched = [self._is_same(*pair) for pair in zip(self._jobs[first:], jobs, strict=False)]
        kept = [*matched, False].index(False)
        for pair in zip(self._jobs[first : first + kept], jobs, strict=False):
            replay(*pair)
        if kept < len(matched):
            self._drop_jobs_from(first + kept)
        is_extended = False
        for stored, job in zip(self._jobs[first : first + kept], jobs, strict=False):
            has_news |= stored.set_aside
            if job.deals > stored.deals:
                stored.finished = False
                is_extended = True
            stored.deals = job.deals
            stored.set_aside = False
            stored.describe_as(job.setups)
        for job in jobs[kept:]:
            self._add(job)
        self._jobs_seen += len(jobs)
        if is_extended:
            for later in self._jobs[self._jobs_seen :]:
                later.set_aside = True
        if has_news or is_extended or kept < len(jobs):
            self.has_advanced = True
            self.save()
        return self._jobs[first : self._jobs_seen]

    def put(self, job: StoredJob, deals: range, contents: Contents) -> None:
        path = self.folder / chunks.chunk_path(job.number, deals.start)
        with _replacing(path) as draft:
            path.parent.mkdir(exist_ok=True)
            if isinstance(contents, str):
                (self.folder / contents).replace(draft)
            else:
                draft.write_bytes(contents)
        if deals.stop > job.deals_stored:
            job.deals_stored = deals.stop
            self.has_advanced = True
            if time.monotonic() > self._saved_at + _SECONDS_BETWEEN_SAVES:
                self.save()

    def holds(self, job: StoredJob, deals: range) -> bool:
        """Whether a `put` that was cut off got as far as the folder."""
        with suppress(OSError, chunks.DamagedError):
            stored = (self.folder / chunks.chunk_path(job.number, deals.start)).read_bytes()
            return chunks.deals_in(job, deals.start, stored) == len(deals)
        return False

    def finish(self, job: StoredJob, deals: int) -> None:
        """Mark the job as complete with this number of deals."""
        if deals < job.deals_stored:
            self._remove(lambda number, first: number == job.number and first >= deals)
            job.deals_stored = deals
            self.has_advanced = True
        job.finished = True

    def save(self) -> None:
        """Write the manifest, unless a resumed study has not yet caught up with the stored one."""
        study = self.study()
        if not study.partial:
            if any(not job.set_aside for job in self._jobs[self._jobs_seen :]):
                raise InputError("the study now plans fewer games than it stored")
            self._drop_jobs_from(self._jobs_seen)
        elif not self.has_advanced:
            return
        text = manifest_text(Manifest(study, self._origin, self._jobs))
        with _replacing(self.folder / FILE) as draft, draft.open("wb") as file:
            file.write(text.encode())
            file.flush()
            # A chunk that a power cut spoils can be played again. The manifest cannot.
            os.fsync(file.fileno())
        self._saved_at = time.monotonic()
