"""The engine agrees with the referee after every move, under any options."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meeplesim._src.sim.define.rules import make_rules, variant_settings
from tests.games.lost_cities_board import adapter
from tests.games.lost_cities_board.adapter import GAME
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
    every_step = list(range(1, 10))
    path = st.just(every_step) | st.lists(st.sampled_from(every_step), unique=True)
    options = draw(
        st.fixed_dictionaries(
            {
                "rounds": st.sampled_from([2, 1, 3]),
                "hand_size": st.integers(1, 12) | st.just(108 // players),
                "step_points": st.lists(points(), min_size=9, max_size=9),
                "researcher_multiplier": st.integers(0, 10),
                "bridge_after": st.integers(1, 8),
                "crossings_to_end": st.integers(1, 8) | st.just(100),
                "tile_steps": st.lists(path, min_size=5, max_size=5),
                "artifact_points": st.lists(points(), min_size=1, max_size=12),
                "start_with_lowest": st.booleans(),
                "direction": st.sampled_from(GAME.options["direction"].choices),
                "redraw_discard": st.booleans(),
                "score_floor": st.booleans(),
                "turn_limit": st.just(40) | st.integers(1, 30),
                "seat_bonus": st.lists(points(), max_size=players),
            }
        )
    )
    undealt = 110 - players * options["hand_size"]
    options["removed_cards"] = undealt - draw(st.just(undealt) | st.integers(1, min(30, undealt)))
    spaces = sum(map(len, options["tile_steps"]))
    # With mostly arrows, figures reach the last step within a few turns.
    options["arrow_tiles"] = draw(st.just(spaces * 2 // 3) | st.integers(0, spaces))
    spaces -= options["arrow_tiles"]
    options["artifact_tiles"] = draw(st.just(spaces // 2) | st.integers(0, spaces))
    spaces -= options["artifact_tiles"]
    options["point_tiles"] = draw(st.lists(points(), max_size=spaces))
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
    check_game(adapter, make_rules(GAME, players), seed=players, whim=0.1)


@pytest.mark.parametrize("variant", GAME.variants)
def test_agreement_under_each_variant(variant):
    check_game(adapter, make_rules(GAME, 2, variant_settings(GAME, variant)), seed=1)


@pytest.mark.parametrize("players", GAME.players)
def test_the_rows_of_a_run_are_what_the_referee_records(players):
    check_rows(adapter, rules_for(GAME, players, seat_bonus=[3, -4]), deals=1)


def test_random_chooses_uniformly_at_every_kind_of_decision():
    met = check_uniform_choices(adapter, rules_for(GAME, 2, rounds=1), "random", games=1)
    assert met == {"adventurer", "researcher", "advance", "discard", "bonus", "draw"}


def test_greedy_breaks_every_kind_of_tie_uniformly():
    met = check_uniform_choices(adapter, rules_for(GAME, 4), "greedy", games=2)
    assert met == {"adventurer", "researcher", "advance", "discard", "bonus"}
