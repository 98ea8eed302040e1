"""The cards on whether the seats, the teams and the roles are fair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from meeplesim._src.analysis.experiments.review import notes
from meeplesim._src.analysis.experiments.review.studies import (
    MOST_MARKS,
    ReviewStudies,
    without_file_name,
)
from meeplesim._src.analysis.findings import metrics, sentences
from meeplesim._src.analysis.findings.players import figure_source
from meeplesim._src.analysis.findings.sentences import joined, players_text, with_players
from meeplesim._src.analysis.output.cards import Card, Link, Status
from meeplesim._src.analysis.output.charts import Intervals, Mark
from meeplesim._src.analysis.panel.telling import whole_percent
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.skill.beginners import on_beginners
from meeplesim._src.analysis.studies.skill.study import Skill

NOTABLE_GAP = 0.03
"""A larger gap in win rate between the best and the worst seat, team or role needs a look."""
_NARROW = 0.04
"""A win rate whose interval is no wider than this is settled."""
ON_INTERVALS = (
    "Each interval covers the figure whichever of the panel's players sit at the table, and the "
    "luck of the deal beyond that. A seat's interval also covers what a player won there who was "
    "trained to exploit the others."
)


def chart_by_count(
    name: str, title: str, axis: str, values: Sequence[tuple[int, Estimate]]
) -> Intervals:
    marks = [Mark(players_text(players), each, "", 0) for players, each in values]
    return Intervals(name, title, marks, axis)


def with_count(summary: Summary) -> str:
    return f"With {players_text(summary.setup.players)}"


@dataclass(frozen=True)
class _Fairness:
    """The win rates of the seats, the teams or the roles at one player count."""

    summary: Summary
    names: list[str]
    rates: list[Estimate]
    gap: Estimate
    fair: float
    doubt: str
    is_solved: bool

    @property
    def players(self) -> int:
        return self.summary.setup.players

    @property
    def has_kingmaker(self) -> bool:
        return self.is_solved and any(rate.high - rate.low > _NARROW for rate in self.rates)

    @property
    def status(self) -> Status:
        """The card's status. The whole interval must lie on one side for "fine" or for "look"."""
        if self.doubt or not self.gap.is_bounded:
            return "unsettled"
        if self.gap.low > NOTABLE_GAP or self.has_kingmaker:
            return "look"
        if self.gap.high < NOTABLE_GAP:
            return "fine"
        is_narrow = all(rate.high - rate.low <= _NARROW for rate in self.rates)
        return "info" if is_narrow else "unsettled"

    @property
    def ends(self) -> tuple[int, int]:
        """The indexes of the best and the worst win rate."""
        order = sorted(range(len(self.rates)), key=lambda place: -self.rates[place].value)
        return order[0], order[-1]

    def in_words(self) -> str:
        best, worst = self.ends
        opening = f"{with_count(self.summary)}{' and perfect play' if self.is_solved else ''}"
        high, low = (whole_percent(self.rates[place].value) for place in self.ends)
        if self.has_kingmaker:
            return f"{opening}, a player who cannot gain anything decides which other player wins."
        if high == low:
            return (
                f"{opening}, each wins about {high} of its games, and {percent(self.fair)} is fair."
            )
        return (
            f"{opening}, {self.names[best]} wins {high} of its games and {self.names[worst]} wins "
            f"{low}, where {percent(self.fair)} would be fair."
        )

    def in_figures(self) -> str:
        each = [f"{name} wins {rate}" for name, rate in zip(self.names, self.rates, strict=True)]
        return f"{with_count(self.summary)}, {joined(each)}. The widest gap is {self.gap}."


def _fairness(review: ReviewStudies, summary: Summary, group: str, counts: int) -> _Fairness:
    setup = summary.setup
    read = {
        "seat": metrics.seat_metrics,
        "team": metrics.team_metrics,
        "role": metrics.role_metrics,
    }
    entries = metrics.win_rates(read[group](setup))
    inquiry = review.inquiries.get(setup.players)
    return _Fairness(
        summary,
        names=[entry.of for entry in entries],
        rates=[entry.estimate(summary) for entry in entries],
        gap=summary.estimate(f"{group}_gap", comparisons=counts),
        fair=summary.fair_share(f"{group}_win_rate"),
        doubt=review.doubt(setup.players),
        is_solved=bool(inquiry and inquiry.solution) and group != "role",
    )


def _advice_on_unfairness(review: ReviewStudies, worst: _Fairness, group: str) -> dict[str, Any]:
    best, last = (worst.names[place] for place in worst.ends)
    if "seat_bonus" in worst.summary.setup.rules and group == "seat":
        own = {"targets": "seats", "vary": "seat_bonus=0..20"}
        command = review.command("To find a fair bonus", "balance", players=worst.players, **own)
    else:
        own = {"metrics": f"{group}_gap"}
        label = "To see which options narrow the gap"
        command = review.command(
            label, "compare", notes.OPTIONS, players=worst.players, nudge=True, **own
        )
    advice = f"Try giving {last} a head start, or taking something from {best}."
    if worst.has_kingmaker:
        advice = "Try giving a player who cannot win something else to play for."
    return {"advice": advice, "command": command}


