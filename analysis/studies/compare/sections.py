"""The tables and charts of `compare`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from meeplesim._src.analysis.adapt.adapting import retuned_table, tuned_rows
from meeplesim._src.analysis.adapt.second_level import levels_table
from meeplesim._src.analysis.findings.effects import (
    NEGLIGIBLE_PART,
    Effect,
    as_title,
    grouped,
    prominence,
)
from meeplesim._src.analysis.findings.sentences import NEGLIGIBLE, spaced
from meeplesim._src.analysis.output.charts import (
    Chart,
    Intervals,
    Mark,
    Panels,
    by_count,
    intervals_by_count,
)
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.tables import ResultTable, without_zeros
from meeplesim._src.analysis.stats.estimates import percent, undefined
from meeplesim._src.analysis.studies.compare.evidence import FEW_CHANGES, Evidence, side_effects
from meeplesim._src.sim.basics.spelling import format_value

BASE = "(base)"
UNMOVED = "Metrics that nothing is found to move are not drawn."
_METRICS_ACROSS = 4
_MOST_CHANGES_DRAWN = 12


def reading_note(comparisons: int) -> str:
    return (
        f"The 95% intervals of all {comparisons:,} differences hold at once. Negligible: under "
        f"{NEGLIGIBLE} (percentage points), or {percent(NEGLIGIBLE_PART)} of the base."
    )


def _worth_showing(effects: Sequence[Effect]) -> list[Effect]:
    """Drop the seats that no change moves, if the gap between the seats is shown anyway."""
    if not any(effect.entry.metric == "seat_gap" for effect in effects):
        return list(effects)
    moved = {effect.entry for effect in effects if effect.matters}
    return [effect for effect in effects if effect.entry in moved or not effect.entry.is_seat]


def _panel(effects: Sequence[Effect], series: Callable[[Effect], str]) -> Intervals:
    return Intervals(
        effects[0].entry.name,
        as_title(effects[0].entry.label),
        [Mark(each.change, each.difference, series(each), 0) for each in effects],
        "difference" + (" (points)" if effects[0].base.unit == "points" else ""),
        band=min((each.threshold for each in effects if each.base.defined), default=0),
        band_label="negligible",
    )


def forests(
    title: str, effects: Sequence[Effect], series: Callable[[Effect], str] = lambda effect: ""
) -> list[Chart]:
    """Return a forest plot for each metric that moves, or for the first metric if none does."""
    every = list(grouped(_worth_showing(effects), lambda effect: effect.entry).values())
    moved = [alike for alike in every if any(each.matters for each in alike)] or every[:1]
    moved.sort(key=lambda alike: max(map(prominence, alike)), reverse=True)
    if len({effect.players for effect in effects}) == 1:
        return [Panels("effects", title, [_panel(alike, series) for alike in moved])]
    return [
        by_count(
            f"effects_{alike[0].entry.name}" if place else "effects",
            f"{title}: {alike[0].entry.label}",
            {n: _panel(each, series) for n, each in grouped(alike, lambda e: e.players).items()},
        )
        for place, alike in enumerate(moved)
    ]


def _forests(evidence: Evidence) -> list[Chart]:
    title = "Each change minus the base"
    drawn = evidence.changes[:_MOST_CHANGES_DRAWN]
    if len(drawn) < len(evidence.changes):
        title = f"The top {len(drawn)} changes, each minus the base"
    headlines = [effect for change in drawn for effect in evidence.by_change[change]]
    again = [second for _, second in evidence.at_both_levels if second.change in drawn]
    first = " and ".join(evidence.outcomes[0].purpose.strategies) if again else ""
    second = set(map(id, again))
    return forests(
        title,
        [*headlines, *again],
        lambda effect: f"{evidence.second_level} alone" if id(effect) in second else first,
    )


def _win_rates(evidence: Evidence, source: str) -> list[Chart]:
    """Chart who wins under the base and under each change, if there are few enough changes."""
    rates = [e for e in evidence.headlines if e.entry.metric in ("win_rate", "win_chance")]
    if not rates or len(evidence.changes) > FEW_CHANGES:
        return []
    marks = []
    for (players, entry), alike in grouped(rates, lambda e: (e.players, e.entry)).items():
        label = entry.of or "all players"
        marks.append((players, Mark(label, alike[0].base, "base", entry.fair)))
        marks += [(players, Mark(label, effect.value, effect.change)) for effect in alike]
    title = "Who wins under each set of rules"
    chart = intervals_by_count("win_rates", title, marks, "win rate", "fair share")
    return [replace(chart, source=source)]


def _ranking(evidence: Evidence) -> ResultTable:
    rows, shown = [], []
    ranks = {change: evidence.ranking.rank(place) for place, change in enumerate(evidence.asked)}
    for change in sorted(evidence.changes, key=ranks.__getitem__):
        effect = evidence.largest(change)
        rank = ranks[change]
        found: dict[str, Any] = {"players": None, "metric": "", "of": ""}
        found |= dict.fromkeys(("base", "value", "difference"), undefined())
        if effect:
            found = {key: effect.row()[key] for key in found}
        rows.append(
            {"rank": rank, "change": change, "option": evidence.nudged.get(change), **found}
        )
        if effect:
            label = effect.entry.label + evidence.where([effect.players])
            line = {"rank": rank, "change": change, "largest effect on": label}
            shown.append(line | {"base": effect.base, "difference": effect.difference})
    note = (
        "Effects are compared in multiples of what is negligible. A change has rank N if at least "
        "N − 1 are shown to have a larger effect, so equals share a rank. Changes with no detected "
        "effect are left out."
    )
    are_many = len(evidence.changes) > FEW_CHANGES
    return ResultTable(
        "ranking",
        rows,
        "The changes, by their largest effect",
        note,
        shown_as=ResultTable("", shown, signed=["difference"]),
        in_terminal=are_many,
        in_report=are_many,
    )


def _marked(effect: Effect) -> str:
    if effect.verdict == "unchanged":
        return "none seen"
    return effect.difference.text(signed=True) + (" *" if effect.matters else "")


def _overview(evidence: Evidence) -> ResultTable:
    """Tabulate metrics down and changes across, or the other way round for many changes."""
    lines: dict[Any, dict[str, Any]] = {}
    entries = list(dict.fromkeys(effect.entry for effect in evidence.headlines))
    if len(entries) > _METRICS_ACROSS:
        in_a_gap = ("seat_win_rate", "role_win_rate", "seat_advantage")
        entries = [entry for entry in entries if entry.measure not in in_a_gap]
    if len(evidence.changes) <= FEW_CHANGES:
        headings = {f" {change}": change for change in evidence.changes}
        for effect in _worth_showing(evidence.headlines):
            line = {"metric": effect.entry.label, "players": effect.players, "base": effect.base}
            line = lines.setdefault((effect.entry, effect.players), line)
            line[f" {effect.change}"] = _marked(effect)
    else:
        headings = {f" {entry.name}": entry.label for entry in entries[:_METRICS_ACROSS]}
        for effect in sorted(evidence.headlines, key=lambda e: evidence.changes.index(e.change)):
            line = {"change": effect.change, "players": effect.players}
            line = lines.setdefault((effect.change, effect.players), line)
            if f" {effect.entry.name}" in headings:
                line[f" {effect.entry.name}"] = _marked(effect)
    rows = [
        {key: cell for key, cell in line.items() if key not in headings}
        | {key: line.get(key, "n/a") for key in headings}
        for line in lines.values()
    ]
    return ResultTable("", rows, headings=headings)


def effects_table(name: str, effects: Sequence[Effect], **more: Any) -> ResultTable:
    readable = [
        {key: cell for key, cell in effect.row().items() if key != "of"}
        | {"metric": effect.entry.label}
        for effect in effects
        if effect.verdict not in ("unchanged", "n/a")
    ]
    if len(readable) < len(effects) and "shown_as" not in more:
        left_out = "Metrics in which no deal showed a difference are left out."
        more["note"] = f"{more.get('note', '')} {left_out}".strip()
    more.setdefault("shown_as", ResultTable("", readable, signed=["difference"]))
    rows = [effect.row() | {"pairing_gain": effect.pairing_gain} for effect in effects]
    return ResultTable(name, rows, **more)


def _second_level(evidence: Evidence) -> Section:
    pairs = sorted(evidence.at_both_levels, key=lambda pair: evidence.changes.index(pair[0].change))
    note = (
        "Two effects disagree when their intervals do not overlap, and they have opposite signs or "
        "one is over twice the other. Unsettled: found at one level, and neither found nor ruled "
        "out at the other."
    )
    intro = (
        "An effect is measured through strategies, and may only show their blind spots. One that "
        "holds at two levels of skill is more likely to belong to the rules."
    )
    table = without_zeros(levels_table(pairs, evidence.second_level, "", note), "metric")
    return Section("At a second level of skill", [table], intro if pairs else "")


def _changes(evidence: Evidence) -> ResultTable:
    rows = []
    for change in evidence.asked:
        for base, changed in evidence.summaries(change):
            before, setup = base.setup, changed.setup
            sets = [f"game: {setup.game.name}"] if setup.game.name != before.game.name else []
            sets += [
                f"{name} = {spaced(format_value(value))}"
                for name, value in setup.given.items()
                if value != before.rules.get(name)
            ]
            also = "; ".join(side_effects(before, setup))
            rows.append(
                {"players": setup.players, "change": change, "sets": "; ".join(sets), "also": also}
            )
    return ResultTable("changes", rows, headings={"also": "also means"}, in_terminal=False)


def _retuned(evidence: Evidence, is_retuned: bool) -> ResultTable:
    rows = [
        {"players": summary.setup.players, "change": change, **row}
        for outcome in evidence.outcomes
        for change, summary in zip([BASE, *outcome.purpose.changes], outcome.summary, strict=True)
        if is_retuned
        for row in tuned_rows(summary, outcome.purpose.strategies)
    ]
    return retuned_table(rows)


def _every_metric(evidence: Evidence) -> list[ResultTable]:
    definitions = {
        (e.entry.metric, e.entry.words, e.entry.definition): None
        for e in evidence.effects
        if e.entry.definition
    }
    ordered = sorted(evidence.effects, key=lambda effect: evidence.changes.index(effect.change))
    return [
        effects_table("effects", ordered, title="Every difference", in_terminal=False),
        ResultTable(
            "definitions",
            [{"metric": metric, "definition": text} for metric, _, text in definitions],
            "What the metrics mean",
            shown_as=ResultTable(
                "", [{"metric": w, "definition": text} for _, w, text in definitions]
            ),
            in_terminal=False,
        ),
    ]


def sections(evidence: Evidence, is_retuned: bool, source: str) -> list[Section]:
    """Return all the sections. `source` is the caption for the first level of skill alone."""
    headlines = effects_table(
        "headlines",
        evidence.headlines,
        title="Each change minus the base (* detected, and not negligible)",
        note=reading_note(len(evidence.effects)),
        shown_as=_overview(evidence),
        in_terminal=len(evidence.changes) <= FEW_CHANGES,
    )
    return [
        Section("Headline effects", [*_win_rates(evidence, source), _ranking(evidence), headlines]),
        Section("Metric by metric", _forests(evidence), UNMOVED),
        Section("What was changed", [_changes(evidence), _retuned(evidence, is_retuned)]),
        _second_level(evidence),
        Section("Every metric", _every_metric(evidence)),
    ]
