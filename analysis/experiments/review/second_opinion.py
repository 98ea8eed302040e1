"""Sets each finding beside what another player gives, on other deals."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from meeplesim._src.analysis.experiments.review import notes
from meeplesim._src.analysis.experiments.review.dossier import Dossier, make_card, player_of
from meeplesim._src.analysis.findings import metrics
from meeplesim._src.analysis.findings.effects import DISAGREEMENTS, agreement, in_words
from meeplesim._src.analysis.findings.metrics import MetricEntry
from meeplesim._src.analysis.findings.sentences import bare, joined, players_text
from meeplesim._src.analysis.output.cards import Card
from meeplesim._src.analysis.output.charts import Intervals, Mark
from meeplesim._src.analysis.stats.estimates import Estimate, interval
from meeplesim._src.analysis.stats.summary import Summary
from meeplesim._src.analysis.studies.compare.result import Comparison
from meeplesim._src.analysis.studies.moves.evidence import SELDOM
from meeplesim._src.analysis.studies.moves.study import Moves
from meeplesim._src.analysis.studies.simulate.study import Simulation
from meeplesim._src.sim.results.setup import Setup

_LEAST_SHIFT = {"chance": 0.01, "seats": 0.01, "roles": 0.01, "closeness": 0.05}
"""A smaller difference between the players changes no verdict."""


@dataclass(frozen=True)
class Opinion:
    topic: str
    """The name of the card's figure."""
    differs: bool
    text: str
    shifts: tuple[Mark, ...] = ()


def _entries(topic: str, setup: Setup) -> list[MetricEntry]:
    if topic == "seats":
        return [*metrics.seat_metrics(setup), *metrics.team_metrics(setup)]
    if topic == "roles":
        return metrics.win_rates(metrics.role_metrics(setup))
    wanted = "leader_wins" if topic == "closeness" else "win_chance" * setup.is_cooperative
    return [entry for entry in metrics.general_metrics(setup) if entry.metric == wanted]


def _shift(entry: MetricEntry, one: Summary, other: Summary, comparisons: int) -> Estimate:
    first, second = entry.estimate(one), entry.estimate(other)
    variance, deals = math.hypot(first.error, second.error) ** 2, min(one.deals, other.deals)
    return interval(first.value - second.value, variance, deals, "rate_difference", comparisons)


def _on_games(dossier: Dossier) -> Iterator[Opinion]:
    first, again = (dossier.get(name, Simulation) for name in (notes.SEATS, notes.SEATS_AGAIN))
    if not (first and again):
        return
    pairs = list(zip(first._summaries, again._summaries, strict=True))
    for topic, least in _LEAST_SHIFT.items():
        asked = [
            (entry, one, other) for one, other in pairs for entry in _entries(topic, one.setup)
        ]
        shifts = [(_shift(*each, len(asked)), *each) for each in asked]
        shifts = [each for each in shifts if each[0].is_bounded]
        shifts.sort(key=lambda each: (each[0].least, abs(each[0].value)))
        largest = {one.setup.players: (shift, entry) for shift, entry, one, _ in shifts}
        marks = (
            Mark(", ".join(filter(None, [players_text(n), entry.of])), shift, "", 0)
            for n, (shift, entry) in sorted(largest.items())
        )
        for shift, entry, one, other in shifts[-1:]:
            own, theirs = bare(entry.estimate(one), entry.estimate(other))
            text = (
                f"{players_text(one.setup.players)}: {in_words(entry)} is {own} with "
                f"{player_of(first)} and {theirs} with {player_of(again)} ({shift})."
            )
            differs = shift.least > 0 and abs(shift.value) > least
            yield Opinion(topic, differs, text, tuple(marks))


def _on_moves(dossier: Dossier) -> Iterator[Opinion]:
    first, again = (dossier.get(name, Moves) for name in (notes.MOVES, notes.MOVES_AGAIN))
    if not (first and again):
        return
    one, other = first._evidence, again._evidence
    kinds, differing = {kind.name: kind for kind in one.kinds}, []
    for repeat in (each for each in other.kinds if each.name in kinds):
        kind = kinds[repeat.name]
        was, now = one.verdict(kind), other.verdict(repeat)
        worths = kind.worth(one.comparisons), repeat.worth(other.comparisons)
        are_apart = max(each.low for each in worths) > min(each.high for each in worths)
        is_used = was == "dead" and repeat.estimate("pick_rate", other.comparisons).low > SELDOM
        is_overturned = was != now and {was, now} & {"dominant", "dead"}
        if is_overturned and (is_used or (are_apart and not (kind.is_rough or repeat.is_rough))):
            differing.append(
                f"{kind.name} is {was} for {player_of(first)}, and {now} for {player_of(again)} "
                f"(worth {kind.worth()}, then {repeat.worth()})."
            )
    yield Opinion("moves", bool(differing), "".join(differing[:1]))


def _on_options(dossier: Dossier) -> Iterator[Opinion]:
    first, again = (dossier.get(name, Comparison) for name in (notes.OPTIONS, notes.OPTIONS_AGAIN))
    if not (first and again):
        return
    differing = [
        f"{one.change} changes {in_words(one.entry)} by {one.size} with {player_of(first)}, and "
        f"by {other.size} with {player_of(again)}."
        for other in again._effects
        if (one := first._evidence.largest(other.change)) and one.entry == other.entry
        if agreement(one, other) in DISAGREEMENTS
    ]
    yield Opinion("options", bool(differing), "".join(differing[:1]))


def opinions(dossier: Dossier) -> list[Opinion]:
    return [*_on_games(dossier), *_on_moves(dossier), *_on_options(dossier)]


def on_players(dossier: Dossier, found: list[Opinion]) -> Iterator[Card]:
    if not (found and (again := dossier.get(notes.SEATS_AGAIN, Simulation))):
        return
    differing = [opinion for opinion in found if opinion.differs]
    answer = (
        f"Yes: {joined([each.topic for each in differing])}" if differing else "None is shown to"
    )
    detail = (differing or found)[0].text
    if same := [opinion.topic for opinion in found if not opinion.differs]:
        detail += f" No disagreement is shown on {joined(same)}."
    axis = f"{player_of(dossier.studies[notes.SEATS])} minus {player_of(again)}"
    chart = Intervals("players", "The win rate that differs most", found[0].shifts, axis)
    against = "master" if player_of(dossier.studies[notes.SEATS]) == "master" else None
    command = dossier.command(
        "train", players=dossier.notes.players, against=against, save="bot.npz"
    )
    question = "Does a finding depend on the players?"
    yield make_card(
        question, answer, detail.strip(), bool(differing) or None, chart, notes.SEATS_AGAIN, command
    )
