"""Scoring the expeditions at the end of a round."""

from .options import Rules
from .state import State, Table


def expedition_length(table: Table, seat: int, colour: int) -> int:
    """The cards in an expedition, wagers included."""
    return table.length[seat, colour]


def wagers_on(table: Table, seat: int, colour: int) -> int:
    """The wagers in an expedition."""
    return table.wagers[seat, colour]


def points_by_source(
    table: Table, rules: Rules, seat: int, colour: int
) -> tuple[int, int, int, int]:
    """What an expedition's numbers, its cost, its wagers and its bonus each add to its score."""
    length, numbers = expedition_length(table, seat, colour), table.number_sum[seat, colour]
    cost = -rules.expedition_cost if length > 0 else 0
    wagers = (numbers + cost) * wagers_on(table, seat, colour)
    bonus = rules.bonus_points if length >= rules.bonus_cards else 0
    return numbers, cost, wagers, bonus


def expedition_points(table: Table, rules: Rules, seat: int, colour: int) -> int:
    """What an expedition would score now."""
    numbers, cost, wagers, bonus = points_by_source(table, rules, seat, colour)
    return numbers + cost + wagers + bonus


def score_expeditions(state: State, rules: Rules, seat: int) -> None:
    table, points = state.table, state.points[seat]
    for colour in range(rules.colours):
        numbers, cost, wagers, bonus = points_by_source(table, rules, seat, colour)
        points.numbers += numbers
        points.costs += cost
        points.wagers += wagers
        points.bonuses += bonus
        table.total[seat] += numbers + cost + wagers + bonus


def standing(state: State, rules: Rules, seat: int) -> int:
    table = state.table
    total = table.total[seat] + rules.seat_bonus[seat]
    if not table.over:
        for colour in range(rules.colours):
            total += expedition_points(table, rules, seat, colour)
    return total
