"""Scoring and the end of Cardcassonne, on positions set up by hand."""

import pytest

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.games.cardcassonne import (
    BLUE,
    GREEN,
    JOKER,
    RED,
    WILD_ANIMAL,
    WILD_BUILDING,
    YELLOW,
    animal,
    building,
    claim,
    join_herd,
    person,
    play,
)
from tests.games.cardcassonne import position
from tests.games.cardcassonne.adapter import GAME
from tests.games.cardcassonne.by_hand import (
    CASH_OR_KEEP,
    FILLER,
    ROWS,
    SHEEP,
    claim_round,
    empty_table,
    gain,
    moves,
    row,
    sources,
)


class TestWorkedExamples:
    def test_persons_1_1_2_score_12(self):
        assert gain(empty_table(), [person(BLUE, 1), person(BLUE, 1), person(BLUE, 2)]) == 12

    def test_two_sheep_score_6_and_two_more_with_a_wild_animal_14(self):
        match = empty_table()
        assert gain(match, [SHEEP, SHEEP]) == 6
        assert gain(match, [SHEEP, SHEEP, WILD_ANIMAL], join_herd(BLUE)) == 14

    def test_two_buildings_of_each_kind_score_60(self):
        match = empty_table(rounds=1)
        assert gain(match, [building(colour) for colour in ROWS] * 2, *[cc.KEEP] * 6) == 60
        assert sources(match) == {"buildings": 60}

    def test_persons_3_2_an_off_colour_1_and_the_dragon_score_30(self):
        match = empty_table()
        assert gain(match, [person(BLUE, 3), person(BLUE, 2), person(RED, 1), JOKER]) == 30
        assert sources(match) == {"persons": 10, "cashed": 10, "jokers": 10}

    def test_buildings_blue_blue_red_and_a_wild_one_score_15(self):
        cards = [building(BLUE), building(BLUE), building(RED), WILD_BUILDING]
        assert gain(empty_table(), cards, cc.KEEP) == 15


class TestScoring:
    def test_off_colour_cards_are_cashed_or_kept_in_row_order(self):
        match = empty_table()
        cards = [building(RED), SHEEP, animal(GREEN), person(RED, 3), animal(YELLOW)]
        claim_round(match, cards)
        for card, choice in [(cards[0], cc.KEEP), (cards[2], cc.CASH), (cards[4], cc.KEEP)]:
            assert (position.card_on_offer(match), match.legal_moves()) == (card, CASH_OR_KEEP)
            match.apply(choice)
        assert sources(match) == {"cashed": 20, "animals": 6}
        assert position.herds(match, 0) == [1, 1, 0, 0, 0]
        assert position.chest(match, 0) == [0, 0, 1, 0, 0]

    def test_claims_are_scored_from_the_starter_on(self):
        match = empty_table()
        for order in ([0, 1], [1, 0]):
            claim_round(match, [animal(RED)], [animal(RED)])
            for seat in order:
                assert (match.seat, match.legal_moves()) == (seat, CASH_OR_KEEP)
                match.apply(cc.CASH)

    def test_only_a_herd_that_grew_scores_and_by_its_whole_size(self):
        match = empty_table()
        assert gain(match, [SHEEP, SHEEP, animal(RED)], cc.KEEP) == 6 + 3
        assert gain(match, []) == 0
        assert gain(match, [SHEEP, SHEEP]) == 11

    def test_a_wild_animal_without_a_herd_scores_3_once_and_waits(self):
        match = empty_table()
        assert gain(match, [WILD_ANIMAL, WILD_ANIMAL]) == 6
        assert gain(match, [WILD_ANIMAL]) == 3
        assert gain(match, [animal(RED)], cc.CASH) == 10
        assert gain(match, [SHEEP], *[join_herd(BLUE)] * 3) == 11
        assert position.herds(match, 0) == [4, 0, 0, 0, 0]

    def test_each_wild_animal_must_join_a_herd_that_exists_and_makes_it_score(self):
        match = empty_table()
        gain(match, [SHEEP, animal(RED), animal(RED)], cc.KEEP, cc.KEEP)
        claim_round(match, [WILD_ANIMAL, WILD_ANIMAL])
        for colour in (BLUE, RED):
            assert match.legal_moves() == [join_herd(BLUE), join_herd(RED)]
            match.apply(join_herd(colour))
        assert sources(match) == {"animals": 3 + 6 + 6 + 9}

    @pytest.mark.parametrize(
        ("size", "points"), [*enumerate([3, 6, 9, 11, 14, 17, 19, 22, 25, 25], start=1), (45, 25)]
    )
    def test_the_herd_table(self, size, points):
        assert gain(empty_table(), [SHEEP] * size) == points

    @pytest.mark.parametrize(("wild", "points"), [(1, 0), (2, 5), (3, 15), (4, 30), (6, 35)])
    def test_wild_buildings_alone_make_sets(self, wild, points):
        assert gain(empty_table(), [WILD_BUILDING] * wild) == points

    def test_a_chest_fills_over_the_rounds_and_a_wild_building_is_not_tied_to_a_kind(self):
        match = empty_table()
        assert gain(match, [building(BLUE), WILD_BUILDING]) == 5
        assert gain(match, [building(YELLOW), building(RED)], cc.KEEP, cc.KEEP) == 25

    @pytest.mark.parametrize(
        ("options", "cards", "decisions", "points"),
        [
            ({"joker_points": 7}, [JOKER, JOKER], [], 14),
            ({"off_colour_points": -4}, [person(RED, 3), animal(RED)], [cc.CASH], -8),
            ({"lone_wild_animal_points": 8}, [WILD_ANIMAL], [], 8),
            ({"animal_points": [1, 50]}, [SHEEP] * 3, [], 50),
            ({"building_points": [1, 20]}, [WILD_BUILDING] * 4, [], 40),
            ({"building_points": [9, 0, 0, 0]}, [building(BLUE), WILD_BUILDING], [], 18),
        ],
    )
    def test_options_change_the_points(self, options, cards, decisions, points):
        assert gain(empty_table(**options), cards, *decisions) == points


