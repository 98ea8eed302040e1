"""The studies of a review, who plays them, and how many games each gets."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

from meeplesim._src.analysis.adapt.training import is_random, player_file_of, why_untrainable
from meeplesim._src.analysis.conduct.study import Study
from meeplesim._src.analysis.experiments.review import notes
from meeplesim._src.analysis.experiments.review.notes import TRAINED
from meeplesim._src.analysis.experiments.review.panel_study import PanelStudy, panel
from meeplesim._src.analysis.experiments.series import Experiment
from meeplesim._src.analysis.findings.effects import headline_metrics
from meeplesim._src.analysis.panel.costs import LEARNED_EFFORT, Costs, rounded
from meeplesim._src.analysis.panel.members import TRAINED_MEMBERS, heuristics
from meeplesim._src.analysis.panel.workshop import effort_of
from meeplesim._src.analysis.request.arguments import USUAL_PLAYERS, StudyRequest, seed_for
from meeplesim._src.analysis.studies.assumptions.study import assumptions
from meeplesim._src.analysis.studies.compare.nudges import nudges
from meeplesim._src.analysis.studies.compare.result import Comparison
from meeplesim._src.analysis.studies.compare.study import compare
from meeplesim._src.analysis.studies.moves.study import HANDS_FOR_EACH_GAME, moves
from meeplesim._src.analysis.studies.skill.study import skill
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.move_rules.kinds import KindReader
from meeplesim._src.strategies.catalogue import master_file

_SECONDS = {
    notes.SEATS: 50,
    notes.SKILL: 3,
    notes.MOVES: 24,
    notes.OPTIONS_SCREENED: 8,
    notes.OPTIONS: 16,
    notes.ASSUMPTIONS: 6,
}
"""The work that each study gets by default, in seconds of a typical core."""
_SECONDS_TO_ADAPT = 40
_MOST_GAMES, _MOST_GAMES_TO_ADAPT = 1_000_000, 600_000
"""These caps matter for a tiny game, which is quick but gains nothing from more games."""
_PLAIN_EFFORT = 1000
_REPEATS = 4
_MOST_RETRAINED = 4
"""If there are more changes than this, a quick player first picks the ones to retrain for."""
_MEASUREMENTS = 30
"""Roughly how many times a panel's players are measured."""
_SCALE_METRICS = ("mean_score", "turns", "tie_rate", "seat_advantage")
"""Most options move these metrics without changing the balance, so a review ignores them."""

Player = Entrant | str
"""An entrant, or the text `TRAINED` for the player whose file exists only during the review."""


