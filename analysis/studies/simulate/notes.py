"""What a run of `simulate` keeps, from which its result is made."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SimulateArguments:
    precision: float | None = None
