"""Attacks a panel, to measure how far its play is from sound."""

import math
from collections.abc import Sequence

from meeplesim._src.analysis.panel.inquiry import Attack, Budget
from meeplesim._src.analysis.panel.workshop import Workshop
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.learn.arena import Mean

BEST_RESPONSE = "a player trained to exploit it"
SEARCH = "search"
_CONFIRMING = 4
"""An attacker is measured in so many times the usual number of games."""


def measured(
    workshop: Workshop,
    by: str,
    attacker: Entrant,
    voters: Sequence[Entrant],
    baseline: Mean,
    budget: Budget,
) -> Attack:
    tally = workshop.measure(f"attack by {by}", attacker, voters, _CONFIRMING * budget.measuring)
    result = tally.result
    gain = Mean(
        result.value - baseline.value, math.hypot(result.error, baseline.error), result.games
    )
    # A shared win varies less than a whole one, so these errors are on the safe side.
    seats = [
        Mean.of(wins, wins, int(games))
        for wins, games in zip(tally.seat_wins, tally.seat_games, strict=True)
    ]
    return Attack(by, result, gain, seats)


def strongest_attack(
    workshop: Workshop,
    start: Entrant | None,
    search: Entrant | None,
    voters: Sequence[Entrant],
    baseline: Mean,
    budget: Budget,
) -> tuple[Attack, Entrant]:
    """The attack that gains most, and the best response, which is trained on from `start`."""

    def attack(by: str) -> tuple[Attack, Entrant]:
        if search and by == SEARCH:
            return measured(workshop, by, search, voters, baseline, budget), search
        trained = workshop.train(by, start, budget.attack, against=voters)
        # The panel cannot adapt to it, so it gains nothing by mixing its moves.
        unmixed = trained.changed({"noise": 0})
        return measured(workshop, by, unmixed, voters, baseline, budget), trained

    attackers = [BEST_RESPONSE, SEARCH] if search else [BEST_RESPONSE]
    (response, player), *others = workshop.side_by_side(attack, attackers, "Attacking the panel")
    # `search` plays few games, so it counts only if it is clearly the stronger.
    stronger = [each for each, _ in others if each.result.exceeds(response.result)]
    return (stronger[0] if stronger else response), player
