"""How often a player chooses each kind of move."""

from collections.abc import Iterator
from dataclasses import dataclass

from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.learn.arena import Tally
from meeplesim._src.sim.move_rules.gauges import OfMove
from meeplesim._src.sim.move_rules.kinds import KindReader, range_label
from meeplesim._src.sim.parts.axes import SEAT


@dataclass(frozen=True)
class MoveSet:
    """A kind of move, or the part of one with a certain argument, named as in `moves`."""

    name: str
    moves: frozenset[int]
    family: str = ""
    """The split that it is a part of, such as `buy by card`. A whole kind has none."""


@dataclass(frozen=True)
class Usage:
    """Counts of the decisions, and of the games, in which a set of moves was a real choice."""

    offered: int = 0
    taken: int = 0
    games_offered: int = 0
    games_taken: int = 0

    @property
    def pick_rate(self) -> float:
        return self.taken / max(self.offered, 1)

    @property
    def share_of_games(self) -> float:
        """The share of games in which it was chosen, among those in which it was a choice."""
        return self.games_taken / max(self.games_offered, 1)


def _move_sets(rules: Rules) -> Iterator[MoveSet]:
    for split in KindReader(rules.game, {}, rules.values).usual():
        if split.kind.conditions:
            continue
        if (gauge := split.by) is None:
            yield MoveSet(split.kind.name, split.kind.moves)
        elif isinstance(gauge, OfMove) and gauge.labels != SEAT.labels:
            for value in sorted(set(gauge.values.values())):
                term = f"{gauge.name}={range_label(gauge, value, value)}"
                part = split.kind.narrowed(gauge, value, value, term)
                yield MoveSet(part.name, part.moves, split.name)


def move_sets(rules: Rules) -> list[MoveSet]:
    """Return the game's kinds of move that do not depend on the position, without duplicates."""
    distinct: dict[frozenset[int], MoveSet] = {}
    for each in _move_sets(rules):
        if each.moves:
            distinct.setdefault(each.moves, each)
    return list(distinct.values())


def usages_of(tally: Tally) -> list[Usage]:
    """Return the usage of each set of moves that the arena counted."""
    rows = zip(*tally.usage.values(), strict=True)
    return [Usage(**dict(zip(tally.usage, row, strict=True))) for row in rows]
