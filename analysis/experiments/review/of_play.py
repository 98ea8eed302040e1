"""The cards on how games go: who wins, what skill is worth, and whether it stays close."""

from collections.abc import Iterator, Sequence

from meeplesim._src.analysis.conduct.wording import with_players
from meeplesim._src.analysis.experiments.review import notes
from meeplesim._src.analysis.experiments.review.dossier import (
    MOST_MARKS,
    Dossier,
    make_card,
    plainly,
)
from meeplesim._src.analysis.findings import sentences
from meeplesim._src.analysis.findings.metrics import role_metrics, win_rates
from meeplesim._src.analysis.output.cards import Card
from meeplesim._src.analysis.output.charts import Intervals, Mark
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.simulate.study import Simulation
from meeplesim._src.analysis.studies.skill.study import Skill

NOTABLE_GAP, SMALL_GAP, _SELDOM = 0.01, 0.03, 0.1
_OPEN, _DECIDED = 0.5, 0.7
"""How far the halfway leader is along the way from a fair share of the wins to all of them."""


def _by_count(
    name: str, title: str, axis: str, values: Sequence[tuple[int, Estimate]]
) -> Intervals:
    marks = [Mark(sentences.counted(players, "player"), each, "", 0) for players, each in values]
    return Intervals(name, title, marks, axis)


def _on_gaps(gaps: Sequence[tuple[int, Estimate]]) -> tuple[str, bool | None]:
    if unfair := [players for players, gap in gaps if gap.low > NOTABLE_GAP]:
        return "No" if len(unfair) == len(gaps) else f"Not {with_players(unfair)}", True
    if all(gap.high < SMALL_GAP for _, gap in gaps):
        return f"Yes, to within {100 * SMALL_GAP:g} pp", False
    return "No clear gap is shown", None


def _counts(dossier: Dossier) -> list[Summary]:
    study = dossier.get(notes.SEATS, Simulation)
    return study._summaries if study else []


def _nearest(dossier: Dossier, counts: Sequence[Summary]) -> Summary:
    return min(counts, key=lambda each: abs(each.setup.players - dossier.notes.players))


def _at(summary: Summary, sentence: str) -> str:
    return f"{sentences.players_text(summary.setup.players)}: {sentence}"


def chance(dossier: Dossier) -> Iterator[Card]:
    """For a game without rivals."""
    counts = _counts(dossier)
    if not counts or not all(each.setup.is_cooperative for each in counts):
        return
    question, measure, axis = "How often is it won?", "win_chance", "chance of winning"
    if not counts[0].setup.has_wins:
        question, measure, axis = "What do players score?", "mean_score", "mean score"
    found = [(s.setup.players, s.estimate(measure, comparisons=len(counts))) for s in counts]
    ends = sentences.bare(*sorted((each for _, each in found), key=lambda each: each.value))
    answer = " to ".join(dict.fromkeys([ends[0], ends[-1]]))
    detail = "; ".join(f"{sentences.players_text(n)}: {each}" for n, each in found) + "."
    is_extreme = any(e.is_share and (e.high < _SELDOM or e.low > 1 - _SELDOM) for _, e in found)
    like, own = dossier.studies[notes.SEATS], {"nudge": True, "metrics": measure}
    command = dossier.command("compare", like, players=dossier.notes.players, **own)
    chart = _by_count("chance", axis.capitalize(), axis, found)
    yield make_card(question, answer, detail, is_extreme or None, chart, notes.SEATS, command)


def _gap(summary: Summary) -> str:
    return "team_gap" if summary.setup.team_names else "seat_gap"


def sides(dossier: Dossier) -> Iterator[Card]:
    if not (counts := [each for each in _counts(dossier) if sentences.on_seats(each)]):
        return
    gaps = [(s.setup.players, s.estimate(_gap(s), comparisons=len(counts))) for s in counts]
    worst = max(counts, key=lambda s: (sentences.unfairness(s, len(counts)), s.setup.players))
    like, players = dossier.studies[notes.SEATS], worst.setup.players
    if "seat_bonus" in worst.setup.rules and not worst.setup.teams:
        own = {"targets": "seats", "vary": "seat_bonus=0..20"}
        command = dossier.command("balance", like, players=players, **own)
    else:
        command = dossier.command("compare", like, players=players, nudge=True, metrics=_gap(worst))
    what = sentences.joined(sorted({_gap(each).replace("_gap", "s") for each in counts}))
    chart = _by_count("seats", f"The gap between the {what}", "best minus worst", gaps)
    detail, (answer, look) = _at(worst, sentences.on_seats(worst, len(counts))[0]), _on_gaps(gaps)
    if not sentences.unfairness(worst, len(counts)):
        detail += f" The gap is {dict(gaps)[players]}."
    yield make_card(f"Are the {what} fair?", answer, detail, look, chart, notes.SEATS, command)


