"""Translates between the referee's cards and moves and the engine's numbers."""

from collections import Counter

from meeplesim._src.sim.games import cardcassonne as cc
from meeplesim._src.sim.games.cardcassonne.game import GAME
from tests.games.cardcassonne import position
from tests.games.cardcassonne.referee import (
    COLOURS,
    JOKER,
    WILD_ANIMAL,
    WILD_BUILDING,
    Card,
    Referee,
    full_deck,
    greedy_moves,
)

__all__ = ["GAME", "check_position", "encode", "greedy_moves", "referee_for"]

ROW = dict(zip(COLOURS, (cc.BLUE, cc.YELLOW, cc.RED, cc.GREEN), strict=True))
NUMBER = {
    JOKER: cc.JOKER,
    WILD_ANIMAL: cc.WILD_ANIMAL,
    WILD_BUILDING: cc.WILD_BUILDING,
    **{Card("animal", colour): cc.animal(ROW[colour]) for colour in COLOURS},
    **{Card("building", colour): cc.building(ROW[colour]) for colour in COLOURS},
    **{Card("person", c, value): cc.person(ROW[c], value) for c in COLOURS for value in (1, 2, 3)},
}
CARD = {number: card for card, number in NUMBER.items()}


def cards_in_game(rules):
    return Counter(NUMBER[card] for card in full_deck(rules.namespace()))


def referee_for(match):
    deck = position.shuffled_deck(match)
    assert Counter(deck) == cards_in_game(match.rules)
    return Referee(match.rules.namespace(), map(CARD.get, deck))


def encode(move, referee):
    match move:
        case "open", row:
            return cc.play(NUMBER[referee.on_offer], ROW[row])
        case "play", card, row:
            return cc.play(NUMBER[card], ROW[row])
        case "claim", row:
            return cc.claim(ROW[row])
        case "herd", colour:
            return cc.join_herd(ROW[colour])
    return {("cash",): cc.CASH, ("keep",): cc.KEEP}[move]


def check_position(match, referee):
    """Every card is where the referee has it, and none is lost or made."""
    assert position.every_card(match) == Counter(position.shuffled_deck(match))
    assert position.deck(match) == [NUMBER[card] for card in referee.deck]
    assert position.unclaimed_rows(match) == [
        [(NUMBER[laid.card], laid.face_down) for laid in referee.rows[row]] for row in COLOURS
    ]
    if ("cash",) in referee.moves:
        assert position.card_on_offer(match) == NUMBER[referee.on_offer]
    for seat, player in enumerate(referee.players):
        assert position.hand(match, seat) == sorted(NUMBER[card] for card in player.hand)
        herds = [player.herds[colour] for colour in COLOURS]
        assert position.herds(match, seat) == [*herds, player.waiting_wild_animals]
        kinds = Counter(card.colour for card in player.chest)
        assert position.chest(match, seat) == [kinds[colour] for colour in (*COLOURS, None)]
