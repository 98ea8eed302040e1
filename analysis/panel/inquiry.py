"""What a panel found at one player count. It is plain data, which a stored run keeps."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from meeplesim._src.sim.learn.arena import Mean

Verdict: TypeAlias = Literal[
    "dominant",
    "necessary",
    "used",
    "viable",
    "unused",
    "dead",
    "unsettled",
    "never a choice",
    "never scored",
    "a cost",
]
Aim: TypeAlias = Literal["use", "always", "avoid"]

MEANINGS: dict[Verdict, str] = {
    "dominant": "relying on it costs nothing, and a player trained without it loses",
    "necessary": "players need it, as they need other things too",
    "used": "good players use it, and nothing shows that it crowds out the rest",
    "viable": "good players score from it, and nothing shows that it crowds out the rest",
    "unused": "good players leave it alone, but nothing shows that using it loses",
    "dead": "good players leave it alone, and a player trained to use it still loses",
    "unsettled": "the panel is too easy to beat for its habits to count",
    "never a choice": "it was never one of several options",
    "never scored": "nobody scored from it, not even a player trained to seek it",
    "a cost": "it takes points away",
}
FAR_FROM_SOUND = 0.1
"""If an attacker gains more win rate than this, the panel's play says little about the game."""


@dataclass(frozen=True)
class Budget:
    """In games."""

    member: int
    """To train each member of the panel."""
    attack: int
    """To train a best response to the panel."""
    challenger: int
    measuring: int
    """For each win rate that is measured on the way."""


@dataclass(frozen=True)
class Standing:
    """How a member fared among the others."""

    name: str
    origin: str
    hardest_rival: str
    result: Mean | None
    """Its win rate among its hardest rival, or its own result in a game without rivals."""
    votes: bool


@dataclass(frozen=True)
class Attack:
    """A player who tried to exploit the panel, from one seat at a time."""

    by: str
    result: Mean
    gain: Mean
    """Over what a member of the panel wins in its place."""
    seats: list[Mean]
    """Its win rate in each seat."""

    @property
    def least_gain(self) -> float:
        return max(self.gain.value - 2 * self.gain.error, 0)


@dataclass(frozen=True)
class Trial:
    """The result of one challenger among the panel."""

    aim: Aim
    result: Mean


@dataclass(frozen=True)
class Finding:
    """The verdict on a kind of move, or on a source of points."""

    name: str
    share: float
    """The panel's pick rate of a move, or the share of its points that a source gives."""
    verdict: Verdict
    trials: list[Trial] = field(default_factory=list)

    def trial(self, aim: Aim) -> Mean | None:
        return next((each.result for each in self.trials if each.aim == aim), None)


@dataclass(frozen=True)
class Solution:
    """The result of perfect play, in a game whose every position was searched."""

    positions: int
    values: list[float]
    """Each seat's share of the win, if a player with equally good moves picks one at random."""
    lowest: list[float]
    highest: list[float]
    """These two differ where a player who cannot gain decides which of the others wins."""


@dataclass
class Inquiry:
    players: int
    standings: list[Standing] = field(default_factory=list)
    baseline: Mean | None = None
    """What a voter wins among the voters."""
    attack: Attack | None = None
    solution: Solution | None = None
    is_too_large_to_solve: bool = False
    """The game has no chance and no secrets, so one line of play decides it, and is not known."""
    untrainable: str = ""
    """Why no player could be trained, if none could."""
    is_random_beaten: bool = True
    joined: list[str] = field(default_factory=list)
    """Each player who beat an earlier panel, and from whom new members were trained."""
    unanswered: str = ""
    """A challenger who beat the last panel."""
    moves: list[Finding] = field(default_factory=list)
    sources: list[Finding] = field(default_factory=list)
    games: int = 0
    """Played to train and to measure."""

    @property
    def voters(self) -> list[str]:
        return [each.name for each in self.standings if each.votes]

    @property
    def doubt(self) -> str:
        """Why the panel's play cannot stand for the game, or else nothing."""
        if self.solution:
            return ""
        if self.untrainable:
            return f"no player could be trained, because {self.untrainable}"
        if self.is_too_large_to_solve:
            return (
                "the game has no chance and no secrets, so one best line of play decides it, and "
                "it is too large to search for that line"
            )
        if self.attack and self.attack.gain.value > FAR_FROM_SOUND and self.attack.least_gain:
            gain = f"{100 * self.attack.gain.value:.0f}"
            return f"{self.attack.by} gains {gain} points of win rate against the panel"
        if self.unanswered:
            return f"{self.unanswered} still beats the panel"
        if len(self.voters) < 2:
            return f"{self.voters[0]} beats every other player, so there is no second opinion"
        return ""
