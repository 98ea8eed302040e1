"""Describes a game and its strategies as plain data, by which a stored run knows them again."""

import hashlib
import sys
from functools import cache
from pathlib import Path

from meeplesim._src.sim.compiler.identity import fingerprint, identify
from meeplesim._src.sim.define.attachments import Attached
from meeplesim._src.sim.define.cards import files_among
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.rules import Rules
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.results.setup import GameDescription, OptionDescription, StrategyDescription


def _hashed(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _unvouched(*functions: object) -> tuple[str, ...]:
    """List what the functions read that cannot be hashed."""
    return tuple(
        dict.fromkeys(what for each in functions for what in identify(each, {}).unhashable)
    )


def describe_game(game: Game) -> GameDescription:
    return GameDescription(
        name=game.name,
        title=game.title,
        version=game.version,
        built_in=game.built_in,
        code_hash=_hashed(*(fingerprint(each, {}) for each in game.bindings.values())),
        options={
            name: OptionDescription(option.help, option.assumed, option.derived)
            for name, option in game.options.items()
        },
        assumptions=tuple(game.assumptions),
        sources=tuple(game.sources),
        tallies=dict(game.tallies),
        metrics=tuple(game.metrics),
        attachments={each.name: each.digest for each in files_among(game.options)},
        unvouched=_unvouched(*game.bindings.values()),
    )


def describe_strategy(entrant: Entrant, rules: Rules) -> StrategyDescription:
    strategy = entrant.strategy
    assistants = {name: describe_strategy(each, rules) for name, each in entrant.assistants.items()}
    helping = assistants.values()
    values = entrant.values
    attached = {
        name: option
        for name, option in strategy.params.items()
        if isinstance(option, Attached) and values[name]
    }
    named = {name: str(values[name]) for name in attached}
    digests = [values[name].digest for name in attached]
    unsuited = [what for n, o in attached.items() for what in o.unsuited_to(values[n], rules)]
    return StrategyDescription(
        label=entrant.label,
        name=strategy.name,
        params=values | named | {name: each.label for name, each in assistants.items()},
        code_hash=_hashed(fingerprint(strategy.choose, {}), *helping, *digests),
        versions={strategy.name: strategy.version}
        | {name: version for each in helping for name, version in each.versions.items()},
        built_in=strategy.built_in and all(each.built_in for each in helping),
        attachments={str(each): each.digest for each in entrant.attachments},
        unsuited=(*unsuited, *(what for each in helping for what in each.unsuited)),
        unvouched=sum((each.unvouched for each in helping), _unvouched(strategy.choose)),
    )


@cache
def hashing_toolkit() -> str:
    """Identify this Python and meeplesim. Hashes of users' code compare only if this is equal."""
    root = Path(__file__).parents[2]
    digest = hashlib.sha256()
    for file in sorted([*root.glob("sim/**/*.py"), *root.glob("strategies/**/*.py")]):
        digest.update(file.read_bytes())
    return f"{sys.implementation.cache_tag}-{digest.hexdigest()[:16]}"
