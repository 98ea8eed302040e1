"""The set-up and turns of Lost Cities: The Board Game, on positions set up by hand."""

from collections import Counter

import pytest

from meeplesim._src.sim.define.rules import make_rules, variant_settings
from meeplesim._src.sim.games.lost_cities_board import (
    DECLINE,
    DRAW_DECK,
    bonus_step,
    card,
    discard,
    draw_pile,
    open_with_researcher,
    play,
)
from meeplesim._src.sim.play.match import Match
from tests.games.lost_cities_board import position
from tests.games.lost_cities_board.adapter import GAME
from tests.games.lost_cities_board.by_hand import (
    PATHS,
    SPACES,
    A,
    B,
    C,
    D,
    E,
    board,
    end_round,
    moves,
    pass_turn,
    plays,
    sources,
)
from tests.games.lost_cities_board.referee import ARROW, ARTIFACT
from tests.games.refereeing import rules_for


class TestSetUp:
    @pytest.mark.parametrize(
        ("players", "options", "hand", "deck"),
        [
            (2, {}, 8, 64),
            (3, {}, 8, 86),
            (4, {}, 8, 78),
            (2, {"hand_size": 3, "removed_cards": 0}, 3, 104),
            (4, {"removed_cards": 77}, 8, 1),
        ],
    )
    def test_the_deal(self, players, options, hand, deck):
        match = board(players=players, **options)
        assert [len(position.hand(match, seat)) for seat in range(players)] == [hand] * players
        assert (match.seat, len(position.deck(match))) == (0, deck)
        assert position.every_card(match) == {card(c, v): 2 for c in PATHS for v in range(11)}

    def test_25_tiles_fill_the_25_spaces(self):
        tiles = position.tiles(Match(make_rules(GAME, 2)))
        assert Counter(tiles.values()) == {ARTIFACT: 9, ARROW: 9, 5: 2, 10: 3, 15: 2}
        assert set(tiles) == {(colour, step) for colour in PATHS for step in SPACES[colour]}

    def test_options_set_the_tiles_and_their_spaces(self):
        spaces = [[1, 9], [], [5], [], [3, 2, 4]]
        options = {"artifact_tiles": 1, "arrow_tiles": 2, "point_tiles": [-7, 0]}
        tiles = position.tiles(Match(rules_for(GAME, 2, tile_steps=spaces, **options)))
        assert Counter(tiles.values()) == {ARTIFACT: 1, ARROW: 2, -7: 1, 0: 1}
        assert all(step in spaces[colour] for colour, step in tiles)

    def test_a_new_round_starts_afresh_but_for_totals_and_artifacts(self):
        match = board([card(A, 9)], {(A, 1): ARTIFACT}, players=3)
        position.put_figure(match, 0, B, step=8)
        cards = position.shuffled_deck(match)
        moves(match, open_with_researcher(card(A, 9)), DRAW_DECK)
        end_round(match)
        assert match.seat == 2
        assert (position.steps(match, 0), position.piles(match)) == ({}, [[]] * 5)
        assert len(position.tiles(match)) == 25
        assert position.shuffled_deck(match) != cards
        assert position.artifacts(match, 0) == 1
        assert sources(match) == {"adventurers": 35, "researcher": -40, "floor": 5}


class TestCards:
    HAND = (card(A, 3), card(A, 3), card(A, 7), card(B, 10))

    def test_a_path_opens_with_the_lowest_card_and_either_figure(self):
        match = board(self.HAND)
        lowest = (card(A, 3), card(B, 10))
        opening = [*map(play, lowest), *map(open_with_researcher, lowest)]
        assert match.legal_moves() == sorted([*opening, *map(discard, set(self.HAND))])
        match.apply(play(card(B, 10)))
        assert position.steps(match, 0) == {B: 1}

    def test_without_start_with_lowest_any_card_opens(self):
        match = board(self.HAND, start_with_lowest=False)
        assert plays(match) == {*map(play, self.HAND), *map(open_with_researcher, self.HAND)}

    def test_there_is_one_researcher(self):
        match = board([card(A, 0)])
        position.put_figure(match, 0, B, step=1, researcher=True)
        assert plays(match) == {play(card(A, 0))}

    def test_there_are_four_adventurers(self):
        match = board([card(A, 0)])
        for colour in (B, C, D, E):
            position.put_figure(match, 0, colour, step=1)
        assert plays(match) == {open_with_researcher(card(A, 0))}

    @pytest.mark.parametrize(
        ("direction", "played", "playable"),
        [
            ("ascending", [5], range(5, 11)),
            ("ascending", [5, 5, 9], [9, 10]),
            ("either", [5], range(11)),
            ("either", [5, 5], range(11)),
            ("either", [5, 5, 3], range(4)),
            ("either", [5, 7], range(7, 11)),
            ("either", [5, 3, 3, 0], [0]),
        ],
    )
    def test_the_cards_that_may_follow(self, direction, played, playable):
        match = board(direction=direction)
        for value in played:
            position.set_hand(match, 0, [card(C, value)])
            moves(match, play(card(C, value)), DRAW_DECK)
            pass_turn(match)
        position.set_hand(match, 0, [card(C, value) for value in range(11)])
        assert plays(match) == {play(card(C, value)) for value in playable}
        assert position.steps(match, 0) == {C: len(played)}

    def test_another_players_cards_and_figure_are_no_obstacle(self):
        match = board([card(A, 0)])
        position.put_figure(match, 1, A, step=1, last_value=10)
        match.apply(play(card(A, 0)))
        assert position.steps(match, 0) == position.steps(match, 1) == {A: 1}

    def test_a_card_for_a_figure_on_step_9_gives_a_bonus_step_and_not_the_tile_again(self):
        match = board([card(A, 8), card(A, 7)], {(A, 9): 15})
        position.put_figure(match, 0, A, step=9)
        position.put_figure(match, 0, B, step=2)
        match.apply(play(card(A, 8)))
        assert match.legal_moves() == [bonus_step(B), DECLINE]
        moves(match, bonus_step(B), DRAW_DECK)
        assert (position.steps(match, 0), sources(match)) == ({A: 9, B: 3}, {})
        pass_turn(match)
        assert play(card(A, 7)) not in plays(match)

    def test_a_bonus_step_that_no_figure_can_take_is_lost(self):
        match = board([card(A, 8)])
        position.put_figure(match, 0, A, step=9)
        match.apply(play(card(A, 8)))
        assert match.legal_moves() == [DRAW_DECK]


