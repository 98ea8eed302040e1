"""What a seat may not know never reaches it, and guesses at it are fair."""

import random
from collections import Counter

import pytest

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.play.match import Match
from tests.games.lost_cities_board import position
from tests.games.lost_cities_board.adapter import CARDS_IN_GAME, GAME
from tests.games.refereeing import (
    check_drawn_from,
    check_guesses_ignore_the_truth,
    check_resampling,
    resampled,
    rules_for,
    table_bytes,
)

NO_TILES = {"artifact_tiles": 0, "arrow_tiles": 0, "point_tiles": []}


def hand_sizes(match):
    hands = [Counter(position.hand(match, seat)) for seat in range(match.rules.players)]
    for seat, hand in enumerate(hands):
        assert Counter(position.known_cards(match, seat)) <= hand
    return [hand.total() for hand in hands]


@pytest.mark.parametrize(
    ("players", "options"),
    [
        (2, {"rounds": 2, "turn_limit": 40}),
        (3, {"rounds": 1, "removed_cards": 70, "redraw_discard": True}),
        (4, {"rounds": 2, "hand_size": 25, "direction": "either"}),
        (4, {"rounds": 3, "bridge_after": 1, "crossings_to_end": 3}),
    ],
)
def test_resampling_keeps_the_view_and_leaves_a_playable_game(players, options):
    match = Match(rules_for(GAME, players, **options), seed=players)
    check_resampling(match, position.every_card, hand_sizes, seed=players)


def after_seat_2_took_a_discard():
    match = Match(rules_for(GAME, 2), seed=3)
    taken, played = position.hand(match, 0)[0], position.hand(match, 1)[0]
    for move in (lc.discard(taken), lc.DRAW_DECK, lc.play(played)):
        match.apply(move)
    match.apply(lc.draw_pile(lc.colour_of(taken)))
    return match, taken, played


def test_a_guess_owes_nothing_to_the_real_hidden_cards():
    check_guesses_ignore_the_truth(after_seat_2_took_a_discard()[0], seat=0)


def test_every_hidden_place_is_as_likely_to_get_any_unseen_card_even_a_removed_one():
    match, taken, played = after_seat_2_took_a_discard()
    pool = CARDS_IN_GAME - Counter([taken, played, *position.hand(match, 0)])
    guess, drawn = Match(match.rules), {"hand": [], "top": [], "bottom": []}
    for key in range(1500):
        resampled(match, 0, key, into=guess)
        hand, deck = position.hand(guess, 1), position.deck(guess)
        hand.remove(taken)
        drawn["hand"] += hand
        drawn["top"].append(deck[0])
        drawn["bottom"].append(deck[-1])
    for cards in drawn.values():
        check_drawn_from(cards, pool)


def test_a_guess_does_not_foresee_the_next_round():
    match = Match(rules_for(GAME, 2, turn_limit=1))
    worlds = [match, *(resampled(match, 0, key, Match(match.rules)) for key in (1, 2))]
    for world in worlds:
        world.apply(lc.discard(position.hand(world, 0)[0]))
        world.apply(lc.DRAW_DECK)
    assert len({repr(position.shuffled_deck(world)) for world in worlds}) == 3
    assert len({repr(position.tiles(world)) for world in worlds}) == 3


def test_the_first_table_is_the_same_whatever_was_dealt():
    rules = rules_for(GAME, 4, **NO_TILES)
    assert len({table_bytes(Match(rules, seed)) for seed in range(5)}) == 1


@pytest.mark.parametrize("options", [{"rounds": 1}, NO_TILES | {"turn_limit": 50}])
def test_a_move_leaves_the_same_bytes_on_the_table_whatever_is_hidden(options):
    """Large hands make it likely that the same card can be played in both worlds."""
    rules = rules_for(GAME, 2, hand_size=20, removed_cards=20, **options)
    match, other_world, rng = Match(rules, seed=2), Match(rules), random.Random(0)
    compared = 0
    while not match.over:
        resampled(match, 1 - match.seat, match.table.turns, into=other_world)
        move = rng.choice(match.legal_moves())
        match.apply(move)
        if move in other_world.legal_moves():
            other_world.apply(move)
            assert table_bytes(other_world) == table_bytes(match)
            compared += 1
    assert compared > 150
