"""The options and named variants of Lost Cities."""

from meeplesim._src.sim.toolkit import Choice, Depends, Integer, IntegerList, Options, Variant

from .cards import LARGEST_DECK, LARGEST_PILE, MOST_COLOURS, MOST_WAGERS, NUMBERS
from .state import PLAYERS

OTHER_PLAYER, SAME_PLAYER = range(2)
_MOST_POINTS = 10_000


class Rules(Options):
    colours = Integer(5, 1, MOST_COLOURS, help="Colours in the deck, each with its expedition.")
    rounds = Integer(3, 1, 50, help="Rounds in a game.")
    hand_size = Integer(8, 1, (LARGEST_DECK - 1) // PLAYERS, help="Cards in each hand.")
    wagers = Integer(3, 0, MOST_WAGERS, help="Wager cards of each colour.")
    expedition_cost = Integer(
        20, 0, _MOST_POINTS, help="What is taken off an expedition's numbers, before wagers count."
    )
    bonus_cards = Integer(
        8, 1, LARGEST_PILE, help="The cards, wagers included, that earn an expedition its bonus."
    )
    bonus_points = Integer(
        20, 0, _MOST_POINTS, help="The bonus for a long expedition. Wagers do not multiply it."
    )
    starter_on_tie = Choice(
        "other",
        ("other", "same"),
        help="Who starts a round when the totals are equal: the player who did not start the "
        "last one, or the same player again.",
        assumed="The sources only say that the higher total starts.",
        plausible=("same",),
    )
    turn_limit = Integer(
        2000,
        1,
        10_000,
        help="A guard, not a rule: a round is ended and scored after so many turns in all.",
    )
    seat_bonus = IntegerList(
        Depends(lambda rules: (0,) * rules.players, "none"),
        -_MOST_POINTS,
        _MOST_POINTS,
        shortest=0,
        longest=PLAYERS,
        last_holds=False,
        help="A house rule: points at the end for seat 1 and seat 2. Seats left out get none.",
    )


VARIANTS = {
    "short": Variant("One round.", {"rounds": 1}),
    "six-colours": Variant("A sixth colour (published).", {"colours": MOST_COLOURS}),
}


def _deck_size(rules: Rules) -> int:
    return rules.colours * (NUMBERS + rules.wagers)


def _cards_to_draw(rules: Rules) -> int:
    return _deck_size(rules) - PLAYERS * rules.hand_size


def conflict(rules: Rules) -> str | None:
    if _cards_to_draw(rules) < 1:
        return (
            f"the deck is too small: {_deck_size(rules)} cards leave none to draw after dealing "
            f"{PLAYERS} hands of {rules.hand_size}"
        )
    return None


def consequences(rules: Rules) -> dict[str, int]:
    return {
        "cards in the deck": _deck_size(rules),
        "cards to draw in a round": _cards_to_draw(rules),
    }
