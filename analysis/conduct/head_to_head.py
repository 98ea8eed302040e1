"""Two strategies at one table of any size, each holding half of the seats."""

from itertools import combinations

from sim.define.rules import Rules
from sim.define.strategy import Entrant
from sim.play.batch import Batch, Seating


def even_seatings(players: int) -> tuple[Seating, ...]:
    """Every way to split the seats in half. With an odd seat, each side has it equally often."""
    return tuple(
        tuple(int(seat not in held) for seat in range(players))
        for seats in sorted({players // 2, (players + 1) // 2})
        for held in combinations(range(players), seats)
    )


def head_to_head(rules: Rules, first: Entrant, second: Entrant, seed: int) -> Batch:
    """Each deal is played in all the seatings, so equal strategies share its wins evenly."""
    return Batch(rules, (first, second), (even_seatings(rules.players),), seed)
