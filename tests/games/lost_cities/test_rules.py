"""Each rule and option, on a position set up by hand."""

import pytest

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.games import lost_cities as lc
from meeplesim._src.sim.games.lost_cities.cards import add_card
from meeplesim._src.sim.play.match import Match
from tests.games.lost_cities.adapter import GAME, every_card
from tests.games.refereeing import rules_for

RED, GREEN, W = 0, 1, lc.WAGER


def started(**options):
    return Match(rules_for(GAME, 2, **options), seed=1)


def holding(match, colour, value):
    """Put a card into the hand of the seat to move."""
    add_card(match.state.private[match.seat], lc.card(colour, value))
    return lc.card(colour, value)


def pass_turn(match):
    match.apply(lc.discard(holding(match, GREEN, 2)))
    match.apply(lc.DRAW_DECK)


def after_playing(values, **options):
    """Seat 1 plays these in red, and is to move again."""
    match = started(**options)
    for value in values:
        match.apply(lc.play(holding(match, RED, value)))
        match.apply(lc.DRAW_DECK)
        pass_turn(match)
    return match


@pytest.mark.parametrize(
    ("values", "options", "points"),
    [
        ([2, 3, 7, 8, 10], {}, 10),
        ([W, 4, 6, 7], {}, -6),
        ([W, W, 4, 5, 6, 7, 8, 10], {}, 80),
        ([], {}, 0),
        ([W], {}, -40),
        ([W, W, 4, 5, 6, 7, 8], {}, 30),
        ([2, 3], {"expedition_cost": 1}, 4),
        ([W, 10], {"bonus_cards": 2, "bonus_points": 7}, -13),
        ([10], {"seat_bonus": [4]}, -6),
    ],
)
def test_an_expeditions_points(values, options, points):
    assert after_playing(values, **options).standings() == [points, 0]


@pytest.mark.parametrize(
    ("played", "value", "is_legal"),
    [([5], 6, True), ([5], 4, False), ([W], W, True), ([2], W, False), ([W], 2, True)],
)
def test_numbers_rise_and_wagers_come_first(played, value, is_legal):
    match = after_playing(played)
    card = holding(match, RED, value)
    assert (lc.play(card) in match.legal_moves()) == is_legal
    assert lc.discard(card) in match.legal_moves()


def test_a_discard_can_be_taken_but_not_in_the_same_turn():
    match = started()
    match.apply(lc.discard(holding(match, RED, 9)))
    assert match.legal_moves() == [lc.DRAW_DECK]
    match.apply(lc.DRAW_DECK)
    match.apply(lc.discard(holding(match, GREEN, 2)))
    assert match.legal_moves() == [lc.draw_pile(RED), lc.DRAW_DECK]


@pytest.mark.parametrize(
    ("options", "cards", "to_draw"),
    [({}, 60, 44), ({"colours": 6}, 72, 56), ({"wagers": 0, "hand_size": 5}, 45, 35)],
)
def test_a_round_ends_with_the_decks_last_card(options, cards, to_draw):
    match = started(rounds=1, **options)
    assert every_card(match).total() == cards
    while not match.over:
        match.apply(match.legal_moves()[-1])
    assert (match.table.turns, match.table.cut_short, match.winners()) == (to_draw, False, [0, 1])


@pytest.mark.parametrize(
    ("value", "options", "starter"),
    [
        (10, {"expedition_cost": 9}, 0),
        (10, {"expedition_cost": 11}, 1),
        (10, {"expedition_cost": 10}, 1),
        (10, {"expedition_cost": 10, "starter_on_tie": "same"}, 0),
    ],
)
def test_who_starts_the_next_round(value, options, starter):
    match = after_playing([value], turn_limit=2, **options)
    assert (match.table.round, match.table.cut_short, match.seat) == (1, True, starter)


def test_a_deck_too_small_to_draw_from_is_refused():
    with pytest.raises(InputError, match="too small"):
        started(colours=1, hand_size=6)
