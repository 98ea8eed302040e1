"""A round's scoring line by line, for a person to check against the rules."""

from .cards import COLOUR_NAMES, COLOURS
from .options import Rules
from .scoring import artifact_points, step_points
from .state import State, Table
from .turns import apply
from .words import figure_name

Item = tuple[str, int | None]


def freeze_round(state: State, rules: Rules, move: int) -> None:
    """Play the move as if this round were the last, so that no other is set up."""
    table, totals = state.table, list(state.table.total)
    rules.rounds = table.round + 1
    apply(state, rules, move)
    table.total[:], table.round, table.over = totals, table.round - 1, False


def _figure(table: Table, rules: Rules, seat: int, colour: int) -> Item:
    step, figure = table.step[seat, colour], figure_name(table, seat, colour)
    text, points = (
        f"{figure} on step {step} of the {COLOUR_NAMES[colour]} path",
        step_points(rules, step),
    )
    if table.researcher[seat] != colour:
        return text, points
    return f"{text}: {points} × {rules.researcher_multiplier}", points * rules.researcher_multiplier


def itemise_round(began: State, ended: State, scored: State, rules: Rules, seat: int) -> list[Item]:
    table, carried = ended.table, began.table.total[seat]
    items = [_figure(table, rules, seat, c) for c in range(COLOURS) if table.step[seat, c]]
    items = items or [("no figure on a path", None)]
    if table.total[seat] != carried:
        items.append(("point tiles reached in the round", table.total[seat] - carried))

    def raise_to_zero() -> None:
        total = carried + sum(points or 0 for _, points in items)
        if rules.score_floor and total < 0:
            items.append((f"a total of {total} is raised to 0", -total))

    raise_to_zero()
    if scored.table.over:
        held = table.artifacts[seat]
        items.append((f"{held} artifact{'' if held == 1 else 's'}", artifact_points(rules, held)))
        raise_to_zero()
        items += [("seat bonus", rules.seat_bonus[seat])] if rules.seat_bonus[seat] else []
    return items
