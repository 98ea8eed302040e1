"""What a seat can work out from its view, and guesses at the rest."""

from typing import Any, TypeAlias

from typing_extensions import TypeVar

from meeplesim._src.sim import toolkit as ms
from meeplesim._src.sim.toolkit import (
    all_below,
    contains,
    copy_into,
    members,
    nth_member,
    random_below,
    shuffle,
    size_of,
    without,
)

from .cards import (
    CARD_KINDS,
    WAGER,
    WAGER_CARDS,
    CardSet,
    add_card,
    card,
    cards_below,
    colour_of,
    copies,
    is_wager,
    remove_card,
    spares_among,
)
from .options import Rules
from .state import Private, State, Table

_Params = TypeVar("_Params", default=Any)
_Memory = TypeVar("_Memory", default=Any)
View: TypeAlias = ms.View[Table, Private, Rules, _Params, _Memory]
"""A strategy's view. `View[Params, Memory]` also has the strategy's own classes checked."""


def opponent_of(seat: int) -> int:
    """The other seat."""
    return 1 - seat


def cards_in_game(rules: Rules) -> int:
    """The bit set of the cards that these rules put into the deck."""
    cards = all_below(card(rules.colours, WAGER))
    return cards if rules.wagers else without(cards, WAGER_CARDS)


def copies_in_game(rules: Rules, card: int) -> int:
    """How often these rules put a card into the deck."""
    return contains(cards_in_game(rules), card) * (rules.wagers if is_wager(card) else 1)


def playable_cards(view: View) -> int:
    """The bit set of the cards in hand that may be played."""
    return view.me.cards & view.table.fitting[view.table.seat]


def dead_cards(table: Table, seat: int) -> int:
    """The bit set of the cards that the seat's expeditions can no longer take."""
    return without(all_below(CARD_KINDS), table.fitting[seat])


def gap(view: View, card: int) -> int:
    """How many numbers playing this card would skip, wherever those cards are."""
    return size_of(view.table.fitting[view.table.seat] & without(cards_below(card), WAGER_CARDS))


def random_card(view: View, cards: int) -> int:
    """A random card among those in hand that are in a bit set. Each copy counts."""
    held, spares = view.me.cards & cards, spares_among(view.me, cards)
    place = random_below(view.rng, size_of(held) + size_of(spares))
    is_spare = place >= size_of(held)
    member = nth_member(spares if is_spare else held, place - size_of(held) * is_spare)
    return card(colour_of(member), WAGER) if is_spare else member


def show_from_hand(table: Table, hand: CardSet, card: int) -> None:
    """The card leaves the hand, face up."""
    remove_card(hand, card)
    if contains(table.known[table.seat].cards, card):
        remove_card(table.known[table.seat], card)
    else:
        add_card(table.seen, card)


def _copies_unseen(table: Table, me: Private, rules: Rules, seat: int, card: int) -> int:
    secretly_held = copies(me, card) - copies(table.known[seat], card)
    return copies_in_game(rules, card) - copies(table.seen, card) - secretly_held


def unseen(view: View, card: int) -> int:
    """The copies of a card that may be in the deck, or secretly in the other hand."""
    return _copies_unseen(view.table, view.me, view.rules, view.table.seat, card)


def unseen_numbers(view: View) -> int:
    """The bit set of the number cards that may be in the deck, or secretly in the other hand."""
    return without(cards_in_game(view.rules), WAGER_CARDS | view.table.seen.cards | view.me.cards)


def sample(state: State, rules: Rules, seat: int) -> None:
    """Shuffle the unseen cards into the other hand and the deck."""
    table, hidden, me = state.table, state.hidden, state.private[seat]
    count = 0
    for kind in members(cards_in_game(rules)):
        for _ in range(_copies_unseen(table, me, rules, seat, kind)):
            hidden.deck[count] = kind
            count += 1
    shuffle(hidden.deck, count, state.key)

    other_hand = state.private[opponent_of(seat)]
    copy_into(other_hand, table.known[opponent_of(seat)])
    hidden.next_card = count - table.deck_left
    for place in range(hidden.next_card):
        add_card(other_hand, hidden.deck[place])
