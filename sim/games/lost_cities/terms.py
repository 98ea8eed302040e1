"""What rules and tips can say about a move of Lost Cities, as in `play(opens, colour_sum<15)`."""

from meeplesim._src.sim.toolkit import contains

from .cards import card_of, cards_of_colour, colour_of, pile_of, sum_of_numbers
from .knowledge import View, gap, opponent_of


def opens(view: View, move: int) -> bool:
    """You have no expedition of the card's colour yet."""
    return view.table.length[view.table.seat, colour_of(card_of(move))] == 0


def skips(view: View, move: int) -> int:
    """How many numbers the card skips."""
    return gap(view, card_of(move))


def colour_sum(view: View, move: int) -> int:
    """The sum of the numbers that you hold in the card's colour."""
    return sum_of_numbers(view.me.cards, colour_of(card_of(move)))


def fits_you(view: View, move: int) -> bool:
    """You could still play the card."""
    return contains(view.table.fitting[view.table.seat], card_of(move))


def fits_rival(view: View, move: int) -> bool:
    """The card fits an expedition that your rival has opened."""
    rival, card = opponent_of(view.table.seat), card_of(move)
    is_open = view.table.length[rival, colour_of(card)] > 0
    return is_open and contains(view.table.fitting[rival], card)


def top_fits(view: View, move: int) -> bool:
    """You could play the pile's top card."""
    table = view.table
    return table.pile_tops & table.fitting[table.seat] & cards_of_colour(pile_of(move)) != 0


def expeditions_open(view: View, move: int) -> int:
    """The number of your expeditions."""
    count = 0
    for colour in range(view.rules.colours):
        if view.table.length[view.table.seat, colour] > 0:
            count += 1
    return count


TERMS = {
    "play|discard": (opens, skips, colour_sum),
    "discard": (fits_you, fits_rival),
    "draw_pile": (top_fits,),
    "any": (expeditions_open,),
}
