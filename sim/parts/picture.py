"""A position as a person sees it, in a form that both a terminal and a page can draw."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

from meeplesim._src.sim.parts.boards import Board

Shape = Literal["card", "tile", "figure", "big figure", "bar"]


@dataclass(frozen=True)
class Piece:
    """A card, a tile, a figure, or a bar across a path, such as a bridge."""

    text: str
    """Its name without its colour, such as "7" or "joker". A card without one shows its back."""
    colour: str = ""
    """A colour's name, which is also written on a card."""
    _: KW_ONLY
    shape: Shape = "card"
    seat: int | None = None
    """Whose it is, counted from 0, where its place does not say so."""
    face_down: bool = False
    """It lies face down, though this viewer may know it."""
    face: str | None = None
    """What a page prints on it, if not `text`."""
    icon: str = ""
    """A symbol for a page: an SVG path on a square of 24 by 24."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", str(self.text))
        if self.shape not in get_args(Shape):
            raise ValueError(f"shape is one of {', '.join(get_args(Shape))}, not {self.shape!r}")


@dataclass(frozen=True)
class Zone:
    """A labelled line of pieces, such as a hand; or a path, whose spaces are zones themselves.

    Paths that follow one another and have the same spaces are drawn as one board: side by side,
    with the first space at the bottom.
    """

    label: str
    pieces: Sequence["Piece | Zone"] = ()
    _: KW_ONLY
    colour: str = ""
    seat: int | None = None
    """The seat, counted from 0, in front of which it lies. By default it is in the middle."""
    note: str = ""
    """A few words beside it, such as a count or a score."""
    board: Board | None = None
    """Makes its spaces the places of this board, in their order, and has them drawn as a map."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", tuple(self.pieces))
        kinds = {type(piece) for piece in self.pieces}
        if kinds not in (set(), {Piece}, {Zone}):
            raise TypeError(f"zone {self.label!r} must hold either Pieces or Zones")
        if self.board is not None and len(self.spaces) != len(self.board):
            raise TypeError(f"zone {self.label!r} must hold a Zone for each place of its board")
        if any(space.spaces for space in self.spaces):
            raise TypeError(f"the spaces of zone {self.label!r} must hold Pieces")

    @property
    def spaces(self) -> list["Zone"]:
        return [space for space in self.pieces if isinstance(space, Zone)]

    @property
    def loose(self) -> list[Piece]:
        """The pieces that are on no space."""
        return [piece for piece in self.pieces if isinstance(piece, Piece)]
