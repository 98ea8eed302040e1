"""The one step that brings a run from an earlier release up to date when it is opened.

An argument or a note that a stored run lacks takes its default, and one that no longer exists is
ignored. Only the cases that need more than that are listed here.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

from meeplesim._src.analysis.stats.summary import Measuring
from meeplesim._src.sim.play.jobs import Tag
from meeplesim._src.sim.storage.manifest import StoredStudy

NO_PANEL = "this run was stored by an earlier release, which judged by a single player"
"""The reason given for withholding a verdict that needs a panel."""


@dataclass(frozen=True)
class _Survey(Measuring):
    """The first job of `routes`, before it had a panel."""

    mark: ClassVar[Tag] = {"stage": "survey"}
    is_incidental: ClassVar[bool] = True


RETIRED_PURPOSES = (_Survey,)
"""Jobs that no study plays any more. Their games are still counted and exported."""


def upgraded(stored: StoredStudy) -> StoredStudy:
    """Return the study as this release would have stored it."""
    arguments = stored.arguments
    was_retuned = arguments.get("retune") or arguments.get("no_retune") is False
    if was_retuned and "repeats" not in arguments:  # release 1.0.0 tuned only once
        return replace(stored, arguments=arguments | {"repeats": 1})
    return stored
