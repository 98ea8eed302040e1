"""What a seat can work out from its view, and guesses at the rest."""

from sim.toolkit import (
    Record,
    View,
    contains,
    copy_into,
    members,
    nth_member,
    only,
    random_below,
    shuffle,
    size_of,
)

from .cards import (
    CARD_KINDS,
    WAGER,
    WAGER_CARDS,
    add_card,
    card,
    cards_below,
    cards_of_colour,
    colour_of,
    copies,
    is_wager,
    spares_among,
)
from .state import NO_COLOUR


def opponent_of(seat: int) -> int:
    """The other seat."""
    return 1 - seat


def cards_in_game(rules: Record) -> int:
    """The bit set of the cards that these rules put into the deck."""
    cards = only(card(rules.colours, WAGER)) - 1
    return cards if rules.wagers else cards & ~WAGER_CARDS


def copies_in_game(rules: Record, card: int) -> int:
    """How often these rules put a card into the deck."""
    return contains(cards_in_game(rules), card) * (rules.wagers if is_wager(card) else 1)


def playable_cards(view: View) -> int:
    """The bit set of the cards in hand that may be played."""
    return view.me.cards & view.table.fitting[view.table.seat]


def dead_cards(table: Record, seat: int) -> int:
    """The bit set of the cards that the seat's expeditions can no longer take."""
    return (only(CARD_KINDS) - 1) & ~table.fitting[seat]


def gap(view: View, card: int) -> int:
    """How many numbers playing this card would skip, wherever those cards are."""
    return size_of(view.table.fitting[view.table.seat] & cards_below(card) & ~WAGER_CARDS)


def random_card(view: View, cards: int) -> int:
    """A random card among those in hand that are in a bit set. Each copy counts."""
    held, spares = view.me.cards & cards, spares_among(view.me, cards)
    place = random_below(view.rng, size_of(held) + size_of(spares))
    is_spare = place >= size_of(held)
    member = nth_member(spares if is_spare else held, place - size_of(held) * is_spare)
    return card(colour_of(member), WAGER) if is_spare else member


def top_of_pile(table: Record, colour: int) -> int:
    """The top card of a colour's discard pile, or -1 if it is empty."""
    size = table.pile_size[colour]
    return table.pile[colour, size - 1] if size else -1


def drawable_piles(table: Record) -> int:
    """The bit set of the colours whose pile may be drawn from."""
    barred = 0 if table.discarded_on == NO_COLOUR else only(table.discarded_on)
    return table.pile_colours & ~barred


def drawable_cards(table: Record) -> int:
    """The bit set of the top cards of the piles that may be drawn from."""
    barred = 0 if table.discarded_on == NO_COLOUR else cards_of_colour(table.discarded_on)
    return table.pile_tops & ~barred


def _copies_unseen(table: Record, me: Record, rules: Record, seat: int, card: int) -> int:
    secretly_held = copies(me, card) - copies(table.known[seat], card)
    return copies_in_game(rules, card) - copies(table.seen, card) - secretly_held


def unseen(view: View, card: int) -> int:
    """The copies of a card that may be in the deck, or secretly in the other hand."""
    return _copies_unseen(view.table, view.me, view.rules, view.table.seat, card)


def unseen_numbers(view: View) -> int:
    """The bit set of the number cards that may be in the deck, or secretly in the other hand."""
    return cards_in_game(view.rules) & ~(WAGER_CARDS | view.table.seen.cards | view.me.cards)


def sample(state: Record, rules: Record, seat: int) -> None:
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
