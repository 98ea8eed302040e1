"""Convenes a panel, trains a player to lean towards each source, and seats it among the panel."""

from itertools import product

from meeplesim._src.analysis.adapt.optimiser import challenge
from meeplesim._src.analysis.adapt.players import repeated
from meeplesim._src.analysis.adapt.training import player_file_of, why_untrainable
from meeplesim._src.analysis.conduct.conductor import Conductor
from meeplesim._src.analysis.panel.convening import Agenda, Panel
from meeplesim._src.analysis.panel.costs import budget_for
from meeplesim._src.analysis.studies.routes.notes import Leaning, RoutesArguments, RoutesNotes
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.rules import ImpossibleError, Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.trainer import Goal
from meeplesim._src.sim.play.jobs import Job

MOST_UNASKED = 6


def _largest(panel: Panel) -> list[str]:
    """In the game's order."""
    findings = panel.inquiry.sources
    chosen = sorted(findings, key=lambda each: -abs(each.share))[:MOST_UNASKED]
    return [each.name for each in findings if each in chosen]


def _jobs(conductor: Conductor, own: RoutesArguments, panel: Panel) -> list[Job[Leaning]]:
    """The voters take turns to host a repeat."""
    rules, sources = panel.rules, own.sources or _largest(panel)
    hosts = [panel.voters[repeat % len(panel.voters)] for repeat in range(own.repeats)]

    def train(asked: tuple[str, int]) -> Entrant:
        source, repeat = asked
        host = hosts[repeat]
        start = host if player_file_of(host) else panel.start
        goal = Goal(source=rules.game.sources.index(source), weight=own.lean)
        return panel.workshop.train(f"lean {repeat}", start, own.leaning_games, [host], goal)

    asked = list(product(sources, range(own.repeats)))
    players = iter(panel.workshop.side_by_side(train, asked, "Training leaning players"))
    alone = [conductor.batch(rules, [host]) for host in hosts]
    among = [
        [
            challenge(rules, next(players), [host] * (rules.players - 1), conductor.seed)
            for host in hosts
        ]
        for _ in sources
    ]
    games = -(-conductor.games // len(rules.sides))  # as `alone` has one game to a deal
    return repeated(Leaning(sources), [alone, *among], games)


def _playable(rules: Rules) -> Rules:
    if len(rules.sides) == 1 and rules.game.won is None:
        raise ImpossibleError("routes are judged by wins, and the game does not say when it is won")
    if reason := why_untrainable(rules):
        raise InputError(reason)
    return rules


def play_routes(conductor: Conductor, own: RoutesArguments, notes: RoutesNotes) -> None:
    each_count = conductor.at_each_count(lambda players: _playable(conductor.rules(players)))
    conductor.begin()
    budget = budget_for(conductor, each_count, own.budget)
    for rules in each_count:
        panel = Panel(conductor, rules, budget, Agenda(sources=own.sources or rules.game.sources))
        notes.inquiries.append(panel.inquiry)
        conductor.run(_jobs(conductor, own, panel))
