"""What each seat knows of where the cards are.

For each copy of each card, a seat keeps the bit set of the concealed piles in which it may be.
That set is empty while the seat knows just where the copy lies: in a pile that it sees, or *pinned*
to one place in a face-down pile. Copies look alike, so none is a particular one.
"""

from meeplesim._src.sim.kit.stocks import Stock, StoredPile
from meeplesim._src.sim.parts.bits import contains, lowest, members, only, size_of
from meeplesim._src.sim.parts.records import Array

LOCATED = 0
_WIDER_THAN_ANY = 64


def _count_if_certain(stock: Stock, seat: int, card: int, piles: int, more: int) -> None:
    """Add to the known copies of a pile, if the set holds just that one."""
    # The processor could not predict a branch here, so other sets add 0 to pile 0.
    is_certain = size_of(piles) == 1
    stock.piles[lowest(piles) * is_certain].known[seat][card] += more * is_certain


def note(stock: Stock, seat: int, card: int, copy: int, piles: int) -> None:
    """Set where a copy may be, and keep up the counts that strategies and learners read."""
    maybe_in = stock.maybe_in[seat]
    _count_if_certain(stock, seat, card, maybe_in[copy], -1)
    _count_if_certain(stock, seat, card, piles, 1)
    maybe_in[copy] = piles
    for pile in members(piles):
        stock.mixed_with[seat][pile] &= piles


def locate(pile: StoredPile, seat: int, card: int) -> None:
    """The seat sees a copy of the card come out of a concealed pile."""
    stock = pile.stock
    maybe_in = stock.maybe_in[seat]
    first = chosen = stock.first_copy[card]
    end = stock.first_copy[card + 1]
    if end - first > 1:
        fewest = _WIDER_THAN_ANY
        for copy in range(first, end):
            may_be_it = contains(maybe_in[copy], pile.index)
            width = size_of(maybe_in[copy]) if may_be_it else _WIDER_THAN_ANY
            chosen = copy if width < fewest else chosen
            fewest = min(width, fewest)
        # Had it been another copy, that one now stands in for this.
        piles = maybe_in[chosen]
        for copy in range(first, end):
            maybe_in[copy] |= piles if contains(maybe_in[copy], pile.index) else 0
    note(stock, seat, card, chosen, LOCATED)


def release(pile: StoredPile, seat: int, card: int) -> None:
    """A copy that the seat had located is now somewhere in this pile."""
    stock = pile.stock
    for copy in range(stock.first_copy[card], stock.first_copy[card + 1]):
        if stock.maybe_in[seat][copy] == LOCATED:
            note(stock, seat, card, copy, only(pile.index))
            return


def rule_out(pile: StoredPile, seat: int) -> None:
    """Whatever may be elsewhere is not in this pile."""
    stock = pile.stock
    maybe_in = stock.maybe_in[seat]
    here = only(pile.index)
    for card in range(stock.kinds):
        for copy in range(stock.first_copy[card], stock.first_copy[card + 1]):
            rest = maybe_in[copy] & ~here
            if rest != maybe_in[copy] and rest:
                maybe_in[copy] = rest
                _count_if_certain(stock, seat, card, rest, 1)
    for other in range(stock.concealed_count):
        stock.mixed_with[seat][other] &= ~here


def unknown_places(pile: StoredPile, seat: int) -> int:
    """How many of the pile's cards the seat has not pinned."""
    unknown = pile.size
    if pile.is_face_down:
        for place in range(pile.size):
            unknown -= pile.pins[seat][place] != 0
    return unknown


def is_mixed(source: StoredPile, target: StoredPile, seat: int) -> bool:
    """Whether a card that moves unseen changes nothing, as when a rival draws once more."""
    return contains(source.stock.mixed_with[seat][source.index], target.index)


def blur(source: StoredPile, target: StoredPile, seat: int) -> None:
    """A card that the seat cannot see is about to move: it may be any that the source may hold."""
    stock = source.stock
    maybe_in = stock.maybe_in[seat]
    copies = stock.first_copy[stock.kinds]
    certain = 0
    for copy in range(copies):
        certain += maybe_in[copy] == only(source.index)
    if certain and certain == unknown_places(source, seat):
        rule_out(source, seat)
    if source.index == target.index:
        return
    for card in range(stock.kinds):
        source.known[seat][card] = 0
    for copy in range(copies):
        maybe_in[copy] |= ((maybe_in[copy] >> source.index) & 1) << target.index
    mixed_with = stock.mixed_with[seat]
    mixed_with[target.index] &= mixed_with[source.index] | only(source.index)
    mixed_with[source.index] |= only(target.index)


def update_known_top(pile: StoredPile, seat: int) -> None:
    """Keep up the field that says which card the seat knows on top of a face-down pile."""
    pin = pile.pins[seat][pile.size - 1] if pile.size else 0
    pile.known_top[seat][0] = pin - 1


def unpin(pile: StoredPile, seat: int) -> None:
    """The seat no longer knows the order of a face-down pile."""
    pins = pile.pins[seat]
    for place in range(pile.size):
        if pins[place]:
            release(pile, seat, pins[place] - 1)
            pins[place] = 0
    update_known_top(pile, seat)


def pick_up(hand: StoredPile, seat: int) -> None:
    """The seat sees all of a hand."""
    for card in range(hand.stock.kinds):
        for _ in range(hand.counts[card]):
            locate(hand, seat, card)
    rule_out(hand, seat)


def let_go_of(hand: StoredPile, seat: int) -> None:
    """The seat no longer sees a hand, but remembers it."""
    for card in range(hand.stock.kinds):
        for _ in range(hand.counts[card]):
            release(hand, seat, card)


def follow(stock: Stock, seat: int, moved: int, goes_to: Array) -> None:
    """Each pile in the bit set `moved` goes, as a whole, to the place of another."""
    maybe_in = stock.maybe_in[seat]
    before = after = LOCATED
    for copy in range(stock.first_copy[stock.kinds]):
        if maybe_in[copy] != before:  # most copies share their set with the one before
            before = maybe_in[copy]
            after = before & ~moved
            for pile in members(before & moved):
                after |= only(goes_to[pile])
        maybe_in[copy] = after
    for pile in range(stock.concealed_count):
        stock.mixed_with[seat][pile] = 0
