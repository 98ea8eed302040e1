"""The baseline for Lost Cities: The Board Game."""

from sim.games import lost_cities_board as lc
from sim.toolkit import View, is_legal, members, only, random_member, strategy

WIDEST_WELCOME_GAP = 2


def _use_card(view: View) -> int:
    smallest_gap, closest_cards = lc.HIGHEST_VALUE + 1, 0
    for card in members(lc.playable_cards(view)):
        gap = lc.gap(view, card)
        closest_cards = closest_cards * (gap >= smallest_gap) | only(card) * (gap <= smallest_gap)
        smallest_gap = min(smallest_gap, gap)
    dead = view.me.cards & lc.dead_cards(view.table, view.table.seat)
    if smallest_gap > WIDEST_WELCOME_GAP and dead:
        return lc.discard(random_member(view.rng, dead))
    card = random_member(view.rng, closest_cards)
    with_researcher = lc.open_with_researcher(card)
    return with_researcher if is_legal(view, with_researcher) else lc.play(card)


def _furthest_figure(view: View) -> int:
    furthest, colours = 0, 0
    for colour in members(lc.movable_figures(view.table, view.table.seat)):
        step = view.table.step[view.table.seat, colour]
        colours = colours * (step <= furthest) | only(colour) * (step >= furthest)
        furthest = max(furthest, step)
    return random_member(view.rng, colours)


@strategy("lost-cities-board")
def greedy(view: View) -> int:
    """Plays the card with the smallest gap, or discards a dead card if that gap is over 2.

    The researcher takes its first path, bonus steps go to its furthest figure, and it always
    draws from the deck. A baseline: it never changes.
    """
    if view.table.phase == lc.DRAW:
        return lc.DRAW_DECK
    if view.table.phase == lc.CARD:
        return _use_card(view)
    return lc.bonus_step(_furthest_figure(view))
