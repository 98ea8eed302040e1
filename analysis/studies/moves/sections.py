"""The tables and figures of `moves`."""

from collections.abc import Sequence
from typing import Any

from meeplesim._src.analysis.output.charts import Chart, Intervals, Mark, Panels
from meeplesim._src.analysis.output.document import Section
from meeplesim._src.analysis.output.tables import ResultTable
from meeplesim._src.analysis.panel import telling
from meeplesim._src.analysis.stats.estimates import percent
from meeplesim._src.analysis.studies.moves.evidence import (
    FEWEST_HANDS,
    Evidence,
    HandResult,
    KindResult,
)
from meeplesim._src.analysis.studies.moves.sentences import NOTABLE, READING_NOTE
from meeplesim._src.sim.basics.spelling import folded

_MOST_ROWS_IN_TERMINAL = 24
_MOST_PANELS = 12
_COMMON = 0.01
_WORTH = "worth in win rate"
_HEADINGS = {"win_rate_when_taken": "wins when taken (not causal)", "worth_points": "in points"}


def _row(evidence: Evidence, kind: KindResult) -> dict[str, Any]:
    return {
        "players": kind.players,
        "kind": kind.name,
        "split": kind.split,
        "value": kind.value,
        "offered": kind.count("offered"),
        "taken": kind.count("taken"),
        "no_choice": kind.count("no_choice"),
        "pick_rate": kind.estimate("pick_rate"),
        "win_rate_when_taken": kind.estimate("win_when_taken"),
        "worth": kind.worth(),
        "worth_points": kind.worth(of="points"),
        "always": kind.always(),
        "verdict": evidence.verdict(kind),
        "replaced": kind.count("barred_replaced"),
        "stood": kind.count("barred_stood"),
    }


def _kinds_table(
    evidence: Evidence, name: str, kinds: Sequence[KindResult], title: str, **more: Any
) -> ResultTable:
    rows = [_row(evidence, kind) for kind in kinds]
    shown = ("players", "kind", "pick_rate", "win_rate_when_taken", "worth", "always", "verdict")
    hidden = [key for row in rows[:1] for key in row if key not in shown]
    return ResultTable(name, rows, title, hidden=hidden, headings=_HEADINGS, **more)


def _counts_table(kinds: Sequence[KindResult]) -> ResultTable:
    rows = [
        {"players": kind.players, "kind": kind.name}
        | {name: kind.count(name) for name in ("offered", "taken", "no_choice")}
        | {name: kind.count(f"barred_{name}") for name in ("replaced", "stood")}
        for kind in kinds
    ]
    note = (
        "The first three count decisions in free play; with no choice, nothing else was legal. The "
        "others count those of a barred seat: its move was replaced by its next-best one, "
        "or stood because nothing else was legal."
    )
    return ResultTable("counts", rows, "How often", note, in_terminal=False)


def _marks(evidence: Evidence, kinds: Sequence[KindResult]) -> list[Mark]:
    marks = []
    for kind in (kind for kind in kinds if kind.choices and kind.worth().defined):
        label = kind.value or kind.name
        again = evidence.repeat(kind)
        if len(evidence.counts) > 1:
            marks.append(Mark(label, kind.worth(), f"{kind.players} players", 0))
            continue
        for each in filter(None, (kind, again)):
            if each.worth().defined:
                marks.append(Mark(label, each.worth(), each.outcome.setups[0].labels[0], 0))
    return marks


def _worth_charts(evidence: Evidence) -> tuple[list[Chart], list[Chart]]:
    """Return the chart of the whole kinds, and a chart for each split."""
    charts: dict[str, Chart] = {}
    for split in dict.fromkeys(kind.split for kind in evidence.kinds):
        if marks := _marks(evidence, [kind for kind in evidence.kinds if kind.split == split]):
            title = f"What a seat loses when barred: {split or 'each kind of move'}"
            by = split.rpartition(" by ")[2].replace("_", " ")
            charts[split] = Intervals(folded(split) or "worth", title, marks, _WORTH, label_axis=by)
    return [charts.pop("")] if "" in charts else [], list(charts.values())


