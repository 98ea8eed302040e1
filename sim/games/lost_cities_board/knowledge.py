"""What a seat can work out from its view, and guesses at the rest."""

from typing import Any, TypeAlias

from typing_extensions import TypeVar

from meeplesim._src.sim import toolkit as ms
from meeplesim._src.sim.toolkit import (
    all_below,
    contains,
    copy_into,
    members,
    only,
    only_if,
    shuffle,
    size_of,
    without,
)

from .cards import (
    ALL_CARDS,
    CARD_KINDS,
    COLOURS,
    COPIES,
    HIGHEST_VALUE,
    CardSet,
    add_card,
    colour_of,
    copies,
    lowest_of_each_colour,
    remove_card,
    value_of,
)
from .options import EITHER, Rules
from .state import CARD, LAST_STEP, Private, State, Table

_Params = TypeVar("_Params", default=Any)
_Memory = TypeVar("_Memory", default=Any)
View: TypeAlias = ms.View[Table, Private, Rules, _Params, _Memory]
"""A strategy's view. `View[Params, Memory]` also has the strategy's own classes checked."""


def opening_cards(table: Table, me: Private, rules: Rules) -> int:
    """The bit set of the cards in hand that may open a path."""
    cards = me.cards & table.unopened[table.seat]
    return lowest_of_each_colour(cards) if rules.start_with_lowest else cards


def playable_cards(view: View) -> int:
    """The bit set of the cards in hand that may open a path or advance on one."""
    advancing = view.me.cards & view.table.advancing[view.table.seat]
    return advancing | opening_cards(view.table, view.me, view.rules)


def dead_cards(table: Table, seat: int) -> int:
    """The bit set of the cards that the seat's open paths can no longer take."""
    return without(ALL_CARDS, table.advancing[seat] | table.unopened[seat])


def gap(view: View, card: int) -> int:
    """A card's distance from the last one on its path, or from where a new path would start."""
    table, value = view.table, value_of(card)
    on_path = abs(card - table.last_card[table.seat, colour_of(card)])
    opening = min(value, HIGHEST_VALUE - value) if view.rules.direction == EITHER else value
    return opening if contains(table.unopened[table.seat], card) else on_path


def movable_figures(table: Table, seat: int) -> int:
    """The bit set of the colours whose figure could take a bonus step."""
    colours = 0
    for colour in range(COLOURS):
        colours |= only_if(colour, 0 < table.step[seat, colour] < LAST_STEP)
    return colours


def show_from_hand(table: Table, hand: CardSet, card: int) -> None:
    """The card leaves the hand, face up."""
    remove_card(hand, card)
    if contains(table.known[table.seat].cards, card):
        remove_card(table.known[table.seat], card)
    else:
        add_card(table.seen, card)


def _copies_unseen(table: Table, me: Private, seat: int, card: int) -> int:
    secretly_held = copies(me, card) - copies(table.known[seat], card)
    return COPIES - copies(table.seen, card) - secretly_held


def unseen(view: View, card: int) -> int:
    """The copies of a card that may be in the deck, removed, or secretly in another hand."""
    return _copies_unseen(view.table, view.me, view.table.seat, card)


def unseen_cards(view: View) -> tuple[int, int]:
    """The bit sets of the cards of which at least one copy is `unseen`, and of which both are."""
    me, known, seen = view.me, view.table.known[view.table.seat], view.table.seen
    secretly_held = without(me.cards, known.cards) | without(me.pairs, known.pairs)
    both_traced = seen.pairs | (seen.cards & secretly_held) | without(me.pairs, known.cards)
    return without(ALL_CARDS, both_traced), without(ALL_CARDS, seen.cards | secretly_held)


def sample(state: State, rules: Rules, seat: int) -> None:
    """Shuffle the unseen cards into the other hands and the deck; the rest count as removed."""
    table, hidden = state.table, state.hidden
    count = 0
    for kind in range(CARD_KINDS):
        for _ in range(_copies_unseen(table, state.private[seat], seat, kind)):
            hidden.deck[count] = kind
            count += 1
    shuffle(hidden.deck, count, state.key)

    for other in members(without(all_below(rules.players), only(seat))):
        hand = state.private[other]
        copy_into(hand, table.known[other])
        has_yet_to_draw = other == table.seat and table.phase != CARD
        known = size_of(hand.cards) + size_of(hand.pairs)
        for _ in range(rules.hand_size - has_yet_to_draw - known):
            add_card(hand, hidden.deck[hidden.next_card])
            hidden.next_card += 1
