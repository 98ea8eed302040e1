"""A batch: rules, strategies, who sits where in each game of a deal, and a seed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from math import factorial, prod

from meeplesim._src.sim.define.laps import STAGES
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.describing import describe_game, describe_strategy, hashing_toolkit
from meeplesim._src.sim.play.row_metrics import RowMetric
from meeplesim._src.sim.play.setup import Setup
from meeplesim._src.sim.play.table_orders import even_orders

Seating = tuple[int, ...]
"""The strategy in each seat, as an index into the batch's entrants."""
Seatings = tuple[tuple[Seating, ...], ...]
"""The seatings in which a deal is played. The deals take the outer entries in turn."""

_MOST_ORDERS = 24
_CHUNK_GAMES = 16_000
_PLAIN_PYTHON_EFFORT = 1000


def rotations(seating: Seating) -> tuple[Seating, ...]:
    """The seating as given, then with everyone moved on by one seat, by two, and so on."""
    return tuple(seating[-shift:] + seating[:-shift] for shift in range(len(seating)))


def by_side(rules: Rules, seating: Seating) -> Seating:
    """From a strategy for each side to one for each seat."""
    held = {seat: who for who, seats in zip(seating, rules.sides, strict=True) for seat in seats}
    return tuple(held[seat] for seat in range(rules.players))


def balanced_seatings(seating: Seating, *, every_order: bool = False) -> Seatings:
    """Every deal in every rotation; with three or more strategies, in ever other orders.

    Where the orders are too many for a run to get through, a few that are as fair stand in for
    them. `every_order` is for runs that were stored without those.
    """
    strategies = len(set(seating))
    if strategies == 1:
        return ((seating,),)
    if strategies == 2:
        return (rotations(seating),)
    count = factorial(len(seating) - 1) // prod(map(factorial, Counter(seating[1:]).values()))
    if count > _MOST_ORDERS and not every_order:
        chosen = even_orders(len(seating))
        return tuple(rotations(tuple(seating[who] for who in order)) for order in chosen)
    orders = dict.fromkeys((seating[0], *rest) for rest in permutations(seating[1:]))
    return tuple(map(rotations, orders))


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
        cls,
        rules: Rules,
        lineup: Sequence[Entrant],
        seed: int,
        *,
        fixed_seats: bool = False,
        every_order: bool = False,
    ) -> "Batch":
        """The batch for one entrant a seat. Equal entrants count as one strategy."""
        entrants = {entrant.label: entrant for entrant in lineup}
        seating = tuple(list(entrants).index(entrant.label) for entrant in lineup)
        seatings = (
            ((seating,),) if fixed_seats else balanced_seatings(seating, every_order=every_order)
        )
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
        return max(entrant.strategy.effort(entrant.values) for entrant in self.entrants)

    @property
    def chunk_deals(self) -> int:
        """Deals for a fraction of a second's work. It never depends on the machine."""
        effort = self.effort * (_PLAIN_PYTHON_EFFORT if self.uses_python else 1)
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
