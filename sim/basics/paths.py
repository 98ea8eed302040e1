"""Where paths start from; and output files, which are checked early and never left half written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from meeplesim._src.sim.basics.errors import InputError, RunError

if TYPE_CHECKING:
    from filelock import FileLock

_START: ContextVar[Path | None] = ContextVar("start", default=None)


@contextmanager
def paths_from(folder: Path) -> Iterator[None]:
    """Have a stored run's paths start where it began. Other threads see no change."""
    before = _START.set(folder)
    try:
        yield
    finally:
        _START.reset(before)


def located(path: str | os.PathLike[str]) -> str:
    """Where a path among a request's arguments leads. Whoever opens such a path asks here."""
    start, expanded = _START.get(), os.path.expanduser(path)  # noqa: PTH111 (it never raises)
    return expanded if start is None else str(start / expanded)


def writable_file(path: str | os.PathLike[str], what: str) -> Path:
    """The path, once it is known that a file can be put there."""
    target = Path(located(path))
    try:
        if target.is_dir():
            raise InputError(f"cannot write {what} to {target}: it is a folder")
        if not target.parent.is_dir():
            raise InputError(f"cannot write {what} to {target}: there is no folder {target.parent}")
        if target.exists():
            if not os.access(target, os.W_OK):
                raise InputError(f"cannot write {what} to {target}: it is read-only")
            if not target.is_file():
                return target
        # Not `tempfile`, which on Windows tries for ever in a folder that it may not write to.
        probe = target.parent / draft_name()
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise InputError(f"cannot write {what} to {target}: {error.strerror}") from None
    return target


def locked(file: Path, folder_name: object) -> "FileLock":
    """A lock that is held, so that no other process writes to its folder."""
    from filelock import FileLock, Timeout

    lock = FileLock(file, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another process is writing to {folder_name}") from None
    except NotImplementedError:
        raise InputError(
            f"the disk of {folder_name} cannot lock files; store it on another, or upgrade the "
            "package filelock"
        ) from None
    return lock


def draft_name() -> str:
    return f".{secrets.token_hex(6)}.part"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the target's place only if all goes well."""
    is_device = target.exists() and not target.is_file()
    target = target if is_device else target.resolve()
    draft = target if is_device else target.with_name(draft_name())
    try:
        yield draft
        if not is_device:
            draft.replace(target)
    except OSError as error:
        raise RunError(f"cannot write {target}: {error.strerror or error}") from error
    finally:
        if not is_device:
            draft.unlink(missing_ok=True)


def write_text(target: Path, text: str) -> None:
    with replacing(target) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")
