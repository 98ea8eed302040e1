"""Reads a stored run's copies of the files that it plays with, each named by its digest."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.attachments import LARGEST, Attachment
from meeplesim._src.sim.storage.reading import StoredRun

FOLDER = "data"


def _read(path: Path) -> Attachment | None:
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= LARGEST:
            return Attachment(path.read_bytes())
    return None


def _copy(stored: StoredRun, name: str, digest: str) -> bytes:
    original = _read(stored.working_directory() / Path(name).expanduser())
    if original and original.digest == digest:
        return original.content
    copy = _read(stored.folder / FOLDER / digest)
    if copy is None or copy.digest != digest:
        raise InputError(f"its copy of {name}, {FOLDER}/{digest}, is damaged or missing")
    if original:
        notices.warn(f"{name} has changed since the run began, so the run's own copy plays")
    return copy.content


def kept(stored: StoredRun) -> dict[str, Callable[[], bytes]]:
    """For each file's name, a function that reads it as it was when the run began."""
    setups = stored.setups.values()
    readers = [s.game.attachments for s in setups]
    readers += [each.attachments for s in setups for each in s.strategies]
    digests = {name: digest for each in readers for name, digest in each.items()}
    return {name: cache(partial(_copy, stored, name, digest)) for name, digest in digests.items()}