class TestTiles:
    def test_an_artifact_is_taken_also_on_opening_and_leaves_the_board(self):
        match = board([card(A, 0)], {(A, 1): ARTIFACT})
        match.apply(play(card(A, 0)))
        assert (position.artifacts(match, 0), position.tiles(match)) == (1, {})

    def test_a_point_tile_scores_at_once_is_never_doubled_and_stays(self):
        match = board([card(A, 0)], {(A, 1): 15})
        position.set_hand(match, 1, [card(A, 0)])
        moves(match, open_with_researcher(card(A, 0)), DRAW_DECK, play(card(A, 0)))
        assert [match.points(seat)["point_tiles"] for seat in (0, 1)] == [15, 15]

    def test_arrows_chain_through_any_figure_and_stay(self):
        arrows = {(A, 1): ARROW, (A, 2): ARROW, (B, 5): ARROW}
        match = board([card(A, 0), card(B, 2)], arrows | {(A, 3): ARTIFACT})
        position.put_figure(match, 0, B, step=4, last_value=2)
        position.put_figure(match, 0, C, step=9)
        match.apply(play(card(A, 0)))
        for colour in (A, B, A):
            assert match.legal_moves() == [bonus_step(A), bonus_step(B), DECLINE]
            match.apply(bonus_step(colour))
        assert position.steps(match, 0) == {A: 3, B: 5, C: 9}
        assert (position.tiles(match), position.artifacts(match, 0)) == (arrows, 1)
        match.apply(DRAW_DECK)
        pass_turn(match)
        assert play(card(B, 2)) in plays(match)

    def test_a_bonus_step_may_be_declined(self):
        match = board([card(A, 0)], {(A, 1): ARROW})
        moves(match, play(card(A, 0)), DECLINE)
        assert (position.steps(match, 0), match.legal_moves()) == ({A: 1}, [DRAW_DECK])


class TestDrawing:
    @pytest.mark.parametrize(("options", "piles"), [({}, [A]), ({"redraw_discard": True}, [A, B])])
    def test_the_pile_just_discarded_onto(self, options, piles):
        match = board([card(A, 4)], **options)
        position.set_hand(match, 1, [card(B, 4)])
        moves(match, discard(card(A, 4)), DRAW_DECK, discard(card(B, 4)))
        assert match.legal_moves() == [*map(draw_pile, piles), DRAW_DECK]

    def test_a_draw_takes_the_top_card(self):
        match = board([card(A, 4), card(B, 0)])
        position.set_hand(match, 1, [card(A, 6)])
        top, _, *rest = position.deck(match)
        moves(match, discard(card(A, 4)), DRAW_DECK, discard(card(A, 6)), DRAW_DECK)
        moves(match, discard(card(B, 0)), draw_pile(A))
        assert position.hand(match, 0) == sorted([top, card(A, 6)])
        assert (position.piles(match)[A], position.deck(match)) == ([card(A, 4)], rest)


def test_the_named_variants():
    def changes(variant):
        usual, values = (make_rules(GAME, 3, layer).values for layer in ({}, variant))
        return {name: value for name, value in values.items() if value != usual[name]}

    short = {"rounds": 1, "artifact_points": (-20, -15, 10, 15, 30, 50)}
    two_way = {"direction": "either", "start_with_lowest": False}
    fifths = {
        "step_points": (-4, -3, -2, 1, 2, 3, 6, 7, 10),
        "point_tiles": (1, 1, 2, 2, 2, 3, 3),
        "artifact_points": (-4, -3, 2, 3, 6, 10),
    }
    assert {name: changes(variant_settings(GAME, name)) for name in GAME.variants} == {
        "short": short,
        "two-way": two_way,
        "keltis": short | two_way | fifths | {"score_floor": False},
    }


class TestGreedy:
    @pytest.mark.parametrize(
        ("hand", "move"),
        [
            ([card(A, 7), card(A, 1), card(B, 3)], play(card(A, 7))),
            ([card(A, 8), card(A, 1), card(B, 4)], discard(card(A, 1))),
            ([card(A, 9), card(B, 3)], play(card(B, 3))),
            ([card(A, 4)], discard(card(A, 4))),
        ],
    )
    def test_it_plays_the_smallest_gap_but_prefers_a_dead_card_to_one_over_2(self, hand, move):
        match = board(hand)
        position.put_figure(match, 0, A, step=1, last_value=5, researcher=True)
        assert match.ask() == move

    @pytest.mark.parametrize(("direction", "best"), [("ascending", 2), ("either", 9)])
    def test_the_researcher_opens_from_the_nearer_end(self, direction, best):
        match = board([card(A, 2), card(A, 9)], direction=direction, start_with_lowest=False)
        assert match.ask() == open_with_researcher(card(A, best))
