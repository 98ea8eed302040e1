"""Cardcassonne's cards and moves in words."""

from collections.abc import Sequence

from . import cards
from .cards import CARD_KINDS, COLOUR_NAMES, card_name, card_of, row_of
from .knowledge import plays_face_down
from .options import Rules
from .state import HERDING, OFF_COLOUR, OPENING, TURN, Private, Snapshot, Table


def _goes_face_down(table: Table, rules: Rules, move: int) -> bool:
    return table.phase == TURN and cards.is_play(move) and plays_face_down(table, rules, table.seat)


def describe_move(table: Table, rules: Rules, move: int) -> str:
    colour = COLOUR_NAMES[row_of(move)]
    if table.phase == OFF_COLOUR:
        return f"{'cash' if move == cards.CASH else 'keep'} the {card_name(table.pending)}"
    if table.phase == HERDING:
        return f"put a wild animal into the {colour} herd"
    if cards.is_claim(move):
        return f"claim the {colour} row"
    manner = " face down" if _goes_face_down(table, rules, move) else ""
    return f"lay a {card_name(card_of(move))}{manner} in the {colour} row"


def describe_secretly(table: Table, rules: Rules, move: int) -> str | None:
    if _goes_face_down(table, rules, move):
        return f"lay a card face down in the {COLOUR_NAMES[row_of(move)]} row"
    return None


def known_card(table: Table, private: Sequence[Private | None], place: int) -> int:
    """The card at a place. It stays face down unless its owner's private record is given."""
    shown = card_of(table.laid[place])
    owner = private[cards.laid_by(shown)] if cards.is_face_down(shown) else None
    if owner is None:
        return shown
    return owner.face_down_card[list(owner.face_down_place).index(place)]


def claimed_places(table: Table, seat: int) -> list[int]:
    """The places of the cards that the seat's meeple takes."""
    places = range(table.claim_from[seat], table.claim_to[seat])
    return [place for place in places if row_of(table.laid[place]) == table.claim_row[seat]]


def _laid_card_name(position: Snapshot, place: int) -> str:
    shown = card_of(position.table.laid[place])
    if not cards.is_face_down(shown):
        return card_name(shown)
    name = card_name(known_card(position.table, position.private, place))
    return f"seat {cards.laid_by(shown) + 1}'s face-down {name.removeprefix('face-down ')}"


def _set_up_goes_on(before: Snapshot, after: Snapshot) -> list[str]:
    table = after.table
    places = range(before.table.laid_count + 1, table.laid_count)
    turned = [card_name(card_of(table.laid[place])) for place in places]
    turned += [card_name(table.pending)] if table.phase == OPENING else []
    effects = [f"turned up next: {', '.join(turned)}"] if turned else []
    for seat, me in enumerate(after.private):
        if me is not None and table.phase != OPENING:
            hand = [card_name(card) for card in range(CARD_KINDS) for _ in range(me.hand[card])]
            effects.append(f"seat {seat + 1} is dealt {', '.join(hand)}")
    return effects


def _cards_turned_up(before: Table, after: Table) -> list[str]:
    return [
        f"seat {cards.laid_by(card_of(was)) + 1}'s card in the {COLOUR_NAMES[row_of(was)]} row "
        f"is turned up: {card_name(card_of(now))}"
        for was, now in zip(before.laid[: before.laid_count], after.laid, strict=False)
        if was != now
    ]


def describe_effects(before: Snapshot, after: Snapshot, rules: Rules, move: int) -> list[str]:
    phase, seat = before.table.phase, before.table.seat
    if phase == OPENING:
        return _set_up_goes_on(before, after)
    if phase == OFF_COLOUR:
        return [f"{rules.off_colour_points} points"] if move == cards.CASH else []
    if phase == HERDING:
        return [f"the herd now has {after.table.herd[seat, row_of(move)]}"]
    effects = []
    if cards.is_claim(move):
        taken = [_laid_card_name(before, place) for place in claimed_places(after.table, seat)]
        effects.append(f"takes {', '.join(taken) or 'nothing'}")
    if before.table.turns_left == 1:
        effects += _cards_turned_up(before.table, after.table)
    return effects
