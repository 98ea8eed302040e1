"""Tells what a panel found: its sentences, tables and figures."""

from collections.abc import Sequence
from typing import Any

from meeplesim._src.analysis.findings.sentences import counted, joined, players_text
from meeplesim._src.analysis.output.charts import Intervals, Mark
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.panel.inquiry import MEANINGS, Finding, Inquiry
from meeplesim._src.analysis.stats.estimates import Estimate, Unit, interval, percent, undefined
from meeplesim._src.sim.learn.arena import Mean

THE_PANEL = "The panel"
MOVES_ON_TRIAL = "Moves on trial"
SOURCES_ON_TRIAL = "Sources of points"
_MOST_MARKS = 24
_TRIALS = {
    "use": "trained to use it",
    "always": "trained always to take it",
    "avoid": "trained without it",
}
SOLVED = (
    "Every position was searched. A move is dead if it is sometimes worse than the other moves "
    "and never better, and dominant if it is sometimes better and never worse."
)


def as_estimate(mean: Mean | None, unit: Unit = "rate") -> Estimate:
    if mean is None:
        return undefined(unit)
    return interval(mean.value, mean.error**2, mean.games, unit)


def whole_percent(share: float) -> str:
    """Rounded for a first reading, but never to 0% or 100% if it is not that."""
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def source_name(name: str) -> str:
    return name.replace("_", " ")


def on_panel(inquiry: Inquiry) -> str:
    """Who votes, and how well they stand up to an attack."""
    if inquiry.untrainable:
        return f"Only {inquiry.voters[0]} played: {inquiry.doubt}."
    told = f"The panel is {joined(inquiry.voters)}."
    if beaten := [each.name for each in inquiry.standings if not each.votes]:
        told += f" It clearly beats {joined(beaten)}."
    if not inquiry.is_random_beaten:
        told = f"The panel is {joined(inquiry.voters)}. It does not clearly beat random moves."
    for winner in inquiry.joined:
        told += f" An earlier panel lost to {winner}, so new members were trained from that one."
    if inquiry.solution:
        positions = counted(inquiry.solution.positions, "position")
        return f"{told} The game's {positions} were also searched in full."
    if inquiry.attack and inquiry.baseline:
        wins = whole_percent(inquiry.attack.result.value)
        usual = percent(inquiry.baseline.value)
        told += f" Among the panel, {inquiry.attack.by} wins {wins}, where {usual} is a fair share."
    return told


def on_finding(finding: Finding, inquiry: Inquiry, *, is_source: bool = False) -> str:
    """The evidence for one verdict."""
    name = finding.name
    share = whole_percent(finding.share)
    if is_source:
        name = source_name(name)
        told = f"The panel gets {share} of its points from {name}."
    elif inquiry.solution and finding.verdict == "dead":
        return f"With perfect play, {name} is never better than another move, and sometimes worse."
    elif inquiry.solution and finding.verdict == "dominant":
        return f"With perfect play, {name} is never worse than another move, and sometimes better."
    else:
        told = f"The panel chooses {name} in {share} of its chances."
    if finding.trials and inquiry.baseline:
        rates = [f"{_TRIALS[t.aim]} wins {whole_percent(t.result.value)}" for t in finding.trials]
        told += f" A player {', and one '.join(rates)}"
        told += f", where the panel's own players win {whole_percent(inquiry.baseline.value)}."
    return told


def _standings(inquiries: Sequence[Inquiry], has_wins: bool) -> ResultTable:
    figure = "win_rate" if has_wins else "mean_score"
    rows = [
        {
            "players": inquiry.players,
            "member": each.name,
            "origin": each.origin,
            "hardest_rival": each.hardest_rival,
            figure: as_estimate(each.result, "rate" if has_wins else "points"),
            "votes": each.votes,
        }
        for inquiry in inquiries
        for each in inquiry.standings
    ]
    note = (
        "Each member holds one seat among copies of each other member, and its worst result is "
        "shown. One that is clearly beaten has no vote, and nor has random."
    )
    if not any(row["hardest_rival"] for row in rows):
        note = "Each member holds every seat. One that is clearly behind the best has no vote."
        return ResultTable("panel", rows, "Its members", note, hidden=["hardest_rival"])
    return ResultTable("panel", rows, "Its members", note)


def _attacks(inquiries: Sequence[Inquiry]) -> ResultTable:
    rows = [
        {
            "players": each.players,
            "attacker": each.attack.by,
            "win_rate": as_estimate(each.attack.result),
            "gain": as_estimate(each.attack.gain, "rate_difference"),
        }
        for each in inquiries
        if each.attack
    ]
    note = (
        "The gain is over a fair share. Sound play would leave none. It is the least by which the "
        "panel can be exploited: a longer training may find more."
    )
    return ResultTable("attacks", rows, "How far it is from sound", note)


def attacks_chart(inquiries: Sequence[Inquiry]) -> Intervals | None:
    marks = [
        Mark(players_text(each.players), as_estimate(each.attack.gain, "rate_difference"), "", 0)
        for each in inquiries
        if each.attack
    ]
    axis = "win rate above a fair share"
    return Intervals("players", "What an attacker gains", marks, axis) if marks else None


def panel_section(inquiries: Sequence[Inquiry], has_wins: bool) -> Section:
    return Section(THE_PANEL, [_standings(inquiries, has_wins), _attacks(inquiries)])


def meanings(findings: Sequence[Finding]) -> str:
    given = {each.verdict for each in findings}
    return " ".join(f"{v.capitalize()}: {text}." for v, text in MEANINGS.items() if v in given)


def _trials_row(finding: Finding) -> dict[str, Any]:
    return {
        "using": as_estimate(finding.trial("use")),
        "always": as_estimate(finding.trial("always")),
        "without": as_estimate(finding.trial("avoid")),
        "verdict": finding.verdict,
    }


def _trials_table(name: str, rows: list[dict[str, Any]], note: str) -> ResultTable:
    headings = {
        "using": "wins, trained to use it",
        "always": "wins, trained always to",
        "without": "wins, trained without",
    }
    untried = [key for key in headings if not any(row[key].defined for row in rows)]
    shares = ("pick_rate", "share")
    readable = [
        {key: whole_percent(v) if key in shares else v for key, v in row.items()} for row in rows
    ]
    shown = ResultTable("", readable, hidden=untried, headings=headings)
    return ResultTable(name, rows, note=note, shown_as=shown)


def shares_chart(name: str, title: str, findings: Sequence[Finding], axis: str) -> Intervals:
    marks = [
        Mark(source_name(each.name), Estimate(each.share, each.share, each.share, "rate"))
        for each in findings[:_MOST_MARKS]
    ]
    return Intervals(name, title, marks, axis)


def moves_section(inquiries: Sequence[Inquiry]) -> Section:
    rows = [
        {"players": inquiry.players, "kind": each.name, "pick_rate": each.share} | _trials_row(each)
        for inquiry in inquiries
        for each in inquiry.moves
    ]
    note = meanings([each for inquiry in inquiries for each in inquiry.moves])
    if all(inquiry.solution for inquiry in inquiries if inquiry.moves):
        note = SOLVED
    return Section(MOVES_ON_TRIAL, [_trials_table("trials", rows, note)])


def sources_section(inquiries: Sequence[Inquiry]) -> Section:
    rows = [
        {"players": inquiry.players, "source": each.name, "share": each.share} | _trials_row(each)
        for inquiry in inquiries
        for each in inquiry.sources
    ]
    note = meanings([each for inquiry in inquiries for each in inquiry.sources])
    return Section(SOURCES_ON_TRIAL, [_trials_table("sources", rows, note)])
