"""The baseline for Lost Cities."""

from meeplesim._src.sim.games import lost_cities as lc
from meeplesim._src.sim.toolkit import strategy


@strategy("lost-cities")
def greedy(view: lc.View) -> int:
    """Plays a random playable card, or else discards a random card.

    It always draws from the deck. A baseline: it never changes.
    """
    if view.table.phase == lc.DRAW:
        return lc.DRAW_DECK
    playable = lc.playable_cards(view)
    card = lc.random_card(view, playable or view.me.cards)
    return lc.play(card) if playable else lc.discard(card)
