"""`result.estimate`: estimates the mean of a user's expression in every batch of a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import TYPE_CHECKING, Any, TypeAlias

from meeplesim._src.analysis.findings.sentences import lineup
from meeplesim._src.analysis.stats.group_means import GroupMeans, Question
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError, RunError
from meeplesim._src.sim.play.jobs import Outcome, Purpose
from meeplesim._src.sim.results.rows import Rows, column_names
from meeplesim._src.sim.results.user_metrics import Expression
from meeplesim._src.sim.run.runner import Runner
from meeplesim._src.sim.storage.differences import change, unvouched_code

if TYPE_CHECKING:
    import pandas as pd

By: TypeAlias = Expression | Sequence[Expression] | Mapping[str, Expression] | None
Labels: TypeAlias = dict[str, Any]

_MOST_VALUES_KEPT = 50_000_000
"""200 MB. A live run up to this size is played again only for the first question."""
_ANSWER = ("estimate", "estimate_low", "estimate_high", "rows")


@dataclass(frozen=True)
class _Answers:
    batches: tuple[GroupMeans, ...]
    cut_short = 0

    def __add__(self, other: "_Answers") -> "_Answers":
        return _Answers(tuple(map(add, self.batches, other.batches)))


@dataclass(frozen=True)
class _Asking(Purpose[_Answers]):
    question: Question
    batches: Sequence[Labels]

    def summarise(self, chunk: Sequence[Rows]) -> _Answers:
        found = []
        for rows, labels in zip(chunk, self.batches, strict=True):
            frame = rows.to_frame().assign(**labels)
            if rows.first_deal == 0:
                self.question.check(frame)
            found.append(self.question.means(frame, rows.deals))
        return _Answers(tuple(found))


def _question(expression: Expression, by: By, where: Expression | None) -> Question:
    if not isinstance(by, Mapping):
        several: Any = by if isinstance(by, list | tuple) else [] if by is None else [by]
        names = [
            each if isinstance(each, str) else getattr(each, "__name__", "") for each in several
        ]
        if len(set(names)) < len(names):
            raise InputError('by has one name twice; name its parts, as in {"rich": "score > 100"}')
        by = dict(zip(names, several, strict=True))
    for each in (expression, *by.values(), *([] if where is None else [where])):
        if not (isinstance(each, str) or callable(each)):
            raise InputError(
                f'{each!r} is neither an expression, such as "score > 100", nor a function of rows'
            )
    if name := next((each for each in _ANSWER if each in by), None):
        raise InputError(f"{name} is a column of the answer, so give that part of by another name")
    return Question(expression, by, where)


def _labels(outcome: Outcome[Any]) -> list[Labels]:
    return [
        {"players": setup.players} | outcome.purpose.labels(place) | {"lineup": lineup(setup)}
        for place, setup in enumerate(outcome.setups)
    ]


def _distinguishing_labels(batches: Sequence[Labels]) -> list[str]:
    """Return the names of the labels that are needed to tell the batches apart."""
    chosen: list[str] = []

    def distinct(names: Sequence[str]) -> int:
        return len({tuple(labels.get(name) for name in names) for labels in batches})

    for name in dict.fromkeys(name for labels in batches for name in labels):
        if distinct([*chosen, name]) > distinct(chosen):
            chosen.append(name)
    return chosen


def _played_again(
    outcomes: Sequence[Outcome[Any]], asked: Mapping[int, _Asking], workers: int
) -> Iterator[tuple[int, _Answers]]:
    """Answer the question by playing the games again. `asked` is keyed by the outcome's index."""
    setups = [(outcomes[place].deals, setup) for place in asked for setup in outcomes[place].setups]
    size = sum(n * s.games_per_deal * s.players * len(column_names(s)) for n, s in setups)
    jobs = []
    for place, asking in asked.items():
        outcome = outcomes[place]
        if (job := outcome.job) is None:
            raise InputError(
                "a copy of a result has no games; store the run with out=, and load it"
            )
        for then, batch in zip(outcome.setups, job.batches, strict=True):
            now = replace(batch).setup  # described afresh
            if cause := unvouched_code(now) or change(then, now):
                raise RunError(f"this run's games cannot be played again: {cause}; use out=")
        keep = size <= _MOST_VALUES_KEPT
        jobs.append(replace(job, purpose=asking, deals=outcome.deals, until=None, keep_rows=keep))
    again = Runner(workers).run(jobs)
    for place, found in zip(asked, again, strict=True):
        outcomes[place].rows = found.rows
        yield place, found.summary


def _read(outcomes: Sequence[Outcome[Any]], asked: Mapping[int, _Asking]) -> dict[int, _Answers]:
    """Answer the question from the kept rows, one chunk at a time."""
    games = 0

    def answers(place: int) -> Iterator[_Answers]:
        nonlocal games
        for chunk in outcomes[place].rows:
            yield asked[place].summarise(chunk)
            games += sum(rows.games for rows in chunk)
            show(games)

    with notices.progress(sum(outcomes[place].games for place in asked), "Reading") as show:
        return {place: reduce(add, answers(place)) for place in asked}


def _in_order(groups: Sequence[Any]) -> list[Any]:
    try:
        return sorted(groups)
    except TypeError:
        return sorted(groups, key=repr)


def estimate(
    outcomes: Sequence[Outcome[Any]],
    expression: Expression,
    by: By,
    where: Expression | None,
    workers: int,
) -> "pd.DataFrame":
    import pandas as pd

    question = _question(expression, by, where)
    asked = {
        place: _Asking(question, _labels(outcome))
        for place, outcome in enumerate(outcomes)
        if outcome.deals and not outcome.purpose.is_incidental
    }
    batches = [labels for asking in asked.values() for labels in asking.batches]
    for number, labels in enumerate(batches, start=1):
        labels["batch"] = number
    found = _read(outcomes, {place: each for place, each in asked.items() if outcomes[place].rows})
    if unkept := {place: each for place, each in asked.items() if place not in found}:
        found.update(_played_again(outcomes, unkept, workers))

    label_names = _distinguishing_labels(batches)
    lines = []
    every = [means for place in asked for means in found[place].batches]
    for labels, means in zip(batches, every, strict=True):
        for group in _in_order(list(means.sums)):
            mean = means.estimate(group)
            answer = (mean.value, mean.low, mean.high, means.rows(group))
            line = {name: labels.get(name) for name in label_names}
            line |= zip(question.by, group, strict=True)
            line |= zip(_ANSWER, answer, strict=True)
            lines.append(line)
    return pd.DataFrame(lines, columns=list(dict.fromkeys([*label_names, *question.by, *_ANSWER])))
