"""Plays stored deals again, where hashes cannot tell whether the code still plays as it did."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.play.engine import Control
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.results.rows import Rows
from meeplesim._src.sim.results.user_metrics import with_metrics
from meeplesim._src.sim.storage.chunks import DamagedError
from meeplesim._src.sim.storage.differences import possible_changes
from meeplesim._src.sim.storage.manifest import StoredJob
from meeplesim._src.sim.storage.reading import read_chunk

_THINNING = 32
"""Code that has passed on a whole chunk replays only 1/32 of a chunk in each further batch."""


def _intact_chunks(folder: Path, job: StoredJob) -> Iterator[list[Rows]]:
    """Skip damaged chunks, which will be played again anyway."""
    for first_deal in job.chunk_starts():
        try:
            yield read_chunk(folder, job, first_deal)
        except DamagedError:
            continue


def _refuse_changed_metrics(folder: Path, stored: StoredJob, job: Job[Any]) -> None:
    """Compute the users' metrics again from the stored rows, and refuse any that differ."""
    for chunk in _intact_chunks(folder, stored) if job.batches[0].metrics else ():
        for rows, batch in zip(chunk, job.batches, strict=True):
            for name, now in with_metrics(rows, batch.metrics).metrics.items():
                if not np.allclose(now, rows.metrics[name], 1e-9, 0, equal_nan=True):
                    raise InputError(f"the {name.replace('_', ' ', 1)} has changed")


def _joined(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


class ReplayCheck:
    def __init__(self) -> None:
        self._passed: dict[str, None] = {}
        self._games = 0

    def check(
        self,
        folder: Path,
        control: Control,
        perform: Callable[[Callable[[], Rows]], Rows],
        stored: StoredJob,
        job: Job[Any],
    ) -> None:
        """Refuse the job unless each batch in doubt gives its stored rows again."""
        _refuse_changed_metrics(folder, stored, job)
        in_doubt = list(map(possible_changes, stored.setups, job.setups))
        chunk = next(_intact_chunks(folder, stored), []) if any(in_doubt) else []
        for rows, batch, doubted in zip(chunk, job.batches, in_doubt, strict=False):
            if not doubted:
                continue
            is_new = not self._passed.keys() >= set(doubted)
            deals = min(rows.deals, -(-stored.chunk_deals // (1 if is_new else _THINNING)))
            again = perform(partial(job.engine(batch).play, rows.first_deal, deals, control))
            if not np.array_equal(again.values, rows.values[..., :deals]):
                suspects = " or ".join(dict.fromkeys(doubted))
                raise InputError(
                    f"{suspects} has changed: played again, job {stored.number}'s stored deals "
                    "give other games"
                )
            self._passed |= dict.fromkeys(doubted)
            self._games += again.games

    def tell(self) -> None:
        if self._games:
            notices.say(
                f"The code of {_joined(list(self._passed))} could not be matched with the run's, "
                f"as meeplesim or Python has changed. So {self._games:,} stored games were played "
                "again, and they came out the same."
            )
