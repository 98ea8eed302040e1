"""Trains a player for each source of points, and seats it among balanced ones."""

from itertools import product

from meeplesim._src.analysis.adapt.optimiser import challenge
from meeplesim._src.analysis.adapt.players import repeated, trained_player
from meeplesim._src.analysis.adapt.training import player_file_of
from meeplesim._src.analysis.conduct.conductor import Conductor, seed_for
from meeplesim._src.analysis.studies.routes.notes import Leaning, RoutesArguments, Surveying
from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.rules import ImpossibleError, Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.strategies.catalogue import master_file

MOST_UNASKED = 6
SCHOOLING = 10
"""A start that is no learned player first teaches one, for so many times the budget."""
_SURVEYED_GAMES = 1000


def start_of(conductor: Conductor) -> Entrant:
    if len(conductor.named_entrants) > 1 or conductor.fixed_seats:
        raise InputError("routes seats the players itself; one -s names the one to start from")
    if not conductor.named_entrants and master_file(conductor.game):
        return conductor.make_entrants("master")[0]
    return conductor.entrants[0]


def _weightiest(conductor: Conductor, rules: Rules, player: Entrant) -> list[str]:
    """In the game's order. Random play shows a source that the player shuns. One that gives every
    seat the same every time is no route."""
    tables = (
        conductor.batch(rules, [each]) for each in (player, *conductor.make_entrants("random"))
    )
    (survey,) = conductor.run([Job(Surveying(), tuple(tables), _SURVEYED_GAMES)])
    sizes: dict[str, float] = {}
    for summary, (place, source) in product(survey.summary, enumerate(rules.game.sources)):
        by_seat = [summary.estimate("seat_points", place, seat) for seat in range(rules.players)]
        if any(each.error > 0 for each in by_seat):
            sizes[source] = max(sizes.get(source, 0), *(abs(each.value) for each in by_seat))
    chosen = sorted(sizes, key=lambda source: -sizes[source])[:MOST_UNASKED]
    return [source for source in rules.game.sources if source in chosen]


def _jobs(
    conductor: Conductor, own: RoutesArguments, rules: Rules, start: Entrant, sources: list[str]
) -> list[Job[Leaning]]:
    # A weight of 1 leans nowhere, and yet trains for points as the others do.
    leans = [{sources[0]: 1.0}, *({source: own.lean} for source in sources)]
    asked, players = list(product(range(own.repeats), leans)), []
    notices.say(f"{rules.players} players: {len(asked)} trainings of {own.budget:,} games.")
    with notices.progress(len(asked) * own.budget, "Training") as show:
        for repeat, lean in asked:
            seed = seed_for(conductor.fresh_seed(0), repeat)
            players.append(trained_player(conductor, rules, start, own.budget, seed, lean))
            show(len(players) * own.budget)
    balanced, *leaning = (players[place :: len(leans)] for place in range(len(leans)))
    alone = [conductor.batch(rules, [each]) for each in balanced]
    among = [
        [
            challenge(rules, player, [rival] * (rules.players - 1), conductor.seed)
            for player, rival in zip(repeats, balanced, strict=True)
        ]
        for repeats in leaning
    ]
    games = -(-conductor.games // len(rules.sides))  # as `alone` has one game to a deal
    return repeated(Leaning(sources), [alone, *among], games)


def _winnable(rules: Rules) -> Rules:
    if len(rules.sides) == 1 and rules.game.won is None:
        raise ImpossibleError("routes are judged by wins, and the game does not say when it is won")
    return rules


def play_routes(conductor: Conductor, own: RoutesArguments, start: Entrant) -> None:
    each_count = conductor.at_each_count(lambda players: _winnable(conductor.rules(players)))
    conductor.begin()
    for rules in each_count:
        player = start
        if not player_file_of(start):
            games = SCHOOLING * own.budget
            notices.say(f"{rules.players} players: training a player for {games:,} games.")
            player = trained_player(conductor, rules, start, games, conductor.fresh_seed(1))
        sources = own.sources or _weightiest(conductor, rules, player)
        if not sources:
            raise InputError("every source gives the same points in every game, so none is a route")
        conductor.run(_jobs(conductor, own, rules, player, sources))
