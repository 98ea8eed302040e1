"""Translates between the referee's cards and moves and the engine's numbers."""

from collections import Counter

from meeplesim._src.sim.games import lost_cities as lc
from meeplesim._src.sim.games.lost_cities.game import GAME
from meeplesim._src.sim.games.lost_cities.words import cards_in
from tests.games.lost_cities.referee import Card, Referee, full_deck, greedy_moves

__all__ = ["GAME", "check_position", "encode", "greedy_moves", "referee_for"]


def _cards(numbers):
    return [Card(lc.colour_of(number), lc.value_of(number)) for number in numbers]


def hand(match, seat):
    return _cards(cards_in(match.state.private[seat]))


def deck(match):
    hidden = match.state.hidden
    return _cards(hidden.deck[hidden.next_card : hidden.next_card + match.table.deck_left])


def piles(match):
    table = match.table
    return [_cards(table.pile[c, : table.pile_size[c]]) for c in range(match.packed_rules.colours)]


def every_card(match):
    played = [_cards(cards_in(match.table.expeditions[seat])) for seat in range(2)]
    places = [hand(match, 0), hand(match, 1), deck(match), *piles(match), *played]
    return Counter(card for place in places for card in place)


def referee_for(match):
    """The engine must move first, so that each round's shuffle is there to be read."""
    rules = match.rules.namespace()
    return Referee(rules, lambda: _cards(match.state.hidden.deck[: len(full_deck(rules))]))


def encode(move, referee):
    kind, what = move
    if kind == "draw":
        return lc.DRAW_DECK if what == "deck" else lc.draw_pile(what)
    return (lc.play if kind == "play" else lc.discard)(lc.card(*what))


def check_position(match, referee):
    """Every card is where the referee has it, and none is lost or made."""
    assert every_card(match) == Counter(full_deck(referee.rules))
    assert (deck(match), piles(match)) == (referee.deck, referee.piles)
    assert [hand(match, seat) for seat in range(2)] == [sorted(p.hand) for p in referee.players]
