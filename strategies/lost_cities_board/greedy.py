"""The baseline for Lost Cities: The Board Game."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import is_legal, random_member, strategy, with_least, with_most

WIDEST_WELCOME_GAP = 2


def _use_card(view: lc.View) -> int:
    closest_cards, smallest_gap = with_least(view, lc.playable_cards(view), lc.gap)
    dead = view.me.cards & lc.dead_cards(view.table, view.table.seat)
    if smallest_gap > WIDEST_WELCOME_GAP and dead:
        return lc.discard(random_member(view.rng, dead))
    card = random_member(view.rng, closest_cards)
    with_researcher = lc.open_with_researcher(card)
    return with_researcher if is_legal(view, with_researcher) else lc.play(card)


def _step(view: lc.View, colour: int) -> int:
    return view.table.step[view.table.seat, colour]


@strategy("lost-cities-board")
def greedy(view: lc.View) -> int:
    """Plays the card with the smallest gap, or discards a dead card if that gap is over 2.

    The researcher takes its first path, bonus steps go to its furthest figure, and it always
    draws from the deck. A baseline: it never changes.
    """
    if view.table.phase == lc.DRAW:
        return lc.DRAW_DECK
    if view.table.phase == lc.CARD:
        return _use_card(view)
    furthest, _ = with_most(view, lc.movable_figures(view.table, view.table.seat), _step)
    return lc.bonus_step(random_member(view.rng, furthest))
