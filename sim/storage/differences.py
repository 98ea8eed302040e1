"""Says how what would be played now differs from what a run stored.

Built-in code is identified by its declared version, and users' code by its hash. Where neither
settles it, only playing stored deals again can tell.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from meeplesim._src.sim.basics.spelling import format_value
from meeplesim._src.sim.results.setup import GameDescription, Setup, StrategyDescription

_Code = GameDescription | StrategyDescription


def _changed_values(stored: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    """Describe the values that differ, among the names that both have."""
    shown = {n: (format_value(stored[n]), format_value(now[n])) for n in stored if n in now}
    return ", ".join(
        f"{name} was {old} and is now {new}" for name, (old, new) in shown.items() if old != new
    )


def _pairs(stored: Setup, now: Setup) -> Iterator[tuple[str, _Code, _Code]]:
    """Yield the game and each strategy that both have: its name in a message, then and now."""
    if stored.game.name == now.game.name:
        yield f"the game {now.game.name}", stored.game, now.game
    before = {strategy.label: strategy for strategy in stored.strategies}
    for strategy in now.strategies:
        if strategy.label in before:
            yield f"the strategy {strategy.name}", before[strategy.label], strategy


def _versions(code: _Code) -> dict[str, int]:
    return {code.name: code.version} if isinstance(code, GameDescription) else code.versions


def _params(code: _Code) -> dict[str, Any]:
    return {} if isinstance(code, GameDescription) else code.params


def _files(code: _Code) -> dict[str, str]:
    """The digests of a strategy's files. A game's tables are compared as options instead."""
    return {} if isinstance(code, GameDescription) else code.attachments


def unvouched_code(setup: Setup) -> str | None:
    """Explain why a later change to the code could go unnoticed, or return None."""
    for what, _, code in _pairs(setup, setup):
        if code.unvouched:
            return f"{what} reads what cannot be checked for changes ({'; '.join(code.unvouched)})"
    return None


def code_change(stored: Setup, now: Setup) -> str | None:
    """Describe a change in the game or in a strategy that both have, or return None."""
    for what, old, new in _pairs(stored, now):
        for name, version in _versions(new).items():
            if (before := _versions(old).get(name, 1)) != version:
                return (
                    f"{name} was at version {before} and is now at {version}, which plays otherwise"
                )
        for file, digest in _files(new).items():
            if _files(old).get(file, digest) != digest:
                return f"{file}, from which {what} plays, has changed"
        is_comparable = not new.built_in and stored.hashed_by == now.hashed_by
        if is_comparable and old.code_hash != new.code_hash:
            return f"the code of {what} has changed"
        if changed := _changed_values(_params(old), _params(new)):
            return f"the parameters of {what} have changed: {changed}"
    return None


def change(stored: Setup, now: Setup) -> str | None:
    """Explain why the two setups play different games, if that shows without playing."""
    if changed := code_change(stored, now):
        return changed
    if stored.game.name != now.game.name:
        return f"the game was {stored.game.name} and is now {now.game.name}"
    rules = ({"players": setup.players} | setup.rules for setup in (stored, now))
    if changed := _changed_values(*rules):
        return f"the rules have changed: {changed}"
    if added := [name for name in now.given if name not in stored.rules]:
        return f"the rules have changed: {added[0]} is now set"
    if stored.labels != now.labels:
        return f"the line-up was {', '.join(stored.labels)} and is now {', '.join(now.labels)}"
    if (stored.game.sources, stored.game.tallies) != (now.game.sources, now.game.tallies):
        return f"{now.game.name} now counts other sources of points or other tallies"
    measured = [[(m.name, m.unit) for m in each.game.row_metrics] for each in (stored, now)]
    if measured[0] != measured[1]:
        return "the metrics, or their units, have changed"
    if (stored.teams, stored.roles) != (now.teams, now.roles):
        return f"{now.game.name} now has other teams or other roles"
    if (stored.says_who_won, stored.stages) != (now.says_who_won, now.stages):
        return f"{now.game.name} has gained or lost its rounds, or its function won"
    if stored.seed != now.seed:
        return f"the seed was {stored.seed} and is now {now.seed}"
    return None if stored.seatings == now.seatings else "the strategies are now seated differently"


def possible_changes(stored: Setup, now: Setup) -> list[str]:
    """The game and the strategies that may or may not play as they did."""
    other_options = stored.rules.keys() != now.rules.keys()
    return [
        what
        for what, old, new in _pairs(stored, now)
        if old.code_hash != new.code_hash
        or (not new.built_in and stored.hashed_by != now.hashed_by)
        or _params(old).keys() != _params(new).keys()
        or (other_options and new is now.game)
    ]
