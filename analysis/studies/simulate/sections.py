"""The tables and charts of `simulate`, for one player count or for several side by side."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from analysis.findings import metrics
from analysis.findings.metrics import MetricEntry
from analysis.output.charts import Chart, Curves, Distributions, Intervals, Mark
from analysis.output.document import Section
from analysis.output.tables import Table, side_by_side
from analysis.stats.estimates import percent
from analysis.stats.summary import Summary
from sim.basics.spelling import format_value
from sim.play.setup import Setup

Counts = Sequence[Summary]
"""One summary for each player count."""

_QUANTILES = {"score_p5": 0.05, "score_median": 0.5, "score_p95": 0.95}
_HEADINGS = {"score_sd": "score s.d.", "name": "strategy", "score_median": "median"}


def settings_text(settings: Mapping[str, Any]) -> list[str]:
    return [f"{name}={format_value(value)}" for name, value in settings.items()]


def _series(summary: Summary, counts: Counts) -> str:
    return f"{summary.setup.players} players" if len(counts) > 1 else ""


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
                "fair_share": 1 / setup.players,
                "mean_score": summary.estimate(f"{group}_mean_score", index),
                "score_sd": summary.estimate(f"{group}_score_sd", index),
                **{name: scores.quantile(share) for name, share in _QUANTILES.items()},
            }


def _standings(counts: Counts, group: str, name: str, is_shown: bool) -> list[Table | Chart]:
    rows = list(_standing_rows(counts, group))
    readable = [
        {key: value for key, value in row.items() if key not in _QUANTILES}
        | {"fair_share": percent(row["fair_share"])}
        | {"middle 90%": f"{row['score_p5']:,} to {row['score_p95']:,}".replace("-", "−")}
        for row in rows
    ]
    table = Table(
        name,
        rows,
        title=f"By {group}",
        note="A win shared by k players counts 1/k. Each interval here stands alone; those in "
        "the findings hold all at once, so they are a little wider.",
        shown_as=Table(
            "", readable, hidden=["fair_share"] * (len(counts) == 1), headings=_HEADINGS
        ),
        in_terminal=is_shown,
        in_report=is_shown,
    )
    if not is_shown:
        return [table]
    marks = []
    for row in rows:
        label = row.get("name") or f"seat {row['seat']}"
        label = f"{row['players']} players, {label}" if len(counts) > 1 else label
        marks.append(Mark(label, row["win_rate"], reference=row["fair_share"]))
    axis = "win rate"
    if len(counts) > 1:
        marks = [Mark(m.label, m.estimate.minus(m.reference or 0), reference=0) for m in marks]
        axis = "win rate minus the fair share"
    chart = Intervals(f"{group}_win_rates", f"Win rate by {group}", marks, axis, "fair share")
    return [chart, table]


def _distributions(counts: Counts) -> list[Chart]:
    charts: list[Chart] = []
    for summary in counts:
        groups = ["strategy"] * (len(summary.setup.strategies) > 1) + ["seat"] * (len(counts) == 1)
        count = f"_{summary.setup.players}" if len(counts) > 1 else ""
        for group in groups:
            labels = _members(summary.setup, group)
            series = {label: summary.histograms[group, i] for i, label in enumerate(labels)}
            title = ", ".join(filter(None, [f"Scores by {group}", _series(summary, counts)]))
            charts.append(Distributions(f"{group}_scores{count}", title, series, "score", "scores"))
    if len(counts) > 1 and not charts:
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


def _points(counts: Counts) -> list[Table | Chart]:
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
        count = f"{row['players']} players" if len(counts) > 1 else ""
        return ", ".join(filter(None, [count, row["of"] * (several or not count)]))

    marks = [
        Mark(row["source"].replace("_", " "), row["points"], column(row), 0)
        for row in rows
        if row["by"] == "strategy" and row["source"] in used
    ]
    readable = [{"source": m.label, "by": m.series, "points": m.estimate} for m in marks]
    edges = [
        Mark(entry.of.replace("_", " "), entry.estimate(summary), _series(summary, counts), 0)
        for summary in counts
        for entry in metrics.source_metrics(summary.setup)
        if entry.of in used
    ]
    shown = side_by_side(readable, "by", "points")
    table = Table(
        "points", rows, "Points by source", "They add up to the mean score.", shown_as=shown
    )
    if not marks:
        return [table]
    edge_title = "What separates winners from losers"
    return [
        Intervals("points", "Where the points come from", marks, "mean points", bars=True),
        table,
        Intervals("winners_edge", edge_title, edges, "winner's points minus a loser's", bars=True),
    ]


def _metric_table(
    counts: Counts,
    name: str,
    title: str,
    entries: Callable[[Setup], list[MetricEntry]],
    **more: Any,
) -> Table:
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
    readable = [
        {"metric": entry.label, "players": summary.setup.players, "value": entry.estimate(summary)}
        for summary, entry in found
    ]
    shown = side_by_side(readable, "players", "value", "{} players" if len(counts) > 1 else "value")
    if len(counts) <= 2 or any(entry.of for _, entry in found):
        definitions = {
            entry.label: "" if any(entry.index) else entry.definition for _, entry in found
        }
        for line in shown.rows:
            line["definition"] = definitions[line["metric"]]
    else:
        more["note"] = " ".join(
            dict.fromkeys(f"{e.label.capitalize()}: {e.definition}" for _, e in found)
        )
    return Table(name, rows, title, shown_as=shown, **more)


def _leads(counts: Counts) -> list[Table | Chart]:
    rows = [
        {
            "players": summary.setup.players,
            "after_round": index + 1,
            "leader_wins": summary.estimate("leader_wins_by_round", index),
            "comeback_rate": summary.estimate("comeback_rate_by_round", index),
        }
        for summary in counts
        for index in range(summary.setup.rounds - 1)
    ]
    series: dict[str, list[Any]] = {}
    for row in rows:
        for key, label in (("leader_wins", "leader"), ("comeback_rate", "last place")):
            label += f", {row['players']} players" * (len(counts) > 1)
            if key == "leader_wins" or len(counts) == 1:
                series.setdefault(label, []).append((row["after_round"], row[key]))
    note = (
        "A standing is the score if the game ended there. Games level at that place are left out."
    )
    table = Table("leads", rows, "Leads, round by round", note, in_terminal=False)
    fair = 1 / counts[0].setup.players if len(counts) == 1 else None
    title = "How often a standing turns into a win"
    chart = Curves("leads", title, series, "after round", "win rate", fair, "fair share")
    return [chart, table] if rows else [table]


def _own_charts(counts: Counts) -> list[Chart]:
    return [
        Intervals(
            metric.name,
            metric.name.replace("_", " ").capitalize(),
            [
                Mark(entry.of, entry.estimate(summary), _series(summary, counts))
                for summary in counts
                for entry in metrics.own_metrics(summary.setup)
                if entry.metric == metric.name
            ],
            {"rate": "share", "points": "mean points"}.get(metric.unit, "mean"),
            label_axis=metric.by_title,
            bars=True,
        )
        for metric in counts[0].setup.game.metrics
        if metric.by
    ]


def sections(counts: Counts) -> list[Section]:
    several = any(len(summary.setup.strategies) > 1 for summary in counts)
    general = _metric_table(
        counts, "metrics", "Balance metrics", lambda _: metrics.general_metrics()
    )
    edges = _metric_table(counts, "winners_edge", "", metrics.source_metrics, in_terminal=False)
    own = _metric_table(counts, "game_metrics", "The game's own metrics", metrics.own_metrics)
    return [
        Section(
            "Who wins",
            [
                *_standings(counts, "strategy", "strategies", several),
                *_standings(counts, "seat", "seats", True),
            ],
        ),
        Section("Scores and margins", _distributions(counts)),
        Section("Points", [*_points(counts), edges]),
        Section("How games unfold", [general, *_leads(counts)]),
        Section(f"Particular to {counts[0].setup.game.title}", [*_own_charts(counts), own]),
    ]
