"""The baseline for Lost Cities: The Board Game."""

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.toolkit import (
    best_move,
    contains,
    is_legal,
    random_member,
    strategy,
    with_least,
    with_most,
)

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


def _favourite(view: lc.View) -> int:
    if view.table.phase == lc.DRAW:
        return lc.DRAW_DECK
    if view.table.phase == lc.CARD:
        return _use_card(view)
    furthest, _ = with_most(view, lc.movable_figures(view.table, view.table.seat), _step)
    return lc.bonus_step(random_member(view.rng, furthest))


def _worth(view: lc.View, move: int) -> float:
    """Only for its next-best move. It orders the legal moves by the same rules of thumb."""
    table = view.table
    if table.phase == lc.DRAW:
        return 1.0 if move == lc.DRAW_DECK else 0.0
    if table.phase == lc.BONUS_STEP:
        return 0.0 if move == lc.DECLINE else _step(view, lc.path_of(move))
    card = lc.card_of(move)
    if lc.is_discard(move):
        is_dead = contains(lc.dead_cards(table, table.seat), card)
        return -WIDEST_WELCOME_GAP - 0.5 if is_dead else -lc.HIGHEST_VALUE - 1.0
    return (0.25 if lc.uses_researcher(move) else 0.0) - lc.gap(view, card)


@strategy("lost-cities-board")
def greedy(view: lc.View) -> int:
    """Plays the card with the smallest gap, or discards a dead card if that gap is over 2.

    The researcher takes its first path, bonus steps go to its furthest figure, and it always
    draws from the deck. A baseline: it never changes.
    """
    move = _favourite(view)
    return move if is_legal(view, move) else best_move(view, _worth)
