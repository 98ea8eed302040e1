"""The cards on how games go: who wins, what skill is worth, and whether it stays close."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from meeplesim._src.analysis.conduct.wording import with_players
from meeplesim._src.analysis.experiments.review import notes
from meeplesim._src.analysis.experiments.review.dossier import MOST_MARKS, Dossier, plainly
from meeplesim._src.analysis.findings import metrics, sentences
from meeplesim._src.analysis.findings.sentences import joined, players_text
from meeplesim._src.analysis.output.cards import Card, Link, Status
from meeplesim._src.analysis.output.charts import Intervals, Mark
from meeplesim._src.analysis.panel import telling
from meeplesim._src.analysis.panel.telling import whole_percent
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.skill.beginners import on_beginners
from meeplesim._src.analysis.studies.skill.study import Skill

NOTABLE_GAP = 0.03
"""Between the best and the worst seat, team or role."""
_NARROW = 0.04
"""A win rate whose interval is no wider than this is settled."""
_SELDOM = 0.1
_OPEN, _DECIDED = 0.5, 0.7
"""How far the halfway leader is along the way from a fair share of the wins to all of them."""
_ON_INTERVALS = (
    "Each interval covers the figure at every one of the panel's tables, and the luck of the deal "
    "beyond that. For a seat, it also covers what a player who attacked the panel won there."
)


def _by_count(
    name: str, title: str, axis: str, values: Sequence[tuple[int, Estimate]]
) -> Intervals:
    marks = [Mark(players_text(players), each, "", 0) for players, each in values]
    return Intervals(name, title, marks, axis)


def _nearest(dossier: Dossier, counts: Sequence[Summary]) -> Summary:
    return min(counts, key=lambda each: abs(each.setup.players - dossier.notes.players))


def _with(summary: Summary) -> str:
    return f"With {players_text(summary.setup.players)}"


def chance(dossier: Dossier) -> Iterator[Card]:
    """For a game without rivals."""
    counts = dossier.counts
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
    own = {"players": dossier.notes.players, "nudge": True, "metrics": measure}
    card = Card(
        topic="chance",
        question=question,
        status=status,
        answer=" to ".join(dict.fromkeys([ends[0], ends[-1]])),
        explanation="; ".join(f"{players_text(n)}: {each}" for n, each in found) + ".",
        advice=advice,
        command=dossier.command("To see which options move it", "compare", notes.OPTIONS, **own),
        details=[_ON_INTERVALS, "Unless the game was solved, better play may do better still."],
        evidence=Link("Who wins", notes.SEATS),
        chart=_by_count("chance", axis.capitalize(), axis, found),
        urgency=1,
    )
    doubt = dossier.doubt(dossier.notes.players)
    yield dossier.unsettled(card, doubt) if doubt and is_hopeless else card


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
        """A whole interval lies between `fine` and `look`, so noise cannot swap them."""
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
        """The best and the worst."""
        order = sorted(range(len(self.rates)), key=lambda place: -self.rates[place].value)
        return order[0], order[-1]

    def in_words(self) -> str:
        best, worst = self.ends
        opening = f"{_with(self.summary)}{' and perfect play' if self.is_solved else ''}"
        high, low = (whole_percent(self.rates[place].value) for place in self.ends)
        if self.has_kingmaker:
            return f"{opening}, a player who cannot gain anything decides which other player wins."
        if self.gap.low <= 0:
            span = f"about {high}" if high == low else f"between {low} and {high}"
            return f"{opening}, each wins {span} of its games, and {percent(self.fair)} is fair."
        return (
            f"{opening}, {self.names[best]} wins {high} of its games and {self.names[worst]} wins "
            f"{low}, where {percent(self.fair)} would be fair."
        )

    def in_figures(self) -> str:
        each = [f"{name} wins {rate}" for name, rate in zip(self.names, self.rates, strict=True)]
        return f"{_with(self.summary)}, {joined(each)}. The widest gap is {self.gap}."


def _fairness(dossier: Dossier, summary: Summary, group: str, counts: int) -> _Fairness:
    setup = summary.setup
    read = {
        "seat": metrics.seat_metrics,
        "team": metrics.team_metrics,
        "role": metrics.role_metrics,
    }
    entries = metrics.win_rates(read[group](setup))
    inquiry = dossier.inquiries.get(setup.players)
    return _Fairness(
        summary,
        names=[entry.of for entry in entries],
        rates=[entry.estimate(summary) for entry in entries],
        gap=summary.estimate(f"{group}_gap", comparisons=counts),
        fair=summary.fair_share(f"{group}_win_rate"),
        doubt=dossier.doubt(setup.players),
        is_solved=bool(inquiry and inquiry.solution) and group != "role",
    )


def _advice_on_unfairness(dossier: Dossier, worst: _Fairness, group: str) -> dict[str, Any]:
    best, last = (worst.names[place] for place in worst.ends)
    if "seat_bonus" in worst.summary.setup.rules and group == "seat":
        own = {"targets": "seats", "vary": "seat_bonus=0..20"}
        command = dossier.command("To find a fair bonus", "balance", players=worst.players, **own)
    else:
        own = {"metrics": f"{group}_gap"}
        label = "To see which options narrow the gap"
        command = dossier.command(
            label, "compare", notes.OPTIONS, players=worst.players, nudge=True, **own
        )
    advice = f"Try giving {last} a head start, or taking something from {best}."
    if worst.has_kingmaker:
        advice = "Try giving a player who cannot win something else to play for."
    return {"advice": advice, "command": command}


def _fairness_card(dossier: Dossier, found: Sequence[_Fairness], group: str, what: str) -> Card:
    order = ["fine", "info", "unsettled", "look"]
    worst = max(found, key=lambda each: (order.index(each.status), each.gap.low, each.gap.value))
    alike = [each.players for each in found if each.status == worst.status]
    where = "" if len(alike) == len(found) else f" {with_players(alike)}"
    points = f"{100 * NOTABLE_GAP:g} points of win rate"
    answers = {
        "fine": f"Yes, to within {points}",
        "info": f"Nearly: a small gap is possible{where}",
        "look": f"Not{where}" if where else "No",
    }
    if len(found) > 1:
        gaps = [(each.players, each.gap) for each in found]
        chart = _by_count(what, f"The gap between the {what}", "best win rate minus worst", gaps)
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
        command=dossier.command("To try other players", "simulate", players="all"),
        details=[
            *(each.in_figures() for each in found),
            f"It needs a look if the gap is shown to be over {points}. {_ON_INTERVALS}",
        ],
        evidence=Link("Roles" if group == "role" else "Who wins", notes.SEATS),
        chart=replace(chart, name=topic),
        urgency=1 + worst.gap.value if worst.gap.defined else 1,
    )
    if worst.status == "look":
        return replace(card, **_advice_on_unfairness(dossier, worst, group))
    if worst.status != "unsettled":
        return card
    reason = worst.doubt or "there were too few games"
    if not worst.doubt and worst.gap.is_bounded:
        low, high = (f"{100 * end:.0f}" for end in (worst.gap.low, worst.gap.high))
        reason = f"the true gap could be anything from {low} to {high} points of win rate"
    card = dossier.unsettled(card, reason, worst.players)
    return replace(card, answer=f"Unsettled{where}")


def sides(dossier: Dossier) -> Iterator[Card]:
    if counts := [each for each in dossier.counts if sentences.on_seats(each)]:
        groups = ["team" if each.setup.team_names else "seat" for each in counts]
        found = [_fairness(dossier, s, g, len(counts)) for s, g in zip(counts, groups, strict=True)]
        what = joined([f"{group}s" for group in sorted(set(groups))])
        yield _fairness_card(dossier, found, groups[-1], what)


def roles(dossier: Dossier) -> Iterator[Card]:
    if counts := [each for each in dossier.counts if sentences.on_roles(each)]:
        found = [_fairness(dossier, each, "role", len(counts)) for each in counts]
        yield _fairness_card(dossier, found, "role", "roles")


def skill(dossier: Dossier) -> Iterator[Card]:
    if not (study := dossier.get(notes.SKILL, Skill)):
        return
    steps, top = [step for step in study._steps if step.labels[1:]], study._steps[-1]
    shown = [step for step in steps if step.edge.low > 0]
    explanation = "There is only one player to try."
    if steps:
        step = (shown or steps)[-1]
        better, weaker = map(plainly, step.labels)
        explanation = plainly(step.on_wins())
        if step.win_rate.is_share:
            explanation = (
                f"Against {weaker}, {better} wins {whole_percent(step.win_rate.value)} of its "
                f"games, where {percent(step.fair_share)} would be a fair share."
            )
    if (cards := top.shares["cards"]).defined:
        explanation += (
            f" The deal explains {whole_percent(max(cards.value, 0))} of the differences in score."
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
        command=dossier.command(
            "To see it at every player count", "skill", players="all", master="master" in top.labels
        ),
        details=[plainly(step.on_wins()).replace("One the ", "One ") for step in steps],
        evidence=Link("Skill", notes.SKILL),
        chart=Intervals("skill", "Each player among weaker ones", marks, "win rate"),
    )
    if shown:
        yield card
    elif doubt := dossier.doubt(dossier.notes.players):
        yield dossier.unsettled(card, doubt)
    elif all(step.edge.high < NOTABLE_GAP for step in steps):
        advice = "If careless play should lose here, make a good choice pay more."
        yield replace(card, status="look", answer="Hardly, against careless players", advice=advice)
    else:
        yield dossier.unsettled(card, "there were too few games to show a difference")


def beginners(dossier: Dossier) -> Iterator[Card]:
    study = dossier.get(notes.SKILL, Skill)
    for steady, erring in study._dials if study else ():
        (summary,) = erring.summary
        group = "team" if summary.setup.team_names else "seat"
        found = replace(_fairness(dossier, summary, group, 1), doubt="", is_solved=False)
        answers = {"fine": "Yes", "info": "Nearly: a small gap is possible", "look": "No"}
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
            command=dossier.command("To see it at every player count", "skill", players="all"),
            details=[plainly(on_beginners(steady, erring)), found.in_figures()],
            evidence=Link("Beginners", notes.SKILL),
            chart=Intervals("beginners", "Win rates among beginners", marks, "win rate"),
        )
        if found.status == "look":
            best, worst = (found.names[place] for place in found.ends)
            advice = f"In a first game, give {worst} a head start, or give it to the best player."
            yield replace(card, advice=f"{advice} Give {best} to the newest.")
        elif found.status == "unsettled":
            yield dossier.unsettled(card, "there were too few different games")
        else:
            yield card


def _decidedness(summary: Summary, comparisons: int) -> tuple[float, float]:
    fair = sentences.by_chance(summary)
    rate = summary.estimate("leader_wins", comparisons=comparisons)
    return (rate.low - fair) / (1 - fair), (rate.high - fair) / (1 - fair)


def closeness(dossier: Dossier) -> Iterator[Card]:
    if not (contests := [each for each in dossier.counts if not each.setup.is_cooperative]):
        return
    counts = [each for each in contests if each.estimate("leader_wins").is_bounded]
    counts = [each for each in counts if sentences.by_chance(each) < 1]
    ends = {summary.setup.players: _decidedness(summary, len(counts)) for summary in counts}
    decided = [s for s in counts if ends[s.setup.players][0] > _DECIDED]
    unclear = [s for s in counts if ends[s.setup.players][1] >= _DECIDED]
    main = _nearest(dossier, decided or unclear or counts or contests)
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
        command=dossier.command(
            "To watch a game", "replay", notes.MOVES, players=players, pick=pick
        ),
        details=[f"{_with(main)}: {sentences.on_endings(main)[0]}"],
        evidence=Link("How games unfold", notes.SEATS),
        chart=_by_count("closeness", "The winning margin", "points ahead", margins),
    )
    if not counts:
        yield card
        return
    leader, last = main.estimate("leader_wins"), main.estimate("comeback_rate")
    marks = [
        Mark(players_text(s.setup.players), s.estimate(measure), series, sentences.by_chance(s))
        for s in counts
        for measure, series in (("leader_wins", "leader"), ("comeback_rate", "last"))
    ]
    explanation = (
        f"{_with(main)}, whoever leads at halfway wins {whole_percent(leader.value)} of games"
    )
    if last.defined:
        explanation += f", and whoever is last then wins {whole_percent(last.value)}"
    card = replace(
        card,
        status="fine" if all(high < _OPEN for _, high in ends.values()) else "info",
        answer="The leader at halfway can still be caught",
        explanation=f"{explanation}. Chance would give {percent(sentences.by_chance(main))}.",
        details=[
            *(f"{_with(each)}: {told}" for each in counts for told in sentences.on_leads(each)),
            f"It needs a look if the leader's win rate is shown to be over {_DECIDED:.0%} of the "
            "way from chance to certainty.",
        ],
        chart=Intervals("closeness", "Who wins, by place at halfway", marks, "win rate", "chance"),
    )
    if doubt := dossier.doubt(players):
        yield dossier.unsettled(card, doubt, players)
    elif decided:
        where = "" if decided == counts else f" {with_players([s.setup.players for s in decided])}"
        advice = "Try making late turns worth more, or helping whoever is behind."
        yield replace(
            card, status="look", answer=f"It is mostly decided by halfway{where}", advice=advice
        )
    elif unclear:
        yield dossier.unsettled(card, "the leader's win rate may or may not be too high", players)
    else:
        yield card


def soundness(dossier: Dossier) -> Iterator[Card]:
    if not (inquiries := list(dossier.inquiries.values())):
        return
    doubted = [each for each in inquiries if each.doubt]
    told = doubted[0] if doubted else dossier.inquiries[dossier.notes.players]
    against = "master" if "master" in told.voters else None
    own: dict[str, Any] = {"players": told.players, "against": against, "save": "bot.npz"}
    answer = "Yes, no attack on them gained much"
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
        advice="If you know a strong way to play, write it as a strategy. It will join the panel.",
        command=dossier.command("To train a player for longer", "train", **own),
        details=[f"With {players_text(e.players)}: {telling.on_panel(e)}" for e in inquiries],
        evidence=Link(telling.THE_PANEL, notes.SEATS),
        chart=telling.attacks_chart(inquiries),
        urgency=3,
    )
    yield dossier.unsettled(card, told.doubt, told.players) if doubted else card
