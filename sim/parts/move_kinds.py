"""Named kinds of move, and what each of a game's move numbers means."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.parts.axes import Axis


@dataclass(frozen=True, init=False)
class MoveKind:
    """A kind of move with its arguments: `MoveKind("play", play, card=CARD, row=ROW)`.

    `number` gives the move's number from the arguments, in their order. It is just that number
    for a kind without arguments.
    """

    name: str
    number: int | Callable[..., int]
    arguments: Mapping[str, Axis]

    def __init__(self, name: str, number: int | Callable[..., int], /, **arguments: Axis) -> None:
        for argument, axis in arguments.items():
            if not isinstance(axis, Axis):
                raise InputError(f"move {name}: {argument} must be an Axis, not {axis!r}")
        vars(self).update(name=name, number=number, arguments=arguments)


@dataclass(frozen=True)
class NamedMove:
    number: int
    kind: MoveKind
    arguments: Mapping[str, int]

    @property
    def labels(self) -> dict[str, str]:
        axes = self.kind.arguments
        return {name: axes[name].labels[value] for name, value in self.arguments.items()}

    @property
    def name(self) -> str:
        """Such as `play(red 3, blue)`."""
        return self.kind.name + (f"({', '.join(self.labels.values())})" if self.arguments else "")


def _moves_of(kind: MoveKind, seats: int) -> Iterator[NamedMove]:
    for values in product(*(range(axis.size(seats)) for axis in kind.arguments.values())):
        number = kind.number(*values) if callable(kind.number) else kind.number
        yield NamedMove(int(number), kind, dict(zip(kind.arguments, values, strict=True)))


def name_moves(kinds: Sequence[MoveKind], seats: int) -> dict[int, NamedMove]:
    """Each move of these kinds, by its number."""
    named: dict[int, NamedMove] = {}
    for move in (move for kind in kinds for move in _moves_of(kind, seats)):
        if move.number < 0:
            raise InputError(f"{move.name} has the number {move.number}, but moves start at 0")
        if (first := named.setdefault(move.number, move)) is not move:
            raise InputError(f"{first.name} and {move.name} are both move {move.number}")
    return dict(sorted(named.items()))
