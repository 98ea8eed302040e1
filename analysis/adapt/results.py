"""What is told of adapted players: who they are, and whether the repeats agree."""

from collections.abc import Iterable, Sequence
from typing import Any

from meeplesim._src.analysis.adapt.arguments import Adapting
from meeplesim._src.analysis.findings.effects import (
    headline_metrics,
    in_words,
    negligible_size,
    relabelled,
)
from meeplesim._src.analysis.findings.sentences import bare
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.stats.spread import disagreement
from meeplesim._src.analysis.stats.summary import Summary

TRAINED = "a trained player"
NOTHING_TO_TUNE = "Nothing was retuned: the strategies have no free parameters. Try --retrain."
_MOST_ROWS_IN_A_REPORT = 200


def adapting_warnings(
    adapting: Adapting, adapted: Iterable[tuple[str, Summary, Sequence[str]]]
) -> list[str]:
    """Each summary comes between the name of its rules and those of its strategies."""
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
        spread, trifle = disagreement(each, len(asked)), negligible_size(entry.estimate(summary))
        if spread > trifle:
            ends = bare(*sorted(each, key=lambda estimate: estimate.value))
            example = f"with {rules}, {in_words(entry)} runs from {ends[0]} to {ends[-1]}"
            found.append((spread / (trifle or 1), example))
    if not found:
        return []
    return [
        f"The {adapting.noun} has not settled: its repeats give players who differ by more than "
        f"chance ({max(found)[1]}). The intervals allow for that. Try a larger --budget."
    ]


def tuned_rows(summary: Summary, labels: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {"strategy": label, "repeat": number, "tuned": tuned}
        for number, repeat in enumerate(summary.repeats or [summary], start=1)
        for label, tuned in zip(labels, repeat.setup.labels, strict=True)
    ]


def retuned_table(rows: list[dict[str, Any]], column: str = "tuned") -> ResultTable:
    spaced = [row | {column: row[column].replace(",", ", ")} for row in rows]
    return ResultTable(
        "retuned",
        rows,
        "The players after adapting",
        shown_as=ResultTable("", spaced, headings={"name": "strategy", column: "became"}),
        in_terminal=False,
        in_report=len(rows) <= _MOST_ROWS_IN_A_REPORT,
    )
