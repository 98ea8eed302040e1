"""The cards on how games go: what skill is worth, whether it stays close, and who played."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from meeplesim._src.analysis.experiments.review import notes
from meeplesim._src.analysis.experiments.review.seat_cards import (
    NOTABLE_GAP,
    ON_INTERVALS,
    chart_by_count,
    with_count,
)
from meeplesim._src.analysis.experiments.review.studies import (
    MOST_MARKS,
    ReviewStudies,
    without_file_name,
)
from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.findings.sentences import players_text, with_players
from meeplesim._src.analysis.output.cards import Card, Link, Status
from meeplesim._src.analysis.output.charts import Intervals, Mark
from meeplesim._src.analysis.panel import telling
from meeplesim._src.analysis.panel.telling import whole_percent
from meeplesim._src.analysis.stats.estimates import percent
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.skill.study import Skill

_SELDOM = 0.1
_OPEN, _DECIDED = 0.5, 0.7
"""Thresholds for the halfway leader's win rate, where 0 is a fair share and 1 is every win."""


def _nearest(review: ReviewStudies, counts: Sequence[Summary]) -> Summary:
    return min(counts, key=lambda each: abs(each.setup.players - review.notes.players))


def chance(review: ReviewStudies) -> Iterator[Card]:
    """Yield the card on how often a solo or cooperative game is won."""
    counts = review.counts
    if not counts or not all(each.setup.is_cooperative for each in counts):
        return
    question, measure, axis = "How often is it won?", "win_chance", "chance of winning"
    if not counts[0].setup.has_wins:
        question, measure, axis = "What do players score?", "mean_score", "mean score"
    found = [(s.setup.players, s.estimate(measure, comparisons=len(counts))) for s in counts]
    ends = sentences.bare(*sorted((each for _, each in found), key=lambda each: each.value))
    status: Status = "info"
    advice = "Decide whether that is the challenge that you want. People may do better or worse."
    if any(each.is_share and each.low > 1 - _SELDOM for _, each in found):
        status, advice = "look", "Good players nearly always win. Try making it harder."
    is_hopeless = any(each.is_share and each.high < _SELDOM for _, each in found)
    if is_hopeless:
        status, advice = "look", "Even good players seldom win. Try making it easier."
    own = {"players": review.notes.players, "nudge": True, "metrics": measure}
    card = Card(
        topic="chance",
        question=question,
        status=status,
        answer=" to ".join(dict.fromkeys([ends[0], ends[-1]])),
        explanation="; ".join(f"{players_text(n)}: {each}" for n, each in found) + ".",
        advice=advice,
        command=review.command("To see which options move it", "compare", notes.OPTIONS, **own),
        details=[ON_INTERVALS, "Unless the game was solved, better play may do better still."],
        evidence=Link("Who wins", notes.SEATS),
        chart=chart_by_count("chance", axis.capitalize(), axis, found),
        urgency=1,
    )
    doubt = review.doubt(review.notes.players)
    yield review.unsettled(card, doubt) if doubt and is_hopeless else card


def skill(review: ReviewStudies) -> Iterator[Card]:
    if not (study := review.get(notes.SKILL, Skill)):
        return
    steps = [step for step in study._steps if len(step.labels) > 1]
    top = study._steps[-1]
    shown = [step for step in steps if step.edge.low > 0]
    explanation = "There is only one player to try."
    if steps:
        step = (shown or steps)[-1]
        better, weaker = map(without_file_name, step.labels)
        explanation = without_file_name(step.on_wins())
        if step.win_rate.is_share:
            explanation = (
                f"In one seat, with {weaker} in the others, {better} wins "
                f"{whole_percent(step.win_rate.value)} of its games, where "
                f"{percent(step.fair_share)} would be a fair share."
            )
    if (cards := top.shares["cards"]).defined:
        explanation += (
            f" The luck of the deal explains {whole_percent(max(cards.value, 0))} of the variation "
            "in their scores."
        )
    marks = [
        Mark(step.lineup.replace(notes.TRAINED, "trained"), step.win_rate, "", step.fair_share)
        for step in steps[-MOST_MARKS:]
    ]
    card = Card(
        topic="skill",
        question="Does skill pay?",
        status="fine",
        answer="Yes, better play wins",
        explanation=explanation,
        advice="Decide whether that mix of skill and luck suits the people who will play.",
        command=review.command(
            "To see it at every player count", "skill", players="all", master="master" in top.labels
        ),
        details=[without_file_name(step.on_wins()).replace("One the ", "One ") for step in steps],
        evidence=Link("Skill", notes.SKILL),
        chart=Intervals("skill", "Each player among weaker ones", marks, "win rate", "fair share"),
    )
    if shown:
        yield card
    elif doubt := review.doubt(review.notes.players):
        yield review.unsettled(card, doubt)
    elif all(step.edge.high < NOTABLE_GAP for step in steps):
        advice = "If careless play should lose here, make a good choice pay more."
        yield replace(card, status="look", answer="Hardly, against careless players", advice=advice)
    else:
        yield review.unsettled(card, "there were too few games to show a difference")


