"""The table of Lost Cities: The Board Game, as a person sees it."""

from collections.abc import Sequence
from dataclasses import replace

from meeplesim._src.sim.toolkit import Piece, Zone

from .cards import COLOUR_NAMES, COLOURS, colour_of, value_of
from .options import EITHER, Rules
from .scoring import artifact_points, step_points
from .state import (
    ARROW,
    ARTIFACT,
    CARD,
    FALLING,
    LAST_STEP,
    NO_COLOUR,
    POINT_TILE,
    RISING,
    Private,
    Table,
)
from .words import cards_in

_VASE = "M7 2h10l-2 5c6 3 6 10 0 13l2 2H7l2-2C3 17 3 10 9 7z"
_ARROW = "M12 2 3 12h6v10h6V12h6z"
_TILES = {
    ARTIFACT: Piece("artifact", shape="tile", face="", icon=_VASE),
    ARROW: Piece("arrow", shape="tile", face="", icon=_ARROW),
}
_DIRECTIONS = {RISING: ("rising", "↑"), FALLING: ("falling", "↓")}


def _card(card: int) -> Piece:
    return Piece(str(value_of(card)), COLOUR_NAMES[colour_of(card)])


def _figure(seat: int, is_researcher: bool) -> Piece:
    if is_researcher:
        return Piece("researcher", shape="big figure", seat=seat)
    return Piece("adventurer", shape="figure", seat=seat)


def _step(table: Table, rules: Rules, colour: int, step: int) -> Zone:
    tile = table.tile[colour, step]
    pieces = [_TILES[tile]] if tile in _TILES else []
    if tile == POINT_TILE:
        pieces.append(Piece(f"{table.tile_points[colour, step]:+}", shape="tile"))
    for seat, reached in enumerate(table.step[: rules.players, colour]):
        if reached == step:
            pieces.append(_figure(seat, table.researcher[seat] == colour))
    return Zone(f"{step} ({step_points(rules, step):+})", pieces)


def _pile(table: Table, colour: int) -> Zone:
    from_the_top = [_card(card) for card in table.pile[colour, : table.pile_size[colour]]][::-1]
    covered = " ".join(piece.text for piece in from_the_top[1:])
    return Zone("pile", from_the_top[:1], note=covered and f"over {covered}")


def _path(table: Table, rules: Rules, colour: int) -> Zone:
    spaces = [_step(table, rules, colour, step) for step in range(1, LAST_STEP + 1)]
    spaces.insert(rules.bridge_after, Zone("bridge", [Piece("bridge", shape="bar")]))
    return Zone(COLOUR_NAMES[colour], [_pile(table, colour), *spaces], colour=COLOUR_NAMES[colour])


def _hand(table: Table, me: Private | None, rules: Rules, seat: int) -> list[Piece]:
    """Of another's hand, the cards that were taken from the piles are known."""
    known = [_card(card) for card in cards_in(table.known[seat] if me is None else me)]
    size = rules.hand_size - (seat == table.seat and table.phase != CARD)
    return known + [Piece("")] * (size - len(known))


def _last_card(table: Table, rules: Rules, seat: int, colour: int) -> Piece:
    piece, direction = _card(table.last_card[seat, colour]), table.direction[seat, colour]
    if rules.direction != EITHER or direction not in _DIRECTIONS:
        return piece
    word, sign = _DIRECTIONS[direction]
    return replace(piece, text=f"{piece.text}, {word}", face=piece.text + sign)


def _in_front_of(table: Table, me: Private | None, rules: Rules, seat: int) -> list[Zone]:
    opened = [colour for colour in range(COLOURS) if table.step[seat, colour]]
    waiting = [_figure(seat, True)] if table.researcher[seat] == NO_COLOUR else []
    waiting += [_figure(seat, False)] * table.adventurers_left[seat]
    held = table.artifacts[seat]
    return [
        Zone("total", seat=seat, note=str(table.total[seat])),
        Zone("artifacts", seat=seat, note=f"{held}, worth {artifact_points(rules, held)}"),
        Zone("hand", _hand(table, me, rules, seat), seat=seat),
        Zone("last played", [_last_card(table, rules, seat, c) for c in opened], seat=seat),
        Zone("in reserve", waiting, seat=seat),
    ]


def draw(table: Table, private: Sequence[Private | None], rules: Rules) -> list[Zone]:
    zones = [_path(table, rules, colour) for colour in range(COLOURS)]
    zones.append(Zone("cards in the deck", note=str(table.deck_left)))
    zones.append(Zone("bridge crossings", note=f"{table.crossings} of {rules.crossings_to_end}"))
    for seat in range(rules.players):
        zones += _in_front_of(table, private[seat], rules, seat)
    return zones
