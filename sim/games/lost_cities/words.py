"""The cards and moves of Lost Cities, in words."""

from . import cards
from .cards import CARD_KINDS, CardSet, card_name
from .options import Rules
from .piles import top_of_pile
from .scoring import expedition_length, expedition_points
from .state import DRAW, Snapshot, Table


def describe_move(table: Table, rules: Rules, move: int) -> str:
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


def cards_in(card_set: CardSet) -> list[int]:
    """The cards of a set, such as a hand, each copy once."""
    return [card for card in range(CARD_KINDS) for _ in range(cards.copies(card_set, card))]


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


def describe_effects(before: Snapshot, after: Snapshot, rules: Rules, move: int) -> list[str]:
    if before.table.phase == DRAW:
        return _draw_effects(before, after, rules, move)
    if cards.is_discard(move):
        return []
    colour = cards.colour_of(cards.card_of(move))
    return [f"now worth {expedition_points(after.table, rules, before.table.seat, colour)}"]
