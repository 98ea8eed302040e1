"""Keeps Ctrl-C working while machine code runs, which never looks for it."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

Value = TypeVar("Value")

_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_TO_WIND_DOWN = 0.5


def interruptibly(work: Callable[[], Value], *, in_python: bool = False) -> Value:
    """Do the work on a daemon thread, which can be left behind if it is stuck in a loop.

    Work that is `in_python` hears Ctrl-C anyway, and a debugger needs the main thread.
    """
    if in_python or threading.current_thread() is not threading.main_thread():
        return work()
    outcome: Future[Value] = Future()

    def serve() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=serve, daemon=True, name="meeplesim")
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
