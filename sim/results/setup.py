"""What was played, as plain data. Analysis needs nothing else, so stored runs need no code."""

from dataclasses import dataclass, field
from typing import Any, Literal

from meeplesim._src.sim.define.game import Metric
from meeplesim._src.sim.define.sides import Sides, sides_of


@dataclass(frozen=True)
class OptionDescription:
    help: str
    assumed: str
    derived: str


@dataclass(frozen=True)
class MetricDescription:
    """A user's function of the rows."""

    name: str
    definition: str
    unit: Literal["rate", "points", "count"]


@dataclass(frozen=True)
class GameDescription:
    name: str
    title: str
    version: int
    built_in: bool
    code_hash: str
    options: dict[str, OptionDescription]
    assumptions: tuple[str, ...]
    sources: tuple[str, ...]
    tallies: dict[str, int]
    metrics: tuple[Metric, ...]
    unvouched: tuple[str, ...] = ()
    """What its code reads that the hash cannot cover."""
    row_metrics: tuple[MetricDescription, ...] = ()
    attachments: dict[str, str] = field(default_factory=dict)
    """The digest of each card table, by its path."""


@dataclass(frozen=True)
class StrategyDescription:
    label: str
    name: str
    params: dict[str, Any]
    code_hash: str
    versions: dict[str, int] = field(default_factory=dict)
    """Its own and its assistants', by name. One that is absent is 1."""
    built_in: bool = False
    """With all its assistants."""
    attachments: dict[str, str] = field(default_factory=dict)
    """The digest of the data that it reads, by name."""
    unsuited: tuple[str, ...] = field(default=(), repr=False)
    """In what the rules differ from those that it, or an assistant, was trained for."""
    unvouched: tuple[str, ...] = ()


@dataclass(frozen=True)
class Setup:
    """One set of rules, one line-up and one seed."""

    game: GameDescription
    players: int
    rounds: int
    """The most rounds that a game can last."""
    rules: dict[str, Any]
    """Every option's value."""
    given: dict[str, Any]
    """The options that were set."""
    consequences: dict[str, Any]
    strategies: tuple[StrategyDescription, ...]
    seatings: tuple[tuple[tuple[int, ...], ...], ...]
    """`seatings[deal % cycle][replicate][seat]` is an index into `strategies`."""
    seed: int
    hashed_by: str = ""
    """Users' code has the same hash only under the same Python and toolkit, which this names."""
    teams: tuple[str, ...] = ()
    """Each seat's, or nothing if each seat plays for itself."""
    roles: tuple[str, ...] = ()
    says_who_won: bool = False
    """Else the best score wins, so that somebody always does."""
    stages: int = 0
    """Standings that are taken by the share of the game played, in a game without rounds."""

    @property
    def sides(self) -> Sides:
        return sides_of(self.teams, self.players)

    @property
    def is_cooperative(self) -> bool:
        """Or solo: there is one side."""
        return len(self.sides) == 1

    @property
    def team_names(self) -> list[str]:
        """One for each side, if teams play against each other."""
        return [] if self.is_cooperative else list(dict.fromkeys(self.teams))

    @property
    def has_wins(self) -> bool:
        """Else the game is played for a score alone."""
        return self.says_who_won or not self.is_cooperative

    @property
    def fair_share(self) -> float:
        """Of each side, if somebody always wins. `Summary.fair_share` holds in every game."""
        return 1 / len(self.sides)

    @property
    def games_per_deal(self) -> int:
        return len(self.seatings[0])

    @property
    def labels(self) -> list[str]:
        return [strategy.label for strategy in self.strategies]
