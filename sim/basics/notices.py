"""Messages beside the results, on standard error: what is going on, progress, and warnings."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

_SECONDS_BETWEEN_UPDATES = 0.2
_is_waiting = ContextVar("is_waiting", default=False)


def _is_watched() -> bool:
    """Whether a person sees the messages as they come, in a terminal or a notebook."""
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


def printable(text: str) -> str:
    """The text with each control character spelled out, so that none can steer a terminal."""
    return "".join(c if c.isprintable() or c in "\n\u00a0\u3000" else ascii(c)[1:-1] for c in text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say(f"Warning: {message}")


@cache
def warn_once(message: str) -> None:
    warn(message)


@contextmanager
def _status_line() -> Iterator[Callable[[str], None]]:
    """Yields a function that rewrites one line, which is wiped at the end."""
    width = 0

    def show(text: str) -> None:
        nonlocal width
        print(f"\r{text:{width}}", end="", file=sys.stderr, flush=True)
        width = len(text)

    try:
        yield show
    finally:
        print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def working(message: str) -> Iterator[None]:
    """Say what the wait is for, unless it is part of a wait that has been explained."""
    with ExitStack() as undo:
        if not _is_waiting.get():
            undo.callback(_is_waiting.reset, _is_waiting.set(True))
            show = undo.enter_context(_status_line()) if _is_watched() else say
            show(printable(f"{message} ..."))
        yield


@contextmanager
def progress(
    total: int, verb: str = "Playing", unit: str = "games"
) -> Iterator[Callable[[int], None]]:
    """A progress bar. Yields a function to call with the number of games done so far."""
    if not _is_watched():
        yield lambda done: None
        return

    from rich import progress as bars
    from rich.console import Console

    columns: tuple[Any, ...] = (
        verb,
        bars.BarColumn(),
        "{task.completed:,} of {task.total:,} " + unit,
        bars.TimeRemainingColumn(),
    )
    console = Console(stderr=True, force_jupyter=False)
    bar = bars.Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(verb, total=total)
    if console.is_terminal and "ipykernel" not in sys.modules:
        with bar:
            yield lambda done: bar.update(task, completed=done)
    else:
        # A notebook cannot redraw rich's bar without widgets, but it honours carriage returns.
        shown_at = -math.inf

        def update(done: int) -> None:
            nonlocal shown_at
            if done == total or time.monotonic() - shown_at > _SECONDS_BETWEEN_UPDATES:
                shown_at = time.monotonic()
                show(f"{verb}: {done:,} of {total:,} {unit}")

        with _status_line() as show:
            yield update
