"""A round's scoring line by line, for a person to check against the rules."""

from collections.abc import Iterator

from .cards import COLOUR_NAMES, colour_of, is_wager, value_of
from .options import Rules
from .state import State
from .turns import apply
from .words import cards_in

Item = tuple[str, int | None]


def freeze_round(state: State, rules: Rules, move: int) -> None:
    """Play the move as if this round were the last, so that no other is set up."""
    table, totals = state.table, list(state.table.total)
    rules.rounds = table.round + 1
    apply(state, rules, move)
    table.total[:], table.round, table.over = totals, table.round - 1, False


def _expedition(name: str, played: list[int], rules: Rules) -> Iterator[Item]:
    numbers = [value_of(card) for card in played if not is_wager(card)]
    wagers = len(played) - len(numbers)
    text = f"{' + '.join(map(str, numbers)) or 0} − {rules.expedition_cost}"
    if wagers:
        text = f"({text}) × {wagers + 1} for {wagers} wager{'' if wagers == 1 else 's'}"
    yield f"{name}: {text}", (sum(numbers) - rules.expedition_cost) * (wagers + 1)
    if len(played) >= rules.bonus_cards:
        yield f"{name}: the bonus, with {len(played)} cards", rules.bonus_points


def itemise_round(began: State, ended: State, scored: State, rules: Rules, seat: int) -> list[Item]:
    played, items = cards_in(ended.table.expeditions[seat]), list[Item]()
    for colour in range(rules.colours):
        if expedition := [card for card in played if colour_of(card) == colour]:
            items += _expedition(COLOUR_NAMES[colour], expedition, rules)
    items = items or [("no expedition", None)]
    if scored.table.over and rules.seat_bonus[seat]:
        items.append(("seat bonus", rules.seat_bonus[seat]))
    return items
