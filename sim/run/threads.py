"""Workers on this machine. The compiled loop releases the interpreter's lock, so threads do."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

_SECONDS_TO_WIND_DOWN = 0.5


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
        self.count = count
        self._started: list[threading.Thread] = []
        self._waiting: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()

    def submit(self, work: Callable[[], Any]) -> Future[Any]:
        future: Future[Any] = Future()
        if not self.count:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)
            return future
        self._waiting.put((future, work))
        if len(self._started) < self.count:
            thread = threading.Thread(target=self._serve, daemon=True, name="meeplesim")
            thread.start()
            self._started.append(thread)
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
        """Waits briefly, as a thread that is inside a library when Python exits can crash it."""
        for _ in self._started:
            self._waiting.put(None)
        deadline = time.monotonic() + _SECONDS_TO_WIND_DOWN
        for thread in self._started:
            thread.join(max(0, deadline - time.monotonic()))
