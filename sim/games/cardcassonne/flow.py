"""The course of a game of Cardcassonne: the set-up, the turns, and the end of each round."""

from meeplesim._src.sim.toolkit import Legal, allow, allow_each, only_if, shuffle_deck

from .cards import (
    CARD_KINDS,
    CASH,
    COLOURS,
    KEEP,
    ROW_SPAN,
    ROWS,
    card_of,
    cards_for_row,
    claim,
    colour_of,
    is_claim,
    is_wild,
    join_herd,
    play,
    plays_in,
    row_of,
)
from .knowledge import copies_in_deck, give_card, has_meeple, plays_face_down, show, take_card
from .laying import (
    clear_claims_away,
    has_unclaimed_cards,
    lay_face_down,
    lay_face_up,
    place_meeple,
    turn_up,
)
from .metrics import tally_round
from .options import LAST_CLAIMER, Rules
from .scoring import put_wild_animal, score_claim, score_the_end, settle_off_colour_card
from .state import HERDING, NO_ROW, OFF_COLOUR, OPENING, TURN, Private, State, Table


def _left_of(seat: int, rules: Rules) -> int:
    return seat + 1 if seat + 1 < rules.players else 0


def _deal_round(state: State, rules: Rules) -> None:
    table, top, players = state.table, state.table.dealt, rules.players
    for seat in range(players):
        table.cards_played[seat], table.claim_row[seat] = 0, NO_ROW
        # Dealt by seat, whoever starts, so that other line-ups meet the same hands.
        for index in range(rules.hand_size):
            give_card(state.private[seat], state.hidden.deck[top + index * players + seat])
    table.dealt += rules.hand_size * rules.players
    table.turns_left = (rules.hand_size + 1) * rules.players
    table.phase, table.seat, table.claims_scored = TURN, table.starter, 0


def _turn_up_opening_cards(state: State, rules: Rules) -> None:
    """Go on with the set-up until the dealer must choose a row, or the first round is dealt."""
    table = state.table
    while table.dealt < rules.opening_cards:
        card = state.hidden.deck[table.dealt]
        table.dealt += 1
        show(table, card)
        if is_wild(card):
            table.pending = card
            return
        lay_face_up(table, card, colour_of(card))
    table.leftovers = table.laid_count
    _deal_round(state, rules)


def start(state: State, rules: Rules) -> None:
    for card in range(CARD_KINDS):
        state.hidden.copies[card] = copies_in_deck(rules, card)
    shuffle_deck(state.hidden.deck, state.hidden.copies, state.key)
    for seat in range(rules.players):
        # No hand is dealt yet, which is as if every card had been played.
        state.table.cards_played[seat], state.table.claim_row[seat] = rules.hand_size, NO_ROW
    state.table.phase = OPENING
    _turn_up_opening_cards(state, rules)


def _in_two_rows(cards: int, in_next_row: int) -> int:
    """The plays of two neighbouring rows as one bit set, which halves the work of listing them."""
    return cards | in_next_row << ROW_SPAN


def _allow_claims(table: Table, me: Private, rules: Rules, legal: Legal) -> None:
    if rules.empty_claims:
        # Without a branch, since the processor cannot predict who still has a meeple.
        claims = only_if(claim(0), has_meeple(table, table.seat))
        for row in range(0, ROWS, 2):
            allow_each(legal, plays_in(row), _in_two_rows(claims, claims))
    elif has_meeple(table, table.seat):
        has_no_other_move = not (me.cards or has_unclaimed_cards(table))
        for row in range(ROWS):
            if has_no_other_move or table.unclaimed[row].size > 0:
                allow(legal, claim(row))


def legal_moves(table: Table, me: Private, rules: Rules, legal: Legal) -> None:
    if table.phase == TURN:
        face_down = plays_face_down(table, rules, table.seat)
        for row in range(0, ROWS, 2):
            plays = _in_two_rows(me.cards, me.cards)
            if not face_down:
                plays &= _in_two_rows(cards_for_row(row), cards_for_row(row + 1))
            allow_each(legal, plays_in(row), plays)
        _allow_claims(table, me, rules, legal)
    elif table.phase == OFF_COLOUR:
        allow(legal, CASH)
        allow(legal, KEEP)
    elif table.phase == HERDING:
        for colour in range(COLOURS):
            if table.herd[table.seat, colour] > 0:
                allow(legal, join_herd(colour))
    else:  # the set-up has turned up a wild card
        for row in range(ROWS):
            allow(legal, play(table.pending, row))


def _take_turn(state: State, rules: Rules, move: int) -> None:
    table, seat = state.table, state.table.seat
    me, card, row = state.private[seat], card_of(move), row_of(move)
    if is_claim(move):
        place_meeple(table, seat, row)
    else:
        if plays_face_down(table, rules, seat):
            lay_face_down(table, me, card, row)
        else:
            lay_face_up(table, card, row)
            show(table, card)
        take_card(me, card)
        table.cards_played[seat] += 1
    table.turns += 1
    table.turns_left -= 1
    table.seat = _left_of(seat, rules)


def _end_round(state: State, rules: Rules) -> None:
    table = state.table
    tally_round(state, rules)
    turn_up(state, rules, only_claimed=False)
    clear_claims_away(table, rules)
    table.round += 1
    if table.round == rules.rounds:
        table.over = True
        score_the_end(state, rules)
    else:
        by_claimer = rules.next_starter == LAST_CLAIMER
        table.starter = table.last_claimer if by_claimer else _left_of(table.last_claimer, rules)
        _deal_round(state, rules)


def _score_round(state: State, rules: Rules) -> None:
    """Score the claims, from the starter on, until someone must decide or the round is over."""
    table = state.table
    while score_claim(state, rules, table.seat):
        table.claims_scored += 1
        if table.claims_scored == rules.players:
            _end_round(state, rules)
            return
        table.seat = _left_of(table.seat, rules)


def apply(state: State, rules: Rules, move: int) -> None:
    table = state.table
    if table.phase == TURN:
        _take_turn(state, rules, move)
        if table.turns_left > 0:
            return
        turn_up(state, rules, only_claimed=True)
    elif table.phase == OPENING:
        lay_face_up(table, table.pending, row_of(move))
        _turn_up_opening_cards(state, rules)
        return
    elif table.phase == OFF_COLOUR:
        settle_off_colour_card(state, rules, table.seat, cash=move == CASH)
    else:
        put_wild_animal(table, table.seat, row_of(move))
    _score_round(state, rules)
