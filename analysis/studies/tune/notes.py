"""What a run of `tune` keeps, from which its result is made."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TuneArguments:
    strategy: str
    vary: list[str]
    budget: int


@dataclass(frozen=True)
class TuneNotes:
    ranges: dict[str, str]
    """Of each parameter that is tuned."""
    opponents: list[str]
