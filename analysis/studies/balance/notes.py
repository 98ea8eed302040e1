"""What a run of `balance` keeps, from which its result is made."""

from dataclasses import dataclass
from typing import ClassVar

from analysis.stats.summary import Measuring
from sim.play.jobs import Tag


@dataclass(frozen=True)
class BalanceArguments:
    targets: list[str]
    vary: list[str]
    tolerance: float
    budget: int
    save: str | None
    no_retune: bool


@dataclass
class BalanceNotes:
    can_retune: bool
    counts: int
    """How many player counts are judged at once."""
    toml: str | None = None
    """The rules file for the counts confirmed so far."""


@dataclass(frozen=True)
class Searching(Measuring):
    mark: ClassVar[Tag] = {"stage": "search"}


@dataclass(frozen=True)
class Confirming(Measuring):
    mark: ClassVar[Tag] = {"stage": "confirmation"}
    at_their_limits: list[str]
    """The options that the search took to an end of their range."""
