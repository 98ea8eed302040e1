"""Setting a round up, and ending it."""

from meeplesim._src.sim.toolkit import clear, derive, only, shuffle

from .cards import ALL_CARDS, COLOURS, COPIES, DECK_SIZE, add_card
from .metrics import tally_game, tally_round
from .options import Rules
from .scoring import score_artifacts, score_figures
from .state import (
    ADVENTURERS,
    ARROW,
    ARTIFACT,
    BY_TURN_LIMIT,
    CARD,
    NO_COLOUR,
    POINT_TILE,
    State,
    Table,
    path_of_space,
    space,
    step_of_space,
)

_CARDS, _TILES = range(2)


def next_seat(table: Table, rules: Rules) -> int:
    return table.seat + 1 if table.seat + 1 < rules.players else 0


def _lay_tiles(state: State, rules: Rules, key: int) -> None:
    table, spaces = state.table, state.hidden.spaces
    count = 0
    for colour in range(COLOURS):
        for index in range(rules.tile_steps_count[colour]):
            spaces[count] = space(colour, rules.tile_steps[colour, index])
            count += 1
    shuffle(spaces, count, key)

    clear(table.tile)
    clear(table.tile_points)
    table.artifact_spaces = 0
    first_point_tile = rules.artifact_tiles + rules.arrow_tiles
    for index in range(first_point_tile + rules.point_tiles_count):
        colour, step = path_of_space(spaces[index]), step_of_space(spaces[index])
        if index < rules.artifact_tiles:
            table.tile[colour, step] = ARTIFACT
            table.artifact_spaces |= only(spaces[index])
        elif index < first_point_tile:
            table.tile[colour, step] = ARROW
        else:
            table.tile[colour, step] = POINT_TILE
            table.tile_points[colour, step] = rules.point_tiles[index - first_point_tile]


def _deal(state: State, rules: Rules, key: int) -> None:
    hidden = state.hidden
    for place in range(DECK_SIZE):
        hidden.deck[place] = place // COPIES
    shuffle(hidden.deck, DECK_SIZE, key)
    clear(state.private)
    # Dealt by seat, whoever starts, so that other line-ups meet the same hands.
    for seat in range(rules.players):
        for index in range(rules.hand_size):
            add_card(state.private[seat], hidden.deck[index * rules.players + seat])
    hidden.next_card = rules.hand_size * rules.players
    # The removed cards are those at the bottom, which nobody reaches.
    state.table.deck_left = DECK_SIZE - rules.removed_cards - hidden.next_card


def start_round(state: State, rules: Rules) -> None:
    table, key = state.table, derive(state.key, state.table.round)
    clear(table.step)
    clear(table.arrivals)
    clear(table.last_card)
    clear(table.direction)
    clear(table.known)
    clear(table.pile_size)
    clear(table.played)
    clear(table.seen)
    for seat in range(rules.players):
        table.researcher[seat], table.adventurers_left[seat] = NO_COLOUR, ADVENTURERS
        table.advancing[seat], table.unopened[seat] = 0, ALL_CARDS
    table.phase, table.discarded_on = CARD, NO_COLOUR
    table.crossings = table.round_turns = table.pile_colours = 0
    _lay_tiles(state, rules, derive(key, _TILES))
    _deal(state, rules, derive(key, _CARDS))


def end_round(state: State, rules: Rules, ending: int) -> None:
    table = state.table
    table.round += 1
    table.over = table.round == rules.rounds
    table.cut_short |= ending == BY_TURN_LIMIT
    for seat in range(rules.players):
        tally_round(state, rules, seat, ending)
        score_figures(state, rules, seat)
        if table.over:
            score_artifacts(state, rules, seat)
            tally_game(state, rules, seat)
    if not table.over:
        table.seat = next_seat(table, rules)
        start_round(state, rules)
