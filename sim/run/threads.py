"""Runs machine code on threads, which use all cores because it releases the interpreter's lock.

Machine code never looks for Ctrl-C, so the main thread stays free to receive it.
"""

import ctypes
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, TypeVar

Value = TypeVar("Value")

_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_TO_WIND_DOWN = 0.5


def usable_cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _settle(future: Future[Value], work: Callable[[], Value]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)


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
                _settle(future, work)

    def close(self) -> None:
        """Wait briefly for the threads: one that is inside a library at exit can crash Python."""
        for _ in self._started:
            self._waiting.put(None)
        deadline = time.monotonic() + _SECONDS_TO_WIND_DOWN
        for thread in self._started:
            thread.join(max(0, deadline - time.monotonic()))


def interruptibly(work: Callable[[], Value], *, in_python: bool = False) -> Value:
    """Do the work on a daemon thread, which can be left behind if it is stuck in a loop.

    Work that is `in_python` hears Ctrl-C anyway, and a debugger needs the main thread.
    """
    if in_python or threading.current_thread() is not threading.main_thread():
        return work()
    outcome: Future[Value] = Future()
    thread = threading.Thread(target=_settle, args=(outcome, work), daemon=True, name="meeplesim")
    thread.start()
    try:
        while not wait([outcome], _SECONDS_BETWEEN_LOOKS).done:
            pass
    except KeyboardInterrupt:
        # The thread gets the interrupt too, as soon as it is back in Python.
        interrupt = ctypes.py_object(KeyboardInterrupt)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), interrupt)
        thread.join(_SECONDS_TO_WIND_DOWN)
        raise
    return outcome.result()
