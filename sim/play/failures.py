"""Explains a failed game: who did what, in which position, and on which line of a user's code."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from meeplesim._src.sim.basics.errors import RunError
from meeplesim._src.sim.compiler.diagnosis import place, users_lines, what_was_raised
from meeplesim._src.sim.compiler.reach import is_built_in, is_users_module
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.limits import (
    FRACTIONAL_SCORE,
    OUT_OF_RANGE,
    limited_numbers,
    users_definition,
)
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.parts.moves import list_allowed
from meeplesim._src.sim.parts.picture import Zone
from meeplesim._src.sim.parts.plain import plain, watcher
from meeplesim._src.sim.parts.records import Record, bytes_of
from meeplesim._src.sim.play import loop
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.default_picture import draw_records

_GAME_FAULTS = {
    loop.NO_SUCH_SEAT: "gave the turn to a seat that is not in play",
    loop.ENDLESS: f"did not end within {loop.MOST_DECISIONS:,} decisions",
    loop.TOO_MANY_ROUNDS: "went on for more rounds than its option `rounds` says",
    loop.NO_SUCH_ROLE: "left a seat with a table.role that is none of its roles",
    loop.HUGE_SCORE: f"gave a seat a score beyond ±{loop.LARGEST_SCORE:,}",
}


@dataclass(frozen=True)
class FailedGame:
    """A game at the moment when it failed. Deals and replicates are counted from 0."""

    rules: Rules
    labels: Sequence[str]
    """Each seat's strategy."""
    state: Record
    legal: Record
    seed: int
    deal: int
    replicate: int
    moves_made: int


class GameError(RunError):
    """A failed game. It holds only plain data, so that it can come back from a cluster."""

    deal: int
    moment: tuple[int, int, int]
    lacks_line: bool
    """Something was raised in compiled code, and a user's line may be to blame."""
    is_overflow: bool
    """A number left its range or its field, or lost a fraction."""
    position: list[Zone]
    legal_moves: list[str]
    replay_arguments: dict[str, Any]


def _attempted(hook: Callable[..., Any] | None, *arguments: Any) -> Any:
    """Call one of a game's hooks, or return None if it fails, so as not to hide the first fault."""
    with suppress(Exception):
        return hook and hook(*arguments)
    return None


def defined_at(game: Game, name: str) -> str:
    """Where one of a user's functions begins, for a fault that no single line raises."""
    function = game.functions[name]
    code = function.__code__
    return "" if is_built_in(function) else f" ({place(code.co_filename, code.co_firstlineno)})"


def _error(failed: FailedGame, problem: str, detail: str = "") -> GameError:
    rules = failed.rules
    game = failed.rules.game
    table = failed.state.table
    packed = plain(rules.packed())
    private = [failed.state.private[seat] for seat in range(rules.players)]
    when = f"deal {failed.deal + 1}, round {table.round + 1}, decision {failed.moves_made + 1}"
    error = GameError(f"{problem} in {when}{detail}")
    error.deal = failed.deal
    error.moment = (failed.deal, failed.replicate, failed.moves_made)
    error.lacks_line = error.is_overflow = False
    error.position = _attempted(game.draw, table, private, packed) or draw_records(table, private)
    error.legal_moves = [
        f"{move} ({_attempted(game.describe_move, table, packed, move)})"
        for move in list_allowed(failed.legal)
    ]
    error.replay_arguments = {
        "game": game.name,
        "strategies": list(failed.labels),
        "set": dict(rules.given),
        "seed": failed.seed,
        "deal": failed.deal + 1,
        "replicate": failed.replicate + 1,
    }
    return error


