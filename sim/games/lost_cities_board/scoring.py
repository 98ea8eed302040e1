"""Scoring the figures at the end of a round, and the artifacts at the end of the game."""

from .cards import COLOURS
from .options import Rules
from .state import LARGEST_ARTIFACT_TABLE, NO_COLOUR, State, Table


def step_points(rules: Rules, step: int) -> int:
    """What an adventurer on a step scores. Step 0, no figure, scores nothing."""
    return rules.step_points[step - 1] if step > 0 else 0


def artifact_points(rules: Rules, artifacts: int) -> int:
    """What so many artifacts score at the end of the game."""
    return rules.artifact_points[min(artifacts, LARGEST_ARTIFACT_TABLE - 1)]


def researcher_step(table: Table, seat: int) -> int:
    """The step of the seat's researcher, or 0 if it is on no path."""
    path = table.researcher[seat]
    return 0 if path == NO_COLOUR else table.step[seat, path]


def figure_points(table: Table, rules: Rules, seat: int) -> tuple[int, int]:
    """What the seat's adventurers, and its researcher, would score now."""
    all_figures = 0
    for colour in range(COLOURS):
        all_figures += step_points(rules, table.step[seat, colour])
    researcher = step_points(rules, researcher_step(table, seat))
    return all_figures - researcher, researcher * rules.researcher_multiplier


def floored(rules: Rules, total: int) -> int:
    return max(total, 0) if rules.score_floor else total


def score_figures(state: State, rules: Rules, seat: int) -> None:
    table, points = state.table, state.points[seat]
    adventurers, researcher = figure_points(table, rules, seat)
    total = table.total[seat] + adventurers + researcher
    points.adventurers += adventurers
    points.researcher += researcher
    points.floor += floored(rules, total) - total
    table.total[seat] = table.total_before[seat] = floored(rules, total)


def score_artifacts(state: State, rules: Rules, seat: int) -> None:
    table, points = state.table, state.points[seat]
    points.artifacts = artifact_points(rules, table.artifacts[seat])
    total = table.total[seat] + points.artifacts
    points.floor += floored(rules, total) - total
    points.seat_bonus = rules.seat_bonus[seat]


def standing(state: State, rules: Rules, seat: int) -> int:
    table = state.table
    adventurers, researcher = (0, 0) if table.over else figure_points(table, rules, seat)
    total = floored(rules, table.total[seat] + adventurers + researcher)
    total = floored(rules, total + artifact_points(rules, table.artifacts[seat]))
    return total + rules.seat_bonus[seat]


def artifacts_held(state: State, rules: Rules, seat: int) -> int:
    return state.table.artifacts[seat]
