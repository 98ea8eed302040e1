"""The set-up and turns of Cardcassonne, on positions set up by hand."""

from collections import Counter

import pytest

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.rules import make_rules, variant_settings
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
from meeplesim._src.sim.play.match import Match
from tests.games.cardcassonne import position
from tests.games.cardcassonne.adapter import GAME
from tests.games.cardcassonne.by_hand import (
    FILLER,
    ROWS,
    SHEEP,
    claim_round,
    claims,
    empty_table,
    moves,
    row,
)
from tests.games.refereeing import check_drawn_from, random_positions, rules_for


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
