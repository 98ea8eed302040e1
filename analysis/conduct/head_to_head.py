"""Seats two strategies against each other, or one strategy among several opponents."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, TypeVar

from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.play.batch import Batch
from meeplesim._src.sim.play.jobs import Job, Purpose
from meeplesim._src.sim.play.seating import Seating, balanced_seatings, by_side
from meeplesim._src.sim.results.setup import Setup

AnyPurpose = TypeVar("AnyPurpose", bound=Purpose[Any])


def even_seatings(players: int) -> tuple[Seating, ...]:
    """Return every way to split the seats in half. Each strategy gets an odd seat equally often."""
    return tuple(
        tuple(int(seat not in held) for seat in range(players))
        for seats in sorted({players // 2, (players + 1) // 2})
        for held in combinations(range(players), seats)
    )


def head_to_head(rules: Rules, first: Entrant, second: Entrant, seed: int) -> Batch:
    """Give each strategy half of the sides, and play each deal in every such seating."""
    seatings = tuple(by_side(rules, each) for each in even_seatings(len(rules.sides)))
    return Batch(rules, (first, second), (seatings,), seed)


def among_opponents(
    rules: Rules, player: Entrant, opponents: Sequence[Entrant], seed: int
) -> Batch:
    """Give one player a side, as strategy 0, and each other side to the next opponent.

    The seatings are the same whether or not an opponent equals the player.
    """
    opponents = opponents[: len(rules.sides) - 1]
    rivals = list(dict.fromkeys(opponent.label for opponent in opponents))
    seating = (0, *(1 + rivals.index(each.label) for each in opponents))
    seatings = balanced_seatings(seating)
    entrants = {entrant.label: entrant for entrant in (player, *opponents)}
    index = [0, *map(list(entrants).index, rivals)]
    renumbered = tuple(
        tuple(by_side(rules, tuple(index[who] for who in seating)) for seating in deal)
        for deal in seatings
    )
    return Batch(rules, tuple(entrants.values()), renumbered, seed)


def how_seated(setups: Sequence[Setup]) -> str:
    """Describe the seating of `head_to_head`, for a subtitle."""
    if all(setup.is_cooperative for setup in setups):
        return "each playing every deal on its own"
    if any(setup.team_names for setup in setups):
        return "each holding whole teams"
    return "each side in half of the seats"


def on_draws(setups: Sequence[Setup]) -> list[str]:
    """Explain how a share of the wins is counted in a game that need not have one winner."""
    alone = [setup for setup in setups if setup.is_cooperative]
    if alone:
        better = "wins where the other loses" if alone[0].has_wins else "scores more"
        return [f"Without rivals, a strategy takes a deal if it {better}; else it is shared."]
    if any(setup.says_who_won for setup in setups):
        return ["A game that nobody wins counts half to each."]
    return []


def paired_job(
    purpose: AnyPurpose,
    rules: Rules,
    players: Iterable[Entrant],
    opponents: Sequence[Entrant],
    seed: int,
    games: int,
) -> Job[AnyPurpose]:
    """Return a job in which each player meets the same opponents on the same deals."""
    batches = tuple(among_opponents(rules, each, opponents, seed) for each in players)
    return Job(purpose, batches, batches[-1].deals_for(games))
