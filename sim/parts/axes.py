"""Axes: what the numbers along an array, in a set or in a move stand for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from meeplesim._src.sim.basics.errors import InputError


@dataclass(frozen=True, init=False, repr=False)
class Axis:
    """Things that are numbered from 0, such as colours, cards or the phases of a turn.

    `labels` names each of them, or says how many there are. `parts` says what else each one is,
    as a card has a colour: it maps another axis to a function from this axis's numbers to that
    one's, or to None for a thing that has no such part.
    """

    name: str
    labels: tuple[str, ...]
    parts: tuple[tuple["Axis", tuple[int | None, ...]], ...]

    def __init__(
        self,
        name: str,
        labels: int | Iterable[object],
        parts: Mapping["Axis", Callable[[int], int | None]] | None = None,
    ) -> None:
        if isinstance(labels, str):
            raise InputError(f"axis {name}: give a list of labels, or how many there are")
        texts = tuple(map(str, range(labels) if isinstance(labels, int) else labels))
        if len(set(texts)) < len(texts):
            twice = next(text for text in texts if texts.count(text) > 1)
            raise InputError(f"axis {name}: the label {twice!r} is given twice")
        placed = tuple(
            (part, tuple(map(place_in, range(len(texts)))))
            for part, place_in in (parts or {}).items()
        )
        for part, places in placed:
            if not set(places) <= {None, *range(len(part.labels))}:
                raise InputError(f"axis {name}: a {part.name} must be below {len(part.labels)}")
        vars(self).update(name=name, labels=texts, parts=placed)

    def __repr__(self) -> str:
        return f"<axis {self.name}>"

    def parts_under(
        self, options: Mapping[str, object]
    ) -> tuple[tuple["Axis", tuple[int | None, ...]], ...]:
        """Its parts when the game's options have these values."""
        return self.parts

    def size(self, seats: int) -> int:
        """How many things it has, in a game with room for so many seats."""
        return seats if self == SEAT else len(self.labels)


SEAT = Axis("seat", (f"seat {seat}" for seat in range(1, 11)))
"""The seats. An array along it is as long as the game's largest table."""
