"""A batch: rules, strategies, who sits where in each game of a deal, and a seed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from sim.compiler.reach import fingerprint
from sim.define.game import Game
from sim.define.rules import Rules
from sim.define.strategy import Entrant
from sim.play.setup import GameDescription, OptionDescription, Setup, StrategyDescription

Seating = tuple[int, ...]
"""The strategy in each seat, as an index into the batch's entrants."""
Seatings = tuple[tuple[Seating, ...], ...]
"""The seatings in which a deal is played. The deals take the outer entries in turn."""

_CHUNK_GAMES = 16_000
_PLAIN_PYTHON_EFFORT = 1000


def rotations(seating: Seating) -> tuple[Seating, ...]:
    """The seating as given, then with everyone moved on by one seat, by two, and so on."""
    return tuple(seating[-shift:] + seating[:-shift] for shift in range(len(seating)))


def balanced_seatings(seating: Seating) -> Seatings:
    """Every deal in every rotation; with three or more strategies, in ever other orders."""
    strategies = len(set(seating))
    if strategies == 1:
        return ((seating,),)
    if strategies == 2:
        return (rotations(seating),)
    orders = dict.fromkeys((seating[0], *rest) for rest in permutations(seating[1:]))
    return tuple(map(rotations, orders))


def _hashed(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def describe_game(game: Game) -> GameDescription:
    return GameDescription(
        name=game.name,
        title=game.title,
        version=game.version,
        built_in=game.built_in,
        code_hash=_hashed(*(fingerprint(each, {}) for each in game.bindings.values())),
        options={
            name: OptionDescription(option.help, option.assumed, option.derived)
            for name, option in game.options.items()
        },
        assumptions=tuple(game.assumptions),
        sources=tuple(game.sources),
        tallies=dict(game.tallies),
        metrics=tuple(game.metrics),
    )


def _describe_strategy(entrant: Entrant) -> StrategyDescription:
    assistants = {name: _describe_strategy(each) for name, each in entrant.assistants.items()}
    return StrategyDescription(
        label=entrant.label,
        name=entrant.strategy.name,
        params=entrant.values | {name: each.label for name, each in assistants.items()},
        code_hash=_hashed(fingerprint(entrant.strategy.choose, {}), *assistants.values()),
    )


@dataclass(frozen=True)
class Batch:
    rules: Rules
    entrants: tuple[Entrant, ...]
    seatings: Seatings
    seed: int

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
        return max(entrant.strategy.effort(entrant.values) for entrant in self.entrants)

    @property
    def chunk_deals(self) -> int:
        """Deals for a fraction of a second's work. It never depends on the machine."""
        effort = self.effort * (_PLAIN_PYTHON_EFFORT if self.uses_python else 1)
        effort *= max(1, self.rules.rounds / 20)  # each round is a column of the chunk
        return max(1, int(_CHUNK_GAMES / max(effort, 1) / self.games_per_deal))

    @cached_property
    def setup(self) -> Setup:
        rules = self.rules
        return Setup(
            game=describe_game(rules.game),
            players=rules.players,
            rounds=rules.rounds,
            rules=dict(rules.values),
            given=dict(rules.given),
            consequences=dict(rules.game.consequences(rules.namespace())),
            strategies=tuple(map(_describe_strategy, self.entrants)),
            seatings=self.seatings,
            seed=self.seed,
        )
