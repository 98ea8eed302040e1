"""A turn: one card, any tiles and bonus steps, and a draw."""

from meeplesim._src.sim.toolkit import Legal, allow, allow_each, only, without

from .cards import (
    BONUS_STEPS,
    DECLINE,
    DISCARDS,
    DRAW_DECK,
    PILE_DRAWS,
    PLAYS,
    RESEARCHER_OPENINGS,
    add_card,
    card_of,
    cards_of_colour,
    colour_of,
    higher_than,
    is_discard,
    lower_than,
    path_of,
    uses_researcher,
)
from .knowledge import movable_figures, opening_cards, show_from_hand
from .options import ASCENDING, Rules
from .piles import drawable_piles, put_on_pile, take_from_pile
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
    Private,
    State,
    Table,
    space,
)


def legal_moves(table: Table, me: Private, rules: Rules, legal: Legal) -> None:
    seat = table.seat
    if table.phase == CARD:
        opening = opening_cards(table, me, rules)
        has_adventurer = table.adventurers_left[seat] > 0
        has_researcher = table.researcher[seat] == NO_COLOUR
        allow_each(legal, PLAYS, opening if has_adventurer else 0)
        allow_each(legal, RESEARCHER_OPENINGS, opening if has_researcher else 0)
        allow_each(legal, PLAYS, me.cards & table.advancing[seat])
        allow_each(legal, DISCARDS, me.cards)
    elif table.phase == DRAW:
        allow_each(legal, PILE_DRAWS, drawable_piles(table, rules))
        allow(legal, DRAW_DECK)
    else:
        allow_each(legal, BONUS_STEPS, movable_figures(table, seat))
        allow(legal, DECLINE)


def _open_path(table: Table, rules: Rules, card: int, with_researcher: bool) -> None:
    seat, colour = table.seat, colour_of(card)
    if with_researcher:
        table.researcher[seat] = colour
    else:
        table.adventurers_left[seat] -= 1
    table.unopened[seat] = without(table.unopened[seat], cards_of_colour(colour))
    table.advancing[seat] |= cards_of_colour(colour)
    table.last_card[seat, colour] = card
    table.direction[seat, colour] = RISING if rules.direction == ASCENDING else UNDECIDED


def _lay_on_path(table: Table, card: int) -> None:
    """Make the card its path's last one, which may fix the path's direction."""
    seat, colour = table.seat, colour_of(card)
    last = table.last_card[seat, colour]
    if table.direction[seat, colour] == UNDECIDED and card != last:
        table.direction[seat, colour] = RISING if card > last else FALLING
    if table.direction[seat, colour] == RISING:
        table.advancing[seat] = without(table.advancing[seat], lower_than(card))
    elif table.direction[seat, colour] == FALLING:
        table.advancing[seat] = without(table.advancing[seat], higher_than(card))
    table.last_card[seat, colour] = card
    add_card(table.played, card)


def _offer_bonus_step(table: Table) -> None:
    table.phase = BONUS_STEP if movable_figures(table, table.seat) else DRAW


def _act_on_tile(state: State, colour: int, step: int) -> None:
    table, seat, tile = state.table, state.table.seat, state.table.tile[colour, step]
    table.artifacts[seat] += 1 if tile == ARTIFACT else 0
    table.tile[colour, step] = NO_TILE if tile == ARTIFACT else tile
    table.artifact_spaces = without(table.artifact_spaces, only(space(colour, step)))
    table.total[seat] += table.tile_points[colour, step]
    state.points[seat].point_tiles += table.tile_points[colour, step]
    if tile == ARROW:
        _offer_bonus_step(table)


def _step_forward(state: State, rules: Rules, colour: int) -> None:
    table = state.table
    step = table.step[table.seat, colour] + 1
    table.step[table.seat, colour] = step
    table.arrivals[step] += 1
    table.crossings += 1 if step == rules.bridge_after + 1 else 0
    if table.crossings < rules.crossings_to_end:  # the last crossing stops the round at once
        _act_on_tile(state, colour, step)


def _use_card(state: State, rules: Rules, move: int) -> None:
    table, card = state.table, card_of(move)
    table.turns += 1
    table.round_turns += 1
    table.phase = DRAW
    show_from_hand(table, state.private[table.seat], card)
    if is_discard(move):
        put_on_pile(table, card)
        table.discarded_on = colour_of(card)
        return
    step = table.step[table.seat, colour_of(card)]
    if step == 0:
        _open_path(table, rules, card, uses_researcher(move))
    _lay_on_path(table, card)
    if step == LAST_STEP:
        _offer_bonus_step(table)
    else:
        _step_forward(state, rules, colour_of(card))


def _draw(state: State, move: int) -> None:
    table, hidden = state.table, state.hidden
    if move == DRAW_DECK:
        card = hidden.deck[hidden.next_card]
        hidden.next_card += 1
        table.deck_left -= 1
    else:
        card = take_from_pile(table, path_of(move))
        add_card(table.known[table.seat], card)
    add_card(state.private[table.seat], card)


def apply(state: State, rules: Rules, move: int) -> None:
    table = state.table
    if table.phase == DRAW:
        _draw(state, move)
        table.phase, table.discarded_on = CARD, NO_COLOUR
        if table.deck_left > 0 and table.round_turns < rules.turn_limit:
            table.seat = next_seat(table, rules)
            return
        ending = BY_DECK if table.deck_left == 0 else BY_TURN_LIMIT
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
