"""A position as a person sees it, in a form that both a terminal and a page can draw."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Piece:
    """A card, a tile or a figure."""

    text: str
    colour: str = ""


@dataclass(frozen=True)
class Zone:
    """A labelled line of pieces: a row of cards, a hand, a path."""

    label: str
    pieces: list[Piece]
