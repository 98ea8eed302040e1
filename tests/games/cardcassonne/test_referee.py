"""The engine agrees with the referee after every move, under any options."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from meeplesim._src.sim.define.rules import make_rules, variant_settings
from tests.games.cardcassonne import adapter
from tests.games.cardcassonne.adapter import GAME
from tests.games.refereeing import (
    check_game,
    check_rows,
    check_uniform_choices,
    points,
    repeatable,
    rules_for,
)


@st.composite
def any_options(draw, players):
    def count(usual):
        return st.integers(0, usual) | st.just(usual)

    options = draw(
        st.fixed_dictionaries(
            {
                "person_counts": st.lists(count(8), min_size=1, max_size=3),
                "animals_per_colour": count(12),
                "buildings_per_colour": count(12),
                "wild_animals": count(16),
                "wild_buildings": count(8),
                "jokers": count(8),
                "joker_points": points(),
                "off_colour_points": points(),
                "lone_wild_animal_points": points(),
                "animal_points": st.lists(points(), min_size=1, max_size=10),
                "building_points": st.lists(points(), min_size=1, max_size=4),
                "face_down_cards": st.sampled_from([1, 0, 2, 3, 16]),
                "next_starter": st.sampled_from(GAME.options["next_starter"].choices),
                "empty_claims": st.booleans(),
                "leftover_off_colour": st.sampled_from(GAME.options["leftover_off_colour"].choices),
                "seat_bonus": st.lists(points(), max_size=players),
            }
        )
    )
    persons = (options["person_counts"] + options["person_counts"][-1:] * 2)[:3]
    cards = 4 * (sum(persons) + options["animals_per_colour"] + options["buildings_per_colour"])
    cards += options["wild_animals"] + options["wild_buildings"] + options["jokers"]
    assume(cards >= 2 * players)
    options["hand_size"] = draw(st.integers(1, min(8, cards // players // 2)))
    per_round = options["hand_size"] * players
    options["opening_cards"] = draw(st.integers(0, min(20, cards - 2 * per_round)))
    most_rounds = min(5, (cards - options["opening_cards"]) // per_round)
    options["rounds"] = most_rounds - draw(st.integers(0, most_rounds - 1))
    assert set(options) == set(GAME.options)
    return options


@pytest.mark.parametrize("players", GAME.players)
@repeatable(12)
@given(data=st.data(), seed=st.integers(0, 2**32), whim=st.sampled_from([0.3, 1, 0]))
def test_agreement_under_drawn_options(players, data, seed, whim):
    options = data.draw(any_options(players))
    check_game(adapter, rules_for(GAME, players, **options), seed, whim)


@pytest.mark.parametrize("players", GAME.players)
def test_agreement_under_the_published_rules(players):
    check_game(adapter, make_rules(GAME, players), seed=players, whim=0.3)


@pytest.mark.parametrize("variant", GAME.variants)
def test_agreement_under_each_variant(variant):
    check_game(adapter, make_rules(GAME, 3, variant_settings(GAME, variant)), seed=1)


@pytest.mark.parametrize("players", GAME.players)
def test_the_rows_of_a_run_are_what_the_referee_records(players):
    check_rows(adapter, rules_for(GAME, players, seat_bonus=[3, -4]), deals=1)


def test_random_chooses_uniformly_at_every_kind_of_decision():
    met = check_uniform_choices(adapter, rules_for(GAME, 4, wild_animals=20), "random", games=3)
    assert met == {"open", "play", "claim", "cash", "keep", "herd"}


def test_greedy_breaks_ties_between_cards_and_rows_uniformly():
    met = check_uniform_choices(adapter, rules_for(GAME, 4, wild_animals=20), "greedy", games=4)
    assert met >= {"open", "play", "claim"}
