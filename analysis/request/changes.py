"""Reads the changes that `compare` plays against a base.

no-wilds                       a named variant
house.toml                     a rules file
joker_points=20                an option, or a part of one, as in --set
my-game                        a loaded copy of the game
'Gentle: no-wilds; rounds=4'   several of those at once, under a label
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from meeplesim._src.analysis.request.arguments import Request, first_duplicate
from meeplesim._src.sim.basics.errors import InputError, unknown
from meeplesim._src.sim.basics.paths import located
from meeplesim._src.sim.basics.spelling import (
    ascii_punctuation,
    folded,
    format_value,
    shielded,
    unshielded,
)
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.define.option_parts import card_names, whole_name
from meeplesim._src.sim.define.rules import (
    ImpossibleError,
    Rules,
    make_rules,
    player_range,
    read_settings,
    variant_settings,
)
from meeplesim._src.sim.define.rules_file import RulesFile, read_rules_file
from meeplesim._src.sim.define.strategy import Entrant
from meeplesim._src.sim.games.catalogue import built_in_folders, find_game, game_names
from meeplesim._src.strategies.catalogue import plays
from meeplesim._src.strategies.lineup import make_entrant

ChangeSpec: TypeAlias = str | os.PathLike[str] | Game | Mapping[str, Any] | Iterable["ChangeSpec"]
"""A text, a path, a game, a mapping of options, a mapping of labels to those, or a list."""

MOST_CHANGES = 100
_LABELLED = re.compile(r"(.*):\s(.*)", re.DOTALL)


@dataclass(frozen=True)
class Change:
    label: str
    text: str
    """The text from which `read_changes` makes this change again."""
    game: Game
    layers: Sequence[RulesFile]

    def rules(self, request: Request, players: int) -> Rules:
        """Return the request's rules with this change on top. It may raise `ImpossibleError`."""
        given = request.given_options(players)
        if players not in self.game.players:
            raise ImpossibleError(f"{self.game.name} is for {player_range(self.game)} players")
        if self.game is not request.game:
            given = read_settings(self.game, given)
        layers = (layer.settings(players) for layer in self.layers)
        return make_rules(self.game, players, given, *layers, plain=request.plain)

    def entrants(self, base: Iterable[Entrant], plain: bool) -> tuple[Entrant, ...]:
        """Return the base's strategies, or their namesakes if the change is another game."""
        return tuple(
            each if self._suits(each) else make_entrant(self.game, each.label, plain=plain)
            for each in base
        )

    def _suits(self, entrant: Entrant) -> bool:
        assistants = entrant.assistants.values()
        return plays(entrant.strategy, self.game) and all(map(self._suits, assistants))


def _is_file(text: str) -> bool:
    return os.path.isfile(located(text))  # noqa: PTH113 (a Path raises for too long a text)


def _among(name: str, known: Iterable[str]) -> bool:
    return folded(name) in map(folded, known)


def _as_game(base: Game, part: str | Game) -> Game | None:
    if isinstance(part, Game):
        return part
    if _among(part, [base.name]):
        return base
    if not _among(part, game_names()):
        return None
    if _among(part, base.variants):
        raise InputError(f"{part!r} is both a variant and a game; give the game another name")
    if _among(part, built_in_folders()) and base.built_in:
        raise InputError(f"{part} is another game, not a change to {base.name}")
    return find_game(part)


def _layer(game: Game, part: str) -> RulesFile:
    if _among(part, game.variants):
        if _is_file(part):
            raise InputError(f"{part!r} is both a variant and a file; write ./{part} for the file")
        return RulesFile(variant_settings(game, part))
    if part.lower().endswith(".py"):
        raise InputError(f"load {part} with --load, and give its game's name as the change")
    if _is_file(part) or re.search(r"\.(toml|csv|xlsx)$|[/\\]", part, re.IGNORECASE):
        return read_rules_file(game, part)
    if _among(whole_name(part), game.options):
        raise InputError(f"{part} is an option; give it a value, as in {part}=VALUE")
    loaded = [name for name in game_names() if name not in built_in_folders()]
    error = unknown("change", part, [*game.variants, *loaded])
    raise InputError(f"{error} (a change is a variant, FILE.toml, OPTION=VALUE or a loaded game)")


