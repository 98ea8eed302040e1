"""The course of a game of Cardcassonne: the set-up, the turns, and the end of each round."""

from sim.toolkit import Record, allow, allow_each, only, shuffle_deck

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
    row_of,
)
from .knowledge import copies_in_deck, give_card, has_meeple, plays_face_down
from .options import LAST_CLAIMER
from .rows import clear_claims_away, lay_face_down, lay_face_up, place_meeple, turn_up
from .scoring import put_wild_animal, score_claim, settle_off_colour_card
from .state import CLAIM_TURNS, NO_ROW, OFF_COLOUR, OPENING, TURN


def _left_of(seat: int, rules: Record) -> int:
    return seat + 1 if seat + 1 < rules.players else 0


def _deal_round(state: Record, rules: Record) -> None:
    table = state.table
    for seat in range(rules.players):
        table.cards_played[seat], table.claim_row[seat] = 0, NO_ROW
        # Dealt by seat, whoever starts, so that other line-ups meet the same hands.
        for index in range(rules.hand_size):
            card = state.hidden.deck[table.dealt + index * rules.players + seat]
            give_card(state.private[seat], card)
    table.dealt += rules.hand_size * rules.players
    table.turns_left = (rules.hand_size + 1) * rules.players
    table.phase, table.seat, table.claims_scored = TURN, table.starter, 0


def _turn_up_opening_cards(state: Record, rules: Record) -> None:
    """Go on with the set-up until the dealer must choose a row, or the first round is dealt."""
    table = state.table
    while table.dealt < rules.opening_cards:
        card = state.hidden.deck[table.dealt]
        table.dealt += 1
        table.seen[card] += 1
        if is_wild(card):
            table.pending = card
            return
        lay_face_up(table, card, colour_of(card))
    table.leftovers = table.laid_count
    _deal_round(state, rules)


def start(state: Record, rules: Record) -> None:
    for card in range(CARD_KINDS):
        state.hidden.copies[card] = copies_in_deck(rules, card)
    shuffle_deck(state.hidden.deck, state.hidden.copies, state.key)
    for seat in range(rules.players):
        # No hand is dealt yet, which is as if every card had been played.
        state.table.cards_played[seat], state.table.claim_row[seat] = rules.hand_size, NO_ROW
    state.table.phase = OPENING
    _turn_up_opening_cards(state, rules)


def _face_up_moves(row: int) -> int:
    return cards_for_row(row) | only(claim(0))


def _may_claim(table: Record, me: Record, row: int) -> bool:
    """Where a claim must take a card."""
    unclaimed_cards = 0
    for any_row in range(ROWS):
        unclaimed_cards += table.unclaimed[any_row].size
    return table.unclaimed[row].size > 0 or not (unclaimed_cards or me.cards)


def _allow_turn(table: Record, me: Record, rules: Record, legal: Record) -> None:
    # One bit set holds the moves of two rows.
    face_down = plays_face_down(table, rules, table.seat)
    choices = me.cards | only(claim(0)) * (has_meeple(table, table.seat) & rules.empty_claims)
    in_both_rows = choices | choices << ROW_SPAN
    for row in range(0, ROWS, 2):
        face_up = _face_up_moves(row) | _face_up_moves(row + 1) << ROW_SPAN
        allow_each(legal, play(0, row), in_both_rows if face_down else in_both_rows & face_up)
    if not rules.empty_claims and has_meeple(table, table.seat):
        for row in range(ROWS):
            if _may_claim(table, me, row):
                allow(legal, claim(row))


def legal_moves(table: Record, me: Record, rules: Record, legal: Record) -> None:
    if table.phase == TURN:
        _allow_turn(table, me, rules, legal)
    elif table.phase == OFF_COLOUR:
        allow(legal, CASH)
        allow(legal, KEEP)
    elif table.phase == OPENING:
        for row in range(ROWS):
            allow(legal, play(table.pending, row))
    else:
        for colour in range(COLOURS):
            allow_each(legal, join_herd(colour), table.herd[table.seat, colour] > 0)


def _take_turn(state: Record, rules: Record, move: int) -> None:
    table, seat = state.table, state.table.seat
    me, card, row = state.private[seat], card_of(move), row_of(move)
    if is_claim(move):
        place_meeple(table, seat, row)
    else:
        me.hand[card] -= 1
        me.cards ^= only(card) * (me.hand[card] == 0)
        if plays_face_down(table, rules, seat):
            lay_face_down(table, me, card, row)
        else:
            table.seen[card] += 1
            lay_face_up(table, card, row)
        table.cards_played[seat] += 1
    table.turns += 1
    table.turns_left -= 1
    table.seat = _left_of(seat, rules)


def _tally_round(state: Record, rules: Record) -> None:
    table, starter = state.table, state.tally[state.table.starter]
    for seat in range(rules.players):
        gain = table.score[seat] + table.chest_points[seat] - table.scored_before[seat]
        table.scored_before[seat] += gain
        claim_turn = min(table.claim_turn[seat], CLAIM_TURNS - 1)
        state.tally[seat].claims[claim_turn] += 1
        state.tally[seat].claim_points[claim_turn] += gain
        starter.starter_lead += gain * (rules.players - 1) if seat == table.starter else -gain
    starter.starter_rivals += rules.players - 1


def _end_round(state: Record, rules: Record) -> None:
    table = state.table
    _tally_round(state, rules)
    turn_up(state, rules, False)
    clear_claims_away(table, rules)
    table.round += 1
    if table.round < rules.rounds:
        by_claimer = rules.next_starter == LAST_CLAIMER
        table.starter = table.last_claimer if by_claimer else _left_of(table.last_claimer, rules)
        _deal_round(state, rules)
        return
    table.over = True
    for seat in range(rules.players):
        state.points[seat].buildings = table.chest_points[seat]
        state.points[seat].seat_bonus = rules.seat_bonus[seat]


def _score_round(state: Record, rules: Record) -> None:
    """Score the claims, from the starter on, until someone must decide or the round is over."""
    table = state.table
    while score_claim(state, rules, table.seat):
        table.claims_scored += 1
        if table.claims_scored == rules.players:
            _end_round(state, rules)
            return
        table.seat = _left_of(table.seat, rules)


def apply(state: Record, rules: Record, move: int) -> None:
    table = state.table
    if table.phase == TURN:
        _take_turn(state, rules, move)
        if table.turns_left:
            return
        turn_up(state, rules, True)
    elif table.phase == OPENING:
        lay_face_up(table, table.pending, row_of(move))
        _turn_up_opening_cards(state, rules)
        return
    elif table.phase == OFF_COLOUR:
        settle_off_colour_card(state, rules, table.seat, move == CASH)
    else:
        put_wild_animal(table, table.seat, row_of(move))
    _score_round(state, rules)
