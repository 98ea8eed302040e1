"""The tables and charts of `compare`."""

from collections.abc import Callable, Sequence
from typing import Any

from analysis.findings.effects import NEGLIGIBLE_PART, Effect, agreement, grouped
from analysis.findings.sentences import NEGLIGIBLE
from analysis.output.charts import Intervals, Mark, Panels
from analysis.output.document import Section
from analysis.output.tables import Table
from analysis.stats.estimates import percent
from analysis.studies.compare.sentences import FEW_CHANGES, Evidence, side_effects
from sim.basics.spelling import format_value

_METRICS_ACROSS = 4


def reading_note(comparisons: int) -> str:
    return (
        f"The 95% intervals of all {comparisons:,} differences hold at once. Negligible: under "
        f"{NEGLIGIBLE} (percentage points), or {percent(NEGLIGIBLE_PART)} of the base."
    )


def forest(title: str, effects: Sequence[Effect], series: Callable[[Effect], str]) -> Panels:
    """A forest plot for each metric that any deal shows to move, with a line for each change."""
    panels = [
        Intervals(
            entry.name,
            entry.label[0].upper() + entry.label[1:],
            [Mark(each.change, each.difference, series(each), 0) for each in alike],
            "difference" + " (points)" * (alike[0].base.unit == "points"),
            band=min((each.threshold for each in alike if each.base.defined), default=0),
            band_label="negligible",
        )
        for entry, alike in grouped(effects, lambda effect: effect.entry).items()
        if entry == effects[0].entry or {each.verdict for each in alike} - {"unchanged", "n/a"}
    ]
    return Panels("effects", title, panels)


def _forest(evidence: Evidence) -> Panels:
    title = "Each change minus the base"
    if len(evidence.outcomes) > 1:
        return forest(title, evidence.headlines, lambda effect: f"{effect.players} players")
    repeats = [second for _, second in evidence.at_both_levels]
    first = " and ".join(evidence.outcomes[0].purpose.strategies) if repeats else ""
    second = set(map(id, repeats))
    return forest(
        title,
        [*evidence.headlines, *repeats],
        lambda effect: f"{evidence.second_level} alone" if id(effect) in second else first,
    )


def _marked(effect: Effect) -> str:
    return effect.difference.text(signed=True) + (" *" if effect.matters else "")


def _overview(evidence: Evidence) -> Table:
    """Metrics down and changes across; the other way round if the changes are many."""
    lines: dict[Any, dict[str, Any]] = {}
    entries = list(dict.fromkeys(effect.entry for effect in evidence.headlines))
    if len(evidence.changes) <= FEW_CHANGES:
        headings = {f" {change}": change for change in evidence.changes}
        for effect in evidence.headlines:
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
    return Table("", rows, headings=headings)


def effects_table(name: str, effects: Sequence[Effect], **more: Any) -> Table:
    readable = [
        {key: cell for key, cell in effect.row().items() if key != "of"}
        | {"metric": effect.entry.label}
        for effect in effects
    ]
    more.setdefault("shown_as", Table("", readable, signed=["difference"]))
    rows = [effect.row() | {"pairing_gain": effect.pairing_gain} for effect in effects]
    return Table(name, rows, **more)


def _second_level(evidence: Evidence) -> Section:
    pairs = evidence.at_both_levels
    rows: list[dict[str, Any]] = [
        {
            "players": first.players,
            "change": first.change,
            "metric": first.entry.metric,
            "difference": first.difference,
            "second_level": evidence.second_level,
            "second_difference": second.difference,
            "agreement": agreement(first, second),
        }
        for first, second in sorted(pairs, key=lambda pair: evidence.changes.index(pair[0].change))
    ]
    shown = Table(
        "",
        [row | {"metric": row["metric"].replace("_", " ")} for row in rows],
        hidden=["second_level"],
        signed=["difference", "second_difference"],
        headings={"second_difference": f"with {evidence.second_level} alone"},
    )
    note = (
        "Two effects disagree when their intervals do not overlap, and they have opposite signs or "
        "one is over twice the other. Unsettled: found at one level, and neither found nor ruled "
        "out at the other."
    )
    intro = (
        "An effect is measured through strategies, and may only show their blind spots. One that "
        "holds at two levels of skill is more likely to belong to the rules."
    )
    table = Table("levels", rows, note=note, shown_as=shown, in_terminal=False)
    return Section("At a second level of skill", [table], intro if rows else "")


def _changes(evidence: Evidence, is_retuned: bool) -> list[Table]:
    rows = []
    for change in evidence.changes:
        for base, changed in evidence.summaries(change):
            before, setup = base.setup, changed.setup
            sets = [f"game: {setup.game.name}"] * (setup.game.name != before.game.name) + [
                f"{name} = {format_value(value).replace(',', ', ')}"
                for name, value in setup.given.items()
                if value != before.rules.get(name)
            ]
            also = "; ".join(side_effects(before, setup))
            rows.append(
                {"players": setup.players, "change": change, "sets": "; ".join(sets), "also": also}
            )
    tuned = [
        {"players": setup.players, "change": change, "strategy": label, "tuned": tuned}
        for outcome in evidence.outcomes
        for change, setup in zip(["(base)", *outcome.purpose.changes], outcome.setups, strict=True)
        for label, tuned in zip(outcome.purpose.strategies, setup.labels, strict=True)
        if is_retuned
    ]
    return [
        Table("changes", rows, headings={"also": "also means"}, in_terminal=False),
        Table("retuned", tuned, "The strategies after retuning", in_terminal=False),
    ]


def _every_metric(evidence: Evidence) -> list[Table]:
    definitions = {
        (e.entry.metric, e.entry.definition): None for e in evidence.effects if e.entry.definition
    }
    ordered = sorted(evidence.effects, key=lambda effect: evidence.changes.index(effect.change))
    return [
        effects_table("effects", ordered, in_terminal=False),
        Table(
            "definitions",
            [{"metric": metric, "definition": text} for metric, text in definitions],
            "What the metrics mean",
            in_terminal=False,
        ),
    ]


def sections(evidence: Evidence, is_retuned: bool) -> list[Section]:
    headlines = effects_table(
        "headlines",
        evidence.headlines,
        title="Each change minus the base (* detected, and not negligible)",
        note=reading_note(len(evidence.effects)),
        shown_as=_overview(evidence),
    )
    return [
        Section("Headline effects", [headlines, _forest(evidence)]),
        Section("What was changed", _changes(evidence, is_retuned)),
        _second_level(evidence),
        Section("Every metric", _every_metric(evidence)),
    ]