def _picks(evidence: Evidence) -> ResultTable:
    kinds = [kind for kind in evidence.kinds if kind.split in kind.outcome.purpose.card_splits]
    splits = list(dict.fromkeys(kind.split for kind in kinds))
    kinds.sort(key=lambda kind: (kind.players, splits.index(kind.split), -kind.worth().value))
    columns = ("pick_rate", "win_rate_when_taken", "worth", "worth_points", "verdict")
    rows = [
        {"players": kind.players, "move": kind.split.rpartition(" by ")[0], "card": kind.value}
        | {key: value for key, value in _row(evidence, kind).items() if key in columns}
        for kind in kinds
    ]
    return ResultTable(
        "picks",
        rows,
        "Each card's pick rate and worth",
        "The pick rate is the share of the decisions at which it was one of several choices.",
        hidden=["move"] if len(splits) < 2 else [],
        signed=["worth_points"],
        headings=_HEADINGS,
    )


def _second_level(evidence: Evidence) -> ResultTable:
    rows = [
        {
            "players": kind.players,
            "kind": kind.name,
            "second_level": evidence.second_level,
            "worth": kind.worth(),
            "verdict": evidence.verdict(kind),
            "second_pick_rate": again.estimate("pick_rate"),
            "second_worth": again.worth(),
            "second_verdict": evidence.habit(again),
        }
        for kind in evidence.kinds
        if (again := evidence.repeat(kind))
    ]
    level = evidence.second_level
    headings = {
        f"second_{key}": f"{key.replace('_', ' ')}, {level}"
        for key in ("pick_rate", "worth", "verdict")
    }
    hidden = ["second_level"]
    return ResultTable("second_level", rows, hidden=hidden, headings=headings, in_terminal=False)


def _held_table(name: str, title: str, holdings: Sequence[HandResult]) -> ResultTable:
    rows = [
        {"players": each.players}
        | ({"card": each.name} if each.is_card else {"hand": each.name, "amount": each.amount})
        | {"held": each.estimate("share"), "worth": each.estimate("win")}
        | {"worth_points": each.estimate("points")}
        for each in holdings
    ]
    return ResultTable(
        name, rows, title, signed=["worth_points"], headings=_HEADINGS, in_terminal=False
    )


def _at_the_deal(evidence: Evidence) -> Section:
    def mark(each: HandResult, label: str) -> Mark:
        series = f"{each.players} players" if len(evidence.counts) > 1 else ""
        return Mark(label, each.estimate("win"), series, 0)

    cards = [each for each in evidence.holdings if each.is_card]
    hands = [each for each in evidence.holdings if not each.is_card]
    # A rare hand's wide interval would flatten the rest.
    common = [each for each in hands if each.estimate("share").value >= _COMMON]
    panels = [
        Intervals("", name, [mark(h, h.amount) for h in common if h.name == name], _WORTH)
        for name in dict.fromkeys(each.name for each in common)
    ]
    marks = [mark(each, each.name) for each in cards]
    intro = (
        "The win rate of the hands that have it, less that of the same seat's hands that lack it; "
        "points are the lead over the average rival. The deal is random, so this is causal. Only "
        f"the game's first deal counts. What about {FEWEST_HANDS} hands or fewer had, or lacked, "
        f"is left out. The figure shows hands that come up {percent(_COMMON)} of the time or more."
    )
    parts: list[ResultTable | Chart] = []
    if marks:
        parts.append(Intervals("cards", "What a card at the deal is worth", marks, _WORTH))
    parts.append(_held_table("cards", "Cards", cards))
    if panels:
        parts.append(Panels("hands", "What a hand at the deal is worth", panels[:_MOST_PANELS]))
    parts.append(_held_table("hands", "Kinds of hand", hands))
    return Section("At the deal", parts, intro)


def sections(evidence: Evidence) -> list[Section]:
    kinds = evidence.kinds
    picks = _picks(evidence)
    whole, by_split = _worth_charts(evidence)
    is_short = len(kinds) <= _MOST_ROWS_IN_TERMINAL and not picks.rows
    main = [kind for kind in kinds if not kind.split or evidence.habit(kind) in NOTABLE]
    title = "The whole kinds, and the parts that stand out"
    shown = {"in_terminal": not is_short, "in_report": not is_short}
    highlights = _kinds_table(evidence, "highlights", main, title, **shown)
    everything = _kinds_table(evidence, "moves", kinds, "Every kind", in_terminal=is_short)
    return [
        telling.moves_section(evidence.inquiries),
        Section("What each kind of move is worth", [*whole, highlights, picks], READING_NOTE),
        Section("By argument and situation", by_split),
        _at_the_deal(evidence),
        Section("In full", [everything, _counts_table(kinds)]),
        Section("At a second level of skill", [_second_level(evidence)]),
        telling.panel_section(evidence.inquiries, has_wins=True),
    ]
