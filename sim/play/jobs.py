"""A job is some deals of one or more batches; its outcome is their merged summary."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from meeplesim._src.sim.basics.errors import RunError
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.engine import Engine
from meeplesim._src.sim.play.same_games import Repetition, cycle_length
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.setup import Setup

Tag: TypeAlias = dict[str, Any]
"""A purpose as a stored run holds it."""

Summarised = TypeVar("Summarised", covariant=True)
Why = TypeVar("Why", bound="Purpose[Any]", covariant=True)

_BATCHES_IN_A_FULL_CHUNK = 8
_DEALS_IN_A_LONG_RUN = 400_000


class SetbackError(RunError):
    """The disk or the cluster failed, and not the games, so the run can be resumed as it is."""


def chunks(deals: int, size: int) -> Iterator[range]:
    """The deals of each chunk."""
    return (range(first, min(first + size, deals)) for first in range(0, deals, size))


@dataclass(frozen=True)
class Purpose(ABC, Generic[Summarised]):
    """Why a study plays a job, and so how its rows are summarised. The fields are plain data."""

    mark: ClassVar[Tag] = {}
    """Distinguishes it from its study's other purposes in a stored run."""
    is_incidental: ClassVar[bool] = False
    """Whether `estimate` passes over its games, such as those of a search."""

    def labels(self, place: int) -> dict[str, Any]:
        """The values by which `estimate` tells this batch of the job from the study's others."""
        return {}

    @abstractmethod
    def summarise(self, chunk: Sequence[Rows]) -> Summarised:
        """Summarise one `Rows` for each batch. The result must support `+` and have `cut_short`."""

    @property
    def tag(self) -> Tag:
        """Its stored form. Defaults are left out, so that a new field keeps runs resumable."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return self.mark | {each.name: value for each, value in values if value != each.default}


@dataclass(frozen=True)
class Job(Generic[Why]):
    """Batches that are played on the same deals, so that they can be compared deal by deal."""

    purpose: Why
    batches: tuple[Batch, ...]
    deals: int
    until: Callable[[Any], bool] | None = None
    """Called with the summary after each chunk. The job ends when it returns true."""
    most_chunk_deals: int | None = None
    """Makes chunks smaller, so that `until` is asked more often."""
    keep_rows: bool = False
    engine: Callable[[Any], Engine] = Engine
    """What plays a batch."""

    def engines(self) -> list[Engine]:
        """Make an engine for each batch. A long run gets a slightly faster loop of its own."""
        is_long = self.until is None and self.deals >= _DEALS_IN_A_LONG_RUN
        make = partial(Engine, inline=is_long) if self.engine is Engine else self.engine
        return list(map(make, self.batches))

    @property
    def chunk_deals(self) -> int:
        deals = min(batch.chunk_deals for batch in self.batches)
        deals //= -(-len(self.batches) // _BATCHES_IN_A_FULL_CHUNK)
        return max(1, min(deals, self.most_chunk_deals or deals))

    @property
    def setups(self) -> tuple[Setup, ...]:
        return tuple(batch.setup for batch in self.batches)

    @property
    def games_per_deal(self) -> int:
        return sum(batch.games_per_deal for batch in self.batches)


@dataclass
class Outcome(Generic[Why]):
    """What a job has given so far. Only `job` refers to code, and no pickle keeps that."""

    purpose: Why
    setups: tuple[Setup, ...]
    deals: int = 0
    finished: bool = False
    rows: Sequence[Sequence[Rows]] = field(default_factory=list)
    """Every chunk, if the run keeps or stores them."""
    job: Job[Why] | None = None
    """In a live run, so that its deals can be played again."""
    has_no_chance: bool | None = None
    """Whether its deals are the very same games. It is None until their rows suggest so."""
    _merged: Any = None
    _repetition: Repetition | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"job": None}

    @property
    def summary(self: "Outcome[Purpose[Summarised]]") -> Summarised:
        """The merged summary. If every deal gives the same games, they count once."""
        summary: Summarised = self._merged
        if self._repetition and self.is_counted_once:
            summary = self._repetition.first_cycle
        return summary

    @property
    def repeats_its_rows(self) -> bool:
        return self._repetition is not None and self.deals > cycle_length(self.setups)

    @property
    def is_counted_once(self) -> bool:
        return self.repeats_its_rows and bool(self.has_no_chance)

    @property
    def games(self) -> int:
        return self.deals * sum(setup.games_per_deal for setup in self.setups)

    def add(
        self,
        deals: int,
        summary: Any,
        rows: Sequence[Rows] = (),
        repetition: Repetition | None = None,
    ) -> None:
        if self.deals:
            repetition = self._repetition and self._repetition.followed_by(repetition)
        merged = summary if self._merged is None else self._merged + summary
        # In one step, so that Ctrl-C cannot come between the count and what it counts.
        self.deals, self._merged, self._repetition = self.deals + deals, merged, repetition
        if rows and isinstance(self.rows, list):
            self.rows.append(rows)