class TestLeftovers:
    def left_over(self, rule):
        """The blue, yellow and green rows go unclaimed."""
        match = empty_table(leftover_off_colour=rule)
        position.lay(match, BLUE, [person(GREEN, 2), person(BLUE, 3), animal(GREEN)])
        position.lay(match, GREEN, [person(BLUE, 2)])
        position.set_hand(match, 0, [person(GREEN, 3)])
        position.set_hand(match, 1, [FILLER])
        moves(match, claim(RED), claim(RED), play(person(GREEN, 3), YELLOW), play(FILLER, GREEN))
        assert position.face_down_cards(match) == {}
        return match

    def test_by_default_they_stay_off_colour(self):
        match = self.left_over(GAME.options["leftover_off_colour"].default)
        assert gain(match, [], cc.CASH) == 10 + 3 + 10
        assert match.standings()[1] == 10

    def test_move_takes_them_home_row_by_row_and_front_to_back(self):
        match = self.left_over("move")
        assert row(match, BLUE) == [person(BLUE, 3), person(BLUE, 2)]
        assert row(match, GREEN) == [FILLER, person(GREEN, 2), animal(GREEN), person(GREEN, 3)]
        assert gain(match, []) == (3 + 2) * 2

    def test_plain_leaves_them_as_normal_cards_but_not_the_next_rounds_cards(self):
        match = self.left_over("plain")
        assert gain(match, [person(RED, 1), animal(RED)], cc.CASH) == (2 + 3) * 2 + 3 + 10 + 10
        assert position.herds(match, 0) == [0, 0, 0, 1, 0]


class TestTheEnd:
    @pytest.mark.parametrize(
        ("first", "second", "winners"),
        [
            ([person(BLUE, 1)], [building(YELLOW)] * 3, [0]),
            ([JOKER], [JOKER, building(YELLOW)], [1]),
            ([JOKER, WILD_BUILDING], [JOKER], [0]),
            ([JOKER, WILD_BUILDING], [JOKER, building(YELLOW)], [0, 1]),
        ],
    )
    def test_the_score_decides_then_the_building_cards_then_nothing(self, first, second, winners):
        match = empty_table(rounds=1)
        claim_round(match, first, second)
        assert (match.over, match.winners(), match.legal_moves()) == (True, winners, [])

    def test_cards_left_in_the_rows_score_nothing(self):
        match = empty_table(rounds=1)
        position.lay(match, RED, [JOKER, person(RED, 3)])
        claim_round(match, [])
        assert (match.over, match.standings()) == (True, [0, 0])

    def test_a_seat_bonus_counts_for_the_win_and_seats_left_out_get_none(self):
        match = empty_table(rounds=1, seat_bonus=[11])
        claim_round(match, [], [JOKER])
        assert (match.standings(), match.winners()) == ([11, 10], [0])
        assert sources(match) == {"seat_bonus": 11}
