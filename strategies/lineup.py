"""Reads `NAME:param=value,...`, and fills a table's seats."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.notices import warn
from meeplesim._src.sim.basics.spelling import folded, match_name, split_setting
from meeplesim._src.sim.compiler.identity import fingerprint
from meeplesim._src.sim.define.attachments import Attached
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import ImpossibleError
from meeplesim._src.sim.define.strategy import DefaultAssistant, Entrant, Strategy
from meeplesim._src.sim.play.players import Assistant
from meeplesim._src.strategies.advised import Advised, is_advice_setting
from meeplesim._src.strategies.catalogue import find_strategy, plays
from meeplesim._src.strategies.like import Like, make_advice
from meeplesim._src.strategies.rule_numbers import split_rules

StrategySpec: TypeAlias = str | Strategy | Entrant | tuple[str | Strategy | Entrant, dict[str, Any]]
"""`"NAME:param=value"`, a declared strategy, or either of them paired with parameters."""

_NEXT_SETTING = re.compile(r",(?=\s*[^\W\d][\w\s-]*=)")
_being_seated: list[Like] = []


def _settings(text: str) -> list[tuple[str, str]]:
    """Split at each comma that begins another `name=`, outside brackets."""
    parts: list[str] = []
    for piece in _NEXT_SETTING.split(text):
        if parts and sum(map(parts[-1].count, "[(")) > sum(map(parts[-1].count, ")]")):
            parts[-1] += f",{piece}"
        else:
            parts.append(piece)
    return [split_setting(part) for part in parts]


def _with_params(
    game: Game, entrant: Entrant, params: list[tuple[str, Any]], plain: bool
) -> Entrant:
    """The parameters may include the advice `never`, `prefer` and `mistakes`."""
    advice: dict[str, Any] = {}
    own = []
    for name, value in params:
        if not is_advice_setting(name, entrant.strategy):
            own.append((name, value))
        elif folded(name) in advice:
            raise InputError(f"{folded(name)} is set twice for {entrant.strategy.name}")
        else:
            is_list = folded(name) != "mistakes" and isinstance(value, str)
            advice[folded(name)] = split_rules(value) if is_list else value
    entrant = _with_own_params(game, entrant, own, plain)
    return Advised.of(game, entrant, make_advice(**advice), plain=plain) if advice else entrant


def _seated_like(game: Game, declared: Like, plain: bool) -> Entrant:
    if declared in _being_seated:
        raise InputError(f"{declared.name} is made like itself; give it another name")
    _being_seated.append(declared)
    try:
        base = make_entrant(game, declared.base, plain=plain)
    finally:
        _being_seated.remove(declared)
    clashes = {"never", "prefer", "mistakes"} & base.strategy.params.keys()
    if clashes and not (declared.name or isinstance(base, Advised)):
        raise InputError(f"{base.label} has its own parameter {min(clashes)}, so give like a name")
    try:
        return Advised.of(game, base, declared.advice, declared if declared.name else None, plain)
    except InputError as error:
        raise InputError(f"strategy {declared.name or f'like {base.label}'}: {error}") from None


def _with_own_params(
    game: Game, entrant: Entrant, params: list[tuple[str, Any]], plain: bool
) -> Entrant:
    declared, values = entrant.strategy.params, {}
    for spelled, value in params:
        name = match_name(spelled, declared, "parameter", f"of {entrant.strategy.name}")
        if name in values:
            raise InputError(f"parameter {name} of {entrant.strategy.name} is set twice")
        if isinstance(declared[name], Assistant):
            if isinstance(value, str) and value.startswith("[") and value.endswith("]"):
                value = value[1:-1]
            value = make_entrant(game, value, plain=plain)
        values[name] = value
    entrant = entrant.changed(values)
    for name, option in declared.items():
        if isinstance(option, Attached) and name not in entrant.given:
            if usual := option.usual(game, entrant.values):
                entrant = replace(entrant, defaults={**entrant.defaults, name: usual})
        elif isinstance(option, Assistant):
            entrant = _with_usual_assistant(game, entrant, name, option, plain)
    return entrant


def _with_usual_assistant(
    game: Game, entrant: Entrant, name: str, option: Assistant, plain: bool
) -> Entrant:
    label, present = option.usual(game, entrant.values), entrant.given.get(name)
    if present and (not isinstance(present, DefaultAssistant) or present.label == label):
        return entrant
    try:
        usual = make_entrant(game, label, plain=plain)
    except RecursionError:
        raise InputError(f"{entrant.label} ends up as its own {name}") from None
    except InputError as error:
        if str(error).endswith(f"its own {name}") or not entrant.attachments:
            raise
        raise InputError(f"{entrant.label} needs its {name}, {label}: {error}") from None
    return entrant.changed({name: DefaultAssistant(**vars(usual))})


def _as_it_is_now(strategy: Strategy) -> Strategy:
    """Reloading a module leaves behind a strategy that was imported from it."""
    function = strategy.choose
    scope = function.__globals__
    newer = scope.get(function.__qualname__)
    if not isinstance(newer, Strategy) or newer is strategy or scope["__name__"] == "__main__":
        return strategy
    if newer.choose is function or newer.choose.__qualname__ != function.__qualname__:
        return strategy
    if "IPython.extensions.autoreload" in sys.modules:
        return newer
    if fingerprint(function, {}) != fingerprint(newer.choose, {}):
        module = scope["__name__"]
        warn(f"this {strategy.name} is from before {module} was reloaded; import it again")
    return strategy


def make_entrant(game: Game, spec: StrategySpec, *, plain: bool = False) -> Entrant:
    """With `plain`, users' strategies run as plain Python; the built-in ones never do."""
    params: list[tuple[str, Any]] = []
    if isinstance(spec, tuple):
        entrant, params = make_entrant(game, spec[0], plain=plain), list(spec[1].items())
    elif isinstance(spec, str):
        name, colon, settings = spec.partition(":")
        entrant = Entrant(find_strategy(game, name))
        params = _settings(settings) if colon else []
    elif isinstance(spec, Strategy):
        entrant = Entrant(_as_it_is_now(spec))
    elif isinstance(spec, Entrant):
        entrant = spec
    else:
        name = getattr(spec, "__name__", repr(spec))
        raise InputError(f'{name} is not a strategy; declare it with @strategy("{game.name}")')
    if not plays(entrant.strategy, game):
        raise InputError(f"{entrant.strategy.name} plays {entrant.strategy.game}, not {game.name}")
    if isinstance(entrant.strategy, Like):
        entrant = _seated_like(game, entrant.strategy, plain)
    if isinstance(entrant, Advised):
        return _with_params(game, entrant, params, plain)
    if suited := game.strategy_defaults.get(entrant.strategy.name):
        entrant = replace(entrant, defaults=Entrant(entrant.strategy).changed(suited).given)
    if plain and not entrant.strategy.built_in:
        entrant = replace(entrant, plain=True)
    return _with_params(game, entrant, params, plain)


def make_entrants(
    game: Game, specs: StrategySpec | Sequence[StrategySpec], *, plain: bool = False
) -> list[Entrant]:
    is_pair = isinstance(specs, tuple) and len(specs) == 2 and isinstance(specs[1], dict)
    listed: Any = specs if isinstance(specs, list | tuple) and not is_pair else [specs]
    entrants = [make_entrant(game, spec, plain=plain) for spec in listed]
    seen: dict[str, Strategy] = {}
    for entrant in entrants:
        if seen.setdefault(entrant.label, entrant.origin) is not entrant.origin:
            raise InputError(f"two different strategies are both named {entrant.label}")
    return entrants


def fill_seats(entrants: Sequence[Entrant], players: int) -> list[Entrant]:
    """One entrant a seat: the last one takes the seats that are left."""
    if len(entrants) > players:
        raise ImpossibleError(f"{len(entrants)} strategies do not fit into {players} seats")
    return [*entrants, *[entrants[-1]] * (players - len(entrants))]
