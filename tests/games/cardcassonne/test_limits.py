"""Options that are accepted fit the records; the others are refused in one clear line."""

import pytest

from meeplesim._src.sim.basics.errors import InputError
from tests.games.cardcassonne import adapter, position
from tests.games.cardcassonne.adapter import GAME
from tests.games.refereeing import (
    MOST_POINTS,
    check_fields_are_wide_enough,
    check_game,
    check_rows,
    ends_of_ranges,
    rules_for,
)

NO_CARDS = {
    "person_counts": [0],
    "animals_per_colour": 0,
    "buildings_per_colour": 0,
    "wild_animals": 0,
    "wild_buildings": 0,
    "jokers": 0,
}
LARGEST_DECKS = {
    "persons": NO_CARDS | {"person_counts": [0, 50, 50]},
    "animals": NO_CARDS
    | {"animals_per_colour": 50, "person_counts": [25, 0], "wild_animals": 50, "jokers": 50},
    "buildings": NO_CARDS
    | {"buildings_per_colour": 50, "animals_per_colour": 45, "wild_buildings": 20},
}


def all_points(points):
    return {name: points for name in GAME.options if name.endswith("_points")}


def test_every_field_is_wide_enough_for_the_declared_ranges():
    check_fields_are_wide_enough(position.field_limits())


@pytest.mark.parametrize(("name", "end", "beyond"), list(ends_of_ranges(GAME)))
def test_each_end_of_a_range_plays_by_the_rules_and_no_more_is_accepted(name, end, beyond):
    with pytest.raises(InputError, match=f"^{name} must be .* from -?[0-9]+ to [0-9]+, not '.*'$"):
        rules_for(GAME, 5, **{name: beyond})
    if (name, end) in [("person_counts", [50] * 3), ("rounds", 200)]:
        return  # these need a particular deck, and have tests of their own below
    options = {"rounds": 1, "hand_size": 2, name: end}
    check_game(adapter, rules_for(GAME, 5, **options), seed=1, whim=0.5)


def hoard(referee):
    """Pile everything into the blue row, for seat 1 to claim and keep at the very end."""
    last_round = referee.rounds_done == referee.rules.rounds - 1
    row_to_claim = "blue" if last_round and referee.seat == 0 else "red"

    def preference(move):
        wanted = (move[-1] == "blue" and move[0] != "claim") or move == ("keep",)
        return wanted, move == ("claim", row_to_claim), repr(move)

    return max(referee.moves, key=preference)


@pytest.mark.parametrize(
    ("deck", "points"),
    [("persons", MOST_POINTS), ("animals", -MOST_POINTS), ("buildings", MOST_POINTS)],
)
def test_one_claim_can_take_the_whole_of_the_largest_deck(deck, points):
    options = {"opening_cards": 0, "hand_size": 16, "face_down_cards": 16, "seat_bonus": [points]}
    rules = rules_for(GAME, 5, **options, **LARGEST_DECKS[deck], **all_points(points))
    referee = check_game(adapter, rules, seed=1, choose=hoard)
    assert len(referee.players[0].claim) == 400
    assert abs(referee.standings()[0]) > 2**15


def test_the_longest_game_has_200_rounds():
    rules = rules_for(GAME, 2, opening_cards=0, hand_size=1, **LARGEST_DECKS["animals"])
    assert rules.rounds == 200
    check_rows(adapter, rules, deals=1)


def test_the_smallest_game_has_two_cards():
    rules = rules_for(GAME, 2, opening_cards=0, hand_size=1, **NO_CARDS | {"jokers": 2})
    assert check_game(adapter, rules, seed=1).turns == 4


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (1, {}, "cardcassonne is for 2 to 5 players, not 1"),
        (6, {}, "cardcassonne is for 2 to 5 players, not 6"),
        (2, NO_CARDS, "a deck of 0 cards is too small to deal 10 opening cards and 2 hands of 6"),
        (5, {"hand_size": 7, "opening_cards": 96}, "130 cards is too small to deal 96 opening"),
        (4, {"rounds": 7}, "rounds is 7, but 130 cards last only 6"),
        (4, {"rounds": 6, "jokers": 1}, "rounds is 6, but 129 cards last only 5"),
        (2, {"person_counts": [50]}, "666 cards, and the most is 400"),
        (2, LARGEST_DECKS["persons"] | {"jokers": 1}, "401 cards, and the most is 400"),
        (2, {"seat_bonus": [0, 0, 1]}, "more seats than the 2 in play"),
        (2, {"animal_points": []}, "animal_points must be a list of 1 to 40"),
        (2, {"animal_points": [1] * 41}, "animal_points must be a list of 1 to 40"),
        (2, {"building_points": []}, "building_points must be a list of 1 to 4"),
        (2, {"person_counts": [1] * 4}, "person_counts must be a list of 1 to 3"),
        (2, {"hand_size": 2.5}, "hand_size must be a whole number"),
        (2, {"jokers": True}, "jokers must be a whole number"),
        (2, {"empty_claims": "perhaps"}, "empty_claims must be true or false"),
        (2, {"leftover_off_colour": "go"}, "must be stay, move or plain, not 'go'"),
        (2, {"jokres": 1}, "jokers"),
    ],
)
def test_impossible_options_are_refused(players, options, message):
    with pytest.raises(InputError, match=message) as refusal:
        rules_for(GAME, players, **options)
    assert "\n" not in str(refusal.value)
