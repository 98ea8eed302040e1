"""The discard piles."""

from meeplesim._src.sim.toolkit import only, without

from .cards import cards_of_colour, colour_of
from .state import NO_COLOUR, Table


def top_of_pile(table: Table, colour: int) -> int:
    """The top card of a colour's discard pile, or -1 if it is empty."""
    size = table.pile_size[colour]
    return table.pile[colour, size - 1] if size else -1


def drawable_piles(table: Table) -> int:
    """The bit set of the colours whose pile may be drawn from."""
    barred = 0 if table.discarded_on == NO_COLOUR else only(table.discarded_on)
    return without(table.pile_colours, barred)


def drawable_cards(table: Table) -> int:
    """The bit set of the top cards of the piles that may be drawn from."""
    barred = 0 if table.discarded_on == NO_COLOUR else cards_of_colour(table.discarded_on)
    return without(table.pile_tops, barred)


def put_on_pile(table: Table, card: int) -> None:
    colour = colour_of(card)
    table.pile[colour, table.pile_size[colour]] = card
    table.pile_size[colour] += 1
    table.pile_colours |= only(colour)
    table.pile_tops = without(table.pile_tops, cards_of_colour(colour)) | only(card)


def take_from_pile(table: Table, colour: int) -> int:
    card = top_of_pile(table, colour)
    table.pile_size[colour] -= 1
    table.pile_tops = without(table.pile_tops, only(card))
    if table.pile_size[colour] > 0:
        table.pile_tops |= only(top_of_pile(table, colour))
    else:
        table.pile_colours = without(table.pile_colours, only(colour))
    return card
