"""The tables and charts of `simulate`, for one player count or for several side by side."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from analysis.findings import metrics
from analysis.findings.effects import grouped
from analysis.findings.metrics import MetricEntry
from analysis.output.charts import Chart, Curves, Distributions, Intervals, Mark, by_count
from analysis.output.document import Section
from analysis.output.tables import Table, side_by_side, without_zeros
from analysis.stats.estimates import percent
from analysis.stats.summary import Summary
from sim.basics.spelling import format_value
from sim.play.setup import Setup

Counts = Sequence[Summary]
"""One summary for each player count."""

_QUANTILES = {"score_p5": 0.05, "score_median": 0.5, "score_p95": 0.95}
_BY_CHANCE = "(chance would give those two)"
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
    marks: dict[int, list[Mark]] = {}
    for row in rows:
        label, rate, fair = (
            row.get("name") or f"seat {row['seat']}",
            row["win_rate"],
            row["fair_share"],
        )
        # Measured from the fair share, the counts can share a scale.
        mark = Mark(label, rate.minus(fair), "", 0) if counts[1:] else Mark(label, rate, "", fair)
        marks.setdefault(row["players"], []).append(mark)
    axis, line = ("from the fair share", "") if counts[1:] else ("win rate", "fair share")
    panels = {players: Intervals("", "", each, axis, line) for players, each in marks.items()}
    return [by_count(f"{group}_win_rates", f"Win rate by {group}", panels), table]


def _distributions(counts: Counts) -> list[Chart]:
    charts: list[Chart] = []
    for group in ["strategy"] * (len(counts[-1].setup.strategies) > 1) + ["seat"] * (
        not counts[1:]
    ):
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


def _bars(
    name: str, title: str, marks: Iterable[tuple[int, Mark]], axis: str, **more: Any
) -> Chart:
    """From each mark with its player count."""
    panels = {
        players: Intervals("", "", [mark for _, mark in each], axis, bars=True, **more)
        for players, each in grouped(marks, lambda pair: pair[0]).items()
    }
    return by_count(name, title, panels)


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

    told = [
        row | {"source": row["source"].replace("_", " ")}
        for row in rows
        if row["by"] == "strategy" and row["source"] in used
    ]
    readable = [{"source": r["source"], "by": column(r), "points": r["points"]} for r in told]
    shown = side_by_side(readable, "by", "points")
    note = "They add up to the mean score."
    table = Table("points", rows, "Points by source", note, shown_as=shown, in_terminal=False)
    if not told:
        return [table]
    marks = ((r["players"], Mark(r["source"], r["points"], r["of"] * several, 0)) for r in told)
    edges = (
        (summary.setup.players, Mark(entry.of.replace("_", " "), entry.estimate(summary), "", 0))
        for summary in counts
        for entry in metrics.source_metrics(summary.setup)
        if entry.of in used
    )
    return [
        _bars("points", "Where the points come from", marks, "mean points"),
        _bars("winners_edge", "What separates winners from losers", edges, "winner's extra points"),
        table,
    ]


def _metric_table(
    counts: Counts,
    name: str,
    title: str,
    entries: Callable[[Setup], list[MetricEntry]],
    in_terminal: bool = False,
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
    readable: list[dict[str, Any]] = []
    for summary, entry in found:
        players = summary.setup.players
        readable.append(
            {"metric": entry.label, "players": players, "value": entry.estimate(summary)}
        )
        if entry.measure == "comeback_rate" and entry.estimate(summary).defined:
            readable.append(
                {"metric": _BY_CHANCE, "players": players, "value": percent(1 / players)}
            )
    shown = side_by_side(readable, "players", "value", "{} players" if len(counts) > 1 else "value")
    definitions = {entry.label: "" if any(entry.index) else entry.definition for _, entry in found}
    for line in () if in_terminal else shown.rows:
        line["definition"] = definitions.get(line["metric"], "")
    # The terminal has no room for the definitions, and leaves a note out.
    told = dict.fromkeys(f"{e.words.capitalize()}: {e.definition}" for _, e in found if in_terminal)
    table = Table(name, rows, title, " ".join(told), shown_as=shown, in_terminal=in_terminal)
    return without_zeros(table, "metric")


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
    panels = {}
    for players, rounds in grouped(rows, lambda row: row["players"]).items():
        series = {
            label: [(row["after_round"], row[key]) for row in rounds]
            for key, label in (("leader_wins", "leader"), ("comeback_rate", "last place"))
        }
        panels[players] = Curves("", "", series, "after round", "win rate", 1 / players, "chance")
    note = (
        "A standing is the score if the game ended there. Games level at that place are left out."
    )
    shown = Table("", [row | {"by_chance": percent(1 / row["players"])} for row in rows])
    table = Table("leads", rows, "Leads, round by round", note, shown_as=shown, in_terminal=False)
    title = "How often a standing turns into a win"
    return [by_count("leads", title, panels), table] if rows else [table]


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
        if marks:
            yield _bars(metric.name, title, marks, axis, label_axis=metric.by_title)


def sections(counts: Counts) -> list[Section]:
    several = any(len(summary.setup.strategies) > 1 for summary in counts)
    general = _metric_table(
        counts, "metrics", "Balance metrics", lambda _: metrics.general_metrics()
    )
    edges = _metric_table(counts, "winners_edge", "Winners against losers", metrics.source_metrics)
    own = _metric_table(counts, "game_metrics", "The game's own metrics", metrics.own_metrics, True)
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
        Section("How games unfold", [*_leads(counts), general]),
        Section(f"Particular to {counts[0].setup.game.title}", [*_own_charts(counts), own]),
    ]
