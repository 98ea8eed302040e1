"""What a run of `compare` keeps, from which its result is made."""

from dataclasses import dataclass
from typing import Literal

from analysis.findings.effects import Comparing


@dataclass(frozen=True)
class CompareArguments:
    changes: list[str]
    second_level: str
    retune: bool
    budget: int | None


@dataclass(frozen=True)
class CompareNotes:
    changes: list[str]
    """Their labels, even of those that proved impossible."""


@dataclass(frozen=True)
class Level(Comparing):
    level: Literal["first", "second"]
    """Whether the line-up asked for plays, or the second level."""
