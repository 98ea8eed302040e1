"""What a run of `compare` keeps, from which its result is made."""

from dataclasses import dataclass, field
from typing import Literal

from meeplesim._src.analysis.adapt.arguments import AdaptingArguments
from meeplesim._src.analysis.findings.effects import Comparing


@dataclass(frozen=True)
class CompareArguments(AdaptingArguments):
    changes: list[str]
    second_level: str
    metrics: list[str] = field(default_factory=list)
    nudge: bool = False


@dataclass(frozen=True)
class CompareNotes:
    changes: list[str]
    """Their labels, even of those that proved impossible."""
    can_adapt: bool = True
    nudged: dict[str, str] = field(default_factory=dict)
    """The option that each nudge moves, by the nudge's label."""


@dataclass(frozen=True)
class Level(Comparing):
    level: Literal["first", "second"]
    """Whether the line-up asked for plays, or the second level."""
