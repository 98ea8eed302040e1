"""The engine agrees with the referee after every move, under any options."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meeplesim._src.sim.define.rules import make_rules, variant_settings
from meeplesim._src.sim.games import lost_cities as lc
from meeplesim._src.sim.play.match import Match
from tests.games import refereeing
from tests.games.lost_cities import adapter
from tests.games.lost_cities.adapter import GAME
from tests.games.lost_cities.referee import WAGER, full_deck
from tests.games.refereeing import check_game, points, repeatable, rules_for


@st.composite
def any_options(draw):
    options = draw(
        st.fixed_dictionaries(
            {
                "colours": st.integers(1, 6),
                "rounds": st.sampled_from([3, 1, 2]),
                "wagers": st.integers(0, 9),
                "expedition_cost": points().map(abs),
                "bonus_cards": st.integers(1, 9),
                "bonus_points": points().map(abs),
                "starter_on_tie": st.sampled_from(["other", "same"]),
                "turn_limit": st.just(120) | st.integers(1, 30),
                "seat_bonus": st.lists(points(), max_size=2),
            }
        )
    )
    largest = (options["colours"] * (9 + options["wagers"]) - 1) // 2
    options["hand_size"] = draw(st.integers(1, min(largest, 10)) | st.just(largest))
    assert set(options) == set(GAME.options)
    return options


@repeatable(40)
@given(options=any_options(), seed=st.integers(0, 2**32), whim=st.sampled_from([0.3, 1, 0]))
def test_agreement_under_drawn_options(options, seed, whim):
    check_game(adapter, rules_for(GAME, 2, **options), seed, whim)


@pytest.mark.parametrize("variant", [None, *GAME.variants])
def test_agreement_under_the_published_rules(variant):
    rules = make_rules(GAME, 2, variant_settings(GAME, variant) if variant else {})
    check_game(adapter, rules, seed=1, whim=0.1)


def test_the_rows_of_a_run_are_what_the_referee_records():
    refereeing.check_rows(adapter, rules_for(GAME, 2, seat_bonus=[3, -4]), deals=2)


def test_random_chooses_uniformly():
    met = refereeing.check_uniform_choices(adapter, rules_for(GAME, 2, rounds=1), "random", 1)
    assert met == {"play", "discard", "draw"}


def test_greedy_counts_each_copy_of_a_card():
    match = refereeing.seated(rules_for(GAME, 2, colours=2, wagers=9), "greedy", seed=1)
    held = Counter(lc.play(lc.card(*card)) for card in adapter.hand(match, 0))
    assert max(held.values()) > 1
    refereeing.check_drawn_from([match.ask() for _ in range(2000)], held)


@pytest.mark.parametrize("options", [{"turn_limit": 90}, {"wagers": 9, "colours": 3, "rounds": 1}])
def test_resampling_keeps_the_view_and_leaves_a_playable_game(options):
    def hand_sizes(match):
        return [len(adapter.hand(match, seat)) for seat in range(2)]

    match = Match(rules_for(GAME, 2, **options), seed=2)
    refereeing.check_guesses_ignore_the_truth(match, seat=0)
    refereeing.check_resampling(match, adapter.every_card, hand_sizes, seed=2)


def test_the_other_hand_is_as_likely_to_get_any_unseen_card():
    match = Match(rules_for(GAME, 2), seed=3)
    pool = Counter(full_deck(match.rules.namespace())) - Counter(adapter.hand(match, 0))
    guess = Match(match.rules)
    hands = (adapter.hand(refereeing.resampled(match, 0, key, guess), 1) for key in range(600))
    refereeing.check_drawn_from([card for hand in hands for card in hand], pool)
    assert any(card.value == WAGER for card in pool)