def _nearly(found: _Fairness) -> str:
    return "Nearly: there is a small gap" if found.gap.low > 0 else "Nearly: a gap is possible"


def _fairness_card(
    review: ReviewStudies, found: Sequence[_Fairness], group: str, what: str
) -> Card:
    order = ["fine", "info", "unsettled", "look"]
    worst = max(found, key=lambda each: (order.index(each.status), each.gap.low, each.gap.value))
    alike = [each.players for each in found if each.status == worst.status]
    where = "" if len(alike) == len(found) else f" {with_players(alike)}"
    points = f"{100 * NOTABLE_GAP:g} points of win rate"
    answers = {
        "fine": f"Yes, to within {points}",
        "info": _nearly(worst) + where,
        "look": f"Not{where}" if where else "No",
    }
    if len(found) > 1:
        gaps = [(each.players, each.gap) for each in found]
        chart = chart_by_count(
            what, f"The gap between the {what}", "best win rate minus worst", gaps
        )
    else:
        marks = [Mark(n, r, "", worst.fair) for n, r in zip(worst.names, worst.rates, strict=True)]
        chart = Intervals(what, f"The {what}' win rates", marks[: 2 * MOST_MARKS], "win rate")
    topic = "roles" if group == "role" else "seats"
    card = Card(
        topic=topic,
        question=f"Are the {what} fair?",
        status=worst.status,
        answer=answers.get(worst.status, ""),
        explanation=worst.in_words(),
        advice="Nothing needs changing. A gap this small is hard to notice at a table.",
        command=review.command("To try other players", "simulate", players="all"),
        details=[
            *(each.in_figures() for each in found),
            f"It needs a look if the gap is shown to be over {points}. {ON_INTERVALS}",
        ],
        evidence=Link("Roles" if group == "role" else "Who wins", notes.SEATS),
        chart=replace(chart, name=topic),
        urgency=1 + worst.gap.value if worst.gap.defined else 1,
    )
    if worst.status == "look":
        return replace(card, **_advice_on_unfairness(review, worst, group))
    if worst.status != "unsettled":
        return card
    reason = worst.doubt or "there were too few games"
    if not worst.doubt and worst.gap.is_bounded:
        low, high = (f"{100 * end:.0f}" for end in (worst.gap.low, worst.gap.high))
        reason = f"the true gap could be anything from {low} to {high} points of win rate"
    card = review.unsettled(card, reason, worst.players)
    explanation = card.explanation
    if uneven := [each for each in found if each.status != "unsettled" and each.gap.low > 0]:
        edges = [f"{each.names[each.ends[0]]} with {players_text(each.players)}" for each in uneven]
        explanation += f" A small but real edge goes to {joined(edges)}."
    return replace(card, answer=f"Unsettled{where}", explanation=explanation)


def sides(review: ReviewStudies) -> Iterator[Card]:
    if counts := [each for each in review.counts if sentences.on_seats(each)]:
        groups = ["team" if each.setup.team_names else "seat" for each in counts]
        found = [_fairness(review, s, g, len(counts)) for s, g in zip(counts, groups, strict=True)]
        what = joined([f"{group}s" for group in sorted(set(groups))])
        yield _fairness_card(review, found, groups[-1], what)


def roles(review: ReviewStudies) -> Iterator[Card]:
    if counts := [each for each in review.counts if sentences.on_roles(each)]:
        found = [_fairness(review, each, "role", len(counts)) for each in counts]
        yield _fairness_card(review, found, "role", "roles")


def beginners(review: ReviewStudies) -> Iterator[Card]:
    study = review.get(notes.SKILL, Skill)
    for steady, erring in study._without_and_with_mistakes if study else ():
        (summary,) = erring.summary
        group = "team" if summary.setup.team_names else "seat"
        found = replace(_fairness(review, summary, group, 1), doubt="", is_solved=False)
        answers = {"fine": "Yes", "info": _nearly(found), "look": "No"}
        pairs = zip(found.names, found.rates, strict=True)
        marks = [Mark(name, rate, "", found.fair) for name, rate in pairs]
        card = Card(
            topic="beginners",
            question=f"Are the {group}s fair among beginners?",
            status=found.status,
            answer=answers.get(found.status, ""),
            explanation=f"{found.in_words()} These beginners make a good player's second-best "
            f"move at {percent(erring.purpose.mistakes)} of their choices.",
            advice="Nothing needs changing. People make other mistakes, so watch for it in play.",
            command=review.command("To see it at every player count", "skill", players="all"),
            details=[without_file_name(on_beginners(steady, erring)), found.in_figures()],
            evidence=Link("Beginners", notes.SKILL),
            chart=Intervals(
                "beginners",
                "Win rates among beginners",
                marks,
                "win rate",
                "fair share",
                source=figure_source([summary.setup], summary.games),
            ),
        )
        if found.status == "look":
            best, worst = (found.names[place] for place in found.ends)
            advice = f"Let the newest player take {best}, and the most experienced take {worst}."
            yield replace(card, advice=advice)
        elif found.status == "unsettled":
            yield review.unsettled(card, "there were too few different games")
        else:
            yield card
