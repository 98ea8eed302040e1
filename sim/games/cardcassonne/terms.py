"""What rules and tips can say about a move of Cardcassonne, as in `claim(row_points>=25)`."""

from .cards import (
    COLOURS,
    JOKER,
    ROWS,
    WILD_ANIMAL,
    WILD_BUILDING,
    animal,
    building,
    card_of,
    is_off_colour,
    row_of,
)
from .knowledge import View, has_meeple, person_points, plays_face_down
from .scoring import herd_points


def _points_on_show(view: View, row: int) -> int:
    """A building counts as its share of a full set, and an off-colour card as if it were cashed."""
    table, rules = view.table, view.rules
    lot = table.unclaimed[row]
    points = person_points(lot) + lot.cards[JOKER] * rules.joker_points
    points += (lot.off_colour_persons + lot.off_colour_others) * rules.off_colour_points
    buildings = lot.cards[building(row)] + lot.cards[WILD_BUILDING]
    points += buildings * rules.building_points[COLOURS - 1] // COLOURS
    animals = lot.cards[animal(row)] + lot.cards[WILD_ANIMAL]
    if animals:
        points += herd_points(rules, table.herd[table.seat, row] + animals)
    return points


def row_points(view: View, move: int) -> int:
    """The points that the row shows you."""
    return _points_on_show(view, row_of(move))


def row_rank(view: View, move: int) -> int:
    """The row's rank by the points that it shows you."""
    points = _points_on_show(view, row_of(move))
    rank = 1
    for row in range(ROWS):
        if _points_on_show(view, row) > points:
            rank += 1
    return rank


def row_cards(view: View, move: int) -> int:
    """The number of unclaimed cards in the row."""
    return view.table.unclaimed[row_of(move)].size


def row_face_down(view: View, move: int) -> int:
    """The number of face-down cards in the row."""
    return view.table.unclaimed[row_of(move)].face_down


def rival_meeples(view: View, move: int) -> int:
    """The number of rivals who have yet to claim."""
    rivals = 0
    for seat in range(view.rules.players):
        if seat != view.table.seat and has_meeple(view.table, seat):
            rivals += 1
    return rivals


def claimed(view: View, move: int) -> bool:
    """You have claimed a row in this round."""
    return not has_meeple(view.table, view.table.seat)


def face_down(view: View, move: int) -> bool:
    """The card goes face down."""
    return plays_face_down(view.table, view.rules, view.table.seat)


def off_colour(view: View, move: int) -> bool:
    """The card is of another colour than the row."""
    return is_off_colour(card_of(move), row_of(move))


TERMS = {
    "play|claim": (row_points, row_rank, row_cards, row_face_down, rival_meeples),
    "play": (claimed, face_down, off_colour),
}
