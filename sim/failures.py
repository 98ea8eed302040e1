"""Explains a game that could not be finished."""

from sim import loop
from sim.batch import Batch
from sim.errors import RunError
from sim.records import Record


def failure(batch: Batch, bench: Record, cause: int | Exception) -> RunError:
    """The error for the game on the bench. `cause` is the loop's status, or what was raised."""
    number = int(bench["first_deal"]) * batch.games_per_deal + int(bench["games_done"]) + 1
    problem = f"illegal move {bench['move']}" if cause == loop.ILLEGAL_MOVE else repr(cause)
    return RunError(f"game {number}, decision {bench['decisions'] + 1}: {problem}")
