"""The arguments with which a study adapts its players to the rules."""

from dataclasses import dataclass

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import parse_count
from meeplesim._src.sim.define.options import Integer

USUAL_REPEATS = 8
"""With fewer, the spread between them is known too poorly to detect much."""
_REPEATS = Integer(USUAL_REPEATS, 1, 100, help="")
_USUAL_TUNING, _USUAL_TRAINING = 100_000, 20_000

Count = int | float | str | None


@dataclass(frozen=True)
class Adapting:
    """How the players are fitted to each set of rules."""

    retrain: bool
    """Else they are retuned."""
    budget: int
    """Games for each set of rules in each repeat."""
    repeats: int

    @property
    def noun(self) -> str:
        return "training" if self.retrain else "tuning"

    @property
    def participle(self) -> str:
        return "retrained" if self.retrain else "retuned"

    def __str__(self) -> str:
        games = f"{'' if self.retrain else 'up to '}{self.budget:,} games"
        if self.repeats == 1:
            return f"one {self.noun} of {games}"
        return f"{self.repeats} independent {self.noun}s of {games}"


def read_repeats(repeats: Count) -> int:
    return USUAL_REPEATS if repeats is None else int(_REPEATS.validated("repeats", repeats))


@dataclass(frozen=True, kw_only=True)
class AdaptingArguments:
    """Those of `compare` and `sweep`."""

    retune: bool = False
    retrain: bool = False
    budget: int | None = None
    repeats: int | None = None

    def __post_init__(self) -> None:
        if self.retune and self.repeats is None:  # a run from before there were repeats
            object.__setattr__(self, "repeats", 1)

    @property
    def adapting(self) -> Adapting | None:
        if self.budget is None or self.repeats is None:
            return None
        return Adapting(self.retrain, self.budget, self.repeats)


def usual_retraining() -> Adapting:
    return Adapting(True, _USUAL_TRAINING, USUAL_REPEATS)


def read_adapting(
    retune: bool, retrain: bool, budget: Count, repeats: Count, seats_learned: bool
) -> AdaptingArguments:
    """A learned player knows only the rules that it was trained for, so it is always retrained."""
    if retune and retrain:
        raise InputError("give --retune or --retrain, not both")
    retrain = retrain or (seats_learned and not retune)
    if not (retune or retrain):
        if budget is not None:
            raise InputError(
                "--budget is the games for each retuning, so it needs --retune or --retrain"
            )
        if repeats is not None:
            raise InputError("--repeats counts the retunings, so it needs --retune or --retrain")
        return AdaptingArguments()
    usual = _USUAL_TRAINING if retrain else _USUAL_TUNING
    return AdaptingArguments(
        retune=bool(retune),
        retrain=bool(retrain),
        budget=usual if budget is None else parse_count(budget, "budget"),
        repeats=read_repeats(repeats),
    )
