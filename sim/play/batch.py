"""A batch: rules, strategies, who sits where in each game of a deal, and a seed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from meeplesim._src.sim.define.checkpoints import STAGES
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.descriptions import describe_game, describe_strategy, hashing_toolkit
from meeplesim._src.sim.play.seating import Seating, Seatings, balanced_seatings
from meeplesim._src.sim.results.setup import Setup
from meeplesim._src.sim.results.user_metrics import RowMetric

_CHUNK_GAMES = 16_000
_PLAIN_PYTHON_EFFORT = 1000


@dataclass(frozen=True)
class Batch:
    rules: Rules
    entrants: tuple[Entrant, ...]
    seatings: Seatings
    seed: int
    metrics: tuple[RowMetric, ...] = ()
    with_stages: bool = False
    """Whether to follow the lead through a game without rounds."""

    @classmethod
    def of(
        cls, rules: Rules, lineup: Sequence[Entrant], seed: int, *, fixed_seats: bool = False
    ) -> "Batch":
        """The batch for one entrant a seat. Equal entrants count as one strategy."""
        entrants = {entrant.label: entrant for entrant in lineup}
        seating = tuple(list(entrants).index(entrant.label) for entrant in lineup)
        seatings = ((seating,),) if fixed_seats else balanced_seatings(seating)
        return cls(rules, tuple(entrants.values()), seatings, seed)

    @property
    def games_per_deal(self) -> int:
        return len(self.seatings[0])

    def seating(self, deal: int, replicate: int) -> Seating:
        return self.seatings[deal % len(self.seatings)][replicate]

    def deals_for(self, games: int) -> int:
        """The fewest deals that give at least so many games."""
        return -(-games // self.games_per_deal)

    @property
    def uses_python(self) -> bool:
        return self.rules.plain or any(entrant.uses_python for entrant in self.entrants)

    @property
    def effort(self) -> float:
        """The rough cost of the slowest strategy, against a heuristic's."""
        return max(entrant.effort for entrant in self.entrants)

    @property
    def chunk_deals(self) -> int:
        """The deals in a chunk: a fraction of a second's work, and the same on every machine."""
        effort = self.effort
        if self.uses_python:
            effort *= _PLAIN_PYTHON_EFFORT
        effort *= max(1, self.rules.rounds / 20)  # each round is a column of the chunk
        effort *= max(1, (len(self.rules.game.role_names) / 10) ** 2)  # each pair is summarised
        return max(1, int(_CHUNK_GAMES / max(effort, 1) / self.games_per_deal))

    @cached_property
    def setup(self) -> Setup:
        rules = self.rules
        game = describe_game(rules.game)
        strategies = tuple(describe_strategy(each, rules) for each in self.entrants)
        is_ours = game.built_in and all(each.built_in for each in strategies)
        has_stages = "rounds" not in rules.game.options and len(rules.sides) > 1
        setup = Setup(
            game=game,
            players=rules.players,
            rounds=rules.rounds,
            rules=dict(rules.values),
            given=dict(rules.given),
            consequences=dict(rules.game.consequences(rules.namespace())),
            strategies=strategies,
            seatings=self.seatings,
            seed=self.seed,
            hashed_by="" if is_ours else hashing_toolkit(),
            teams=rules.teams,
            roles=rules.game.role_names,
            says_who_won=rules.game.won is not None,
            stages=STAGES if self.with_stages and has_stages else 0,
        )
        described = tuple(metric.described(setup) for metric in self.metrics)
        return replace(setup, game=replace(game, row_metrics=described))
