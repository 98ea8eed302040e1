"""What a run of `assumptions` keeps, from which its result is made."""

from dataclasses import dataclass

from meeplesim._src.analysis.findings.effects import Comparing


@dataclass(frozen=True)
class AssumptionsArguments:
    """How a learned player is retrained for each guess. Both are None if there is none."""

    budget: int | None = None
    repeats: int | None = None


@dataclass(frozen=True)
class Guessing(Comparing):
    """Each change is another value for an assumed option."""

    options: list[str]
    """The one that each change sets."""
