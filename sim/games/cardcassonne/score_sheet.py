"""A round's scoring line by line, for a person to check against the rules."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations_with_replacement

from . import cards
from .cards import COLOUR_NAMES, COLOURS, card_name, card_of, row_of
from .laying import counts_as_off_colour, place_meeple, turn_up
from .options import Rules
from .scoring import has_herd, herd_points, put_wild_animal
from .state import HERDING, OFF_COLOUR, State, Table
from .words import claimed_places

Items = Iterator[tuple[str, int | None]]


def freeze_round(state: State, rules: Rules, move: int) -> None:
    table, seat = state.table, state.table.seat
    if table.phase == OFF_COLOUR:
        table.claim[seat].cards[table.pending] -= move == cards.CASH
        return
    if table.phase == HERDING:
        put_wild_animal(table, seat, row_of(move))
        return
    if cards.is_claim(move):
        place_meeple(table, seat, row_of(move))
    else:
        # Every meeple is placed, so this card is unclaimed, and would now be turned up anyway.
        table.laid[table.laid_count] = move
        table.laid_count += 1
        table.cards_played[seat] += 1
        state.private[seat].hand[card_of(move)] -= 1
    turn_up(state, rules, only_claimed=True)


def _names(some_cards: list[int]) -> str:
    return ", ".join(map(card_name, some_cards))


def _claim(table: Table, rules: Rules, seat: int) -> Items:
    places = claimed_places(table, seat)
    taken = [card_of(table.laid[place]) for place in places]
    yield f"from the {COLOUR_NAMES[table.claim_row[seat]]} row: {_names(taken) or 'nothing'}", None
    # Cashing takes a card out of the claim's counts, but not out of the row.
    cashed = Counter({card: taken.count(card) - table.claim[seat].cards[card] for card in taken})
    values, buildings = [], []
    for place, card in zip(places, taken, strict=True):
        off_colour = counts_as_off_colour(table, rules, place)
        if card == cards.JOKER:
            yield "joker", rules.joker_points
        elif off_colour and cards.is_person(card):
            yield f"{card_name(card)}, off colour", rules.off_colour_points
        elif off_colour and cashed[card]:
            cashed[card] -= 1
            yield f"{card_name(card)}, off colour and cashed", rules.off_colour_points
        elif cards.is_person(card):
            values.append(cards.value_of(card))
        elif cards.is_building(card) or card == cards.WILD_BUILDING:
            buildings.append(card)
    if values:
        yield (
            f"persons: ({' + '.join(map(str, values))}) × {len(values)}",
            sum(values) * len(values),
        )
    if buildings:
        yield f"into the chest: {_names(buildings)}", None


def _animals(began: Table, scored: Table, rules: Rules, seat: int) -> Items:
    if not has_herd(scored, seat):
        for _ in range(scored.waiting_wild_animals[seat] - began.waiting_wild_animals[seat]):
            yield "wild animal, without a herd to join", rules.lone_wild_animal_points
    for colour in range(COLOURS):
        was, now = began.herd[seat, colour], scored.herd[seat, colour]
        if now > was:
            yield f"{COLOUR_NAMES[colour]} herd grows from {was} to {now}", herd_points(rules, now)


def _sets(table: Table, seat: int, wild_as: tuple[int, ...]) -> list[list[str]]:
    """The chest in sets, with the wild buildings taking the given kinds."""
    piles = [
        [name] * table.chest[seat, colour] + [f"wild as {name}"] * wild_as.count(colour)
        for colour, name in enumerate(COLOUR_NAMES)
    ]
    return [[pile[n] for pile in piles if n < len(pile)] for n in range(max(map(len, piles)))]


def _chest(table: Table, rules: Rules, seat: int) -> Items:
    def points(kinds: list[str]) -> int:
        return rules.building_points[len(kinds) - 1]

    ways = combinations_with_replacement(range(COLOURS), table.wild_buildings[seat])
    best = max((_sets(table, seat, way) for way in ways), key=lambda sets: sum(map(points, sets)))
    for kinds in best:
        yield f"chest, a set of {len(kinds)}: {', '.join(kinds)}", points(kinds)


def itemise_round(
    began: State, ended: State, scored: State, rules: Rules, seat: int
) -> list[tuple[str, int | None]]:
    items = [*_claim(ended.table, rules, seat), *_animals(began.table, scored.table, rules, seat)]
    if scored.table.over:
        items += _chest(scored.table, rules, seat)
        items += [("seat bonus", rules.seat_bonus[seat])] if rules.seat_bonus[seat] else []
    return items
