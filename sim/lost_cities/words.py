"""The cards and moves of Lost Cities, in words."""

from sim.toolkit import Record

from . import cards
from .cards import COLOUR_NAMES
from .knowledge import top_of_pile
from .scoring import expedition_length
from .state import DRAW


def card_name(card: int) -> str:
    """A card in words, such as "red 7" or "blue wager". For plain Python only."""
    face = "wager" if cards.is_wager(card) else cards.value_of(card)
    return f"{COLOUR_NAMES[cards.colour_of(card)]} {face}"


def describe_move(table: Record, rules: Record, move: int) -> str:
    if move == cards.DRAW_DECK:
        return "draw from the deck"
    if table.phase == DRAW:
        return f"take the {card_name(top_of_pile(table, cards.pile_of(move)))} from its pile"
    card = cards.card_of(move)
    if cards.is_discard(move):
        return f"discard the {card_name(card)}"
    if expedition_length(table, table.seat, cards.colour_of(card)):
        return f"play the {card_name(card)}"
    return f"open an expedition with the {card_name(card)}"
