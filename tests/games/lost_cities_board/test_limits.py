"""Options that are accepted fit the records; the others are refused in one clear line."""

import pytest

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.play.loop import MOST_DECISIONS
from meeplesim._src.sim.play.match import Match
from tests.games.lost_cities_board import adapter, position
from tests.games.lost_cities_board.adapter import GAME
from tests.games.refereeing import (
    MOST_POINTS,
    check_fields_are_wide_enough,
    check_game,
    ends_of_ranges,
    rules_for,
)

NO_TILES = {"artifact_tiles": 0, "arrow_tiles": 0, "point_tiles": []}
EMPTY_BOARD = NO_TILES | {"tile_steps": [range(1, 10)] * 5}


def test_every_field_is_wide_enough_for_the_declared_ranges():
    check_fields_are_wide_enough(position.field_limits())


@pytest.mark.parametrize(("name", "end", "beyond"), list(ends_of_ranges(GAME)))
def test_each_end_of_a_range_plays_by_the_rules_and_no_more_is_accepted(name, end, beyond):
    with pytest.raises(InputError, match=f"^{name} must be .* from -?[0-9]+ to [0-9]+, not '.*'$"):
        rules_for(GAME, 2, **{name: beyond})
    if (name, end) == ("removed_cards", 110):
        return  # it leaves nothing to deal
    players = 4 if name == "seat_bonus" else 2
    turns = 1 if name == "rounds" else 10
    options = EMPTY_BOARD | {"rounds": 1, "removed_cards": 0, "turn_limit": turns, name: end}
    check_game(adapter, rules_for(GAME, players, **options), seed=1)


@pytest.mark.parametrize(
    ("tiles", "source"),
    [
        ({"artifact_tiles": 45, "artifact_points": [*range(47), MOST_POINTS]}, "artifacts"),
        ({"point_tiles": [MOST_POINTS] * 45}, "point_tiles"),
        ({"step_points": [-MOST_POINTS] * 9, "researcher_multiplier": 10}, "floor"),
    ],
)
def test_scores_and_artifacts_pile_up_without_wrapping(tiles, source):
    options = {"rounds": 9 if source == "artifacts" else 1, "turn_limit": 44, "hand_size": 30}
    rules = rules_for(GAME, 2, removed_cards=0, **EMPTY_BOARD | tiles, **options)
    referee = check_game(adapter, rules, seed=1)
    assert referee.points(0)[source] >= MOST_POINTS
    assert source != "artifacts" or max(player.artifacts for player in referee.players) > 127


def test_arrows_everywhere_take_all_20_figures_to_the_end():
    def open_every_path(referee):
        opening = [move for move in referee.moves if move[0] in ("adventurer", "researcher")]
        return min(opening or adapter.greedy_moves(referee))

    options = EMPTY_BOARD | {"arrow_tiles": 45, "crossings_to_end": 20, "bridge_after": 8}
    rules = rules_for(GAME, 4, rounds=1, hand_size=20, **options)
    referee = check_game(adapter, rules, seed=1, choose=open_every_path)
    assert referee.players[0].tally["round_endings", 0] == 1


def test_a_pile_holds_all_22_cards_of_its_colour():
    def discard_the_lowest(referee):
        return min(move for move in referee.moves if move[0] == "discard" or move[1] == "deck")

    rules = rules_for(GAME, 2, rounds=1, hand_size=25, removed_cards=0)
    referee = check_game(adapter, rules, seed=2, choose=discard_the_lowest)
    assert max(map(len, referee.piles)) == 22


def test_players_who_only_take_discards_are_stopped_after_2000_turns():
    match = Match(rules_for(GAME, 2, rounds=1, redraw_discard=True))
    cards = [position.hand(match, seat)[0] for seat in (0, 1)]
    for card in cards * 1000:
        match.apply(lc.discard(card))
        match.apply(lc.draw_pile(lc.colour_of(card)))
    assert (match.over, match.table.cut_short) == (True, True)


def test_the_longest_game_is_not_taken_for_an_endless_one():
    # A turn has a card, a draw and at most one bonus step that moves no figure.
    steps = max(GAME.players) * lc.COLOURS * lc.LAST_STEP
    per_round = 3 * GAME.options["turn_limit"].high + steps
    assert GAME.options["rounds"].high * per_round < MOST_DECISIONS


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (1, {}, "lost-cities-board is for 2 to 4 players, not 1"),
        (5, {}, "lost-cities-board is for 2 to 4 players, not 5"),
        (2, {"hand_size": 40}, "none to draw after removing 30 and dealing 2 hands of 40"),
        (4, {"removed_cards": 78}, "the deck is too small"),
        (2, {"removed_cards": 110}, "the deck is too small"),
        (2, {"arrow_tiles": 10}, "26 tiles, but tile_steps has only 25 spaces"),
        (2, {"tile_steps": [[]] * 5}, "25 tiles, but tile_steps has only 0 spaces"),
        (2, NO_TILES | {"tile_steps": [[1], [2, 2], [], [], []]}, "a step twice on path 2"),
        (2, {"tile_steps": [[1]] * 4}, "tile_steps must be 5 lists"),
        (2, {"step_points": [1] * 8}, "step_points must be a list of 9 whole numbers"),
        (2, {"artifact_points": []}, "artifact_points must be a list of 1 to 48"),
        (2, {"artifact_points": [1] * 49}, "artifact_points must be a list of 1 to 48"),
        (2, {"point_tiles": [1] * 46}, "point_tiles must be a list of 0 to 45"),
        (3, {"seat_bonus": [0, 0, 0, 1]}, "more seats than the 3 in play"),
        (2, {"direction": "descending"}, "must be ascending or either, not 'descending'"),
        (2, {"rounds": "three"}, "rounds must be a whole number"),
        (2, {"score_flor": False}, "score_floor"),
    ],
)
def test_impossible_options_are_refused(players, options, message):
    with pytest.raises(InputError, match=message) as refusal:
        rules_for(GAME, players, **options)
    assert "\n" not in str(refusal.value)
