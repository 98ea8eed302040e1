"""Workers on this machine. The compiled loop releases the interpreter's lock, so threads do."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any


def usable_cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Threads:
    """A pool of daemon threads; with none, work is done at once, in the caller's thread.

    The standard pool waits for its threads at exit, so a strategy stuck in a loop would make the
    program deaf to Ctrl-C.
    """

    def __init__(self, count: int) -> None:
        self._most, self._started = count, 0
        self._waiting: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()

    def submit(self, work: Callable[[], Any]) -> Future[Any]:
        future: Future[Any] = Future()
        if not self._most:
            future.set_result(work())
            return future
        self._waiting.put((future, work))
        if self._started < self._most:
            self._started += 1
            threading.Thread(target=self._serve, daemon=True, name="meeplesim").start()
        return future

    def _serve(self) -> None:
        while task := self._waiting.get():
            future, work = task
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except BaseException as error:
                    future.set_exception(error)

    def close(self) -> None:
        for _ in range(self._started):
            self._waiting.put(None)
