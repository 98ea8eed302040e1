"""Cards and tiles are laid out fairly, and alike for the variants that are compared."""

from collections import Counter

from meeplesim._src.sim.play.match import Match
from tests.games.lost_cities_board import position
from tests.games.lost_cities_board.adapter import CARDS_IN_GAME, GAME
from tests.games.lost_cities_board.referee import all_tiles
from tests.games.refereeing import check_drawn_from, random_positions, rules_for


def test_any_card_and_any_tile_or_none_is_as_likely_in_any_place():
    match = Match(rules_for(GAME, 2, arrow_tiles=4))
    boards, decks = [], []
    for deal in range(1500):
        match.restart(seed=1, deal=deal)
        boards.append(position.tiles(match))
        decks.append(position.shuffled_deck(match))
    tiles = Counter([*all_tiles(match.rules.namespace()), *[None] * 5])
    for space in [(0, 2), (2, 6), (4, 9)]:
        check_drawn_from([board.get(space) for board in boards], tiles)
    for place in (0, 16, 109):
        check_drawn_from([deck[place] for deck in decks], CARDS_IN_GAME)


def test_later_rounds_are_dealt_alike_however_the_earlier_ones_went():
    def deals(seed, **options):
        rounds = {}
        for match in random_positions(Match(rules_for(GAME, 3, **options)), seed):
            hands = [position.hand(match, seat) for seat in range(3)]
            if not match.over:
                rounds.setdefault(match.table.round, (hands, position.tiles(match)))
        return rounds

    assert deals(1, turn_limit=4) == deals(2, turn_limit=5, direction="either")
