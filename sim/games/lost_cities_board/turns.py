"""A turn: one card, any tiles and bonus steps, and a draw."""

from sim.toolkit import Record, allow, allow_each, contains, only

from .cards import (
    DECLINE,
    DRAW_DECK,
    FIRST_BONUS_STEP,
    FIRST_DISCARD,
    FIRST_PILE,
    FIRST_PLAY,
    FIRST_RESEARCHER,
    add_card,
    card_of,
    cards_of_colour,
    colour_of,
    is_discard,
    path_of,
    remove_card,
    uses_researcher,
)
from .knowledge import movable_figures, opening_cards
from .options import ASCENDING
from .rounds import end_round, next_seat
from .state import (
    ARROW,
    ARTIFACT,
    BONUS_STEP,
    BY_BRIDGE,
    BY_DECK,
    BY_TURN_LIMIT,
    CARD,
    DRAW,
    FALLING,
    LAST_STEP,
    NO_COLOUR,
    NO_TILE,
    RISING,
    UNDECIDED,
    space,
)


def legal_moves(table: Record, me: Record, rules: Record, legal: Record) -> None:
    seat = table.seat
    if table.phase == CARD:
        opening = opening_cards(table, me, rules)
        allow_each(legal, FIRST_PLAY, me.cards & table.advancing[seat])
        allow_each(legal, FIRST_PLAY, opening if table.adventurers_left[seat] else 0)
        allow_each(legal, FIRST_RESEARCHER, opening if table.researcher[seat] == NO_COLOUR else 0)
        allow_each(legal, FIRST_DISCARD, me.cards)
    elif table.phase == DRAW:
        may_take_any = table.discarded_on == NO_COLOUR or rules.redraw_discard
        barred = 0 if may_take_any else only(table.discarded_on)
        allow_each(legal, FIRST_PILE, table.pile_colours & ~barred)
        allow(legal, DRAW_DECK)
    else:
        allow_each(legal, FIRST_BONUS_STEP, movable_figures(table, seat))
        allow(legal, DECLINE)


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


def _open_path(table: Record, rules: Record, card: int, with_researcher: bool) -> None:
    seat, colour = table.seat, colour_of(card)
    if with_researcher:
        table.researcher[seat] = colour
    else:
        table.adventurers_left[seat] -= 1
    table.unopened[seat] &= ~cards_of_colour(colour)
    table.advancing[seat] |= cards_of_colour(colour)
    table.last_card[seat, colour] = card
    table.direction[seat, colour] = RISING if rules.direction == ASCENDING else UNDECIDED


def _lay_on_path(table: Record, card: int) -> None:
    """Make the card its path's last one, which may fix the path's direction."""
    seat, colour = table.seat, colour_of(card)
    last = table.last_card[seat, colour]
    if table.direction[seat, colour] == UNDECIDED and card != last:
        table.direction[seat, colour] = RISING if card > last else FALLING
    lower = cards_of_colour(colour) & (only(card) - 1)
    higher = cards_of_colour(colour) & ~(lower | only(card))
    if table.direction[seat, colour] != UNDECIDED:
        table.advancing[seat] &= ~(lower if table.direction[seat, colour] == RISING else higher)
    table.last_card[seat, colour] = card
    add_card(table.played, card)


def _offer_bonus_step(table: Record) -> None:
    table.phase = BONUS_STEP if movable_figures(table, table.seat) else DRAW


def _step_forward(state: Record, rules: Record, colour: int) -> None:
    """Move a figure one step, and trigger its tile unless that step ends the round."""
    table, seat = state.table, state.table.seat
    step = table.step[seat, colour] + 1
    table.step[seat, colour] = step
    table.arrivals[step] += 1
    table.crossings += step == rules.bridge_after + 1
    if table.crossings == rules.crossings_to_end:
        return
    tile = table.tile[colour, step]
    table.artifacts[seat] += tile == ARTIFACT
    table.tile[colour, step] = NO_TILE if tile == ARTIFACT else tile
    table.artifact_spaces &= ~only(space(colour, step))
    table.total[seat] += table.tile_points[colour, step]
    state.points[seat].point_tiles += table.tile_points[colour, step]
    if tile == ARROW:
        _offer_bonus_step(table)


def _use_card(state: Record, rules: Record, move: int) -> None:
    table, card = state.table, card_of(move)
    table.turns += 1
    table.round_turns += 1
    table.phase = DRAW
    _show_from_hand(state, card)
    if is_discard(move):
        _discard(table, card)
        return
    step = table.step[table.seat, colour_of(card)]
    if step == 0:
        _open_path(table, rules, card, uses_researcher(move))
    _lay_on_path(table, card)
    if step == LAST_STEP:
        _offer_bonus_step(table)
    else:
        _step_forward(state, rules, colour_of(card))


def _draw(state: Record, move: int) -> None:
    table, hidden = state.table, state.hidden
    if move == DRAW_DECK:
        card = hidden.deck[hidden.next_card]
        hidden.next_card += 1
        table.deck_left -= 1
    else:
        colour = path_of(move)
        table.pile_size[colour] -= 1
        table.pile_colours ^= only(colour) * (table.pile_size[colour] == 0)
        card = table.pile[colour, table.pile_size[colour]]
        add_card(table.known[table.seat], card)
    add_card(state.private[table.seat], card)


def apply(state: Record, rules: Record, move: int) -> None:
    table = state.table
    if table.phase == DRAW:
        _draw(state, move)
        table.phase, table.discarded_on = CARD, NO_COLOUR
        if table.deck_left and table.round_turns < rules.turn_limit:
            table.seat = next_seat(table, rules)
            return
        ending = BY_TURN_LIMIT if table.deck_left else BY_DECK
    else:
        if table.phase == CARD:
            _use_card(state, rules, move)
        else:
            table.phase = DRAW
            if move != DECLINE:
                _step_forward(state, rules, path_of(move))
        if table.crossings < rules.crossings_to_end:
            return
        ending = BY_BRIDGE
    end_round(state, rules, ending)