class ReviewPlan:
    """Plans the panel, and then the studies that its strongest member plays."""

    def __init__(
        self, request: StudyRequest, shared: Mapping[str, Any], budget: int | None
    ) -> None:
        self._request = request
        self._shared = shared
        each_count = {rules.players: rules for rules in request.at_each_count(request.rules)}
        self._counts = list(each_count)
        self.players = min(each_count, key=lambda count: (abs(count - USUAL_PLAYERS), -count))
        self._rules = each_count[self.players]
        self._setup = request.batch(self._rules).setup
        self._costs = Costs(request, list(each_count.values()))
        self._heuristics = {each.name: each.entrant for each in heuristics(request)}
        self.budget = budget or rounded(self._usual_games())
        self._scale = budget / rounded(self._usual_games()) if budget else 1
        self._leader: Player = request.entrants[0]
        self._learned: Player | None = None
        self._rules_player: Player = self._leader

    def _usual_games(self) -> float:
        """Estimate the default budget. The true number depends on what the panel finds."""
        effort = _PLAIN_EFFORT if self._request.plain else LEARNED_EFFORT
        games = sum(self._costs.games_to_play(s, effort, _MOST_GAMES) for s in _SECONDS.values())
        if why_untrainable(self._rules):
            return games
        panel = self._costs.panel_budget()
        members = 0 if master_file(self._request.game) else TRAINED_MEMBERS
        at_each_count = members * panel.member + panel.attack + _MEASUREMENTS * panel.measuring
        return games + len(self._counts) * at_each_count + 4 * panel.challenger

    def _games(self, name: str, player: Player, parts: float) -> int:
        effort = LEARNED_EFFORT if isinstance(player, str) else effort_of(player)
        if self._request.plain:
            effort = max(effort, _PLAIN_EFFORT)
        games = self._costs.games_to_play(_SECONDS[name], effort, _MOST_GAMES)
        return rounded(self._scale * games / parts)

    def _one(
        self, name: str, study: Callable[..., Study], player: Player, parts: float, **own: Any
    ) -> Experiment:
        """Make an optional study. Its share of the games is divided by `parts`."""
        usual = {"players": self.players, "strategies": [player]}
        games = {"games": self._games(name, player, parts)}
        return Experiment(name, study, {**self._shared, **usual, **games, **own}, is_optional=True)

    def panel_study(self) -> Experiment:
        own = {
            "players": self._counts,
            "strategies": self._request.named_entrants,
            "games": self._games(notes.SEATS, TRAINED, len(self._counts)),
            "budget": asdict(self._costs.panel_budget(self._scale)),
            "main": self.players,
        }
        return Experiment(notes.SEATS, panel, {**self._shared, **own})

    def choose_players(self, panel: PanelStudy) -> None:
        """Choose the players of the later studies from what the panel found."""
        game = self._request.game
        voters = panel._inquiries[self.players].voters
        if panel._notes.has_trained:
            self._learned = TRAINED
        elif master_file(game) and not why_untrainable(self._rules):
            (self._learned,) = self._request.make_entrants("master")
        strongest = self._heuristics.get(voters[0])
        is_adapted = (
            strongest and player_file_of(strongest) and self._was_trained_on(panel, voters[0])
        )
        self._leader = (None if is_adapted else strongest) or self._learned or self._leader
        readers = [each for each in self._rule_readers if game.built_in or each.label in voters]
        self._rules_player = readers[0] if readers else self._leader

    def _was_trained_on(self, panel: PanelStudy, name: str) -> bool:
        standings = panel._inquiries[self.players].standings
        return any(each.name == name and each.origin != "trained before" for each in standings)

    @property
    def _rule_readers(self) -> list[Entrant]:
        """The heuristics, which read the rules and so need no retraining when those change."""
        entrants = self._heuristics.values()
        return [each for each in entrants if not (player_file_of(each) or is_random(each))]

    @property
    def _must_retrain(self) -> bool:
        return isinstance(self._rules_player, str) or bool(player_file_of(self._rules_player))

    def _retraining(self, sets_of_rules: int) -> dict[str, int]:
        if not self._must_retrain:
            return {}
        games = self._scale * self._costs.games_to_train(_SECONDS_TO_ADAPT, _MOST_GAMES_TO_ADAPT)
        return {"budget": rounded(games / sets_of_rules / _REPEATS), "repeats": _REPEATS}

    def _skill(self) -> Experiment:
        game = self._request.game
        rungs = [*self._request.make_entrants(game.ladder), self._request.entrants[0]]
        players = [*rungs, *filter(None, [self._learned]), self._leader]
        by_label = {each if isinstance(each, str) else each.label: each for each in players}
        ladder = [each for each in by_label.values() if each != self._leader] + [self._leader]
        steps = max(len(ladder) - 1, 1)
        return self._one(notes.SKILL, skill, self._leader, steps / 3, strategies=ladder)

    def _metrics(self) -> list[str]:
        entries = headline_metrics(self._setup)
        names = dict.fromkeys(
            entry.metric for entry in entries if entry.metric not in _SCALE_METRICS
        )
        return list(names) or ["mean_score"]

    def _compare(self, name: str, player: Player, changes: int, /, **own: Any) -> Experiment:
        own |= {"metrics": self._metrics(), "second_level": "none"}
        return self._one(name, compare, player, changes + 1, **own)

    def studies(self) -> Iterator[Experiment]:
        game = self._request.game
        rules = self._rules
        yield self._skill()
        if self._setup.has_wins:
            splits = KindReader(game, {}, rules.values).usual()
            kinds = sum(len(split.by.labels) or 7 if split.by else 1 for split in splits)
            replays = kinds * self.players + HANDS_FOR_EACH_GAME
            yield self._one(notes.MOVES, moves, self._leader, replays, second_level="none")
        changes = len(list(nudges([rules])))
        if self._must_retrain and changes > _MOST_RETRAINED:
            quick = next(iter(self._rule_readers), self._heuristics["random"])
            yield self._compare(notes.OPTIONS_SCREENED, quick, changes, nudge=True)
        elif changes:
            retraining = self._retraining(changes + 1)
            yield self._compare(
                notes.OPTIONS, self._rules_player, changes, nudge=True, **retraining
            )
        assumed = [n for n, each in game.options.items() if each.assumed and n not in rules.given]
        if assumed:
            guesses = 2 * len(assumed) + 1
            retraining = self._retraining(guesses)
            yield self._one(
                notes.ASSUMPTIONS, assumptions, self._rules_player, guesses, **retraining
            )

    def checks(self, results: Mapping[str, Study]) -> Iterator[Experiment]:
        """Yield a study of the options that the screening picked, with retrained players."""
        if not isinstance(screened := results.get(notes.OPTIONS_SCREENED), Comparison):
            return
        evidence = screened._evidence
        changes = {}
        for name, (change, *_) in list(evidence.options.items())[:_MOST_RETRAINED]:
            for _, changed in evidence.summaries(change):
                changes[change] = {name: changed.setup.rules[name]}
        own = {"changes": changes, "seed": seed_for(self._request.seed, 0) % 10**9}
        own |= self._retraining(len(changes) + 1)
        yield self._compare(notes.OPTIONS, self._rules_player, len(changes), **own)
