"""What a kit is declared with: piles, dice, points, secrets and tallies, in a subclass of `Kit`."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeAlias, get_args, overload

import numpy as np
from typing_extensions import TypeVar

from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.kit.agenda import Agenda
from meeplesim._src.sim.kit.handles import DieInPlay, PileGrid, PileInPlay, PileRow, ScoreSheet
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.fields import Count, Row

SeenBy = Literal["everyone", "owner", "nobody"]
Seen: TypeAlias = Any
"""What `when` gets: the state as the seat to move sees it. Its own hands need no `[seat]`."""
InPlay = TypeVar("InPlay", default=PileInPlay)


class Kit:
    """The base of a class that declares all of a game's components, fields and options.

    The rules get an object with all of them, and with these.
    """

    seat: int
    """Whose move it is. Setting it begins that seat's turn, with the first phase."""
    active: int
    """Whose turn it is. That is another seat than `seat` while a rival answers a question."""
    phase: Any
    """In a game with phases: the current one, which equals its name. Setting it begins it."""
    answers: int
    """How many answers the latest question has had."""
    answers_left: int
    """How many more answers the current question takes."""
    about: int
    """The number that came with the current question."""
    players: int
    round: int
    """The rounds that are finished. Count them only if the game has an option `rounds`."""
    turns: int
    over: bool
    cut_short: bool
    """A guard, not a rule, ended a round."""
    out: Row[bool]
    """A seat that is out gets no turn, until the rules let it in again."""
    eliminated: Row[bool]
    """A seat that is eliminated cannot win. See `eliminate`."""
    role: Row[int]
    """In a game with `roles`."""
    team: Row[int]
    """In a game with `teams`."""
    tally: Any
    """Each seat's `Tally` counters, as `tally[seat].NAME`."""
    _active: int
    _scores: ScoreSheet
    _agenda: Agenda

    def next_seat(self, seat: int) -> int:
        """The first one after `seat` that is not out; `seat` itself if there is no other."""
        for _ in range(self.players):
            seat = seat + 1 if seat + 1 < self.players else 0
            if not self.out[seat]:
                break
        return seat

    def end_turn(self) -> None:
        """Count the turn, and give the next one to the next seat that is not out."""
        self.turns += 1
        self.seat = self.next_seat(self._active)

    def seats_from(self, first: int) -> list[int]:
        """The seats that are not out, in the order of their turns, beginning with this one."""
        seats = [(first + step) % self.players for step in range(self.players)]
        return [seat for seat in seats if not self.out[seat]]

    def rivals(self, seat: int) -> list[int]:
        """The other seats that are not out, in the order of their turns."""
        return [other for other in Kit.seats_from(self, seat) if other != seat]

    def seats_in(self) -> int:
        """How many seats are not out."""
        count = 0
        for seat in range(self.players):
            count += not self.out[seat]
        return count

    def eliminate(self, seat: int) -> None:
        """Put the seat out for good: it cannot win, whatever its points."""
        self.out[seat] = self.eliminated[seat] = True

    def points_of(self, seat: int) -> int:
        """The sum of the seat's `Points`."""
        return self._scores.total(seat)

    def ask(
        self, seat: int, *moves: Callable[..., None], times: int = 1, up_to: int = 0, about: int = 0
    ) -> None:
        """Have a seat make one of these moves, once the current rule has returned.

        Args:
            seat: Who answers. A seat that is out is skipped.
            moves: The moves among which it chooses. If none is legal, its only move is `done`.
            times: How many answers it must give. With 0 or fewer it is not asked.
            up_to: In place of `times`: how many answers it may give, before it says `done`.
            about: A number that the moves can read as `state.about`. Everyone sees it.

        Example:
            for rival in state.rivals(seat):
                state.ask(rival, discard, times=len(state.hand[rival]) - 3)
        """
        raise NotImplementedError

    def then(self, function: Callable[..., None], *numbers: int) -> None:
        """Call `function(state, *numbers)` once the questions asked so far are answered.

        It takes up to three whole numbers, which everyone sees.

        Example:
            state.ask(target, block, up_to=1)
            state.then(strike, target)
        """
        raise NotImplementedError

    def say(self, words: str, to: int | None = None) -> None:
        """Add a sentence to the replay of this move, for one seat or by default for all.

        Example:
            state.say(f"seat {winner + 1} wins the round with {card}")
        """
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Pile(Generic[InPlay]):
    """A deck, a hand, a discard pile or a market, and who sees its cards. All see its size.

    The first pile that is declared for a set of cards holds them all at the start, shuffled if
    nobody sees it. A pile that only its owner sees is a hand: it needs `.per(SEAT)`.
    """

    cards: Cards
    seen_by: SeenBy = "everyone"
    _: KW_ONLY
    axes: tuple[Axis, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.cards, Cards):
            raise InputError(f"a Pile takes the Cards that it may hold, not {self.cards!r}")
        if self.seen_by not in get_args(SeenBy):
            raise unknown("value of seen_by", str(self.seen_by), get_args(SeenBy))

    @overload
    def per(self, axis: Axis, /) -> "Pile[PileRow]": ...
    @overload
    def per(self, first: Axis, second: Axis, /) -> "Pile[PileGrid]": ...
    def per(self, *axes: Axis) -> "Pile[Any]":
        """One such pile for each seat, or for each thing on one or two axes."""
        axes = (*axes, *self.axes)
        if not all(isinstance(axis, Axis) for axis in axes) or len(axes) > 2 or SEAT in axes[1:]:
            raise InputError('a Pile\'s per takes one or two axes, SEAT first, or Axis("row", 4)')
        return replace(self, axes=axes)

    if TYPE_CHECKING:

        @overload
        def __get__(self, state: None, owner: object = None) -> Self: ...
        @overload
        def __get__(self, state: Kit, owner: object = None) -> InPlay: ...
        def __get__(self, state: object, owner: object = None) -> Any: ...


