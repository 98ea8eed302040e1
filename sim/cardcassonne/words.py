"""Cardcassonne's cards and moves in words."""

from sim.toolkit import Record

from . import cards
from .cards import COLOUR_NAMES, card_of, row_of
from .knowledge import plays_face_down
from .state import HERDING, OFF_COLOUR, TURN

_WILD_NAMES = {
    cards.WILD_ANIMAL: "wild animal",
    cards.WILD_BUILDING: "wild building",
    cards.JOKER: "joker",
}


def card_name(card: int) -> str:
    """A card in words, such as "red person 2". For plain Python only."""
    if cards.is_wild(card):
        return _WILD_NAMES[card]
    if cards.is_face_down(card):
        return "face-down card"
    colour = COLOUR_NAMES[cards.colour_of(card)]
    if cards.is_person(card):
        return f"{colour} person {cards.value_of(card)}"
    return f"{colour} {'animal' if cards.is_animal(card) else 'building'}"


def _goes_face_down(table: Record, rules: Record, move: int) -> bool:
    return table.phase == TURN and cards.is_play(move) and plays_face_down(table, rules, table.seat)


def describe_move(table: Record, rules: Record, move: int) -> str:
    colour = COLOUR_NAMES[row_of(move)]
    if table.phase == OFF_COLOUR:
        return f"{'cash' if move == cards.CASH else 'keep'} the {card_name(table.pending)}"
    if table.phase == HERDING:
        return f"put a wild animal into the {colour} herd"
    if cards.is_claim(move):
        return f"claim the {colour} row"
    manner = " face down" if _goes_face_down(table, rules, move) else ""
    return f"lay a {card_name(card_of(move))}{manner} in the {colour} row"


def describe_secretly(table: Record, rules: Record, move: int) -> str | None:
    if _goes_face_down(table, rules, move):
        return f"lay a card face down in the {COLOUR_NAMES[row_of(move)]} row"
    return None
