"""Trains a player to lean towards each source of points, and seats it among the panel."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import ClassVar

from meeplesim._src.analysis.adapt.adapting import Adapting
from meeplesim._src.analysis.adapt.players import repeated
from meeplesim._src.analysis.adapt.training import player_file_of, why_untrainable
from meeplesim._src.analysis.conduct.head_to_head import among_opponents
from meeplesim._src.analysis.panel.convening import Panel
from meeplesim._src.analysis.panel.inquiry import Inquiry
from meeplesim._src.analysis.request.arguments import StudyRequest
from meeplesim._src.analysis.stats.repeats import Repeated
from meeplesim._src.analysis.stats.summary import Summaries, summarise
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.rules import ImpossibleError, Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.trainer import Goal
from meeplesim._src.sim.play.jobs import Job, Tag
from meeplesim._src.sim.results.rows import Rows

BALANCED = "balanced"
USUAL_LEANING_GAMES = 2000
MOST_UNASKED = 6


@dataclass(frozen=True)
class RoutesNotes:
    inquiries: list[Inquiry] = field(default_factory=list)
    """The panel's findings at each player count."""


@dataclass(frozen=True)
class Leaning(Repeated):
    """A job with a voter in every seat, and then a batch for each source's leaning player."""

    mark: ClassVar[Tag] = {"stage": "leaning"}
    sources: list[str]

    def labels(self, place: int) -> Tag:
        return {"route": [BALANCED, *self.sources][place]} | super().labels(place)

    def summarise(self, chunk: Sequence[Rows]) -> Summaries:
        return summarise(chunk, with_histograms=False)


def _largest(panel: Panel) -> list[str]:
    """Return the largest sources of points, in the game's order."""
    findings = panel.inquiry.sources
    chosen = sorted(findings, key=lambda each: -abs(each.share))[:MOST_UNASKED]
    return [each.name for each in findings if each in chosen]


def leaning_jobs(
    request: StudyRequest, panel: Panel, sources: list[str], lean: float, training: Adapting
) -> list[Job[Leaning]]:
    """Train the leaning players, and return their jobs. The voters take turns as opponents."""
    rules = panel.rules
    sources = sources or _largest(panel)
    hosts = [panel.voters[repeat % len(panel.voters)] for repeat in range(training.repeats)]

    def train(asked: tuple[str, int]) -> Entrant:
        source, repeat = asked
        host = hosts[repeat]
        start = host if player_file_of(host) else panel.start
        goal = Goal(source=rules.game.sources.index(source), weight=lean)
        return panel.workshop.train(f"lean {repeat}", start, training.budget, [host], goal)

    asked = list(product(sources, range(training.repeats)))
    players = iter(panel.workshop.side_by_side(train, asked, "Training leaning players"))
    alone = [request.batch(rules, [host]) for host in hosts]
    among = [
        [
            among_opponents(rules, next(players), [host] * (rules.players - 1), request.seed)
            for host in hosts
        ]
        for _ in sources
    ]
    games = math.ceil(request.games / len(rules.sides))  # as `alone` has one game to a deal
    return repeated(Leaning(sources), [alone, *among], games)


def playable(rules: Rules) -> Rules:
    if len(rules.sides) == 1 and rules.game.won is None:
        raise ImpossibleError("routes are judged by wins, and the game does not say when it is won")
    if reason := why_untrainable(rules):
        raise InputError(reason)
    return rules
