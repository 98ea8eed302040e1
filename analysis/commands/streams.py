"""Keeps a full disk or a closed stream from ending the program with a traceback."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from meeplesim._src.sim.basics.errors import RunError


class _Stream:
    """Wraps a stream. After a write fails, it records the error and discards further output."""

    def __init__(self, stream: TextIO | None) -> None:
        self.failure: OSError | None = None if stream else OSError(0, "it is closed")
        self._stream = stream or open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = error
            with suppress(OSError):  # or Python would try the buffered text again as it exits
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())

    def write(self, text: str) -> int:
        with self._guarded():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._guarded():
            self._stream.flush()


@contextmanager
def guarded_messages() -> Iterator[None]:
    """Ignore failures to write to standard error, so that lost messages do not stop the work."""
    with redirect_stderr(_Stream(sys.stderr)):
        yield


@contextmanager
def guarded_output() -> Iterator[None]:
    """Let the work finish even if standard output fails, and then raise a `RunError`."""
    with redirect_stdout(_Stream(sys.stdout)) as output:
        try:
            yield
        finally:
            output.flush()
    # A reader such as `head` closes the pipe when it has all that it wants.
    if output.failure and not isinstance(output.failure, BrokenPipeError):
        raise RunError(f"cannot write to standard output: {output.failure.strerror}")