def _decidedness(summary: Summary, comparisons: int) -> tuple[float, float]:
    fair = sentences.by_chance(summary)
    rate = summary.estimate("leader_wins", comparisons=comparisons)
    return (rate.low - fair) / (1 - fair), (rate.high - fair) / (1 - fair)


def closeness(review: ReviewStudies) -> Iterator[Card]:
    if not (contests := [each for each in review.counts if not each.setup.is_cooperative]):
        return
    counts = [each for each in contests if each.estimate("leader_wins").is_bounded]
    counts = [each for each in counts if sentences.by_chance(each) < 1]
    ends = {summary.setup.players: _decidedness(summary, len(counts)) for summary in counts}
    decided = [s for s in counts if ends[s.setup.players][0] > _DECIDED]
    unclear = [s for s in counts if ends[s.setup.players][1] >= _DECIDED]
    main = _nearest(review, decided or unclear or counts or contests)
    players = main.setup.players
    pick = "comeback" if counts else "closest"
    margins = [(each.setup.players, each.estimate("winning_margin")) for each in contests]
    card = Card(
        topic="closeness",
        question="Does it stay close?",
        status="info",
        answer="The score does not tell until the end",
        explanation="Nobody leads on points at halfway, so the score cannot show who is ahead.",
        advice="Nothing needs changing. Watch a game to see how it unfolds.",
        command=review.command(
            "To watch a game", "replay", notes.MOVES, players=players, pick=pick
        ),
        details=[f"{with_count(main)}: {sentences.on_endings(main)[0]}"],
        evidence=Link("How games unfold", notes.SEATS),
        chart=chart_by_count("closeness", "The winning margin", "points ahead", margins),
    )
    if not counts:
        yield card
        return
    leader, last = main.estimate("leader_wins"), main.estimate("comeback_rate")
    too_often = sentences.by_chance(main) + _DECIDED * (1 - sentences.by_chance(main))
    marks = [
        Mark(players_text(s.setup.players), s.estimate(measure), series, sentences.by_chance(s))
        for s in counts
        for measure, series in (("leader_wins", "leader"), ("comeback_rate", "last"))
    ]
    explanation = (
        f"{with_count(main)}, whoever leads at halfway wins {whole_percent(leader.value)} of games"
    )
    if last.defined:
        explanation += f", and whoever is last at halfway wins {whole_percent(last.value)}"
    card = replace(
        card,
        status="fine" if all(high < _OPEN for _, high in ends.values()) else "info",
        answer="The leader at halfway can still be caught",
        explanation=f"{explanation}. Chance would give {percent(sentences.by_chance(main))}.",
        details=[
            *(
                f"{with_count(each)}: {told}"
                for each in counts
                for told in sentences.on_leads(each)
            ),
            f"{with_count(main)}, it needs a look if the leader is shown to win over "
            f"{whole_percent(too_often)} of games.",
        ],
        chart=Intervals("closeness", "Who wins, by place at halfway", marks, "win rate", "chance"),
    )
    if doubt := review.doubt(players):
        yield review.unsettled(card, doubt, players)
    elif decided:
        where = "" if decided == counts else f" {with_players([s.setup.players for s in decided])}"
        advice = "Try making late turns worth more, or helping whoever is behind."
        yield replace(
            card, status="look", answer=f"It is mostly decided by halfway{where}", advice=advice
        )
    elif unclear:
        yield review.unsettled(card, "the leader's win rate may or may not be too high", players)
    else:
        yield card


def soundness(review: ReviewStudies) -> Iterator[Card]:
    if not (inquiries := list(review.inquiries.values())):
        return
    doubted = [each for each in inquiries if each.doubt]
    told = (doubted or [max(inquiries, key=lambda e: e.attack.gain.value if e.attack else -1)])[0]
    against = "master" if "master" in told.voters else None
    own: dict[str, Any] = {"players": told.players, "against": against, "save": "bot.npz"}
    answer = "Yes, they are hard to exploit"
    if told.solution:
        answer = "Yes, the game was solved exactly"
    elif not told.attack:
        answer = "Several of them agree"
    card = Card(
        topic="players",
        question="Are the computer players good enough to judge by?",
        status="fine" if told.attack or told.solution else "info",
        answer=answer,
        explanation=f"With {players_text(told.players)}: {telling.on_panel(told)}",
        advice="If you know a strong way to play, add it as a computer player with -s.",
        command=review.command("To train a player for longer", "train", **own),
        details=[f"With {players_text(e.players)}: {telling.on_panel(e)}" for e in inquiries],
        evidence=Link(telling.THE_PANEL, notes.SEATS),
        chart=telling.attacks_chart(inquiries),
        urgency=3,
    )
    yield review.unsettled(card, told.doubt, told.players) if doubted else card
