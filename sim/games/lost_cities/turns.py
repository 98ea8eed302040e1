"""A turn: one card played or discarded, and a draw."""

from meeplesim._src.sim.toolkit import Legal, allow, allow_each, without

from .cards import (
    DISCARDS,
    DRAW_DECK,
    PILE_DRAWS,
    PLAYS,
    add_card,
    card_of,
    cards_of_colour,
    colour_of,
    is_discard,
    is_wager,
    pile_of,
    shut_out_by,
    value_of,
)
from .knowledge import opponent_of, show_from_hand
from .metrics import tally_pile_draw
from .options import Rules
from .piles import drawable_piles, put_on_pile, take_from_pile
from .rounds import end_round
from .state import CARD, DRAW, NO_COLOUR, Private, State, Table


def legal_moves(table: Table, me: Private, rules: Rules, legal: Legal) -> None:
    if table.phase == CARD:
        allow_each(legal, PLAYS, me.cards & table.fitting[table.seat])
        allow_each(legal, DISCARDS, me.cards)
    else:
        allow_each(legal, PILE_DRAWS, drawable_piles(table))
        allow(legal, DRAW_DECK)


def _add_to_expedition(table: Table, card: int) -> None:
    seat, colour = table.seat, colour_of(card)
    add_card(table.expeditions[seat], card)
    table.number_sum[seat, colour] += value_of(card)
    table.length[seat, colour] += 1
    table.wagers[seat, colour] += is_wager(card)
    table.unopened[seat] = without(table.unopened[seat], cards_of_colour(colour))
    table.fitting[seat] = without(table.fitting[seat], shut_out_by(card))


def _use_card(state: State, move: int) -> None:
    table, card = state.table, card_of(move)
    table.turns += 1
    table.round_turns += 1
    show_from_hand(table, state.private[table.seat], card)
    if is_discard(move):
        put_on_pile(table, card)
        table.discarded_on = colour_of(card)
    else:
        _add_to_expedition(table, card)


def _draw(state: State, move: int) -> None:
    table, hidden = state.table, state.hidden
    if move == DRAW_DECK:
        card = hidden.deck[hidden.next_card]
        hidden.next_card += 1
        table.deck_left -= 1
    else:
        card = take_from_pile(table, pile_of(move))
        add_card(table.known[table.seat], card)
        tally_pile_draw(state)
    add_card(state.private[table.seat], card)


def apply(state: State, rules: Rules, move: int) -> None:
    table = state.table
    if table.phase == CARD:
        _use_card(state, move)
        table.phase = DRAW
        return
    _draw(state, move)
    table.phase, table.discarded_on = CARD, NO_COLOUR
    if table.deck_left > 0 and table.round_turns < rules.turn_limit:
        table.seat = opponent_of(table.seat)
    else:
        end_round(state, rules)