def strategy_error(failed: FailedGame, cause: int | Exception) -> GameError:
    """Blame the strategy to move. `cause` is its illegal move, or the exception."""
    game = failed.rules.game
    seat = failed.state.table.seat
    if not len(list_allowed(failed.legal)):
        problem = f"game {game.name} gave seat {seat + 1} no legal move"
        return _error(failed, problem, defined_at(game, "legal_moves"))
    who = f"strategy {failed.labels[seat]} (seat {seat + 1})"
    if isinstance(cause, int):
        return _error(failed, f"{who} made the illegal move {cause}")
    return _raised(failed, who, cause)


def _raised(failed: FailedGame, who: str, raised: Exception) -> GameError:
    error = _error(failed, f"{who} failed", f": {what_was_raised(raised)}")
    error.lacks_line = not users_lines(raised)
    error.is_overflow = isinstance(raised, OverflowError)
    return error


def rules_error(failed: FailedGame, cause: int | Exception) -> GameError:
    """Blame the game's rules. `cause` is the loop's status, or the exception."""
    game = failed.rules.game
    if not isinstance(cause, int):
        return _raised(failed, f"game {game.name}", cause)
    culprit = "apply" if failed.moves_made else "start"
    if cause == loop.HUGE_SCORE:
        culprit = "standing"
    return _error(failed, f"game {game.name} {_GAME_FAULTS[cause]}", defined_at(game, culprit))


def game_error(batch: Batch, bench: Record, cause: int | Exception) -> GameError:
    """The error for the game on the bench. `cause` is the loop's status, or what was raised."""
    on = plain(bench)
    place_in_chunk, replicate = divmod(on.games_done, batch.games_per_deal)
    deal = on.first_deal + place_in_chunk
    labels = [batch.entrants[index].label for index in batch.seating(deal, replicate)]
    failed = FailedGame(
        batch.rules, labels, on.state, on.legal, on.seed, deal, replicate, on.decisions
    )
    if cause == loop.ILLEGAL_MOVE:
        return strategy_error(failed, on.move)
    is_strategys = on.move == loop.ASKING and not isinstance(cause, int)
    return strategy_error(failed, cause) if is_strategys else rules_error(failed, cause)


class _WriteLog:
    """Notes, for each byte of the state, the last line of the user's that changed it."""

    def __init__(self, state: Record) -> None:
        self._memory = bytes_of(state)
        self._before = self._memory.copy()
        self._line = ""
        self.lines: dict[int, str] = {}

    def reading(self, array: np.ndarray, index: Any, value: Any) -> Any:
        return value

    def writing(self, raw: Any, key: Any, value: Any, kind: np.dtype[Any]) -> None:
        self.record_changes()
        frame = inspect.currentframe()
        while frame and not is_users_module(frame.f_globals.get("__name__")):
            frame = frame.f_back
        self._line = place(frame.f_code.co_filename, frame.f_lineno) if frame else ""

    def record_changes(self) -> None:
        """Credit what has changed to the last write."""
        if self._line:
            changed = np.flatnonzero(self._memory != self._before).tolist()
            self.lines |= dict.fromkeys(changed, self._line)
        self._before[:] = self._memory


def error_with_line(step: Callable[[], object], rules: Rules, state: Record) -> Exception | None:
    """Take a step as plain Python and return its exception, naming the field and the line."""
    game = rules.game
    log = _WriteLog(state)
    token = watcher.set(log)
    try:
        step()
    except OverflowError as error:
        if error.args == (FRACTIONAL_SCORE,):
            return OverflowError(f"{FRACTIONAL_SCORE} ({users_definition(game.standing)})")
        if error.args != (OUT_OF_RANGE,):
            return error
        log.record_changes()
        for number in limited_numbers(game.state_layout, game.all_leaves, rules.players):
            if problem := number.problem_in(state):
                own_bytes = range(number.offset, number.offset + number.dtype.itemsize)
                line = next(filter(None, map(log.lines.get, own_bytes)), None)
                return OverflowError(f"{problem} ({line or 'it starts at 0; set it in start'})")
        return error
    except Exception as error:
        return error
    finally:
        watcher.reset(token)
    return None
