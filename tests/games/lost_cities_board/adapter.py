"""Translates between the referee's cards and moves and the engine's numbers."""

from collections import Counter

from meeplesim._src.sim.games import lost_cities_board as lc
from meeplesim._src.sim.games.lost_cities_board.game import GAME
from tests.games.lost_cities_board import position
from tests.games.lost_cities_board.referee import FULL_DECK, Referee, Shuffle, greedy_moves

__all__ = ["GAME", "check_position", "encode", "greedy_moves", "referee_for"]

NUMBER = {card: lc.card(card.colour, card.value) for card in FULL_DECK}
CARD = {number: card for card, number in NUMBER.items()}
CARDS_IN_GAME = Counter(NUMBER[card] for card in FULL_DECK)


def referee_for(match):
    """The engine must move first, so that each round's shuffle is there to be read."""

    def shuffle():
        return Shuffle([CARD[n] for n in position.shuffled_deck(match)], position.tiles(match))

    return Referee(match.rules.namespace(), shuffle)


def encode(move, referee):
    match move:
        case "advance" | "adventurer", card:
            return lc.play(NUMBER[card])
        case "researcher", card:
            return lc.open_with_researcher(NUMBER[card])
        case "discard", card:
            return lc.discard(NUMBER[card])
        case "bonus", colour:
            return lc.DECLINE if colour is None else lc.bonus_step(colour)
        case "draw", source:
            return lc.DRAW_DECK if source == "deck" else lc.draw_pile(source)
    raise AssertionError(move)


def _numbers(cards):
    return [NUMBER[card] for card in cards]


def check_position(match, referee):
    """Every card, tile and figure is where the referee has it, and none is lost or made."""
    assert position.every_card(match) == CARDS_IN_GAME
    assert position.deck(match) == _numbers(referee.deck)
    assert position.piles(match) == [_numbers(pile) for pile in referee.piles]
    assert position.tiles(match) == referee.tiles
    for seat, player in enumerate(referee.players):
        assert position.hand(match, seat) == sorted(_numbers(player.hand))
        assert position.known_cards(match, seat) == sorted(_numbers(player.shown))
        assert position.artifacts(match, seat) == player.artifacts
        steps = {colour: figure.step for colour, figure in player.figures.items()}
        assert referee.over or position.steps(match, seat) == steps
    reached = [figure.step for player in referee.players for figure in player.figures.values()]
    for step in range(1, lc.LAST_STEP + 1):
        assert referee.over or match.table.arrivals[step] == sum(at >= step for at in reached)
