"""Finds the user's line behind a fault that shows only once the move is over."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from meeplesim._src.sim.compiler.diagnosis import place
from meeplesim._src.sim.compiler.reach import is_users_module
from meeplesim._src.sim.define.limits import (
    FRACTIONAL_SCORE,
    OUT_OF_RANGE,
    limited_numbers,
    users_definition,
)
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.plain import watcher
from meeplesim._src.sim.parts.records import Record, bytes_of


class _Writers:
    """Notes, for each byte of the state, the last line of the user's that changed it."""

    def __init__(self, state: Record) -> None:
        self._memory = bytes_of(state)
        self._before = self._memory.copy()
        self._line = ""
        self.lines: dict[int, str] = {}

    def reading(self, array: np.ndarray, index: Any, value: Any) -> Any:
        return value

    def writing(self, raw: Any, key: Any, value: Any, kind: np.dtype[Any]) -> None:
        self.settle()
        frame = inspect.currentframe()
        while frame and not is_users_module(frame.f_globals.get("__name__")):
            frame = frame.f_back
        self._line = place(frame.f_code.co_filename, frame.f_lineno) if frame else ""

    def settle(self) -> None:
        """Credit what has changed to the last write."""
        if self._line:
            changed = np.flatnonzero(self._memory != self._before).tolist()
            self.lines |= dict.fromkeys(changed, self._line)
        self._before[:] = self._memory


def raised_by(step: Callable[[], object], rules: Rules, state: Record) -> Exception | None:
    """Take a step as plain Python. What it raises names the field and the line, if it can."""
    game, writers = rules.game, _Writers(state)
    token = watcher.set(writers)
    try:
        step()
    except OverflowError as error:
        if error.args == (FRACTIONAL_SCORE,):
            return OverflowError(f"{FRACTIONAL_SCORE} ({users_definition(game.standing)})")
        if error.args != (OUT_OF_RANGE,):
            return error
        writers.settle()
        for number in limited_numbers(game.state_layout, game.all_leaves, rules.players):
            if problem := number.problem_in(state):
                own_bytes = range(number.offset, number.offset + number.dtype.itemsize)
                line = next(filter(None, map(writers.lines.get, own_bytes)), None)
                return OverflowError(f"{problem} ({line or 'it starts at 0; set it in start'})")
        return error
    except Exception as error:
        return error
    finally:
        watcher.reset(token)
    return None
