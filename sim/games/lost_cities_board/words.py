"""The cards and moves of Lost Cities: The Board Game, in words."""

from . import cards
from .cards import CARD_KINDS, COLOUR_NAMES, CardSet, card_name
from .knowledge import movable_figures
from .options import Rules
from .piles import top_of_pile
from .state import ARROW, ARTIFACT, BONUS_STEP, DRAW, POINT_TILE, Snapshot, Table


def describe_move(table: Table, rules: Rules, move: int) -> str:
    if move == cards.DRAW_DECK:
        return "draw from the deck"
    if move == cards.DECLINE:
        return "decline the bonus step"
    if table.phase == DRAW:
        return f"take the {card_name(top_of_pile(table, cards.path_of(move)))} from its pile"
    if table.phase == BONUS_STEP:
        return f"take a bonus step on the {COLOUR_NAMES[cards.path_of(move)]} path"
    card = cards.card_of(move)
    if cards.is_discard(move):
        return f"discard the {card_name(card)}"
    if table.step[table.seat, cards.colour_of(card)]:
        return f"play the {card_name(card)}"
    figure = "the researcher" if cards.uses_researcher(move) else "an adventurer"
    return f"open a path with the {card_name(card)} and {figure}"


def cards_in(card_set: CardSet) -> list[int]:
    """The cards of a set, such as a hand, each copy once."""
    return [card for card in range(CARD_KINDS) for _ in range(cards.copies(card_set, card))]


def figure_name(table: Table, seat: int, colour: int) -> str:
    return "researcher" if table.researcher[seat] == colour else "adventurer"


def _draw_effects(before: Snapshot, after: Snapshot, rules: Rules, move: int) -> list[str]:
    held, holds = before.private[before.table.seat], after.private[before.table.seat]
    effects = []
    if move == cards.DRAW_DECK and held is not None and holds is not None:
        drawn = (c for c in cards_in(holds) if cards.copies(holds, c) > cards.copies(held, c))
        effects.append(f"gets the {card_name(next(drawn))}")
    if after.table.deck_left == 0:
        effects.append("the deck is empty, which ends the round")
    elif before.table.round_turns >= rules.turn_limit:
        effects.append("the turn limit ends the round")
    return effects


def _bonus_step(table: Table, seat: int) -> str:
    return "a bonus step" + ("" if movable_figures(table, seat) else " that no figure can take")


def _step_effects(before: Table, after: Table, rules: Rules, colour: int) -> list[str]:
    seat, step = before.seat, after.step[before.seat, colour]
    figure = figure_name(after, seat, colour)
    if step == before.step[seat, colour]:
        return [f"the {figure} is on the last step, which gives {_bonus_step(after, seat)}"]
    effects = [f"{figure} to step {step}"]
    if after.crossings > before.crossings:
        effects.append(f"bridge crossing {after.crossings} of {rules.crossings_to_end}")
    if after.crossings == rules.crossings_to_end:
        effects.append("the round ends at once")
    elif before.tile[colour, step] == ARTIFACT:
        effects.append(f"takes an artifact, and now has {after.artifacts[seat]}")
    elif before.tile[colour, step] == POINT_TILE:
        effects.append(f"a tile gives {before.tile_points[colour, step]} points")
    elif before.tile[colour, step] == ARROW:
        effects.append(f"an arrow gives {_bonus_step(after, seat)}")
    return effects


def describe_effects(before: Snapshot, after: Snapshot, rules: Rules, move: int) -> list[str]:
    if before.table.phase == DRAW:
        return _draw_effects(before, after, rules, move)
    if move == cards.DECLINE or cards.is_discard(move):
        return []
    is_bonus = before.table.phase == BONUS_STEP
    colour = cards.path_of(move) if is_bonus else cards.colour_of(cards.card_of(move))
    return _step_effects(before.table, after.table, rules, colour)
