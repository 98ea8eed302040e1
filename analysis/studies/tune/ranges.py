"""Reads which parameters `tune` may change, and between which values."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from meeplesim._src.analysis.adapt.search_space import TUNABLE, tunable
from meeplesim._src.analysis.request.arguments import listed
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.spelling import ascii_punctuation, folded, format_value, match_name
from meeplesim._src.sim.define.options import Choice, Integer, Number, Option
from meeplesim._src.sim.define.strategy import Entrant


def range_text(option: Option) -> str:
    """Return an option's range as `--vary` writes it."""
    if isinstance(option, Integer | Number):
        return f"{format_value(option.low)}..{format_value(option.high)}"
    return ",".join(option.choices) if isinstance(option, Choice) else "false,true"


def _narrowed(name: str, option: Option, given: Any) -> Option:
    is_numeric = isinstance(option, Integer | Number)
    if isinstance(given, str):
        parts: list[Any] = given.split(".." if is_numeric else ",")
    elif isinstance(given, range) and given.step == 1:
        parts = [given.start, given.stop - 1]
    else:
        parts = list(given) if isinstance(given, Iterable) else [given]
    if is_numeric and (len(parts) != 2 or ":" in str(parts[-1])):
        raise InputError(f"give the range of {name} as {name}=LOW..HIGH, not {given!r}")
    values = [option.validated(name, part) for part in parts]
    if isinstance(option, Integer | Number):
        if values[0] >= values[1]:
            raise InputError(f"the range of {name} must go from low to high, not {given!r}")
        return replace(option, low=values[0], high=values[1])
    if len(set(values)) < 2:
        raise InputError(f"{name} needs at least two values to choose from, not {given!r}")
    return (
        replace(option, choices=[*dict.fromkeys(values)]) if isinstance(option, Choice) else option
    )


def _requests(vary: Any) -> list[tuple[str, Any]]:
    if isinstance(vary, Mapping):
        return list(vary.items())
    parts = [ascii_punctuation(str(text)).partition("=") for text in listed(vary)]
    return [(name.strip(), values.strip() if equals else None) for name, equals, values in parts]


def ranges_to_tune(entrant: Entrant, vary: Any) -> dict[str, Option]:
    """Each parameter's declaration, narrowed to the values that were asked for."""
    strategy = entrant.strategy
    chosen = {}
    for spelled, given in _requests(vary):
        owner, _, bare = spelled.rpartition(".")
        spelled = bare if folded(owner) == folded(strategy.name) else spelled
        name = match_name(spelled, strategy.params, "parameter", f"of {strategy.name}")
        option = strategy.params[name]
        if name in chosen:
            raise InputError(f"{name} is varied twice")
        if not isinstance(option, TUNABLE):
            raise InputError(f"{name} cannot be tuned: it is no number, flag or choice")
        chosen[name] = option if given is None else _narrowed(name, option, given)
    if not (chosen or tunable(entrant)):
        raise InputError(f"{strategy.name} has no parameters to tune")
    return chosen or tunable(entrant)
