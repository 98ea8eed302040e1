"""The strongest heuristic for Lost Cities.

Worths are whole numbers of hundredths of a point. Most conditions are multiplied in rather than
tested, because the processor cannot predict them.
"""

from typing import NamedTuple

from meeplesim._src.sim.games import lost_cities as lc
from meeplesim._src.sim.toolkit import (
    Integer,
    all_below,
    best_move,
    is_legal,
    lowest,
    members,
    only,
    size_of,
    strategy,
    without,
)

POINT = 100
_MOVE_BITS = 7
_HIGHEST_CARDS = lc.WAGER_CARDS << lc.card(0, lc.HIGHEST_VALUE)
_NEVER = -(1 << 50)
# Two players who both take discards to gain time would otherwise never finish.
_LONGEST_ROUND = 150


class Params:
    luck = Integer(
        120, 0, 250, help="How many unseen cards it hopes for, in per cent of its fair share."
    )
    crowding = Integer(
        64, 0, 150, help="How much of a useful draw each card waiting in hand costs, in per cent."
    )
    open_margin = Integer(
        9, -20, 40, help="The points above its cost that a new expedition should promise."
    )
    late_opening = Integer(
        4, 0, 20, help="The points that it charges an opening for each card that lacks a turn."
    )
    haste = Integer(
        94, 0, 500, help="What playing gains for each spare turn lacking, in hundredths of a point."
    )
    spare_turns = Integer(4, 0, 30, help="With fewer turns to spare than this, it hurries.")
    bonus_weight = Integer(
        70, 0, 300, help="How much of its share of the bonus a card is worth, in per cent."
    )
    keep = Integer(162, 0, 500, help="How much a discard's use to itself weighs, in per cent.")
    keep_margin = Integer(
        5, -20, 40, help="The points above its cost that make an unopened colour worth keeping."
    )
    deny = Integer(63, 0, 300, help="How much a discard's use to the opponent weighs, in per cent.")
    take = Integer(0, 0, 40, help="The points that a discard must beat to be taken.")


View = lc.View[Params]


class _Outlook(NamedTuple):
    spare_turns: int
    """Its turns that are left, less the cards in hand that wait for its open expeditions."""
    chance: int
    """That it gets to play any one unseen card, in per cent."""
    bonus_share: int
    """What any card is worth towards the bonus, in whole points."""


def _outlook(view: View, turns_left: int) -> _Outlook:
    table, rules, params = view.table, view.rules, view.params
    waiting = size_of(without(lc.playable_cards(view), table.unopened[table.seat]))
    useful_draws = max(0, (turns_left - 1) * 100 - params.crowding * waiting)
    chance = int(params.luck * useful_draws / (100 * (table.deck_left + rules.hand_size)))
    bonus_share = int(params.bonus_weight * rules.bonus_points / (100 * rules.bonus_cards))
    return _Outlook(turns_left - waiting, chance, bonus_share)


def _promise(view: View, outlook: _Outlook, colour: int) -> int:
    """What it expects a colour's numbers to exceed the cost by, if it has yet to open it."""
    in_reach = lc.sum_of_numbers(view.me.cards | view.table.pile_tops, colour)
    hoped_for = outlook.chance * lc.sum_of_numbers(lc.unseen_numbers(view), colour)
    return (in_reach - view.rules.expedition_cost) * POINT + hoped_for


def _points(view: View, outlook: _Outlook, seat: int, cards: int, colour: int) -> int:
    """What a bit set of one colour's cards would add to the seat's expedition."""
    numbers = lc.sum_of_numbers(cards, colour) * (1 + view.table.wagers[seat, colour])
    return numbers + outlook.bonus_share * size_of(cards)


def _cards_with_time(view: View, outlook: _Outlook) -> int:
    """The playable cards, less the cheapest of those that the round leaves no turn for."""
    table, cards = view.table, lc.playable_cards(view)
    may_gain_a_turn = table.deck_left > lc.PLAYERS
    for _ in range(-outlook.spare_turns - may_gain_a_turn):
        cheapest, fewest_points = 0, -_NEVER
        for card in members(without(cards, table.unopened[table.seat])):
            points = _points(view, outlook, table.seat, only(card), lc.colour_of(card))
            if points < fewest_points:
                cheapest, fewest_points = card, points
        cards ^= only(cheapest)
    return cards


def _lowest_of_each_colour(cards: int) -> int:
    # Subtracting 1 from a colour's bits flips them as far as its lowest card. Setting each
    # colour's highest bit first keeps that from running on into the next colour.
    return without(cards, (cards | _HIGHEST_CARDS) - lc.WAGER_CARDS)


