"""A turn: one card played or discarded, and a draw."""

from sim.toolkit import Record, allow, allow_each, contains, only

from .cards import (
    DRAW_DECK,
    FIRST_DISCARD,
    FIRST_PILE,
    FIRST_PLAY,
    WAGER_CARDS,
    add_card,
    card_of,
    cards_below,
    cards_of_colour,
    colour_of,
    is_discard,
    is_wager,
    pile_of,
    remove_card,
    value_of,
)
from .knowledge import drawable_piles, opponent_of, top_of_pile
from .rounds import end_round
from .state import CARD, DRAW, NO_COLOUR


def legal_moves(table: Record, me: Record, rules: Record, legal: Record) -> None:
    if table.phase == CARD:
        allow_each(legal, FIRST_PLAY, me.cards & table.fitting[table.seat])
        allow_each(legal, FIRST_DISCARD, me.cards)
    else:
        allow_each(legal, FIRST_PILE, drawable_piles(table))
        allow(legal, DRAW_DECK)


def _show_from_hand(state: Record, card: int) -> None:
    table = state.table
    remove_card(state.private[table.seat], card)
    if contains(table.known[table.seat].cards, card):
        remove_card(table.known[table.seat], card)
    else:
        add_card(table.seen, card)


def _discard(table: Record, card: int) -> None:
    colour = colour_of(card)
    table.pile[colour, table.pile_size[colour]] = card
    table.pile_size[colour] += 1
    table.pile_colours |= only(colour)
    table.pile_tops = table.pile_tops & ~cards_of_colour(colour) | only(card)
    table.discarded_on = colour


def _take_from_pile(table: Record, colour: int) -> int:
    card = top_of_pile(table, colour)
    table.pile_size[colour] -= 1
    table.pile_tops ^= only(card)
    if table.pile_size[colour]:
        table.pile_tops |= only(top_of_pile(table, colour))
    else:
        table.pile_colours ^= only(colour)
    return card


def _play(table: Record, card: int) -> None:
    seat, colour = table.seat, colour_of(card)
    add_card(table.expeditions[seat], card)
    table.number_sum[seat, colour] += value_of(card)
    table.length[seat, colour] += 1
    table.wagers[seat, colour] += is_wager(card)
    table.unopened[seat] &= ~cards_of_colour(colour)
    # A wager may follow a wager.
    table.fitting[seat] &= ~(cards_below(card) | (only(card) & ~WAGER_CARDS))


def _use_card(state: Record, move: int) -> None:
    table, card = state.table, card_of(move)
    table.turns += 1
    table.round_turns += 1
    _show_from_hand(state, card)
    if is_discard(move):
        _discard(table, card)
    else:
        _play(table, card)


def _draw(state: Record, move: int) -> None:
    table, hidden = state.table, state.hidden
    if move == DRAW_DECK:
        card = hidden.deck[hidden.next_card]
        hidden.next_card += 1
        table.deck_left -= 1
    else:
        card = _take_from_pile(table, pile_of(move))
        add_card(table.known[table.seat], card)
        state.tally[table.seat].pile_draws += 1
    add_card(state.private[table.seat], card)


def apply(state: Record, rules: Record, move: int) -> None:
    table = state.table
    if table.phase == CARD:
        _use_card(state, move)
        table.phase = DRAW
        return
    _draw(state, move)
    table.phase, table.discarded_on = CARD, NO_COLOUR
    if table.deck_left and table.round_turns < rules.turn_limit:
        table.seat = opponent_of(table.seat)
    else:
        end_round(state, rules)
