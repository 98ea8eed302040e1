"""The table of Lost Cities, as a person sees it."""

from collections.abc import Sequence

from meeplesim._src.sim.toolkit import Piece, Zone

from .cards import COLOUR_NAMES, colour_of, is_wager, value_of
from .options import Rules
from .scoring import expedition_points
from .state import DRAW, PLAYERS, Private, Table
from .words import cards_in


def _card(card: int) -> Piece:
    return Piece("wager" if is_wager(card) else str(value_of(card)), COLOUR_NAMES[colour_of(card)])


def _pile(table: Table, colour: int) -> Zone:
    from_the_top = [_card(card) for card in table.pile[colour, : table.pile_size[colour]]][::-1]
    covered = " ".join(piece.text for piece in from_the_top[1:])
    return Zone("pile", from_the_top[:1], note=covered and f"over {covered}")


def _column(table: Table, rules: Rules, played: list[list[int]], colour: int) -> Zone:
    """A colour's pile, between the two seats' expeditions."""
    sides = []
    for seat in range(PLAYERS):
        pieces = [_card(card) for card in played[seat] if colour_of(card) == colour]
        worth = f"worth {expedition_points(table, rules, seat, colour)}" if pieces else ""
        sides.append(Zone(f"seat {seat + 1}", pieces, note=worth))
    name = COLOUR_NAMES[colour]
    return Zone(name, [sides[0], _pile(table, colour), sides[1]], colour=name)


def _hand(table: Table, me: Private | None, rules: Rules, seat: int) -> list[Piece]:
    """Of another's hand, the cards that were taken from the piles are known."""
    known = [_card(card) for card in cards_in(table.known[seat] if me is None else me)]
    size = rules.hand_size - (seat == table.seat and table.phase == DRAW)
    return known + [Piece("")] * (size - len(known))


def draw(table: Table, private: Sequence[Private | None], rules: Rules) -> list[Zone]:
    played = [cards_in(table.expeditions[seat]) for seat in range(PLAYERS)]
    zones = [_column(table, rules, played, colour) for colour in range(rules.colours)]
    zones.append(Zone("cards in the deck", note=str(table.deck_left)))
    for seat in range(PLAYERS):
        zones.append(Zone("score", seat=seat, note=f"{table.total[seat]}, from finished rounds"))
        zones.append(Zone("hand", _hand(table, private[seat], rules, seat), seat=seat))
    return zones
