"""Bit sets: sets of the numbers 0 to 63, such as the cards in a hand, held in one integer."""

from collections.abc import Iterator

from meeplesim._src.sim.parts.primitive import primitive

WORD_BITS = 64
WORD_SHIFT = 6
IN_WORD = WORD_BITS - 1
"""In an array of bit sets, a number is member `number & IN_WORD` of set `number >> WORD_SHIFT`."""
_WORD = (1 << WORD_BITS) - 1


def only(member: int) -> int:
    """The bit set that holds just `member`. Join sets with `|` and intersect them with `&`."""
    return 1 << member


def only_if(member: int, condition: bool) -> int:
    """The bit set of `member` if the condition holds, else the empty one. It never branches."""
    return only(member) * condition


def all_below(end: int) -> int:
    """The bit set of the numbers from 0 to `end` - 1. `end` is at most 63."""
    return only(end) - 1


def without(bits: int, unwanted: int) -> int:
    """The bit set, less the members of another."""
    return bits & ~unwanted


def contains(bits: int, member: int) -> bool:
    """Whether the bit set holds `member`."""
    return (bits >> member) & 1 == 1


@primitive
def size_of(bits: int) -> int:
    """How many members the bit set has."""
    return (int(bits) & _WORD).bit_count()


@primitive
def lowest(bits: int) -> int:
    """The bit set's lowest member, or 64 if it is empty."""
    return (int(bits) & -int(bits)).bit_length() - 1 if bits else WORD_BITS


@primitive
def highest(bits: int) -> int:
    """The bit set's highest member, or -1 if it is empty."""
    return (int(bits) & _WORD).bit_length() - 1


@primitive
def members(bits: int) -> Iterator[int]:
    """The bit set's members, from the lowest up."""
    return (member for member in range(WORD_BITS) if contains(bits, member))


@primitive
def nth_member(bits: int, place: int) -> int:
    """The member at `place`, counted from 0, or 64 if there is none."""
    return next((m for index, m in enumerate(members(bits)) if index == place), WORD_BITS)
