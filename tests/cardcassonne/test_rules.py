"""Each rule and option of Cardcassonne, on a position set up by hand."""

from collections import Counter

import pytest

from sim import cardcassonne as cc
from sim.cardcassonne import (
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
from sim.errors import InputError
from sim.match import Match
from sim.rules import make_rules, variant_settings
from tests.cardcassonne import position
from tests.cardcassonne.adapter import GAME
from tests.refereeing import check_drawn_from, random_positions, rules_for, seated

ROWS = (BLUE, YELLOW, RED, GREEN)
SHEEP = animal(BLUE)
FILLER = person(GREEN, 1)
CASH_OR_KEEP = [cc.CASH, cc.KEEP]


def empty_table(players=2, **options):
    """Seat 1 is to move, with no card in any row. Every seat is greedy, if asked."""
    options = {"opening_cards": 0, "hand_size": 1, "rounds": 4} | options
    return seated(rules_for(GAME, players, **options), "greedy")


def moves(match, *made):
    for move in made:
        match.apply(move)


def claim_round(match, cards, rivals_cards=()):
    """Seat 1 claims these from the blue row, and seat 2 the others from the yellow one."""
    position.lay(match, BLUE, cards)
    position.lay(match, YELLOW, rivals_cards)
    for seat in (0, 1):
        position.set_hand(match, seat, [FILLER])
    for _ in range(2):
        match.apply(claim((BLUE, YELLOW)[match.seat]))
    moves(match, play(FILLER, GREEN), play(FILLER, GREEN))


def gain(match, cards, *decisions):
    """What a round's claim, with these decisions, adds to the standing of seat 1."""
    before, finished = match.standings()[0], match.table.round
    claim_round(match, cards)
    moves(match, *decisions)
    assert match.table.round == finished + 1
    return match.standings()[0] - before


def sources(match):
    return {source: points for source, points in match.points(0).items() if points}


def row(match, colour):
    return [card for card, _ in position.unclaimed_rows(match)[colour]]


def claims(match):
    return [cc.row_of(move) for move in match.legal_moves() if cc.is_claim(move)]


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


class TestSetUp:
    def test_the_deck_has_130_cards(self):
        expected = Counter({WILD_ANIMAL: 4, WILD_BUILDING: 4, JOKER: 2})
        for colour in ROWS:
            expected += {person(colour, 1): 8, person(colour, 2): 5, person(colour, 3): 3}
            expected += {animal(colour): 9, building(colour): 5}
        assert expected.total() == 130
        assert Counter(position.shuffled_deck(Match(make_rules(GAME, 2)))) == expected

    @pytest.mark.parametrize(
        ("option", "value", "card", "copies"),
        [
            ("person_counts", [1, 7, 2], person(RED, 2), 7),
            ("person_counts", [1, 6], person(RED, 3), 6),
            ("animals_per_colour", 2, animal(GREEN), 2),
            ("buildings_per_colour", 0, building(YELLOW), 0),
            ("wild_animals", 7, WILD_ANIMAL, 7),
            ("wild_buildings", 1, WILD_BUILDING, 1),
            ("jokers", 5, JOKER, 5),
        ],
    )
    def test_options_change_the_deck(self, option, value, card, copies):
        assert position.shuffled_deck(empty_table(**{option: value})).count(card) == copies

    @pytest.mark.parametrize(("options", "count"), [({}, 10), ({"opening_cards": 3}, 3)])
    def test_opening_cards_go_to_their_rows_in_order(self, options, count):
        match = Match(rules_for(GAME, 2, **variant_settings(GAME, "no-wilds"), **options))
        opening = position.shuffled_deck(match)[:count]
        for colour in ROWS:
            assert row(match, colour) == [card for card in opening if cc.colour_of(card) == colour]

    def test_the_dealer_chooses_the_row_of_a_wild_opening_card(self):
        nothing = {"person_counts": [0], "animals_per_colour": 0, "buildings_per_colour": 0}
        jokers = {"wild_animals": 0, "wild_buildings": 0, "jokers": 20}
        match = empty_table(opening_cards=2, **nothing, **jokers)
        for colour in (RED, GREEN):
            assert (match.seat, position.hand(match, 0)) == (0, [])
            assert match.legal_moves() == [play(JOKER, each) for each in ROWS]
            match.apply(play(JOKER, colour))
        assert [row(match, colour) for colour in ROWS] == [[], [], [JOKER], [JOKER]]
        assert (match.seat, position.hand(match, 0)) == (0, [JOKER])

    @pytest.mark.parametrize(
        ("players", "hand", "rounds"), [(2, 6, 10), (3, 5, 8), (4, 5, 6), (5, 4, 6)]
    )
    def test_the_published_deck_divides_exactly(self, players, hand, rounds):
        *_, match = random_positions(Match(make_rules(GAME, players)), seed=1)
        assert match.rules.values["hand_size"] == hand
        assert (match.table.round, match.table.turns) == (rounds, rounds * players * (hand + 1))
        assert position.deck(match) == []
        assert rules_for(GAME, players, jokers=1).rounds == rounds - 1
        assert make_rules(GAME, players, variant_settings(GAME, "no-wilds")).rounds == rounds - 1

    def test_with_fewer_rounds_the_cards_left_over_are_unused(self):
        *_, match = random_positions(Match(rules_for(GAME, 3, rounds=2, hand_size=4)), seed=1)
        assert (match.table.round, len(position.deck(match))) == (2, 130 - 10 - 2 * 3 * 4)


class TestTurns:
    def test_the_first_card_goes_face_down_in_any_row_and_later_ones_face_up_in_their_own(self):
        match = empty_table(hand_size=3)
        position.set_hand(match, 0, [SHEEP, SHEEP, JOKER])
        anywhere = [play(card, colour) for card in (SHEEP, JOKER) for colour in ROWS]
        assert match.legal_moves() == sorted([*anywhere, *map(claim, ROWS)])
        moves(match, play(SHEEP, RED), claim(GREEN))
        later = [play(SHEEP, BLUE), *(play(JOKER, colour) for colour in ROWS)]
        assert match.legal_moves() == sorted([*later, *map(claim, ROWS)])
        with pytest.raises(InputError):
            match.apply(play(SHEEP, RED))
        match.apply(play(JOKER, RED))
        assert position.unclaimed_rows(match)[RED] == [(SHEEP, True), (JOKER, False)]

    @pytest.mark.parametrize("count", [0, 1, 2, 16])
    def test_face_down_cards_counts_cards_and_not_the_meeple(self, count):
        match = empty_table(hand_size=4, face_down_cards=count)
        position.set_hand(match, 0, [SHEEP] * 4)
        position.set_hand(match, 1, [FILLER] * 4)
        moves(match, claim(RED), claim(RED), *[play(SHEEP, BLUE), play(FILLER, GREEN)] * 3)
        assert position.unclaimed_rows(match)[BLUE] == [(SHEEP, n < count) for n in range(3)]

    def test_the_variant_open_cards_has_no_face_down_card(self):
        assert variant_settings(GAME, "open-cards") == {"face_down_cards": 0}

    def test_the_meeple_is_placed_once_and_at_the_latest_when_the_hand_is_empty(self):
        match = empty_table()
        position.set_hand(match, 1, [FILLER])
        moves(match, claim(BLUE), play(FILLER, GREEN))
        assert claims(match) == []
        match.apply(match.legal_moves()[0])
        assert match.legal_moves() == [claim(colour) for colour in ROWS]

    def test_a_claim_reaches_back_to_the_previous_meeple(self):
        match = empty_table(players=3)
        position.lay(match, BLUE, [person(BLUE, 3)])
        for seat, card in enumerate([JOKER, person(BLUE, 2), person(BLUE, 1)]):
            position.set_hand(match, seat, [card])
        moves(match, claim(BLUE), play(person(BLUE, 2), BLUE), claim(BLUE))
        moves(match, play(JOKER, BLUE), claim(BLUE), play(person(BLUE, 1), BLUE))
        assert match.standings() == [3, 10, 2]
        assert position.unclaimed_rows(match)[BLUE] == [(person(BLUE, 1), False)]

    def test_without_empty_claims_a_meeple_must_take_a_card(self):
        match = empty_table(empty_claims=False)
        assert claims(match) == []
        position.lay(match, RED, [JOKER])
        assert claims(match) == [RED]

    def test_without_empty_claims_a_meeple_with_no_other_move_goes_anywhere(self):
        match = empty_table(empty_claims=False)
        for seat in (0, 1):
            position.set_hand(match, seat, [FILLER])
        moves(match, play(FILLER, RED), play(FILLER, RED))
        assert claims(match) == [RED]
        match.apply(claim(RED))
        assert claims(match) == list(ROWS)

    @pytest.mark.parametrize(
        ("options", "starter"), [({}, 1), ({"next_starter": "left_of_last_claimer"}, 2)]
    )
    def test_who_starts_the_next_round(self, options, starter):
        match = empty_table(players=3, **options)
        for seat in range(3):
            position.set_hand(match, seat, [FILLER])
        filler = play(FILLER, GREEN)
        moves(match, claim(BLUE), filler, claim(BLUE), filler, claim(BLUE), filler)
        assert (match.table.round, match.seat) == (1, starter)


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


class TestGreedy:
    @pytest.mark.parametrize(
        ("cards", "claims_it"),
        [
            ([person(BLUE, 3)] * 3, False),
            ([person(BLUE, 3)] * 3 + [SHEEP], True),
            ([JOKER, person(RED, 1), animal(RED)], True),
            ([JOKER, JOKER, WILD_ANIMAL, person(BLUE, 1), person(BLUE, 1)], False),
            ([SHEEP, building(BLUE), WILD_BUILDING] * 2, True),
        ],
    )
    def test_it_claims_from_a_worth_of_30_whatever_the_options(self, cards, claims_it):
        match = empty_table(joker_points=99, off_colour_points=0)
        position.lay(match, BLUE, cards)
        assert (match.ask() == claim(BLUE)) == claims_it

    def test_it_puts_a_wild_animal_into_any_of_its_largest_herds_alike(self):
        match = empty_table()
        herds = [animal(colour) for colour in (YELLOW, YELLOW, RED, GREEN, GREEN)]
        claim_round(match, [SHEEP, SHEEP, *herds, WILD_ANIMAL])
        moves(match, *[cc.KEEP] * len(herds))
        largest = Counter(map(join_herd, (BLUE, YELLOW, GREEN)))
        check_drawn_from([match.ask() for _ in range(600)], largest)

    def test_its_own_face_down_joker_is_worth_5(self):
        match = empty_table(hand_size=2)
        position.lay(match, BLUE, [JOKER, JOKER])
        position.set_hand(match, 0, [JOKER, FILLER])
        moves(match, play(JOKER, BLUE), claim(RED))
        assert cc.is_play(match.ask())
