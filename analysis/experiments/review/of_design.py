"""The cards on a game's parts: its routes, its moves, its options and its assumed rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from meeplesim._src.analysis.experiments.review import notes
from meeplesim._src.analysis.experiments.review.dossier import (
    MOST_MARKS,
    Dossier,
    make_card,
    player_of,
)
from meeplesim._src.analysis.experiments.review.of_play import NOTABLE_GAP
from meeplesim._src.analysis.findings.effects import ON_WINNING, Effect, in_words, prominence
from meeplesim._src.analysis.findings.sentences import counted, joined
from meeplesim._src.analysis.output.cards import Card
from meeplesim._src.analysis.output.charts import Intervals, Mark
from meeplesim._src.analysis.stats.estimates import Estimate, percent
from meeplesim._src.analysis.studies.assumptions.study import Assumptions
from meeplesim._src.analysis.studies.compare.result import Comparison
from meeplesim._src.analysis.studies.moves.evidence import Evidence
from meeplesim._src.analysis.studies.moves.study import Moves
from meeplesim._src.analysis.studies.routes.study import Routes, win_rates_chart
from meeplesim._src.sim.basics.spelling import format_value

_MOST_NAMED = 2


def few(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return joined([*names[:_MOST_NAMED], f"{more} more"] if more > 1 else names)


def _verdicts(found: Sequence[tuple[str, str]], wanted: Sequence[str]) -> str:
    """From pairs of a name and its verdict: `Dominant: a. Dead: b and c`."""
    names = {verdict: [name for name, its in found if its == verdict] for verdict in wanted}
    return ". ".join(f"{v.capitalize()}: {few(each)}" for v, each in names.items() if each)


def routes(dossier: Dossier) -> Iterator[Card]:
    if not (study := dossier.get(notes.ROUTES, Routes)):
        return
    every = sorted(study._routes, key=lambda route: -route.win_rate.value)
    found = [(route.name, route.verdict) for route in every]
    reached = [route for route in every if route.verdict not in ("not reached", "dead")]
    extremes = _verdicts(found, ("dominant", "dead", "weak"))
    viable = sum(verdict == "viable" for _, verdict in found)
    answer = extremes or ("No, all are viable" if viable == len(found) else "None is shown to be")
    ends, fair = reached[:1] + reached[1:][-1:], percent(every[0].fair_share)
    rates = joined([f"{route.win_rate} with {route.name}" for route in ends or every[:1]])
    detail = f"A player who leans towards a source wins {rates}; fair is {fair}."
    detail += f" {viable} of {len(found)} are shown to be viable." * (0 < viable < len(found))
    if unreached := [route.name for route in every if route not in reached]:
        detail += f" It is not shown to get more from {few(unreached)}."
    chart = replace(win_rates_chart(every), name="routes", title="Routes", reference_label="")
    needs_a_look = True if extremes else False if viable == len(found) else None
    command = dossier.command("routes", study, players="all")
    question = "Is any route dominant or dead?"
    yield make_card(question, answer, detail, needs_a_look, chart, notes.ROUTES, command)


def _on_cards(evidence: Evidence) -> str:
    cards = [each for each in evidence.holdings if each.is_card]
    tested = [(each, each.estimate("win", len(evidence.holdings))) for each in cards]
    card, worth = max(tested, key=lambda pair: pair[1].least, default=(None, None))
    if card is None or worth is None:
        return ""
    if not worth.least:
        return " No card at the deal is shown to matter."
    return f" Being dealt {card.name} is worth {card.estimate('win')}."


def moves(dossier: Dossier) -> Iterator[Card]:
    if not (study := dossier.get(notes.MOVES, Moves)):
        return
    evidence = study._evidence
    choices, extremes = [kind for kind in evidence.kinds if kind.choices], evidence.extremes
    found = [(kind.name, evidence.verdict(kind)) for kind in extremes]
    answer = _verdicts(found, ("dominant", "dead")) or "None is shown to be"
    others = sorted(choices, key=lambda kind: (bool(kind.split), -abs(kind.worth().value)))
    drawn = [*extremes, *(k for k in others if k not in extremes and not k.is_rough)][:MOST_MARKS]
    detail = f"{counted(len(choices), 'kind')} of move weighed, for {player_of(study)}."
    for kind in drawn[:1]:
        detail += f" {kind.name} is picked {kind.estimate('pick_rate')} of the time, and "
        if evidence.verdict(kind) == "dead":
            detail += f"always taking it gives {kind.always()}."
        else:
            detail += f"is worth {kind.worth()}."
    marks = [Mark(kind.name, kind.worth(), "", 0) for kind in drawn]
    chart = Intervals("moves", "What a seat loses when barred", marks, "worth")
    is_settled = all(evidence.verdict(kind) != "not detected" for kind in choices)
    needs_a_look = True if extremes else False if is_settled else None
    question, command = "Is any move or card dominant or dead?", dossier.command("moves", study)
    detail += _on_cards(evidence)
    yield make_card(question, answer, detail, needs_a_look, chart, notes.MOVES, command)


def _sizes(name: str, effects: Sequence[Effect]) -> Intervals:
    """On one scale, whatever their units."""
    marks = []
    for effect in effects[:MOST_MARKS]:
        found = effect.difference
        value, low, high = map(effect.in_thresholds, (abs(found.value), found.least, found.most))
        marks.append(Mark(effect.change, Estimate(value, low, high), "", 0))
    return Intervals(name, "Each one's largest effect", marks, "times a negligible change")


def _told(effect: Effect) -> str:
    return f"{effect.change} changes {in_words(effect.entry)} by {effect.size}"


def options(dossier: Dossier) -> Iterator[Card]:
    if not (study := dossier.get(notes.OPTIONS, Comparison)):
        return
    evidence, question = study._evidence, "Which options matter most?"
    largest = {name: evidence.largest(changes[0]) for name, changes in evidence.options.items()}
    moved = {name: effect for name, effect in largest.items() if effect}
    if not moved:
        detail, command = study.findings[0], dossier.command("compare", study, nudge=True)
        yield make_card(question, "None is shown to", detail, None, None, notes.OPTIONS, command)
        return
    names, ranking = list(largest), evidence.ranking_of(list(evidence.options.values()))
    top = [names[place] for place in ranking.contenders if names[place] in moved]
    effects, name = list(moved.values()), next(iter(moved))
    detail = f"{len(moved)} of {len(largest)} options move the balance when nudged. "
    detail += "; ".join(map(_told, effects[:_MOST_NAMED])) + "."
    value = study._base_setups()[0].rules[name]
    if type(value) is tuple:
        command = dossier.command("sweep", study, vary=f"{name}*=0.8,1,1.2")
    else:
        tried = (
            s.setup.rules[name] for c in evidence.options[name] for s in next(evidence.summaries(c))
        )
        values = ",".join(map(format_value, sorted({*tried})))
        command = dossier.command("sweep", study, vary=f"{name}={values}")
    chart = _sizes("options", effects)
    answer = joined(top) if len(top) <= _MOST_NAMED + 1 else f"{len(top)}, in no clear order"
    yield make_card(question, answer, detail, None, chart, notes.OPTIONS, command)


def assumed(dossier: Dossier) -> Iterator[Card]:
    if not (study := dossier.get(notes.ASSUMPTIONS, Assumptions)):
        return
    overturned = [claim for claim in study._claims if claim.verdict == "depends"]
    moved = sorted((e for e in study._effects if e.matters), key=prominence, reverse=True)
    by_guess = {effect.change: effect for effect in reversed(moved)}
    effects = sorted(by_guess.values(), key=lambda effect: -effect.weight)
    on_wins = [
        e for e in moved if e.entry.metric in ON_WINNING and e.difference.least > NOTABLE_GAP
    ]
    guesses = [*(g for claim in overturned for g in claim.contrary), *(e.change for e in on_wins)]
    answer = "Only figures move" if moved else "None is shown to"
    if guesses:
        answer = f"Yes, on {few(list(dict.fromkeys(study._option_of[guess] for guess in guesses)))}"
    detail = f"It tried {counted(len(study._option_of), 'other value')}."
    for claim in overturned[:1]:
        guess, other = next(iter(claim.contrary.items()))
        detail = f"As assumed, {claim.text}; with {guess}, {other}."
    detail += f" {_told(moved[0])}." if moved else ""
    chart = _sizes("assumed", effects) if effects else None
    command = dossier.command("rules", toml=True)
    question = "Does a finding rest on an assumed rule?"
    needs_a_look = True if guesses else None
    yield make_card(question, answer, detail, needs_a_look, chart, notes.ASSUMPTIONS, command)
