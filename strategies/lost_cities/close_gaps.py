"""A published way to play Lost Cities, written from a one-sentence description."""

from sim.games import lost_cities as lc
from sim.toolkit import Choice, View, members, only, random_member, size_of, strategy

BEATS_BEST, BEATS_WORST, PLAYABLE, NEVER = range(4)
_NO_GAP = 100


def _cards_skipped(view: View, card: int) -> int:
    """The lower cards that it shuts out, among those in hand, unseen or on top of a pile."""
    table = view.table
    skipped = table.fitting[table.seat] & lc.cards_below(card)
    wager = lc.card(lc.colour_of(card), lc.WAGER)
    return (
        lc.count_among(view.me, skipped)
        + size_of(skipped & table.pile_tops)
        + size_of(skipped & lc.unseen_numbers(view))
        + (lc.unseen(view, wager) if skipped & only(wager) else 0)
    )


def _closest(view: View, cards: int) -> tuple[int, int, int]:
    """The bit set of those cards that skip the fewest, how many that is, and the most skipped."""
    closest_cards, fewest, most = 0, _NO_GAP, 0
    for card in members(cards):
        skipped = _cards_skipped(view, card)
        closest_cards = closest_cards * (skipped >= fewest) | only(card) * (skipped <= fewest)
        fewest, most = min(fewest, skipped), max(most, skipped)
    return closest_cards, fewest, most


def _draw(view: View) -> int:
    table, takes = view.table, view.params.takes
    offered = lc.drawable_cards(table) & table.fitting[table.seat]
    if not offered or takes == NEVER:
        return lc.DRAW_DECK
    closest_cards, skipped, _ = _closest(view, offered)
    playable = lc.playable_cards(view)
    if playable and takes != PLAYABLE:
        _, fewest, most = _closest(view, playable)
        if skipped >= (fewest if takes == BEATS_BEST else most):
            return lc.DRAW_DECK
    return lc.draw_pile(lc.colour_of(random_member(view.rng, closest_cards)))


@strategy(
    "lost-cities",
    params={
        "takes": Choice(
            "beats-worst",
            ("beats-best", "beats-worst", "playable", "never"),
            help="Which playable discard improves the hand: one that skips fewer cards than the "
            "best playable card in hand, than the worst, any, or none.",
        )
    },
)
def close_gaps(view: View) -> int:
    """Always plays the card that skips the fewest cards still to be had.

    It takes a discard that improves its hand, and discards at random when it cannot play.
    """
    if view.table.phase == lc.DRAW:
        return _draw(view)
    playable = lc.playable_cards(view)
    if not playable:
        return lc.discard(lc.random_card(view, view.me.cards))
    closest_cards, _, _ = _closest(view, playable)
    return lc.play(random_member(view.rng, closest_cards))
