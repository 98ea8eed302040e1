"""What a run of `train` keeps, from which its result is made."""

from dataclasses import dataclass, field

from meeplesim._src.sim.learn.arena import Mean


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

    @classmethod
    def of(cls, trained: int, result: Mean) -> "Checkpoint":
        games = result.games
        mean_square = result.error**2 * (games - 1) + result.value**2
        return cls(trained, games, result.value * games, mean_square * games)


@dataclass(frozen=True)
class Difference:
    """How often a best response and its opponent choose a kind of move, when they can."""

    kind: str
    own_rate: float
    opponents_rate: float


@dataclass
class Progress:
    """At one player count."""

    players: int
    trained: int = 0
    stalled: int = 0
    curve: list[Checkpoint] = field(default_factory=list)
    among_finished: list[Checkpoint] = field(default_factory=list)
    """Each checkpoint among the player as it was at the end of the training."""
    kept: int | None = None
    """The games of training behind the checkpoint that was saved."""
    saved_as: str = ""
    differences: list[Difference] = field(default_factory=list)


@dataclass(frozen=True)
class TrainNotes:
    progress: list[Progress]
