"""The changes that have been made to which games a request plays.

A run notes those in force when it began, and keeps to them when it is resumed. So whoever changes
the jobs that a study plans adds a member here, and keeps the old way for runs that lack it:

    if Revision.NAME in request.revisions: ...
"""

from enum import StrEnum


class Revision(StrEnum):
    """The values are stored, so none is ever changed or removed."""

    BALANCED_NEIGHBOURS = "balanced-neighbours"
    """At a large table, a few deals already put each strategy after each other one."""
    TUNING_ASIDE = "tuning-aside"
    """Retuning's games are no jobs of the run, which keeps only the players found."""
    STAGES = "stages"
    """A game without rounds has columns for its standings at each tenth of its length."""
