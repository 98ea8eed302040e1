"""The tables and charts of `simulate`, for one player count or for several side by side."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from meeplesim._src.analysis.findings import metrics, sentences
from meeplesim._src.analysis.findings.metrics import MetricEntry
from meeplesim._src.analysis.findings.players import figure_source
from meeplesim._src.analysis.findings.sentences import players_text
from meeplesim._src.analysis.output.charts import (
    Chart,
    Curves,
    Distributions,
    Mark,
    Panels,
    by_count,
    intervals_by_count,
)
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.tables import ResultTable, side_by_side, without_zeros
from meeplesim._src.analysis.stats.estimates import percent
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.simulate import across_counts, outcomes
from meeplesim._src.sim.results.setup import Setup

Counts = Sequence[Summary]
"""One summary for each player count."""

_QUANTILES = {"score_p5": 0.05, "score_median": 0.5, "score_p95": 0.95}
_BY_CHANCE = "(chance would give those two)"
_NO_CAUSE = (
    "These say what happened, and not what a choice is worth: players choose by their position. "
    "The command moves measures that."
)
_HEADINGS = {"score_sd": "score s.d.", "name": "strategy", "score_median": "median"}


def _series(summary: Summary, counts: Counts) -> str:
    return players_text(summary.setup.players) if len(counts) > 1 else ""


def _members(setup: Setup, group: str) -> list[str]:
    return setup.labels if group == "strategy" else [f"seat {n + 1}" for n in range(setup.players)]


def _standing_rows(counts: Counts, group: str) -> Iterator[dict[str, Any]]:
    for summary in counts:
        setup = summary.setup
        for index, label in enumerate(_members(setup, group)):
            scores = summary.histograms[group, index]
            yield {
                "players": setup.players,
                **({"name": label} if group == "strategy" else {"seat": index + 1}),
                "win_rate": summary.estimate(f"{group}_win_rate", index),
                "fair_share": summary.fair_share(),
                "mean_score": summary.estimate(f"{group}_mean_score", index),
                "score_sd": summary.estimate(f"{group}_score_sd", index),
                **{name: scores.quantile(share) for name, share in _QUANTILES.items()},
            }


def _standings(counts: Counts, group: str, name: str, is_shown: bool) -> list[ResultTable | Chart]:
    rows = list(_standing_rows(counts, group))
    entries = metrics.seat_metrics if group == "seat" else metrics.strategy_metrics
    rivalled = [s.setup.players for s in counts if metrics.win_rates(entries(s.setup))]
    hidden = [] if rivalled else ["win_rate"]
    if len(counts) == 1 or not rivalled:
        hidden.append("fair_share")
    readable = [
        {key: value for key, value in row.items() if key not in _QUANTILES}
        | {"fair_share": percent(row["fair_share"])}
        | {"middle 90%": f"{row['score_p5']:,} to {row['score_p95']:,}".replace("-", "−")}
        for row in rows
        if row["players"] in rivalled or not rivalled
    ]
    table = ResultTable(
        name,
        rows,
        title=f"By {group}",
        note="A win shared by k sides counts 1/k. Among many win rates, one may miss the fair "
        "share by luck. The findings allow for that before they call a difference real."
        if rivalled
        else "",
        shown_as=ResultTable("", readable, hidden=hidden, headings=_HEADINGS),
        in_terminal=is_shown and bool(rivalled or not counts[-1].setup.has_wins),
        in_report=is_shown,
    )
    drawn = [row for row in rows if row["players"] in rivalled]
    return [outcomes.win_rate_chart(group, drawn), table] if drawn else [table]


def _distributions(counts: Counts) -> list[Chart]:
    charts: list[Chart] = []
    groups = ["strategy"] if len(counts[-1].setup.strategies) > 1 else []
    if len(counts) == 1:
        groups.append("seat")
    for group in groups:
        panels = {}
        for summary in counts:
            labels = _members(summary.setup, group)
            series = {label: summary.histograms[group, i] for i, label in enumerate(labels)}
            panels[summary.setup.players] = Distributions("", "", series, "score", "scores")
        charts.append(by_count(f"{group}_scores", f"Scores by {group}", panels))
    if not charts:
        series = {_series(summary, counts): summary.histograms["strategy", 0] for summary in counts}
        charts.append(Distributions("scores", "Scores by player count", series, "score", "scores"))
    for name, title, axis in (
        ("winning_margin", "Winning margin", "points ahead of the runner-up"),
        ("turns", "Game length", "turns"),
    ):
        series = {_series(summary, counts): summary.histograms[name, 0] for summary in counts}
        if any(len(histogram.values) > 1 for histogram in series.values()):
            charts.append(Distributions(name, title, series, axis))
    return charts


def _points(counts: Counts) -> list[ResultTable | Chart]:
    rows: list[dict[str, Any]] = [
        {
            "players": summary.setup.players,
            "by": group,
            "of": label,
            "source": source,
            "points": summary.estimate(f"{group}_points", place, index),
        }
        for summary in counts
        for group in ("strategy", "seat")
        for index, label in enumerate(_members(summary.setup, group))
        for place, source in enumerate(summary.setup.game.sources)
    ]
    used = {row["source"] for row in rows if row["points"].value or row["points"].margin > 0}
    several = len(counts[-1].setup.strategies) > 1

    def column(row: dict[str, Any]) -> str:
        if len(counts) == 1:
            return str(row["of"])
        count = players_text(row["players"])
        return f"{count}, {row['of']}" if several else count

    told = [
        row | {"source": row["source"].replace("_", " ")}
        for row in rows
        if row["by"] == "strategy" and row["source"] in used
    ]
    readable = [{"source": r["source"], "by": column(r), "points": r["points"]} for r in told]
    shown = side_by_side(readable, "by", "points")
    note = "They add up to the mean score."
    table = ResultTable("points", rows, "Points by source", note, shown_as=shown, in_terminal=False)
    if not told:
        return [table]
    marks = (
        (r["players"], Mark(r["source"], r["points"], r["of"] if several else "", 0)) for r in told
    )
    edges = [
        (summary.setup.players, Mark(entry.of.replace("_", " "), entry.estimate(summary), "", 0))
        for summary in counts
        for entry in metrics.source_metrics(summary.setup)
        if entry.of in used
    ]
    title = "Where the points come from"
    charts = [intervals_by_count("points", title, marks, "mean points", bars=True)]
    if edges:
        title = "What separates winners from losers"
        axis = "winner's extra points"
        charts.append(intervals_by_count("winners_edge", title, edges, axis, bars=True))
    return [*charts, table]


def _own_by_strategy(counts: Counts) -> ResultTable:
    rows, readable = [], []
    for summary in counts:
        for entry in metrics.own_metrics(summary.setup):
            for place, strategy in enumerate(summary.setup.labels):
                if (measure := f"strategy_{place}_{entry.measure}") not in summary.moments:
                    continue
                value = summary.estimate(measure, *entry.index)
                common = {"players": summary.setup.players, "strategy": strategy, "value": value}
                rows.append({"metric": entry.metric, "of": entry.of, **common})
                readable.append({"metric": entry.label, **common})
    shown = side_by_side(readable, "strategy", "value")
    title = "The game's own metrics, by strategy"
    table = ResultTable("game_metrics_by_strategy", rows, title, shown_as=shown, in_terminal=False)
    return without_zeros(table, "metric")


def _metric_table(
    counts: Counts,
    name: str,
    title: str,
    entries: Callable[[Setup], list[MetricEntry]],
    in_terminal: bool = False,
) -> ResultTable:
    found = [(summary, entry) for summary in counts for entry in entries(summary.setup)]
    rows = [
        {
            "players": summary.setup.players,
            "metric": entry.metric,
            "of": entry.of,
            "value": entry.estimate(summary),
            "definition": entry.definition,
        }
        for summary, entry in found
    ]
    readable: list[dict[str, Any]] = []
    for summary, entry in found:
        players = players_text(summary.setup.players)
        value = entry.estimate(summary)
        readable.append({"metric": entry.label, "players": players, "value": value})
        if entry.measure == "comeback_rate" and value.defined:
            chance = percent(sentences.by_chance(summary))
            readable.append({"metric": _BY_CHANCE, "players": players, "value": chance})
    shown = side_by_side(readable, "players", "value", "{}" if len(counts) > 1 else "value")
    told = {}
    if in_terminal:  # which has no room for a column of definitions, and leaves a note out
        told = dict.fromkeys(f"{e.words.capitalize()}: {e.definition}" for _, e in found)
    else:
        definitions = {e.label: "" if any(e.index) else e.definition for _, e in found}
        for line in shown.rows:
            line["definition"] = definitions.get(line["metric"], "")
    table = ResultTable(name, rows, title, " ".join(told), shown_as=shown, in_terminal=in_terminal)
    return without_zeros(table, "metric")


def _lead_rows(summary: Summary) -> Iterator[dict[str, Any]]:
    setup = summary.setup
    for index in range(0 if setup.is_cooperative else setup.stages + setup.rounds - 1):
        played = {"share_played": (index + 1) / (setup.stages + 1)}
        yield {
            "players": setup.players,
            **(played if setup.stages else {"after_round": index + 1}),
            "leader_wins": summary.estimate("leader_wins_by_round", index),
            "comeback_rate": summary.estimate("comeback_rate_by_round", index),
            **({"lead": summary.estimate("lead_by_stage", index)} if setup.stages else {}),
        }


def _leads(counts: Counts) -> list[ResultTable | Chart]:
    rows = []
    readable = []
    panels = {}
    sizes = {}
    has_stages = any(summary.setup.stages for summary in counts)
    axis = "% of the game played" if has_stages else "after round"
    for summary in counts:
        own = list(_lead_rows(summary))
        chance = sentences.by_chance(summary)
        when = [row.get("after_round") or round(100 * row["share_played"]) for row in own]
        series = {
            label: [(x, row[key]) for x, row in zip(when, own, strict=True) if key in row]
            for key, label in (
                ("leader_wins", "leader"),
                ("comeback_rate", "last place"),
                ("lead", ""),
            )
        }
        if own:
            players = summary.setup.players
            size = {"": series.pop("")}
            panels[players] = Curves("", "", series, axis, "win rate", chance, "chance")
            sizes[players] = Curves("", "", size, axis, "points ahead of the runner-up")
        rows += own
        readable += [
            row
            | {key: percent(row[key]) for key in row if key == "share_played"}
            | {"by_chance": percent(chance)}
            for row in own
        ]
    note = (
        "A standing is the score if the game ended there. Games level at that place are left out."
    )
    title = "Leads, tenth by tenth" if has_stages else "Leads, round by round"
    table = ResultTable(
        "leads", rows, title, note, shown_as=ResultTable("", readable), in_terminal=False
    )
    charts = [by_count("leads", "How often a standing turns into a win", panels)] if rows else []
    return [
        *charts,
        *([by_count("lead_size", "The size of the lead", sizes)] if has_stages else []),
        table,
    ]


def _own_charts(counts: Counts) -> Iterator[Chart]:
    for metric in (metric for metric in counts[0].setup.game.metrics if metric.by):
        marks = [
            (summary.setup.players, Mark(entry.of, found))
            for summary in counts
            for entry in metrics.own_metrics(summary.setup)
            if entry.metric == metric.name and (found := entry.estimate(summary)).defined
        ]
        used = {mark.label for _, mark in marks if not mark.estimate.is_always_zero}
        marks = [pair for pair in marks if pair[1].label in used] or marks
        axis = {"rate": "share", "points": "mean points"}.get(metric.unit, "mean")
        title = metric.name.replace("_", " ").capitalize()
        # Bars of what followed each choice read as advice, yet players choose by their position.
        is_after_a_choice = counts[0].setup.game.tallies.get(metric.per, 1) > 1
        title += ", among those who chose so (not causal)" if is_after_a_choice else ""
        if marks:
            chart = intervals_by_count(
                metric.name, title, marks, axis, bars=True, label_axis=metric.by_title
            )
            yield replace(chart, in_report=not is_after_a_choice)


def _with_own_sources(section: Section, counts: Counts, changed: Sequence[str]) -> Section:
    """Under the panel of one player count, name only that count and its games."""
    sources = {
        players_text(summary.setup.players): figure_source([summary.setup], summary.games, changed)
        for summary in counts
    }
    parts = [
        replace(part, panels=[replace(p, source=sources.get(p.title, "")) for p in part.panels])
        if isinstance(part, Panels)
        else part
        for part in section.parts
    ]
    return replace(section, parts=parts)


def sections(counts: Counts, changed: Sequence[str]) -> list[Section]:
    """Return all the sections. `changed` names the variants and options that were set."""
    several = any(len(summary.setup.strategies) > 1 for summary in counts)
    general = _metric_table(counts, "metrics", "Balance metrics", metrics.general_metrics)
    edges = _metric_table(counts, "winners_edge", "Winners against losers", metrics.source_metrics)
    own = _metric_table(counts, "game_metrics", "The game's own metrics", metrics.own_metrics, True)
    by_holder = [
        *outcomes.chances(counts),
        *_standings(counts, "strategy", "strategies", several),
        *outcomes.teams(counts),
        *_standings(counts, "seat", "seats", True),
    ]
    winning = [Section("Who wins", by_holder), *outcomes.roles(counts)]
    glance = across_counts.at_a_glance(counts)
    found = [
        *([Section("The player counts at a glance", glance)] if glance else []),
        # As in the findings, roles come before seats.
        *(winning if several or counts[-1].setup.is_cooperative else winning[::-1]),
        Section("Scores and margins", _distributions(counts)),
        Section("Points", [*_points(counts), edges]),
        Section("How games unfold", [*_leads(counts), general]),
        Section(
            f"Particular to {counts[0].setup.game.title}",
            [*_own_charts(counts), own, _own_by_strategy(counts)],
            _NO_CAUSE,
        ),
    ]
    return [_with_own_sources(section, counts, changed) for section in found]
