"""Verdicts against exact solutions, at small budgets. benchmarks/verdicts.py uses the defaults."""

import pytest

import meeplesim as ms
from meeplesim._src.analysis.panel.solver import Solver
from meeplesim._src.sim.define.rules import make_rules
from tests.solved import kuhn, nim, siege, temple, truths


def status(review, topic):
    return review.verdicts.set_index("topic").status[topic]


@pytest.mark.slow
def test_a_game_of_guessing_gets_its_true_value_and_no_gate_is_dead():
    review = ms.review(siege.GAME, budget="1M", seed=1)
    assert truths.covers_truth("siege", review)
    assert (review.seats.win_rate_high - review.seats.win_rate_low).max() < 0.06
    assert status(review, "seats") == "look"
    gates = review.moves[review.moves.kind.str.contains("gate")]
    assert len(gates) >= 3 and set(gates.verdict) == {"used"}
    assert not truths.false_verdicts("siege", review)


@pytest.mark.slow
def test_a_best_response_finds_and_names_a_combination():
    result = ms.train(
        temple.GAME, against="random", save="bot.npz", budget="20k", games=2000, seed=1
    )
    assert result.confirmation.win_rate[0] > 0.9
    assert "it chooses build" in result.findings[1]


def solved(game, players=2, **options):
    moves = game.named_moves
    sets = [frozenset(n for n in moves if moves[n].kind is kind) for kind in game.kinds]
    return Solver(make_rules(game, players, options), sets)


@pytest.mark.parametrize(
    ("heaps", "first_wins"), [((1, 3, 5, 7), 0), ((1, 2, 3, 0), 0), ((1, 2, 4, 0), 1)]
)
def test_a_small_game_without_chance_is_solved(heaps, first_wins):
    solution = solved(nim.GAME, heaps=heaps).solution
    assert solution.values == solution.lowest == solution.highest == [first_wins, 1 - first_wins]


@pytest.mark.slow
def test_a_larger_one_is_said_to_be_too_large_and_one_with_chance_or_secrets_is_left_alone():
    assert solved(nim.GAME, heaps=(15, 15, 15, 15)).is_too_large
    for game in (siege.GAME, kuhn.GAME):
        solver = solved(game)
        assert solver.solution is None and not solver.is_too_large


class Last(ms.Kit):
    stones = ms.Count(0, 3)
    victory = ms.Points()


def remove(state, seat, count):
    state.stones += count
    state.over = state.stones == 3
    state.victory[seat] += state.over
    state.end_turn()


@ms.move()
def one(state, seat):
    remove(state, seat, 1)


@ms.move(when=lambda view: view.stones < 2)
def two(state, seat):
    remove(state, seat, 2)


def test_three_players_are_solved_too():
    """Whatever seat 1 takes of three stones, seat 2 can take the rest."""
    solver = solved(ms.assemble(Last, name="last", players=3, moves=[one, two]), players=3)
    assert solver.solution.values == [0, 1, 0]
    assert [solver.verdict(place) for place in (0, 1)] == ["dead", "dominant"]


@ms.strategy(nim.GAME)
def lowest(view):
    return ms.legal_moves(view)[0]


def test_games_that_are_the_same_game_count_once():
    same = ms.simulate(nim.GAME, strategies=lowest, games=5000, seed=1, out="run")
    assert (same.seats.win_rate_high - same.seats.win_rate_low).min() > 0.5
    assert "count" in same.warnings[0]
    assert ms.load("run").seats.equals(same.seats)
    varied = ms.simulate(nim.GAME, set="heaps=[1,1,1,0]", games=5000, seed=1)
    assert varied.seats.win_rate[0] == 1 and varied.seats.win_rate_low[0] > 0.999
