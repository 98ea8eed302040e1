"""Scoring the expeditions at the end of a round."""

from sim.toolkit import Record


def expedition_length(table: Record, seat: int, colour: int) -> int:
    """The cards in an expedition, wagers included."""
    return table.length[seat, colour]


def wagers_on(table: Record, seat: int, colour: int) -> int:
    """The wagers in an expedition."""
    return table.wagers[seat, colour]


def points_by_source(
    table: Record, rules: Record, seat: int, colour: int
) -> tuple[int, int, int, int]:
    """What an expedition's numbers, its cost, its wagers and its bonus each add to its score."""
    length = expedition_length(table, seat, colour)
    numbers = table.number_sum[seat, colour]
    cost = -rules.expedition_cost * (length > 0)
    wagers = (numbers + cost) * wagers_on(table, seat, colour)
    bonus = rules.bonus_points * (length >= rules.bonus_cards)
    return numbers, cost, wagers, bonus


def expedition_points(table: Record, rules: Record, seat: int, colour: int) -> int:
    """What an expedition would score now."""
    numbers, cost, wagers, bonus = points_by_source(table, rules, seat, colour)
    return numbers + cost + wagers + bonus


def score_expeditions(state: Record, rules: Record, seat: int) -> None:
    table, points, tally = state.table, state.points[seat], state.tally[seat]
    opened = round_points = 0
    for colour in range(rules.colours):
        numbers, cost, wagers, bonus = points_by_source(table, rules, seat, colour)
        points.numbers += numbers
        points.costs += cost
        points.wagers += wagers
        points.bonuses += bonus
        round_points += numbers + cost + wagers + bonus

        length = expedition_length(table, seat, colour)
        opened += length > 0
        tally.cards_played += length
        tally.wagered_expeditions += wagers_on(table, seat, colour) > 0
        tally.long_expeditions += length >= rules.bonus_cards
        tally.losing_expeditions += numbers + cost + wagers + bonus < 0
    table.total[seat] += round_points
    tally.expeditions += opened
    tally.expeditions_opened[opened] += 1
    tally.expedition_points[opened] += round_points


def standing(state: Record, rules: Record, seat: int) -> int:
    table = state.table
    total = table.total[seat] + rules.seat_bonus[seat]
    for colour in range(0 if table.over else rules.colours):
        total += expedition_points(table, rules, seat, colour)
    return total
