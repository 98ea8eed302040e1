"""Plain good sense, which each of the simple strategies bends in its own way."""

from typing import NamedTuple

from meeplesim._src.sim.games import cardcassonne as cc

NEVER, AT_ONCE = -1e9, 1e9


class Taste(NamedTuple):
    """How many times their points each kind of card counts."""

    persons: float
    animals: float
    buildings: float


EVEN_TASTE = Taste(1.0, 1.0, 1.0)


def card_worth(view: cc.View, card: int, row: int, taste: Taste) -> float:
    """About what a card would add to a row."""
    table, rules, lot = view.table, view.rules, view.table.unclaimed[row]
    if cc.is_off_colour(card, row):
        return float(rules.off_colour_points)
    if cc.is_person(card):
        return taste.persons * (lot.person_values + cc.value_of(card) * (lot.persons + 1))
    if cc.is_animal(card) or card == cc.WILD_ANIMAL:
        return taste.animals * cc.herd_points(rules, table.herd[table.seat, row] + 1)
    if card == cc.JOKER:
        return float(rules.joker_points)
    return taste.buildings * rules.building_points[cc.COLOURS - 1] / cc.COLOURS


def row_worth(view: cc.View, row: int, taste: Taste) -> float:
    table, rules, lot = view.table, view.rules, view.table.unclaimed[row]
    animals = lot.cards[cc.animal(row)] + lot.cards[cc.WILD_ANIMAL]
    herd = cc.herd_points(rules, table.herd[table.seat, row] + animals) if animals else 0
    buildings = lot.cards[cc.building(row)] + lot.cards[cc.WILD_BUILDING]
    strays = lot.off_colour_persons + lot.off_colour_others + 0.75 * lot.face_down
    return (
        taste.persons * cc.person_points(lot)
        + taste.animals * herd
        + buildings * card_worth(view, cc.WILD_BUILDING, row, taste)
        + strays * rules.off_colour_points
        + lot.cards[cc.JOKER] * rules.joker_points
    )


def rival_meeples(view: cc.View) -> int:
    rivals = 0
    for seat in range(view.rules.players):
        rivals += seat != view.table.seat and cc.has_meeple(view.table, seat)
    return rivals


def plain_worth(view: cc.View, move: int, taste: Taste, claim_at: float) -> float:
    """Claim a row that is really worth `claim_at`, and lay cards that give little away.

    Taste chooses the row, but not the time. Or else, the more the rules paid for what it likes, the
    less it would claim for.
    """
    table, card, row = view.table, cc.card_of(move), cc.row_of(move)
    if table.phase == cc.HERDING:
        return float(table.herd[table.seat, row])
    if table.phase == cc.OFF_COLOUR:
        kept = card_worth(view, table.pending, cc.colour_of(table.pending), taste)
        return kept if move == cc.KEEP else float(view.rules.off_colour_points)
    worth = row_worth(view, row, taste)
    if cc.is_claim(move):
        is_time = row_worth(view, row, EVEN_TASTE) >= claim_at and rival_meeples(view)
        return worth + (AT_ONCE if is_time else NEVER)
    if cc.has_meeple(table, table.seat) and not rival_meeples(view):
        return worth + card_worth(view, card, row, taste)
    return -card_worth(view, card, row, EVEN_TASTE) - worth / 4
