"""What a seat may not know never reaches it, and guesses at it are fair."""

import random
from collections import Counter

import pytest

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.play.match import Match
from tests.games.cardcassonne import position
from tests.games.cardcassonne.adapter import GAME
from tests.games.refereeing import (
    check_drawn_from,
    check_guesses_ignore_the_truth,
    check_resampling,
    resampled,
    rules_for,
    table_bytes,
)


def hand_sizes(match):
    position.unclaimed_rows(match)  # checks that each face-down card has its owner
    return [len(position.hand(match, seat)) for seat in range(match.rules.players)]


@pytest.mark.parametrize(
    ("players", "options"),
    [
        (2, {"wild_animals": 30, "rounds": 4}),
        (3, {"face_down_cards": 5, "leftover_off_colour": "move", "rounds": 3}),
        (4, {}),
        (5, {"face_down_cards": 2, "leftover_off_colour": "plain", "rounds": 3}),
    ],
)
def test_resampling_keeps_the_view_and_leaves_a_playable_game(players, options):
    match = Match(rules_for(GAME, players, **options), seed=players)
    check_resampling(match, position.every_card, hand_sizes, seed=players)


def after_everyone_laid_a_card():
    match = Match(rules_for(GAME, 3, opening_cards=0), seed=3)
    for seat in range(3):
        match.apply(cc.play(position.hand(match, seat)[0], cc.RED))
    return match


def test_a_guess_owes_nothing_to_the_real_hidden_cards():
    check_guesses_ignore_the_truth(after_everyone_laid_a_card(), seat=1)


def test_every_hidden_place_is_as_likely_to_get_any_unseen_card():
    match = after_everyone_laid_a_card()
    own = position.face_down_cards(match)[0]
    pool = Counter(position.shuffled_deck(match)) - Counter([own[1], *position.hand(match, 0)])
    guess, drawn = Match(match.rules), {"hand": [], "face down": [], "top": [], "bottom": []}
    for key in range(1000):
        resampled(match, 0, key, into=guess)
        face_down, deck = position.face_down_cards(guess), position.deck(guess)
        assert face_down[0] == own
        drawn["hand"] += position.hand(guess, 1 + key % 2)
        drawn["face down"].append(face_down[1 + key % 2][1])
        drawn["top"].append(deck[0])
        drawn["bottom"].append(deck[-1])
    for cards in drawn.values():
        check_drawn_from(cards, pool)


def test_the_first_table_is_the_same_whatever_was_dealt():
    rules = rules_for(GAME, 4, opening_cards=0)
    assert len({table_bytes(Match(rules, seed)) for seed in range(5)}) == 1


def as_others_see(match, move):
    words = (match.table, match.packed_rules, move)
    return GAME.describe_secretly(*words) or GAME.describe_move(*words)


@pytest.mark.parametrize("face_down_cards", [0, 1, 3])
def test_moves_that_look_alike_leave_the_same_bytes_on_the_table(face_down_cards):
    """Whatever the hands, the deck and the face-down cards are, until some are turned up."""
    rules = rules_for(GAME, 3, face_down_cards=face_down_cards)
    match, other_world, rng = Match(rules, seed=2), Match(rules), random.Random(0)
    compared = Counter()
    while not match.over:
        onlooker, move = (match.seat + 1) % 3, rng.choice(match.legal_moves())
        resampled(match, onlooker, match.table.turns, into=other_world)
        seen = as_others_see(match, move)
        alike = [m for m in other_world.legal_moves() if as_others_see(other_world, m) == seen]
        face_down, finished = len(position.face_down_cards(match)), match.table.round
        opening = match.table.phase == cc.OPENING
        match.apply(move)
        if alike and not opening and len(position.face_down_cards(match)) >= face_down:
            other_world.apply(rng.choice(alike))
            assert table_bytes(other_world) == table_bytes(match)
            compared.update(moves=1, deals=match.table.round > finished)
    assert compared["moves"] > 30
    assert compared["deals"] or face_down_cards


def test_an_unclaimed_face_down_card_stays_hidden_while_claims_are_scored():
    tables = set()
    for secret in (cc.JOKER, cc.animal(cc.BLUE)):
        match = Match(rules_for(GAME, 2, opening_cards=0, hand_size=1))
        position.set_hand(match, 0, [cc.animal(cc.RED)])
        position.set_hand(match, 1, [secret])
        match.apply(cc.play(cc.animal(cc.RED), cc.BLUE))
        for move in (cc.play(secret, cc.GREEN), cc.claim(cc.BLUE), cc.claim(cc.RED)):
            match.apply(move)
        assert match.legal_moves() == [cc.CASH, cc.KEEP]
        tables.add(match.view_bytes(0))
    assert len(tables) == 1
