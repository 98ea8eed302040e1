"""Shorthand for tests that set a position of Cardcassonne up by hand."""

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.games.cardcassonne import (
    BLUE,
    GREEN,
    RED,
    YELLOW,
    animal,
    claim,
    person,
    play,
)
from tests.games.cardcassonne import position
from tests.games.cardcassonne.adapter import GAME
from tests.games.refereeing import rules_for, seated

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
