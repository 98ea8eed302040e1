"""The kit's Lost Cities agrees with the referee of the built-in one."""

import random
import runpy

import pytest

import meeplesim as ms
from meeplesim._src.sim.define.rules import make_rules
from meeplesim._src.sim.games.lost_cities.game import GAME as BUILT_IN
from meeplesim._src.sim.play.match import Match
from tests.games.lost_cities.referee import Card, Referee
from tests.small import EXAMPLES

FILE = EXAMPLES / "lost_cities_kit.py"
CARDS = [Card(colour, value) for colour in range(5) for value in (0, *range(2, 11))]


@pytest.fixture(scope="module")
def game():
    return runpy.run_path(FILE, run_name="lost_cities_kit")["GAME"]


def cards_as_dealt(match):
    state, sizes = match.state, match.table.sizes
    hands = [card for seat in (0, 1) for card in state.private[seat].hand]
    return [CARDS[card] for card in (*hands, *state.hidden.orders.deck[: sizes.deck][::-1])]


def encode(game, move):
    kind, what = move
    if kind == "draw":
        return game.move_number("draw") if what == "deck" else game.move_number("take")(what)
    return game.move_number(kind)(CARDS.index(what))


@pytest.mark.parametrize(
    "options",
    [{}, {"hand_size": 3, "bonus_cards": 2, "expedition_cost": 4}, {"turn_limit": 1, "rounds": 9}],
)
@pytest.mark.parametrize("eagerness", [0.0, 0.9])
def test_it_agrees_after_every_move(game, options, eagerness):
    match, rng = Match(make_rules(game, 2, options), seed=len(options)), random.Random(1)
    referee = Referee(make_rules(BUILT_IN, 2, options).namespace(), lambda: cards_as_dealt(match))
    while not referee.over:
        assert (match.over, match.seat) == (False, referee.seat)
        assert match.legal_moves() == sorted(encode(game, move) for move in referee.moves)
        moves = sorted(referee.moves, key=repr)
        eager = [move for move in moves if move[0] == "play" or move[1] == "deck"]
        move = rng.choice(eager if eager and rng.random() < eagerness else moves)
        match.apply(encode(game, move))
        referee.play(move)
        assert match.standings() == referee.standings()
        table = match.table
        turns_begun = table.turns + (table.phase == "drawing")  # the kit counts a turn when it ends
        assert (table.round, turns_begun) == (referee.rounds_done, referee.turns)
    assert (match.over, match.winners()) == (True, referee.winners())
    assert match.table.cut_short == referee.cut_short


@pytest.mark.slow
def test_it_passes_check(game):
    assert ms.check(game, set="rounds=1", games=100, seed=1).passed
