"""What is measured besides the scores. No rule depends on it."""

from meeplesim._src.sim.toolkit import Metric

from .options import Rules
from .scoring import expedition_points
from .state import EXPEDITIONS_OPENED, PLAYERS, State

METRICS = (
    Metric(
        "expeditions_opened",
        "The share of a player's rounds in which they open so many expeditions.",
        total="expeditions_opened",
        per="round",
        unit="rate",
        by=EXPEDITIONS_OPENED.labels,
        by_title="expeditions opened",
    ),
    Metric(
        "expedition_points",
        "A player's points in a round with so many expeditions.",
        total="expedition_points",
        per="expeditions_opened",
        unit="points",
        by=EXPEDITIONS_OPENED.labels,
        by_title="expeditions opened",
    ),
    Metric(
        "expedition_length",
        "The cards in an opened expedition, wagers included.",
        total="cards_played",
        per="expeditions",
    ),
    Metric(
        "wagered_expeditions",
        "The share of opened expeditions that have a wager.",
        total="wagered_expeditions",
        per="expeditions",
        unit="rate",
    ),
    Metric(
        "long_expeditions",
        "The share of opened expeditions that are long enough for the bonus.",
        total="long_expeditions",
        per="expeditions",
        unit="rate",
    ),
    Metric(
        "losing_expeditions",
        "The share of opened expeditions that score below 0.",
        total="losing_expeditions",
        per="expeditions",
        unit="rate",
    ),
    Metric(
        "pile_draws",
        "The share of a player's draws that take a discard.",
        total="pile_draws",
        per="turns_taken",
        unit="rate",
    ),
)


def tally_pile_draw(state: State) -> None:
    state.tally[state.table.seat].pile_draws += 1


def tally_round(state: State, rules: Rules, seat: int) -> None:
    table, tally = state.table, state.tally[seat]
    opened = round_points = 0
    for colour in range(rules.colours):
        length, points = table.length[seat, colour], expedition_points(table, rules, seat, colour)
        opened += length > 0
        round_points += points
        tally.cards_played += length
        tally.wagered_expeditions += table.wagers[seat, colour] > 0
        tally.long_expeditions += length >= rules.bonus_cards
        tally.losing_expeditions += points < 0
    tally.expeditions += opened
    tally.expeditions_opened[opened] += 1
    tally.expedition_points[opened] += round_points
    takes_the_odd_turn = seat == table.starter
    tally.turns_taken += (table.round_turns + takes_the_odd_turn) // PLAYERS
