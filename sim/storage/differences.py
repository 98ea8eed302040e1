"""Says how what would be played now differs from what a run stored."""

from collections.abc import Mapping
from typing import Any

from sim import __version__
from sim.basics.spelling import format_value
from sim.play.setup import Setup
from sim.storage.manifest import Origin, python_version


def _changed_values(stored: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    def shown(values: Mapping[str, Any], name: str) -> str:
        return format_value(values[name]) if name in values else "absent"

    return ", ".join(
        f"{name} was {shown(stored, name)} and is now {shown(now, name)}"
        for name in {**stored, **now}
        if shown(stored, name) != shown(now, name)
    )


def _other_code(what: str, origin: Origin) -> str:
    if origin.python_version != python_version():
        return (
            f"it was played under Python {origin.python_version}, and this is {python_version()}; "
            f"code is compared as bytecode, so use Python {origin.python_version}"
        )
    if origin.toolkit_version != __version__:
        versions = f"meeplesim {origin.toolkit_version}, and this is {__version__}"
        return f"the code of {what} has changed (the run was played by {versions})"
    return f"the code of {what} has changed"


def code_change(stored: Setup, now: Setup, origin: Origin) -> str | None:
    """In the game, and in those strategies that both have."""
    game = now.game.name
    if stored.game.name == game and stored.game.version != now.game.version:
        return f"{game} was at version {stored.game.version} and is now at {now.game.version}"
    if stored.game.name == game and stored.game.code_hash != now.game.code_hash:
        return _other_code(f"the game {game}", origin)
    before = {strategy.label: strategy for strategy in stored.strategies}
    for strategy in now.strategies:
        old = before.get(strategy.label, strategy)
        if old.code_hash != strategy.code_hash:
            return _other_code(f"the strategy {strategy.label}", origin)
        if changed := _changed_values(old.params, strategy.params):
            return f"the parameters of {strategy.label} have changed: {changed}"
    return None


def change(stored: Setup, now: Setup, origin: Origin) -> str | None:
    """Why the two might play other games, or None if they play the same."""
    if changed := code_change(stored, now, origin):
        return changed
    if stored.game.name != now.game.name:
        return f"the game was {stored.game.name} and is now {now.game.name}"
    rules = ({"players": setup.players} | setup.rules for setup in (stored, now))
    if changed := _changed_values(*rules):
        return f"the rules have changed: {changed}"
    if stored.labels != now.labels:
        return f"the line-up was {', '.join(stored.labels)} and is now {', '.join(now.labels)}"
    if (stored.game.sources, stored.game.tallies) != (now.game.sources, now.game.tallies):
        return f"{now.game.name} now counts other sources of points or other tallies"
    if stored.seed != now.seed:
        return f"the seed was {stored.seed} and is now {now.seed}"
    return None if stored.seatings == now.seatings else "the strategies are now seated differently"
