"""Cardcassonne's table, as a person sees it."""

from collections.abc import Sequence
from dataclasses import replace

from meeplesim._src.sim.toolkit import Piece, Zone

from . import cards
from .cards import CARD_KINDS, COLOUR_NAMES, COLOURS, ROWS, card_name, card_of, row_of
from .knowledge import cards_in_hand, copies_in_deck, has_meeple
from .options import Rules
from .state import OPENING, Private, Table
from .words import known_card

_PERSON = "M12 2a4 4 0 1 0 .01 0zM4 22c0-7 3-11 8-11s8 4 8 11z"
_ANIMAL = "M2 11q0-4 5-4h8l1-4 3 2 4 4-1 3-4-1v10h-3v-5H7v5H4v-6z"
_BUILDING = "M12 2 1 12h3v10h6v-7h4v7h6V12h3z"
_JOKER = "M12 1l3 8h8l-6.5 5.5 2.5 8.5-7-5-7 5 2.5-8.5L1 9h8z"


def _card(card: int) -> Piece:
    if card == cards.JOKER:
        return Piece("joker", icon=_JOKER)
    if cards.is_wild(card):
        icon = _ANIMAL if card == cards.WILD_ANIMAL else _BUILDING
        return Piece(card_name(card), face="wild", icon=icon)
    colour = COLOUR_NAMES[cards.colour_of(card)]
    if cards.is_person(card):
        value = cards.value_of(card)
        return Piece(f"person {value}", colour, face=str(value), icon=_PERSON)
    if cards.is_animal(card):
        return Piece("animal", colour, face="", icon=_ANIMAL)
    return Piece("building", colour, face="", icon=_BUILDING)


def _laid_card(table: Table, private: Sequence[Private | None], place: int) -> Piece:
    shown, card = card_of(table.laid[place]), known_card(table, private, place)
    if not cards.is_face_down(shown):
        return _card(shown)
    piece = Piece("") if cards.is_face_down(card) else _card(card)
    return replace(piece, seat=cards.laid_by(shown), face_down=True)


def _meeple(seat: int) -> Piece:
    return Piece("meeple", shape="big figure", seat=seat)


def _row(table: Table, private: Sequence[Private | None], rules: Rules, row: int) -> Zone:
    # A meeple stands before the next card laid, and behind the meeples that were there first.
    placed = [
        ((table.claim_to[seat], 0, table.claim_from[seat]), _meeple(seat))
        for seat in range(rules.players)
        if table.claim_row[seat] == row and not table.over
    ]
    placed += [
        ((place, 1, 0), _laid_card(table, private, place))
        for place in range(table.laid_count)
        if row_of(table.laid[place]) == row
    ]
    pieces = [piece for _, piece in sorted(placed, key=lambda pair: pair[0])]
    return Zone(f"{COLOUR_NAMES[row]} row", pieces, colour=COLOUR_NAMES[row])


def _counted(counts: dict[int, int]) -> list[Piece]:
    """One card for each kind, with the number of them on it."""
    return [
        replace(_card(card), text=f"{_card(card).text} ×{count}", face=f"×{count}")
        for card, count in counts.items()
        if count
    ]


def _in_front_of(table: Table, me: Private | None, rules: Rules, seat: int) -> list[Zone]:
    if me is None:
        hand = [Piece("")] * cards_in_hand(table, rules, seat)
    else:
        hand = [_card(card) for card in range(CARD_KINDS) for _ in range(me.hand[card])]
        hand.sort(key=lambda piece: (*COLOUR_NAMES, "").index(piece.colour))
    herds = {cards.animal(colour): table.herd[seat, colour] for colour in range(COLOURS)}
    herds[cards.WILD_ANIMAL] = table.waiting_wild_animals[seat]
    chest = {cards.building(colour): table.chest[seat, colour] for colour in range(COLOURS)}
    chest[cards.WILD_BUILDING] = table.wild_buildings[seat]
    return [
        Zone("score", seat=seat, note=f"{table.score[seat]}, without the chest"),
        Zone("hand", hand + [_meeple(seat)] * has_meeple(table, seat), seat=seat),
        Zone("herds", _counted(herds), seat=seat),
        Zone("chest", _counted(chest), seat=seat, note=f"worth {table.chest_points[seat]}"),
    ]


def draw(table: Table, private: Sequence[Private | None], rules: Rules) -> list[Zone]:
    zones = [_row(table, private, rules, row) for row in range(ROWS)]
    if table.phase == OPENING:
        zones.append(Zone("turned up", [_card(table.pending)], note="the dealer chooses its row"))
    left = sum(copies_in_deck(rules, card) for card in range(CARD_KINDS)) - table.dealt
    zones.append(Zone("cards in the deck", note=str(left)))
    for seat in range(rules.players):
        zones += _in_front_of(table, private[seat], rules, seat)
    return zones