def roles(dossier: Dossier) -> Iterator[Card]:
    if not (counts := [each for each in _counts(dossier) if sentences.on_roles(each)]):
        return
    gaps = [(s.setup.players, s.estimate("role_gap", comparisons=len(counts))) for s in counts]
    worst = counts[max(range(len(gaps)), key=lambda place: gaps[place][1].least)]
    entries = win_rates(role_metrics(worst.setup))
    fair = worst.fair_share("role_win_rate")
    rates = [(entry.of, entry.estimate(worst, len(counts) * len(entries))) for entry in entries]
    rates.sort(key=lambda pair: -abs(pair[1].value - fair))
    each = sentences.joined([f"{role} wins {rate}" for role, rate in rates[:2]])
    detail = _at(worst, f"{each}, against a fair {percent(fair)}.")
    marks = [Mark(role, rate, "", fair) for role, rate in rates[:MOST_MARKS]]
    own = {"players": worst.setup.players, "nudge": True, "metrics": "role_gap"}
    command = dossier.command("compare", dossier.studies[notes.SEATS], **own)
    chart, (answer, look) = Intervals("roles", "Roles", marks, "win rate"), _on_gaps(gaps)
    yield make_card("Are the roles fair?", answer, detail, look, chart, notes.SEATS, command)


def skill(dossier: Dossier) -> Iterator[Card]:
    if not (study := dossier.get(notes.SKILL, Skill)):
        return
    steps, top = [step for step in study._steps if step.labels[1:]], study._steps[-1]
    cards = top.shares["cards"]
    shown = sum(step.edge.low > 0 for step in steps)
    answer = f"It tells at {shown} of {len(steps)} steps"
    if shown in (0, len(steps)):
        answer = "Better play wins" if shown else "Better play is not shown to win"
    detail = top.on_wins() if steps else "There is only one player to try."
    if cards.defined:
        detail += f" The deal explains {cards} of the variance in scores."
    marks = [
        Mark(step.lineup.replace(notes.TRAINED, "trained"), step.win_rate, "", step.fair_share)
        for step in steps[-MOST_MARKS:]
    ]
    chart = Intervals("skill", "Each player among weaker ones", marks, "win rate")
    command = dossier.command("skill", players="all", master="master" in top.labels)
    detail = plainly(detail).replace("One the ", "One ")
    needs_a_look = not shown if steps else None
    yield make_card("How much is skill?", answer, detail, needs_a_look, chart, notes.SKILL, command)


def _settledness(summary: Summary, comparisons: int) -> tuple[float, float]:
    fair = sentences.by_chance(summary)
    rate = summary.estimate("leader_wins", comparisons=comparisons)
    return (rate.low - fair) / (1 - fair), (rate.high - fair) / (1 - fair)


def closeness(dossier: Dossier) -> Iterator[Card]:
    if not (contests := [each for each in _counts(dossier) if not each.setup.is_cooperative]):
        return
    question, like = "Does it stay close?", dossier.studies[notes.SEATS]
    counts = [each for each in contests if each.estimate("leader_wins").is_bounded]
    counts = [each for each in counts if sentences.by_chance(each) < 1]
    main = _nearest(dossier, counts or contests)
    own = {"players": main.setup.players, "pick": "comeback" if counts else "closest"}
    command = dossier.command("replay", like, **own)
    if not counts:
        margins = [(each.setup.players, each.estimate("winning_margin")) for each in contests]
        detail = _at(main, f"{sentences.on_endings(main)[0]} Nobody leads at halfway.")
        chart = _by_count("closeness", "The winning margin", "points ahead", margins)
        yield make_card(question, "Only the end tells", detail, None, chart, notes.SEATS, command)
        return
    ends = {summary.setup.players: _settledness(summary, len(counts)) for summary in counts}
    answer, needs_a_look = "The leader is favoured", None
    if decided := [count for count, (low, _) in ends.items() if low > _DECIDED]:
        where = f" {with_players(decided)}" * (len(decided) < len(ends))
        answer, needs_a_look = f"Mostly decided by halfway{where}", True
    elif all(high < _OPEN for _, high in ends.values()):
        answer, needs_a_look = "Yes, it is open at halfway", False
    detail = _at(
        main,
        f"the halfway leader wins {main.estimate('leader_wins')}, and the last "
        f"{main.estimate('comeback_rate')}; chance would give "
        f"{percent(sentences.by_chance(main))}. The winner ends "
        f"{main.estimate('winning_margin')} points ahead.",
    )
    marks = [
        Mark(f"{s.setup.players} players", s.estimate(measure), series, sentences.by_chance(s))
        for s in counts
        for measure, series in (("leader_wins", "leader"), ("comeback_rate", "last"))
    ]
    chart = Intervals("closeness", "Who wins, by place at halfway", marks, "win rate", "chance")
    yield make_card(question, answer, detail, needs_a_look, chart, notes.SEATS, command)