def _is_setting(part: str) -> bool:
    is_file = part.lower().endswith(".toml") or _is_file(part)
    return "=" in ascii_punctuation(part) and not is_file


def _change(base: Game, label: str | None, parts: Sequence[str | Game]) -> Change:
    if label is not None and not label.strip():
        raise InputError("a change's label is empty")
    if not parts or "" in parts:
        raise InputError(f"{'a change' if label is None else repr(label)} has an empty part")
    named = [_as_game(base, part) for part in parts]
    games = [game for game in named if game is not None]
    if len(games) > 1:
        raise InputError(f"one change names two games, {games[0].name} and {games[1].name}")
    game = games[0] if games else base
    rest = [str(part) for part, found in zip(parts, named, strict=True) if found is None]
    layers = [_layer(game, part) for part in rest if not _is_setting(part)]
    layers.append(RulesFile(read_settings(game, filter(_is_setting, rest))))
    text = "; ".join(part.name if isinstance(part, Game) else part for part in parts)
    if label is None:
        return Change(text, text, game, layers)
    return Change(label.strip(), f"{label.strip()}: {text}", game, layers)


def _parts(spec: ChangeSpec, names: Sequence[str]) -> list[str | Game]:
    if isinstance(spec, Game):
        return [spec]
    if isinstance(spec, str | os.PathLike):
        text = os.fspath(spec)
        if _is_file(text):
            return [text]
        return [unshielded(part.strip()) for part in shielded(text, names).split(";")]
    if isinstance(spec, Mapping):
        plain = {name: v.tolist() if hasattr(v, "tolist") else v for name, v in spec.items()}
        return [f"{name}={format_value(value)}" for name, value in plain.items()]
    if not isinstance(spec, Iterable):
        raise InputError(f"{spec!r} is no change: give a variant, a file, options or a game")
    return [part for each in spec for part in _parts(each, names)]


def _holds_options(game: Game, spec: Mapping[str, Any]) -> bool:
    """Return whether the mapping's keys are options, as opposed to labels of changes."""
    if any(isinstance(value, Mapping | Game | os.PathLike) for value in spec.values()):
        return False
    has_number = any(isinstance(value, int | float) for value in spec.values())
    return has_number or all(_among(whole_name(str(key)), game.options) for key in spec)


def _read(game: Game, spec: ChangeSpec) -> list[Change]:
    names = card_names(game.options)
    if isinstance(spec, Mapping) and not (spec and _holds_options(game, spec)):
        # An empty mapping of options is the base itself.
        return [
            _change(game, str(label), _parts(each, names) or [game]) for label, each in spec.items()
        ]
    if isinstance(spec, str) and not _is_file(spec):
        text = shielded(spec.replace("\uff1a", ": "), names)  # a full-width colon has its own space
        if found := _LABELLED.fullmatch(text):
            return [_change(game, unshielded(found[1]), _parts(unshielded(found[2]), names))]
    if isinstance(spec, Iterable) and not isinstance(spec, str | Mapping):
        return [change for each in spec for change in _read(game, each)]
    return [_change(game, None, _parts(spec, names))]


def read_changes(game: Game, specs: ChangeSpec) -> list[Change]:
    changes = _read(game, specs)
    if not changes:
        raise InputError("name a change to compare: a variant, FILE.toml or OPTION=VALUE")
    if len(changes) > MOST_CHANGES:
        raise InputError(f"{len(changes):,} changes are over the {MOST_CHANGES} allowed; use sweep")
    if label := first_duplicate(change.label for change in changes):
        raise InputError(f"two changes are both called {label!r}")
    return changes
