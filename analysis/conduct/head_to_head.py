"""Two strategies at one table of any size, each holding half of the seats, or of the teams."""

from collections.abc import Sequence
from itertools import combinations

from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.seating import Seating, by_side
from meeplesim._src.sim.results.setup import Setup


def even_seatings(players: int) -> tuple[Seating, ...]:
    """Every way to split the seats in half. With an odd seat, each side has it equally often.

    So a lone seat is held by each in turn.
    """
    return tuple(
        tuple(int(seat not in held) for seat in range(players))
        for seats in sorted({players // 2, (players + 1) // 2})
        for held in combinations(range(players), seats)
    )


def head_to_head(rules: Rules, first: Entrant, second: Entrant, seed: int) -> Batch:
    """Each deal is played in all the seatings, so equal strategies share its wins evenly."""
    seatings = tuple(by_side(rules, each) for each in even_seatings(len(rules.sides)))
    return Batch(rules, (first, second), (seatings,), seed)


def how_seated(setups: Sequence[Setup]) -> str:
    if all(setup.is_cooperative for setup in setups):
        return "each playing every deal on its own"
    if any(setup.team_names for setup in setups):
        return "each holding whole teams"
    return "each side in half of the seats"


def on_draws(setups: Sequence[Setup]) -> list[str]:
    """What taking a share of the wins means, where the game leaves that open."""
    alone = [setup for setup in setups if setup.is_cooperative]
    if alone:
        better = "wins where the other loses" if alone[0].has_wins else "scores more"
        return [f"Without rivals, a strategy takes a deal if it {better}; else it is shared."]
    return (
        ["A game that nobody wins counts half to each."]
        if any(s.says_who_won for s in setups)
        else []
    )
