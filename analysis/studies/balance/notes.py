"""What a run of `balance` keeps, from which its result is made."""

from dataclasses import dataclass
from typing import ClassVar

from meeplesim._src.analysis.adapt.arguments import Adapting
from meeplesim._src.analysis.stats.repeats import Repeated
from meeplesim._src.analysis.stats.summary import Measuring
from meeplesim._src.sim.play.jobs import Tag

_TUNING_SHARE, _TRAINING_SHARE = 0.1, 0.02
"""Of the search's budget, and on top of it, for each repeat."""
_ENOUGH_TO_TUNE = 20_000
"""With less, a tuning has too few generations to cross a parameter's range."""


@dataclass(frozen=True)
class BalanceArguments:
    targets: list[str]
    vary: list[str]
    tolerance: float
    budget: int
    save: str | None
    no_retune: bool
    retrain: bool = False
    repeats: int | None = None

    def __post_init__(self) -> None:
        if not self.no_retune and self.repeats is None:  # a run from before there were repeats
            object.__setattr__(self, "repeats", 1)

    @property
    def adapting(self) -> Adapting | None:
        if self.repeats is None:
            return None
        if self.retrain:
            games = self.budget * _TRAINING_SHARE
        else:
            games = max(self.budget * _TUNING_SHARE, min(self.budget, _ENOUGH_TO_TUNE))
        return Adapting(self.retrain, max(1, int(games)), self.repeats)


@dataclass
class BalanceNotes:
    can_retune: bool
    counts: int
    """How many player counts are judged at once."""
    toml: str | None = None
    """The rules file for the counts confirmed so far."""


@dataclass(frozen=True)
class Searching(Measuring):
    mark: ClassVar[Tag] = {"stage": "search"}
    is_incidental: ClassVar[bool] = True


@dataclass(frozen=True)
class Confirming(Repeated):
    mark: ClassVar[Tag] = {"stage": "confirmation"}
    at_their_limits: list[str]
    """The options that the search took to an end of their range."""

    def labels(self, place: int) -> Tag:
        return {"rules": "after" if place else "before"} | super().labels(place)
