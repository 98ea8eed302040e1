"""What a run of `train` keeps, from which its result is made."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class TrainArguments:
    save: str
    teacher: str
    against: str | None
    budget: int | None


@dataclass(frozen=True)
class Checkpoint:
    """One seat's games among the opponents, after so many games of training."""

    trained: int
    games: int
    wins: float
    """Or its scores, in a game that is played for those alone."""
    wins_squared: float


@dataclass
class Progress:
    """At one player count."""

    players: int
    trained: int = 0
    stalled: int = 0
    curve: list[Checkpoint] = field(default_factory=list)


@dataclass(frozen=True)
class TrainNotes:
    progress: list[Progress]
