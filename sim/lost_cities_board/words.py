"""The cards and moves of Lost Cities: The Board Game, in words."""

from sim.toolkit import Record

from . import cards
from .cards import COLOUR_NAMES
from .knowledge import top_of_pile
from .state import BONUS_STEP, DRAW


def card_name(card: int) -> str:
    """A card in words, such as "red 7". For plain Python only."""
    return f"{COLOUR_NAMES[cards.colour_of(card)]} {cards.value_of(card)}"


def describe_move(table: Record, rules: Record, move: int) -> str:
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
