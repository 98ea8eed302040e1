"""What a seat can work out from its view, and guesses at the rest."""

from typing import Any, TypeAlias

from typing_extensions import TypeVar

from meeplesim._src.sim import toolkit as ms
from meeplesim._src.sim.toolkit import (
    nth_member,
    only,
    only_if,
    random_below,
    shuffle,
    size_of,
    without,
)

from .cards import (
    ALL_CARDS,
    CARD_KINDS,
    JOKER,
    ROW_SPAN,
    WILD_ANIMAL,
    WILD_BUILDING,
    card_of,
    is_animal,
    is_building,
    is_face_down,
    laid_by,
    plays_in,
    value_of,
)
from .options import Rules
from .state import NO_ROW, Lot, Private, State, Table

_Params = TypeVar("_Params", default=Any)
_Memory = TypeVar("_Memory", default=Any)
View: TypeAlias = ms.View[Table, Private, Rules, _Params, _Memory]
"""A strategy's view. `View[Params, Memory]` also has the strategy's own classes checked."""

_PLAYS_IN_TWO_ROWS = ALL_CARDS << plays_in(0) | ALL_CARDS << plays_in(1)


def copies_in_deck(rules: Rules, card: int) -> int:
    """How many of this card the game has."""
    if card == JOKER:
        return rules.jokers
    if card == WILD_BUILDING:
        return rules.wild_buildings
    if card == WILD_ANIMAL:
        return rules.wild_animals
    if is_building(card):
        return rules.buildings_per_colour
    if is_animal(card):
        return rules.animals_per_colour
    return rules.person_counts[value_of(card) - 1]


def _copies_unseen(table: Table, me: Private, rules: Rules, card: int) -> int:
    copies = copies_in_deck(rules, card) - table.seen[card] - me.hand[card]
    for index in range(me.face_down_count):
        copies -= me.face_down_card[index] == card
    return copies


def unseen(view: View, card: int) -> int:
    """The copies of a card that may be in the deck, in another hand, or face down for another."""
    return _copies_unseen(view.table, view.me, view.rules, card)


def has_meeple(table: Table, seat: int) -> bool:
    """Whether the seat has yet to claim in this round."""
    return table.claim_row[seat] == NO_ROW


def cards_in_hand(table: Table, rules: Rules, seat: int) -> int:
    """How many cards the seat holds."""
    return rules.hand_size - table.cards_played[seat]


def plays_face_down(table: Table, rules: Rules, seat: int) -> bool:
    """Whether the seat's next card goes face down."""
    return table.cards_played[seat] < rules.face_down_cards


def person_points(lot: Lot) -> int:
    """What a lot's face-up persons score together, leaving out those that are off colour."""
    return lot.person_values * lot.persons


def legal_plays(view: View, half: int) -> int:
    """The legal moves are two bit sets, each of two rows. This is one, without the claims."""
    return view.legal.words[half] & _PLAYS_IN_TWO_ROWS


def may_lay(view: View) -> bool:
    """Whether any of the legal moves lays a card."""
    return legal_plays(view, 0) | legal_plays(view, 1) != 0


def random_play(view: View) -> int:
    """One of the legal moves that lay a card, each as likely as any other."""
    first, second = legal_plays(view, 0), legal_plays(view, 1)
    place = random_below(view.rng, size_of(first) + size_of(second))
    in_second = place >= size_of(first)
    plays = second if in_second else first
    return 2 * ROW_SPAN * in_second + nth_member(plays, place - size_of(first) * in_second)


def give_card(player: Private, card: int) -> None:
    player.hand[card] += 1
    player.cards |= only(card)


def take_card(player: Private, card: int) -> None:
    player.hand[card] -= 1
    player.cards = without(player.cards, only_if(card, player.hand[card] == 0))


def show(table: Table, card: int) -> None:
    """Everyone sees the card, and remembers it."""
    table.seen[card] += 1


def sample(state: State, rules: Rules, seat: int) -> None:
    """Shuffle the unseen cards into the other hands, the face-down places and the deck."""
    table, deck = state.table, state.hidden.deck
    count = 0
    for card in range(CARD_KINDS):
        for _ in range(_copies_unseen(table, state.private[seat], rules, card)):
            deck[count] = card
            count += 1
    shuffle(deck, count, state.key)

    for other in range(rules.players):
        for _ in range(0 if other == seat else cards_in_hand(table, rules, other)):
            count -= 1
            give_card(state.private[other], deck[count])
    for place in range(table.laid_count):
        shown = card_of(table.laid[place])
        if is_face_down(shown) and laid_by(shown) != seat:
            owner = state.private[laid_by(shown)]
            count -= 1
            owner.face_down_card[owner.face_down_count] = deck[count]
            owner.face_down_place[owner.face_down_count] = place
            owner.face_down_count += 1
    for index in range(count - 1, -1, -1):
        deck[table.dealt + index] = deck[index]
