"""The discard piles."""

from meeplesim._src.sim.toolkit import only, only_if, without

from .cards import colour_of
from .options import Rules
from .state import NO_COLOUR, Table


def top_of_pile(table: Table, colour: int) -> int:
    """The top card of a colour's discard pile, or -1 if it is empty."""
    size = table.pile_size[colour]
    return table.pile[colour, size - 1] if size else -1


def drawable_piles(table: Table, rules: Rules) -> int:
    """The bit set of the colours whose pile may be drawn from."""
    may_take_any = table.discarded_on == NO_COLOUR or rules.redraw_discard
    return without(table.pile_colours, 0 if may_take_any else only(table.discarded_on))


def put_on_pile(table: Table, card: int) -> None:
    colour = colour_of(card)
    table.pile[colour, table.pile_size[colour]] = card
    table.pile_size[colour] += 1
    table.pile_colours |= only(colour)


def take_from_pile(table: Table, colour: int) -> int:
    table.pile_size[colour] -= 1
    table.pile_colours = without(table.pile_colours, only_if(colour, table.pile_size[colour] == 0))
    return table.pile[colour, table.pile_size[colour]]
