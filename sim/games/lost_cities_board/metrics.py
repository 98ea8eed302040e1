"""What is measured besides the scores. No rule depends on it."""

from meeplesim._src.sim.toolkit import Metric

from .cards import COLOURS
from .options import Rules
from .scoring import figure_points, floored, researcher_step
from .state import ENDING, NO_COLOUR, PATHS_OPENED, State

METRICS = (
    Metric(
        "round_endings",
        "The share of rounds that end in each way.",
        total="round_endings",
        per="round",
        unit="rate",
        by=ENDING.labels,
        by_title="round ended by",
    ),
    Metric(
        "paths_opened",
        "The share of a player's rounds in which they open so many paths.",
        total="paths_opened",
        per="round",
        unit="rate",
        by=PATHS_OPENED.labels,
        by_title="paths opened",
    ),
    Metric(
        "path_points",
        "Points from figures and point tiles in a round with so many paths, before the floor.",
        total="path_points",
        per="paths_opened",
        unit="points",
        by=PATHS_OPENED.labels,
        by_title="paths opened",
    ),
    Metric(
        "researcher_fielded",
        "The share of a player's rounds in which the researcher is put on a path.",
        total="researcher_rounds",
        per="round",
        unit="rate",
    ),
    Metric(
        "researcher_step",
        "The step on which a fielded researcher ends the round.",
        total="researcher_steps",
        per="researcher_rounds",
    ),
    Metric(
        "researcher_crosses",
        "The share of fielded researchers that cross the bridge.",
        total="researcher_crossings",
        per="researcher_rounds",
        unit="rate",
    ),
    Metric("artifacts", "The artifacts that a player holds at the end.", total="artifacts"),
    Metric(
        "round_floor",
        "The share of a player's rounds after which their total is raised to 0.",
        total="round_floors",
        per="round",
        unit="rate",
    ),
    Metric(
        "final_floor",
        "The share of players whose total is raised to 0 after the artifacts.",
        total="final_floors",
        unit="rate",
    ),
)


def tally_round(state: State, rules: Rules, seat: int, ending: int) -> None:
    """Before the figures are scored."""
    table, tally = state.table, state.tally[seat]
    adventurers, researcher = figure_points(table, rules, seat)
    total, paths = table.total[seat] + adventurers + researcher, 0
    for colour in range(COLOURS):
        paths += table.step[seat, colour] > 0
    tally.round_endings[ending] += 1
    tally.paths_opened[paths] += 1
    tally.path_points[paths] += total - table.total_before[seat]
    tally.researcher_rounds += table.researcher[seat] != NO_COLOUR
    tally.researcher_steps += researcher_step(table, seat)
    tally.researcher_crossings += researcher_step(table, seat) > rules.bridge_after
    tally.round_floors += total != floored(rules, total)


def tally_game(state: State, rules: Rules, seat: int) -> None:
    total = state.table.total[seat] + state.points[seat].artifacts
    state.tally[seat].artifacts = state.table.artifacts[seat]
    state.tally[seat].final_floors = total != floored(rules, total)
