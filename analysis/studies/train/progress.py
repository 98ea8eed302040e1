"""What is measured while a player learns: its checkpoints, and its changed habits."""

from contextlib import closing
from dataclasses import dataclass, field

from meeplesim._src.analysis.adapt.training import Course, arena_with
from meeplesim._src.analysis.adapt.usage import move_sets, usages_of
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.arena import Mean

_MOST_NAMED = 3
_FEWEST_CHANCES = 100
_LEAST_DIFFERENCE = 0.1


@dataclass(frozen=True)
class Checkpoint:
    """One seat's games among the opponents, after so many games of training."""

    trained: int
    games: int
    wins: float
    """The sum of its wins, or of its scores in a game that is played only for a score."""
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
    """How the training went at one player count."""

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


def differences(course: Course, rival: Entrant, games: int) -> list[Difference]:
    """Return the kinds of move in which the learner differs most from the rival in self-play."""
    sets = move_sets(course.rules)
    moves = [each.moves for each in sets]
    course.arena.count_usage(moves)
    own = usages_of(course.arena.measure(0, games))
    with closing(arena_with(course.rules, rival, workers=0)) as arena:
        arena.count_usage(moves)
        theirs = usages_of(arena.measure(0, games))
    found = []
    for each, one, other in zip(sets, own, theirs, strict=True):
        # A move that the rival never gets to make is a difference too.
        is_measured = one.offered >= _FEWEST_CHANCES and not 0 < other.offered < _FEWEST_CHANCES
        if is_measured and abs(one.pick_rate - other.pick_rate) >= _LEAST_DIFFERENCE:
            found.append(Difference(each.name, one.pick_rate, other.pick_rate))
    found.sort(
        key=lambda each: (
            each.own_rate < each.opponents_rate,
            -abs(each.own_rate - each.opponents_rate),
        )
    )
    return found[:_MOST_NAMED]
