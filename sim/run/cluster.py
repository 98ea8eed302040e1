"""Plays chunks, and does other work, on a Dask cluster whose workers need share no disk with us."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeVar

from meeplesim._src import sim
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError, missing_extra
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.engine import Control, Engine
from meeplesim._src.sim.play.jobs import Job, SetbackError
from meeplesim._src.sim.run.chunk import Chunk, play_chunk
from meeplesim._src.sim.storage.manifest import StoredJob, python_version
from meeplesim._src.sim.storage.writing import SharedFolder

SECONDS_TO_CONNECT = 5
SECONDS_FOR_A_FIRST_WORKER = 10
SECONDS_WITHOUT_WORKERS = 120
SECONDS_A_TASK = 1.0
_SECONDS_TO_ANSWER = 30
_SECONDS_BETWEEN_COUNTS = 1
_JOBS_THAT_A_WORKER_KEEPS = 4

Done = TypeVar("Done")


def _versions() -> dict[str, str]:
    import distributed
    import numba

    own = {"meeplesim": sim.__version__, "Python": python_version()}
    return own | {"numba": numba.__version__, "distributed": distributed.__version__}


def _refuse_other_version(who: str, theirs: Mapping[str, Any], ours: dict[str, str]) -> None:
    for what, own in ours.items():
        if theirs.get(what) is None:
            raise SetbackError(f"{who} has no {what}; install {what} {own} there")
        if theirs[what] != own:
            raise SetbackError(
                f"{who} has {what} {theirs[what]}, but this is {what} {own}; they must match"
            )


def _code_hashes(batches: Sequence[Batch]) -> list[tuple[str, ...]]:
    setups = [batch.setup for batch in batches]
    return [(each.game.code_hash, *(s.code_hash for s in each.strategies)) for each in setups]


def _packed(work: object, batches: Sequence[Batch]) -> bytes:
    """Pickle some work, with the hashes of the code that it plays."""
    from meeplesim._src.sim.define.shipping import pack

    # Without the setups that they have cached, so that a worker works its own out.
    return pack((work, tuple(map(replace, batches)), _code_hashes(batches)))


def _unpacked(pickled: bytes) -> Any:
    """The work that `_packed` was given, if this worker has the same code."""
    from meeplesim._src.sim.define.shipping import unpack

    try:
        work, batches, hashes = unpack(pickled)
    except Exception as error:
        raise SetbackError(f"a worker could not load the code that it was sent: {error}") from None
    if _code_hashes(batches) != hashes:
        raise SetbackError("a worker's copy of the game or of a strategy differs from this one")
    return work


@lru_cache(_JOBS_THAT_A_WORKER_KEEPS)
def _ready_job(pickled: bytes) -> tuple[Job[Any], StoredJob | None, list[Engine]]:
    job, stored = _unpacked(pickled)
    return job, stored, job.engines()


def perform_on_worker(versions: dict[str, str], pickled: bytes) -> Any:
    _refuse_other_version("a worker", _versions(), versions)
    return _unpacked(pickled)()


def play_on_worker(
    versions: dict[str, str], pickled: bytes, shared_folder: SharedFolder | None, task: list[range]
) -> list[Chunk]:
    """Runs on a worker. It checks the versions again, as the worker may have joined late."""
    _refuse_other_version("a worker", _versions(), versions)
    unpacked = _ready_job(pickled)
    played = []
    for deals in task:
        started = time.perf_counter()
        chunk = play_chunk(*unpacked, Control(), deals)
        if shared_folder and isinstance(chunk.file, bytearray):
            chunk = replace(chunk, file=shared_folder.leave(chunk.file))
        played.append(replace(chunk, seconds=time.perf_counter() - started))
    return played


async def _compile(pickled: bytes) -> None:
    """Runs on a worker, beside its event loop. Any error comes up again with the first chunk."""
    import asyncio

    with suppress(Exception):
        await asyncio.to_thread(_ready_job, pickled)


class Cluster:
    """A scheduler, given by its address or as a `distributed.Client`."""

    def __init__(self, scheduler: Any) -> None:
        try:
            import distributed
        except ImportError:
            raise missing_extra("a cluster", "cluster") from None
        self._owns_client = isinstance(scheduler, str)
        if not (
            scheduler.strip() if self._owns_client else isinstance(scheduler, distributed.Client)
        ):
            raise InputError(
                "scheduler must be an address, such as tcp://127.0.0.1:8786, or a "
                f"distributed.Client, not {scheduler!r}"
            )
        if not self._owns_client and scheduler.status != "running":
            raise InputError("the distributed.Client is closed")
        self._address = scheduler.strip() if self._owns_client else scheduler.scheduler.address
        self._client: Any = None if self._owns_client else scheduler
        self._executor: Any = None
        self._versions = _versions()
        self._compiled: set[tuple[str, ...]] = set()
        self._packing = threading.Lock()
        self.threads = 0
        """The threads of all workers, at the last count."""
        self._counted_at = self._last_had_workers = self._games_a_second = 0.0

    def connect(self) -> None:
        if self._executor is not None:
            return
        self._client = self._client or self._new_client()
        # A cluster that adapts starts its first worker only once a task is waiting.
        self._first_task = self._client.submit(int, pure=False)
        is_ours_to_scale = getattr(self._client.cluster, "_adaptive", None) is not None
        patience = SECONDS_WITHOUT_WORKERS if is_ours_to_scale else SECONDS_FOR_A_FIRST_WORKER
        give_up_at = time.monotonic() + patience
        while not self._count_threads():
            if time.monotonic() > give_up_at:
                raise SetbackError(
                    f"the scheduler at {self._address} has no workers; start some with: "
                    f"dask worker {self._address}"
                )
            time.sleep(0.2)
        self._check_versions()
        self._executor = self._client.get_executor(pure=False)

    def _new_client(self) -> Any:
        import warnings

        from distributed import Client
        from distributed.comm import get_address_host
        from distributed.versions import VersionMismatchWarning

        try:
            get_address_host(self._address)
        except ValueError as error:
            raise InputError(f"{self._address!r} is not a scheduler's address: {error}") from None
        try:
            with warnings.catch_warnings():  # `_check_versions` refuses those that matter
                warnings.simplefilter("ignore", VersionMismatchWarning)
                return Client(self._address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise SetbackError(
                f"the scheduler at {self._address} was not understood ({error}); it must have "
                f"distributed {self._versions['distributed']}, as this machine does"
            ) from None
        except (OSError, RuntimeError):
            raise SetbackError(
                f"cannot reach a Dask scheduler at {self._address} (tried for "
                f"{SECONDS_TO_CONNECT} s); is `dask scheduler` running there?"
            ) from None

    def _check_versions(self) -> None:
        found = self._client.get_versions(packages=["meeplesim", "numba"])
        members = {f"the worker {address}": each for address, each in found["workers"].items()}
        for who, versions in (members | {"the scheduler": found["scheduler"]}).items():
            packages = versions["packages"]
            python = ".".join(packages["python"].split(".")[:2])
            _refuse_other_version(who, packages | {"Python": python}, self._versions)

    def _lost(self) -> SetbackError:
        return SetbackError(f"lost the connection to the scheduler at {self._address}")

    def _count_threads(self) -> int:
        try:
            if self._client.status != "running":
                raise self._lost()
            counts = self._client.nthreads(callback_timeout=_SECONDS_TO_ANSWER)
        except (OSError, AttributeError):  # a client that has just lost its scheduler holds None
            raise self._lost() from None
        self.threads = sum(counts.values())
        self._counted_at = time.monotonic()
        if self.threads:
            self._last_had_workers = self._counted_at
        return self.threads

    def note_speed(self, job: Job[Any], chunk: Chunk) -> None:
        if chunk.seconds:
            self._games_a_second = len(chunk.deals) * job.games_per_deal / chunk.seconds

    def deals_in_a_task(self, job: Job[Any], first_chunk: range) -> int:
        """Size a task at about a second of work, so that the scheduler has little to do.

        Tasks are smaller near a job's end, and early in a job that may stop at any time.
        """
        at_stake = min(job.deals - first_chunk.start, first_chunk.start if job.until else job.deals)
        for_a_second = SECONDS_A_TASK * self._games_a_second / job.games_per_deal
        return int(min(for_a_second + len(first_chunk) / 2, at_stake / 4 / max(self.threads, 1)))

    def prepare(
        self, job: Job[Any], stored: StoredJob | None, shared_folder: SharedFolder | None
    ) -> Callable[[list[range]], Future[list[Chunk]]]:
        """Have the workers compile the job. Returns the function that submits a task of it."""
        hashes = _code_hashes(job.batches)
        sent = replace(job, batches=tuple(map(replace, job.batches)), until=None)
        pickled = _packed((sent, stored), job.batches)
        if not self._compiled.issuperset(hashes):
            self._compiled.update(hashes)
            starting = f"Starting on {self.threads} threads at {self._address}"
            with notices.working(starting), suppress(OSError):
                self._client.run(_compile, pickled, on_error="ignore")
        self._games_a_second = 0
        play = partial(play_on_worker, self._versions, pickled, shared_folder)
        return lambda task: self._submit(partial(play, task))

    def start(self, work: Callable[[], Done], batches: Sequence[Batch]) -> Future[Done]:
        """Have a worker call `work`, which plays the code of these batches. Any thread may ask."""
        with self._packing:
            pickled = _packed(work, batches)
        return self._submit(partial(perform_on_worker, self._versions, pickled))

    def _submit(self, work: Callable[[], Done]) -> Future[Done]:
        """`work` comes with its arguments bound, as Dask would look through them for tasks."""
        try:
            future: Future[Done] = self._executor.submit(work)
        except Exception as error:  # distributed raises a bare one for a closed client
            raise self._lost() from error
        return future

    def watch(self, awaited: Future[Any]) -> None:
        """Follow workers as they come and go, and raise if the cluster has failed."""
        from distributed import KilledWorker

        if awaited.cancelled():
            raise self._lost()
        error = awaited.exception() if awaited.done() else None
        if isinstance(error, KilledWorker):
            raise SetbackError("several workers in a row died on one task; see their logs")
        if isinstance(error, OSError):
            raise self._lost() from error
        if time.monotonic() > self._counted_at + _SECONDS_BETWEEN_COUNTS:
            had_workers = self.threads
            if not self._count_threads() and had_workers:
                notices.warn(f"no workers are left; waiting {SECONDS_WITHOUT_WORKERS} s for one")
            if self._counted_at > self._last_had_workers + SECONDS_WITHOUT_WORKERS:
                raise SetbackError(f"the scheduler at {self._address} has no workers left")

    def close(self) -> None:
        if self._owns_client and self._client is not None:
            with suppress(OSError):
                self._client.close(timeout=1)
