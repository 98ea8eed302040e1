"""Shorthand for tests that set a position of Lost Cities: The Board Game up by hand."""

from meeplesim._src.sim.games.lost_cities_board import DRAW_DECK, discard, is_discard
from tests.games.lost_cities_board import position
from tests.games.lost_cities_board.adapter import GAME
from tests.games.refereeing import rules_for, seated

A, B, C, D, E = PATHS = range(5)
STEP_POINTS = [-20, -15, -10, 5, 10, 15, 30, 35, 50]
NO_ARTIFACT_POINTS = {"artifact_points": [0]}
SPACES = [[2, 4, 6, 8, 9], [3, 5, 7, 8, 9], [2, 4, 6, 7, 9], [3, 5, 6, 8, 9], [2, 3, 5, 7, 9]]


def board(hand=(), tiles=None, players=2, **options):
    """Seat 1 is to move, on a board with only these tiles. Every seat is greedy, if asked."""
    match = seated(rules_for(GAME, players, **options), "greedy")
    position.set_tiles(match, tiles or {})
    if hand:
        position.set_hand(match, 0, hand)
    return match


def moves(match, *made):
    for move in made:
        match.apply(move)


def plays(match):
    return {move for move in match.legal_moves() if not is_discard(move)}


def pass_turn(match):
    moves(match, discard(position.hand(match, match.seat)[0]), DRAW_DECK)


def end_round(match):
    position.leave_in_deck(match, 1)
    pass_turn(match)


def sources(match):
    return {source: points for source, points in match.points(0).items() if points}


def four_over_the_bridge(match):
    for colour in (B, C, D, E):
        position.put_figure(match, 1, colour, step=7)
