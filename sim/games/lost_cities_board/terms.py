"""What rules and tips can say about a move of the board game, as in `play(opens, skips>3)`."""

from meeplesim._src.sim.toolkit import contains

from .cards import COLOURS, card_of, colour_of, path_of
from .knowledge import View, dead_cards, gap
from .piles import top_of_pile


def opens(view: View, move: int) -> bool:
    """You have no figure on the path of the card's colour yet."""
    return view.table.step[view.table.seat, colour_of(card_of(move))] == 0


def skips(view: View, move: int) -> int:
    """The card's distance from the last one on its path."""
    return gap(view, card_of(move))


def fits_you(view: View, move: int) -> bool:
    """You could still play the card."""
    return not contains(dead_cards(view.table, view.table.seat), card_of(move))


def fits_rival(view: View, move: int) -> bool:
    """The card would advance a rival's figure."""
    for seat in range(view.rules.players):
        if seat != view.table.seat and contains(view.table.advancing[seat], card_of(move)):
            return True
    return False


def top_fits(view: View, move: int) -> bool:
    """The pile's top card would advance one of your figures."""
    table = view.table
    return contains(table.advancing[table.seat], top_of_pile(table, path_of(move)))


def paths_open(view: View, move: int) -> int:
    """The number of paths that you have a figure on."""
    count = 0
    for colour in range(COLOURS):
        if view.table.step[view.table.seat, colour] > 0:
            count += 1
    return count


TERMS = {
    "play|open_with_researcher|discard": (opens, skips),
    "discard": (fits_you, fits_rival),
    "draw_pile": (top_fits,),
    "any": (paths_open,),
}
