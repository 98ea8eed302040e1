"""What is measured besides the scores. No rule depends on it."""

from meeplesim._src.sim.toolkit import Metric

from .options import Rules
from .state import CLAIM_TURN, CLAIM_TURNS, State

METRICS = (
    Metric(
        "claim_timing",
        "The share of meeples placed after so many of the player's own cards.",
        total="claims",
        per="round",
        unit="rate",
        by=CLAIM_TURN.labels,
        by_title="cards played before the claim",
    ),
    Metric(
        "claim_points",
        "What a claim made after so many cards adds to the standing, the chest included. It is no "
        "reason to claim early: players do so only when a row is already rich.",
        total="claim_points",
        per="claims",
        unit="points",
        by=CLAIM_TURN.labels,
        by_title="cards played before the claim",
    ),
    Metric(
        "empty_claims",
        "The share of claims that take no card.",
        total="empty_claims",
        per="round",
        unit="rate",
    ),
    Metric(
        "off_colour_cards",
        "Off-colour cards in a claim, on average.",
        total="off_colour_cards",
        per="round",
    ),
    Metric(
        "off_colour_cashed",
        "The share of claimed off-colour animals and buildings that are cashed.",
        total="off_colour_cashed",
        per="off_colour_choices",
        unit="rate",
    ),
    Metric(
        "starter_advantage",
        "How many more points a round's starter gains in it than the average other player.",
        total="starter_lead",
        per="starter_rivals",
        unit="points",
    ),
)


def tally_claim(state: State, seat: int) -> None:
    claim, tally = state.table.claim[seat], state.tally[seat]
    tally.empty_claims += claim.size == 0
    tally.off_colour_cards += claim.off_colour_persons + claim.off_colour_others


def tally_settling(state: State, seat: int, cash: bool) -> None:
    state.tally[seat].off_colour_choices += 1
    state.tally[seat].off_colour_cashed += cash


def tally_round(state: State, rules: Rules) -> None:
    table, starter = state.table, state.tally[state.table.starter]
    for seat in range(rules.players):
        gain = table.score[seat] + table.chest_points[seat] - table.scored_before[seat]
        table.scored_before[seat] += gain
        claim_turn = min(table.claim_turn[seat], CLAIM_TURNS - 1)
        state.tally[seat].claims[claim_turn] += 1
        state.tally[seat].claim_points[claim_turn] += gain
        starter.starter_lead += gain * (rules.players - 1) if seat == table.starter else -gain
    starter.starter_rivals += rules.players - 1
