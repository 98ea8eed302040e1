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
    colour_of,
    is_discard,
    pile_of,
    remove_card,
    value_of,
)
from .knowledge import drawable_piles, opponent_of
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
    table.discarded_on = colour


def _play(table: Record, card: int) -> None:
    add_card(table.expeditions[table.seat], card)
    table.number_sum[table.seat, colour_of(card)] += value_of(card)
    # A wager may follow a wager.
    table.fitting[table.seat] &= ~(cards_below(card) | (only(card) & ~WAGER_CARDS))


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
        colour = pile_of(move)
        table.pile_size[colour] -= 1
        table.pile_colours ^= only(colour) * (table.pile_size[colour] == 0)
        card = table.pile[colour, table.pile_size[colour]]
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
