"""What a seat can work out from its view, and guesses at the rest."""

from sim.toolkit import Record, View, contains, copy_into, members, only, shuffle, size_of

from .cards import (
    ALL_CARDS,
    CARD_KINDS,
    COLOURS,
    COPIES,
    HIGHEST_VALUE,
    add_card,
    card,
    colour_of,
    copies,
    value_of,
)
from .options import EITHER
from .state import CARD, LAST_STEP

_LOWEST_CARDS = sum(only(card(colour, 0)) for colour in range(COLOURS))
_HIGHEST_CARDS = _LOWEST_CARDS << HIGHEST_VALUE


def _lowest_of_each_colour(cards: int) -> int:
    # Subtracting 1 from a colour's bits flips them as far as its lowest card. Setting each
    # colour's highest bit first keeps that from running on into the next colour.
    return cards & ~((cards | _HIGHEST_CARDS) - _LOWEST_CARDS)


def opening_cards(table: Record, me: Record, rules: Record) -> int:
    """The bit set of the cards in hand that may open a path."""
    cards = me.cards & table.unopened[table.seat]
    return _lowest_of_each_colour(cards) if rules.start_with_lowest else cards


def playable_cards(view: View) -> int:
    """The bit set of the cards in hand that may open a path or advance on one."""
    advancing = view.me.cards & view.table.advancing[view.table.seat]
    return advancing | opening_cards(view.table, view.me, view.rules)


def dead_cards(table: Record, seat: int) -> int:
    """The bit set of the cards that the seat's open paths can no longer take."""
    return ALL_CARDS & ~(table.advancing[seat] | table.unopened[seat])


def gap(view: View, card: int) -> int:
    """A card's distance from the last one on its path, or from where a new path would start."""
    table, value = view.table, value_of(card)
    on_path = abs(card - table.last_card[table.seat, colour_of(card)])
    opening = min(value, HIGHEST_VALUE - value) if view.rules.direction == EITHER else value
    return opening if contains(table.unopened[table.seat], card) else on_path


def movable_figures(table: Record, seat: int) -> int:
    """The bit set of the colours whose figure could take a bonus step."""
    colours = 0
    for colour in range(COLOURS):
        colours |= only(colour) * (0 < table.step[seat, colour] < LAST_STEP)
    return colours


def top_of_pile(table: Record, colour: int) -> int:
    """The top card of a colour's discard pile, or -1 if it is empty."""
    size = table.pile_size[colour]
    return table.pile[colour, size - 1] if size else -1


def _copies_unseen(table: Record, me: Record, seat: int, card: int) -> int:
    secretly_held = copies(me, card) - copies(table.known[seat], card)
    return COPIES - copies(table.seen, card) - secretly_held


def unseen(view: View, card: int) -> int:
    """The copies of a card that may be in the deck, removed, or secretly in another hand."""
    return _copies_unseen(view.table, view.me, view.table.seat, card)


def sample(state: Record, rules: Record, seat: int) -> None:
    """Shuffle the unseen cards into the other hands and the deck; the rest count as removed."""
    table, hidden = state.table, state.hidden
    count = 0
    for kind in range(CARD_KINDS):
        for _ in range(_copies_unseen(table, state.private[seat], seat, kind)):
            hidden.deck[count] = kind
            count += 1
    shuffle(hidden.deck, count, state.key)

    for other in members((only(rules.players) - 1) ^ only(seat)):
        hand = state.private[other]
        copy_into(hand, table.known[other])
        has_yet_to_draw = other == table.seat and table.phase != CARD
        known = size_of(hand.cards) + size_of(hand.pairs)
        for _ in range(rules.hand_size - has_yet_to_draw - known):
            add_card(hand, hidden.deck[hidden.next_card])
            hidden.next_card += 1
