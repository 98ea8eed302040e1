"""The lists of a review: a player to train, the studies, and then the checks on what they found."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from meeplesim._src.analysis.adapt.levels import second_level_of
from meeplesim._src.analysis.adapt.training import player_file_of
from meeplesim._src.analysis.conduct.conductor import Conductor, seed_for
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.experiments.experiment import Experiment
from meeplesim._src.analysis.experiments.review import notes
from meeplesim._src.analysis.experiments.review.budget import Costs, rounded, shared_out
from meeplesim._src.analysis.experiments.review.notes import PLAYER_FILE, TRAINED
from meeplesim._src.analysis.findings.effects import headline_metrics
from meeplesim._src.analysis.request.arguments import USUAL_PLAYERS
from meeplesim._src.analysis.stats.summary import Measuring
from meeplesim._src.analysis.studies.compare.nudges import nudges
from meeplesim._src.analysis.studies.compare.result import Comparison
from meeplesim._src.analysis.studies.moves.study import HANDS_FOR_EACH_GAME, Moves
from meeplesim._src.analysis.studies.routes.plan import MOST_UNASKED
from meeplesim._src.analysis.studies.train.study import Training
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.jobs import Job
from meeplesim._src.sim.play.probes.kinds import KindReader
from meeplesim._src.strategies.catalogue import master_file

_PILOT_GAMES = 20
_LEARNED_EFFORT = 13
_ROUTE_REPEATS, _ROUTE_TRAINING = 6, 0.45
"""Of the games of `routes`, this share is for training."""
_MOST_CHECKED = 4
_OF_SCALE = ("mean_score", "turns", "tie_rate", "seat_advantage")
"""Most options move these, and yet leave the balance as it is."""


@dataclass(frozen=True)
class _Player:
    name: str
    spec: Any
    effort: float
    is_learned: bool = False

    @classmethod
    def of(cls, entrant: Entrant) -> "_Player":
        effort = entrant.strategy.effort(entrant.values) * (1000 if entrant.uses_python else 1)
        return cls(entrant.label, entrant, effort, bool(player_file_of(entrant)))


class ReviewPlan:
    """The strongest player leads where it is affordable, and the other checks it."""

    def __init__(self, request: Conductor, shared: Mapping[str, Any], budget: int | None) -> None:
        self._request, self._shared = request, shared
        self._batches = {
            batch.rules.players: batch
            for batch in request.at_each_count(lambda count: request.batch(request.rules(count)))
        }
        self.players = min(self._batches, key=lambda count: (abs(count - USUAL_PLAYERS), -count))
        self._rules = self._batches[self.players].rules
        self._cast()
        pilots = request.run([Job(Measuring(), (b,), _PILOT_GAMES) for b in self._batches.values()])
        lengths = (each.summary[0].estimate("decisions").value for each in pilots)
        self._costs = Costs(dict(zip(self._batches, lengths, strict=True)))
        self._games = shared_out(self._costs_of_parts(), budget)

    def _cast(self) -> None:
        request, given = self._request, _Player.of(self._request.entrants[0])
        self.trains = not (given.is_learned or master_file(request.game) or request.plain)
        self._strong, self._other = given, None
        if self.trains:
            self._strong, self._other = _Player(TRAINED, TRAINED, _LEARNED_EFFORT, True), given
        elif master_file(request.game) and not given.is_learned:
            self._strong, self._other = _Player.of(request.make_entrants("master")[0]), given
        elif neighbour := second_level_of(request, True):
            self._other = _Player.of(neighbour)

    @property
    def _surveyors(self) -> tuple[_Player, _Player | None]:
        """For the studies that need many games: who plays them, and who checks the findings."""
        other = self._other
        if other and other.name != "random" and other.effort < self._strong.effort:
            return other, self._strong
        return self._strong, other

    def _costs_of_parts(self) -> dict[str, float]:
        game, costs, players = self._request.game, self._costs, self.players
        slowing = 1000 if self._request.plain else 1

        def playing(player: _Player | None, count: int | None = players) -> float:
            return costs.of_playing(max(player.effort, slowing), count) if player else 0

        first, second = self._surveyors
        has_routes = len(game.sources) > 1 and self._strong.is_learned and not self._request.plain
        has_wins = self._batches[players].setup.has_wins
        routes = _ROUTE_TRAINING * costs.of_training(players)
        routes += (1 - _ROUTE_TRAINING) * playing(self._strong)
        options = [each for name, each in game.options.items() if name not in self._rules.given]
        parts = {
            notes.TRAINING: costs.of_training() * self.trains,
            notes.SEATS: playing(self._strong, None),
            notes.SEATS_AGAIN: playing(self._other, None),
            notes.SKILL: playing(self._strong) / 3,
            notes.ROUTES: routes * has_routes * has_wins,
            notes.MOVES: playing(first) * has_wins,
            notes.MOVES_AGAIN: playing(second) * has_wins,
            notes.OPTIONS: playing(first) * bool(game.options),
            notes.OPTIONS_AGAIN: playing(second) * bool(game.options),
            notes.ASSUMPTIONS: playing(first) * any(each.assumed for each in options),
        }
        return {name: cost for name, cost in parts.items() if cost}

    def _one(
        self, name: str, study: str, player: _Player | None, parts: float, **own: Any
    ) -> Iterator[Experiment]:
        """If it has games, which are divided into so many parts."""
        if name in self._games and player:
            usual = {"players": self.players, "strategies": [player.spec]}
            usual["games"] = rounded(self._games[name] / parts)
            yield Experiment(name, study, {**self._shared, **usual, **own}, name != notes.SEATS)

    def training(self) -> Iterator[Experiment]:
        """Its paths start from the folder that gets the player."""
        request, counts = self._request, list(self._batches)
        files = [str(Path(each).expanduser().absolute()) for each in request.files]
        rules = request.rules_path and str(Path(request.rules_path).expanduser().absolute())
        budget = rounded(self._games[notes.TRAINING] / len(counts))
        own = {"players": counts, "load": files, "rules": rules, "strategies": None}
        teacher = request.named_entrants[0] if request.named_entrants else None
        own |= {"save": PLAYER_FILE, "budget": budget, "teacher": teacher}
        yield from self._one(notes.TRAINING, "train", self._strong, 20 * len(counts), **own)

    def heed(self, training: Study | None) -> None:
        """A trained player that is not shown to be the stronger only checks the findings."""
        assert self._other is not None
        if not isinstance(training, Training):
            self._strong, self._other = self._other, None
        elif not any(each.gain.low > 0 for each in training._confirmations):
            self._strong, self._other = self._other, self._strong
            seats, again = (self._games[name] for name in (notes.SEATS, notes.SEATS_AGAIN))
            self._games |= {notes.SEATS: again, notes.SEATS_AGAIN: seats}

    def _ladder(self) -> list[Any]:
        rungs = {name: name for name in self._request.game.ladder}
        players = filter(None, (self._other, self._strong))
        in_order = sorted(players, key=lambda player: player.is_learned)
        return list((rungs | {player.name: player.spec for player in in_order}).values())

    def _routes(self) -> Iterator[Experiment]:
        players = filter(None, (self._strong, self._other))
        start = next((player for player in players if player.is_learned), None)
        sources = min(len(self._request.game.sources), MOST_UNASKED)
        training = self._games.get(notes.ROUTES, 0) * _ROUTE_TRAINING
        own = {"budget": rounded(training / (sources + 1) / _ROUTE_REPEATS)}
        parts = (sources + 0.5) / (1 - _ROUTE_TRAINING)
        yield from self._one(notes.ROUTES, "routes", start, parts, repeats=_ROUTE_REPEATS, **own)

    def _metrics(self) -> list[str]:
        entries = headline_metrics(self._batches[self.players].setup)
        names = dict.fromkeys(entry.metric for entry in entries if entry.metric not in _OF_SCALE)
        return list(names) or ["mean_score"]

    def studies(self) -> Iterator[Experiment]:
        counts, (first, _), ladder = list(self._batches), self._surveyors, self._ladder()
        yield from self._one(notes.SEATS, "simulate", self._strong, len(counts), players=counts)
        steps = max(len(ladder) - 1, 1)
        yield from self._one(notes.SKILL, "skill", self._strong, steps, strategies=ladder)
        yield from self._routes()
        splits = KindReader(self._request.game, {}).usual(self._rules.rounds > 1)
        kinds = sum(len(split.by.labels) or 7 if split.by else 1 for split in splits)
        replays = kinds * self.players + HANDS_FOR_EACH_GAME
        yield from self._one(notes.MOVES, "moves", first, replays, second_level="none")
        changes = sum(map(len, nudges([self._rules]).values()))
        own = {"nudge": True, "metrics": self._metrics(), "second_level": "none"}
        yield from self._one(notes.OPTIONS, "compare", first, changes + 1, **own)
        assumed = sum(bool(each.assumed) for each in self._request.game.options.values())
        yield from self._one(notes.ASSUMPTIONS, "assumptions", first, 2 * assumed + 1)

    def checks(self, results: Mapping[str, Study]) -> Iterator[Experiment]:
        """With the other player, on other deals, since what is checked was picked on these."""
        counts, (_, second) = list(self._batches), self._surveyors
        anew: dict[str, Any] = {"seed": seed_for(self._request.seed, 0) % 10**9}
        yield from self._one(
            notes.SEATS_AGAIN, "simulate", self._other, len(counts), players=counts, **anew
        )
        anew["second_level"] = "none"
        if isinstance(moves := results.get(notes.MOVES), Moves):
            wholes = [kind for kind in moves._evidence.kinds if kind.choices and not kind.split]
            kinds = [kind.name for kind in moves._evidence.extremes or wholes][:_MOST_CHECKED]
            replays = len(kinds) * self.players + 1
            yield from self._one(
                notes.MOVES_AGAIN, "moves", second if kinds else None, replays, kinds=kinds, **anew
            )
        if isinstance(options := results.get(notes.OPTIONS), Comparison):
            evidence, changes = options._evidence, {}
            for name, (change, *_) in list(evidence.options.items())[:_MOST_CHECKED]:
                for _, changed in evidence.summaries(change) if evidence.largest(change) else ():
                    changes[change] = {name: changed.setup.rules[name]}
            own = anew | {"changes": changes, "metrics": self._metrics()}
            player = second if changes else None
            yield from self._one(notes.OPTIONS_AGAIN, "compare", player, len(changes) + 1, **own)
