"""The cards on a game's parts: its routes, its moves, its options and its assumed rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from meeplesim._src.analysis.experiments.review import notes
from meeplesim._src.analysis.experiments.review.studies import (
    MOST_MARKS,
    ReviewStudies,
    few,
    player_of,
)
from meeplesim._src.analysis.findings.effects import ON_WINNING, Effect, in_words, prominence
from meeplesim._src.analysis.findings.options import change_in_words, changed_options, option_name
from meeplesim._src.analysis.findings.sentences import bare, counted, joined
from meeplesim._src.analysis.output.cards import Card, Command, Link
from meeplesim._src.analysis.output.charts import Intervals, Mark
from meeplesim._src.analysis.panel import telling
from meeplesim._src.analysis.panel.inquiry import Finding, Inquiry
from meeplesim._src.analysis.panel.telling import source_name, whole_percent
from meeplesim._src.analysis.studies.assumptions.study import Assumptions
from meeplesim._src.analysis.studies.compare.evidence import side_effects
from meeplesim._src.analysis.studies.compare.result import Comparison
from meeplesim._src.analysis.studies.moves.evidence import Evidence
from meeplesim._src.analysis.studies.moves.study import Moves
from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.results.setup import Setup

_MOST_TOLD = 2
_LARGE_GAIN = 0.03
_NOTABLE_SHIFT = 0.01
"""Both are differences in win rate."""


def _having(findings: Sequence[Finding], *verdicts: str) -> list[Finding]:
    return [each for verdict in verdicts for each in findings if each.verdict == verdict]


def _judged(
    review: ReviewStudies,
    card: Card,
    inquiry: Inquiry,
    findings: Sequence[Finding],
    is_source: bool,
) -> Card:
    """Fill in a card that starts as "fine" with any dominant, dead or unused findings."""

    def names(verdict: str) -> list[str]:
        return [source_name(e.name) if is_source else e.name for e in _having(findings, verdict)]

    def evidence(*verdicts: str) -> list[str]:
        found = _having(findings, *verdicts)
        return [telling.on_finding(each, inquiry, is_source=is_source) for each in found]

    card = replace(
        card,
        details=[
            *evidence("dominant", "dead", "unused", "necessary", "never scored", "unsettled"),
            telling.SOLVED if inquiry.solution and not is_source else telling.meanings(findings),
        ],
    )
    if card.chart:
        card = replace(card, chart=replace(card.chart, source=review.panel_source(inquiry)))
    if inquiry.doubt:
        return review.unsettled(card, inquiry.doubt)
    if not _having(findings, "dominant", "dead"):
        if unused := names("unused"):
            return replace(
                card,
                status="info",
                answer=f"No, but good players do without {few(unused)}",
                explanation=" ".join(evidence("unused")[:_MOST_TOLD]),
                advice=f"Do not cut {few(unused)} on this evidence. See whether people use it.",
            )
        return card
    answers, advice = [], []
    if dominant := names("dominant"):
        answers.append(f"{few(dominant)} {'is' if len(dominant) == 1 else 'are'} too strong")
        advice.append(f"Try making {few(dominant)} weaker or dearer, or the alternatives better.")
    if dead := names("dead"):
        answers.append(f"{few(dead)} {'is' if len(dead) == 1 else 'are'} not worth using")
        advice.append(f"Try making {few(dead)} stronger or cheaper, or leave it out.")
    return replace(
        card,
        status="look",
        answer=f"Yes: {', and '.join(answers)}",
        explanation=" ".join(evidence("dominant", "dead")[:_MOST_TOLD]),
        advice=" ".join(advice),
        urgency=2 if dominant else 0.5,
    )


def routes(review: ReviewStudies) -> Iterator[Card]:
    inquiry = review.inquiries.get(review.notes.players)
    if not (inquiry and inquiry.sources):
        return
    gains = sorted((each for each in inquiry.sources if each.share > 0), key=lambda e: -e.share)
    shares = [f"{whole_percent(each.share)} from {source_name(each.name)}" for each in gains]
    card = Card(
        topic="routes",
        question="Is any way of scoring too strong, or not worth using?",
        status="fine",
        answer="No",
        explanation=f"Of their points, good players get {joined(shares[:MOST_MARKS] or ['none'])}.",
        advice="Nothing needs changing.",
        command=review.command(
            "To see what leaning on each one does", "routes", players=inquiry.players
        ),
        evidence=Link(telling.SOURCES_ON_TRIAL, notes.SEATS),
        chart=telling.shares_chart(
            "routes", "Where points come from", gains[:MOST_MARKS], "share of the points"
        ),
    )
    yield _judged(review, card, inquiry, inquiry.sources, is_source=True)


def _large_gain(evidence: Evidence, player: str) -> str:
    """Describe the largest gain from always or never making a move. Return "" if none is large."""
    gains = []
    for kind in (each for each in evidence.kinds if each.choices):
        gains.append((kind.always(evidence.comparisons), f"always choosing {kind.name}"))
        gains.append((kind.worth(evidence.comparisons).negated(), f"never choosing {kind.name}"))
    large = [(gain, how) for gain, how in gains if gain.low > _LARGE_GAIN]
    if not large:
        return ""
    gain, how = max(large, key=lambda pair: pair[0].low)
    return f"{player} would gain {100 * gain.value:.0f} points of win rate by {how}"


def _on_cards(evidence: Evidence) -> list[str]:
    cards = [each for each in evidence.holdings if each.is_card]
    tested = [(each, each.estimate("win", len(evidence.holdings))) for each in cards]
    card, worth = max(tested, key=lambda pair: pair[1].least, default=(None, None))
    if card is None or worth is None or not worth.least:
        return []
    return [f"Being dealt {card.name} changes the chance of winning by {card.estimate('win')}."]


def moves(review: ReviewStudies) -> Iterator[Card]:
    inquiry = review.inquiries.get(review.notes.players)
    study = review.get(notes.MOVES, Moves)
    if not (study or (inquiry and inquiry.moves)):
        return
    label = "To weigh each move, and test any that seems useless"
    card = Card(
        topic="moves",
        question="Is any move or card too strong, or not worth using?",
        status="fine",
        answer="No",
        explanation="",
        advice="Nothing needs changing.",
        command=review.command(label, "moves", players=review.notes.players, challenge=True),
        evidence=Link(chapter=notes.MOVES),
    )
    if not (inquiry and inquiry.moves):
        yield review.unsettled(card, review.doubt(review.notes.players))
        return
    choices = [each for each in inquiry.moves if each.verdict != "never a choice"]
    notable = _having(choices, "dominant", "dead", "unused")
    drawn = notable + [each for each in choices if each not in notable]
    explanation = (
        f"Good players use each of the {counted(len(choices), 'kind')} of move that they can "
        "choose from, and none crowds out the others."
    )
    if inquiry.solution:
        explanation = "With perfect play, no kind of move is always best, and none is always worse."
    elif inquiry.doubt or not choices:
        explanation = "" if choices else "The players never have a choice between kinds of move."
    card = replace(
        card,
        explanation=explanation,
        evidence=Link(telling.MOVES_ON_TRIAL, notes.SEATS),
        chart=telling.shares_chart(
            "moves", "How often some moves are chosen", drawn[:MOST_MARKS], "when on offer"
        ),
    )
    card = _judged(review, card, inquiry, inquiry.moves, is_source=False)
    if study:
        card = replace(card, details=[*card.details, *_on_cards(study._evidence)])
        gain = "" if inquiry.solution else _large_gain(study._evidence, player_of(study))
        if gain and card.status in ("fine", "info"):
            card = review.unsettled(replace(card, evidence=Link(chapter=notes.MOVES)), gain)
        elif gain:
            card = replace(card, explanation=f"{card.explanation} Also, {gain}.")
    yield card


Changed = dict[str, tuple[Setup, Setup]]
"""The rules before and after each change, by its label."""


def _changed(study: Comparison | Assumptions) -> Changed:
    return {
        change: (outcome.setups[0], setup)
        for outcome in study._outcomes
        for change, setup in zip(outcome.purpose.changes, outcome.setups[1:], strict=True)
    }


def _told(effect: Effect, changed: Changed) -> str:
    before, after = changed[effect.change]
    old, new = bare(effect.base, effect.value)
    change = change_in_words(before, after)
    told = f"Changing {change} takes {in_words(effect.entry)} from {old} to {new}."
    if before.rounds != after.rounds and "rounds" not in changed_options(before, after):
        told += f" That also makes the game last {after.rounds} rounds in place of {before.rounds}."
    return told


def _in_figures(effect: Effect, changed: Changed) -> str:
    before, after = changed[effect.change]
    also = side_effects(before, after)
    change = change_in_words(before, after, label=True)
    told = f"With {change}, {in_words(effect.entry)} moves by {effect.size}."
    return f"{told} It also brings {joined(also)}." if also else told


def _sizes(name: str, effects: Sequence[Effect], changed: Changed) -> Intervals:
    """Chart the effects that are on the same metric as the first one."""
    alike = [each for each in effects if each.entry == effects[0].entry]
    marks = [
        Mark(change_in_words(*changed[each.change], label=True), each.difference, "", 0)
        for each in alike[:MOST_MARKS]
    ]
    return Intervals(name, "The largest effects", marks, f"change in {in_words(alike[0].entry)}")


def _option_of(effect: Effect, changed: Changed) -> str:
    return changed_options(*changed[effect.change])[0]


def _sweep(review: ReviewStudies, effect: Effect, changed: Changed) -> Command:
    name = _option_of(effect, changed)
    values = [setup.rules[name] for pair in changed.values() for setup in pair]
    if type(values[0]) is tuple:
        vary = f"{name}*=0.8,1,1.2"
    else:
        vary = f"{name}={','.join(map(format_value, sorted(set(values))))}"
    return review.command("To try more values", "sweep", notes.OPTIONS, vary=vary)


def options(review: ReviewStudies) -> Iterator[Card]:
    if not (study := review.get(notes.OPTIONS, Comparison)):
        return
    evidence = study._evidence
    changed = _changed(study)
    largest: dict[str, Effect] = {}
    for effect in filter(None, map(evidence.largest, evidence.changes)):
        largest.setdefault(_option_of(effect, changed), effect)
    method = f"Each option was moved a step and played by {player_of(study)}."
    if notes.OPTIONS_SCREENED in review.studies:
        quick = player_of(review.studies[notes.OPTIONS_SCREENED])
        method = f"The options that moved most for {quick} were played by {player_of(study)}."
    card = Card(
        topic="options",
        question="Which options move the balance most?",
        status="info",
        answer="None was found to move it",
        explanation=f"{method} None clearly changed who wins, or by how much.",
        advice="Small steps in these options seem safe. Try larger ones if you want a change.",
        command=review.command("To measure more finely", "compare", notes.OPTIONS, nudge=True),
        evidence=Link("Headline effects", notes.OPTIONS),
    )
    if not (effects := list(largest.values())):
        yield card
        return
    names = [option_name(study._base_setups()[0].game, name) for name in largest]
    yield replace(
        card,
        answer=joined(names[: _MOST_TOLD + 1]).capitalize() if names[0].islower() else few(names),
        explanation=f"{_told(effects[0], changed)} These games were played by {player_of(study)}.",
        advice=f"To change how the game feels, start with {names[0]}, and take small steps.",
        command=_sweep(review, effects[0], changed),
        details=[
            *(_in_figures(each, changed) for each in effects[:MOST_MARKS]),
            f"{method} With another seed, effects that are close may change places.",
        ],
        chart=_sizes("options", effects, changed),
    )


def assumed(review: ReviewStudies) -> Iterator[Card]:
    if not (study := review.get(notes.ASSUMPTIONS, Assumptions)):
        return
    changed = _changed(study)
    game = study._base_setups()[0].game
    moved = sorted((e for e in study._effects if e.matters), key=prominence, reverse=True)
    on_wins = [
        e for e in moved if e.entry.metric in ON_WINNING and e.difference.least > _NOTABLE_SHIFT
    ]
    by_guess = {effect.change: effect for effect in reversed(moved)}
    effects = sorted(by_guess.values(), key=prominence, reverse=True)
    tried = f"{counted(len(changed), 'other value')} for the assumed rules"
    card = Card(
        topic="assumed",
        question="Does anything here rest on a rule that is only assumed?",
        status="info",
        answer="Some figures do, but not who wins" if moved else "Nothing that was measured",
        explanation=_told(moved[0], changed) if moved else f"It tried {tried}.",
        advice="If you own the game, put its printed values in a rules file, and review it again.",
        command=review.command("To start a rules file", "rules", toml=True),
        details=[
            *(_in_figures(each, changed) for each in effects[:MOST_MARKS]),
            f"It tried {tried}, played by {player_of(study)}.",
        ],
        evidence=Link("How far the figures move", notes.ASSUMPTIONS),
        chart=_sizes("assumed", effects, changed) if effects else None,
    )
    overturned = [claim for claim in study._claims if claim.verdict == "depends"]
    guesses = [*(g for claim in overturned for g in claim.contrary), *(e.change for e in on_wins)]
    if guesses:
        names = dict.fromkeys(option_name(game, study._option_of[guess]) for guess in guesses)
        card = replace(card, status="look", answer=f"Yes, on {few(list(names))}")
    if overturned:
        claim = overturned[0]
        guess, other = next(iter(claim.contrary.items()))
        change = change_in_words(*changed[guess])
        explanation = (
            f"No source gives this rule, so we guessed it. With our guess, when {player_of(study)} "
            f"plays, {claim.text}. After changing {change}, {other}."
        )
        card = replace(
            card, explanation=explanation, evidence=Link("What holds", notes.ASSUMPTIONS)
        )
    yield card
