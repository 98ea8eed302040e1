"""Finds the faults in a game's or a strategy's declaration, before anything is compiled."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from meeplesim._src.sim.define.options import Depends, Option
from meeplesim._src.sim.define.roles import MOST_ROLES
from meeplesim._src.sim.parts.axes import Axis
from meeplesim._src.sim.parts.records import field_names

Unproven: TypeAlias = Any
"""A `Game` that is still being made, whose fields may hold anything."""

MOST_SEATS = 10
MOST_MOVES = 32_000
TABLE_FIELDS = {
    **dict.fromkeys(("seat", "round", "turns"), np.int32),
    **dict.fromkeys(("over", "cut_short"), bool),
}
"""What every game's table has, besides its own fields."""

_ARGUMENTS = {
    "start": ("state", "rules"),
    "legal_moves": ("table", "me", "rules", "legal"),
    "apply": ("state", "rules", "move"),
    "standing": ("state", "rules", "seat"),
    "tie_break": ("state", "rules", "seat"),
    "won": ("state", "rules", "seat"),
    "sample": ("state", "rules", "seat"),
}
COMPILED_FUNCTIONS = tuple(_ARGUMENTS)


def _takes(function: Any, arguments: tuple[str, ...]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except (TypeError, ValueError):
        return False
    return inspect.isfunction(function)


def _is_layout(value: Any) -> bool:
    return isinstance(value, np.dtype) and value.names is not None


def _option_faults(options: Mapping[str, Any], kind: str) -> Iterator[str]:
    for name, option in options.items():
        if not isinstance(option, Option):
            yield f"the {kind} {name} must be declared, as in Integer(3, 0, 10, help=...)"
        elif not (name.isidentifier() or option.takes_any_name):
            yield f"the {kind} {name!r} must be named like a Python variable"
        elif not isinstance(option.default, Depends) and not option.may_default_to(option.default):
            yield f"the default of {name} must be {option.accepts()}, not {option.default!r}"


def _metric_faults(game: Unproven) -> Iterator[str]:
    for metric in game.metrics:
        length = game.tallies.get(metric.total)
        per = game.tallies.get(metric.per, 1 if metric.per in ("seat", "round") else None)
        if length is None or per is None:
            missing = metric.total if length is None else metric.per
            yield f"the metric {metric.name} needs a tally named {missing!r}"
        elif length != max(len(metric.by), 1) or per not in (1, length):
            yield f"the metric {metric.name} needs a name in `by` for each entry of its tallies"


def _term_faults(game: Unproven) -> Iterator[str]:
    if not isinstance(game.terms, Mapping):
        yield 'terms must map kinds of move to lists of functions, as in {"buy": [coins_left]}'
        return
    kinds = {"any", *(kind.name for kind in game.kinds)}
    for key, functions in game.terms.items():
        for name in set(str(key).split("|")) - kinds:
            yield f"terms names {name!r}, which is no kind of move"
        for function in functions if isinstance(functions, list | tuple) else [None]:
            is_named = getattr(function, "__name__", "").isidentifier()
            if not (is_named and _takes(function, ("view", "move"))):
                yield f"the terms of {key} must be functions of (view, move), made with def"


def _are_names(given: Any) -> bool:
    is_list = isinstance(given, list | tuple) and all(isinstance(n, str) and n for n in given)
    return is_list and len(set(given)) == len(given)


def _side_faults(game: Unproven) -> Iterator[str]:
    teams = game.teams
    if teams is None:
        return
    if game.cooperative:
        yield "a cooperative game has no teams; give one or the other"
    if not ((type(teams) is int and teams > 0) or callable(teams) or (teams and _are_names(teams))):
        yield "teams must be their number, a list of their names, or a function of the rules"
    if "team" in game.options:
        yield "team cannot be an option: the rules of a game with teams have it"


def _role_faults(game: Unproven) -> Iterator[str]:
    if not (isinstance(game.roles, Axis) or _are_names(game.roles)):
        yield 'roles must be an Axis or a list of different names, as in ["Knight", "Witch"]'
    elif roles := len(game.role_names):
        if not max(game.players) <= roles <= MOST_ROLES:
            yield f"there must be from {max(game.players)} to {MOST_ROLES} roles, not {roles}"
        if "role" in field_names(game.table):
            yield "the table of a game with roles has the field role already; leave it out"


def faults_of(game: Unproven) -> Iterator[str]:
    counts = list(game.players) if isinstance(game.players, range | list | tuple) else []
    if not counts or not all(type(n) is int and 1 <= n <= MOST_SEATS for n in counts):
        yield f"players must list counts from 1 to {MOST_SEATS}, as in range(2, 5)"
    if not (isinstance(game.moves, int) and 1 <= game.moves <= MOST_MOVES):
        yield f"moves must be a whole number from 1 to {MOST_MOVES}"
    for part in ("table", "private", "hidden"):
        if not _is_layout(getattr(game, part)):
            yield f"{part} must be made with record(...)"
    for name in TABLE_FIELDS.keys() & field_names(game.table):
        yield f"every table has the field {name} already; leave it out"
    for name, arguments in _ARGUMENTS.items():
        if name in game.functions and not _takes(game.functions[name], arguments):
            yield f"{name} must be a function of ({', '.join(arguments)})"
    if "players" in game.options:
        yield "players cannot be an option: every game's rules have it"
    yield from _option_faults(game.options, "option")
    for name, variant in game.variants.items():
        for option in variant.options.keys() - game.options.keys():
            yield f"the variant {name} sets {option}, which is no option"
    are_names = game.state is not None or all(map(str.isidentifier, game.sources))
    if isinstance(game.sources, str) or not are_names:
        yield 'sources must be a list of names, as in ["coins", "bonus"]'
    yield from _term_faults(game)
    yield from _metric_faults(game)
    yield from _side_faults(game)
    yield from _role_faults(game)


def strategy_faults(
    name: str, choose: Any, params: Mapping[str, Any], memory: Any
) -> Iterator[str]:
    if not name.strip() or ":" in name:
        yield "a name cannot be empty or have a colon, which -s takes for the start of parameters"
    if not _takes(choose, ("view",)):
        yield "it must be a function of one argument, the view"
    if not (memory is None or callable(memory) or _is_layout(memory)):
        yield "memory must be made with record(...)"
    yield from _option_faults(params, "parameter")
