"""What a worker does with one chunk, whether it is a thread here or a process on a cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim.play.batch import Batch
from sim.play.engine import Control, Engine
from sim.play.jobs import Summariser, Tag
from sim.play.rows import Rows
from sim.storage.chunks import encode
from sim.storage.manifest import Shelf


@dataclass(frozen=True)
class Harvest:
    """All that leaves a worker."""

    summary: Any
    rows: Sequence[Rows] = ()
    file: bytearray | None = None


@dataclass(frozen=True)
class Work:
    """A job, and what is wanted of each of its chunks."""

    tag: Tag
    batches: tuple[Batch, ...]
    summarise: Summariser
    keep_rows: bool
    shelf: Shelf | None
    """Set if the run is stored."""

    def engines(self) -> list[Engine]:
        return [Engine(batch) for batch in self.batches]

    def play(self, engines: Sequence[Engine], deals: range, control: Control) -> Harvest:
        rows = [engine.play(deals.start, len(deals), control) for engine in engines]
        return self.harvest(rows, None if self.shelf is None else encode(self.shelf, rows))

    def harvest(self, rows: Sequence[Rows], file: bytearray | None = None) -> Harvest:
        return Harvest(self.summarise(self.tag, rows), rows if self.keep_rows else (), file)
