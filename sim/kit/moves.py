"""Declares a move: a function of the state, the seat and the move's own arguments."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.define.cards import Cards
from meeplesim._src.sim.kit.components import Pile
from meeplesim._src.sim.parts.axes import SEAT, Axis

Arguments = ParamSpec("Arguments")
Domain = Axis | Pile[Any] | range
"""What an argument may be: anything on an axis, any card in a pile, or any number in a range."""


@dataclass(frozen=True, eq=False)
class Move(Generic[Arguments]):
    """What `move` makes of a function. The rules can still call it."""

    rule: Callable[Arguments, None]
    arguments: Mapping[str, Domain]
    when: Callable[..., Any] | None
    together: bool
    secret: bool

    @property
    def py_func(self) -> Callable[Arguments, None]:
        return self.rule

    @property
    def name(self) -> str:
        return self.rule.__name__.rstrip("_")

    @property
    def asked(self) -> list[str]:
        """The arguments that `when` takes."""
        return list(inspect.signature(self.when).parameters)[1:] if self.when else []

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        self.rule(*arguments, **keywords)


def axis_of(name: str, domain: Domain) -> Axis:
    """A range's axis starts at 0, so that an argument is always its own place on its axis."""
    if isinstance(domain, range):
        return Axis(name, max(domain) + 1)
    return domain.cards if isinstance(domain, Pile) else domain


def _fault(rule: Any, domains: Mapping[str, Any], when: Any) -> str | None:
    taken = list(inspect.signature(rule).parameters)
    if len(taken) < 2 or set(taken[2:]) != set(domains):
        return f"it must be a function of ({', '.join(['state', 'seat', *domains])})" + (
            f", or say in @move(...) what {taken[-1]} may be"
            if len(taken) > 2 + len(domains)
            else ""
        )
    for name, domain in domains.items():
        if not isinstance(domain, Axis | Pile | range):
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


_OWN = ((), (SEAT,))


def move(
    function: None = None,
    /,
    *,
    when: Callable[..., Any] | None = None,
    together: bool = False,
    secret: bool | None = None,
    **arguments: Domain,
) -> Callable[[Callable[Arguments, None]], Move[Arguments]]:
    """Declare a move: `@move(card=Garden.hand)` above `def plant(state, seat, card)`.

    Each argument is any card in a pile (the seat's own, if there is one for each), anything on an
    axis, or any number in a range. `when(view, ...)` says whether the move is legal; it may take
    any of the arguments, by name. With `together`, every seat that is not out chooses in secret,
    and then the moves are made in turn. `secret` keeps the arguments out of the words that the
    other seats read; by default it is on for a card, unless that comes from an open pile.
    """
    if function is not None:
        raise InputError("write @move() with its brackets")

    def declare(rule: Callable[Arguments, None]) -> Move[Arguments]:
        if not inspect.isfunction(rule):
            raise InputError(f"@move(...) goes above a function, not {rule!r}")
        if fault := _fault(rule, arguments, when):
            raise InputError(f"move {rule.__name__}: {fault}")
        ordered = {name: arguments[name] for name in list(inspect.signature(rule).parameters)[2:]}
        is_open = all(
            each.seen_by == "everyone" if isinstance(each, Pile) else not isinstance(each, Cards)
            for each in ordered.values()
        )
        return Move(rule, ordered, when, together, not is_open if secret is None else secret)

    return declare