def _cost_of_play(view: View, outlook: _Outlook, wanted: int, card: int) -> int:
    """What it skips, and what opening would risk."""
    table, params, seat, colour = view.table, view.params, view.table.seat, lc.colour_of(card)
    held = wanted & lc.cards_of_colour(colour)
    skipped = table.fitting[seat] & lc.unseen_numbers(view) & lc.cards_below(card)
    shortfall = max(0, params.open_margin * POINT - _promise(view, outlook, colour))
    lateness = params.late_opening * POINT * max(0, size_of(held) - outlook.spare_turns)
    risk = (table.length[seat, colour] == 0) * (shortfall + lateness)
    return outlook.chance * _points(view, outlook, seat, skipped, colour) + risk


def _cost_of_discard(view: View, outlook: _Outlook, wanted: int, card: int) -> int:
    """What it loses, and what the opponent may gain."""
    table, params, seat = view.table, view.params, view.table.seat
    colour, opponent = lc.colour_of(card), lc.opponent_of(seat)
    has_hope = (table.length[seat, colour] > 0) | (
        _promise(view, outlook, colour) > params.keep_margin * POINT
    )
    loss = has_hope * _points(view, outlook, seat, only(card) & wanted, colour)
    gift = _points(view, outlook, opponent, only(card) & table.fitting[opponent], colour)
    return params.keep * loss + params.deny * gift


def _ranked(move: int, worth: int) -> int:
    """One number that is higher for a better move, and has the move in its last bits."""
    return (worth << _MOVE_BITS) + move


def _move_of(ranked: int) -> int:
    return ranked & all_below(_MOVE_BITS)


def _use_card(view: View) -> int:
    params = view.params
    outlook = _outlook(view, (view.table.deck_left + 1) // lc.PLAYERS)
    wanted = _cards_with_time(view, outlook)
    hurry = params.haste * max(0, params.spare_turns - outlook.spare_turns)
    best = _NEVER
    for card in members(_lowest_of_each_colour(wanted)):
        worth = hurry - _cost_of_play(view, outlook, wanted, card)
        best = max(best, _ranked(lc.play(card), worth))
    if best < 0:  # no discard is worth more than nothing
        for card in members(_lowest_of_each_colour(view.me.cards)):
            worth = -_cost_of_discard(view, outlook, wanted, card)
            best = max(best, _ranked(lc.discard(card), worth))
    return _move_of(best)


def _draw(view: View) -> int:
    table, params, seat = view.table, view.params, view.table.seat
    offered = lc.drawable_cards(table)
    shortest_round = table.round_turns + table.deck_left
    if not offered or shortest_round >= min(view.rules.turn_limit, _LONGEST_ROUND):
        return lc.DRAW_DECK
    outlook = _outlook(view, (table.deck_left - 1) // lc.PLAYERS)
    move, most_points = lc.DRAW_DECK, params.take
    if outlook.spare_turns < 0:  # any discard makes the round last longer
        move, most_points = lc.draw_pile(lc.colour_of(lowest(offered))), 0
    for card in members(offered & table.fitting[seat]):
        colour = lc.colour_of(card)
        would_open = _promise(view, outlook, colour) > params.open_margin * POINT
        points = _points(view, outlook, seat, only(card), colour)
        if ((table.length[seat, colour] > 0) | would_open) & (points > most_points):
            move, most_points = lc.draw_pile(colour), points
    return move


def _worth(view: View, move: int) -> float:
    """Only for its next-best move. It weighs any legal move as it weighs its favourites."""
    table, params = view.table, view.params
    if table.phase == lc.DRAW:
        if move == lc.DRAW_DECK:
            return params.take + 0.5
        colour = lc.pile_of(move)
        useful = table.pile_tops & table.fitting[table.seat] & lc.cards_of_colour(colour)
        outlook = _outlook(view, (table.deck_left - 1) // lc.PLAYERS)
        is_open = table.length[table.seat, colour] > 0
        return _points(view, outlook, table.seat, useful, colour) if is_open else 0
    outlook = _outlook(view, (table.deck_left + 1) // lc.PLAYERS)
    wanted = _cards_with_time(view, outlook)
    card = lc.card_of(move)
    if lc.is_discard(move):
        return -_cost_of_discard(view, outlook, wanted, card)
    hurry = params.haste * max(0, params.spare_turns - outlook.spare_turns)
    shut_out = _points(view, outlook, table.seat, wanted & lc.cards_below(card), lc.colour_of(card))
    return hurry - _cost_of_play(view, outlook, wanted, card) - POINT * shut_out


@strategy("lost-cities", params=Params)
def expert(view: View) -> int:
    """Counts the cards, and weighs what a play would skip against what a discard gives away.

    It opens only the colours that promise a profit, and takes discards that it can use or that
    win it time.
    """
    move = _use_card(view) if view.table.phase == lc.CARD else _draw(view)
    return move if is_legal(view, move) else best_move(view, _worth)
