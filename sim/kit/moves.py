"""Declares moves, and the phases of a turn in which they are made."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, ParamSpec

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.kit.components import Pile
from meeplesim._src.sim.parts.axes import SEAT, Axis
from meeplesim._src.sim.parts.boards import NextTo

Arguments = ParamSpec("Arguments")
Domain = Axis | Pile[Any] | range | NextTo
"""What an argument may be: a thing on an axis, a card in a pile, a number, or a neighbour."""
MOST_ARGUMENTS = 8
_OWN = ((), (SEAT,))


@dataclass(frozen=True, eq=False)
class Move(Generic[Arguments]):
    """What `move` makes of a function. The rules can still call it."""

    rule: Callable[Arguments, None]
    arguments: Mapping[str, Domain]
    when: Callable[..., Any] | None
    together: bool
    secret: bool | None
    in_steps: bool

    @property
    def py_func(self) -> Callable[Arguments, None]:
        return self.rule

    @property
    def name(self) -> str:
        return self.rule.__name__.rstrip("_")

    @property
    def tested(self) -> list[str]:
        """The arguments that `when` takes."""
        return list(inspect.signature(self.when).parameters)[1:] if self.when else []

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        self.rule(*arguments, **keywords)


def axis_of(name: str, domain: Domain) -> Axis:
    """A range's axis starts at 0, so that an argument is always its own place on its axis."""
    if isinstance(domain, range):
        return Axis(name, max(domain) + 1)
    if isinstance(domain, NextTo):
        return domain.board
    return domain.cards if isinstance(domain, Pile) else domain


def _fault(rule: Any, domains: Mapping[str, Any], when: Any) -> str | None:
    taken = list(inspect.signature(rule).parameters)
    if len(taken) < 2 or set(taken[2:]) != set(domains):
        return f"it must be a function of ({', '.join(['state', 'seat', *domains])})" + (
            f", or say in @move(...) what {taken[-1]} may be"
            if len(taken) > 2 + len(domains)
            else ""
        )
    if len(domains) > MOST_ARGUMENTS:
        return f"it can have at most {MOST_ARGUMENTS} arguments; ask for the others with state.ask"
    for name, domain in domains.items():
        if isinstance(domain, NextTo):
            is_earlier = domain.argument in taken[2 : taken.index(name)]
            if not is_earlier or axis_of("", domains[domain.argument]) != domain.board:
                return f"{name} can only be next to an earlier argument that is on the same board"
        elif not isinstance(domain, Axis | Pile | range):
            return f"{name} must be a pile, Cards, an Axis, SEAT or a range, not {domain!r}"
        if isinstance(domain, range) and not (domain and 0 <= domain[0] <= domain[-1] < 1 << 15):
            return f"the range of {name} must rise, from 0 or more to under 32,768"
        if isinstance(domain, Pile) and (domain.seen_by == "nobody" or domain.axes not in _OWN):
            return f"{name} can come from a single open pile or a seat's own; else use its Cards"
    if when is not None:
        asked = list(inspect.signature(when).parameters) if inspect.isfunction(when) else []
        if not asked or not set(asked[1:]) <= set(domains):
            return f"when must be a function of ({', '.join(['view', *domains])}), or of fewer"
    return None


def move(
    function: None = None,
    /,
    *,
    when: Callable[..., Any] | None = None,
    together: bool = False,
    secret: bool | None = None,
    in_steps: bool = False,
    **arguments: Domain,
) -> Callable[[Callable[Arguments, None]], Move[Arguments]]:
    """Declare a move: `@move(card=Garden.hand)` above `def plant(state, seat, card)`.

    Args:
        when: `when(view, ...)` says whether the move is legal. It may take any of the move's
            arguments, by name.
        together: Every seat that is not out chooses in secret, and then the moves are made in turn.
        secret: Whether the other seats are told the move without its arguments. By default they
            are told each argument that does not give a concealed card or a secret number away.
        in_steps: The arguments are chosen one by one, each as a decision of its own. The move then
            counts as the sum of their choices, and not as the product.
        arguments: What each argument may be: any card in a pile (the seat's own, if there is one
            for each), anything on an axis, any number in a range, or `board.next_to("source")`.
    """
    if function is not None:
        raise InputError("write @move() with its brackets")

    def declare(rule: Callable[Arguments, None]) -> Move[Arguments]:
        if not inspect.isfunction(rule):
            raise InputError(f"@move(...) goes above a function, not {rule!r}")
        if fault := _fault(rule, arguments, when):
            raise InputError(f"move {rule.__name__}: {fault}")
        if together and in_steps:
            raise InputError(f"move {rule.__name__}: a move made together is chosen in one step")
        ordered = {name: arguments[name] for name in list(inspect.signature(rule).parameters)[2:]}
        return Move(rule, ordered, when, together, secret, in_steps and len(ordered) > 1)

    return declare


def takes(function: Any, *arguments: str) -> bool:
    """Whether it is a plain function that can be called with just so many arguments."""
    if not inspect.isfunction(function):
        return False
    most = function.__code__.co_argcount
    return most - len(function.__defaults__ or ()) <= len(arguments) <= most


def are_moves(moves: Any) -> bool:
    return isinstance(moves, Sequence) and all(isinstance(each, Move) for each in moves)


@dataclass(frozen=True)
class Phase:
    """A part of a turn. By default the seat makes one of its moves, and the next phase begins.

    After the last phase, the turn passes to the next seat.

    Args:
        name: What it is called. `state.phase` equals this name.
        moves: The moves that can be made in it.
        start: `start(state, seat)` runs when it begins.
        until: The seat goes on making moves until `until(state, seat)` is true. If that is true
            from the start, the seat makes none.
        optional: The seat may end the phase with the move `done`.
        end: `end(state, seat)` runs when it is over.

    Example:
        ms.Phase("buy", [buy], until=lambda state, seat: state.buys == 0, optional=True)
    """

    name: str
    moves: Sequence[Move[...]]
    _: KW_ONLY
    start: Callable[[Any, int], None] | None = None
    until: Callable[[Any, int], Any] | None = None
    optional: bool = False
    end: Callable[[Any, int], None] | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name and are_moves(self.moves) and self.moves):
            raise InputError('a Phase takes a name and a list of moves, as in Phase("buy", [buy])')
        for name in ("start", "until", "end"):
            function = getattr(self, name)
            if function is not None and not takes(function, "state", "seat"):
                raise InputError(f"phase {self.name}: {name} must be a function of (state, seat)")
        together = [each.together for each in self.moves]
        if any(together) and (self.optional or not all(together)):
            raise InputError(
                f"phase {self.name}: while seats choose together, each move needs together=True; "
                "in place of optional=True, add such a move that does nothing"
            )
