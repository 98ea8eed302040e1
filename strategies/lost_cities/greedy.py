"""The baseline for Lost Cities."""

from meeplesim._src.sim.games import lost_cities as lc
from meeplesim._src.sim.toolkit import best_move, is_legal, strategy


def _worth(view: lc.View, move: int) -> float:
    """Only for its next-best move: any play is better than any discard."""
    return 0.0 if lc.is_discard(move) else 1.0


def _favourite(view: lc.View) -> int:
    if view.table.phase == lc.DRAW:
        return lc.DRAW_DECK
    playable = lc.playable_cards(view)
    card = lc.random_card(view, playable or view.me.cards)
    return lc.play(card) if playable else lc.discard(card)


@strategy("lost-cities")
def greedy(view: lc.View) -> int:
    """Plays a random playable card, or else discards a random card.

    It always draws from the deck. A baseline: it never changes.
    """
    move = _favourite(view)
    return move if is_legal(view, move) else best_move(view, _worth)
