"""Reads and writes positions. No other test of this game knows how its records are laid out."""

from collections import Counter

import numpy as np

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.games.lost_cities_board import cards as engine_cards
from meeplesim._src.sim.games.lost_cities_board.game import GAME
from meeplesim._src.sim.parts.records import clear
from tests.games.lost_cities_board.referee import ARROW, ARTIFACT

DECK_SIZE = 110
_TILE_NAMES = {lc.ARTIFACT: ARTIFACT, lc.ARROW: ARROW}


def _listed(array):
    return np.asarray(array).tolist()


def _cards_of(card_set):
    cards, pairs = card_set.cards, card_set.pairs
    assert pairs & ~cards == 0
    return sorted(n for bits in (cards, pairs) for n in range(bits.bit_length()) if bits >> n & 1)


def shuffled_deck(match):
    """This round's cards in order: those dealt, the deck from the top, the removed ones."""
    return _listed(match.state.hidden.deck)


def deck(match):
    return shuffled_deck(match)[match.state.hidden.next_card :][: match.table.deck_left]


def hand(match, seat):
    return _cards_of(match.state.private[seat])


def known_cards(match, seat):
    """The cards that everyone knows the seat to hold."""
    return _cards_of(match.table.known[seat])


def piles(match):
    """Each from the bottom up."""
    stacks, sizes = _listed(match.table.pile), _listed(match.table.pile_size)
    return [stack[:size] for stack, size in zip(stacks, sizes, strict=True)]


def played_cards(match):
    return _cards_of(match.table.played)


def every_card(match):
    """The cards in the hands, on the paths, in the piles, in the deck, and removed."""
    left = match.table.deck_left + match.rules.values["removed_cards"]
    cards = Counter(shuffled_deck(match)[match.state.hidden.next_card :][:left])
    cards.update(played_cards(match))
    for group in (*piles(match), *(hand(match, seat) for seat in range(match.rules.players))):
        cards.update(group)
    return cards


def tiles(match):
    """As the referee has them: by (colour, step), a name or a number of points."""
    kinds, points = _listed(match.table.tile), _listed(match.table.tile_points)
    return {
        (colour, step): _TILE_NAMES.get(kind, points[colour][step])
        for colour, path in enumerate(kinds)
        for step, kind in enumerate(path)
        if kind != lc.NO_TILE
    }


def steps(match, seat):
    """The step of each of the seat's figures, by colour."""
    return {colour: step for colour, step in enumerate(_listed(match.table.step[seat])) if step}


def artifacts(match, seat):
    return match.table.artifacts[seat]


def set_hand(match, seat, cards):
    clear(match.state.private[seat])
    for card in cards:
        engine_cards.add_card(match.state.private[seat], card)


def set_tiles(match, by_space):
    """Leave only these tiles on the board."""
    table, kinds = match.table, {name: kind for kind, name in _TILE_NAMES.items()}
    clear(table.tile)
    clear(table.tile_points)
    for space, tile in by_space.items():
        table.tile[space] = kinds.get(tile, lc.POINT_TILE)
        table.tile_points[space] = 0 if tile in kinds else tile


def put_figure(match, seat, colour, step, last_value=0, researcher=False):
    """Open a rising path, as far as a step."""
    table, last = match.table, lc.card(colour, last_value)
    table.step[seat, colour], table.last_card[seat, colour] = step, last
    table.direction[seat, colour] = lc.RISING
    table.unopened[seat] &= ~lc.cards_of_colour(colour)
    table.advancing[seat] |= lc.cards_of_colour(colour) >> last << last
    table.arrivals[1 : step + 1] += 1
    table.crossings += step > match.rules.values["bridge_after"]
    if researcher:
        table.researcher[seat] = colour
    else:
        table.adventurers_left[seat] -= 1


def set_total(match, seat, total):
    """As if adventurers had scored it in earlier rounds."""
    match.table.total[seat] = match.table.total_before[seat] = total
    match.state.points[seat].adventurers = total


def set_artifacts(match, seat, count):
    match.table.artifacts[seat] = count


def leave_in_deck(match, count):
    match.table.deck_left = count


def field_limits():
    """Each field's layout, the most that the options let it hold, and the entries it needs."""
    options, seats = GAME.options, max(GAME.players)
    high = {name: getattr(option, "high", 0) for name, option in options.items()}
    spaces = options["tile_steps"].rows * options["tile_steps"].longest
    figures = (4 + high["researcher_multiplier"]) * high["step_points"]
    # Twice over, because the floor may give back as much as was lost.
    score = 2 * high["rounds"] * (figures + spaces * high["point_tiles"])
    score += 2 * high["artifact_points"] + high["seat_bonus"]
    layout = GAME.state_layout
    table, hidden, points = layout["table"], layout["hidden"], layout["points"].base
    return [
        (table["crossings"], seats * lc.COLOURS, 1),
        (table["arrivals"], seats * lc.COLOURS, lc.LAST_STEP + 1),
        (table["deck_left"], DECK_SIZE, 1),
        (table["round_turns"], high["turn_limit"], 1),
        (table["turns"], high["turn_limit"] * high["rounds"], 1),
        (table["last_card"], lc.CARD_KINDS, seats * lc.COLOURS),
        *((table[name], score, seats) for name in ("total", "total_before")),
        (table["artifacts"], spaces * high["rounds"], seats),
        (table["tile_points"], high["point_tiles"], lc.COLOURS * (high["tile_steps"] + 1)),
        (table["pile"], lc.CARD_KINDS, DECK_SIZE),
        (hidden["deck"], lc.CARD_KINDS, DECK_SIZE),
        (hidden["next_card"], DECK_SIZE, 1),
        (hidden["spaces"], lc.COLOURS * (high["tile_steps"] + 1), spaces),
        *((points[source], score, 1) for source in GAME.sources),
        (layout["tally"].base["path_points"], score, lc.COLOURS + 1),
    ]
