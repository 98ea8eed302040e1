"""Axes: what the numbers along an array, in a set or in a move stand for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import match_name


@dataclass(frozen=True, init=False, repr=False)
class Axis:
    """Things that are numbered from 0, such as colours, cards or the phases of a turn.

    `labels` names each of them, or says how many there are. `parts` says what else each one is,
    as a card has a colour: it maps another axis to a function from this axis's numbers to that
    one's, or to None for a thing that has no such part.

    `len(axis)`, `for thing in axis` and `axis["red"]`, which gives a number, work also in rules.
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

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        if self == SEAT:
            raise TypeError("the number of seats is state.players, which differs between games")
        return len(self.labels)

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __contains__(self, thing: object) -> bool:
        return thing in range(len(self))

    def __getitem__(self, label: str) -> int:
        """The number of the thing with this label."""
        return self.labels.index(match_name(label, self.labels, self.name))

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
