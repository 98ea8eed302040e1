"""A published way to play Lost Cities, written from a one-sentence description."""

from meeplesim._src.sim.games import lost_cities as lc
from meeplesim._src.sim.toolkit import (
    Choice,
    best_move,
    contains,
    is_legal,
    lowest,
    random_member,
    size_of,
    strategy,
    with_least,
    with_most,
)

BEATS_BEST, BEATS_WORST, PLAYABLE, NEVER = range(4)
_LAST_RESORT = 100


class Params:
    takes = Choice(
        "beats-worst",
        ("beats-best", "beats-worst", "playable", "never"),
        help="Which playable discard improves the hand: one that skips fewer cards than the "
        "best playable card in hand, than the worst, any, or none.",
    )


def _cards_skipped(view: lc.View[Params], card: int) -> int:
    """The lower cards that it shuts out, among those in hand, unseen or on top of a pile."""
    table = view.table
    skipped = table.fitting[table.seat] & lc.cards_below(card)
    wager = lc.card(lc.colour_of(card), lc.WAGER)
    return (
        lc.count_among(view.me, skipped)
        + size_of(skipped & table.pile_tops)
        + size_of(skipped & lc.unseen_numbers(view))
        + (lc.unseen(view, wager) if contains(skipped, wager) else 0)
    )


def _draw(view: lc.View[Params]) -> int:
    table, takes = view.table, view.params.takes
    offered = lc.drawable_cards(table) & table.fitting[table.seat]
    if not offered or takes == NEVER:
        return lc.DRAW_DECK
    closest_cards, skipped = with_least(view, offered, _cards_skipped)
    playable = lc.playable_cards(view)
    if playable and takes != PLAYABLE:
        if takes == BEATS_BEST:
            _, to_beat = with_least(view, playable, _cards_skipped)
        else:
            _, to_beat = with_most(view, playable, _cards_skipped)
        if skipped >= to_beat:
            return lc.DRAW_DECK
    return lc.draw_pile(lc.colour_of(random_member(view.rng, closest_cards)))


def _favourite(view: lc.View[Params]) -> int:
    if view.table.phase == lc.DRAW:
        return _draw(view)
    playable = lc.playable_cards(view)
    if not playable:
        return lc.discard(lc.random_card(view, view.me.cards))
    closest_cards, _ = with_least(view, playable, _cards_skipped)
    return lc.play(random_member(view.rng, closest_cards))


def _worth(view: lc.View[Params], move: int) -> float:
    """Only for its next-best move: the card that skips the fewest, before any discard."""
    table = view.table
    if table.phase == lc.CARD:
        card = lc.card_of(move)
        return -_LAST_RESORT if lc.is_discard(move) else -_cards_skipped(view, card)
    if move == lc.DRAW_DECK:
        return 1.0
    useful = table.pile_tops & table.fitting[table.seat] & lc.cards_of_colour(lc.pile_of(move))
    return -_cards_skipped(view, lowest(useful)) if useful else -_LAST_RESORT


@strategy("lost-cities", params=Params)
def close_gaps(view: lc.View[Params]) -> int:
    """Always plays the card that skips the fewest cards still to be had.

    It takes a discard that improves its hand, and discards at random when it cannot play.
    """
    move = _favourite(view)
    return move if is_legal(view, move) else best_move(view, _worth)
