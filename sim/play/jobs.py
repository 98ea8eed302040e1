"""A job is some deals of one or more batches; its outcome is their merged summary."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from sim.basics.errors import RunError
from sim.play.batch import Batch
from sim.play.rows import Rows
from sim.play.setup import Setup

Tag: TypeAlias = dict[str, Any]
"""What a study calls a job, in terms that JSON can hold."""

Summariser: TypeAlias = Callable[[Tag, Sequence[Rows]], Any]
"""Reduces one chunk, with a `Rows` for each batch, to something that merges with `+`."""

_BATCHES_IN_A_FULL_CHUNK = 8


class SetbackError(RunError):
    """The disk or the cluster failed, and not the games, so the run can be resumed as it is."""


def chunks(deals: int, size: int) -> Iterator[range]:
    """The deals of each chunk."""
    return (range(first, min(first + size, deals)) for first in range(0, deals, size))


@dataclass(frozen=True)
class Job:
    """Batches that are played on the same deals, so that they can be compared deal by deal."""

    tag: Tag
    batches: tuple[Batch, ...]
    deals: int
    until: Callable[[Any], bool] | None = None
    """Given the summary after each chunk, in order; the job ends when it says so."""
    most_chunk_deals: int | None = None
    """Makes chunks smaller, so that `until` is asked more often."""

    @property
    def chunk_deals(self) -> int:
        deals = min(batch.chunk_deals for batch in self.batches)
        deals //= -(-len(self.batches) // _BATCHES_IN_A_FULL_CHUNK)
        return max(1, min(deals, self.most_chunk_deals or deals))

    @property
    def games_per_deal(self) -> int:
        return sum(batch.games_per_deal for batch in self.batches)


@dataclass
class Outcome:
    """What a job has given so far. It refers to no code."""

    tag: Tag
    setups: tuple[Setup, ...]
    deals: int = 0
    summary: Any = None
    finished: bool = False
    rows: Sequence[Sequence[Rows]] = field(default_factory=list)
    """Every chunk, if the run keeps or stores them."""

    @property
    def games(self) -> int:
        return self.deals * sum(setup.games_per_deal for setup in self.setups)

    def add(self, deals: int, summary: Any, rows: Sequence[Rows] = ()) -> None:
        merged = summary if self.summary is None else self.summary + summary
        # In one step, so that Ctrl-C cannot come between the count and what it counts.
        self.deals, self.summary = self.deals + deals, merged
        if rows and isinstance(self.rows, list):
            self.rows.append(rows)
