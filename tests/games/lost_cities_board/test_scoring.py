"""Scoring and the end of Lost Cities: The Board Game, on positions set up by hand."""

import pytest

from meeplesim._src.sim.games.lost_cities_board import DRAW_DECK, bonus_step, card, play
from tests.games.lost_cities_board import position
from tests.games.lost_cities_board.by_hand import (
    NO_ARTIFACT_POINTS,
    STEP_POINTS,
    A,
    B,
    C,
    D,
    board,
    end_round,
    four_over_the_bridge,
    moves,
    pass_turn,
    sources,
)
from tests.games.lost_cities_board.referee import ARROW, ARTIFACT


class TestWorkedExamples:
    def test_the_researcher_on_7_and_adventurers_on_4_and_1_score_45(self):
        match = board()
        position.put_figure(match, 0, A, step=7, researcher=True)
        position.put_figure(match, 0, B, step=4)
        position.put_figure(match, 0, C, step=1)
        end_round(match)
        assert sources(match) == {"researcher": 60, "adventurers": -15}

    def test_a_total_of_15_and_the_researcher_on_2_make_0(self):
        match = board()
        position.set_total(match, 0, 15)
        position.put_figure(match, 0, A, step=2, researcher=True)
        end_round(match)
        assert sources(match) == {"adventurers": 15, "researcher": -30, "floor": 15}

    def test_the_fifth_crossing_scores_its_step_but_not_its_tile(self):
        match = board([card(A, 5)], {(A, 7): 15})
        four_over_the_bridge(match)
        position.put_figure(match, 0, A, step=6)
        match.apply(play(card(A, 5)))
        assert (match.table.round, sources(match)) == (1, {"adventurers": 30})


class TestEndOfARound:
    def test_the_fourth_crossing_and_steps_beyond_the_bridge_end_nothing(self):
        match = board([card(A, 5)], {(A, 7): ARROW, (A, 8): 10})
        for colour in (B, C, D):
            position.put_figure(match, 1, colour, step=7)
        position.put_figure(match, 0, A, step=6)
        moves(match, play(card(A, 5)), bonus_step(A))
        assert (match.table.round, sources(match)) == (0, {"point_tiles": 10})

    @pytest.mark.parametrize("tile", [ARROW, ARTIFACT])
    def test_a_bonus_step_can_be_the_fifth_crossing_and_no_card_is_drawn(self, tile):
        match = board([card(A, 5)], {(A, 6): ARROW, (A, 7): tile}, rounds=1)
        four_over_the_bridge(match)
        position.put_figure(match, 0, A, step=5)
        moves(match, play(card(A, 5)), bonus_step(A))
        assert (match.over, position.artifacts(match, 0), position.hand(match, 0)) == (True, 0, [])

    def test_options_move_the_bridge_and_change_the_crossings_needed(self):
        match = board([card(A, 5), card(A, 6)], bridge_after=1, crossings_to_end=1)
        moves(match, play(card(A, 5)), DRAW_DECK)
        pass_turn(match)
        assert match.table.round == 0
        match.apply(play(card(A, 6)))
        assert (match.table.round, match.seat) == (1, 1)

    def test_drawing_the_last_card_ends_it(self):
        match = board(players=3, removed_cards=83)
        for finished in (0, 0, 1):
            pass_turn(match)
            assert match.table.round == finished
        assert (match.seat, match.table.cut_short) == (0, False)

    def test_the_turn_limit_ends_it_scores_it_and_marks_the_game(self):
        match = board(turn_limit=3)
        position.put_figure(match, 0, A, step=9)
        for finished in (0, 0, 1):
            pass_turn(match)
            assert (match.table.round, match.table.cut_short) == (finished, finished)
        assert (match.seat, sources(match)) == (1, {"adventurers": 50})

    @pytest.mark.parametrize(("step", "points"), list(enumerate(STEP_POINTS, start=1)))
    def test_the_steps_points(self, step, points):
        match = board(score_floor=False)
        position.put_figure(match, 0, A, step)
        position.put_figure(match, 0, B, step, researcher=True)
        end_round(match)
        assert sources(match) == {"adventurers": points, "researcher": 2 * points}

    def test_options_change_the_figures_points(self):
        match = board(step_points=list(range(11, 20)), researcher_multiplier=3)
        position.put_figure(match, 0, A, step=2)
        position.put_figure(match, 0, B, step=9, researcher=True)
        end_round(match)
        assert sources(match) == {"adventurers": 12, "researcher": 57}

    @pytest.mark.parametrize(("floor", "final"), [(True, 50), (False, 30)])
    def test_the_floor_forgives_a_loss_for_good(self, floor, final):
        match = board(rounds=2, score_floor=floor, **NO_ARTIFACT_POINTS)
        for step in (1, 9):
            position.put_figure(match, 0, A, step)
            end_round(match)
        assert match.standings()[0] == final


class TestTheEnd:
    def finished(self, totals, artifacts, **options):
        match = board(**options)
        for seat in (0, 1):
            position.set_total(match, seat, totals[seat])
            position.set_artifacts(match, seat, artifacts[seat])
        for _ in range(options.get("rounds", 3)):
            assert not match.over
            end_round(match)
        assert (match.over, match.legal_moves()) == (True, [])
        return match

    @pytest.mark.parametrize(
        ("options", "table"),
        [
            ({}, [-50, -45, -40, -30, -20, -10, 10, 20, 30, 45, 60, 75, 90, 110, 130, 150]),
            ({"rounds": 1}, [-20, -15, 10, 15, 30, 50]),
            ({"rounds": 2, "artifact_points": [4, 9]}, [4, 9]),
        ],
    )
    def test_the_artifact_table_and_its_last_entry(self, options, table):
        for count, points in [*enumerate(table), (len(table), table[-1]), (200, table[-1])]:
            match = self.finished([100, 0], [count, 0], **options)
            assert (match.points(0)["artifacts"], match.standings()[0]) == (points, 100 + points)

    @pytest.mark.parametrize(("floor", "final"), [(True, 0), (False, -30)])
    def test_the_floor_applies_again_after_the_artifacts(self, floor, final):
        assert self.finished([20, 0], [0, 0], score_floor=floor).standings()[0] == final

    @pytest.mark.parametrize(
        ("totals", "artifacts", "winners"),
        [([6, 5], [0, 9], [0]), ([5, 5], [1, 2], [1]), ([5, 5], [2, 2], [0, 1])],
    )
    def test_the_total_decides_then_the_artifacts_then_nothing(self, totals, artifacts, winners):
        assert self.finished(totals, artifacts, **NO_ARTIFACT_POINTS).winners() == winners

    def test_a_seat_bonus_comes_after_the_floor_and_seats_left_out_get_none(self):
        match = self.finished([0, 0], [0, 0], seat_bonus=[-3])
        assert (match.standings(), match.winners()) == ([-3, 0], [1])
        assert sources(match) == {"artifacts": -50, "floor": 50, "seat_bonus": -3}