@dataclass(frozen=True, init=False)
class Die:
    """Chance that nobody can foresee: `Die(6)`, or `Die([0, 0, 1, 1, 2, 3])` with those faces."""

    faces: tuple[int, ...]

    def __init__(self, sides: int | Iterable[int] = 6) -> None:
        faces = tuple(sides) if isinstance(sides, Iterable) else (sides,)
        if not all(isinstance(face, Integral) and abs(face) < 2**31 for face in faces):
            raise InputError(f"a Die takes its number of sides, or whole numbers, not {sides!r}")
        faces = faces if isinstance(sides, Iterable) else tuple(range(1, min(sides, 1001) + 1))
        if not 1 <= len(faces) <= 1000:
            raise InputError("a Die has from 1 to 1,000 faces; for more, use roll(sides)")
        vars(self)["faces"] = tuple(map(int, faces))

    if TYPE_CHECKING:

        def __get__(self, state: object, owner: object = None) -> DieInPlay: ...


@dataclass(frozen=True)
class Secret(Count):
    """A whole number that only its owner sees, such as hidden money: `Secret(0, 20).per(SEAT)`.

    The rules use it like a `Count`. A strategy reads its own as `view.me.NAME`.
    """

    _: KW_ONLY
    stored_as: Any = np.int32


@dataclass(frozen=True)
class Points:
    """A source of points: `state.NAME[seat] += 3`. A seat's score is the sum of all sources.

    `Points(cards)` makes each card a source of its own: `state.NAME[seat, card] += 3`. With
    `seen_by="owner"` the other seats do not see these points until the game is over.
    """

    cards: Cards | None = None
    seen_by: Literal["everyone", "owner"] = "everyone"

    def __post_init__(self) -> None:
        if not isinstance(self.cards, Cards | None):
            raise InputError(f"Points takes nothing, or Cards to credit, not {self.cards!r}")
        if self.seen_by not in ("everyone", "owner"):
            raise unknown("value of seen_by", str(self.seen_by), ["everyone", "owner"])

    if TYPE_CHECKING:

        def __get__(self, state: object, owner: object = None) -> Any: ...


@dataclass(frozen=True)
class Tally:
    """A counter for reports alone, which give its mean: `state.tally[seat].NAME += 1`."""

    help: str
