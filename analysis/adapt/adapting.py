"""The arguments that adapt a study's players to its rules, and what is reported about them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from types import SimpleNamespace
from typing import Annotated, Any, Self, TypeAlias

from meeplesim._src.analysis.findings.effects import (
    headline_metrics,
    in_words,
    negligible_size,
    relabelled,
)
from meeplesim._src.analysis.findings.sentences import NEGLIGIBLE, bare, spaced
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.request.arguments import optional_count
from meeplesim._src.analysis.request.declarations import Form, Quantity
from meeplesim._src.analysis.stats.estimates import NEGLIGIBLE_RATE, Estimate
from meeplesim._src.analysis.stats.sides import merit
from meeplesim._src.analysis.stats.spread import disagreement
from meeplesim._src.analysis.stats.summary import Measuring, Summary
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.options import Integer
from meeplesim._src.sim.play.jobs import Outcome

TRAINED = "a trained player"
_MOST_ROWS_IN_A_REPORT = 200
_USUAL_TUNING_GAMES = 100_000
_USUAL_TRAINING_GAMES = 20_000
_USUAL_REPEATS = 8
"""With fewer repeats, the spread between them is known too poorly to detect much."""
_REPEATS = Integer(_USUAL_REPEATS, 1, 100, help="")

Retune: TypeAlias = Annotated[bool, Form("", bool, "First tune the line-up to each set of rules.")]
Retrain: TypeAlias = Annotated[bool, Form("", bool, "First train a player for each set of rules.")]
AdaptingBudget: TypeAlias = Annotated[
    Quantity, Form("N", int, "Games for each tuning or training.")
]
Repeats: TypeAlias = Annotated[
    Quantity, Form("N", int, "Independent tunings or trainings, whose spread counts; 8 by default.")
]


@dataclass(frozen=True)
class Adapting:
    """How the players are fitted to each set of rules."""

    retrain: bool
    """Whether the players are trained. Otherwise their parameters are tuned."""
    budget: int
    """The games for each set of rules in each repeat."""
    repeats: int

    @classmethod
    def of(cls, arguments: SimpleNamespace) -> "Adapting | None":
        """Return what the checked arguments of `compare` or `sweep` ask for."""
        if arguments.budget is None or arguments.repeats is None:
            return None
        return cls(arguments.retrain, arguments.budget, arguments.repeats)

    @property
    def noun(self) -> str:
        return "training" if self.retrain else "tuning"

    def __str__(self) -> str:
        games = f"{'' if self.retrain else 'up to '}{self.budget:,} games"
        if self.repeats == 1:
            return f"one {self.noun} of {games}"
        return f"{self.repeats} independent {self.noun}s of {games}"


USUAL_RETRAINING = Adapting(True, _USUAL_TRAINING_GAMES, _USUAL_REPEATS)


def read_repeats(repeats: Quantity) -> int:
    return _USUAL_REPEATS if repeats is None else int(_REPEATS.validated("repeats", repeats))


def read_adapting(
    retune: bool, retrain: bool, budget: Quantity, repeats: Quantity, seats_learned: bool
) -> Adapting | None:
    """Check the arguments. A learned player is always retrained, as it knows only its own rules."""
    if retune and retrain:
        raise InputError("give --retune or --retrain, not both")
    retrain = retrain or (seats_learned and not retune)
    if retune or retrain:
        usual = _USUAL_TRAINING_GAMES if retrain else _USUAL_TUNING_GAMES
        games = optional_count(budget, "budget") or usual
        return Adapting(bool(retrain), games, read_repeats(repeats))
    if budget is not None:
        raise InputError(
            "--budget is the games for each retuning, so it needs --retune or --retrain"
        )
    if repeats is not None:
        raise InputError("--repeats counts the retunings, so it needs --retune or --retrain")
    return None


def adapting_arguments(adapting: Adapting | None) -> dict[str, Any]:
    """Return `retrain`, `budget` and `repeats` as a stored run keeps them."""
    return asdict(adapting) if adapting else {}


def stable_labels(adapting: Adapting | None, labels: list[str]) -> list[str]:
    """Return names for the players that stay true in every repeat."""
    return [TRAINED] if adapting and adapting.retrain and len(labels) == 1 else labels


def adapting_warnings(
    adapting: Adapting | None,
    adapted: Iterable[tuple[str, Summary, Sequence[str]]],
    can_adapt: bool = True,
) -> list[str]:
    """Warn if nothing could be adapted, if there was one repeat, or if the repeats disagree.

    Each item of `adapted` is the name of a set of rules, its summary, and its strategies' labels.
    """
    if adapting is None:
        return []
    if not can_adapt:
        return ["Nothing was retuned: the strategies have no free parameters. Try --retrain."]
    if adapting.repeats == 1:
        return [
            f"The players come from one {adapting.noun}, and another would give others. The "
            "intervals leave that out, so what was found may be its luck. Use more --repeats."
        ]
    asked = [
        (rules, summary, entry)
        for rules, summary, labels in adapted
        for entry in headline_metrics(relabelled(summary.setup, labels))
        if entry.measure in summary.moments
    ]
    found = []
    for rules, summary, entry in asked:
        each = [estimate for estimate in map(entry.estimate, summary.repeats) if estimate.defined]
        spread = disagreement(each, len(asked))
        negligible = negligible_size(entry.estimate(summary))
        if spread > negligible:
            ends = bare(*sorted(each, key=lambda estimate: estimate.value))
            example = f"with {rules}, {in_words(entry)} runs from {ends[0]} to {ends[-1]}"
            found.append((spread / (negligible or 1), example))
    if not found:
        return []
    return [
        f"The {adapting.noun} has not settled: its repeats give players who differ by more than "
        f"chance ({max(found)[1]}). The intervals allow for that. Try a larger --budget."
    ]


def tuned_rows(summary: Summary, labels: Sequence[str]) -> list[dict[str, Any]]:
    """Return a table row for each strategy in each repeat, with what it became."""
    return [
        {"strategy": label, "repeat": number, "tuned": tuned}
        for number, repeat in enumerate(summary.repeats or [summary], start=1)
        for label, tuned in zip(labels, repeat.setup.labels, strict=True)
    ]


def retuned_table(rows: list[dict[str, Any]], column: str = "tuned") -> ResultTable:
    return ResultTable(
        "retuned",
        rows,
        "The players after adapting",
        headings={"name": "strategy", column: "became"},
        formats={column: spaced},
        in_terminal=False,
        in_report=len(rows) <= _MOST_ROWS_IN_A_REPORT,
    )


@dataclass(frozen=True)
class Improvement:
    """One side's results before and after tuning or training, on the same fresh deals."""

    before: Summary
    after: Summary
    comparisons: int

    @classmethod
    def of_each(cls, outcomes: Sequence[Outcome[Measuring]]) -> list[Self]:
        return [cls(each.summary[0], each.summary[1], len(outcomes)) for each in outcomes]

    @property
    def players(self) -> int:
        return self.before.setup.players

    @property
    def gain(self) -> Estimate:
        measure = merit(self.before.setup)
        return self.after.difference(self.before, measure, 0, comparisons=self.comparisons)

    @property
    def improved(self) -> bool:
        return self.gain.low > 0

    @property
    def caveat(self) -> str:
        """A sentence to append if the gain is real but too small to matter."""
        is_slight = self.gain.is_share and self.gain.high < NEGLIGIBLE_RATE
        return f" That is negligible: under {NEGLIGIBLE}." if is_slight else ""
