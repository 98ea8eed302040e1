"""Readings of the table that several strategies share."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import all_below, only_if, size_of, without

# After so many turns in a round only the deck is drawn from, so no round can stall.
LAST_TURN_FOR_PILES = 110


def count(cards: int, pairs: int, among: int) -> int:
    """How many cards, with second copies, are in the bit set `among`."""
    return size_of(cards & among) + size_of(pairs & among)


def held(view: lc.View, among: int) -> int:
    return count(view.me.cards, view.me.pairs, among)


def onward(cards: int, card: int, rising: bool) -> int:
    """Those of a bit set of one colour's cards that may follow a card."""
    return without(cards, all_below(card)) if rising else cards & all_below(card + 1)


def paths_open(table: lc.Table) -> int:
    return lc.COLOURS - size_of(table.unopened[table.seat]) // (lc.HIGHEST_VALUE + 1)


def steps_to_end(table: lc.Table, rules: lc.Rules) -> int:
    """The fewest steps, of all players together, that end the round at the bridges."""
    steps = 0
    for step in range(1, rules.bridge_after + 2):
        steps += max(rules.crossings_to_end - table.arrivals[step], 0)
    out_of_reach = max(rules.crossings_to_end - rules.players * lc.COLOURS, 0)
    return steps + out_of_reach * LAST_TURN_FOR_PILES


def ends_round(table: lc.Table, rules: lc.Rules, colour: int) -> bool:
    """Whether the next step of the seat's figure is the crossing that ends the round."""
    at_bridge = table.step[table.seat, colour] == rules.bridge_after
    return at_bridge & (table.crossings + 1 == rules.crossings_to_end)


def takeable_cards(view: lc.View) -> int:
    """The bit set of the piles' top cards that may be drawn now."""
    table, cards = view.table, 0
    for colour in range(lc.COLOURS):
        size = table.pile_size[colour]
        is_open = (size > 0) & ((colour != table.discarded_on) | view.rules.redraw_discard)
        cards |= only_if(table.pile[colour, max(size - 1, 0)], is_open)
    return cards if table.round_turns < LAST_TURN_FOR_PILES else 0


def wanted_by_others(table: lc.Table, rules: lc.Rules) -> int:
    """The bit set of the cards that would advance another seat's figure."""
    wanted = 0
    for seat in range(rules.players):
        wanted |= table.advancing[seat] * (seat != table.seat)
    return wanted
