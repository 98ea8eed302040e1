"""Setting a round up, and ending it."""

from meeplesim._src.sim.toolkit import Row, clear, derive, shuffle

from .cards import HIGHEST_VALUE, LOWEST_VALUE, WAGER, add_card, card
from .knowledge import cards_in_game, opponent_of
from .metrics import tally_round
from .options import SAME_PLAYER, Rules
from .scoring import score_expeditions
from .state import CARD, NO_COLOUR, PLAYERS, State, Table


def _gather_cards(deck: Row[int], rules: Rules) -> int:
    """The wagers go last, so that a variant with more or fewer deals nearly the same hands."""
    count = 0
    for colour in range(rules.colours):
        for value in range(LOWEST_VALUE, HIGHEST_VALUE + 1):
            deck[count] = card(colour, value)
            count += 1
    for _ in range(rules.wagers):
        for colour in range(rules.colours):
            deck[count] = card(colour, WAGER)
            count += 1
    return count


def _deal(state: State, rules: Rules) -> None:
    table, hidden = state.table, state.hidden
    deck_size = _gather_cards(hidden.deck, rules)
    shuffle(hidden.deck, deck_size, derive(state.key, table.round))
    clear(state.private)
    # Dealt by seat, whoever starts, so that other line-ups meet the same hands.
    for seat in range(PLAYERS):
        for index in range(rules.hand_size):
            add_card(state.private[seat], hidden.deck[seat * rules.hand_size + index])
    hidden.next_card = PLAYERS * rules.hand_size
    table.deck_left = deck_size - hidden.next_card


def start_round(state: State, rules: Rules) -> None:
    table = state.table
    clear(table.expeditions)
    clear(table.number_sum)
    clear(table.length)
    clear(table.wagers)
    clear(table.known)
    clear(table.pile_size)
    clear(table.seen)
    for seat in range(PLAYERS):
        table.fitting[seat] = table.unopened[seat] = cards_in_game(rules)
    table.seat, table.phase, table.discarded_on = table.starter, CARD, NO_COLOUR
    table.round_turns = table.pile_colours = table.pile_tops = 0
    _deal(state, rules)


def _next_starter(table: Table, rules: Rules) -> int:
    if table.total[0] != table.total[1]:
        return 0 if table.total[0] > table.total[1] else 1
    return table.starter if rules.starter_on_tie == SAME_PLAYER else opponent_of(table.starter)


def end_round(state: State, rules: Rules) -> None:
    table = state.table
    table.round += 1
    table.over = table.round == rules.rounds
    table.cut_short |= table.deck_left > 0
    for seat in range(PLAYERS):
        score_expeditions(state, rules, seat)
        state.points[seat].seat_bonus = rules.seat_bonus[seat] if table.over else 0
        tally_round(state, rules, seat)
    if not table.over:
        table.starter = _next_starter(table, rules)
        start_round(state, rules)
