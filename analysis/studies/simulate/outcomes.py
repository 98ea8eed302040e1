"""The tables and charts that only some games have: the chance of winning, teams and roles."""

from collections.abc import Sequence
from itertools import combinations, permutations
from typing import Any

from meeplesim._src.analysis.findings import metrics
from meeplesim._src.analysis.findings.sentences import counted, seat_names
from meeplesim._src.analysis.output.charts import (
    Chart,
    HeatMap,
    Intervals,
    Mark,
    intervals_by_count,
)
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.stats.estimates import Estimate, percent, undefined
from meeplesim._src.analysis.stats.ranking import pair_count
from meeplesim._src.analysis.stats.sequential import EVEN
from meeplesim._src.analysis.stats.summary import Summary


def win_rate_chart(group: str, rows: Sequence[dict[str, Any]]) -> Chart:
    """Chart the win rates in a table of seats, strategies, teams or roles."""

    marks = []
    for row in rows:
        label = row.get("name") or f"seat {row['seat']}"
        marks.append((row["players"], Mark(label, row["win_rate"], reference=row["fair_share"])))
    title = f"Win rate by {group}"
    return intervals_by_count(f"{group}_win_rates", title, marks, "win rate", "fair share")


def chances(counts: Sequence[Summary]) -> list[ResultTable | Chart]:
    rows: list[dict[str, Any]] = [
        {"players": each.setup.players}
        | {n: each.estimate(n) for n in ("win_chance", "mean_score")}
        for each in counts
        if each.setup.is_cooperative and each.setup.has_wins
    ]
    marks = [Mark(counted(row["players"], "player"), row["win_chance"]) for row in rows]
    title = "The chance of winning"
    headings = {"win_chance": "chance of winning"}
    chart = Intervals("win_chance", title, marks, "share of games won", bars=True)
    return [chart, ResultTable("chances", rows, title, headings=headings)] if rows else []


def _holders(summary: Summary, group: str, names: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {
            "players": summary.setup.players,
            "name": name,
            **({"seats": seat_names(summary.setup.sides[index])} if group == "team" else {}),
            "win_rate": summary.estimate(f"{group}_win_rate", index),
            "fair_share": summary.fair_share(f"{group}_win_rate"),
            "mean_score": summary.estimate(f"{group}_mean_score", index),
        }
        for index, name in enumerate(names)
    ]


def _table(
    group: str, rows: list[dict[str, Any]], note: str, hidden: Sequence[str] = ()
) -> ResultTable:
    shown: dict[str, Any] = {"headings": {"name": group}, "formats": {"fair_share": percent}}
    return ResultTable(f"{group}s", rows, f"By {group}", note, hidden, **shown)


def teams(counts: Sequence[Summary]) -> list[ResultTable | Chart]:
    rows = [row for each in counts for row in _holders(each, "team", each.setup.team_names)]
    note = "A team's score is the mean of its seats'."
    return [win_rate_chart("team", rows), _table("team", rows, note)] if rows else []


def matchup(summary: Summary, role: int, other: int, comparisons: int = 1) -> Estimate:
    pairs = list(combinations(range(len(summary.setup.roles)), 2))
    place = pairs.index((min(role, other), max(role, other)))
    found = summary.estimate("role_matchups", place, comparisons=comparisons)
    return found if role < other or summary.setup.is_cooperative else found.complement()


def on_matchups(summary: Summary) -> list[str]:
    """Count the uneven match-ups, and name one without claiming that it is the most uneven."""
    roles = summary.setup.roles
    if summary.setup.is_cooperative or len(roles) < 3:
        return []
    pairs = permutations(range(len(roles)), 2)
    count = pair_count(len(roles))
    shares = {pair: matchup(summary, *pair, count) for pair in pairs}
    uneven = [pair for pair, share in shares.items() if share.low > EVEN]
    if not uneven:
        return ["No match-up of two roles is detectably uneven."]
    role, other = max(uneven, key=lambda pair: shares[pair].low)
    verb = "are" if len(uneven) > 1 else "is"
    return [
        f"Of the {count} match-ups, {len(uneven)} {verb} uneven. Where "
        f"{roles[role]} meets {roles[other]}, {roles[role]} takes "
        f"{matchup(summary, role, other)} of their wins."
    ]


def _heat_map(summary: Summary, several: bool) -> Chart:
    setup = summary.setup
    places = range(len(summary.setup.roles))
    return HeatMap(
        "matchups" + (f"_{setup.players}" if several else ""),
        ("Pairs of roles" if setup.is_cooperative else "Match-ups")
        + (f", {setup.players} players" if several else ""),
        [[undefined("rate") if a == b else matchup(summary, a, b) for b in places] for a in places],
        setup.roles,
        setup.roles,
        "",
        "with" if setup.is_cooperative else "against",
        "chance of winning" if setup.is_cooperative else "the row's share of their wins",
        summary.fair_share() if setup.is_cooperative else EVEN,
    )


def roles(counts: Sequence[Summary]) -> list[Section]:
    rows = [row for each in counts for row in _holders(each, "role", each.setup.roles)]
    if not rows:
        return []
    telling = [each for each in counts if metrics.win_rates(metrics.role_metrics(each.setup))]
    meeting = [each for each in telling if each.setup.players > 1]
    names = counts[0].setup.roles
    pairs = [
        {"players": each.setup.players, "name": names[a], "against": names[b]}
        | {"win_share": matchup(each, a, b)}
        for each in meeting
        for a, b in permutations(range(len(names)), 2)
    ]
    note = "Of the games in which the two are rivals and either wins."
    headings = {"name": "role"}
    if counts[-1].setup.is_cooperative:
        note = "Of the games in which both are in play."
        headings |= {"against": "with", "win_share": "chance of winning"}
    drawn = [row for row in rows if row["players"] in [each.setup.players for each in telling]]
    by_role = "Each role holds each seat, and is played by each strategy, equally often."
    parts: list[ResultTable | Chart] = [
        *([win_rate_chart("role", drawn)] if drawn else []),
        _table("role", rows, by_role, () if telling else ("win_rate", "fair_share")),
        *(_heat_map(each, len(counts) > 1) for each in meeting),
        ResultTable(
            "matchups", pairs, "Every pair of roles", note, headings=headings, in_terminal=False
        ),
    ]
    return [Section("Roles", parts)]
